package kanboard

import "graft/blueprint"

var openTaskEntity = blueprint.Entity{
	Name:   OpenTasks,
	Doc:    "The tasks that are open, in active projects. Quicker to read than tasks. Includes those in a done column.",
	Subset: &blueprint.Subset{Of: Tasks, Where: "current"},
}

var taskEntity = blueprint.Entity{
	Name:   Tasks,
	Doc:    "Every task, open or closed, archived projects too.",
	Naming: "title",
	Link:   "url",
	Brief:  []string{"title", "project", "column", "owner", "due"},
	Within: inProject,
	Ending: blueprint.Ending{Times: []string{"closed", "finished"}, States: map[string]bool{"open": true, "current": true, "done": false}},
	Fields: []blueprint.Field{
		idField,
		field("title", "Title", blueprint.Text, ""),
		markdown("description", "Description"),
		field("url", "Address", blueprint.Text, ""),
		field("reference", "Reference", blueprint.Text, `an outside ticket's id; "" when empty`),
		field("priority", "Priority", blueprint.Number, "usually 0 to 3, highest last"),
		field("score", "Points", blueprint.Number, "complexity or story points; 0 when unset"),
		field("color", "Colour", blueprint.Text,
			"yellow, blue, green, purple, red, orange, grey, brown, deep_orange, dark_grey, pink, teal, cyan, lime, light_green or amber"),
		hours("estimated", "Estimated", "hours; 0 when unset"),
		hours("spent", "Spent", "hours so far"),
		field("position", "Position", blueprint.Number, "place in its column, from 1"),

		field("due", "Due", blueprint.Time, ""),
		field("deadline", "Deadline", blueprint.Time, "due, or the end of that day if due is 00:00; use it for time left"),
		field("started", "Started", blueprint.Time, "the start date, which may lie ahead"),
		field("created", "Created", blueprint.Time, ""),
		field("modified", "Modified", blueprint.Time, "last edit of its own fields"),
		field("moved", "Moved", blueprint.Time, "when it entered its column or swimlane"),
		field("closed", "Closed", blueprint.Time, "null while open"),
		field("finished", "Finished", blueprint.Time, "when it became done; null until then"),

		field("open", "Open", blueprint.Bool, "not closed"),
		field("done", "Done", blueprint.Bool, "closed, or in a done column"),
		{Name: "overdue", Label: "Overdue", Type: blueprint.Bool, Expr: "!done && deadline != null && deadline < now",
			Doc: "not done and past its deadline"},
		{Name: "blocked", Label: "Blocked", Type: blueprint.Bool, Expr: "size(blockers) > 0", OnDemand: true, Doc: "has blockers"},
		field("milestone", "Milestone", blueprint.Bool, `has links labelled "is a milestone of", which lead to its tasks`),
		{Name: "current", Type: blueprint.Bool, Hidden: true},

		field("project", "Project", blueprint.RefTo(Projects), ""),
		field("column", "Column", blueprint.RefTo(Columns), ""),
		field("stage", "Stage", blueprint.Text, "the column's name, merged across projects and sorted in board order"),
		field("swimlane", "Swimlane", blueprint.RefTo(Swimlanes), ""),
		field("category", "Category", blueprint.RefTo(Categories), ""),
		field("owner", "Owner", blueprint.RefTo(Users), "the assignee"),
		field("creator", "Creator", blueprint.RefTo(Users), ""),

		field("recurring", "Recurring", blueprint.Bool, "will create its next occurrence; otherwise the repeat_ fields are null"),
		field("repeat_every", "Repeats every", blueprint.Number, "the next is due this many repeat_unit after repeat_from"),
		field("repeat_unit", "Repeat unit", blueprint.Text, "day, month or year"),
		field("repeat_from", "Repeats from", blueprint.Text, "due, or trigger (the moment it recurs)"),
		field("repeat_trigger", "Repeats on", blueprint.Text, "close, leave_first_column or enter_last_column"),

		field("subtask_count", "Subtasks", blueprint.Number, "the counts cost nothing; prefer them to size() of a list"),
		field("subtasks_done", "Subtasks done", blueprint.Number, ""),
		field("comment_count", "Comments", blueprint.Number, "as on the card: counts comments hidden from the user too"),
		field("link_count", "Links", blueprint.Number, ""),
		field("external_link_count", "External links", blueprint.Number, ""),
		field("file_count", "Files", blueprint.Number, ""),

		onDemand("tags", "Tags", blueprint.ListOf(blueprint.Text), "costs only a call per project"),
		onDemand("subtasks", "Subtasks", listOf(Subtasks), "in order"),
		onDemand("comments", "Comments", listOf(Comments), "oldest first"),
		onDemand("links", "Links", listOf(Links), ""),
		onDemand("blockers", "Blocked by", listOf(Links), `its "is blocked by" links to tasks that are not done`),
		onDemand("depends_on", "Depends on", listOf(Tasks), `the tasks it "is blocked by", done or not, that the user can open`),
		onDemand("files", "Files", listOf(Files), ""),
		onDemand("custom", "Custom fields", blueprint.Map, `metadata, as text: custom["key"]. Costs a call for every task, so filter first`),
	},
}
