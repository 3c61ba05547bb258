package edit

import (
	"cmp"
	"slices"
	"strings"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// fewTasks is how many are read one by one. More are read a project at a time.
const fewTasks = 24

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

// task is nil when it is gone or not the user's.
func (b *backend) task(id int64) *task {
	if _, known := b.tasks[id]; !known {
		b.tasks[id] = find[*task](b, ofTask("getTask", id))
	}
	return b.tasks[id]
}

func searchIn(project int64, query string) lookup {
	q := ofProject("searchTasks", project)
	q.search = query
	return q
}

// searchByID asks for those of the tasks that a project holds, however many others it has.
func searchByID(project int64, ids []int64) lookup {
	return searchIn(project, strings.Join(xslices.Map(ids, func(id int64) string { return "id:" + formatInt(id) }), " "))
}

func (b *backend) openTasks(project int64) []*task {
	return b.listing(searchIn(project, "status:open"))
}

// listing is the tasks that a search finds.
func (b *backend) listing(q lookup) []*task {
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
func (b *backend) loadTasks(ids []int64) {
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), rpc.MaxSearchIDs) {
		b.loadSomeTasks(some)
	}
}

func (b *backend) loadSomeTasks(ids []int64) {
	misses := 0
	for len(ids) > fewTasks && b.err == nil {
		if t := b.task(ids[0]); t != nil {
			b.listing(searchByID(int64(t.Project), ids))
		} else {
			misses++
			if misses > len(b.myProjects()) {
				b.loadEveryTask(ids)
			}
		}
		ids = slices.DeleteFunc(ids, func(id int64) bool { _, known := b.tasks[id]; return known })
	}
	b.askAll(xslices.Map(ids, func(id int64) lookup { return ofTask("getTask", id) }))
}

// loadEveryTask searches all the user's projects, which proves the other ids gone. It pays once asking for each has cost as much.
func (b *backend) loadEveryTask(ids []int64) {
	listings := xslices.Map(b.myProjects(), func(id int64) lookup { return searchByID(id, ids) })
	b.askAll(listings)
	for _, q := range listings {
		if b.answers[q] != nil {
			b.listing(q)
		}
	}
	for _, id := range ids {
		if _, found := b.tasks[id]; !found {
			b.tasks[id] = nil
		}
	}
}
