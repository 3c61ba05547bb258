package kanboard

import (
	_ "embed"

	"graft/blueprint"
	"graft/connectors/history/past"
	"graft/connectors/templates"
)

//go:embed overview.json
var overview []byte

var ownTemplates = templates.For("kanboard")

// The entities.
const (
	Tasks      = "tasks"
	OpenTasks  = "open_tasks"
	Projects   = "projects"
	Columns    = "columns"
	Swimlanes  = "swimlanes"
	Categories = "categories"
	Users      = "users"
	Groups     = "groups"
	Subtasks   = "subtasks"
	Comments   = "comments"
	Links      = "links"
	Files      = "files"

	ExternalLinks = "external_links"
	ProjectFiles  = "project_files"
)

// Catalog is all that a blueprint may refer to in Kanboard.
func Catalog() *blueprint.Catalog {
	return past.Declare(&blueprint.Catalog{
		App:   "kanboard",
		Title: "Kanboard",
		Entities: []blueprint.Entity{
			taskEntity, openTaskEntity, projectEntity, columnEntity, swimlaneEntity, categoryEntity, userEntity, groupEntity,
			subtaskEntity, commentEntity, linkEntity, externalLinkEntity, fileEntity, projectFileEntity,
		},
		People:         Users,
		Page:           map[string]string{"project": Projects, "task": Tasks},
		Places:         Places,
		Cards:          Cards,
		Overview:       overview,
		Templates:      ownTemplates,
		TemplateGroups: templates.Groups,
		Example:        "release-room",
		Gaps:           gaps,
		Actions:        actionTypes(),
	}, keptFields, []string{"description"}, derivedInPast)
}

// keptFields are the fields of a task whose changes history keeps.
var keptFields = []string{
	"title", "project", "column", "swimlane", "category", "owner", "due", "started",
	"score", "priority", "color", "estimated", "spent", "reference", "open", "tags",
}

// derivedInPast works out, from those, what the connector works out for the present.
var derivedInPast = map[string]string{
	"stage":    "column.stage",
	"done":     "!open || column.done",
	"current":  "open && project.active",
	"deadline": "hours_between(day(due), due) * 60 < 1 ? add_hours(add_days(day(due), 1), -1 / 3600) : due",
	"overdue":  overdue,
}

const overdue = "!done && deadline != null && deadline < now"

var gaps = []string{
	"The past from before Graft began to record, unless the owner brings it in with `graft history import`.",
	"Earlier descriptions, custom fields, subtasks, links and texts of comments. A column, person or project has only its last name.",
	"Who logged hours, unless they were imported: Kanboard's API gives only each task's total, whose changes are the time entries.",
	"What files hold: no query or tool reads it. The user can download files with an archive widget.",
	"Automatic actions, and plugins' own data.",
	"Deleting a task, subtask, comment or file; editing a comment; uploading anything but a report; changing a project's settings.",
	"Projects that the user is not a member of. One where they hold a custom role is read only with a reader token, and cannot be changed.",
}

func field(name, label string, kind blueprint.Type, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc}
}

// dayOrTime is a time that Kanboard shows as a bare date if it is 00:00.
func dayOrTime(name, label, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: blueprint.Time, Doc: doc, HoldsDays: true}
}

func hours(name, label, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: blueprint.Number, Doc: doc, Format: "hours"}
}

func markdown(name, label string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: blueprint.Text, Doc: `Markdown; "" when empty`, Format: "markdown"}
}

func onDemand(name, label string, kind blueprint.Type, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc, OnDemand: true}
}

func listOf(entity string) blueprint.Type { return blueprint.ListOf(blueprint.RefTo(entity)) }

var (
	idField   = blueprint.Field{Name: "id", Label: "ID", Type: blueprint.Number, Format: "id"}
	nameField = field("name", "Name", blueprint.Text, "")
	inProject = map[string]string{"project": "project == page.project"}
)

var openTaskEntity = blueprint.Entity{
	Name:   OpenTasks,
	Doc:    "The tasks that are open, in active projects. Quicker to read than tasks. Includes those in a done column.",
	Subset: &blueprint.Subset{Of: Tasks, Where: "current"},
}

var taskEntity = blueprint.Entity{
	Name:    Tasks,
	Doc:     "Every task, open or closed, archived projects too.",
	Naming:  "title",
	Link:    "url",
	Brief:   []string{"title", "project", "column", "owner", "due"},
	Within:  inProject,
	Outside: blueprint.Outside{Place: "project.name", Done: "done"},
	Ending:  blueprint.Ending{Times: []string{"closed", "finished"}, States: map[string]bool{"open": true, "current": true, "done": false}},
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

		dayOrTime("due", "Due", ""),
		dayOrTime("deadline", "Deadline", "due, or the end of that day if due is 00:00; use it for time left"),
		dayOrTime("started", "Started", "the start date, which may lie ahead"),
		field("created", "Created", blueprint.Time, ""),
		field("modified", "Modified", blueprint.Time, "last edit of its own fields"),
		field("moved", "Moved", blueprint.Time, "when it entered its column or swimlane"),
		field("closed", "Closed", blueprint.Time, "null while open"),
		field("finished", "Finished", blueprint.Time, "when it became done; null until then"),

		field("open", "Open", blueprint.Bool, "not closed"),
		field("done", "Done", blueprint.Bool, "closed, or in a done column"),
		{Name: "overdue", Label: "Overdue", Type: blueprint.Bool, Expr: overdue,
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
		{Name: "dependents", Label: "Blocks", Type: listOf(Links), Expr: `links.filter(link, link.label == "blocks")`, OnDemand: true, Doc: `its "blocks" links`},
		onDemand("external_links", "External links", listOf(ExternalLinks), ""),
		onDemand("files", "Files", listOf(Files), ""),
		onDemand("custom", "Custom fields", blueprint.Map, `metadata, as text: custom["key"]. Costs a call for every task, so filter first`),
	},
}

var projectEntity = blueprint.Entity{
	Name:   Projects,
	Doc:    "The user's projects, archived ones too.",
	Naming: "name",
	Link:   "url",
	Brief:  []string{"name", "active", "start", "end"},
	Within: map[string]string{"project": "self == page.project"},
	Fields: []blueprint.Field{
		idField,
		nameField,
		markdown("description", "Description"),
		field("url", "Address", blueprint.Text, "its board"),
		field("identifier", "Identifier", blueprint.Text, "a short code"),
		field("active", "Active", blueprint.Bool, "not archived"),
		field("personal", "Personal", blueprint.Bool, ""),
		field("start", "Start", blueprint.Date, ""),
		field("end", "End", blueprint.Date, ""),
		field("modified", "Modified", blueprint.Time, "last change to it or its tasks"),
		field("owner", "Owner", blueprint.RefTo(Users), ""),
		field("role", "Role", blueprint.Text, "the user's: manager, member, viewer or a custom role's name"),
		field("editable", "Editable", blueprint.Bool, "the user may change its tasks through Graft"),
		// For offering actions, which must not hold a view back: true until the role is known to forbid them.
		{Name: "writable", Type: blueprint.Bool, Hidden: true},
	},
}

// ofProject completes an entity whose records are named parts of a project.
func ofProject(entity blueprint.Entity) blueprint.Entity {
	entity.Naming, entity.Parent, entity.Within = "name", "project", inProject
	entity.Fields = append([]blueprint.Field{idField, nameField, field("project", "Project", blueprint.RefTo(Projects), "")}, entity.Fields...)
	return entity
}

var columnEntity = ofProject(blueprint.Entity{
	Name:  Columns,
	Doc:   "The columns of each project's board.",
	Order: "position",
	Fields: []blueprint.Field{
		field("position", "Position", blueprint.Number, "from 1"),
		field("stage", "Stage", blueprint.Text, "as on tasks"),
		field("limit", "Limit", blueprint.Number, "the most open tasks it should hold; null for no limit"),
		field("done", "Done", blueprint.Bool, "its tasks count as done"),
		field("description", "Description", blueprint.Text, ""),
	},
})

var swimlaneEntity = ofProject(blueprint.Entity{
	Name: Swimlanes,
	Doc:  "The rows of each project's board.",
	Fields: []blueprint.Field{
		field("position", "Position", blueprint.Number, "from 1; 0 when not active"),
		field("active", "Active", blueprint.Bool, "shown on the board"),
		field("limit", "Limit", blueprint.Number, "null for no limit"),
		field("description", "Description", blueprint.Text, ""),
	},
})

var categoryEntity = ofProject(blueprint.Entity{
	Name: Categories,
	Doc:  "Each project's categories.",
	Fields: []blueprint.Field{
		field("description", "Description", blueprint.Text, ""),
	},
})

var userEntity = blueprint.Entity{
	Name:   Users,
	Doc:    "People who can be given tasks, and anyone else the data names, such as a former member who still owns some. Names are not unique.",
	Naming: "name",
	Handle: "username",
	Within: map[string]string{"project": "page.project in projects"},
	Fields: []blueprint.Field{
		idField,
		nameField,
		field("username", "Username", blueprint.Text, "null for a member with no tasks"),
		field("assignable", "Assignable", blueprint.Bool, "an active member or manager of some project read"),
		field("projects", "Projects", listOf(Projects), "where they are assignable or own tasks"),
		{Name: "assignable_in", Type: listOf(Projects), Hidden: true}, // for a draft, which must not give a task to just anyone
	},
}

// ofTask completes an entity whose records each belong to a task, which lists them under the entity's name.
func ofTask(entity blueprint.Entity) blueprint.Entity {
	entity.Link = "url"
	entity.Within = map[string]string{"project": "task.project == page.project", "task": "task == page.task"}
	entity.Owned = &blueprint.Ownership{Back: "task", List: entity.Name}
	entity.Fields = append([]blueprint.Field{idField, field("task", "Task", blueprint.RefTo(Tasks), "")}, entity.Fields...)
	return entity
}

var subtaskEntity = ofTask(blueprint.Entity{
	Name:   Subtasks,
	Doc:    "The steps of tasks. In a task's page, that task's. As with comments, links and files, a condition on task, such as task.open, saves calls.",
	Naming: "title",
	Brief:  []string{"title", "task", "owner", "status"},
	Fields: []blueprint.Field{
		field("title", "Title", blueprint.Text, ""),
		field("status", "Status", blueprint.Text, "todo, in_progress or done"),
		field("done", "Done", blueprint.Bool, ""),
		field("owner", "Owner", blueprint.RefTo(Users), ""),
		hours("estimated", "Estimated", "hours"),
		hours("spent", "Spent", "hours"),
		field("position", "Position", blueprint.Number, ""),
		field("url", "Address", blueprint.Text, "its task's page"),
	},
})

var commentEntity = ofTask(blueprint.Entity{
	Name:   Comments,
	Doc:    "The comments on tasks that the user may see. In a task's page, that task's.",
	Naming: "text",
	Brief:  []string{"task", "author", "created", "text"},
	Fields: []blueprint.Field{
		markdown("text", "Comment"),
		field("mentions", "Mentions", blueprint.ListOf(blueprint.Text), "the usernames that it names with @, as in me.username in mentions"),
		field("author", "Author", blueprint.RefTo(Users), ""),
		field("created", "Created", blueprint.Time, ""),
		field("modified", "Modified", blueprint.Time, ""),
		field("url", "Address", blueprint.Text, ""),
	},
})

// The fields from title on are those that Kanboard's task page shows of a linked task in any project.
var linkEntity = ofTask(blueprint.Entity{
	Name: Links,
	Doc: "Links between tasks, one record from each end: task, label, other. In a task's page, that task's. " +
		"The fields from title on describe the other task, and are known even when the user cannot open it.",
	Naming:  "title",
	Brief:   []string{"task", "label", "title", "column_name"},
	Outside: blueprint.Outside{For: Tasks, ID: "other_id", Place: "project_name", Done: "done"},
	Fields: []blueprint.Field{
		field("label", "Link", blueprint.Text, "relates to; blocks, is blocked by; duplicates, is duplicated by; "+
			"is a child of, is a parent of; targets milestone, is a milestone of; fixes, is fixed by"),
		field("other", "Linked task", blueprint.RefTo(Tasks), "null when the user cannot open it"),
		field("title", "Title", blueprint.Text, ""),
		{Name: "other_id", Label: "Linked task ID", Type: blueprint.Number, Format: "id"},
		field("url", "Address", blueprint.Text, ""),
		field("open", "Open", blueprint.Bool, ""),
		field("done", "Done", blueprint.Bool, ""),
		field("project_name", "Project", blueprint.Text, ""),
		field("column_name", "Column", blueprint.Text, ""),
		field("owner_name", "Owner", blueprint.Text, ""),
		hours("estimated", "Estimated", "hours"),
		hours("spent", "Spent", "hours"),
	},
})

var fileFields = []blueprint.Field{
	nameField,
	{Name: "size", Label: "Size", Type: blueprint.Number, Doc: "bytes", Format: "bytes"},
	field("image", "Image", blueprint.Bool, ""),
	field("created", "Uploaded", blueprint.Time, ""),
	field("creator", "Uploaded by", blueprint.RefTo(Users), ""),
	field("url", "Address", blueprint.Text, "Kanboard's own download link"),
}

var fileEntity = ofTask(blueprint.Entity{
	Name:     Files,
	Doc:      "The attachments of tasks. In a task's page, that task's.",
	Naming:   "name",
	Brief:    []string{"name", "task", "size", "created"},
	Contents: &blueprint.Contents{Size: "size", Holder: "task", Time: "created"},
	Fields:   fileFields,
})

var projectFileEntity = blueprint.Entity{
	Name: ProjectFiles, NameIsFree: true,
	Doc:    "The attachments of projects themselves.",
	Naming: "name", Link: "url", Within: inProject,
	Brief:    []string{"name", "project", "size", "created"},
	Contents: &blueprint.Contents{Size: "size", Holder: "project", Time: "created"},
	Fields:   append([]blueprint.Field{idField, field("project", "Project", blueprint.RefTo(Projects), "")}, fileFields...),
}

var externalLinkEntity = ofTask(blueprint.Entity{
	Name: ExternalLinks, NameIsFree: true,
	Doc:    "The addresses kept with tasks. In a task's page, that task's.",
	Naming: "title",
	Brief:  []string{"title", "task", "created"},
	Fields: []blueprint.Field{
		field("title", "Title", blueprint.Text, ""),
		field("url", "Address", blueprint.Text, "as someone typed it"),
		field("kind", "Type", blueprint.Text, "weblink, attachment, file or a plugin's own"),
		field("created", "Created", blueprint.Time, ""),
		field("creator", "Creator", blueprint.RefTo(Users), ""),
	},
})
