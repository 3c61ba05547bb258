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

// forgetFeed drops the kept events, which tell of the comments that the person could read.
func (index *Index) forgetFeed() {
	index.FeedFile = ""
	delete(index.Marks, feed)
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
		u.index.forgetFeed()
		for id, p := range u.index.Projects {
			p.ActivityFile = ""
			delete(p.Marks, Activity)
			delete(p.Files, Comments)
			delete(u.edited, key{part: Comments, project: id})
		}
	}
	if u.index.ByReader && before.Zone != user.Zone {
		delete(u.index.Marks, zone)
	}
	u.index.Profile.Me = user
	u.index.learnName(user.ID, user.Name, user.Username)
}
