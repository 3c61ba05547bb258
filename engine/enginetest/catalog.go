// Package enginetest is a small made-up app for tests of the engine and the renderer.
package enginetest

import "graft/blueprint"

// App is the made-up app's name in a blueprint.
const App = "tracker"

// Catalog describes the made-up app.
func Catalog() *blueprint.Catalog {
	return &blueprint.Catalog{
		App: App, Title: "Tracker", People: "users",
		Entities: entities(), Actions: actions(),
		Page: map[string]string{"project": "projects", "task": "tasks"},
		Places: []blueprint.Place{
			{Name: "page"},
			{Name: "project_tab", Page: []string{"project"}},
			{Name: "task_page", Page: []string{"project", "task"}},
		},
		Cards: &blueprint.Cards{Place: "board", Entity: "tasks", Column: "column", Shown: "open"},
	}
}

func entities() []blueprint.Entity {
	id, name := field("id", "ID", blueprint.Number), field("name", "Name", blueprint.Text)
	title, url := field("title", "Title", blueprint.Text), field("url", "Address", blueprint.Text)
	project := field("project", "Project", blueprint.RefTo("projects"))
	inProject := map[string]string{"project": "project == page.project"}
	return []blueprint.Entity{
		{Name: "users", Naming: "name", Handle: "username", Fields: []blueprint.Field{id, name, field("username", "Username", blueprint.Text)}},
		{Name: "projects", Naming: "name", Link: "url", Fields: []blueprint.Field{id, name, url}},
		{Name: "columns", Naming: "name", Order: "id", Parent: "project", Within: inProject, Fields: []blueprint.Field{id, name, project}},
		{Name: "open_tasks", Subset: &blueprint.Subset{Of: "tasks", Where: "open"}},
		{Name: "tasks", Naming: "title", Link: "url", Within: inProject, Brief: []string{"title", "project", "owner", "due"}, Fields: []blueprint.Field{
			id, title, url, project,
			field("description", "Description", blueprint.Text),
			field("column", "Column", blueprint.RefTo("columns")),
			field("owner", "Owner", blueprint.RefTo("users")),
			field("score", "Points", blueprint.Number),
			{Name: "spent", Label: "Spent", Type: blueprint.Number, Format: "hours"},
			field("started", "Started", blueprint.Time),
			field("due", "Due", blueprint.Time),
			field("open", "Open", blueprint.Bool),
			{Name: "overdue", Label: "Overdue", Type: blueprint.Bool, Expr: "open && due != null && due < now"},
			field("tags", "Tags", blueprint.ListOf(blueprint.Text)),
			field("depends_on", "Depends on", blueprint.ListOf(blueprint.RefTo("tasks"))),
			{Name: "subtasks", Label: "Subtasks", Type: blueprint.ListOf(blueprint.RefTo("subtasks")), OnDemand: true},
		}},
		{Name: "subtasks", Naming: "title", Owned: &blueprint.Ownership{Back: "task", List: "subtasks"}, Fields: []blueprint.Field{
			id, title, field("task", "Task", blueprint.RefTo("tasks")), field("done", "Done", blueprint.Bool),
		}},
	}
}

func field(name, label string, t blueprint.Type) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: t}
}

func actions() []blueprint.ActionType {
	onTask := func(name, label string, params ...blueprint.Param) blueprint.ActionType {
		return blueprint.ActionType{Name: name, Label: label, Entity: "tasks", Key: "task", Allowed: "open", Params: params}
	}
	return []blueprint.ActionType{
		onTask("reassign", "Reassign", blueprint.Param{Name: "owner", Label: "Owner", Type: blueprint.RefTo("users"), Edits: "owner", Clearable: true, Listed: true}),
		onTask("set_due", "Set due date", blueprint.Param{Name: "date", Label: "Due", Type: blueprint.Time, Edits: "due", Clearable: true}),
		onTask("set_start", "Set start date", blueprint.Param{Name: "date", Label: "Start", Type: blueprint.Time, Edits: "started", Clearable: true}),
		onTask("set_score", "Set points", blueprint.Param{Name: "score", Label: "Points", Type: blueprint.Number, Edits: "score"}),
		onTask("move", "Move", blueprint.Param{Name: "column", Label: "Column", Type: blueprint.RefTo("columns"), Edits: "column", Listed: true}),
		onTask("close", "Close"),
	}
}
