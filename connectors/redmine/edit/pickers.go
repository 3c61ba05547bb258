package edit

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"graft/connectors/params"
	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// maxNamed is how many valid values a refusal lists.
	maxNamed = 20
	// maxSuggested is how many issues are suggested for a link or a parent: the newest of the project.
	maxSuggested = rest.PageSize
)

// option is a record that a field can refer to.
type option struct {
	rest.Ref
	// usable is false for one that issues may still have, and cannot be given.
	usable bool
}

// picker is a field that takes one of some options. The issue of a new one has only a project.
type picker struct {
	options func(s *session, issue rest.Issue) []option
	// missing says that {value} is not among {options}.
	missing string
}

var pickers = map[string]picker{
	"owner":    {(*session).owners, "{value} cannot be given tasks in this project. Those who can: {options}."},
	"column":   {(*session).statusOptions, "There is no status {value}. There are: {options}."},
	"version":  {(*session).versionOptions, "This project has no open version {value}. It has: {options}."},
	"category": {(*session).categories, "This project has no category {value}. It has: {options}."},
	"tracker":  {(*session).trackers, "{value} is not one of these: {options}."},
	"priority": {(*session).priorities, "{value} is not one of these: {options}."},
	"activity": {(*session).activities, "{value} is not one of these: {options}."},
}

func usable(refs []rest.Ref) []option {
	return xslices.Map(refs, func(ref rest.Ref) option { return option{ref, true} })
}

// offered says whether the issue's form offers an option. Without a form that lists any, it gives otherwise.
func (s *session) offered(issue rest.Issue, key string, id int64, otherwise bool) bool {
	options := s.form(issue)[formName(key)].Options
	if len(options) == 0 {
		return otherwise
	}
	return slices.ContainsFunc(options, func(o rest.Option) bool { return o.Value == formatInt(id) })
}

// owners asks the form too, since only that knows who is locked, and whether groups may be given issues.
func (s *session) owners(issue rest.Issue) (options []option) {
	for _, m := range s.memberships(issue.Project.ID) {
		member := cmp.Or(m.User, m.Group)
		assignable := slices.ContainsFunc(m.Roles, func(role rest.Ref) bool { return s.role(role).Assignable })
		options = append(options, option{member, (assignable || member.ID == issue.Author.ID) && s.offered(issue, "owner", member.ID, m.User.ID != 0)})
	}
	// An issue can also be given to its author.
	for _, other := range []option{{issue.Author, true}, {issue.AssignedTo, false}} {
		if other.ID != 0 && byID(options, other.ID).ID == 0 {
			options = append(options, other)
		}
	}
	slices.SortStableFunc(options, func(a, b option) int {
		return strings.Compare(params.WithoutAccents(a.Name), params.WithoutAccents(b.Name))
	})
	return options
}

// statusOptions are all usable. Whether the workflow allows one is checked apart, for a clearer refusal.
func (s *session) statusOptions(rest.Issue) []option {
	return xslices.Map(s.statuses(), func(status rest.Status) option { return option{status.Ref, true} })
}

func (s *session) versionOptions(issue rest.Issue) []option {
	return xslices.Map(s.versions(issue.Project.ID), func(v rest.Version) option { return option{v.Ref, v.Status == "open"} })
}

func (s *session) categories(issue rest.Issue) []option {
	return usable(s.project(issue.Project.ID).Categories)
}

func (s *session) trackers(issue rest.Issue) []option {
	return xslices.Map(s.project(issue.Project.ID).Trackers, func(t rest.Ref) option { return option{t, s.offered(issue, "tracker", t.ID, true)} })
}

// priorities are in the order of their positions.
func (s *session) priorities(rest.Issue) []option {
	return xslices.Map(s.enumeration("issue_priorities"), func(e rest.Enumeration) option { return option{e.Ref, e.Active} })
}

// activities falls back on those of all projects, since Redmine 6 lists a project's only for someone who may view its hours.
func (s *session) activities(issue rest.Issue) []option {
	if own := s.project(issue.Project.ID).Activities; own != nil {
		return usable(own)
	}
	active := xslices.Filter(s.enumeration("time_entry_activities"), func(e rest.Enumeration) bool { return e.Active })
	return xslices.Map(active, func(e rest.Enumeration) option { return option{e.Ref, true} })
}

func (s *session) usableOptions(issue rest.Issue, key string) []option {
	return xslices.Filter(pickers[key].options(s, issue), func(o option) bool { return o.usable })
}

func byID(options []option, id int64) option {
	return find(options, func(o option) bool { return o.ID == id })
}

func optionName(o option) string { return o.Name }

// label names an option, with its id if another has the same name.
func label(options []option, o option) string {
	if slices.ContainsFunc(options, func(other option) bool { return other.ID != o.ID && other.Name == o.Name }) {
		return o.Name + " (#" + formatInt(o.ID) + ")"
	}
	return o.Name
}

func (s *session) nameOf(issue rest.Issue, key string, id int64) string {
	options := pickers[key].options(s, issue)
	return cmp.Or(label(options, byID(options, id)), "#"+formatInt(id))
}

// pick finds the option that given stands for: nil for none, an id, or a name. What the issue has already is always an option.
func (s *session) pick(issue rest.Issue, key string, given any, held string) (string, *review.Refusal) {
	if given == nil {
		return "", nil
	}
	options := xslices.Filter(pickers[key].options(s, issue), func(o option) bool { return o.usable || formatInt(o.ID) == held })
	id, _ := given.(int64)
	shown, matches := "#"+formatInt(id), []option(nil)
	if name, isName := given.(string); isName {
		id, shown, matches = toInt(strings.TrimPrefix(name, "#")), "“"+params.Quoted(name)+"”", s.called(options, key, name)
	}
	switch {
	case len(matches) > 1:
		return "", refuse("More than one is called {value}. Choose by id: {options}.", "value", shown, "options", enumerate(matches))
	case len(matches) == 1:
		return formatInt(matches[0].ID), nil
	case byID(options, id).ID != 0:
		return formatInt(id), nil
	default:
		return "", refuse(pickers[key].missing, "value", shown, "options", enumerate(options))
	}
}

// called also takes, for a person, the user's own login or some words of a name.
func (s *session) called(options []option, key, name string) []option {
	if found := params.Called(options, optionName, name); found != nil || key != "owner" {
		return found
	}
	if params.Fold(name) == params.Fold(s.me().Login) {
		return xslices.Filter(options, func(o option) bool { return o.ID == s.me().ID })
	}
	return xslices.Filter(options, func(o option) bool { return params.HasWords(o.Name, name) })
}

func enumerate(options []option) string {
	return listed(xslices.Map(options, func(o option) string { return o.Name + " (#" + formatInt(o.ID) + ")" }))
}

func listed(names []string) string {
	if len(names) > maxNamed {
		names = append(names[:maxNamed:maxNamed], "…")
	}
	return cmp.Or(strings.Join(names, ", "), "–")
}

// pickIssue finds the issue that given stands for: its number, or the title of one of a project's open issues.
func (s *session) pickIssue(project int64, given any) (rest.Issue, *review.Refusal) {
	id, isNumber := params.TaskNumber(given)
	if !isNumber {
		title := strings.TrimSpace(given.(string))
		// The long form of a filter takes the title as it is.
		containing := s.openIssues(project, url.Values{"f[]": {"status_id", "subject"}, "op[status_id]": {"o"}, "op[subject]": {"~"}, "v[subject][]": {title}})
		matches := params.Called(containing, optionName, title)
		if len(matches) == 0 {
			return rest.Issue{}, refuse("This project has no open task called “{title}”. Give the task's number, as in #12.", "title", params.Quoted(title))
		}
		if len(matches) > 1 {
			return rest.Issue{}, refuse("More than one is called {value}. Choose by id: {options}.", "value", "“"+params.Quoted(title)+"”", "options", enumerate(matches))
		}
		id = matches[0].ID
	}
	if id > maxWhole || s.issue(id).ID == 0 {
		return rest.Issue{}, issueGone(id)
	}
	return s.issue(id), nil
}

// openIssues lists the newest of a project's open issues that pass a filter.
func (s *session) openIssues(project int64, filter url.Values) []option {
	filter.Set("project_id", formatInt(project))
	return xslices.Map(s.newest(filter), func(i rest.Issue) option { return option{rest.Ref{ID: i.ID, Name: i.Subject}, true} })
}

func (s *session) newest(filter url.Values) []rest.Issue {
	filter.Set("sort", "id:desc")
	filter.Set("limit", formatInt(maxSuggested))
	return ask(s, "newest "+filter.Encode(), func() ([]rest.Issue, error) {
		page, err := rest.GetPage[rest.Issue](s.ctx, s.Client(), "issues.json", "issues", filter)
		return page.Items, err
	})
}
