package mirror

import (
	"fmt"
	"math"
	"slices"
	"time"

	"graft/internal/xslices"
)

// markWantedStale marks all that the request covers as changed, including details that no evaluation has demanded yet.
// The marks are kept, so a refresh that is cut short goes on later.
func (u *updater) markWantedStale() {
	parts := u.Parts
	if u.refreshesAccess() {
		u.index.Marks.markStale(u.index.accountParts(u.Wants)...)
	} else {
		parts = xslices.Filter(parts, func(part Part) bool { return part != Record })
	}
	u.index.Marks.markStale(roles, groups)
	if u.Feed {
		u.index.Marks.markStale(u.index.feedsOf(u.index.scope(u.Wants))...)
	}
	for _, p := range u.index.scope(u.Wants) {
		p.Marks.markStale(parts...)
		p.Marks.markStale(owners)
		for _, part := range detailParts {
			if u.Has(part) || len(u.Demand[part]) > 0 {
				u.expireDetails(p, part)
			}
		}
	}
}

// Records names some tasks, by their own ids or by those of their subtasks or links.
type Records struct {
	Tasks, Subtasks, Links []int64
	// Since, if set, spares what has been read of them since then.
	Since time.Time
}

// tasksIn lists the records that a project is known to hold, as tasks.
func (m *Mirror) tasksIn(p *Project, records Records) []int64 {
	ids := m.taskIDs(p)
	tasks := xslices.Filter(records.Tasks, func(task int64) bool { return holds(ids, task) })
	for part, items := range map[Part][]int64{Subtasks: records.Subtasks, Links: records.Links} {
		if len(items) == 0 {
			continue
		}
		kept, _ := m.details.Get(p.Files[part])
		for task, detail := range kept {
			if slices.ContainsFunc(detail.Items, func(item Item) bool { return slices.Contains(items, int64(item.ID)) }) {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// markRecordsStale marks the request's records as changed.
func (u *updater) markRecordsStale() {
	since, now := instant(u.Reread.Since.UnixMilli()), u.instant()
	old := func(mark Mark) bool { return u.Reread.Since.IsZero() || mark.Read < since || mark.Read > now }
	if old(u.index.Marks[poll]) {
		u.index.Marks.markStale(poll)
	}
	for _, p := range u.index.scope(u.Wants) {
		tasks := u.tasksIn(p, u.Reread)
		for _, part := range []Part{Tasks, Tags} {
			if len(tasks) > 0 && old(p.Marks[part]) {
				p.Marks.markStale(part)
			}
		}
		for _, part := range detailParts {
			kept, _ := u.details.Get(p.Files[part])
			for _, task := range xslices.Filter(tasks, func(task int64) bool { return old(kept[task].Mark) }) {
				u.markDetailStale(p, part, task, math.MaxInt64, false)
			}
		}
	}
}

// rereadFault says why a record that was to be read again is still as it was kept. One that is gone is no fault.
func (m *Mirror) rereadFault(w Wants) error {
	index := m.current()
	tasks := map[int64][]int64{}
	for _, p := range index.scope(w) {
		tasks[int64(p.ID)] = m.tasksIn(p, w.Reread)
	}
	for _, j := range m.jobsFor(index, w) {
		inProject := tasks[j.project]
		ofRecord := len(inProject) > 0 && (j.part == Tasks || j.part == Tags) || slices.Contains(inProject, j.task)
		if ofRecord && j.Fault != "" && j.Fault != forbiddenFault {
			return fmt.Errorf("%s could not be read again: %s", index.Projects[j.project].Name, j.Fault)
		}
	}
	return nil
}

// maxLookedUp is how many pages are remembered whose project or task had to be looked for.
const maxLookedUp = 100

// page is the project and the task that a viewer's page is about. Either may be zero.
type page struct{ Project, Task int64 }

func (w Wants) page() page { return page{Project: w.Focus, Task: w.Task} }

// lacks says that the page's project or task is not in the copy, as when it has just been created.
func (m *Mirror) lacks(index *Index, w Wants) bool {
	at := w.page()
	if at.Project != 0 && index.projectFor(w, at.Project) == nil {
		return true
	}
	return at.Task != 0 && !slices.ContainsFunc(index.scope(Wants{Only: at.Project, Archived: true, account: w.account}), func(p *Project) bool {
		return holds(m.taskIDs(p), at.Task)
	})
}

// needsLookup says that the copy lacks a page's record, and that Kanboard has not been asked for it.
func (m *Mirror) needsLookup(index *Index, w Wants) bool {
	lookedUp := index.LookedUp
	if w.account != nil {
		lookedUp = w.account.lookedUp
	}
	return !slices.Contains(lookedUp, w.page()) && m.lacks(index, w)
}

// lookupPending says that it is too early to call a page's record missing.
func (m *Mirror) lookupPending(index *Index, w Wants) bool {
	p := index.projectFor(w, w.Focus)
	seeking := index.Marks[poll].Stale || p != nil && p.Marks[Tasks].Urgent
	return m.needsLookup(index, w) || seeking && m.lacks(index, w)
}

// lookUpPage has the updater look for the record of its page, once, however fresh the copy is.
func (u *updater) lookUpPage() {
	at := u.page()
	if u.index.Shared || !u.needsLookup(u.index, u.Wants) {
		return
	}
	p := u.index.Projects[at.Project]
	if p == nil || !u.index.ByReader {
		u.index.Marks.markChanged(true, poll, archive)
	}
	if p != nil {
		p.Marks.markChanged(true, Tasks)
	}
	u.index.LookedUp = withLookedUp(u.index.LookedUp, at)
}

func withLookedUp(pages []page, at page) []page {
	return append(slices.Clone(pages[max(len(pages)-maxLookedUp+1, 0):]), at)
}

// forgetFound lets a page whose record was found be looked for again: on SQLite a deleted task's id goes to the next one.
func (u *updater) forgetFound() {
	at := u.page()
	u.index.LookedUp = slices.DeleteFunc(u.index.LookedUp, func(sought page) bool { return sought == at && !u.lacks(u.index, u.Wants) })
}
