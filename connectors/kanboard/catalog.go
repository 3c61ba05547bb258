package kanboard

import (
	"embed"

	"graft/blueprint"
	"graft/connectors"
)

//go:embed overview.json
var overview []byte

//go:embed templates/*.json
var templateFiles embed.FS

var templates = connectors.Templates(templateFiles)

// The entities.
const (
	Tasks      = "tasks"
	OpenTasks  = "open_tasks"
	Projects   = "projects"
	Columns    = "columns"
	Swimlanes  = "swimlanes"
	Categories = "categories"
	Users      = "users"
	Subtasks   = "subtasks"
	Comments   = "comments"
	Links      = "links"
	Files      = "files"
)

// Catalog is all that a blueprint may refer to in Kanboard.
func Catalog() *blueprint.Catalog {
	return &blueprint.Catalog{
		App:   "kanboard",
		Title: "Kanboard",
		Entities: []blueprint.Entity{
			taskEntity, openTaskEntity, projectEntity, columnEntity, swimlaneEntity, categoryEntity, userEntity,
			subtaskEntity, commentEntity, linkEntity, fileEntity,
		},
		People:    Users,
		Page:      map[string]string{"project": Projects, "task": Tasks},
		Places:    Places,
		Cards:     Cards,
		Overview:  overview,
		Templates: templates,
		Example:   "release-room",
		Gaps:      gaps,
		Actions:   actionTypes(),
	}
}

var gaps = []string{
	"Column history: only a task's latest move (moved) is known. No cumulative flow, past column counts or time spent in earlier columns.",
	"Earlier values of any field, who changed it, and deleted tasks. Past counts can use only created, started and finished.",
	"Dated time entries: spent is a running total. No timesheets, and no hours per day, week or person who logged them.",
	"User groups and their members, which only administrators can list.",
	"The contents of files: Graft lists attachments, and cannot download, preview or archive them.",
	"External links (only their count), project attachments, automatic actions, and plugins' own data.",
	"Projects that the user is not a member of, or holds a custom role in: Kanboard's API refuses them.",
}

func field(name, label string, kind blueprint.Type, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc}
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
