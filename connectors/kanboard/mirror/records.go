package mirror

import (
	"cmp"
	"slices"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// The types here are Kanboard's replies, and are kept as they are. None has a field for a token:
// getMe returns the user's, and a project carries that of its public board.

// Profile is the account's user.
type Profile struct {
	Me   User
	Zone rpc.Text
}

// User is the reply to getMe.
type User struct {
	ID        rpc.Int  `json:"id"`
	Username  rpc.Text `json:"username"`
	Name      rpc.Text `json:"name"`
	Language  rpc.Text `json:"language"`
	Role      rpc.Text `json:"role"`
	Zone      rpc.Text `json:"timezone,omitempty"` // empty if the application's holds
	TwoFactor rpc.Flag `json:"twofactor_activated"`
}

// Calls read the profile.
func (p *Profile) Calls() []rpc.Call {
	return []rpc.Call{{Method: "getMe", Result: &p.Me}, {Method: "getTimezone", Result: &p.Zone}}
}

// ProjectRecord is a project's own fields.
type ProjectRecord struct {
	ID          rpc.Int  `json:"id"`
	Name        rpc.Text `json:"name"`
	Active      rpc.Flag `json:"is_active"`
	Stamp       rpc.Int  `json:"last_modified"`
	Personal    rpc.Flag `json:"is_private,omitempty"`
	Description rpc.Text `json:"description,omitempty"`
	Identifier  rpc.Text `json:"identifier,omitempty"`
	Start       rpc.Text `json:"start_date,omitempty"`
	End         rpc.Text `json:"end_date,omitempty"`
	Owner       rpc.Int  `json:"owner_id,omitempty"`
	LaneLimits  rpc.Flag `json:"per_swimlane_task_limits,omitempty"`
}

// Grouping is a column, a swimlane or a category.
type Grouping struct {
	ID          rpc.Int  `json:"id"`
	Name        rpc.Text `json:"name"`
	Title       rpc.Text `json:"title,omitempty"` // a column's name, as Kanboard sends it
	Position    rpc.Int  `json:"position,omitempty"`
	Limit       rpc.Int  `json:"task_limit,omitempty"`
	Active      rpc.Flag `json:"is_active,omitempty"`
	Description rpc.Text `json:"description,omitempty"`
	// HoldsOpen says, of one seen on tasks, that an open task is in it.
	HoldsOpen bool `json:",omitempty"`
}

// Item is a subtask, a comment, a link, an external link or a file: the fields of its kind are set.
type Item struct {
	ID       rpc.Int  `json:"id"`
	Title    rpc.Text `json:"title,omitempty"` // of a subtask, or of the task that a link leads to
	User     rpc.Int  `json:"user_id,omitempty"`
	Username rpc.Text `json:"username,omitempty"`
	Name     rpc.Text `json:"name,omitempty"` // of a file; otherwise of the user

	Status    rpc.Int   `json:"status,omitempty"`
	Position  rpc.Int   `json:"position,omitempty"`
	Estimated rpc.Float `json:"time_estimated,omitempty"`
	Spent     rpc.Float `json:"time_spent,omitempty"`

	Comment    rpc.Text  `json:"comment,omitempty"`
	Visibility *rpc.Text `json:"visibility,omitempty"`
	Created    rpc.Int   `json:"date_creation,omitempty"`
	Modified   rpc.Int   `json:"date_modification,omitempty"`

	Size     rpc.Int  `json:"size,omitempty"`
	Image    rpc.Flag `json:"is_image,omitempty"`
	Uploaded rpc.Int  `json:"date,omitempty"`
	UserName rpc.Text `json:"user_name,omitempty"`

	Address         rpc.Text `json:"url,omitempty"`
	LinkType        rpc.Text `json:"link_type,omitempty"`
	Creator         rpc.Int  `json:"creator_id,omitempty"`
	CreatorName     rpc.Text `json:"creator_name,omitempty"`
	CreatorUsername rpc.Text `json:"creator_username,omitempty"`

	// A link's reply also has the other task's dates and colour. Kanboard's page does not show those, so they are not kept.
	Label          rpc.Text  `json:"label,omitempty"`
	Other          rpc.Int   `json:"task_id,omitempty"`
	OtherOpen      rpc.Flag  `json:"is_active,omitempty"`
	OtherProject   rpc.Int   `json:"project_id,omitempty"`
	ProjectName    rpc.Text  `json:"project_name,omitempty"`
	ColumnName     rpc.Text  `json:"column_title,omitempty"`
	OwnerUsername  rpc.Text  `json:"task_assignee_username,omitempty"`
	OwnerName      rpc.Text  `json:"task_assignee_name,omitempty"`
	OtherEstimated rpc.Float `json:"task_time_estimated,omitempty"`
	OtherSpent     rpc.Float `json:"task_time_spent,omitempty"`
}

// Person is someone's name, which falls back to the username as it does in Kanboard. Lists of members give no username.
type Person struct {
	Name, Username rpc.Text
}

func (index *Index) learnName(id rpc.Int, name, username rpc.Text) {
	name = cmp.Or(name, username)
	if id != 0 && name != "" {
		index.People[int64(id)] = Person{Name: name, Username: cmp.Or(username, index.People[int64(id)].Username)}
	}
}

// task is a row of searchTasks, or a card of getBoard, which adds the tags.
type task struct {
	rpc.Task
	Reference rpc.Text `json:"reference"`
	Position  rpc.Int  `json:"position"`
	Open      rpc.Int  `json:"is_active"`
	Milestone rpc.Int  `json:"is_milestone"`
	Closed    *rpc.Int `json:"date_completed"` // null unless it has ever been closed

	ColumnName     rpc.Text `json:"column_name"`
	ColumnPosition rpc.Int  `json:"column_position"`
	SwimlaneName   rpc.Text `json:"swimlane_name"`
	CategoryName   rpc.Text `json:"category_name"`

	RepeatEvery rpc.Int `json:"recurrence_factor"`
	RepeatUnit  rpc.Int `json:"recurrence_timeframe"`
	RepeatFrom  rpc.Int `json:"recurrence_basedate"`

	Subtasks      rpc.Int `json:"nb_subtasks"`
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
	whole("closed", func(t *task) rpc.Int { return *cmp.Or(t.Closed, new(rpc.Int)) })
	whole("never_closed", func(t *task) rpc.Int {
		if t.Closed == nil {
			return 1
		}
		return 0
	})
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
