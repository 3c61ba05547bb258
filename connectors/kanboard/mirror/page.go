package mirror

import "slices"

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

// unsought says that the copy lacks a page's record, and that Kanboard has not been asked for it.
func (m *Mirror) unsought(index *Index, at page) bool {
	return !slices.Contains(index.Sought, at) && m.lacks(index, at)
}

// awaits says that it is too early to call a page's record missing.
func (m *Mirror) awaits(index *Index, at page) bool {
	p := index.Projects[at.Project]
	seeking := !slices.Contains(index.Sought, at) || index.Marks[poll].Stale || p != nil && p.Marks[Tasks].Stale
	return seeking && m.lacks(index, at)
}

// seekPage has the turn look for the record of its page, once, however fresh the copy is.
func (t *turn) seekPage() {
	at := t.page()
	if !t.unsought(t.index, at) {
		return
	}
	t.index.Marks.spoil(poll, archive)
	if p := t.index.Projects[at.Project]; p != nil {
		p.Marks.spoil(Tasks)
	}
	t.index.Sought = append(t.index.Sought[max(len(t.index.Sought)-maxSought+1, 0):], at)
}

// forgetFound lets a page whose record was found be looked for again: on SQLite a deleted task's id goes to the next one.
func (t *turn) forgetFound() {
	at := t.page()
	t.index.Sought = slices.DeleteFunc(t.index.Sought, func(sought page) bool { return sought == at && !t.lacks(t.index, at) })
}
