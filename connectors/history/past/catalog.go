package past

import (
	"cmp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/history"
)

// The entities that history adds to a catalog. A blueprint cannot name the last two.
const (
	Events      = "events"
	Stays       = "stays"
	TimeEntries = "time_entries"
	pastEntity  = "past tasks"
	stayParts   = "parts of stays"
)

// The names that every app with a history gives its tasks and their fields.
const (
	tasksEntity   = "tasks"
	titleField    = "title"
	projectField  = "project"
	columnField   = "column"
	stageField    = "stage"
	swimlaneField = "swimlane"
	openField     = "open"
	doneField     = "done"
	dueField      = "due"
	spentField    = "spent"
	createdField  = "created"
	closedField   = "closed"
	movedField    = "moved"
	finishedField = "finished"
	tagsField     = "tags"
	positionField = "position"
	taskField     = "task"
	taskIDField   = "task_id"
	beganField    = "began"
	backField     = "times_back"
	slippedField  = "times_slipped"
)

// sides are the two values of a change.
var sides = []string{"before", "after"}

// flowFields are what tasks gain.
var flowFields = []blueprint.Field{
	{Name: beganField, Label: "Began", Type: blueprint.Time, Recorded: true, Doc: "when it first left its board's first column"},
	{Name: "cycle_days", Label: "Cycle time", Type: blueprint.Number, Recorded: true, Format: "days", Doc: "from began to finished",
		Expr: "began <= finished ? hours_between(began, finished) / 24 : null"},
	{Name: backField, Label: "Moves back", Type: blueprint.Number, Recorded: true, Doc: "moves to an earlier column"},
	{Name: slippedField, Label: "Times slipped", Type: blueprint.Number, Recorded: true,
		Doc: "times that due was put later; these four are null where history cannot tell"},
}

// Declare adds history to the catalog of an app that has tasks with at least a title, a project, a column, open and finished.
// Its columns have a position, a stage and done. If it has time entries of its own, history adds none.
// kept and private are as in blueprint.History. derived has an expression for each other field that follows from the kept ones.
func Declare(catalog *blueprint.Catalog, kept, private []string, derived map[string]string) *blueprint.Catalog {
	tasks, _ := catalog.Entity(tasksEntity)
	tasks.Fields = slices.Concat(tasks.Fields, flowFields)
	d := declaration{tasks: *tasks, kept: kept, people: catalog.People}
	catalog.History = &blueprint.History{Of: tasksEntity, Past: d.past(derived), Kept: kept, Private: private,
		Present: taskField, PresentID: taskIDField, Created: createdField, Project: projectField, Place: columnField}
	catalog.Entities = append(catalog.Entities, d.events(), d.stays(derived))
	if _, own := catalog.Entity(TimeEntries); !own {
		catalog.Entities = append(catalog.Entities, d.timeEntries())
	}
	return catalog
}

type declaration struct {
	tasks  blueprint.Entity
	kept   []string
	people string
}

func field(name, label string, kind blueprint.Type, doc string) blueprint.Field {
	return blueprint.Field{Name: name, Label: label, Type: kind, Doc: doc}
}

// like lists those of some fields that tasks have, without their notes.
func (d declaration) like(names ...string) (fields []blueprint.Field) {
	for _, name := range names {
		if same, ok := d.tasks.Field(name); ok {
			fields = append(fields, blueprint.Field{Name: name, Label: same.Label, Type: same.Type, Format: same.Format})
		}
	}
	return fields
}

// presentTask is the fields that lead from a row of history to its task.
func (d declaration) presentTask() []blueprint.Field {
	return []blueprint.Field{
		field(taskField, "Task", blueprint.RefTo(tasksEntity), "null once it is deleted"),
		{Name: d.tasks.Link, Label: "Address", Type: blueprint.Text, Expr: taskField + "." + d.tasks.Link},
	}
}

func (d declaration) past(derived map[string]string) blueprint.Entity {
	past := blueprint.Entity{Name: pastEntity, Naming: titleField, Link: d.tasks.Link, Brief: d.tasks.Brief}
	worked := []string{"id", createdField, closedField, movedField, finishedField}
	for _, f := range d.tasks.Fields {
		if derived[f.Name] != "" {
			f.Expr = derived[f.Name]
		} else if !f.Recorded && !slices.Contains(d.kept, f.Name) && !slices.Contains(worked, f.Name) {
			continue
		}
		f.OnDemand = false
		past.Fields = append(past.Fields, f)
	}
	past.Fields = append(past.Fields, d.presentTask()...)
	return past
}

// ofTask completes an entity whose records each tell of one task.
func (d declaration) ofTask(entity blueprint.Entity) blueprint.Entity {
	taskID := d.like("id")[0]
	taskID.Name, taskID.Label = taskIDField, "Task ID"
	entity.Naming, entity.Link = titleField, d.tasks.Link
	entity.Within = map[string]string{"project": cmp.Or(d.tasks.Within["project"], "project == page.project") + " || page.task != null", "task": "task == page.task"}
	entity.Fields = slices.Concat([]blueprint.Field{{Name: "id", Label: "ID", Type: blueprint.Number, Format: "id"}, taskID},
		d.like(titleField, projectField), d.presentTask(), entity.Fields)
	return entity
}

func (d declaration) events() blueprint.Entity {
	fields := []blueprint.Field{
		field("at", "When", blueprint.Time, ""),
		field("exact", "Exact", blueprint.Bool, "false if at is only when it was noticed"),
		field("earliest", "Earliest", blueprint.Time, "the change lies between this and at"),
		field("kind", "Event", blueprint.Text, "created, changed, closed, reopened, deleted or commented"),
		field("field", "Field", blueprint.Text, "what changed: "+strings.Join(d.kept, ", ")),
		field("by", "By", blueprint.RefTo(d.people), "null if unknown"),
		field("before", "Before", blueprint.Text, "as text; the before_ and after_ fields hold the same by type"),
		field("after", "After", blueprint.Text, ""),
		field("before_known", "Before known", blueprint.Bool, "false if before is null only because it is not known"),
		field("backwards", "Backwards", blueprint.Bool, "a move to an earlier column"),
		field("slipped", "Slipped", blueprint.Bool, "due was put later"),
	}
	var typed []blueprint.Field
	for _, form := range d.typedForms() {
		typed = append(typed, field("before_"+form.Name, "Before", form.Type, ""), field("after_"+form.Name, "After", form.Type, ""))
	}
	typed = append(typed, blueprint.Field{Name: "before_stage", Label: "Before", Type: blueprint.Text, Expr: "before_column.stage"},
		blueprint.Field{Name: "after_stage", Label: "After", Type: blueprint.Text, Expr: "after_column.stage"})
	if slices.Contains(d.kept, tagsField) {
		texts := blueprint.ListOf(blueprint.Text)
		typed = append(typed, field("added", "Added", texts, "tags"), field("removed", "Removed", texts, "tags"))
	}
	for _, f := range typed {
		f.Recorded = true // so that a table has them only if it names them
		fields = append(fields, f)
	}
	return d.ofTask(blueprint.Entity{
		Name:   Events,
		Doc:    "A row for each change of one field of a task, oldest first. Deleted tasks too. In a task's page, that task's.",
		Brief:  []string{"at", titleField, "kind", "field", "before", "after", "by", "exact"},
		Fields: fields,
		Recorded: &blueprint.Recorded{Times: []string{"at"}, Field: "field", Kind: "kind",
			Kinds: map[string]string{string(history.Closed): openField, string(history.Reopened): openField, "backwards": columnField, "slipped": dueField}},
	})
}

// typedForms lists the types in which the values of changes are also given.
func (d declaration) typedForms() (forms []blueprint.Field) {
	for _, f := range d.like(d.kept...) {
		form := blueprint.Field{Name: formOf(f, d.people), Type: f.Type}
		if form.Name != "" && !slices.ContainsFunc(forms, func(other blueprint.Field) bool { return other.Name == form.Name }) {
			forms = append(forms, form)
		}
	}
	return forms
}

// formOf names the typed form of a field's changes, if they have one.
func formOf(f blueprint.Field, people string) string {
	switch {
	case f.Type.Kind == blueprint.KindRef && f.Type.Entity == people:
		return "user"
	case f.Type.Kind == blueprint.KindRef:
		return f.Name
	case f.Type.Kind == blueprint.KindNumber, f.Type.Kind == blueprint.KindTime:
		return string(f.Type.Kind)
	}
	return ""
}

// The fields of stays that only serve others.
const (
	seenField      = "seen_entering"
	untilField     = "counted_until"
	partStartField = "part_start"
	partEndField   = "part_end"
)

// stays has a task's lane under both names, where swimlane only stands for another kept field.
func (d declaration) stays(derived map[string]string) blueprint.Entity {
	lanes := d.like(swimlaneField, derived[swimlaneField])
	if len(lanes) > 1 {
		lanes[0].Expr = lanes[1].Name
	}
	fields := slices.Concat(d.like(columnField), lanes, d.like(openField), []blueprint.Field{
		{Name: stageField, Label: "Stage", Type: blueprint.Text, Expr: "column.stage"},
		{Name: doneField, Label: "Done", Type: blueprint.Bool, Expr: "!open || column.done"},
		field("entered", "Entered", blueprint.Time, "if it was there before history begins, when it last moved"),
		field("left", "Left", blueprint.Time, "null while it is there, even if closed"),
		{Name: "hours", Label: "Hours", Type: blueprint.Number, Format: "hours", Doc: "until it left, was last closed, or now",
			Expr: seenField + " ? hours_between(entered, coalesce(" + untilField + ", now)) : null"},
		field("exact", "Exact", blueprint.Bool, "false if entered or left is only when it was noticed, or history has a gap between them"),
		{Name: seenField, Type: blueprint.Bool, Hidden: true},
		{Name: untilField, Type: blueprint.Time, Hidden: true},
	})
	stays := d.ofTask(blueprint.Entity{
		Name: Stays,
		Doc: "A row for each time that a task was in a column. Its swimlane, open and done are the last that it had there, " +
			"but under as_of from entered to left they are those of each period. In a task's page, that task's.",
		Brief: []string{titleField, columnField, "entered", "left", "hours"}, Fields: fields, Ending: blueprint.Ending{Times: []string{"left", partEndField}},
		Recorded: &blueprint.Recorded{Times: []string{"entered", "left"}, Watched: columnField},
	})
	parts := stays
	parts.Name, parts.Recorded = stayParts, &blueprint.Recorded{Times: []string{"entered", "left", partStartField, partEndField}, Watched: columnField}
	parts.Fields = slices.Concat(stays.Fields, []blueprint.Field{
		{Name: partStartField, Type: blueprint.Time, Hidden: true}, {Name: partEndField, Type: blueprint.Time, Hidden: true},
	})
	stays.Recorded.Parts = &parts
	return stays
}

func (d declaration) timeEntries() blueprint.Entity {
	return d.ofTask(blueprint.Entity{
		Name:  TimeEntries,
		Doc:   "Hours logged on tasks, with a date. In a task's page, that task's.",
		Brief: []string{"at", titleField, "user", "hours", "exact"},
		Fields: []blueprint.Field{
			field("user", "Person", blueprint.RefTo(d.people), "null if unknown"),
			field("at", "When", blueprint.Time, ""),
			{Name: "hours", Label: "Hours", Type: blueprint.Number, Format: "hours"},
			field("exact", "Exact", blueprint.Bool, "false if it is only a change of the task's spent, noticed then"),
		},
		Recorded: &blueprint.Recorded{Times: []string{"at"}, Watched: spentField, Imported: true},
	})
}
