package edit

import (
	"cmp"
	"slices"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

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
