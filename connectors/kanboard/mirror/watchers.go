package mirror

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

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
	if u.Closed || u.rotating && u.team.wantsClosed() {
		u.index.ClosedWanted = now
	}
	if u.index.Shared { // a team has one process, which keeps its open views in memory
		return
	}
	if u.takesFocus(u.index, now) {
		u.index.Focus = u.Focus
	}
	maps.DeleteFunc(u.index.Watchers, func(_ string, w watcher) bool { return !w.live(now) })
	if u.watching {
		details := slices.DeleteFunc(u.jobsFor(u.index, u.Wants), func(j job) bool { return j.task == 0 })
		u.index.Watchers[u.name()] = watcher{Wants: u.Wants, Since: u.began, Seen: now, Details: len(details), Oldest: oldest(details)}
	}
}

// oldest picks more details than the budget could read before the watcher is heard from again, those that the feed vouches for last.
func oldest(details []job) map[Part][]float64 {
	slices.SortStableFunc(details, func(a, b job) int { return cmp.Or(trueFirst(!a.vouched, !b.vouched), cmp.Compare(a.Tried, b.Tried)) })
	tasks := map[Part][]float64{}
	for _, j := range details[:min(len(details), budgetCalls)] {
		if j.forBlockers {
			j.part = Blockers
		}
		tasks[j.part] = distinct(append(tasks[j.part], float64(j.task)))
	}
	return tasks
}

// watched has the jobs of every open view, the oldest first. What another view lacks altogether is left for it to read.
func (m *Mirror) watched(index *Index, r *request, own []job, now instant) []job {
	jobs := map[key]job{}
	ownName := r.name()
	for name, w := range index.Watchers {
		if name == ownName || !w.live(now) {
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
	for _, j := range own {
		jobs[j.key] = j
	}
	return slices.SortedFunc(maps.Values(jobs), oldestFirst)
}

func oldestFirst(a, b job) int {
	return cmp.Or(cmp.Compare(a.Tried, b.Tried), cmp.Compare(a.project, b.project), cmp.Compare(a.task, b.task), cmp.Compare(a.part, b.part))
}
