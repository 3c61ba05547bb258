package mirror

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// maxFeeds bounds a team's feeds, each of which costs a call a minute. A project that none covers is read as an archived one is.
const maxFeeds = 4

// Sharing is what a team's copy keeps of a project beside its contents.
type Sharing struct {
	// Role is the highest application role among its readers. Comments and events are kept as that role sees them.
	Role rpc.Text `json:",omitempty"`
	// Feed tells of it since FedSince.
	Feed     Part    `json:",omitempty"`
	FedSince instant `json:",omitempty"`
	// Doubted is when it last looked like another project that has taken the id. An earlier proof of access is void.
	Doubted instant `json:",omitempty"`
	// Added is when it came into the copy, or got another owner.
	Added instant `json:",omitempty"`
}

// Listing is when a member's list last told of a team's project.
func (p *Project) Listing() Mark { return p.Marks[poll] }

// readers is who can read what. It is worked out anew when a member's access changes.
type readers struct {
	// listed has every project of any member. Its role is that of Sharing, or empty if the API refuses it to them all.
	listed map[int64]rpc.Text
	// of has the members whose tokens are at hand, and all stands for them together.
	of    map[int64][]*Member
	all   *account
	feeds map[int64]Part
	users []User
}

func (t *Team) currentReaders() *readers {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.readers == nil {
		t.readers = t.findReaders()
	}
	return t.readers
}

// findReaders is called with mu held.
func (t *Team) findReaders() *readers {
	r := &readers{listed: map[int64]rpc.Text{}, of: map[int64][]*Member{}, feeds: map[int64]Part{}}
	members := slices.SortedFunc(maps.Values(t.members), func(a, b *Member) int { return cmp.Compare(a.key, b.key) })
	// A role counts only if its token is at hand, unless none is.
	slices.SortStableFunc(members, func(a, b *Member) int { return trueFirst(a.client.Load() != nil, b.client.Load() != nil) })
	readable := map[int64]membership{}
	for _, m := range members {
		a, atHand := m.account.Load(), m.client.Load() != nil
		if len(a.ids) > 0 || a.trouble == nil {
			r.users = append(r.users, a.profile.Me)
		}
		for id, in := range a.projects {
			highest := r.listed[id]
			if !in.refused && (atHand || r.of[id] == nil) && (highest == "" || a.profile.Me.rank() > User{Role: highest}.rank()) {
				highest = a.roleLimiting(Comments)
			}
			r.listed[id] = highest
			if !in.refused && atHand {
				r.of[id], readable[id] = append(r.of[id], m), membership{}
			}
		}
	}
	r.all = accountOf(readable, "")
	unfed := xslices.Filter(r.all.ids, func(id int64) bool { return bool(t.listings[id].Active) })
	r.shareFeeds(members, unfed)
	return r
}

// shareFeeds covers as many projects as it can with few feeds, each of which one member's token can read whole.
func (r *readers) shareFeeds(members []*Member, unfed []int64) {
	for n := 1; n <= maxFeeds; n++ {
		var most []int64
		for _, m := range members {
			a := m.account.Load()
			covered := xslices.Filter(unfed, func(id int64) bool { return r.feeds[id] == "" && m.canRead(a, id, r.listed[id]) })
			if len(covered) > len(most) {
				most = covered
			}
		}
		for _, id := range most {
			r.feeds[id] = Part(fmt.Sprint(feed, " ", n))
		}
	}
}

// canRead says whether a member's token reads a project, and sees there all that an application role does.
func (m *Member) canRead(a *account, project int64, role rpc.Text) bool {
	in, listed := a.projects[project]
	return listed && !in.refused && m.client.Load() != nil && a.profile.Me.rank() >= User{Role: role}.rank()
}

// feedFor is the feed that is to tell of a project. The reader token's tells of them all.
func (r *readers) feedFor(p *Project, byReader bool) Part {
	if byReader && r.of[p.id()] != nil && bool(p.Active) {
		return feed
	}
	return r.feeds[p.id()]
}

// readable leaves out the jobs that no token at hand can do, or that w's member is refused. A nil team leaves out none.
func (t *Team) readable(jobs []job, w Wants) []job {
	if t == nil {
		return jobs
	}
	of := t.currentReaders().of
	return slices.DeleteFunc(jobs, func(j job) bool {
		return j.project != 0 && (of[j.project] == nil || w.account.projects[j.project].refused)
	})
}

// hasNews says that the index lacks something that a request depends on. An open view leaves changes to the rotation.
func (t *Team) hasNews(index *Index, r *request) bool {
	r.followAccount()
	if r.anew || !index.Shared || r.asker != nil && !r.rotating && !r.account.isTakenIn(index) {
		return true
	}
	if r.watching && !r.rotating && !r.wrote && r.asker != nil && !r.isOpening(t.mirror.instant()) {
		return false
	}
	return len(t.mirror.markerNames()) > 0 || t.differsFrom(index)
}

// isOlder says that another process, such as a tick, has kept a later listing of a project.
func (t *Team) isOlder(listed listedProject, p *Project) bool {
	return listed.mark.Read < p.Listing().Read && p.Listing().Read <= t.mirror.instant()
}

func (t *Team) differsFrom(index *Index) bool {
	r := t.currentReaders()
	ids := slices.Collect(maps.Keys(r.listed))
	kept := 0
	for i, listed := range t.listingsOf(ids) {
		p := index.Projects[ids[i]]
		switch {
		case p == nil && listed.ID == 0:
			continue
		case p != nil && t.isOlder(listed, p):
		case p == nil || p.Active != listed.Active || p.Name != listed.Name && listed.mark.Read > p.Marks[Record].Read:
			return true
		case bool(p.Active) && p.ProjectRecord != listed.ProjectRecord:
			return true
		case p.Sharing.Role != r.listed[ids[i]] || p.Sharing.Feed != r.feedFor(p, index.ByReader):
			return true
		}
		kept++
	}
	return kept != len(index.Projects) || index.Groups != nil && !slices.ContainsFunc(r.users, User.maySeeGroups)
}

// takeInMembers has the index say what the members' own tokens have. What none of them may read is dropped.
func (u *updater) takeInMembers(ctx context.Context) error {
	if err := u.team.followRoster(ctx); err != nil {
		return err
	}
	r := u.team.currentReaders()
	u.index.Shared = true
	for id, p := range u.index.Projects {
		if _, listed := r.listed[id]; !listed {
			u.index.forgetFeeds(p.Sharing.Feed)
			delete(u.index.Projects, id)
			u.team.forgetListing(p)
		}
	}
	ids := slices.Collect(maps.Keys(r.listed))
	for i, listed := range u.team.listingsOf(ids) {
		if p := u.index.Projects[ids[i]]; p != nil && u.team.isOlder(listed, p) {
			u.keepReaders(p, r)
		} else if listed.ID != 0 {
			u.keepListing(u.index.project(ids[i]), listed)
			u.keepReaders(u.index.Projects[ids[i]], r)
		}
	}
	if !slices.ContainsFunc(r.users, User.maySeeGroups) {
		u.index.forgetGroups()
	}
	if len(u.index.Projects) == 0 {
		clear(u.index.People)
	}
	for _, user := range r.users {
		if u.index.People[int64(user.ID)].Username == "" || u.asker != nil && user == u.asker.account.Load().profile.Me {
			u.index.learnName(user.ID, user.Name, user.Username)
		}
	}
	return nil
}

// keepListing takes in a project's record. On SQLite a new project can take a deleted one's id, and only its name
// or its owner may show that. So with another of either it is read anew, and shown only on newer proofs.
func (u *updater) keepListing(p *Project, listed listedProject) {
	if !listed.Active && p.ID != 0 { // the list of archived projects has only their names
		name := listed.Name
		if listed.mark.Read <= p.Marks[Record].Read {
			name = p.Name
		}
		listed.ProjectRecord = p.ProjectRecord
		listed.Name, listed.Active = name, false
	}
	if p.ID == 0 || p.Owner != listed.Owner {
		p.Sharing.Added = listed.mark.Read
	}
	if p.ID != 0 && (p.Name != listed.Name || p.Owner != listed.Owner) {
		u.doubt(p, listed.mark.Read)
	}
	if listed.mark.Urgent && p.Stamp != listed.Stamp {
		p.Marks.markChanged(true, Tasks, Tags)
	}
	if listed.Active {
		delete(p.Marks, Record)
	}
	p.ProjectRecord, p.Marks[poll] = listed.ProjectRecord, listed.mark
}

// doubt has a project read anew, and every member prove their access to it again. Details are kept, since each is tied to its own task.
func (u *updater) doubt(p *Project, since instant) {
	p.Sharing.Doubted, p.Marks, p.ActivityFile = since, Marks{poll: p.Marks[poll]}, ""
	p.Listed, p.Seen, p.Members, p.Attachments = map[Part][]Grouping{}, nil, nil, nil
}

// doubtIfAllNew voids the proofs of access to a project in which a read has found tasks, but none that it had before.
func (u *updater) doubtIfAllNew(p *Project, tasks []task) {
	known, ok := u.segments.Get(p.Files[Tasks])
	if !ok || len(tasks) == 0 {
		return
	}
	ids, created := cache.Numbers("id", known), cache.Numbers("created", known)
	for i := range tasks {
		if row, found := slices.BinarySearch(ids, float64(tasks[i].ID)); found && created[row] == float64(tasks[i].Created) {
			return
		}
	}
	p.Sharing.Doubted = p.Marks[Tasks].Read
	p.Marks.markStale(Columns, Swimlanes, Categories, Members, ProjectFiles)
}

// keepReaders drops what was read of a project for a role that none of its readers has any more, or that is now too low.
func (u *updater) keepReaders(p *Project, r *readers) {
	role, telling := r.listed[p.id()], r.feedFor(p, u.index.ByReader)
	if role != p.Sharing.Role {
		u.forgetRestricted(p)
	}
	if role != p.Sharing.Role || telling != p.Sharing.Feed {
		u.index.forgetFeeds(p.Sharing.Feed, telling)
		p.Sharing.Role, p.Sharing.Feed, p.Sharing.FedSince = role, telling, u.instant()
	}
	if role == "" {
		u.doubt(p, p.Sharing.Doubted)
		clear(p.Files)
		p.Marks[Tasks] = refusedMark
	} else if p.IsForbidden() {
		delete(p.Marks, Tasks)
	}
}
