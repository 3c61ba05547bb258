package edit

import (
	"slices"

	"graft/internal/xslices"
)

// preload reads in bulk what planning the requests would otherwise ask for one call at a time.
func (b *board) preload(requests []request) {
	records := map[string][]int64{}
	for _, r := range requests {
		records[r.kind.Key] = append(records[r.kind.Key], r.Record.Number())
	}
	b.loadRecords(records)
	needing := map[detail][]*task{}
	for _, r := range requests {
		if at, refusal := b.locate(r.kind.Key, r.Record.Number()); refusal == nil && at.on != nil {
			need := actions[r.Action].needs
			needing[need] = append(needing[need], at.on)
		}
	}
	b.loadTags(needing[withTags])
	b.askEach("getTaskMetadata", needing[withCustom])
	uncounted := slices.DeleteFunc(needing[withProgress], func(t *task) bool { return t.Subtasks != nil })
	b.askEach("getAllSubtasks", append(uncounted, needing[withSubtasks]...))
}

// loadRecords reads records, given by the key that names their kind, and the tasks and projects that they are in.
func (b *board) loadRecords(records map[string][]int64) {
	tasks, projects := slices.Clone(records["task"]), slices.Clone(records["project"])
	b.askAll(xslices.Map(records["subtask"], subtaskQuestion))
	for _, id := range records["subtask"] {
		if step := find[*subtask](b, subtaskQuestion(id)); step != nil {
			tasks = append(tasks, int64(step.Task))
		}
	}
	b.loadTasks(tasks)
	for _, id := range tasks {
		if t := b.task(id); t != nil {
			projects = append(projects, int64(t.Project))
		}
	}
	b.loadProjects(projects)
}
