package redmine

import (
	"slices"

	"graft/blueprint"
)

// actionTypes lists the changes that Graft can make in Redmine, under Kanboard's names wherever the meaning is the same.
func actionTypes() []blueprint.ActionType {
	return slices.Concat(fieldActions(), dateActions(), statusActions(), addingActions())
}

const (
	dayDoc     = "YYYY-MM-DD. Of a time, only the day is kept."
	inTheirOwn = "An id, or a name to look up in each task's project; null clears it."
)

func fieldActions() []blueprint.ActionType {
	return []blueprint.ActionType{
		onTask("reassign", "Reassign", "Give the task to someone, or to nobody.",
			blueprint.Param{Name: "owner", Label: "Owner", Doc: "A member of the task's project, by id or name; null for nobody.", Type: blueprint.RefTo(Users), Edits: "owner", Listed: true, Clearable: true}),
		onTask("set_title", "Rename", "Change the title.",
			blueprint.Param{Name: "title", Label: "Title", Type: blueprint.Text, Edits: "title"}),
		onTask("set_description", "Edit description", "Replace the description. The review shows the lines that differ. To add to it, compute it from description.",
			blueprint.Param{Name: "description", Label: "Description", Doc: "null clears it.", Type: blueprint.Text, Edits: "description", Clearable: true, Multiline: true}),
		onTask("set_priority", "Set priority", "Set the priority.",
			blueprint.Param{Name: "priority", Label: "Priority", Doc: "The position of one of priorities.", Type: blueprint.Number, Edits: "priority", Listed: true}),
		onTask("set_version", "Set target version", "Set or clear the target version, which must be open.",
			blueprint.Param{Name: "version", Label: "Target version", Doc: inTheirOwn, Type: blueprint.RefTo(Versions), Edits: "version", Listed: true, Clearable: true}),
		onTask("move_swimlane", "Move to version", "The same as set_version.",
			blueprint.Param{Name: "swimlane", Label: "Target version", Type: blueprint.RefTo(Versions), Edits: "swimlane", Listed: true, Clearable: true}),
		onTask("set_tracker", "Set tracker", "Change the tracker. The task loses the fields that the new one lacks.",
			blueprint.Param{Name: "tracker", Label: "Tracker", Doc: "An id or a name.", Type: blueprint.RefTo(Trackers), Edits: "tracker", Listed: true}),
		onTask("set_category", "Set category", "Set or clear the category.",
			blueprint.Param{Name: "category", Label: "Category", Doc: inTheirOwn, Type: blueprint.RefTo(Categories), Edits: "category", Listed: true, Clearable: true}),
		onTask("set_estimated", "Set estimate", "Set the hours estimated; 0 clears them.",
			blueprint.Param{Name: "hours", Label: "Hours estimated", Type: blueprint.Number, Edits: "estimated"}),
		onTask("set_progress", "Set progress", "Set % Done.",
			blueprint.Param{Name: "progress", Label: "Progress", Doc: "From 0 to 1.", Type: blueprint.Number, Edits: "progress", Listed: true}),
		onTask("set_score", "Set points", "Set the custom field that score reads; 0 clears it.",
			blueprint.Param{Name: "score", Label: "Points", Type: blueprint.Number, Edits: "score"}),
		onTask("set_parent", "Set parent task", "Make it a sub-issue of another task, or of none.",
			blueprint.Param{Name: "parent", Label: "Parent task", Doc: otherTaskDoc, Type: blueprint.RefTo(Tasks), Edits: "parent", Clearable: true}),
		onTask("set_custom", "Set custom field", "Set or clear one custom field, read as custom[name].",
			blueprint.Param{Name: "name", Label: "Field", Type: blueprint.Text, Listed: true},
			blueprint.Param{Name: "value", Label: "Value", Doc: "Text, or an item of its list. Put several on a line each; null clears it.", Type: blueprint.Text, Clearable: true, Multiline: true}),
	}
}

const otherTaskDoc = "Its id, or the title of an open task of the same project."

func dateActions() []blueprint.ActionType {
	days := blueprint.Param{Name: "days", Label: "Days", Doc: "Whole calendar days; negative for earlier.", Type: blueprint.Number}
	return []blueprint.ActionType{
		onTask("set_due", "Set due date", "Set or clear the due date. Redmine moves the tasks that follow it.",
			blueprint.Param{Name: "date", Label: "Due", Doc: dayDoc, Type: blueprint.Time, DayOnly: true, Edits: "due", Clearable: true}),
		where("due != null", onTask("shift_due", "Shift due date", "Move the due date by some days.", days)),
		where("due != null", onTask("clear_due", "Clear due date", "Remove the due date.")),
		onTask("set_start", "Set start date", "Set or clear the start date.",
			blueprint.Param{Name: "date", Label: "Start", Doc: dayDoc, Type: blueprint.Time, DayOnly: true, Edits: "started", Clearable: true}),
		where("started != null", onTask("shift_start", "Shift start date", "Move the start date by some days.", days)),
		where("started != null", onTask("clear_start", "Clear start date", "Remove the start date.")),
		where("due != null || started != null", onTask("shift_dates", "Shift dates", "Move the start and due dates together, in one write.", days)),
		onTask("set_dates", "Reschedule", "Set the start and due dates together, in one write.",
			blueprint.Param{Name: "start", Label: "Start", Doc: dayDoc, Type: blueprint.Time, DayOnly: true, Edits: "started", Optional: true, Clearable: true},
			blueprint.Param{Name: "due", Label: "Due", Type: blueprint.Time, DayOnly: true, Edits: "due", Optional: true, Clearable: true}),
	}
}

func statusActions() []blueprint.ActionType {
	return []blueprint.ActionType{
		onTask("move_column", "Set status", "Give the task a status that the workflow allows the user.",
			blueprint.Param{Name: "column", Label: "Status", Doc: "An id or a name.", Type: blueprint.RefTo(Columns), Edits: "column", Listed: true}),
		onTask("move_stage", "Set status", "The same, by the status's name.",
			blueprint.Param{Name: "stage", Label: "Status", Type: blueprint.Text, Edits: "stage", Listed: true}),
		where("open", onTask("close", "Close", "Give the task the first closed status that the workflow allows. Redmine closes its duplicates too.")),
		where("!open", onTask("reopen", "Reopen", "Give the task the first open status that the workflow allows.")),
	}
}

func addingActions() []blueprint.ActionType {
	owner := blueprint.Param{Name: "owner", Label: "Owner", Type: blueprint.RefTo(Users), Optional: true, Listed: true}
	estimated := blueprint.Param{Name: "estimated", Label: "Hours estimated", Type: blueprint.Number, Optional: true}
	return []blueprint.ActionType{
		onTask("comment", "Comment", "Add a note as the user.",
			blueprint.Param{Name: "text", Label: "Comment", Type: blueprint.Text, Multiline: true},
			blueprint.Param{Name: "private", Label: "Private", Doc: "true makes it a private note.", Type: blueprint.Bool, Optional: true, Unasked: true}),
		adding(onTask("log_time", "Log time", "Log the user's hours on the task.",
			blueprint.Param{Name: "hours", Label: "Hours", Type: blueprint.Number},
			blueprint.Param{Name: "activity", Label: "Activity", Doc: "An id or a name. Needed unless Redmine has a default.", Type: blueprint.RefTo(Activities), Optional: true, Listed: true},
			blueprint.Param{Name: "date", Label: "Date", Doc: "YYYY-MM-DD. Default: today.", Type: blueprint.Time, DayOnly: true, Optional: true},
			blueprint.Param{Name: "comment", Label: "Comment", Type: blueprint.Text, Optional: true})),
		adding(onTask("add_link", "Add link", "Relate the task to another.",
			blueprint.Param{Name: "label", Label: "Link", Doc: `As the task reads it, such as "is blocked by": one of the labels of links.`, Type: blueprint.Text, Listed: true},
			blueprint.Param{Name: "other", Label: "Linked task", Doc: otherTaskDoc, Type: blueprint.RefTo(Tasks)},
			blueprint.Param{Name: "delay", Label: "Delay", Doc: "Days, for precedes and follows.", Type: blueprint.Number, Optional: true, Unasked: true})),
		{Name: "remove_link", Label: "Remove link", Doc: "Remove a relation. Its id is that of a record of links.", Entity: Links, Key: "link", Allowed: "task." + writable},
		adding(onTask("create_subtask", "Add subtasks", "Create sub-issues with the task's tracker. It cannot be undone.",
			blueprint.Param{Name: "title", Label: "Subtasks, one on each line", Doc: "A list, or several lines, makes one of each.", Type: blueprint.Text, Multiline: true, Each: true},
			owner, estimated)),
		{Name: "create_task", Label: "New task", Doc: "Create an issue in a project. It cannot be undone.", Entity: Projects, Key: "project", Allowed: "writable", Adds: true,
			Params: []blueprint.Param{
				{Name: "title", Label: "Title", Type: blueprint.Text},
				{Name: "description", Label: "Description", Type: blueprint.Text, Optional: true, Multiline: true},
				{Name: "tracker", Label: "Tracker", Doc: "Default: the project's first.", Type: blueprint.RefTo(Trackers), Optional: true, Listed: true},
				owner,
				{Name: "due", Label: "Due", Doc: dayDoc, Type: blueprint.Time, DayOnly: true, Optional: true},
				{Name: "start", Label: "Start", Type: blueprint.Time, DayOnly: true, Optional: true},
				{Name: "column", Label: "Status", Doc: "Redmine takes its default if the workflow does not allow it.", Type: blueprint.RefTo(Columns), Optional: true, Listed: true, Unasked: true},
				{Name: "version", Label: "Target version", Type: blueprint.RefTo(Versions), Optional: true, Listed: true},
				{Name: "category", Label: "Category", Type: blueprint.RefTo(Categories), Optional: true, Listed: true},
				{Name: "priority", Label: "Priority", Type: blueprint.Number, Optional: true, Listed: true},
				estimated,
			}},
	}
}

// writable is the condition for offering an action on a task. The review checks the very permission, workflow and field.
const writable = "project.writable"

func onTask(name, label, doc string, params ...blueprint.Param) blueprint.ActionType {
	return blueprint.ActionType{Name: name, Label: label, Doc: doc, Entity: Tasks, Key: "task", Allowed: writable, Params: params}
}

func adding(action blueprint.ActionType) blueprint.ActionType {
	action.Adds = true
	return action
}

// where offers an action only for the records that meet a further condition.
func where(condition string, action blueprint.ActionType) blueprint.ActionType {
	action.Applies = condition
	return action
}
