package edit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
	"graft/review"
)

// maxPriorities bounds the picker of a project with a very wide range.
const maxPriorities = 200

type project struct {
	named
	Active        rpc.Flag `json:"is_active"`
	PriorityStart rpc.Int  `json:"priority_start"`
	PriorityEnd   rpc.Int  `json:"priority_end"`
	Priority      rpc.Int  `json:"priority_default"`
	Limit         rpc.Int  `json:"task_limit"`
	// LimitsPerSwimlane says that a column's limit holds in each swimlane, not over all of them.
	LimitsPerSwimlane rpc.Flag `json:"per_swimlane_task_limits"`

	// These two only tell which database Kanboard runs on.
	RetiredSwimlane json.RawMessage `json:"default_swimlane"`
	Public          json.RawMessage `json:"is_public"`
}

// priorities is the project's range, which may be written from either end.
func (p *project) priorities() (low, high int64) {
	return int64(min(p.PriorityStart, p.PriorityEnd)), int64(max(p.PriorityStart, p.PriorityEnd))
}

// project is nil when it is gone or not the user's.
func (b *backend) project(id int64) *project {
	if _, known := b.projects[id]; !known {
		b.projects[id] = find[*project](b, ofProject("getProjectById", id))
	}
	b.opened = append(b.opened, id)
	return b.projects[id]
}

// projectsToldOf lists the user's projects that some plans may quote. An administrator can open others, which are not theirs to lose.
func (b *backend) projectsToldOf(plans []review.Plan) []int64 {
	var edited []int64
	for _, plan := range plans {
		if plan.Order.Change.Values[blueprint.ReportScope] == true {
			return b.myProjects()
		}
		edited = append(edited, toInt(plan.Order.Basis["project"]))
	}
	touched := slices.Clone(b.opened)
	for _, t := range b.tasks {
		if t != nil {
			touched = append(touched, int64(t.Project))
		}
	}
	slices.Sort(touched)
	hasChanges := slices.ContainsFunc(plans, func(plan review.Plan) bool { return plan.Refusal == nil })
	return xslices.Filter(slices.Compact(touched), func(id int64) bool {
		return hasChanges && (slices.Contains(edited, id) || slices.Contains(b.myProjects(), id))
	})
}

// myProjects includes the archived ones, whose tasks can still be changed.
func (b *backend) myProjects() []int64 {
	return xslices.Map(slices.Sorted(maps.Keys(get[rpc.Map](b, lookup{method: "getMyProjectsList"}))), toInt)
}

// projectOptions lists the user's projects. It takes a project only to fit a picker.
func (b *backend) projectOptions(int64) []option {
	var options []option
	for id, name := range get[rpc.Map](b, lookup{method: "getMyProjectsList"}) {
		options = append(options, option{value: id, name: string(name)})
	}
	slices.SortFunc(options, inNameOrder)
	return options
}

func inNameOrder(a, b option) int {
	return cmp.Or(strings.Compare(fold(a.name), fold(b.name)), cmp.Compare(toInt(a.value), toInt(b.value)))
}

// loadProjects reads projects with their members, so that people of one name are known before any is shown.
func (b *backend) loadProjects(ids []int64) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	if len(ids) > fewPerProject {
		for _, p := range get[[]*project](b, lookup{method: "getMyProjects"}) {
			b.projects[int64(p.ID)] = p
		}
	}
	b.askAll(xslices.Map(ids, func(id int64) lookup { return ofProject("getAssignableUsers", id) }))
	for _, id := range ids {
		b.members(id)
	}
}

// option is one value that a field may take in a project.
type option struct {
	value string
	name  string
	// username is set for a person whose user name is known.
	username string
}

// members are the people who may be given a project's tasks, which are also those who may change them.
func (b *backend) members(project int64) []option {
	var members []option
	for id, name := range find[rpc.Map](b, ofProject("getAssignableUsers", project)) {
		b.people[toInt(id)] = string(name)
		members = append(members, option{value: id, name: string(name), username: b.usernames[toInt(id)]})
	}
	slices.SortFunc(members, inNameOrder)
	return members
}

func (b *backend) mayEdit(project int64) bool {
	_, member := byValue(b.members(project), formatInt(b.me().ID))
	return member
}

// person names someone, and tells namesakes apart as a feature does. A former member is named only by their tasks.
func (b *backend) person(project, id int64) string {
	if b.people[id] == "" {
		b.members(project)
	}
	for _, query := range []string{"status:open", ""} {
		q := searchIn(project, query)
		if b.people[id] == "" && b.askIfSmall(q) {
			b.listing(q)
		}
	}
	name := b.people[id]
	for other := range b.people {
		if other != id && fold(b.people[other]) == fold(name) {
			return strings.TrimSpace(fmt.Sprintf("%s (%s)", name, cmp.Or(b.usernames[id], b.account.Username(id), "#"+formatInt(id))))
		}
	}
	return name
}

type column struct {
	ID    rpc.Int  `json:"id"`
	Title rpc.Text `json:"title"`
}

func (b *backend) columns(project int64) []column {
	return get[[]column](b, ofProject("getColumns", project))
}

func (b *backend) columnOptions(project int64) []option {
	return xslices.Map(b.columns(project), func(c column) option { return option{value: formatInt(c.ID), name: string(c.Title)} })
}

// listed reads a procedure that lists a project's records of one kind.
func listed(method string) func(*backend, int64) []option {
	return func(b *backend, project int64) []option {
		return xslices.Map(get[[]named](b, ofProject(method, project)), func(n named) option { return option{value: formatInt(n.ID), name: string(n.Name)} })
	}
}

func (b *backend) priorityOptions(id int64) []option {
	var options []option
	if p := b.project(id); p != nil {
		low, high := p.priorities()
		for n := low; n <= high && len(options) < maxPriorities; n++ {
			options = append(options, option{value: formatInt(n), name: formatInt(n)})
		}
	}
	return options
}

func byValue(options []option, value string) (option, bool) {
	if i := indexOf(options, value); i >= 0 {
		return options[i], true
	}
	return option{}, false
}

func formatInt[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// toInt reads what formatInt wrote.
func toInt(text string) int64 {
	n, _ := strconv.ParseInt(text, 10, 64)
	return n
}
