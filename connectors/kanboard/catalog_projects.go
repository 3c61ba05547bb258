package kanboard

import "graft/blueprint"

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
		field("role", "Role", blueprint.Text, "the user's: manager, member or viewer"),
		field("editable", "Editable", blueprint.Bool, "the user may change its tasks"),
		// For offering actions, which must not hold a view back: true until the role is known to be viewer.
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
	},
}
