package mirror

import (
	"cmp"
	"maps"
	"slices"
)

// watcher is an open view, in any process. Whoever spends the budget spends it for all of them.
type watcher struct {
	Wants       Wants
	Since, Seen instant
	// Details counts those it demands, and Oldest has the tasks of the few whose turn is next.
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

func (t *turn) announce() {
	now := t.instant()
	if t.takesFocus(t.index, now) {
		t.index.Focus = t.Focus
	}
	if t.Closed {
		t.index.ClosedWanted = now
	}
	maps.DeleteFunc(t.index.Watchers, func(_ string, w watcher) bool { return !w.live(now) })
	if t.watching {
		details := slices.DeleteFunc(t.survey(t.index, t.Wants), func(j job) bool { return j.task == 0 })
		t.index.Watchers[t.name()] = watcher{Wants: t.Wants, Since: t.began, Seen: now, Details: len(details), Oldest: oldest(details)}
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
