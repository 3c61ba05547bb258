package mirror

import (
	"slices"

	"graft/connectors/kanboard/rpc"
)

// Kanboard shows the application token everything. This file holds the rules by which it would narrow that for a person.
// Links need none: a task's page and the API both describe a linked task in a project that the person cannot open.

// The application roles. A comment's visibility names the least of them that may read it.
const (
	userRole    = "app-user"
	managerRole = "app-manager"
	adminRole   = "app-admin"
)

// rank orders the application roles by how much they may read.
func (u User) rank() int { return slices.Index([]rpc.Text{managerRole, adminRole}, u.Role) + 1 }

// viewer is who something is read for, as their own token last told.
type viewer struct {
	user     User
	projects []int64 // those of which they are a member, in ascending order
	active   []int64 // the ones among them that are not archived, and in which they still had a role when last asked
}

func (index *Index) viewer() viewer {
	v := viewer{user: index.Profile.Me}
	for _, p := range index.scope(Wants{Archived: true}) {
		v.projects = append(v.projects, int64(p.ID))
		if bool(p.Active) && p.Role != "" {
			v.active = append(v.active, int64(p.ID))
		}
	}
	return v
}

func (v viewer) isMember(project int64) bool {
	_, found := slices.BinarySearch(v.projects, project)
	return found
}

// mayRead applies the rule of Kanboard's task page to a comment. Older releases give no visibility, and hide none.
func (u User) mayRead(visibility *rpc.Text) bool {
	switch {
	case visibility == nil || u.Role == adminRole:
		return true
	case u.Role == managerRole:
		return *visibility != adminRole
	default:
		return *visibility == userRole
	}
}

// maySeeGroups is true for administrators only. Kanboard's pages show nobody else who is in a group.
func (u User) maySeeGroups() bool { return u.Role == adminRole }

// keptFor is someone who may read all the comments that are kept of a project, which may be nil.
func (index *Index) keptFor(p *Project) User {
	if index.Shared && p != nil {
		return User{Role: p.Sharing.Role}
	}
	return index.Profile.Me
}

// readableBy leaves out of some details the comments that an application role, unless it is empty, may not read.
func readableBy(role rpc.Text, details []TaskDetail) []TaskDetail {
	hidden := func(item Item) bool { return role != "" && !User{Role: role}.mayRead(item.Visibility) }
	for i := range details {
		if slices.ContainsFunc(details[i].Items, hidden) {
			details[i].Items = slices.DeleteFunc(slices.Clone(details[i].Items), hidden)
		}
	}
	return details
}

// forgetRestricted drops what was read of a project by an application role.
func (u *updater) forgetRestricted(p *Project) {
	p.ActivityFile = ""
	delete(p.Marks, Activity)
	delete(p.Files, Comments)
	delete(u.edited, key{part: Comments, project: p.id()})
}

// IsCustomRole says whether a project role is one that a project defined. The API refuses every call of someone who holds it.
func IsCustomRole(role string) bool {
	return !slices.Contains([]string{"", "project-viewer", "project-member", "project-manager"}, role)
}

// keepUser takes in the account's user. What was narrowed for another application role is forgotten.
func (u *updater) keepUser(user User, _ Mark) {
	before := u.index.Profile.Me
	if before.Role != user.Role || before.ID != user.ID {
		u.index.forgetGroups()
		u.index.forgetFeeds(feed)
		for _, p := range u.index.Projects {
			u.forgetRestricted(p)
		}
	}
	if u.index.ByReader && before.Zone != user.Zone {
		delete(u.index.Marks, zone)
	}
	u.index.Profile.Me = user
	u.index.learnName(user.ID, user.Name, user.Username)
}
