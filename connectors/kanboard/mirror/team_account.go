package mirror

import (
	"maps"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// This file holds the rules by which a team's copy is narrowed for one member.

// checked is the part that tells which of a member's projects Kanboard's API refuses them, as it does for a custom role.
const checked Part = "checked"

// account is what a member's own token has told. It is replaced, and never changed.
type account struct {
	profile  Profile
	projects map[int64]membership
	ids      []int64 // of the projects, in ascending order
	// marks has the parts me, poll, archive and checked. It is nil where the account stands for several members.
	marks Marks
	// byReader says that the reader token was usable when the projects were checked.
	byReader bool
	lookedUp []page

	answered, troubleAt instant
	trouble             error
}

// membership is what is known of one member in one project.
type membership struct {
	// since and listed are when their own token first and last listed the project.
	since, listed instant
	// refused says that the project cannot be read for them. tokenRefused says that only the reader token can.
	checked, refused, tokenRefused bool
	role                           string
	roleMark                       Mark
}

// accountOf stands for members who together have some projects, and at most some application role.
func accountOf(projects map[int64]membership, role rpc.Text) *account {
	return &account{profile: Profile{Me: User{Role: role}}, projects: projects, ids: slices.Sorted(maps.Keys(projects))}
}

func (index *Index) profileFor(w Wants) Profile {
	if w.account != nil {
		return w.account.profile
	}
	return index.Profile
}

// projectFor is nil for a project that is not kept, or is not among those of w's member.
func (index *Index) projectFor(w Wants, id int64) *Project {
	p := index.Projects[id]
	if w.account == nil || p == nil {
		return p
	}
	switch m, listed := w.account.projects[id]; {
	case !listed:
		return nil
	case m.refused:
		return &Project{Content: Content{ProjectRecord: p.ProjectRecord}, Digest: "refused " + p.Digest, Marks: refusedMarks()}
	default:
		return p
	}
}

func refusedMarks() Marks {
	marks := Marks{Names: refusedMark}
	for _, part := range projectParts {
		marks[part] = refusedMark
	}
	return marks
}

var refusedMark = Mark{Tried: 1, Fault: forbiddenFault}

// cameAfter says that a project has changed since a part was read, and that the member came to it only later.
// On SQLite a new project can take a deleted one's id, so that part may be of a project which was never theirs.
func (a *account) cameAfter(p *Project, mark Mark) bool {
	return a != nil && mark.Read < a.projects[p.id()].since && mark.Stamp != int64(p.Stamp)
}

// roleLimiting is the application role by which a kind of detail must be narrowed. It is empty if it need not be.
func (a *account) roleLimiting(part Part) rpc.Text {
	if a == nil || part != Comments {
		return ""
	}
	if a.profile.Me.rank() == 0 {
		return userRole
	}
	return a.profile.Me.Role
}

const viewerRole = "project-viewer"

// roleFor is the role of w's user in a project, or empty if it is not known. Asking for it costs a login for each member and project.
// So where a view only needs to know whether they may write, a newer list of who can be given tasks decides: all but viewers can.
func roleFor(w Wants, p *Project) string {
	if w.account == nil {
		return p.Role
	}
	m := w.account.projects[p.id()]
	switch {
	case w.Has(Role) || w.account.byReader || p.Marks[Members].Read <= max(m.roleMark.Read, m.since):
		return m.role
	case !slices.Contains(p.Members, int64(w.account.profile.Me.ID)):
		return viewerRole
	case m.role == viewerRole:
		return ""
	default:
		return m.role
	}
}

// jobs lists what a view depends on of the member's own calls, for its age and its progress.
func (a *account) jobs(index *Index, w Wants) []job {
	if a == nil {
		return nil
	}
	jobs := []job{{key: key{part: me}, Mark: a.marks[me]}}
	if w.listsProjects() {
		jobs = append(jobs, job{key: key{part: poll}, Mark: Mark{Read: a.lastListed(), Tried: a.lastListed()}})
	}
	for _, p := range index.scope(w) {
		j := job{key: key{part: Role, project: p.id()}, Mark: a.projects[p.id()].roleMark}
		if a.projects[p.id()].refused {
			j.Mark = refusedMark
		}
		if w.Has(Role) {
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (a *account) lastListed() instant { return max(a.marks[poll].Read, a.marks[archive].Read) }

// showsByRole says that w shows a member more than it would someone with no application role, which must then be proved too.
func (a *account) showsByRole(w Wants) bool {
	return a.profile.Me.rank() > 0 && (w.Has(Comments) || w.Groups || w.Restricted)
}

// isTakenIn says that the index has all that the member's lists have brought, and keeps comments for their role.
func (a *account) isTakenIn(index *Index) bool {
	return index.Shared && !slices.ContainsFunc(a.ids, func(id int64) bool {
		p, m := index.Projects[id], a.projects[id]
		return p == nil || p.Listing().Read < m.since || !m.refused && index.keptFor(p).rank() < a.profile.Me.rank()
	})
}

// isProved says that the member's own token has shown, within the last minute, that they may read all that w covers.
func (a *account) isProved(index *Index, w Wants, now instant) bool {
	recent := func(then instant) bool { return now.since(then) < accessLifetime }
	switch {
	case !recent(a.lastListed()) || !a.isTakenIn(index):
		return false
	case a.showsByRole(w) && !recent(a.marks[me].Read):
		return false
	case len(w.Parts) > 0 && a.byReader != index.ByReader:
		return false
	}
	return !slices.ContainsFunc(index.scope(w), func(p *Project) bool {
		return !a.proves(index, p.id(), now, accessLifetime) || len(w.Parts) > 0 && !a.projects[p.id()].checked
	})
}

// proves says that the member's own token has listed a project within some time, and since it was last doubted to be the same one.
func (a *account) proves(index *Index, project int64, now instant, within time.Duration) bool {
	listed, p := a.projects[project].listed, index.Projects[project]
	doubted := p != nil && listed < p.Sharing.Doubted && p.Sharing.Doubted <= now // later means that the clock was set back
	return now.since(listed) < within && !doubted
}
