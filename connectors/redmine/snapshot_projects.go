package redmine

import (
	"maps"
	"slices"
	"strings"
	"time"

	"graft/connectors/redmine/mirror"
	"graft/connectors/redmine/rest"
	"graft/engine/table"
	"graft/internal/xslices"
)

func (b *builder) addProjects() {
	directory := &b.kept.Directory
	s := newSheet(b, Projects, directory.Projects, func(p rest.Project) int64 { return p.ID })
	s.text("name", func(p rest.Project) string { return p.Name })
	s.text("description", func(p rest.Project) string { return p.Description })
	s.text("url", func(p rest.Project) string { return b.ProjectURL(p.ID) })
	s.text("identifier", func(p rest.Project) string { return p.Identifier })
	s.ref("parent", Projects, func(p rest.Project) int64 { return p.Parent.ID })
	s.truth("active", func(p rest.Project) bool { return p.Status == rest.ProjectActive })
	s.truth("public", func(p rest.Project) bool { return p.Public })
	s.column("end", func() table.Column { return table.Dates(xslices.Map(directory.Projects, b.endOf)) })
	s.instant("created", func(p rest.Project) int64 { return mirror.Seconds(p.CreatedOn) })
	s.text("role", func(p rest.Project) string {
		return strings.Join(xslices.Map(directory.RolesIn(p.ID), func(r rest.Role) string { return r.Name }), ", ")
	})
	s.truth("editable", func(p rest.Project) bool { return isEditable(directory, &p) })
	s.truth("writable", func(p rest.Project) bool { return isWritable(directory, &p) })
	s.custom(func(p rest.Project) []rest.CustomField { return p.CustomFields })
	s.refList("shown_in", Projects, b.shownIn)
}

func isEditable(directory *mirror.Directory, p *rest.Project) bool {
	return p.Status == rest.ProjectActive && directory.Allows(p.ID, "edit_issues")
}

// isWritable is true for someone who is no member, since the API does not say which role they have.
func isWritable(directory *mirror.Directory, p *rest.Project) bool {
	return p.Status == rest.ProjectActive && (len(directory.RolesIn(p.ID)) == 0 ||
		directory.Allows(p.ID, "edit_issues", "edit_own_issues", "add_issues", "add_issue_notes", "log_time", "manage_issue_relations"))
}

func (b *builder) endOf(p rest.Project) int32 {
	end := table.NoDate
	for _, version := range b.kept.Lists.Versions[p.ID].Value {
		if due := version.DueDate.In(time.UTC); version.Project.ID == p.ID && !due.IsZero() {
			end = max(end, int32(due.Unix()/(24*60*60)))
		}
	}
	return end
}

// shownIn leaves a subproject out of what its parent's other members will read, since they need not be its members.
func (b *builder) shownIn(p rest.Project) []int64 {
	pages := []int64{p.ID}
	if b.forOthers || b.kept.Lists.Apart.Value {
		return pages
	}
	for above := b.kept.Above(p.ID); above != 0 && !slices.Contains(pages, above); above = b.kept.Above(above) {
		pages = append(pages, above)
	}
	return pages
}

func (b *builder) addVersions() {
	listed, usedIn := b.kept.Versions()
	id := func(v rest.Version) int64 { return v.ID }
	s := newSheet(b, Versions, completed(b, Versions, listed, id, func(ref rest.Ref) rest.Version { return rest.Version{Ref: ref} }), id)
	s.text("name", func(v rest.Version) string { return v.Name })
	s.text("description", func(v rest.Version) string { return v.Description })
	s.text("url", func(v rest.Version) string { return b.link("versions/", v.ID) })
	s.ref("project", Projects, func(v rest.Version) int64 { return v.Project.ID })
	s.refList("projects", Projects, func(v rest.Version) []int64 { return usedIn[v.ID] })
	s.day("due", func(v rest.Version) rest.Date { return v.DueDate })
	s.oneOf("status", []string{"open", "locked", "closed"}, func(v rest.Version) string { return v.Status })
	s.instant("created", func(v rest.Version) int64 { return mirror.Seconds(v.CreatedOn) })
	s.custom(func(v rest.Version) []rest.CustomField { return v.CustomFields })
}

// addChoices makes the tables of the short lists that an issue's fields are chosen from.
func (b *builder) addChoices() {
	directory := &b.kept.Directory
	statuses := addListed(b, Columns, xslices.Map(directory.Statuses, func(s rest.Status) rest.Ref { return s.Ref }))
	statuses.oneOf("stage", b.stages(), func(s rest.Ref) string { return s.Name })
	statuses.truth("closed", func(s rest.Ref) bool { return directory.IsClosed(s.ID) })
	statuses.truth("done", func(s rest.Ref) bool { return b.done[s.ID] })
	statuses.ref("project", Projects, func(rest.Ref) int64 { return 0 })

	trackers := addListed(b, Trackers, xslices.Map(directory.Trackers, func(t rest.Tracker) rest.Ref { return t.Ref }))
	trackers.text("description", func(t rest.Ref) string {
		return nameIn(directory.Trackers, t.ID, func(t rest.Tracker) rest.Ref { return rest.Ref{ID: t.ID, Name: t.Description} })
	})
	defaultStatus := map[int64]int64{}
	for _, tracker := range directory.Trackers {
		defaultStatus[tracker.ID] = tracker.DefaultStatus.ID
	}
	trackers.ref("default_status", Columns, func(t rest.Ref) int64 { return defaultStatus[t.ID] })
	priorities := addListed(b, Priorities, xslices.Map(directory.Priorities, func(p rest.Enumeration) rest.Ref { return p.Ref }))
	priorities.truth("active", func(ref rest.Ref) bool {
		return slices.ContainsFunc(directory.Priorities, func(p rest.Enumeration) bool { return p.ID == ref.ID && p.Active })
	})
	priorities.truth("default", func(ref rest.Ref) bool {
		return slices.ContainsFunc(directory.Priorities, func(p rest.Enumeration) bool { return p.ID == ref.ID && p.Default })
	})

	var categories []rest.Ref
	projectOf := map[int64]int64{}
	for _, project := range directory.Projects {
		for _, category := range project.Categories {
			categories, projectOf[category.ID] = append(categories, category), project.ID
		}
	}
	addListed(b, Categories, categories).ref("project", Projects, func(c rest.Ref) int64 { return projectOf[c.ID] })
	addListed(b, Activities, directory.Activities())
}

// addListed makes a table with the names and positions of a list.
func addListed(b *builder, entity string, listed []rest.Ref) sheet[rest.Ref] {
	id := func(ref rest.Ref) int64 { return ref.ID }
	s := newSheet(b, entity, completed(b, entity, listed, id, func(ref rest.Ref) rest.Ref { return ref }), id)
	s.text("name", func(ref rest.Ref) string { return ref.Name })
	s.number("position", func(ref rest.Ref) float64 {
		return positionOf(listed, func(other rest.Ref) bool { return other.ID == ref.ID })
	})
	return s
}

func (b *builder) addUsers() {
	directory, lists := &b.kept.Directory, &b.kept.Lists
	groups, assignableIn := map[int64]bool{}, map[int64][]int64{}
	if _, named := b.named[Users][directory.Me.ID]; !named {
		b.name(Users, rest.Ref{ID: directory.Me.ID, Name: directory.Me.Name()})
	}
	for _, project := range directory.Projects {
		for _, membership := range lists.Members[project.ID].Value {
			b.name(Users, membership.User)
			b.name(Users, membership.Group)
			groups[membership.Group.ID] = true
			mayBeGiven := slices.ContainsFunc(membership.Roles, func(role rest.Ref) bool { return directory.Roles[role.ID].Assignable })
			if id := membership.User.ID; mayBeGiven && project.Status == rest.ProjectActive && !lists.People[id].Value.Locked {
				assignableIn[id] = append(assignableIn[id], project.ID)
			}
		}
	}
	login := func(id int64) string {
		if id == directory.Me.ID {
			return directory.Me.Login
		}
		return lists.People[id].Value.Login
	}
	ids := slices.Sorted(maps.Keys(b.named[Users]))
	s := newSheet(b, Users, ids, func(id int64) int64 { return id })
	s.text("name", func(id int64) string { return b.named[Users][id] })
	logins := xslices.Filter(xslices.Map(ids, login), func(login string) bool { return login != "" })
	slices.Sort(logins)
	s.oneOf("username", logins, login)
	s.truth("group", func(id int64) bool { return groups[id] })
	s.truth("assignable", func(id int64) bool { return len(assignableIn[id]) > 0 })
	s.refList("assignable_in", Projects, func(id int64) []int64 { return assignableIn[id] })
	owning := map[int64][]int64{}
	for _, issue := range b.issues {
		if !slices.Contains(owning[issue.Owner.ID], issue.Project) {
			owning[issue.Owner.ID] = append(owning[issue.Owner.ID], issue.Project)
		}
	}
	s.refList("projects", Projects, func(id int64) []int64 {
		return slices.Compact(slices.Sorted(slices.Values(slices.Concat(assignableIn[id], owning[id]))))
	})
}
