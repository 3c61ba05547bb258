package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"graft/connectors/redmine/rest"
	"graft/internal/xslices"
)

// Directory is what issues refer to, and what the user may do.
type Directory struct {
	mark
	Me rest.User
	// Projects is in order of id, and the other lists in Redmine's own order.
	Projects   []rest.Project
	Statuses   []rest.Status
	Trackers   []rest.Tracker
	Priorities []rest.Enumeration
	// Tree has the projects' ids in Redmine's order, in which each is followed by all that are below it.
	Tree []int64
	// Roles has the user's own, and those of any members that were read.
	Roles map[int64]rest.Role
	// Narrowed counts the times that the user came to see less within a project that they still have.
	Narrowed int
}

func (d Directory) contents() Directory {
	d.mark = mark{}
	return d
}

// Project is nil for one that the user cannot see.
func (d *Directory) Project(id int64) *rest.Project {
	at, found := slices.BinarySearchFunc(d.Projects, id, func(p rest.Project, id int64) int { return cmp.Compare(p.ID, id) })
	if !found {
		return nil
	}
	return &d.Projects[at]
}

// RolesIn lists the user's roles in a project. There are none in a public project of which they are no member.
func (d *Directory) RolesIn(project int64) (roles []rest.Role) {
	for _, membership := range d.Me.Memberships {
		for _, role := range membership.Roles {
			if membership.Project.ID == project && !slices.ContainsFunc(roles, func(r rest.Role) bool { return r.ID == role.ID }) {
				known := d.Roles[role.ID]
				known.Ref = role
				roles = append(roles, known)
			}
		}
	}
	return roles
}

// Allows says that the user is an administrator, or that a role in the project gives them one of the permissions.
func (d *Directory) Allows(project int64, permissions ...string) bool {
	return d.Me.Admin || slices.ContainsFunc(d.RolesIn(project), func(role rest.Role) bool {
		return slices.ContainsFunc(permissions, func(permission string) bool { return slices.Contains(role.Permissions, permission) })
	})
}

// Activities lists those of the projects, each once.
func (d *Directory) Activities() (activities []rest.Ref) {
	for _, project := range d.Projects {
		for _, activity := range project.Activities {
			if !slices.Contains(activities, activity) {
				activities = append(activities, activity)
			}
		}
	}
	return activities
}

// IsClosed says whether a status closes its issues.
func (d *Directory) IsClosed(status int64) bool {
	return slices.ContainsFunc(d.Statuses, func(s rest.Status) bool { return s.ID == status && s.Closed })
}

// sightIn differs whenever what the user may see within a project can have.
func (d *Directory) sightIn(p *rest.Project) string {
	sight := []any{d.Me.Admin, p.CreatedOn.Unix()}
	for _, module := range p.Modules {
		if module.Name == "issue_tracking" || module.Name == "time_tracking" {
			sight = append(sight, module.Name)
		}
	}
	for _, role := range d.RolesIn(p.ID) {
		sight = append(sight, role.ID, role.IssuesVisibility, role.TimeEntriesVisibility)
		for _, permission := range []string{"view_issues", "view_private_notes", "view_time_entries"} {
			sight = append(sight, slices.Contains(role.Permissions, permission))
		}
	}
	return fmt.Sprint(sight)
}

// reachIn ranks how many of a project's issues the user sees: their own, all but others' private ones, or all.
func (d *Directory) reachIn(project int64) int {
	ranks, roles := map[string]int{"own": 0, "default": 1, "all": 2}, d.RolesIn(project)
	if d.Me.Admin {
		return ranks["all"]
	}
	if len(roles) == 0 {
		return ranks["default"]
	}
	return slices.Max(xslices.Map(roles, func(role rest.Role) int { return ranks[role.IssuesVisibility] }))
}

// mustListIssues says that Redmine has no reason to refuse a list of issues, as it does someone who may view them in no project.
func (d *Directory) mustListIssues() bool {
	return slices.ContainsFunc(d.Projects, func(p rest.Project) bool { return d.Allows(p.ID, "view_issues") })
}

func hasIssueTracking(p *rest.Project) bool {
	return slices.ContainsFunc(p.Modules, func(module rest.Ref) bool { return module.Name == "issue_tracking" })
}

func (u *update) isDirectoryDue() bool { return u.Directory.isDue(u.now, recentAge) }

// visibleProjects asks for the closed ones too, which Redmine leaves out by default.
var visibleProjects = url.Values{"status": {"1|5"}, "include": {"issue_categories,enabled_modules,time_entry_activities"}}

func (u *update) readDirectory(ctx context.Context) (err error) {
	read := Directory{mark: mark{Read: u.Now()}, Roles: map[int64]rest.Role{}, Narrowed: u.Directory.Narrowed}
	if read.Me, err = u.Identify(ctx); err != nil {
		return err
	}
	lists, shared := errgroup.WithContext(ctx)
	lists.Go(listInto(shared, u.Client, &read.Projects, "projects.json", "projects", visibleProjects))
	lists.Go(listInto(shared, u.Client, &read.Statuses, "issue_statuses.json", "issue_statuses", nil))
	lists.Go(listInto(shared, u.Client, &read.Trackers, "trackers.json", "trackers", nil))
	lists.Go(listInto(shared, u.Client, &read.Priorities, "enumerations/issue_priorities.json", "issue_priorities", nil))
	if err := lists.Wait(); err != nil {
		return err
	}
	read.Tree = xslices.Map(read.Projects, func(p rest.Project) int64 { return p.ID })
	slices.SortFunc(read.Projects, func(a, b rest.Project) int { return cmp.Compare(a.ID, b.ID) })
	if err := u.readRoles(ctx, read.Roles, roleIDs(slices.Concat(read.Me.Memberships, u.Lists.memberships()))); err != nil {
		return err
	}
	u.follow(&read)
	u.Directory = read
	return nil
}

func listInto[T any](ctx context.Context, client *rest.Client, items *[]T, path, name string, query url.Values) func() error {
	return func() (err error) {
		*items, err = rest.List[T](ctx, client, path, name, query)
		return err
	}
}

func roleIDs(memberships []rest.Membership) []int64 {
	ids := map[int64]bool{}
	for _, membership := range memberships {
		for _, role := range membership.Roles {
			ids[role.ID] = true
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

// readRoles takes a role that has just been deleted to allow nothing. It never ends a turn, which would lose the rest of the directory.
func (u *update) readRoles(ctx context.Context, roles map[int64]rest.Role, ids []int64) error {
	answers := make([]struct{ Role rest.Role }, len(ids))
	requests, shared := errgroup.WithContext(ctx)
	for i, id := range ids {
		requests.Go(func() error {
			if err := u.Client.Get(shared, "roles/"+decimal(id)+".json", nil, &answers[i]); !errors.Is(err, rest.ErrNotFound) {
				return err
			}
			return nil
		})
	}
	if err := requests.Wait(); err != nil {
		return err
	}
	for i, id := range ids {
		roles[id] = answers[i].Role
	}
	return nil
}

// follow brings the records into line with a new directory. Redmine moves no time of update for any of this.
func (u *update) follow(next *Directory) {
	last := &u.Directory
	if digestOf(last.contents()) == digestOf(next.contents()) {
		return
	}
	u.Lists.Ancestors.Stale = u.Lists.Ancestors.Stale || !slices.Equal(last.Tree, next.Tree)
	hidden, reread := map[int64]bool{}, false
	for i := range last.Projects {
		was := &last.Projects[i]
		now := next.Project(was.ID)
		if now == nil || last.sightIn(was) != next.sightIn(now) {
			hidden[was.ID], reread = true, reread || now != nil
		}
		lostNotes := last.Allows(was.ID, "view_private_notes") && !next.Allows(was.ID, "view_private_notes")
		if now != nil && (lostNotes || next.reachIn(was.ID) < last.reachIn(was.ID)) {
			next.Narrowed++
		}
	}
	u.dropProjects(hidden)
	if reread || slices.ContainsFunc(last.Statuses, func(s rest.Status) bool { return s.Closed != next.IsClosed(s.ID) }) {
		u.Scans[openIssues], u.Scans[closedIssues], u.Hours = new(scan), new(scan), hours{}
		u.JournalsRead, u.AllJournalsRead = time.Time{}, time.Time{}
	}
	u.Changes.Stale, u.Hours.Tail.Stale = true, true
	u.Changes.Count++
	for issue := range u.Issues.All() {
		if !next.names(issue) {
			u.Doubted[issue.ID] = true
		}
	}
}

// names says that an issue's category and priority still exist. Deleting one gives its issues another, silently.
func (d *Directory) names(issue *Issue) bool {
	project := d.Project(issue.Project)
	hasCategory := issue.Category.ID == 0 || project == nil || slices.ContainsFunc(project.Categories, func(c rest.Ref) bool { return c.ID == issue.Category.ID })
	return hasCategory && slices.ContainsFunc(d.Priorities, func(p rest.Enumeration) bool { return p.ID == issue.Priority.ID })
}

// dropProjects removes all that was read under a sight which the user no longer has.
func (u *update) dropProjects(projects map[int64]bool) {
	issues := u.Issues.keys(func(issue *Issue) bool { return projects[issue.Project] })
	u.dropIssues(issues)
	u.TimeEntries.removeWhere(func(entry *TimeEntry) bool { return projects[entry.Project] })
	for project := range projects {
		delete(u.Lists.Members, project)
		delete(u.Lists.Versions, project)
	}
}

// lackingRoles lists the roles of members that are not read yet.
func (s *state) lackingRoles() []int64 {
	return xslices.Filter(roleIDs(s.Lists.memberships()), func(id int64) bool {
		_, read := s.Directory.Roles[id]
		return !read
	})
}
