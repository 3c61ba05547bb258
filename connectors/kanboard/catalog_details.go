package kanboard

import "graft/blueprint"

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
	Naming: "title",
	Brief:  []string{"task", "label", "title", "column_name"},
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

var fileEntity = ofTask(blueprint.Entity{
	Name:   Files,
	Doc:    "The attachments of tasks. In a task's page, that task's.",
	Naming: "name",
	Brief:  []string{"name", "task", "size", "created"},
	Fields: []blueprint.Field{
		nameField,
		{Name: "size", Label: "Size", Type: blueprint.Number, Doc: "bytes", Format: "bytes"},
		field("image", "Image", blueprint.Bool, ""),
		field("created", "Uploaded", blueprint.Time, ""),
		field("creator", "Uploaded by", blueprint.RefTo(Users), ""),
		field("url", "Address", blueprint.Text, "Kanboard's own download link"),
	},
})
