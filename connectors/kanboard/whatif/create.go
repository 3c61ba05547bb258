package whatif

import (
	"cmp"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/draft"
)

var (
	defaultsUnknown = blueprint.Say("Kanboard chooses a new task's colour and priority, unless you do. They are shown as empty.")
	fileUnknown     = blueprint.Say("The report that would be attached is not shown among the files.")
)

var (
	repeatFields = []string{"repeat_every", "repeat_unit", "repeat_from", "repeat_trigger"}
	// copiedFields are those that a copy and a next occurrence have of the original.
	copiedFields = slices.Concat([]string{"title", "description", "due", "deadline", "color", "score", "priority", "estimated", "reference",
		"recurring", "tags", "external_link_count"}, repeatFields)
)

// newTask makes an open task at the end of a place.
func (c change) newTask(at arrival) draft.Record {
	var position any
	if c.Has(tasks, "position") {
		position = float64(len(c.neighbours(at.place, draft.Record{})) + 1)
	}
	task := c.Add(tasks)
	values := map[string]any{
		"description": "", "reference": "", "open": true, "milestone": false, "recurring": false, "position": position,
		"created": c.now(), "modified": c.now(), "moved": c.now(), "creator": c.Me(), "owner": at.owner, "category": at.category,
	}
	for _, field := range []string{"score", "estimated", "spent", "subtask_count", "subtasks_done", "comment_count", "link_count", "external_link_count", "file_count"} {
		values[field] = 0.0
	}
	for field, value := range values {
		task.Set(field, value)
	}
	c.put(task, at.place)
	c.ShowCard(task, true)
	c.stampProject(task)
	return task
}

func createTask(c change) error {
	at, err := c.newArrival(c.record)
	if err != nil {
		return err
	}
	if c.given("color") {
		if c.values["color"], err = c.word("color"); err != nil {
			return err
		}
	}
	if c.Has(tasks, "color") && !c.given("color") || c.Has(tasks, "priority") && !c.given("priority") {
		c.CannotForesee(defaultsUnknown)
	}
	task := c.newTask(at)
	for _, param := range []string{"title", "description", "due", "priority", "color", "score", "estimated", "spent", "reference"} {
		if c.given(param) {
			task.Set(param, c.stored(param))
		}
	}
	task.Set("started", c.stored("start"))
	c.setDeadline(task, c.stored("due"))
	tags, _ := c.values["tags"].([]string)
	for _, tag := range tags {
		c.tag(task, tag)
	}
	if slices.ContainsFunc(repeatFields, c.given) {
		task.Set("recurring", true)
		task.Set("repeat_every", cmp.Or(c.stored("repeat_every"), any(1.0)))
		task.Set("repeat_unit", cmp.Or(c.text("repeat_unit"), "day"))
		task.Set("repeat_from", cmp.Or(c.text("repeat_from"), "due"))
		task.Set("repeat_trigger", cmp.Or(c.text("repeat_trigger"), "close"))
	}
	return nil
}

// newArrival takes what the change gives, and otherwise the project's first column and swimlane.
func (c change) newArrival(project draft.Record) (at arrival, err error) {
	at.project = project
	if at.column, err = c.givenOrFirst("column", columns, project); err != nil {
		return at, err
	}
	if c.Has(tasks, "swimlane", "position") {
		if at.swimlane, err = c.givenOrFirst("swimlane", swimlanes, project); err != nil {
			return at, err
		}
	}
	if c.Has(tasks, "category") {
		if at.category, err = c.part("category", categories, project); err != nil {
			return at, err
		}
	}
	at.owner, err = c.owner(project)
	return at, err
}

func (c change) givenOrFirst(param, entity string, project draft.Record) (draft.Record, error) {
	if c.given(param) {
		return c.part(param, entity, project)
	}
	return first(c.partsOf(entity, project)), nil
}

func (c change) copyOf(original draft.Record, at arrival) draft.Record {
	task := c.newTask(at)
	task.CopyFrom(original, copiedFields...)
	task.CopyFrom(original, "subtask_count")
	c.copyItems(original, task, externalLinks, "title", "url", "kind")
	c.claimItems(task, externalLinks)
	c.copyItems(original, task, subtasks, "title", "estimated", "owner", "position")
	if c.Has(tasks, subtasks) {
		for _, step := range task.Refs(subtasks) {
			setStatus(step, "todo")
			step.Set("spent", 0.0)
		}
	}
	return task
}

// copyItems gives a task a copy of each record in one of another's lists.
func (c change) copyItems(original, task draft.Record, entity string, fields ...string) {
	if !c.Has(tasks, entity) {
		return
	}
	for _, item := range original.Refs(entity) {
		c.addItem(task, entity).CopyFrom(item, fields...)
	}
}

// claimItems makes the records in one of a new task's lists the user's own, as of now.
func (c change) claimItems(task draft.Record, entity string) {
	if !c.Has(tasks, entity) {
		return
	}
	for _, item := range task.Refs(entity) {
		item.Set("created", c.now())
		item.Set("creator", c.Me())
	}
}

func duplicate(c change) error {
	original := c.record
	at, err := c.arrivalOf(original)
	if err != nil {
		return err
	}
	task := c.copyOf(original, at)
	task.CopyFrom(original, "file_count")
	c.copyItems(original, task, files, "name", "size", "image")
	c.claimItems(task, files)
	c.link(task, "duplicates", original)
	return nil
}

// recur makes a recurring task's next occurrence, which recurs in its place.
func (c change) recur(original draft.Record) {
	at := arrival{place: c.placeOf(original)}
	at.column = first(c.partsOf(columns, at.project))
	task := c.copyOf(original, at)
	task.CopyFrom(original, "owner", "category")
	if c.Has(tasks, "due", "deadline") {
		due := c.nextDue(original)
		task.Set("due", due)
		c.setDeadline(task, due)
	}
	original.Set("recurring", false)
	for _, field := range repeatFields {
		original.Set(field, nil)
	}
}

func (c change) nextDue(task draft.Record) any {
	due, isSet := task.Get("due").(int64)
	every, unit, from := int(task.Number("repeat_every")), task.Text("repeat_unit"), task.Text("repeat_from")
	if !isSet || every == 0 {
		return task.Get("due")
	}
	if from == "trigger" {
		due = c.now()
	}
	steps := map[string]int{unit: every}
	return time.Unix(due, 0).In(c.Now.Location()).AddDate(steps["year"], steps["month"], steps["day"]).Unix()
}

func attachReport(c change) error {
	if c.Lists(projectFiles) {
		c.CannotForesee(fileUnknown)
	}
	return nil
}
