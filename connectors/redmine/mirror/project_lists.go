package mirror

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"time"

	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// ProjectLists is what takes a request for each project, or for each member.
type ProjectLists struct {
	// Members and Versions are by project. A project's versions include those that others share with it.
	Members  Answers[[]rest.Membership]
	Versions Answers[[]rest.Version]
	// People is by member. Redmine lists locked users among the members, and shows only here that they are.
	People Answers[Person]
	// Points has, by field of points, the names of its items by id. It has nil for a field that is no key/value list.
	Points Answers[rest.ItemNames]
	// Custom has the same for any custom field that may hold ids.
	Custom Answers[rest.ItemNames]
	// Ancestors has, by project whose parent is hidden, the nearest above it that the user can see, or 0.
	Ancestors Answer[map[int64]int64]
	// Apart says that Redmine is set to leave the issues of subprojects out of their parent's pages.
	Apart Answer[bool]
}

// Person is a member's account.
type Person struct {
	Login  string
	Locked bool
}

// Answer is what one request gave.
type Answer[T any] struct {
	mark
	Value T
	// Failure is why the last request gave nothing. The value is then an earlier one, if any.
	Failure string `json:",omitempty"`
}

// Answers has an Answer for each of some ids.
type Answers[T any] map[int64]Answer[T]

// personAge is the least lifetime of a Person, since accounts are seldom locked.
const personAge = 10 * time.Minute

func newProjectLists() ProjectLists {
	return ProjectLists{Members: Answers[[]rest.Membership]{}, Versions: Answers[[]rest.Version]{}, People: Answers[Person]{},
		Points: Answers[rest.ItemNames]{}, Custom: Answers[rest.ItemNames]{}}
}

func (a Answers[T]) values() map[int64]T {
	values := map[int64]T{}
	for id, answer := range a {
		values[id] = answer.Value
	}
	return values
}

func (a Answers[T]) expire() {
	for id, answer := range a {
		answer.Stale = true
		a[id] = answer
	}
}

func (l *ProjectLists) contents() []any {
	return []any{l.Members.values(), l.Versions.values(), l.People.values(), l.Points.values(), l.Custom.values(), l.Ancestors.Value, l.Apart.Value}
}

func (l *ProjectLists) expireProjects() {
	l.Members.expire()
	l.Versions.expire()
}

func (l *ProjectLists) expire() {
	l.expireProjects()
	l.People.expire()
	l.Points.expire()
	l.Custom.expire()
	l.Ancestors.Stale, l.Apart.Stale = true, true
}

func (l *ProjectLists) memberships() (all []rest.Membership) {
	for _, members := range l.Members {
		all = append(all, members.Value...)
	}
	return all
}

func (s *state) projectIDs() []int64 {
	return xslices.Map(s.Directory.Projects, func(p rest.Project) int64 { return p.ID })
}

// memberIDs leaves out groups.
func (s *state) memberIDs() []int64 {
	ids := map[int64]bool{}
	for _, membership := range s.Lists.memberships() {
		ids[membership.User.ID] = true
	}
	delete(ids, 0)
	return slices.Sorted(maps.Keys(ids))
}

func (u *update) listSteps() (steps []step) {
	if u.wants.Versions {
		steps = append(steps, answerStep(u, "versions", u.Lists.Versions, u.projectIDs, 0, func(ctx context.Context, id int64) ([]rest.Version, error) {
			versions, err := rest.List[rest.Version](ctx, u.Client, "projects/"+decimal(id)+"/versions.json", "versions", nil)
			mustList := hasIssueTracking(u.Directory.Project(id)) && u.Directory.Allows(id, "view_issues")
			if errors.Is(err, rest.ErrForbidden) && !mustList {
				return nil, nil // versions come with the permission to view issues
			}
			return versions, err
		}))
	}
	if u.wants.Members {
		members := func(ctx context.Context, id int64) ([]rest.Membership, error) {
			return rest.List[rest.Membership](ctx, u.Client, "projects/"+decimal(id)+"/memberships.json", "memberships", nil)
		}
		roles := func(ctx context.Context) error { return u.readRoles(ctx, u.Directory.Roles, u.lackingRoles()) }
		steps = append(steps, answerStep(u, "members", u.Lists.Members, u.projectIDs, 0, members),
			step{func() bool { return len(u.lackingRoles()) > 0 }, roles},
			answerStep(u, "people", u.Lists.People, u.memberIDs, personAge, u.readPerson))
	}
	if u.wants.Points {
		steps = append(steps, u.itemSteps("points", u.Lists.Points, u.pointsInUse)...)
	}
	if u.wants.IssueCustom || u.wants.ProjectCustom {
		steps = append(steps, u.itemSteps("custom", u.Lists.Custom, u.customInUse)...)
	}
	if u.wants.Subprojects {
		steps = append(steps, step{u.areAncestorsDue, u.readAncestors}, step{u.isApartDue, u.readApart})
	}
	return steps
}

// answerStep reads the answers that are missing or stale, and a few of those that are old.
func answerStep[T any](u *update, part string, answers Answers[T], ids func() []int64, minAge time.Duration, ask func(context.Context, int64) (T, error)) step {
	due := func() (needed, old []int64) {
		all := ids()
		age := max(minAge, lifetime(len(all), agePerCall))
		for _, id := range all {
			switch answer := answers[id]; {
			case answer.Read.IsZero() || answer.Stale || answer.Failure != "" && answer.isDue(u.now, recentAge):
				needed = append(needed, id)
			case answer.isDue(u.now, age):
				old = append(old, id)
			}
		}
		slices.SortStableFunc(old, func(a, b int64) int { return answers[a].Read.Compare(answers[b].Read) })
		return needed, old[:min(len(old), max(u.spare(part, spareCalls), 0))]
	}
	isDue := func() bool {
		needed, old := due()
		return len(needed)+len(old) > 0
	}
	return step{isDue, func(ctx context.Context) error {
		needed, old := due()
		u.spent[part] += len(old)
		return each(ctx, u, append(needed, old...), func(ctx context.Context, id int64) func() error {
			began := u.Now()
			value, err := ask(ctx, id)
			return func() error {
				switch {
				case err == nil:
					answers[id] = Answer[T]{mark: mark{Read: began}, Value: value}
				case isOwnFault(err) || isDenied(err):
					answers[id] = Answer[T]{mark: mark{Read: began}, Value: answers[id].Value, Failure: err.Error()}
				default:
					return err
				}
				return nil
			}
		})
	}}
}

// activeUser is the status that an administrator sees of an account that is not locked. For anyone else, a locked one is not found.
const activeUser = 1

func (u *update) readPerson(ctx context.Context, id int64) (Person, error) {
	var answer struct {
		User struct {
			Login  string
			Status int
		}
	}
	err := u.Client.Get(ctx, "users/"+decimal(id)+".json", nil, &answer)
	if errors.Is(err, rest.ErrNotFound) {
		return Person{Locked: true}, nil
	}
	return Person{Login: answer.User.Login, Locked: answer.User.Status > activeUser}, err
}

// issueOfSubproject finds an issue that its project's parent would list, unless the two are kept apart.
func (s *state) issueOfSubproject(w Wants) (issue, parent int64) {
	for issue := range s.Issues.All() {
		if above := s.Above(issue.Project); above != 0 && w.covers(issue) {
			return issue.ID, above
		}
	}
	return 0, 0
}

func (u *update) isApartDue() bool {
	if !u.Lists.Apart.isDue(u.now, recentAge) {
		return false
	}
	issue, _ := u.issueOfSubproject(u.wants)
	return issue != 0
}

// readApart finds the setting out by its effect, since the API does not tell it.
func (u *update) readApart(ctx context.Context) error {
	issue, parent := u.issueOfSubproject(u.wants)
	began := u.Now()
	query := url.Values{"project_id": {decimal(parent)}, "issue_id": {decimal(issue)}, "status_id": {"*"}}
	page, err := rest.GetPage[rest.Issue](ctx, u.Client, "issues.json", "issues", countOnly(query))
	if err == nil {
		u.Lists.Apart.Value = page.Total == 0
	} else if !isDenied(err) {
		return err
	}
	u.Lists.Apart.mark = mark{Read: began}
	return nil
}
