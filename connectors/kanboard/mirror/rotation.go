package mirror

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// watcher is an open view, in any process. Whoever spends the budget spends it for all of them.
type watcher struct {
	Wants Wants
	Seen  instant
}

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
		if now.since(w.Seen) < watcherLifetime && w.Wants.Focus != 0 {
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

func (r *request) announce(index *Index, now instant) {
	if r.takesFocus(index, now) {
		index.Focus = r.Focus
	}
	if r.Closed {
		index.ClosedWanted = now
	}
	maps.DeleteFunc(index.Watchers, func(_ string, w watcher) bool { return now.since(w.Seen) >= watcherLifetime })
	if r.watching {
		index.Watchers[r.name()] = watcher{Wants: r.Wants, Seen: now}
	}
}

// rotation picks what the budget allows of everything that open views want, the most overdue first.
func (m *Mirror) rotation(index *Index, r *request, now instant) ([]job, budget) {
	spent := index.Spent.current(now)
	watched := m.watched(index, r, now)
	var candidates []job
	for _, j := range watched {
		if _, age := index.shareOf(j); j.part != poll && r.runs[j.key] == 0 && now.since(j.Tried) >= age && !awaitsBoard(j, watched) {
			candidates = append(candidates, j)
		}
	}
	onScreen := index.onScreen(now)
	urgency := func(j job) float64 {
		worn := float64(now.since(j.Tried)) / float64(j.lifetime)
		if onScreen[j.project] && j.task == 0 {
			return worn * onScreenPrecedence
		}
		return worn
	}
	slices.SortFunc(candidates, func(a, b job) int {
		return cmp.Or(ahead(a.part == feed, b.part == feed), cmp.Compare(urgency(b), urgency(a)),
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
		if name == own || now.since(w.Seen) >= watcherLifetime {
			continue
		}
		for _, j := range m.survey(index, w.Wants) {
			if j.spare || !j.missing() {
				jobs[j.key] = j
			}
		}
	}
	for _, j := range m.survey(index, r.Wants) {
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
