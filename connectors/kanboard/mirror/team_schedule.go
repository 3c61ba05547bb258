package mirror

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// A team's open views share one rotation and one budget, so that its calls follow the number of projects and of changes, not of people.
const (
	// stepEvery is how often the rotation is planned, however many views poll, and mergeEvery how often their wants are merged for it.
	stepEvery  = time.Second
	mergeEvery = 3 * time.Second
	// lookedAtPrecedence is how many times sooner the stamp of a project is asked for if some view shows it.
	lookedAtPrecedence = 10
)

// teamSchedule is guarded by Team.mu, but for recorded and rotated, which go with the locks recording and rotating.
type teamSchedule struct {
	watchers map[watcherName]teamWatcher
	merged   *mergedViews
	// polled is when the stamps were last asked for on the team's behalf. pollSoon says that a write calls for them.
	polled    instant
	pollEvery time.Duration
	pollSoon  bool
	roleCalls budget

	recorded, rotated instant
}

// watcherName names an open view. The member is nil for the recording of history.
type watcherName struct {
	member *Member
	wants  string
}

type teamWatcher struct {
	wants       Wants
	since, seen instant
}

// watch notes that a view is open, and says since when.
func (t *Team) watch(m *Member, w Wants) (since instant) {
	name, now := watcherName{member: m, wants: w.name()}, t.mirror.instant()
	if len(w.Activity.projects) > 0 {
		name.wants += string(Activity)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	known := t.schedule.watchers[name]
	if now.since(known.seen) >= watcherLifetime {
		known.since = now
	}
	t.schedule.watchers[name] = teamWatcher{wants: w, since: known.since, seen: now}
	return known.since
}

func (r *request) isOpening(now instant) bool { return now.since(r.began) < opening }

// mergedViews is all that a team's open views want, with one Wants for those that differ only in their projects and tasks.
type mergedViews struct {
	at    instant
	wants []Wants
	// people counts the members who have a view open, shown has the projects in those views, and onScreen those of their pages.
	people          int
	shown, onScreen map[int64]bool
}

func (t *Team) openViews(index *Index) *mergedViews {
	now := t.mirror.instant()
	t.mu.Lock()
	maps.DeleteFunc(t.schedule.watchers, func(_ watcherName, w teamWatcher) bool { return now.since(w.seen) >= watcherLifetime })
	merged := t.schedule.merged
	if merged != nil && now.since(merged.at) < mergeEvery {
		t.mu.Unlock()
		return merged
	}
	watchers := maps.Clone(t.schedule.watchers)
	t.mu.Unlock()

	merged = mergeViews(index, watchers, now)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.schedule.merged = merged
	return merged
}

func mergeViews(index *Index, watchers map[watcherName]teamWatcher, now instant) *mergedViews {
	merged := &mergedViews{at: now, shown: map[int64]bool{}, onScreen: map[int64]bool{}}
	people, alike := map[*Member]bool{}, map[string][]Wants{}
	for name, watcher := range watchers {
		w := watcher.wants
		if name.member != nil {
			w.account, people[name.member], merged.onScreen[w.Focus] = name.member.account.Load(), true, true
			w.Activity = WantedActivity{} // the recording asks for every project's
		}
		shape := w.shape().name()
		if len(w.Activity.projects) > 0 {
			shape += string(Activity)
		}
		alike[shape] = append(alike[shape], w)
	}
	for _, shape := range slices.Sorted(maps.Keys(alike)) {
		w := mergeWants(index, alike[shape])
		merged.wants = append(merged.wants, w)
		for _, id := range w.account.ids {
			merged.shown[id] = merged.shown[id] || !w.Background
		}
	}
	merged.people = len(people)
	return merged
}

// shape is w without what differs between pages and members. Who may write is told by a list that all members share: see roleFor.
func (w Wants) shape() Wants {
	w.Archived = w.Archived || w.Only != 0
	w.Only, w.Focus, w.Task, w.Restricted = 0, 0, 0, false
	if slices.Contains(w.Spare, Role) && !w.account.byReader {
		w.Spare = []Part{Members}
	}
	return w
}

func mergeWants(index *Index, alike []Wants) Wants {
	merged, projects, highest := alike[0].shape(), map[int64]membership{}, User{}
	merged.Demand = map[Part][]float64{}
	for _, w := range alike {
		for _, p := range index.scope(w) {
			if !w.account.projects[p.id()].refused {
				projects[p.id()] = membership{}
			}
		}
		for part, tasks := range w.Demand {
			merged.Demand[part] = append(merged.Demand[part], tasks...)
		}
		if w.account.profile.Me.rank() > highest.rank() {
			highest = w.account.profile.Me
		}
	}
	for part, tasks := range merged.Demand {
		merged.Demand[part] = distinct(tasks)
	}
	merged.account = accountOf(projects, highest.Role)
	return merged
}

func (t *Team) wantsClosed() bool {
	return slices.ContainsFunc(t.openViews(t.mirror.current()).wants, func(w Wants) bool { return w.Closed })
}

// rotate reads what is due for all open views, unless another request is doing so or has just done so.
func (t *Team) rotate(ctx context.Context, asker *Member) error {
	if !t.rotating.TryLock() {
		return nil
	}
	defer t.rotating.Unlock()
	now := t.mirror.instant()
	if now.since(t.schedule.rotated) < stepEvery && len(t.mirror.markerNames()) == 0 {
		return nil
	}
	r := t.mirror.newRequest(Wants{}, connectors.Poll)
	r.asker, r.rotating, r.began, r.lastPoll = asker, true, t.began, t.schedule.rotated
	t.schedule.rotated = now
	t.pollStamps(ctx)
	return t.mirror.fulfil(ctx, r)
}

// pollStamps has one member list their projects, if the members' own proofs have not lately brought the stamps of all.
// It picks the member whose list tells the most. A failure is theirs, and shows in their views.
func (t *Team) pollStamps(ctx context.Context) {
	index, now, r := t.mirror.current(), t.mirror.instant(), t.currentReaders()
	views := t.openViews(index)
	t.mu.Lock()
	every, urgent := t.schedule.pollEvery, t.schedule.pollSoon && !index.ByReader
	if index.ByReader {
		every = accessEvery
	}
	due := urgent || now.since(t.schedule.polled) >= every
	t.schedule.pollSoon = false
	t.mu.Unlock()
	if !due {
		return
	}
	worth := map[*Member]time.Duration{}
	watched := slices.Collect(maps.Keys(views.shown))
	for i, listed := range t.listingsOf(watched) {
		age := min(now.since(listed.mark.Read), time.Hour)
		if !bool(listed.Active) || age < every && !urgent && !listed.mark.Stale {
			continue
		}
		if views.shown[watched[i]] {
			age *= lookedAtPrecedence
		}
		for _, m := range r.of[watched[i]] {
			worth[m] += age + time.Millisecond
		}
	}
	if len(worth) == 0 {
		return
	}
	t.mu.Lock()
	t.schedule.polled = now
	t.mu.Unlock()
	m := slices.MinFunc(slices.Collect(maps.Keys(worth)), func(a, b *Member) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), t.tokensFor(nil).sooner(a, b))
	})
	err := m.whileProving(ctx, func() error { return m.list(ctx, poll, urgent) })
	if errors.Is(err, rpc.ErrRefused) { // another member's token goes on at once
		t.mu.Lock()
		t.schedule.polled = 0
		t.mu.Unlock()
	}
}

// planUrgent picks what one open view does not leave to the rotation: what it lacks, what its member has just changed,
// and what was out of date when it opened.
func (t *Team) planUrgent(index *Index, r *request, now instant) []job {
	if index.ByReader && r.asker == nil { // the rotation spreads history's first reading over time
		return nil
	}
	o := &rotation{request: r, index: index, now: now}
	urgent := xslices.Filter(t.readable(t.mirror.jobsFor(index, r.Wants), r.Wants), func(j job) bool {
		j.Urgent = j.Urgent && r.wrote
		if j.byReader {
			j.lifetime = minTaskLifetime
		}
		return !j.spare && r.due(index, j, now, recentAge) && (o.cannotWait(j) && j.stage() != accountStage || j.Unread())
	})
	if index.ByReader {
		return orderForReader(index, urgent, r)
	}
	return r.next(index, urgent)
}

// planRotation is plan for all open views together. What one of them lacks altogether is left for it to read.
func (t *Team) planRotation(index *Index, r *request, now instant) ([]job, budget) {
	views := t.openViews(index)
	if index.ByReader {
		for _, r.Wants = range views.wants {
			if jobs := t.mirror.planWithReader(index, r, now); len(jobs) > 0 {
				return jobs, index.Spent
			}
		}
		return nil, index.Spent
	}
	watched := t.watchedJobs(index, views)
	due := xslices.Filter(watched, func(j job) bool { return !j.spare && r.due(index, j, now, recentAge) })
	if urgent := xslices.Filter(due, func(j job) bool { return j.Urgent }); len(urgent) > 0 {
		return r.next(index, urgent), index.Spent
	}
	o := &rotation{request: r, index: index, now: now, spent: index.Spent.current(now), more: views.people / peoplePerCall}
	o.focus, o.onScreen = views.onScreen, views.onScreen
	o.divide(index.shareBoards(watched))
	o.pickWithinBudget(due)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.schedule.pollEvery = o.pollEvery()
	return o.picked, o.spent
}

func (t *Team) watchedJobs(index *Index, views *mergedViews) []job {
	jobs := map[key]job{}
	for _, w := range views.wants {
		for _, j := range t.readable(t.mirror.jobsFor(index, w), w) {
			j.spare = j.spare && (j.part != Members || j.Unread()) // once read, it is kept as fresh as anything that a view shows
			if _, listed := jobs[j.key]; j.spare && !listed || !j.spare && !j.Unread() {
				jobs[j.key] = j
			}
		}
	}
	return slices.SortedFunc(maps.Values(jobs), oldestFirst)
}

func (t *Team) roleCallsLeft() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return roleCalls - len(t.schedule.roleCalls.current(t.mirror.instant()))
}

func (t *Team) spendRoleCalls(calls int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.mirror.instant()
	t.schedule.roleCalls = append(t.schedule.roleCalls.current(now), slices.Repeat(budget{{At: now}}, calls)...)
}
