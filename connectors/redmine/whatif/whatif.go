// Package whatif says what Redmine does when it makes each change, so that a view can show a draft.
// It works on a finished snapshot, and must set every field that the connector would work out anew.
package whatif

import (
	"slices"

	"graft/blueprint"
	"graft/connectors/params"
	"graft/connectors/redmine/edit"
	"graft/engine/draft"
)

// The entities.
const (
	tasks       = "tasks"
	columns     = "columns"
	versions    = "versions"
	trackers    = "trackers"
	priorities  = "priorities"
	categories  = "categories"
	activities  = "activities"
	users       = "users"
	comments    = "comments"
	links       = "links"
	timeEntries = "time_entries"
)

// effect is what one action does.
type effect struct {
	apply func(change) error
	// once marks an action that does more when it is made a second time.
	once bool
	// reaches marks one that can change what a view shows even if the view has not read its record.
	reaches bool
}

var effects = map[string]effect{
	"reassign":        {apply: setChosen("owner", "owner")},
	"set_version":     {apply: setChosen("version", "version")},
	"move_swimlane":   {apply: setChosen("swimlane", "version")},
	"set_category":    {apply: setChosen("category", "category")},
	"set_tracker":     {apply: setTracker},
	"set_title":       {apply: setTitle},
	"set_description": {apply: setDescription},
	"set_priority":    {apply: setPriority},
	"set_estimated":   {apply: setEstimated},
	"set_progress":    {apply: setProgress},
	"set_parent":      {apply: setParent, reaches: true},
	"set_custom":      {apply: setCustom},
	"set_score":       {apply: setScore},

	"set_due":     {apply: setDates(map[string]string{"date": "due"})},
	"set_start":   {apply: setDates(map[string]string{"date": "started"})},
	"set_dates":   {apply: setDates(map[string]string{"start": "started", "due": "due"})},
	"shift_due":   {apply: shiftDates("due"), once: true},
	"shift_start": {apply: shiftDates("started"), once: true},
	"shift_dates": {apply: shiftDates("started", "due"), once: true},
	"clear_due":   {apply: clearDate("due")},
	"clear_start": {apply: clearDate("started")},

	"move_column": {apply: moveTo("column"), reaches: true},
	"move_stage":  {apply: moveTo("stage"), reaches: true},
	"close":       {apply: moveToFirst(true)},
	"reopen":      {apply: moveToFirst(false), reaches: true},

	"add_link":    {apply: addLink, reaches: true},
	"remove_link": {apply: removeLink, reaches: true},

	"comment":        {apply: addComment, once: true},
	"log_time":       {apply: logTime, once: true, reaches: true},
	"create_task":    {apply: createTask, once: true},
	"create_subtask": {apply: createSubtask, once: true, reaches: true},
}

var usualSettings = blueprint.Say("The draft goes by Redmine's usual settings. Only the review checks the workflow and your permissions.")

// change is one change being made in a draft.
type change struct {
	*draft.Editor
	params.Request
	// record is what it is made to.
	record draft.Record
}

// Rules implements draft.Rules.
func Rules(e *draft.Editor, asked blueprint.Change) error {
	effect, known := effects[asked.Action]
	if !known {
		return draft.ErrUnforeseeable
	}
	request, problems := edit.Rules.Parse(e.Catalog, "", asked, e.Now.Location())
	if len(problems) > 0 || effect.once && e.Repeated {
		return problems.Err()
	}
	e.CannotForesee(usualSettings)
	c := change{Editor: e, Request: request, record: e.Find(request.Kind.Entity, asked.Record)}
	if c.record.Exists() {
		return effect.apply(c)
	}
	if effect.reaches && !e.Repeated {
		c.needEveryTask()
	}
	return nil
}

func (c change) needEveryTask() {
	c.NeedBeyondPage()
	c.NeedAll(tasks)
}

func (c change) now() int64 { return c.Now.Unix() }

// values are new values of a task's fields.
type values = map[string]any

// update saves a task, with all that Redmine then does to its parent and to the tasks that follow it.
// A review leaves out a change that changes nothing, so that moves no stamp.
func (c change) update(task draft.Record, changes values) {
	changed := func(field string) bool {
		value, sets := changes[field]
		if record, isRecord := value.(draft.Record); isRecord && !record.Exists() {
			value = nil
		}
		return sets && task.Get(field) != value
	}
	rescheduled := c.Has(tasks, "started", "due") && (changed("started") || changed("due"))
	if slices.ContainsFunc(feedingParent, func(field string) bool { _, sets := changes[field]; return sets }) && c.Has(tasks, shownOfParent...) {
		defer c.keepDerived(task.Ref("parent"))()
	}
	for field := range changes {
		if c.Has(tasks, "modified") && changed(field) {
			task.Set("modified", c.now())
		}
	}
	for field, value := range changes {
		task.Set(field, value)
	}
	if position, sets := changes["priority"]; sets {
		task.Derive("priority_name", func() any { return c.priorityAt(position).Get("name") })
	}
	if rescheduled {
		c.rescheduleFollowers(task)
	}
}
