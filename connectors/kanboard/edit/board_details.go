package edit

import (
	"maps"
	"slices"

	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
)

type subtask struct {
	ID        rpc.Int   `json:"id"`
	Task      rpc.Int   `json:"task_id"`
	Title     rpc.Text  `json:"title"`
	Status    rpc.Int   `json:"status"`
	Estimated rpc.Float `json:"time_estimated"`
	Spent     rpc.Float `json:"time_spent"`
}

func subtaskQuestion(id int64) question {
	return question{method: "getSubtask", key: "subtask_id", id: id}
}

func (b *board) subtasks(t *task) []subtask {
	return get[[]subtask](b, ofTask("getAllSubtasks", int64(t.ID)))
}

// progress counts a task's subtasks, and those not done.
func (b *board) progress(t *task) (all, unfinished int) {
	if t.Subtasks != nil {
		return int(*t.Subtasks), int(*t.Subtasks - t.SubtasksDone)
	}
	for _, s := range b.subtasks(t) {
		all++
		if s.Status != subtaskDone {
			unfinished++
		}
	}
	return all, unfinished
}

func (b *board) tagsOf(t *task) []string {
	if tags, known := b.tags[int64(t.ID)]; known {
		return tags
	}
	names := slices.Sorted(maps.Values(get[rpc.Map](b, ofTask("getTaskTags", int64(t.ID)))))
	return table.Map(names, func(name rpc.Text) string { return string(name) })
}

type named struct {
	ID   rpc.Int  `json:"id"`
	Name rpc.Text `json:"name"`
}

// loadTags reads the tags of many tasks. A project's board is their only bulk source.
func (b *board) loadTags(tasks []*task) {
	counts := map[rpc.Int]int{}
	for _, t := range tasks {
		if counts[t.Project]++; counts[t.Project] == fewPerProject+1 {
			b.loadBoardTags(int64(t.Project))
		}
	}
	rest := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { _, known := b.tags[int64(t.ID)]; return known })
	b.askEach("getTaskTags", rest)
}

func (b *board) loadBoardTags(project int64) {
	type card struct {
		ID   rpc.Int
		Tags []named
	}
	type lane struct{ Columns []struct{ Tasks []card } }
	for _, lane := range get[[]lane](b, ofProject("getBoard", project)) {
		for _, column := range lane.Columns {
			for _, card := range column.Tasks {
				b.tags[int64(card.ID)] = table.Map(card.Tags, func(tag named) string { return string(tag.Name) })
			}
		}
	}
}

func (b *board) askEach(method string, tasks []*task) {
	b.askAll(table.Map(tasks, func(t *task) question { return ofTask(method, int64(t.ID)) }))
}
