package kanboard

import (
	"slices"

	"graft/blueprint"
)

const when = "YYYY-MM-DD (17:00 in the user's zone), \"YYYY-MM-DD HH:MM\" or RFC 3339"

// actionTypes lists the changes that Graft can make in Kanboard.
func actionTypes() []blueprint.ActionType {
	return slices.Concat(taskActions(), subtaskActions(), linkActions(), projectActions())
}

func taskActions() []blueprint.ActionType {
	days := blueprint.Param{Name: "days", Label: "Days", Doc: "Whole calendar days; negative for earlier.", Type: blueprint.Number}
	return []blueprint.ActionType{
		onTask("reassign", "Reassign", "Give the task to someone, or to nobody.", ownerParam),
		onTask("set_due", "Set due date", "Set or clear the due date.",
			blueprint.Param{Name: "date", Label: "Due", Doc: when + "; null clears it.", Type: blueprint.Time, Edits: "due", Clearable: true}),
		where("due != null", onTask("shift_due", "Shift due date", "Move the due date by some days, keeping its time of day.", days)),
		where("due != null", onTask("clear_due", "Clear due date", "Remove the due date.")),
		onTask("set_start", "Set start date", "Set or clear the start date.",
			blueprint.Param{Name: "date", Label: "Start", Doc: when + "; null clears it.", Type: blueprint.Time, Edits: "started", Clearable: true}),
		where("started != null", onTask("shift_start", "Shift start date", "Move the start date by some days, keeping its time of day.", days)),
		where("started != null", onTask("clear_start", "Clear start date", "Remove the start date.")),
		where("due != null || started != null", onTask("shift_dates", "Shift dates", "Move the start and due dates together, in one write.", days)),
		onTask("set_dates", "Reschedule", "Set the start and due dates together, in one write.",
			blueprint.Param{Name: "start", Label: "Start", Doc: when + ".", Type: blueprint.Time, Edits: "started", Optional: true, Clearable: true},
			blueprint.Param{Name: "due", Label: "Due", Doc: when + ".", Type: blueprint.Time, Edits: "due", Optional: true, Clearable: true}),
		onTask("set_priority", "Set priority", "Set the priority, within the project's range.",
			blueprint.Param{Name: "priority", Label: "Priority", Type: blueprint.Number, Edits: "priority", Listed: true}),
		onTask("set_score", "Set points", "Set the score (Kanboard's complexity).",
			blueprint.Param{Name: "score", Label: "Points", Doc: "A whole number.", Type: blueprint.Number, Edits: "score"}),
		onTask("set_color", "Set colour", "Set the card's colour.",
			blueprint.Param{Name: "color", Label: "Colour", Doc: "A colour's id, such as red or deep_orange.", Type: blueprint.Text, Edits: "color", Listed: true}),
		onTask("set_category", "Set category", "Set or clear the category.",
			blueprint.Param{Name: "category", Label: "Category", Doc: "An id, or a name to look up in each task's project; null clears it.", Type: blueprint.RefTo(Categories), Edits: "category", Listed: true, Clearable: true}),
		onTask("set_title", "Rename", "Change the title.",
			blueprint.Param{Name: "title", Label: "Title", Type: blueprint.Text, Edits: "title"}),
		onTask("set_description", "Edit description", "Replace the description. The review shows the lines that differ. To add to it, compute it from description.",
			blueprint.Param{Name: "description", Label: "Description", Doc: "Markdown; null clears it.", Type: blueprint.Text, Edits: "description", Clearable: true, Multiline: true}),
		onTask("set_estimated", "Set estimate", "Set the hours estimated.",
			blueprint.Param{Name: "hours", Label: "Hours estimated", Type: blueprint.Number, Edits: "estimated"}),
		onTask("set_spent", "Set time spent", "Set the hours spent.",
			blueprint.Param{Name: "hours", Label: "Hours spent", Type: blueprint.Number, Edits: "spent"}),
		onTask("move_column", "Move to column", "Move the task to the end of a column of its project.",
			blueprint.Param{Name: "column", Label: "Column", Doc: "An id, or a name to look up in each task's project.", Type: blueprint.RefTo(Columns), Edits: "column", Listed: true}),
		onTask("move_stage", "Move to stage", "Move the task to the column of this name in its own project. Use it across projects.",
			blueprint.Param{Name: "stage", Label: "Stage", Doc: "A column's name, in any case.", Type: blueprint.Text, Edits: "stage", Listed: true}),
		onTask("move_swimlane", "Move to swimlane", "Move the task to an active swimlane of its project.",
			blueprint.Param{Name: "swimlane", Label: "Swimlane", Doc: "An id, or a name to look up in each task's project.", Type: blueprint.RefTo(Swimlanes), Edits: "swimlane", Listed: true}),
		where("open", reorderAction()),
		onTask("move_project", "Move to project", "Move the task to another project, which reopens it. "+carriedOver,
			slices.Concat([]blueprint.Param{{Name: "project", Label: "Project", Doc: "An id or a name.", Type: blueprint.RefTo(Projects), Edits: "project", Listed: true}}, placement)...),
		adding(onTask("duplicate", "Duplicate", "Copy the task with its subtasks, tags and files, but not its comments or links. "+carriedOver+" It cannot be undone.",
			slices.Concat([]blueprint.Param{{Name: "project", Label: "Project", Doc: "An id or a name. Default: the task's own.", Type: blueprint.RefTo(Projects), Optional: true, Listed: true}}, placement)...)),
		where("open", onTask("close", "Close", "Close the task. Kanboard marks its subtasks done.")),
		where("!open", onTask("reopen", "Reopen", "Open a closed task.")),
		onTask("add_tag", "Add tag", "Add one tag, creating it in the project if it is new.",
			blueprint.Param{Name: "tag", Label: "Tag", Type: blueprint.Text}),
		onTask("remove_tag", "Remove tag", "Remove one tag.",
			blueprint.Param{Name: "tag", Label: "Tag", Type: blueprint.Text, Listed: true}),
		onTask("comment", "Comment", "Add a comment as the user. It cannot be undone.",
			blueprint.Param{Name: "text", Label: "Comment", Doc: "Markdown.", Type: blueprint.Text, Multiline: true}),
		onTask("set_custom", "Set custom field", "Set or remove one custom field (task metadata), read as custom[name].",
			blueprint.Param{Name: "name", Label: "Field", Type: blueprint.Text},
			blueprint.Param{Name: "value", Label: "Value", Doc: "Text; a number is stored as text; null removes the field.", Type: blueprint.Text, Clearable: true}),
	}
}

const carriedOver = "It keeps its owner, and its column, swimlane and category by name, where that project has them; the review says what changes."

// placement overrides what a task keeps when it is moved or copied to a project.
var placement = []blueprint.Param{
	{Name: "column", Label: "Column", Doc: "One of that project's, by id or name.", Type: blueprint.RefTo(Columns), Optional: true, Unasked: true},
	{Name: "swimlane", Label: "Swimlane", Doc: "Likewise.", Type: blueprint.RefTo(Swimlanes), Optional: true, Unasked: true},
	{Name: "category", Label: "Category", Doc: "Likewise; null for none.", Type: blueprint.RefTo(Categories), Optional: true, Clearable: true, Unasked: true},
	{Name: "owner", Label: "Owner", Doc: "Likewise; null for nobody.", Type: blueprint.RefTo(Users), Optional: true, Clearable: true, Unasked: true},
}

func reorderAction() blueprint.ActionType {
	action := onTask("reorder", "Reorder", "Put the task elsewhere among the open tasks of its column and swimlane. Give one parameter. "+
		"A list widget whose rows are sorted by column, swimlane and position gets dragging. To sort a column, compute position from a rank: Graft moves as few tasks as it can.",
		blueprint.Param{Name: "position", Label: "Position", Doc: "From 1, the top. A larger one than there are tasks is the bottom.", Type: blueprint.Number, Optional: true},
		blueprint.Param{Name: "before", Label: "Above", Doc: "The task to stand directly above.", Type: blueprint.RefTo(Tasks), Optional: true, Unasked: true},
		blueprint.Param{Name: "after", Label: "Below", Doc: "The task to stand directly below.", Type: blueprint.RefTo(Tasks), Optional: true, Unasked: true})
	action.Ranking = &blueprint.Ranking{Field: "position", Within: []string{"column", "swimlane"}, Before: "before", After: "after"}
	return action
}

func subtaskActions() []blueprint.ActionType {
	return []blueprint.ActionType{
		adding(onTask("create_subtask", "Add subtasks", "Add subtasks at the end of the task's list. Kanboard then sets the task's hours to the sums of its subtasks'.",
			blueprint.Param{Name: "title", Label: "Subtasks, one on each line", Doc: "A list, or several lines, makes a checklist in that order.", Type: blueprint.Text, Multiline: true, Each: true},
			blueprint.Param{Name: "owner", Label: "Owner", Type: blueprint.RefTo(Users), Optional: true, Listed: true},
			blueprint.Param{Name: "estimated", Label: "Hours estimated", Doc: "For each.", Type: blueprint.Number, Optional: true},
			blueprint.Param{Name: "spent", Label: "Hours spent", Type: blueprint.Number, Optional: true, Unasked: true},
			blueprint.Param{Name: "status", Label: "Status", Doc: "Default: todo.", Type: blueprint.Text, Optional: true, Listed: true, Unasked: true})),
		onSubtask("set_subtask_status", "Set status", "Set a subtask's status. Finishing it stops the user's timer.",
			blueprint.Param{Name: "status", Label: "Status", Doc: "todo, in_progress or done.", Type: blueprint.Text, Edits: "status", Listed: true}),
		onSubtask("set_subtask_title", "Rename subtask", "Change a subtask's title.",
			blueprint.Param{Name: "title", Label: "Title", Type: blueprint.Text, Edits: "title"}),
		onSubtask("set_subtask_owner", "Reassign subtask", "Give a subtask to someone, or to nobody.", ownerParam),
		onSubtask("set_subtask_estimated", "Set subtask's estimate", "Set a subtask's hours estimated. The task's are the sum of its subtasks'.",
			blueprint.Param{Name: "hours", Label: "Hours estimated", Type: blueprint.Number, Edits: "estimated"}),
		onSubtask("set_subtask_spent", "Set subtask's time spent", "Set a subtask's hours spent. The task's are the sum of its subtasks'.",
			blueprint.Param{Name: "hours", Label: "Hours spent", Type: blueprint.Number, Edits: "spent"}),
	}
}

func linkActions() []blueprint.ActionType {
	return []blueprint.ActionType{
		adding(onTask("add_link", "Add link", "Link the task to another, which gets the opposite link.",
			blueprint.Param{Name: "label", Label: "Link", Doc: `As the task reads it, such as "is blocked by": one of the labels of links.`, Type: blueprint.Text, Listed: true},
			blueprint.Param{Name: "other", Label: "Linked task", Doc: "Its id, in any of the user's projects, or the title of an open task of the same one.", Type: blueprint.RefTo(Tasks)})),
		{Name: "remove_link", Label: "Remove link", Doc: "Remove a link from both of its tasks. Its id is that of a record of links.", Entity: Links, Key: "link", Allowed: "task." + editable},
	}
}

func projectActions() []blueprint.ActionType {
	attach := onProject("attach_report", "Attach report", "Upload a feature's report to the project's files, as it is when proposed. It holds only that project's data, since all its members can read it.",
		blueprint.Param{Name: blueprint.ReportFeature, Label: "Feature", Doc: "Its id, for graft_propose. A widget or a rule attaches its own feature.", Type: blueprint.Text, Optional: true, Unasked: true},
		blueprint.Param{Name: blueprint.ReportFormat, Label: "Format", Doc: "html (the default) or markdown.", Type: blueprint.Text, Optional: true, Unasked: true},
		blueprint.Param{Name: blueprint.ReportName, Label: "File name", Doc: "Without its ending. Default: the feature's id and the time.", Type: blueprint.Text, Optional: true, Unasked: true},
		blueprint.Param{Name: blueprint.ReportScope, Label: "Include other projects", Doc: "true lets it hold the user's other projects and what they entered. Only if they ask for that.", Type: blueprint.Bool, Optional: true, Unasked: true})
	attach.Attaches = true
	return []blueprint.ActionType{
		adding(onProject("create_task", "New task", "Create a task in a project. It cannot be undone.",
			blueprint.Param{Name: "title", Label: "Title", Type: blueprint.Text},
			blueprint.Param{Name: "description", Label: "Description", Type: blueprint.Text, Optional: true, Multiline: true},
			blueprint.Param{Name: "owner", Label: "Owner", Type: blueprint.RefTo(Users), Optional: true, Listed: true},
			blueprint.Param{Name: "due", Label: "Due", Doc: when + ".", Type: blueprint.Time, Optional: true},
			blueprint.Param{Name: "start", Label: "Start", Doc: "Likewise.", Type: blueprint.Time, Optional: true},
			blueprint.Param{Name: "column", Label: "Column", Doc: "An id or a name. Default: the first.", Type: blueprint.RefTo(Columns), Optional: true, Listed: true},
			blueprint.Param{Name: "swimlane", Label: "Swimlane", Doc: "An id or a name. Default: the first.", Type: blueprint.RefTo(Swimlanes), Optional: true, Listed: true},
			blueprint.Param{Name: "category", Label: "Category", Doc: "An id or a name.", Type: blueprint.RefTo(Categories), Optional: true, Listed: true},
			blueprint.Param{Name: "priority", Label: "Priority", Type: blueprint.Number, Optional: true, Listed: true},
			blueprint.Param{Name: "color", Label: "Colour", Type: blueprint.Text, Optional: true, Listed: true},
			blueprint.Param{Name: "tags", Label: "Tags", Type: blueprint.ListOf(blueprint.Text), Optional: true},
			blueprint.Param{Name: "score", Label: "Points", Type: blueprint.Number, Optional: true},
			blueprint.Param{Name: "estimated", Label: "Hours estimated", Type: blueprint.Number, Optional: true},
			blueprint.Param{Name: "spent", Label: "Hours spent", Type: blueprint.Number, Optional: true},
			blueprint.Param{Name: "reference", Label: "Reference", Type: blueprint.Text, Optional: true},
			blueprint.Param{Name: "repeat_every", Label: "Repeats every", Doc: "Makes it recur. The repeat_ values are those of a task's fields.", Type: blueprint.Number, Optional: true},
			blueprint.Param{Name: "repeat_unit", Label: "Repeat unit", Doc: "Default: day.", Type: blueprint.Text, Optional: true, Listed: true},
			blueprint.Param{Name: "repeat_from", Label: "Repeats from", Doc: "Default: due.", Type: blueprint.Text, Optional: true, Listed: true},
			blueprint.Param{Name: "repeat_trigger", Label: "Repeats on", Doc: "Default: close.", Type: blueprint.Text, Optional: true, Listed: true})),
		adding(attach),
	}
}

var ownerParam = blueprint.Param{Name: "owner", Label: "Owner", Doc: "A member of the task's project, by id, user name or name; null for nobody.", Type: blueprint.RefTo(Users), Edits: "owner", Listed: true, Clearable: true}

// editable is the condition that the user may change a task.
const editable = "project.writable"

func onTask(name, label, doc string, params ...blueprint.Param) blueprint.ActionType {
	return blueprint.ActionType{Name: name, Label: label, Doc: doc, Entity: Tasks, Key: "task", Allowed: editable, Params: params}
}

func onSubtask(name, label, doc string, params ...blueprint.Param) blueprint.ActionType {
	return blueprint.ActionType{Name: name, Label: label, Doc: doc, Entity: Subtasks, Key: "subtask", Allowed: "task." + editable, Params: params}
}

func onProject(name, label, doc string, params ...blueprint.Param) blueprint.ActionType {
	return blueprint.ActionType{Name: name, Label: label, Doc: doc, Entity: Projects, Key: "project", Allowed: "writable", Params: params}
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
