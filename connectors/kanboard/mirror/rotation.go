package mirror

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// An open view may cost Kanboard 20 calls a minute while nothing changes: at most 9 polls and 11 other calls.
const (
	pollEvery = 7 * time.Second
	// budgetWindow is a minute, and a little more for the time a request takes to arrive.
	budgetWindow = 62 * time.Second
	budgetCalls  = 11
	// focusCalls of the budget are kept for the project last in focus.
	focusCalls = 2
	// taskCalls re-read other projects' tasks, so 30 projects take a little over five minutes.
	taskCalls = 6
	// sideCalls re-read everything else. They also take what the tasks leave.
	sideCalls = 3
)

// How old something must be before the budget is spent on it.
const (
	focusAge = 40 * time.Second
	taskAge  = time.Minute
	feedAge  = time.Minute
	sideAge  = 2 * time.Minute
)

// A view that opens on a part older than its lifetime reads it at once, outside the budget. After that, rotation
// takes first whatever is nearest the end of its lifetime. Lifetimes grow with the number of things in the rotation.
const (
	minTaskLifetime    = 15 * time.Minute
	taskLifetimeEach   = 30 * time.Second // per project
	minSideLifetime    = 30 * time.Minute
	sideLifetimeEach   = 5 * time.Minute // per project
	detailLifetimeEach = 2 * time.Minute // per detail that the view uses
	onScreenPrecedence = 10              // how many times sooner a project on screen is read again
)

// rotation picks what the budget allows of everything that open views want, the most overdue first.
func (m *Mirror) rotation(index *Index, r *request, now instant) ([]job, budget) {
	spent := index.Spent.current(now)
	watched := m.watched(index, r, now)
	var candidates []job
	for _, j := range watched {
		_, age := index.shareOf(j)
		ready := now.since(j.Tried) >= age && !j.backingOff(now) && !j.tooSoon(now)
		if ready && j.part != poll && r.runs[j.key] == 0 && !awaitsBoard(j, watched) {
			candidates = append(candidates, j)
		}
	}
	onScreen := index.onScreen(now)
	urgency := func(j job) float64 {
		overdue := float64(now.since(j.Tried)) / float64(j.lifetime)
		if onScreen[j.project] && j.task == 0 {
			return overdue * onScreenPrecedence
		}
		return overdue
	}
	slices.SortFunc(candidates, func(a, b job) int {
		return cmp.Or(trueFirst(a.part == feed, b.part == feed), cmp.Compare(urgency(b), urgency(a)),
			cmp.Compare(a.project, b.project), cmp.Compare(a.task, b.task), cmp.Compare(a.part, b.part))
	})
	var picked []job
	for _, j := range candidates {
		if share, _ := index.shareOf(j); spent.allows(share) {
			picked, spent = append(picked, j), append(spent, spending{At: now, Share: share})
		}
	}
	return picked, spent
}

// watched has the jobs of every open view. What another view lacks altogether is left for it to read.
func (m *Mirror) watched(index *Index, r *request, now instant) map[key]job {
	jobs := map[key]job{}
	own := r.name()
	for name, w := range index.Watchers {
		if name == own || !w.live(now) {
			continue
		}
		w.Wants.Demand = w.Oldest
		for _, j := range m.jobsFor(index, w.Wants) {
			if j.task != 0 {
				j.lifetime = detailLifetime(w.Details)
			}
			if j.spare || !j.Unread() {
				jobs[j.key] = j
			}
		}
	}
	for _, j := range m.jobsFor(index, r.Wants) {
		jobs[j.key] = j
	}
	return jobs
}

// shareOf says which share of the budget pays for a job, and from what age.
func (index *Index) shareOf(j job) (share, time.Duration) {
	switch {
	case j.project == index.Focus && (j.part == Tasks || j.part == Tags):
		return focusShare, focusAge
	case j.rotates:
		return taskShare, taskAge
	case j.part == feed:
		return sideShare, feedAge
	default:
		return sideShare, sideAge
	}
}

// awaitsBoard says whether to let the board go first: it brings the tasks with the tags, unless it hides some.
func awaitsBoard(j job, watched map[key]job) bool {
	board, wanted := watched[key{part: Tags, project: j.project}]
	return j.part == Tasks && wanted && board.Tried <= j.Tried
}

// share is a part of the budget for calls that only look for changes.
type share string

const (
	focusShare share = "focus"
	taskShare  share = "tasks"
	sideShare  share = "side"
)

// budget has the calls of the last budgetWindow.
type budget []spending

type spending struct {
	At    instant
	Share share
}

// current is a copy without the calls that no longer count.
func (b budget) current(now instant) budget {
	return slices.DeleteFunc(slices.Clone(b), func(s spending) bool { return now.since(s.At) >= budgetWindow })
}

func (b budget) allows(wanted share) bool {
	used := map[share]int{}
	for _, s := range b {
		used[s.Share]++
	}
	const shared = budgetCalls - focusCalls
	switch {
	case len(b) >= budgetCalls:
		return false
	case wanted == focusShare:
		return true
	case used[taskShare]+used[sideShare] >= shared:
		return false
	case wanted == taskShare:
		return used[taskShare] < taskCalls
	default:
		// One call is always left over, by which the tasks can win their share back.
		return used[sideShare] < max(sideCalls, shared-1-used[taskShare])
	}
}

const (
	// An open view says again what it wants every watcherRenewal, and is forgotten after watcherLifetime.
	watcherRenewal  = 30 * time.Second
	watcherLifetime = 75 * time.Second
	// focusAbsence is how long a project must be off screen for its return to count as taking the focus.
	focusAbsence = 10 * time.Second
)

// watcher is an open view, in any process. Whoever spends the budget spends it for all of them.
type watcher struct {
	Wants       Wants
	Since, Seen instant
	// Details counts those it demands, and Oldest has the tasks of the few that are read next.
	Details int
	Oldest  map[Part][]float64
}

func (w watcher) live(now instant) bool { return now.since(w.Seen) < watcherLifetime }

func (w Wants) name() string { return string(encode(w)) }

// comesOnScreen notes that this process shows a project, and says whether it has only just begun to.
func (m *Mirror) comesOnScreen(project int64) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.instant()
	absent := now.since(m.onScreen[project]) >= focusAbsence
	m.onScreen[project] = now
	return absent && project != 0
}

// onScreen is the set of projects that open views are in.
func (index *Index) onScreen(now instant) map[int64]bool {
	shown := map[int64]bool{}
	for _, w := range index.Watchers {
		if w.live(now) && w.Wants.Focus != 0 {
			shown[w.Wants.Focus] = true
		}
	}
	return shown
}

func (r *request) takesFocus(index *Index, now instant) bool {
	return r.watching && r.Focus != 0 && r.Focus != index.Focus && (r.focusing || !index.onScreen(now)[index.Focus])
}

// unannounced says whether the index has yet to learn of this request.
func (r *request) unannounced(index *Index, now instant) bool {
	return r.anew || r.takesFocus(index, now) || r.watching && now.since(index.Watchers[r.name()].Seen) >= watcherRenewal
}

func (u *updater) announce() {
	now := u.instant()
	if u.takesFocus(u.index, now) {
		u.index.Focus = u.Focus
	}
	if u.Closed {
		u.index.ClosedWanted = now
	}
	maps.DeleteFunc(u.index.Watchers, func(_ string, w watcher) bool { return !w.live(now) })
	if u.watching {
		details := slices.DeleteFunc(u.jobsFor(u.index, u.Wants), func(j job) bool { return j.task == 0 })
		u.index.Watchers[u.name()] = watcher{Wants: u.Wants, Since: u.began, Seen: now, Details: len(details), Oldest: oldest(details)}
	}
}

// oldest picks as many details as the budget could read before the watcher is heard from again.
func oldest(details []job) map[Part][]float64 {
	slices.SortStableFunc(details, func(a, b job) int { return cmp.Compare(a.Tried, b.Tried) })
	tasks := map[Part][]float64{}
	for _, j := range details[:min(len(details), budgetCalls)] {
		tasks[j.part] = distinct(append(tasks[j.part], float64(j.task)))
	}
	return tasks
}
