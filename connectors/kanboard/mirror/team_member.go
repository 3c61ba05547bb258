package mirror

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/engine/view"
)

// Member is one person's part of a team's copy. It shows nothing that their own token has not proved within the last minute.
type Member struct {
	team *Team
	key  string
	dir  cache.Dir
	// client is nil until they are opened in this process, and once they have left.
	client  atomic.Pointer[rpc.Client]
	account atomic.Pointer[account]
	// used and wrote are when they last asked for anything, and changed anything, as instants.
	used, wrote atomic.Int64

	// proving is held while their own token is called, and place while they queue to change the copy.
	proving, place chan struct{}
	changing       sync.Mutex
}

// savedAccount is what a restart keeps of a member: enough to keep their projects in the copy, and no proof.
type savedAccount struct {
	Profile  Profile
	Projects []int64
	Listed   instant
}

const accountFile = "account-" + format

func newMember(t *Team, key string, dir cache.Dir) *Member {
	m := &Member{team: t, key: key, dir: dir.Sub(cache.Digest([]byte(t.mirror.dir))), proving: make(chan struct{}, 1), place: make(chan struct{}, 1)}
	var saved savedAccount
	if data, ok := m.dir.Load(accountFile); ok {
		_ = json.Unmarshal(data, &saved) // written by encode, and checksummed
	}
	a := &account{profile: saved.Profile, projects: map[int64]membership{}, ids: saved.Projects, marks: Marks{archive: {Tried: saved.Listed}}}
	for _, id := range saved.Projects {
		a.projects[id] = membership{}
	}
	m.account.Store(a)
	return m
}

// change replaces the member's account by an edited copy.
func (m *Member) change(edit func(*account)) {
	m.changing.Lock()
	defer m.changing.Unlock()
	before := m.account.Load()
	a := *before
	a.projects, a.marks = maps.Clone(a.projects), maps.Clone(a.marks)
	edit(&a)
	a.ids = slices.Sorted(maps.Keys(a.projects))
	m.account.Store(&a)

	sameRefusals := maps.EqualFunc(a.projects, before.projects, func(x, y membership) bool { return x.refused == y.refused })
	if sameRefusals && a.profile == before.profile && a.marks[archive].Tried.since(before.marks[archive].Tried) < accessLifetime*2 {
		return
	}
	m.team.mu.Lock()
	m.team.readers = nil
	m.team.mu.Unlock()
	if m.client.Load() != nil { // without the file, the next start only lists their projects again
		_ = m.dir.Save(accountFile, encode(savedAccount{Profile: a.profile, Projects: a.ids, Listed: a.marks[archive].Tried}))
	}
}

// leave forgets someone who is no longer in the team.
func (m *Member) leave() {
	m.client.Store(nil)
	m.change(func(a *account) { *a = account{projects: map[int64]membership{}, marks: Marks{}} })
	m.dir.Remove(accountFile)
	m.team.mu.Lock()
	defer m.team.mu.Unlock()
	delete(m.team.members, m.key)
	maps.DeleteFunc(m.team.schedule.watchers, func(name watcherName, _ teamWatcher) bool { return name.member == m })
	m.team.readers = nil
}

// Copy is as Mirror.Copy. While the member's access is not proved it has nothing of their projects, and is not whole if it needs any.
func (m *Member) Copy(w Wants) *Copy {
	return m.team.mirror.latestCopy(func(index *Index) *Copy { return m.copyOf(m.team.mirror.shown(index), w) })
}

func (m *Member) copyOf(index *Index, w Wants) *Copy {
	if w.Unshown {
		return m.team.mirror.copyOf(index, w)
	}
	a := m.account.Load()
	w.account = a
	proved := a.isProved(index, w, m.team.mirror.instant())
	if !proved {
		w.account = &account{profile: a.profile, marks: a.marks}
	}
	var c *Copy
	if proved || !w.listsProjects() && !w.Restricted {
		c = m.team.mirror.copyOf(index, w)
	} else {
		c = &Copy{Profile: a.profile, Version: "unproved", Trouble: index.Trouble, Answered: index.Answered.Time(), Progress: &view.Progress{Total: 1}}
	}
	if !proved && c.Whole { // what a notice was made from is told by these ids, which say nothing of the projects
		for _, p := range index.scope(Wants{account: a}) {
			c.Projects = append(c.Projects, LoadedProject{Content: &Content{ProjectRecord: ProjectRecord{ID: p.ID, Active: true}}})
			c.Version = fmt.Sprint(c.Version, " ", p.ID)
		}
	}
	if proved && c.Whole && !m.justWrote() {
		c.Access = accessTo(index, c)
	}
	if a.answered > index.TroubleAt && c.Trouble == index.Trouble {
		c.Trouble = ""
	}
	if a.trouble != nil {
		c.Trouble = a.trouble.Error()
	}
	c.Answered = max(a.answered, index.Answered).Time()
	return c
}

// accessTo sums up all that decides which of the team's data is in a member's copy.
func accessTo(index *Index, c *Copy) string {
	access := fmt.Append(nil, c.Profile, c.Gaps, index.ByReader)
	for _, p := range c.Projects {
		access = fmt.Append(access, p.ID, p.Role, index.Projects[int64(p.ID)].Sharing.Doubted, " ")
	}
	return string(access)
}

func (m *Member) justWrote() bool {
	return m.team.mirror.instant().since(instant(m.wrote.Load())) < opening
}

// Sync is as Mirror.Sync. An open view waits only for the member's proof, for what they lack, and for what they have just changed.
// The rest is read for all open views together, by whichever polls first.
func (m *Member) Sync(ctx context.Context, w Wants, freshness connectors.Freshness) error {
	shared := m.team.mirror
	m.used.Store(int64(shared.instant()))
	r := shared.newRequest(w, freshness)
	r.asker = m
	r.followAccount()
	proof := m.newProof(r)
	if r.watching && w.listsProjects() {
		r.began = m.team.watch(m, r.Wants)
	}
	if err := proof.prove(ctx); err != nil || !w.listsProjects() && !w.Restricted {
		return err
	}
	lookingUp := w.page() != page{} && m.lookUp(r)
	r.wrote = lookingUp || m.justWrote()
	if err := m.readProved(ctx, r, proof); err != nil || lookingUp && !shared.upToDate(r) {
		return err
	}
	m.noteLookup(r, lookingUp)
	if r.watching && w.listsProjects() {
		m.team.watch(m, r.Wants) // with the projects that have come since
		return m.team.rotate(ctx, m)
	}
	return nil
}

// readProved reads until the member's proof has held throughout. Reading takes time, and may show that they have lost a project.
func (m *Member) readProved(ctx context.Context, r *request, p *proof) error {
	if err := p.prove(ctx); err != nil {
		return err
	}
	for range maxRuns {
		r.followAccount()
		if err := m.team.mirror.fulfil(ctx, r); err != nil {
			return err
		}
		calls := p.calls
		if err := p.prove(ctx); err != nil || p.calls == calls {
			return err
		}
	}
	return nil
}

// lookUp has the record of the request's page looked for, once, if the member's part of the copy lacks it.
func (m *Member) lookUp(r *request) bool {
	r.followAccount()
	index := m.team.mirror.current()
	if !m.team.mirror.needsLookup(index, r.Wants) {
		return false
	}
	_, listed := r.account.projects[r.Focus]
	switch {
	case listed && index.Projects[r.Focus] != nil && index.Projects[r.Focus].Marks[Tasks].Read != 0:
		_ = m.team.mirror.Written(Write{Projects: []int64{r.Focus}, Contained: true}) // otherwise its turn finds the task
	case !listed:
		m.change(func(a *account) { a.marks.markChanged(true, poll, archive) })
	}
	return true
}

// noteLookup remembers a page whose record was not found. One that was may be looked for again: see forgetFound.
func (m *Member) noteLookup(r *request, lookedUp bool) {
	r.followAccount()
	at := r.page()
	if !lookedUp && !slices.Contains(r.account.lookedUp, at) {
		return
	}
	lacking := m.team.mirror.lacks(m.team.mirror.current(), r.Wants)
	if lacking != lookedUp {
		return
	}
	m.change(func(a *account) {
		a.lookedUp = slices.DeleteFunc(slices.Clone(a.lookedUp), func(other page) bool { return other == at })
		if lacking {
			a.lookedUp = withLookedUp(a.lookedUp, at)
		}
	})
}

// Written is as Mirror.Written, for a write that the member has made.
func (m *Member) Written(write Write) error {
	m.wrote.Store(int64(m.team.mirror.instant()))
	if !write.Contained && !m.account.Load().byReader {
		m.change(func(a *account) { a.marks.markChanged(true, poll) })
		write.Contained = true // their own list tells what else has changed
	}
	return m.team.Written(write)
}

// noteWrite has the member's own token asked again about what anyone's write may have changed for them.
func (m *Member) noteWrite(write Write) {
	a := m.account.Load()
	if write.User != 0 && write.User == int64(a.profile.Me.ID) {
		m.change(func(a *account) { a.marks.markStale(me) })
	}
	for _, id := range write.Projects {
		if _, listed := a.projects[id]; !listed || !write.Permissions {
			continue
		}
		m.change(func(a *account) {
			a.marks.markStale(checked)
			a.editProject(id, func(m *membership) { m.roleMark.Stale = true })
		})
	}
}

// editProject changes a membership, if there still is one.
func (a *account) editProject(id int64, edit func(*membership)) {
	if m, listed := a.projects[id]; listed {
		edit(&m)
		a.projects[id] = m
	}
}

// relistEvery is how often the projects of a member who asks for nothing are listed.
const relistEvery = 15 * time.Minute

// KeepListed lists the member's projects now and then, so that the copy and its history have them, and drop those that are lost.
// One member's are listed at a time. A failure shows when they next ask for something.
func (m *Member) KeepListed(ctx context.Context) {
	a, now := m.account.Load(), m.team.mirror.instant()
	if now.since(a.marks[archive].Tried) < relistEvery || a.trouble != nil && now.since(a.troubleAt) < accessLifetime {
		return
	}
	if !m.team.relisting.TryLock() {
		return
	}
	defer m.team.relisting.Unlock()
	_ = m.whileProving(ctx, func() error {
		if a.profile.Me.ID == 0 {
			if err := m.readProfile(ctx, profileLifetime); err != nil {
				return err
			}
		}
		return m.list(ctx, archive, false)
	})
}

// Projects lists the member's projects, archived ones included, as proved within the last minute. It reads nothing of them.
func (m *Member) Projects(ctx context.Context) ([]int64, error) {
	r := m.team.mirror.newRequest(Wants{Archived: true}, connectors.Poll)
	if err := m.newProof(r).prove(ctx); err != nil {
		return nil, err
	}
	return m.account.Load().ids, nil
}

// Role gives the member's role in a project, as proved within the last minute, and says whether it is one of theirs. It is empty
// where the API refuses them the project. A pass asks it for each project that they share a feature with, so it reads nothing else.
func (m *Member) Role(ctx context.Context, project int64) (role string, listed bool, err error) {
	p := m.newProof(m.team.mirror.newRequest(Wants{Only: project, Focus: project, Parts: []Part{Role}}, connectors.Poll))
	p.unbudgeted = true
	if err := p.prove(ctx); err != nil {
		return "", false, err
	}
	in, listed := m.account.Load().projects[project]
	return in.role, listed, nil
}

// IsRefused says that Kanboard's API refuses the member a project, though it lists it for them.
func (m *Member) IsRefused(project int64) bool { return m.account.Load().projects[project].refused }

// ActivityOf is as Mirror.ActivityOf.
func (m *Member) ActivityOf(projects []int64, freshness connectors.Freshness) WantedActivity {
	return m.team.ActivityOf(projects, freshness)
}

// Username is as Mirror.Username. Kanboard shows every user's name and login to anyone who is logged in.
func (m *Member) Username(user int64) string { return m.team.mirror.Username(user) }
