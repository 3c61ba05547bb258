package kanboard

import "graft/blueprint"

// actionTypes lists the changes that Graft can make in Kanboard.
func actionTypes() []blueprint.ActionType {
	const when = "YYYY-MM-DD (17:00 in the user's zone), \"YYYY-MM-DD HH:MM\" or RFC 3339"
	owner := blueprint.Param{Name: "owner", Label: "Owner", Doc: "A member of the task's project, by id, user name or name; null for nobody.", Type: blueprint.RefTo(Users), Edits: "owner", Listed: true, Clearable: true}
	days := blueprint.Param{Name: "days", Label: "Days", Doc: "Whole calendar days; negative for earlier.", Type: blueprint.Number}
	return []blueprint.ActionType{
		onTask("reassign", "Reassign", "Give the task to someone, or to nobody.", owner),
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
		{
			Name: "set_subtask_status", Label: "Set status", Doc: "Set a subtask's status. Finishing it stops the user's timer.", Entity: Subtasks, Key: "subtask",
			Allowed: "task." + editable,
			Params:  []blueprint.Param{{Name: "status", Label: "Status", Doc: "todo, in_progress or done.", Type: blueprint.Text, Edits: "status", Listed: true}},
		},
		{
			Name: "create_task", Label: "New task", Doc: "Create a task in a project. It cannot be undone.", Entity: Projects, Key: "project",
			Allowed: "writable",
			Params: []blueprint.Param{
				{Name: "title", Label: "Title", Type: blueprint.Text},
				{Name: "description", Label: "Description", Type: blueprint.Text, Optional: true, Multiline: true},
				{Name: "owner", Label: "Owner", Type: blueprint.RefTo(Users), Optional: true, Listed: true},
				{Name: "due", Label: "Due", Doc: when + ".", Type: blueprint.Time, Optional: true},
				{Name: "column", Label: "Column", Doc: "An id or a name. Default: the first.", Type: blueprint.RefTo(Columns), Optional: true, Listed: true},
				{Name: "swimlane", Label: "Swimlane", Doc: "An id or a name. Default: the first.", Type: blueprint.RefTo(Swimlanes), Optional: true, Listed: true},
				{Name: "category", Label: "Category", Doc: "An id or a name.", Type: blueprint.RefTo(Categories), Optional: true, Listed: true},
				{Name: "priority", Label: "Priority", Type: blueprint.Number, Optional: true, Listed: true},
				{Name: "color", Label: "Colour", Type: blueprint.Text, Optional: true, Listed: true},
			},
		},
	}
}

// editable is the condition that the user may change a task.
const editable = "project.writable"

func onTask(name, label, doc string, params ...blueprint.Param) blueprint.ActionType {
	return blueprint.ActionType{Name: name, Label: label, Doc: doc, Entity: Tasks, Key: "task", Allowed: editable, Params: params}
}

// where offers an action only for the records that meet a further condition.
func where(condition string, action blueprint.ActionType) blueprint.ActionType {
	action.Applies = condition
	return action
}
