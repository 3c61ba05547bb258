package redmine

import (
	"graft/blueprint"
	"graft/connectors/history/past"
)

// The entities. They have Kanboard's names wherever the meaning is the same: an issue is a task, and a status is a column.
const (
	Tasks       = "tasks"
	OpenTasks   = "open_tasks"
	Subtasks    = "subtasks"
	Projects    = "projects"
	Columns     = "columns"
	Versions    = "versions"
	Swimlanes   = "swimlanes"
	Trackers    = "trackers"
	Priorities  = "priorities"
	Categories  = "categories"
	Activities  = "activities"
	Users       = "users"
	Comments    = "comments"
	Links       = "links"
	TimeEntries = past.TimeEntries
)

// Catalog is all that a blueprint may refer to in Redmine.
func Catalog() *blueprint.Catalog {
	return past.Declare(&blueprint.Catalog{
		App:   "redmine",
		Title: "Redmine",
		Entities: []blueprint.Entity{
			taskEntity, openTaskEntity, subtaskEntity, projectEntity, columnEntity, versionEntity, swimlaneEntity, trackerEntity,
			priorityEntity, categoryEntity, activityEntity, userEntity, commentEntity, linkEntity, timeEntryEntity,
		},
		People: Users,
		Page:   map[string]string{"project": Projects, "task": Tasks},
		Places: Places, Cards: Cards, Overview: overview,
		Templates: templates, TemplateGroups: templateGroups, Example: "release-room",
		Actions: actionTypes(), Gaps: gaps,
	}, keptFields, []string{"description"}, derivedInPast)
}

// keptFields are the fields of a task whose changes history keeps.
var keptFields = []string{
	"title", "project", "column", "version", "tracker", "category", "owner", "due", "started",
	"score", "priority", "progress", "estimated", "private", "open",
}

// derivedInPast works out, from those, what the connector works out for the present.
var derivedInPast = map[string]string{
	"stage":    "column.stage",
	"done":     "!open || column.done",
	"swimlane": "version",
	"tags":     tags,
	"deadline": deadline,
	"overdue":  overdue,
}

const (
	deadline = "add_hours(add_days(day(due), 1), -1 / 3600)"
	overdue  = "!done && deadline != null && deadline < now"
	tags     = "[tracker.name, category.name, version.name].filter(name, name != null)"
)

var gaps = []string{
	"A time of day for start and due dates, and an order of issues within a status: Redmine has neither.",
	"The format of a custom field, which only administrators can read. A user, a version or a key/value item is given by name, but by id in a version's own custom fields.",
	"Earlier descriptions, parents, relations, texts of notes, and custom fields other than score.",
	"From before Graft began to read: deleted issues, and the dates, priority and progress that a parent took from its sub-issues.",
	"Attachments, watchers, wikis, news, forums, repositories and plugins' own data.",
	"Archived projects, and the issues, notes and time entries that Redmine hides from the user.",
}

func field(name, label string, kind blueprint.Type, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc}
}

func formatted(name, label string, kind blueprint.Type, format, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc, Format: format}
}

func dayField(name, label, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: blueprint.Time, Doc: doc, Format: "date", HoldsDays: true}
}

func derived(name, label string, kind blueprint.Type, expr, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc, Expr: expr}
}

func listOf(entity string) blueprint.Type { return blueprint.ListOf(blueprint.RefTo(entity)) }

var (
	idField          = formatted("id", "ID", blueprint.Number, "id", "")
	nameField        = field("name", "Name", blueprint.Text, "")
	urlField         = field("url", "Address", blueprint.Text, "")
	positionField    = field("position", "Position", blueprint.Number, "from 1")
	projectField     = field("project", "Project", blueprint.RefTo(Projects), "")
	descriptionField = formatted("description", "Description", blueprint.Text, "markdown", `"" when empty`)
	customField      = field("custom", "Custom fields", blueprint.Map, `by name, as text: custom["Severity"]. Several values are joined by ", "`)
	// A project's page covers its subprojects, as Redmine's own lists do.
	inProject = map[string]string{"project": "page.project in project.shown_in"}
	ofTask    = map[string]string{"project": "page.project in task.project.shown_in", "task": "task == page.task"}
)

var taskEntity = blueprint.Entity{
	Name:    Tasks,
	Doc:     "Every issue that the user can see, open or closed, sub-issues too. In a project's page, those of its subprojects too.",
	Naming:  "title",
	Link:    "url",
	Brief:   []string{"title", "project", "column", "owner", "due"},
	Within:  inProject,
	Outside: blueprint.Outside{Place: "project.name", Done: "done"},
	Ending:  blueprint.Ending{Times: []string{"closed", "finished"}, States: map[string]bool{"open": true, "done": false}},
	Fields: []blueprint.Field{
		idField,
		field("title", "Title", blueprint.Text, "the subject"),
		descriptionField,
		urlField,
		field("priority", "Priority", blueprint.Number, "its position among priorities, from 1, highest last"),
		field("priority_name", "Priority", blueprint.Text, "such as High, sorted in their order"),
		field("score", "Points", blueprint.Number, `the custom field "Story points" or "Points"; 0 when unset`),
		formatted("progress", "Progress", blueprint.Number, "percent", "% Done, from 0 to 1"),
		formatted("estimated", "Estimated", blueprint.Number, "hours", "hours, without its sub-issues'; 0 when unset"),
		formatted("spent", "Spent", blueprint.Number, "hours", "the hours on it that the user may see; null if they may see none"),

		dayField("due", "Due", "the start of that day"),
		derived("deadline", "Deadline", blueprint.Time, deadline, "the end of the due day; use it for time left"),
		dayField("started", "Started", "the start date, which may lie ahead"),
		field("created", "Created", blueprint.Time, ""),
		field("modified", "Modified", blueprint.Time, "last edit or note"),
		field("moved", "Moved", blueprint.Time, "when it took its status. Costs a call for each issue, once"),
		field("closed", "Closed", blueprint.Time, "null while open"),
		field("finished", "Finished", blueprint.Time, "when it became done; null until then"),

		field("open", "Open", blueprint.Bool, "its status is not a closed one"),
		field("done", "Done", blueprint.Bool, "closed, or in a status that the owner counts as done"),
		derived("overdue", "Overdue", blueprint.Bool, overdue, "not done and past its deadline"),
		derived("blocked", "Blocked", blueprint.Bool, "size(blockers) > 0", "has blockers"),
		field("private", "Private", blueprint.Bool, ""),
		// Redmine's milestones are versions, so no issue is one.
		{Name: "milestone", Type: blueprint.Bool, Expr: "false", Hidden: true},

		projectField,
		field("column", "Status", blueprint.RefTo(Columns), "the status"),
		field("stage", "Status", blueprint.Text, "the status's name, sorted in workflow order"),
		field("tracker", "Tracker", blueprint.RefTo(Trackers), ""),
		field("version", "Target version", blueprint.RefTo(Versions), ""),
		derived("swimlane", "Target version", blueprint.RefTo(Versions), "version", "the same as version"),
		field("category", "Category", blueprint.RefTo(Categories), ""),
		derived("tags", "Tags", blueprint.ListOf(blueprint.Text), tags, "the names of its tracker, category and version, since Redmine has no tags"),
		field("owner", "Owner", blueprint.RefTo(Users), "the assignee, who may be a group"),
		field("creator", "Creator", blueprint.RefTo(Users), "the author"),
		customField,

		field("parent", "Parent task", blueprint.RefTo(Tasks), "null too if the user cannot see it"),
		field("subtasks", "Subtasks", listOf(Tasks), "its direct sub-issues"),
		derived("subtask_count", "Subtasks", blueprint.Number, "size(subtasks)", ""),
		derived("subtasks_done", "Subtasks done", blueprint.Number, "size(subtasks.filter(subtask, subtask.done))", ""),
		field("links", "Links", listOf(Links), "its relations"),
		derived("link_count", "Links", blueprint.Number, "size(links)", ""),
		derived("blockers", "Blocked by", listOf(Links), `links.filter(link, link.label == "is blocked by" && !link.done)`, `its "is blocked by" links to tasks that are not done`),
		derived("depends_on", "Depends on", listOf(Tasks), `links.filter(link, link.label == "is blocked by" || link.label == "follows").map(link, link.other)`,
			`the tasks that it "is blocked by" or "follows", done or not`),
		derived("dependents", "Blocks", listOf(Links), `links.filter(link, link.label == "blocks")`, `its "blocks" links`),
		{Name: "comments", Label: "Comments", Type: listOf(Comments), OnDemand: true, Doc: "its notes, oldest first"},
		field("comment_count", "Comments", blueprint.Number, "costs a call for each issue, once"),
	},
}

var openTaskEntity = blueprint.Entity{
	Name:   OpenTasks,
	Doc:    `The issues that Redmine's filter "open" finds. Quicker to read than tasks.`,
	Subset: &blueprint.Subset{Of: Tasks, Where: "open"},
}

var subtaskEntity = blueprint.Entity{
	Name:   Subtasks,
	Doc:    "The tasks that have a parent.",
	Subset: &blueprint.Subset{Of: Tasks, Where: "parent != null"},
}

var projectEntity = blueprint.Entity{
	Name:   Projects,
	Doc:    "The projects that the user can see, public and closed ones too.",
	Naming: "name",
	Handle: "identifier",
	Link:   "url",
	Brief:  []string{"name", "parent", "active"},
	Within: map[string]string{"project": "page.project in shown_in"},
	Fields: []blueprint.Field{
		idField, nameField, descriptionField, urlField,
		field("identifier", "Identifier", blueprint.Text, "as in its address"),
		field("parent", "Parent project", blueprint.RefTo(Projects), ""),
		field("active", "Active", blueprint.Bool, "not closed"),
		field("public", "Public", blueprint.Bool, ""),
		field("end", "End", blueprint.Date, "the last due date of its versions"),
		field("created", "Created", blueprint.Time, ""),
		field("role", "Role", blueprint.Text, `the names of the user's roles; "" if they are no member`),
		field("editable", "Editable", blueprint.Bool, "it is active, and the user's roles let them edit issues"),
		customField,
		// For offering actions: true unless the roles are known to forbid every change.
		{Name: "writable", Type: blueprint.Bool, Hidden: true},
		// The projects whose pages cover it: itself, and those above it unless Redmine is set to leave subprojects out.
		{Name: "shown_in", Type: listOf(Projects), Hidden: true},
	},
}

var columnEntity = blueprint.Entity{
	Name:   Columns,
	Doc:    "The statuses of issues, which all projects share.",
	Naming: "name",
	Order:  "position",
	Fields: []blueprint.Field{
		idField, nameField, positionField,
		field("stage", "Status", blueprint.Text, "as on tasks"),
		field("closed", "Closed", blueprint.Bool, "its issues are closed"),
		field("done", "Done", blueprint.Bool, "its issues count as done"),
		field("project", "Project", blueprint.RefTo(Projects), "null, since no status belongs to one"),
	},
}

var versionEntity = blueprint.Entity{
	Name:   Versions,
	Doc:    "The releases or sprints that issues target. In a project's page, those that its issues can target.",
	Naming: "name",
	Link:   "url",
	Parent: "project",
	Brief:  []string{"name", "project", "due", "status"},
	Within: map[string]string{"project": "projects.exists(shared, page.project in shared.shown_in)"},
	Fields: []blueprint.Field{
		idField, nameField, descriptionField, urlField,
		field("project", "Project", blueprint.RefTo(Projects), "null if it is shared from one that the user cannot see"),
		field("projects", "Projects", listOf(Projects), "those whose issues can target it"),
		dayField("due", "Due", "the start of that day"),
		field("status", "Status", blueprint.Text, "open, locked or closed"),
		derived("active", "Active", blueprint.Bool, `status != "closed"`, "not closed"),
		field("created", "Created", blueprint.Time, ""),
		customField,
	},
}

var swimlaneEntity = blueprint.Entity{
	Name:   Swimlanes,
	Doc:    "The same as versions, under the name that shared templates use.",
	Subset: &blueprint.Subset{Of: Versions, Where: "true"},
}

var trackerEntity = blueprint.Entity{
	Name:   Trackers,
	Doc:    "The kinds of issue, such as Bug.",
	Naming: "name",
	Order:  "position",
	Fields: []blueprint.Field{
		idField, nameField, positionField, field("description", "Description", blueprint.Text, ""),
		{Name: "default_status", Type: blueprint.RefTo(Columns), Hidden: true}, // for a draft
	},
}

var priorityEntity = blueprint.Entity{
	Name:   Priorities,
	Doc:    "The priorities. A task's priority is the position of one.",
	Naming: "name",
	Order:  "position",
	Fields: []blueprint.Field{
		idField, nameField, positionField, field("active", "Active", blueprint.Bool, "can still be chosen"),
		{Name: "default", Type: blueprint.Bool, Hidden: true}, // for a draft
	},
}

var categoryEntity = blueprint.Entity{
	Name:   Categories,
	Doc:    "Each project's categories.",
	Naming: "name",
	Parent: "project",
	Within: inProject,
	Fields: []blueprint.Field{idField, nameField, projectField},
}

var activityEntity = blueprint.Entity{
	Name:   Activities,
	Doc:    "The kinds of work that time is logged as.",
	Naming: "name",
	Fields: []blueprint.Field{idField, nameField},
}

var userEntity = blueprint.Entity{
	Name:   Users,
	Doc:    "The members of the projects, and anyone else the data names, such as a former member or a group. Names are not unique.",
	Naming: "name",
	Handle: "username",
	Within: map[string]string{"project": "projects.exists(theirs, page.project in theirs.shown_in)"},
	Fields: []blueprint.Field{
		idField, nameField,
		field("username", "Username", blueprint.Text, "null for a group, and for someone who is no member"),
		field("group", "Group", blueprint.Bool, "a group that is a member of some project"),
		field("assignable", "Assignable", blueprint.Bool, "a person whose role in some active project lets them be given issues"),
		field("projects", "Projects", listOf(Projects), "where they are assignable or own tasks"),
		{Name: "assignable_in", Type: listOf(Projects), Hidden: true}, // for a draft, which must not give a task to just anyone
	},
}

var commentEntity = blueprint.Entity{
	Name:   Comments,
	Doc:    "The notes on issues that the user may see. In a task's page, that task's. A condition on task, such as task.open, saves calls.",
	Naming: "text",
	Link:   "url",
	Brief:  []string{"task", "author", "created", "text"},
	Within: ofTask,
	Owned:  &blueprint.Ownership{Back: "task", List: Comments},
	Fields: []blueprint.Field{
		idField, urlField,
		field("task", "Task", blueprint.RefTo(Tasks), ""),
		formatted("text", "Comment", blueprint.Text, "markdown", ""),
		field("mentions", "Mentions", blueprint.ListOf(blueprint.Text), "the usernames that it names with @, as in me.username in mentions"),
		field("author", "Author", blueprint.RefTo(Users), ""),
		field("created", "Created", blueprint.Time, ""),
		field("private", "Private", blueprint.Bool, ""),
	},
}

var linkEntity = blueprint.Entity{
	Name: Links,
	Doc: "Relations between issues that the user can see, one record from each end: task, label, other. " +
		"In a task's page, that task's. The fields from title on describe the other task.",
	Naming:  "title",
	Link:    "url",
	Brief:   []string{"task", "label", "title", "column_name"},
	Within:  ofTask,
	Outside: blueprint.Outside{For: Tasks, ID: "other_id", Place: "project_name", Done: "done"},
	Fields: []blueprint.Field{
		formatted("id", "ID", blueprint.Number, "id", "twice the relation's id, plus 1 at the end that it leads to"),
		field("task", "Task", blueprint.RefTo(Tasks), ""),
		field("label", "Link", blueprint.Text, "relates to; blocks, is blocked by; duplicates, is duplicated by; precedes, follows; copied to, copied from"),
		formatted("delay", "Delay", blueprint.Number, "days", "between one that precedes and one that follows"),
		field("other", "Linked task", blueprint.RefTo(Tasks), ""),
		field("title", "Title", blueprint.Text, ""),
		formatted("other_id", "Linked task ID", blueprint.Number, "id", ""),
		urlField,
		derived("open", "Open", blueprint.Bool, "other.open", ""),
		derived("done", "Done", blueprint.Bool, "other.done", ""),
		derived("project_name", "Project", blueprint.Text, "other.project.name", ""),
		derived("column_name", "Status", blueprint.Text, "other.column.name", ""),
		derived("owner_name", "Owner", blueprint.Text, "other.owner.name", ""),
	},
}

var timeEntryEntity = blueprint.Entity{
	Name:   TimeEntries,
	Doc:    "The hours that the user may see, logged on issues or on projects. In a task's page, that task's.",
	Naming: "title",
	Link:   "url",
	Brief:  []string{"at", "title", "user", "activity", "hours"},
	Within: map[string]string{"project": inProject["project"], "task": "task == page.task"},
	Fields: []blueprint.Field{
		idField, urlField, projectField,
		field("task", "Task", blueprint.RefTo(Tasks), "null if it is on the project, or on an issue that the user cannot see"),
		formatted("task_id", "Task ID", blueprint.Number, "id", ""),
		field("title", "Title", blueprint.Text, "its task's, or else its project's name"),
		field("user", "Person", blueprint.RefTo(Users), ""),
		dayField("at", "When", "the start of the day that it is for"),
		formatted("hours", "Hours", blueprint.Number, "hours", ""),
		field("activity", "Activity", blueprint.RefTo(Activities), ""),
		field("comment", "Comment", blueprint.Text, ""),
		field("created", "Created", blueprint.Time, ""),
		derived("exact", "Exact", blueprint.Bool, "true", "always true"),
	},
}
