package mirror

import (
	"maps"
	"slices"

	"graft/connectors/cache"
)

// editDetails gives this turn's own copy of a project's details of one kind. The next flush saves it.
func (t *turn) editDetails(p *Project, part Part) map[int64]Detail {
	at := key{part: part, project: int64(p.ID)}
	if t.edited[at] == nil {
		t.edited[at] = map[int64]Detail{}
		kept, _ := t.details.Get(p.Files[part])
		maps.Copy(t.edited[at], kept)
	}
	return t.edited[at]
}

// spoilDetail marks a task's detail as changed, unless it was read after the server's clock said second.
func (t *turn) spoilDetail(p *Project, part Part, task, second int64) {
	kept, _ := t.details.Get(p.Files[part])
	if detail, ok := kept[task]; ok && detail.Server <= second {
		detail.Stale = true
		t.editDetails(p, part)[task] = detail
	}
}

// doubtDetails has commands read a project's details of one kind again before they use them.
func (t *turn) doubtDetails(p *Project, part Part) {
	if p.Files[part] == "" {
		return
	}
	details := t.editDetails(p, part)
	for task, detail := range details {
		detail.Doubted = true
		details[task] = detail
	}
}

// flushDetails saves the edited details, without those of tasks that are gone.
func (t *turn) flushDetails() error {
	for at, details := range t.edited {
		delete(t.edited, at)
		p := t.index.Projects[at.project]
		if p == nil || p.Files[Tasks] == "" {
			continue
		}
		if tasks, ok := t.segments.Get(p.Files[Tasks]); ok && p.Closed {
			ids := cache.Numbers("id", tasks)
			maps.DeleteFunc(details, func(task int64, _ Detail) bool { return !holds(ids, task) })
		}
		if err := t.put(p, at.part, encode(details)); err != nil {
			return err
		}
	}
	return nil
}

// linkedProjects lists where a project's links lead, as far as they are kept and not void.
func (m *Mirror) linkedProjects(p *Project) (ids []int64) {
	for _, owed := range m.owedDetails(p, Links) {
		for _, link := range owed.Items {
			ids = append(ids, int64(link.OtherProject))
		}
	}
	return distinct(ids)
}

func holds(sorted []float64, id int64) bool {
	_, found := slices.BinarySearch(sorted, float64(id))
	return found
}
