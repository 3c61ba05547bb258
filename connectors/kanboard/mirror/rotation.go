package mirror

import (
	"cmp"
	"slices"
	"time"
)

// rotation picks what the budget allows of everything that open views want, the most overdue first.
func (m *Mirror) rotation(index *Index, r *request, now instant) ([]job, budget) {
	spent := index.Spent.current(now)
	watched := m.watched(index, r, now)
	var candidates []job
	for _, j := range watched {
		_, age := index.shareOf(j)
		ready := now.since(j.Tried) >= age && !j.resting(now) && !j.tooSoon(now)
		if ready && j.part != poll && r.runs[j.key] == 0 && !awaitsBoard(j, watched) {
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
		if name == own || !w.live(now) {
			continue
		}
		w.Wants.Demand = w.Oldest
		for _, j := range m.survey(index, w.Wants) {
			if j.task != 0 {
				j.lifetime = detailLifetime(w.Details)
			}
			if j.spare || !j.Unread() {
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
