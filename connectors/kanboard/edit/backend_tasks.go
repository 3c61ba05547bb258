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
	rpc.Task
	Open        rpc.Flag `json:"is_active"`
	Position    rpc.Int  `json:"position"`
	Reference   rpc.Text `json:"reference"`
	RepeatEvery rpc.Int  `json:"recurrence_factor"`
	RepeatUnit  rpc.Int  `json:"recurrence_timeframe"`
	RepeatFrom  rpc.Int  `json:"recurrence_basedate"`
	// Subtasks is nil unless the task came from a listing.
	Subtasks *rpc.Int `json:"nb_subtasks"`
}

// What makes a recurring task create its next occurrence.
const (
	onLeavingFirstColumn = iota
	onEnteringLastColumn
	onClosing
)

func (t *task) recurs(trigger rpc.Int) bool { return t.RepeatStatus == 1 && t.RepeatTrigger == trigger }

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

// fewPerProject is how many tasks of one project have their tags read one by one, and how many projects are read so.
const fewPerProject = 2

type subtask struct {
	ID        rpc.Int   `json:"id"`
	Task      rpc.Int   `json:"task_id"`
	Title     rpc.Text  `json:"title"`
	Status    rpc.Int   `json:"status"`
	Estimated rpc.Float `json:"time_estimated"`
	Spent     rpc.Float `json:"time_spent"`
	Owner     rpc.Int   `json:"user_id"`

	// Only a task's list of subtasks gives these. Timing says that the account's user has a timer running on it.
	OwnerName     rpc.Text `json:"name"`
	OwnerUsername rpc.Text `json:"username"`
	Timing        rpc.Flag `json:"is_timer_started"`
}

func subtaskLookup(id int64) lookup {
	return lookup{method: "getSubtask", key: "subtask_id", id: id}
}

func (b *backend) subtasks(t *task) []subtask {
	return get[[]subtask](b, ofTask("getAllSubtasks", int64(t.ID)))
}

// progress counts a task's subtasks, and those not done.
func (b *backend) progress(t *task) (all, unfinished int) {
	if t.Subtasks != nil {
		return int(*t.Subtasks), int(*t.Subtasks - t.SubtasksDone)
	}
	subtasks := b.subtasks(t)
	return len(subtasks), len(xslices.Filter(subtasks, func(s subtask) bool { return s.Status != subtaskDone }))
}

func (b *backend) tagsOf(t *task) []named {
	if tags, known := b.tags[int64(t.ID)]; known {
		return tags
	}
	var tags []named
	for id, name := range get[rpc.Map](b, ofTask("getTaskTags", int64(t.ID))) {
		tags = append(tags, named{ID: rpc.Int(toInt(id)), Name: name})
	}
	slices.SortFunc(tags, func(a, b named) int { return cmp.Compare(a.Name, b.Name) })
	return tags
}

type named struct {
	ID   rpc.Int  `json:"id"`
	Name rpc.Text `json:"name"`
}

// loadTags reads the tags of many tasks. A project's board is their only bulk source.
func (b *backend) loadTags(tasks []*task) {
	counts := map[rpc.Int]int{}
	for _, t := range tasks {
		counts[t.Project]++
		if counts[t.Project] == fewPerProject+1 {
			b.loadBoardTags(int64(t.Project))
		}
	}
	rest := slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { _, known := b.tags[int64(t.ID)]; return known })
	b.askEach("getTaskTags", rest)
}

func (b *backend) loadBoardTags(project int64) {
	type card struct {
		ID   rpc.Int
		Tags []named
	}
	type lane struct{ Columns []struct{ Tasks []card } }
	q := ofProject("getBoard", project)
	if !b.askIfSmall(q) {
		return
	}
	for _, lane := range get[[]lane](b, q) {
		for _, column := range lane.Columns {
			for _, card := range column.Tasks {
				b.tags[int64(card.ID)] = card.Tags
			}
		}
	}
}

func (b *backend) askEach(method string, tasks []*task) {
	b.askAll(xslices.Map(tasks, func(t *task) lookup { return ofTask(method, int64(t.ID)) }))
}
