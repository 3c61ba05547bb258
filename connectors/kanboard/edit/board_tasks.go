package edit

import (
	"cmp"
	"maps"
	"slices"

	"graft/connectors/kanboard/rpc"
)

type task struct {
	ID          rpc.Int   `json:"id"`
	Created     rpc.Int   `json:"date_creation"`
	Creator     rpc.Int   `json:"creator_id"`
	Project     rpc.Int   `json:"project_id"`
	Open        rpc.Flag  `json:"is_active"`
	Title       rpc.Text  `json:"title"`
	Description rpc.Text  `json:"description"`
	Owner       rpc.Int   `json:"owner_id"`
	Due         rpc.Int   `json:"date_due"`
	Started     rpc.Int   `json:"date_started"`
	Column      rpc.Int   `json:"column_id"`
	Swimlane    rpc.Int   `json:"swimlane_id"`
	Category    rpc.Int   `json:"category_id"`
	Priority    rpc.Int   `json:"priority"`
	Score       rpc.Int   `json:"score"`
	Color       rpc.Text  `json:"color_id"`
	Estimated   rpc.Float `json:"time_estimated"`
	Spent       rpc.Float `json:"time_spent"`
	Recurrence  rpc.Int   `json:"recurrence_status"`
	Trigger     rpc.Int   `json:"recurrence_trigger"`

	// Only a listing gives these.
	Subtasks      *rpc.Int `json:"nb_subtasks"`
	SubtasksDone  rpc.Int  `json:"nb_completed_subtasks"`
	OwnerName     rpc.Text `json:"assignee_name"`
	OwnerUsername rpc.Text `json:"assignee_username"`
}

// What makes a recurring task create its next occurrence.
const (
	onLeavingFirstColumn = iota
	onEnteringLastColumn
	onClosing
)

func (t *task) recurs(trigger rpc.Int) bool { return t.Recurrence == 1 && t.Trigger == trigger }

type subtask struct {
	ID        rpc.Int   `json:"id"`
	Task      rpc.Int   `json:"task_id"`
	Title     rpc.Text  `json:"title"`
	Status    rpc.Int   `json:"status"`
	Estimated rpc.Float `json:"time_estimated"`
	Spent     rpc.Float `json:"time_spent"`
}

// task is nil when it is gone or not the user's.
func (b *board) task(id int64) *task {
	if _, known := b.tasks[id]; !known {
		b.tasks[id] = find[*task](b, ofTask("getTask", id))
	}
	return b.tasks[id]
}

// listing is a project's open tasks, or all of them.
func (b *board) listing(project int64, onlyOpen bool) []*task {
	q := ofProject("searchTasks", project)
	if onlyOpen {
		q.search = "status:open"
	}
	if _, known := b.listings[q]; !known {
		b.listings[q] = get[[]*task](b, q)
		for _, t := range b.listings[q] {
			b.tasks[int64(t.ID)] = t
			b.people[int64(t.Owner)] = string(cmp.Or(t.OwnerName, t.OwnerUsername))
		}
	}
	return b.listings[q]
}

// loadTasks reads many tasks in few calls: one of them names a project, whose listing holds others.
func (b *board) loadTasks(ids []int64) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	for len(ids) > fewTasks && b.err == nil {
		if t := b.task(ids[0]); t != nil {
			b.listing(int64(t.Project), bool(t.Open))
		}
		ids = slices.DeleteFunc(ids, func(id int64) bool { _, known := b.tasks[id]; return known })
	}
	b.askAll(each(ids, func(id int64) question { return ofTask("getTask", id) }))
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
	return each(names, func(name rpc.Text) string { return string(name) })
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
				b.tags[int64(card.ID)] = each(card.Tags, func(tag named) string { return string(tag.Name) })
			}
		}
	}
}

func (b *board) askEach(method string, tasks []*task) {
	b.askAll(each(tasks, func(t *task) question { return ofTask(method, int64(t.ID)) }))
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
