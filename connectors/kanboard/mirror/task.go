package mirror

import (
	"cmp"
	"slices"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// task is a row of searchTasks, or a card of getBoard, which adds the tags.
type task struct {
	ID          rpc.Int   `json:"id"`
	Title       rpc.Text  `json:"title"`
	Description rpc.Text  `json:"description"`
	Reference   rpc.Text  `json:"reference"`
	Color       rpc.Text  `json:"color_id"`
	Priority    rpc.Int   `json:"priority"`
	Score       rpc.Int   `json:"score"`
	Position    rpc.Int   `json:"position"`
	Estimated   rpc.Float `json:"time_estimated"`
	Spent       rpc.Float `json:"time_spent"`
	Open        rpc.Int   `json:"is_active"`
	Milestone   rpc.Int   `json:"is_milestone"`

	Due      rpc.Int `json:"date_due"`
	Started  rpc.Int `json:"date_started"`
	Created  rpc.Int `json:"date_creation"`
	Modified rpc.Int `json:"date_modification"`
	Moved    rpc.Int `json:"date_moved"`
	Closed   rpc.Int `json:"date_completed"`

	Column         rpc.Int  `json:"column_id"`
	ColumnName     rpc.Text `json:"column_name"`
	ColumnPosition rpc.Int  `json:"column_position"`
	Swimlane       rpc.Int  `json:"swimlane_id"`
	SwimlaneName   rpc.Text `json:"swimlane_name"`
	Category       rpc.Int  `json:"category_id"`
	CategoryName   rpc.Text `json:"category_name"`
	Owner          rpc.Int  `json:"owner_id"`
	OwnerName      rpc.Text `json:"assignee_name"`
	OwnerUsername  rpc.Text `json:"assignee_username"`
	Creator        rpc.Int  `json:"creator_id"`

	RepeatStatus  rpc.Int `json:"recurrence_status"`
	RepeatTrigger rpc.Int `json:"recurrence_trigger"`
	RepeatEvery   rpc.Int `json:"recurrence_factor"`
	RepeatUnit    rpc.Int `json:"recurrence_timeframe"`
	RepeatFrom    rpc.Int `json:"recurrence_basedate"`

	Subtasks      rpc.Int `json:"nb_subtasks"`
	SubtasksDone  rpc.Int `json:"nb_completed_subtasks"`
	Comments      rpc.Int `json:"nb_comments"`
	Links         rpc.Int `json:"nb_links"`
	ExternalLinks rpc.Int `json:"nb_external_links"`
	Files         rpc.Int `json:"nb_files"`

	Tags []tag `json:"tags"`
}

type tag struct {
	Name rpc.Text `json:"name"`
}

// encodeTasks stores each value as Kanboard has it, under the name of the catalog field that is made from it.
func encodeTasks(tasks []task) []byte {
	w := cache.NewSegmentWriter(len(tasks))
	whole := func(name string, value func(*task) rpc.Int) { w.Numbers(name, numbers(tasks, value)) }
	text := func(name string, value func(*task) rpc.Text) {
		w.Texts(name, each(tasks, func(t *task) string { return string(value(t)) }))
	}
	whole("id", func(t *task) rpc.Int { return t.ID })
	text("title", func(t *task) rpc.Text { return t.Title })
	text("description", func(t *task) rpc.Text { return t.Description })
	text("reference", func(t *task) rpc.Text { return t.Reference })
	text("color", func(t *task) rpc.Text { return t.Color })
	whole("priority", func(t *task) rpc.Int { return t.Priority })
	whole("score", func(t *task) rpc.Int { return t.Score })
	whole("position", func(t *task) rpc.Int { return t.Position })
	w.Numbers("estimated", numbers(tasks, func(t *task) rpc.Float { return t.Estimated }))
	w.Numbers("spent", numbers(tasks, func(t *task) rpc.Float { return t.Spent }))
	whole("open", func(t *task) rpc.Int { return t.Open })
	whole("milestone", func(t *task) rpc.Int { return t.Milestone })
	whole("due", func(t *task) rpc.Int { return t.Due })
	whole("started", func(t *task) rpc.Int { return t.Started })
	whole("created", func(t *task) rpc.Int { return t.Created })
	whole("modified", func(t *task) rpc.Int { return t.Modified })
	whole("moved", func(t *task) rpc.Int { return t.Moved })
	whole("closed", func(t *task) rpc.Int { return t.Closed })
	whole("column", func(t *task) rpc.Int { return t.Column })
	whole("swimlane", func(t *task) rpc.Int { return t.Swimlane })
	whole("category", func(t *task) rpc.Int { return t.Category })
	whole("owner", func(t *task) rpc.Int { return t.Owner })
	whole("creator", func(t *task) rpc.Int { return t.Creator })
	whole("recurring", func(t *task) rpc.Int { return t.RepeatStatus })
	whole("repeat_trigger", func(t *task) rpc.Int { return t.RepeatTrigger })
	whole("repeat_every", func(t *task) rpc.Int { return t.RepeatEvery })
	whole("repeat_unit", func(t *task) rpc.Int { return t.RepeatUnit })
	whole("repeat_from", func(t *task) rpc.Int { return t.RepeatFrom })
	whole("subtask_count", func(t *task) rpc.Int { return t.Subtasks })
	whole("subtasks_done", func(t *task) rpc.Int { return t.SubtasksDone })
	whole("comment_count", func(t *task) rpc.Int { return t.Comments })
	whole("link_count", func(t *task) rpc.Int { return t.Links })
	whole("external_link_count", func(t *task) rpc.Int { return t.ExternalLinks })
	whole("file_count", func(t *task) rpc.Int { return t.Files })
	return w.Bytes()
}

// groupingsSeen lists the columns, swimlanes and categories that tasks are in, which saves asking for them.
func groupingsSeen(tasks []task) map[Part][]Grouping {
	seen := map[Part][]Grouping{}
	add := func(part Part, grouping Grouping) {
		at, found := slices.BinarySearchFunc(seen[part], grouping.ID, func(p Grouping, id rpc.Int) int { return cmp.Compare(p.ID, id) })
		switch {
		case grouping.ID == 0:
		case !found:
			seen[part] = slices.Insert(seen[part], at, grouping)
		case grouping.HoldsOpen:
			seen[part][at].HoldsOpen = true
		}
	}
	for i := range tasks {
		t, open := &tasks[i], tasks[i].Open != 0
		add(Columns, Grouping{ID: t.Column, Name: t.ColumnName, Position: t.ColumnPosition, HoldsOpen: open})
		add(Swimlanes, Grouping{ID: t.Swimlane, Name: t.SwimlaneName, HoldsOpen: open})
		add(Categories, Grouping{ID: t.Category, Name: t.CategoryName, HoldsOpen: open})
	}
	return seen
}

func each[T, V any](rows []T, value func(*T) V) []V {
	values := make([]V, len(rows))
	for i := range rows {
		values[i] = value(&rows[i])
	}
	return values
}

func numbers[N rpc.Int | rpc.Float](tasks []task, value func(*task) N) []float64 {
	return each(tasks, func(t *task) float64 { return float64(value(t)) })
}

func distinct[T int64 | float64](ids []T) []T {
	slices.Sort(ids)
	return slices.Clone(slices.DeleteFunc(slices.Compact(ids), func(id T) bool { return id == 0 }))
}
