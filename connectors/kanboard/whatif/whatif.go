// Package whatif says what Kanboard does when it makes each change, so that a view can show a draft.
// It works on a finished snapshot, and must set every field that the connector would work out anew.
package whatif

import (
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard/edit"
	"graft/engine/draft"
)

// The entities.
const (
	tasks      = "tasks"
	projects   = "projects"
	columns    = "columns"
	swimlanes  = "swimlanes"
	categories = "categories"
	users      = "users"
	subtasks   = "subtasks"
	comments   = "comments"
	links      = "links"
	files      = "files"

	externalLinks = "external_links"
	projectFiles  = "project_files"
)

// effect is what one action does.
type effect struct {
	apply func(change) error
	// once marks an action that does more when it is made a second time.
	once bool
}

var effects = map[string]effect{
	"reassign":        {apply: reassign},
	"set_category":    {apply: setCategory},
	"set_color":       {apply: setColor},
	"set_title":       {apply: setField("title", "title")},
	"set_description": {apply: setDescription},
	"set_priority":    {apply: setField("priority", "priority")},
	"set_score":       {apply: setField("score", "score")},
	"set_estimated":   {apply: setField("hours", "estimated")},
	"set_spent":       {apply: setField("hours", "spent")},

	"set_due":     {apply: setDates(map[string]string{"date": "due"})},
	"set_start":   {apply: setDates(map[string]string{"date": "started"})},
	"set_dates":   {apply: setDates(map[string]string{"start": "started", "due": "due"})},
	"shift_due":   {apply: shiftDates("due"), once: true},
	"shift_start": {apply: shiftDates("started"), once: true},
	"shift_dates": {apply: shiftDates("started", "due"), once: true},
	"clear_due":   {apply: clearDate("due")},
	"clear_start": {apply: clearDate("started")},

	"move_column":   {apply: moveToColumn("column")},
	"move_stage":    {apply: moveToColumn("stage")},
	"move_swimlane": {apply: moveToSwimlane},
	"reorder":       {apply: reorder},
	"move_project":  {apply: moveToProject},
	"close":         {apply: closeTask},
	"reopen":        {apply: reopenTask},

	"add_tag":     {apply: addTag},
	"remove_tag":  {apply: removeTag},
	"set_custom":  {apply: setCustom},
	"comment":     {apply: addComment, once: true},
	"add_link":    {apply: addLink},
	"remove_link": {apply: removeLink},

	"create_subtask":        {apply: createSubtask, once: true},
	"set_subtask_status":    {apply: setSubtaskStatus},
	"set_subtask_title":     {apply: setSubtaskField("title", "title")},
	"set_subtask_owner":     {apply: setSubtaskOwner},
	"set_subtask_estimated": {apply: setSubtaskField("hours", "estimated")},
	"set_subtask_spent":     {apply: setSubtaskField("hours", "spent")},

	"create_task":   {apply: createTask, once: true},
	"duplicate":     {apply: duplicate, once: true},
	"attach_report": {apply: attachReport, once: true},
}

var automaticActions = blueprint.Say("Kanboard's automatic actions may change more.")

// change is one change being made in a draft.
type change struct {
	*draft.Editor
	// record is what it is made to.
	record draft.Record
	values map[string]any
	// deadline gives the last second at which a task with that due time is on time.
	deadline func(due int64, zone *time.Location) int64
}

// Rules gives Kanboard's rules, with the connector's own for a task's deadline.
func Rules(deadline func(due int64, zone *time.Location) int64) draft.Rules {
	return func(e *draft.Editor, asked blueprint.Change) error {
		effect, known := effects[asked.Action]
		if !known {
			return draft.ErrUnforeseeable
		}
		request, problems := edit.Rules.Parse(e.Catalog, "", asked, e.Now.Location())
		err := problems.Err()
		if err != nil || effect.once && e.Repeated {
			return err
		}
		e.CannotForesee(automaticActions)
		c := change{Editor: e, values: request.Args, deadline: deadline}
		if c.record, err = c.find(asked); !c.record.Exists() {
			return err
		}
		return effect.apply(c)
	}
}

var errNotRead = blueprint.Say("Graft has not read it yet, so its effect is not shown.").Err()

// find gives the record of a change. It does not exist, with no error, if the change cannot touch what the view reads.
func (c change) find(asked blueprint.Change) (draft.Record, error) {
	action, _ := c.Catalog.Action(asked.Action)
	record := c.Find(action.Entity, asked.Record)
	_, arrives := c.values["project"]
	switch {
	case record.Exists() || c.Repeated:
	case action.Entity == subtasks || action.Entity == links:
		return record, c.seekDetail(action.Entity)
	case arrives || asked.Action == "add_link" && c.readsAnyLinks():
		c.NeedBeyondPage()
		c.NeedAll(tasks)
	case asked.Action == "reopen" || asked.Action == "duplicate" || c.Has(projects, "modified"):
		c.NeedAll(tasks)
	}
	return record, nil
}

// seekDetail looks for a subtask or a link among the details that other views have read: first near, then anywhere.
func (c change) seekDetail(entity string) error {
	matters := c.readsAnyLinks()
	if entity == subtasks {
		matters = c.Has(tasks, subtasks, "estimated", "spent", "subtasks_done") || c.Has(links, "estimated", "spent") || c.Has(projects, "modified")
	}
	if !matters {
		return nil
	}
	if c.Has(tasks, entity) {
		c.NeedBeyondPage()
		c.NeedAll(tasks)
	}
	c.Need(tasks, entity)
	return errNotRead
}

func (c change) now() int64 { return c.Now.Unix() }

func (c change) text(param string) string {
	text, _ := c.values[param].(string)
	return text
}

// stored gives a parameter's value as a column holds it.
func (c change) stored(param string) any {
	switch value := c.values[param].(type) {
	case time.Time:
		return value.Unix()
	case float64:
		return edit.Hours(value)
	default:
		return value
	}
}

func (c change) given(param string) bool {
	_, given := c.values[param]
	return given
}
