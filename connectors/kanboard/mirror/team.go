package mirror

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// Team keeps one copy of the projects of many accounts. Each project is read once, with the token of any member
// who may read it. Each member's own token tells only who they are and which projects are theirs: see Member.
type Team struct {
	mirror *Mirror
	roster Roster
	began  instant

	// turn is held by whoever changes the copy, and is handed on in order of arrival. waiting counts the queue.
	turn    chan struct{}
	waiting atomic.Int32
	// ownCalls lets a few members at a time call for themselves, so that a crowd waits here and not on a file lock.
	ownCalls chan struct{}
	// Whoever finds one of these held leaves its work to the holder.
	rotating, recording, relisting sync.Mutex

	mu      sync.Mutex
	members map[string]*Member
	// listings has what the members' own lists last said of each project.
	listings map[int64]listedProject
	readers  *readers // nil once a member's access has changed
	zone     applicationZone
	// verified has a digest of each detail that was last seen to be of its project: see memberTokens.
	verified map[detailCall]string
	schedule teamSchedule
}

// Roster lists a team's members by key, each with a folder that is deleted when they leave.
type Roster func(context.Context) (map[string]string, error)

// NewTeam opens the copy of a team on the named installation. The reader may be nil.
func NewTeam(site string, roster Roster, reader *rpc.Reader, cacheDir, lockDir string, now func() time.Time) *Team {
	t := &Team{
		mirror: New(nil, "the team at "+site, cacheDir, lockDir, now), roster: roster,
		turn: make(chan struct{}, 1), ownCalls: make(chan struct{}, rpc.Parallel),
		members: map[string]*Member{}, listings: map[int64]listedProject{}, verified: map[detailCall]string{},
	}
	t.mirror.team, t.mirror.reader, t.began = t, reader, t.mirror.instant()
	t.schedule.watchers, t.schedule.pollEvery = map[watcherName]teamWatcher{}, quickestPoll
	for id, p := range t.mirror.current().Projects {
		t.listings[id] = listedProject{ProjectRecord: p.ProjectRecord, mark: p.Marks[poll]}
	}
	return t
}

// teamRequest is what a request has only in a team's copy.
type teamRequest struct {
	// asker is the member whose token is tried first. It is nil for what nobody is waiting for.
	asker *Member
	// rotating says that it reads what is due for all open views, and not what one of them lacks.
	rotating bool
	// wrote says that the asker has just changed something, and waits to see it.
	wrote bool
	// waited says that others had the turn first.
	waited bool
}

// followAccount takes in what the asker has gained or lost since the request began.
func (r *request) followAccount() {
	if r.asker != nil && !r.rotating {
		r.account = r.asker.account.Load()
	}
}

// Join gives the part of the copy that a member may see. The client has their token, and replaces any earlier one.
func (t *Team) Join(key string, dir cache.Dir, client *rpc.Client) *Member {
	t.mu.Lock()
	m := t.member(key, dir)
	m.client.Store(client)
	t.readers = nil
	t.mu.Unlock()
	m.change(func(a *account) { a.trouble = nil })
	return m
}

// member finds or makes a member. The caller holds mu.
func (t *Team) member(key string, dir cache.Dir) *Member {
	if t.members[key] == nil {
		t.members[key], t.readers = newMember(t, key, dir), nil
	}
	return t.members[key]
}

// followRoster takes in who has joined or left, in any process. Someone who has not been opened here still keeps their projects in the copy.
func (t *Team) followRoster(ctx context.Context) error {
	known := t.everyone() // first, so that someone who joins meanwhile is not taken to have left
	roster, err := t.roster(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	for _, m := range known {
		if _, stays := roster[m.key]; !stays {
			m.leave()
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, dir := range roster {
		t.member(key, cache.Dir(dir))
	}
	return nil
}

func (t *Team) everyone() []*Member {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Collect(maps.Values(t.members))
}

// Tidy deletes at once what only those who have left could read. It does not call Kanboard.
func (t *Team) Tidy(ctx context.Context) error {
	if err := t.followRoster(ctx); err != nil || !t.differsFrom(t.mirror.current()) {
		return err
	}
	release, err := t.mirror.writeLock.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	u := &updater{Mirror: t.mirror, request: &request{}, index: loadIndex(t.mirror.dir), edited: map[key]map[int64]Detail{}}
	if err := u.takeInMembers(ctx); err != nil {
		return err
	}
	return u.commit()
}

// lockInTurn queues for the write lock. Each member has one place in the queue, however many requests they have.
func (t *Team) lockInTurn(ctx context.Context, r *request) (release func(), err error) {
	place := make(chan struct{}, 1)
	if r.asker != nil && !r.rotating {
		place = r.asker.place
	}
	r.waited = len(t.turn) > 0
	t.waiting.Add(1)
	defer t.waiting.Add(-1)
	if err := enter(ctx, place); err != nil {
		return nil, err
	}
	if err := enter(ctx, t.turn); err != nil {
		<-place
		return nil, err
	}
	unlock, err := t.mirror.writeLock.Acquire(ctx)
	if err != nil {
		<-t.turn
		<-place
		return nil, err
	}
	return func() {
		unlock()
		<-t.turn
		<-place
	}, nil
}

// enter takes a place in a semaphore. Those who wait get one in order of arrival.
func enter(ctx context.Context, semaphore chan struct{}) error {
	select {
	case semaphore <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// hasQueue is false of a nil team.
func (t *Team) hasQueue() bool { return t != nil && t.waiting.Load() > 0 }

// Sync is an open view's poll on nobody's behalf, over every project that some member can read. It keeps history going.
func (t *Team) Sync(ctx context.Context, w Wants) error {
	w.account = t.currentReaders().all
	r := t.mirror.newRequest(w, connectors.Poll)
	r.began = t.watch(nil, w)
	if err := t.mirror.fulfil(ctx, r); err != nil {
		return err
	}
	return t.rotate(ctx, nil)
}

// recordEvery is how often the team's history is brought up to date, however many members ask.
const recordEvery = 2 * time.Second

// Record runs work unless it is running, or has just run, for another member. It first takes in who has joined or left.
func (t *Team) Record(ctx context.Context, work func() error) error {
	if !t.recording.TryLock() {
		return nil
	}
	defer t.recording.Unlock()
	if t.mirror.instant().since(t.schedule.recorded) < recordEvery {
		return nil
	}
	defer func() { t.schedule.recorded = t.mirror.instant() }()
	if err := t.followRoster(ctx); err != nil {
		return err
	}
	if err := work(); err != nil {
		return err
	}
	return t.rotate(ctx, nil) // even while recording is off, what nobody may read any more must go
}

// Written has the next Sync of any member read again what a write touched.
func (t *Team) Written(write Write) error {
	for _, m := range t.everyone() {
		m.noteWrite(write)
	}
	t.mu.Lock()
	t.schedule.pollSoon = t.schedule.pollSoon || !write.Contained
	for _, id := range write.Projects {
		if listed, found := t.listings[id]; found && write.Settings {
			listed.mark.Stale = true
			t.listings[id] = listed
		}
	}
	t.mu.Unlock()
	return t.mirror.Written(write)
}

// Reads is as Mirror.Reads, for the whole team. None of it may be shown to a member as it is.
func (t *Team) Reads() *Reads {
	reads := t.mirror.Reads()
	reads.Complete = reads.index.Shared
	for _, p := range reads.Projects {
		if listed := p.Listing(); bool(p.Active) && (reads.Poll.Read == 0 || listed.Read < reads.Poll.Read) {
			reads.Poll = listed
		}
	}
	return reads
}

// ActivityOf is as Mirror.ActivityOf.
func (t *Team) ActivityOf(projects []int64, freshness connectors.Freshness) WantedActivity {
	return t.mirror.ActivityOf(projects, freshness)
}

var errLeft = errors.New("this person is no longer a member of the team")
