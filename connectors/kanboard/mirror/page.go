package mirror

import "slices"

// maxLookedUp is how many pages are remembered whose project or task had to be looked for.
const maxLookedUp = 100

// page is the project and the task that a viewer's page is about. Either may be zero.
type page struct{ Project, Task int64 }

func (w Wants) page() page { return page{Project: w.Focus, Task: w.Task} }

// lacks says that the page's project or task is not in the copy, as when it has just been created.
func (m *Mirror) lacks(index *Index, at page) bool {
	if at.Project != 0 && index.Projects[at.Project] == nil {
		return true
	}
	return at.Task != 0 && !slices.ContainsFunc(index.scope(Wants{Only: at.Project, Archived: true}), func(p *Project) bool {
		return holds(m.taskIDs(p), at.Task)
	})
}

// needsLookup says that the copy lacks a page's record, and that Kanboard has not been asked for it.
func (m *Mirror) needsLookup(index *Index, at page) bool {
	return !slices.Contains(index.LookedUp, at) && m.lacks(index, at)
}

// lookupPending says that it is too early to call a page's record missing.
func (m *Mirror) lookupPending(index *Index, at page) bool {
	p := index.Projects[at.Project]
	seeking := !slices.Contains(index.LookedUp, at) || index.Marks[poll].Stale || p != nil && p.Marks[Tasks].Stale
	return seeking && m.lacks(index, at)
}

// lookUpPage has the updater look for the record of its page, once, however fresh the copy is.
func (u *updater) lookUpPage() {
	at := u.page()
	if !u.needsLookup(u.index, at) {
		return
	}
	u.index.Marks.markStale(poll, archive)
	if p := u.index.Projects[at.Project]; p != nil {
		p.Marks.markStale(Tasks)
	}
	u.index.LookedUp = append(u.index.LookedUp[max(len(u.index.LookedUp)-maxLookedUp+1, 0):], at)
}

// forgetFound lets a page whose record was found be looked for again: on SQLite a deleted task's id goes to the next one.
func (u *updater) forgetFound() {
	at := u.page()
	u.index.LookedUp = slices.DeleteFunc(u.index.LookedUp, func(sought page) bool { return sought == at && !u.lacks(u.index, at) })
}
