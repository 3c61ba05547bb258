package mirror

import (
	"fmt"
	"slices"
)

// Records names some tasks, by their own ids or by those of their subtasks.
type Records struct{ Tasks, Subtasks []int64 }

// tasksIn lists the records that a project is known to hold, as tasks.
func (m *Mirror) tasksIn(p *Project, records Records) (tasks []int64) {
	ids := m.taskIDs(p)
	for _, task := range records.Tasks {
		if holds(ids, task) {
			tasks = append(tasks, task)
		}
	}
	if len(records.Subtasks) == 0 {
		return tasks
	}
	kept, _ := m.details.Get(p.Files[Subtasks])
	for task, detail := range kept {
		if slices.ContainsFunc(detail.Items, func(subtask Item) bool { return slices.Contains(records.Subtasks, int64(subtask.ID)) }) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// spoilRecords marks the request's records as changed, as if they had just been written to.
func (t *turn) spoilRecords() {
	t.index.Marks.spoil(poll)
	for _, p := range t.index.scope(t.Wants) {
		for _, task := range t.tasksIn(p, t.Reread) {
			t.spoilTask(p, task)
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
	for _, j := range m.survey(index, w) {
		held := tasks[j.project]
		ofRecord := len(held) > 0 && (j.part == Tasks || j.part == Tags) || slices.Contains(held, j.task)
		if ofRecord && j.Fault != "" && j.Fault != forbiddenFault {
			return fmt.Errorf("%s could not be read again: %s", index.Projects[j.project].Name, j.Fault)
		}
	}
	return nil
}
