package edit_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/review"
)

// scenery is what the examples need in a project.
type scenery struct{ bug, feature, lane, other int64 }

func (r *rig) setScene() scenery {
	return scenery{
		bug:     r.p.Manage("createCategory", params{"name": "Bug"}).Int(),
		feature: r.p.Manage("createCategory", params{"name": "Feature"}).Int(),
		lane:    r.p.Manage("addSwimlane", params{"name": "Urgent"}).Int(),
		other:   r.p.AddTask("Other", nil),
	}
}

// fullTask has something in every field, so that a write that clears one is noticed.
func (r *rig) fullTask(s scenery) (task, subtask int64) {
	task = r.p.AddTask("Full", params{
		"description": "Long\ntext", "owner_id": sample.Dana, "date_started": "2027-03-01 09:30", "date_due": "2027-03-20 11:15",
		"category_id": s.bug, "priority": 1, "score": 5, "color_id": "blue", "reference": "REF-1", "tags": []string{"Old", "kept"},
	})
	subtask = r.k.Call("createSubtask", params{"task_id": task, "title": "Step", "time_estimated": 4, "time_spent": 1.5}).Int()
	r.k.Call("saveTaskMetadata", params{"task_id": task, "values": params{"country": "FR"}})
	return task, subtask
}

// example is one action on a full task.
type example struct {
	change blueprint.Change
	shown  string
	// sets holds all that must differ afterwards, nil for what goes; stays, what an undo leaves.
	sets, stays map[string]any
}

func (r *rig) examples(s scenery) []example {
	type set = map[string]any
	at := func(wall string) int64 { return unix("UTC", wall) }
	const start, due = "Start: Mon 2027-03-01 09:30 UTC → ", "Due: Sat 2027-03-20 11:15 UTC → "
	return []example{
		{change("reassign", 0, "owner", sample.Zoe), "Owner: Dana Whitfield → Zoë Müller-Ødegård", set{"owner_id": sample.Zoe}, nil},
		{change("reassign", 0, "owner", nil), "Owner: Dana Whitfield → none", set{"owner_id": 0}, nil},
		{change("set_due", 0, "date", "2027-03-10"), due + "Wed 2027-03-10 17:00 UTC", set{"date_due": at("2027-03-10 17:00")}, nil},
		{change("set_due", 0, "date", nil), due + "none", set{"date_due": 0}, nil},
		{change("shift_due", 0, "days", 12), due + "Thu 2027-04-01 11:15 UTC", set{"date_due": at("2027-04-01 11:15")}, nil},
		{change("clear_due", 0), due + "none", set{"date_due": 0}, nil},
		{change("set_start", 0, "date", "2027-03-02T10:00:30+02:00"), start + "Tue 2027-03-02 08:00 UTC", set{"date_started": at("2027-03-02 08:00")}, nil},
		{change("shift_start", 0, "days", -1), start + "Sun 2027-02-28 09:30 UTC", set{"date_started": at("2027-02-28 09:30")}, nil},
		{change("clear_start", 0), start + "none", set{"date_started": 0}, nil},
		{change("shift_dates", 0, "days", 30), start + "Wed 2027-03-31 09:30 UTC; " + due + "Mon 2027-04-19 11:15 UTC",
			set{"date_started": at("2027-03-31 09:30"), "date_due": at("2027-04-19 11:15")}, nil},
		{change("set_dates", 0, "start", nil, "due", "2027-05-01 08:00"), start + "none; " + due + "Sat 2027-05-01 08:00 UTC",
			set{"date_started": 0, "date_due": at("2027-05-01 08:00")}, nil},
		{change("set_priority", 0, "priority", 0), "Priority: 1 → 0", set{"priority": 0}, nil},
		{change("set_score", 0, "score", math.Copysign(0, -1)), "Points: 5 → 0", set{"score": 0}, nil},
		{change("set_color", 0, "color", "Deep Orange"), "Colour: Blue → Deep orange", set{"color_id": "deep_orange"}, nil},
		{change("set_category", 0, "category", "feature"), "Category: Bug → Feature", set{"category_id": s.feature}, nil},
		{change("set_category", 0, "category", nil), "Category: Bug → none", set{"category_id": 0}, nil},
		{change("set_title", 0, "title", ` <b>"Ship"</b> 🚀 `), `Title: Full → <b>"Ship"</b> 🚀`, set{"title": `<b>"Ship"</b> 🚀`}, nil},
		{change("set_estimated", 0, "hours", 2.25), "Hours estimated: 4 → 2.25", set{"time_estimated": 2.25}, nil},
		{change("set_spent", 0, "hours", 0), "Hours spent: 1.5 → 0", set{"time_spent": 0}, nil},
		{change("move_column", 0, "column", map[string]any{"id": r.p.Columns[1], "name": "Ready"}), "Column: Backlog → Ready", set{"column_id": r.p.Columns[1]}, nil},
		{change("move_stage", 0, "stage", "DONE"), "Column: Backlog → Done", set{"column_id": r.p.Columns[3]}, nil},
		{change("move_swimlane", 0, "swimlane", s.lane), "Swimlane: Default swimlane → Urgent", set{"swimlane_id": s.lane}, nil},
		{change("close", 0), "Status: Open → Closed", set{"is_active": 0, "subtask Step": 2}, set{"subtask Step": 2}},
		{change("reopen", 0), "Status: Closed → Open", set{"is_active": 1}, nil},
		{change("add_tag", 0, "tag", "New"), "Tag: none → New", set{"tags": "New,Old,kept"}, nil},
		{change("remove_tag", 0, "tag", "old"), "Tag: Old → none", set{"tags": "kept"}, nil},
		{change("set_custom", 0, "name", "progress", "value", 40), "Custom field progress: none → 40", set{"custom progress": 40}, nil},
		{change("set_custom", 0, "name", "country", "value", nil), "Custom field country: FR → none", set{"custom country": nil}, nil},
		{change("set_subtask_status", 0, "status", "in_progress"), "Status: To do → In progress", set{"subtask Step": 1}, nil},
		{change("set_subtask_title", 0, "title", "Leap"), "Title: Step → Leap", set{"subtask Step": nil, "subtask Leap": 0, "subtasks": "Leap, 0, 4, 1.5;"}, nil},
		{change("set_subtask_owner", 0, "owner", sample.Zoe), "Owner: none → Zoë Müller-Ødegård", set{"subtasks": fmt.Sprintf("Step, %d, 4, 1.5;", sample.Zoe)}, nil},
		{change("set_subtask_estimated", 0, "hours", 0), "Hours estimated: 4 → 0", set{"subtasks": "Step, 0, 0, 1.5;", "time_estimated": 0}, nil},
		{change("set_subtask_spent", 0, "hours", 2.5), "Hours spent: 1.5 → 2.5", set{"subtasks": "Step, 0, 4, 2.5;", "time_spent": 2.5}, nil},
		{change("create_subtask", 0, "title", "Next", "owner", sample.Dana, "estimated", 2), "Subtask: none → Next; Owner: none → Dana Whitfield; Hours estimated: none → 2",
			set{"subtask Next": 0, "subtasks": fmt.Sprintf("Step, 0, 4, 1.5;Next, %d, 2, 0;", sample.Dana), "time_estimated": 6}, nil},
		{change("add_link", 0, "label", "Is blocked by", "other", s.other), fmt.Sprintf("is blocked by: none → #%d “Other”", s.other), set{"link is blocked by": "Other"}, nil},
		{change("remove_link", 0), fmt.Sprintf("blocks: #%d “Other” → none", s.other), set{"link blocks": nil}, nil},
		{change("set_description", 0, "description", "Long\n\n story "), "Description: Long\ntext → Long\n\n story ", set{"description": "Long\n\n story "}, nil},
		{change("set_description", 0, "description", nil), "Description: Long\ntext → none", set{"description": ""}, nil},
		{change("comment", 0, "text", "Two\nlines"), "Comment: none → Two\nlines", set{"comments": "Two\nlines"}, nil},
	}
}

// stage gives an example a task of its own.
func (r *rig) stage(s scenery, e example) (task int64, c blueprint.Change) {
	task, subtask := r.fullTask(s)
	c = e.change
	c.Record = blueprint.NumberID(task)
	switch c.Action {
	case "remove_link":
		c.Record = blueprint.NumberID(r.k.Call("createTaskLink", params{"task_id": task, "opposite_task_id": s.other, "link_id": 2}).Int())
	case "set_subtask_status", "set_subtask_title", "set_subtask_owner", "set_subtask_estimated", "set_subtask_spent":
		c.Record = blueprint.NumberID(subtask)
	case "reopen":
		r.k.Call("closeTask", params{"task_id": task})
	}
	return task, c
}

func with(held map[string]string, changes ...map[string]any) map[string]string {
	held = maps.Clone(held)
	for _, change := range changes {
		for name, value := range change {
			held[name] = fmt.Sprint(value)
			if value == nil {
				delete(held, name)
			}
		}
	}
	return held
}

func (r *rig) wantEverything(task int64, want map[string]string, when string) {
	r.Helper()
	if diff := cmp.Diff(want, r.everything(task)); diff != "" {
		r.Errorf("%s (-want +got):\n%s", when, diff)
	}
}

func (r *rig) wantSame(got, want map[string]string) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryActionHasAnExample(t *testing.T) {
	examples := onStandin(t).examples(scenery{})
	for _, action := range kanboard.Catalog().Actions {
		if wideTrials[action.Name] == nil && !slices.ContainsFunc(examples, func(e example) bool { return e.change.Action == action.Name }) {
			t.Errorf("%s has none", action.Name)
		}
	}
}

func TestEveryActionAndItsUndoChangeNothingElse(t *testing.T) {
	t.Run("numbers", func(t *testing.T) { everyAction(onEither(t)) })
	t.Run("strings", func(t *testing.T) {
		everyAction(newRig(t, kanboardtest.Standin(t, standin.Options{Dialect: api.Strings})))
	})
	t.Run("booleans", func(t *testing.T) {
		everyAction(newRig(t, kanboardtest.Standin(t, standin.Options{Dialect: api.Booleans})))
	})
}

func everyAction(r *rig) {
	s := r.setScene()
	for _, e := range r.examples(s) {
		task, c := r.stage(s, e)
		before := r.everything(task)
		shown := r.propose(c)
		if got := written(shown.Items[0].Edits); got != e.shown {
			r.Errorf("%s is shown as %q, want %q", c.Action, got, e.shown)
		}
		r.wantEverything(task, before, "after proposing "+c.Action)
		done := r.confirm(shown)
		r.wantStates(done, review.Applied)
		r.wantEverything(task, with(before, e.sets), "after "+c.Action)
		if undoable := c.Action != "comment"; shown.Items[0].Undoable != undoable {
			r.Errorf("%s: undoable is not %v: %+v", c.Action, undoable, shown.Items[0].UndoNote)
		} else if undoable {
			r.undo(done)
			r.wantEverything(task, with(before, e.stays), "after undoing "+c.Action)
		}
	}
}

// The project recolours a task at any update, and when it goes to Zoë or to Done.
func TestEveryActionAndItsUndoBesideAutomaticActions(t *testing.T) {
	r := onEither(t)
	s := r.setScene()
	examples := slices.DeleteFunc(r.examples(s), func(e example) bool { return e.change.Action == "set_color" })
	tasks := make([]int64, len(examples))
	for i := range examples {
		tasks[i], examples[i].change = r.stage(s, examples[i])
	}
	r.automate("task.create_update", "TaskAssignColorCategory", params{"category_id": s.bug, "color_id": "red"})
	r.automate("task.assignee_change", "TaskAssignColorUser", params{"user_id": sample.Zoe, "color_id": "red"})
	r.automate("task.move.column", "TaskAssignColorColumn", params{"column_id": r.p.Columns[3], "color_id": "red"})
	recoloured := 0
	for i, e := range examples {
		before := r.everything(tasks[i])
		done := r.apply(e.change)
		automatic := colourIn(done)
		recoloured += len(automatic)
		r.wantEverything(tasks[i], with(before, e.sets, automatic), "after "+e.change.Action)
		if done.Items[0].Undoable {
			r.wantEverything(tasks[i], with(before, e.stays, automatic, colourIn(r.undo(done))), "after undoing "+e.change.Action)
		}
	}
	if recoloured < 12 {
		t.Errorf("only %d receipts name the automatic change", recoloured)
	}
}

// colourIn is the automatic change that a receipt names, if any.
func colourIn(done *review.Review) map[string]any {
	if written(done.Items[0].Others) == "Colour: Blue → Red" {
		return map[string]any{"color_id": "red"}
	}
	return nil
}

func TestCreatingATask(t *testing.T) {
	r := onEither(t)
	s := r.setScene()
	r.automate("task.create", "TaskAssignColorUser", params{"user_id": sample.Zoe, "color_id": "red"})
	done := r.apply(
		change("create_task", r.p.ID, "title", "Plan", "description", "Why\nand how", "owner", sample.Zoe, "due", "2027-03-10",
			"column", "ready", "swimlane", s.lane, "category", "Bug", "priority", 2, "color", "green"),
		change("create_task", r.p.ID, "title", "Plan", "owner", nil, "due", ""))
	full, bare := done.Items[0], done.Items[1]
	for name, want := range map[string]any{"title": "Plan", "description": "Why\nand how", "owner_id": sample.Zoe, "creator_id": sample.Dana,
		"date_due": unix("UTC", "2027-03-10 17:00"), "column_id": r.p.Columns[1], "swimlane_id": s.lane, "category_id": s.bug, "priority": 2} {
		r.wantField(full.Made.ID.Number(), name, want)
	}
	r.wantText(written(full.Others), "Colour: Green → Red")
	r.wantField(bare.Made.ID.Number(), "column_id", r.p.Columns[0])
	if n := len(r.k.Call("getAllTasks", params{"project_id": r.p.ID}).List()); n != 3 || full.Undoable || full.UndoNote == nil {
		t.Errorf("%d tasks; undoable %v, %v", n, full.Undoable, full.UndoNote)
	}
}
