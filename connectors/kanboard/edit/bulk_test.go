package edit_test

import (
	"fmt"
	"slices"
	"testing"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine/table"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/xslices"
	"graft/review"
)

func TestManyChangesToOneTaskAndTheirUndo(t *testing.T) {
	r := onEither(t)
	task, subtask := r.fullTask(r.setScene())
	before := r.everything(task)
	done := r.apply(
		change("set_due", task, "date", "2027-04-01 08:00"), change("shift_due", task, "days", 2), change("reassign", task, "owner", sample.Zoe),
		change("add_tag", task, "tag", "one"), change("add_tag", task, "tag", "two"), change("remove_tag", task, "tag", "Old"),
		change("move_stage", task, "stage", "Ready"), change("move_swimlane", task, "swimlane", "Urgent"), change("move_stage", task, "stage", "Done"),
		change("set_subtask_status", subtask, "status", "done"), change("close", task))
	r.wantText(written(done.Items[1].Edits), "2027-04-01 08:00 UTC → Sat 2027-04-03 08:00")
	r.wantField(task, "date_due", unix("UTC", "2027-04-03 08:00"))
	r.wantText(r.everything(task)["tags"], "kept,one,two")
	r.undo(done)
	r.wantEverything(task, before, "after the undo")
}

func TestADroppedTagIsNotWrittenByTheNext(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Task", nil)
	shown := r.propose(change("add_tag", task, "tag", "dropped"), change("add_tag", task, "tag", "kept"))
	r.k.Call("setTaskTags", params{"project_id": r.p.ID, "task_id": task, "tags": []string{"Theirs"}})
	r.wantStates(r.confirm(shown, 1), review.Rejected, review.Applied)
	if got := r.everything(task)["tags"]; got != "Theirs,kept" {
		t.Errorf("the tags are %s", got)
	}
}

func TestAnAutomaticActionBetweenTwoChanges(t *testing.T) {
	r := onEither(t)
	r.automate("task.move.column", "TaskAssignSpecificUser", params{"column_id": r.p.Columns[1], "user_id": sample.Zoe})
	after := func(action string, pairs ...any) (int64, *review.Review) {
		task := r.p.AddTask("Task", nil)
		return task, r.confirm(r.propose(change("move_stage", task, "stage", "Ready"), change(action, task, pairs...)))
	}
	_, done := after("set_score", "score", 3)
	r.wantStates(done, review.Applied, review.Applied)
	r.wantText(written(done.Items[0].Others), "Owner: none → Zoë")

	_, done = after("reassign", "owner", sample.Zoe)
	r.wantStates(done, review.Applied, review.Applied)
	r.wantText(outcomes(done), "already so")

	// The owner agreed to replace nobody, not Zoë.
	task, done := after("reassign", "owner", sample.AlexKim)
	r.wantStates(done, review.Applied, review.Stale)
	r.wantField(task, "owner_id", sample.Zoe)
	renewed := r.ok(r.ledger.Renew(t.Context(), done.ID, done.Proposer))
	r.wantText(written(renewed.Items[0].Edits), "Zoë Müller-Ødegård → Alex Kim (#3)")
}

func TestATaskThatLeavesItsProjectTakesNoFurtherChange(t *testing.T) {
	r := onStandin(t)
	s, task := r.setScene(), r.p.AddTask("Task", nil)
	shown := r.propose(change("set_score", task, "score", 3), change("set_category", task, "category", s.bug))
	r.k.Standin.FailNextWrite(standin.Fault{AfterCommit: func() {
		r.k.Call("moveTaskToProject", params{"task_id": task, "project_id": sample.Website})
	}})
	done := r.confirm(shown)
	r.wantStates(done, review.Applied, review.Stale)
	r.wantText(written(done.Items[0].Others), "Project: "+r.p.Name+" → ")
}

func TestUndoIsRefusedWhereTheFieldHasMovedOn(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Task", nil)
	done := r.apply(change("reassign", task, "owner", sample.Zoe))
	r.k.Call("updateTask", params{"id": task, "owner_id": sample.AlexKim})
	_, err := r.ledger.Undo(t.Context(), done.ID, nil)
	r.wantProblem(err, "/changes/0", "has changed since")
}

func TestAFullReviewIsBuiltInFewCalls(t *testing.T) {
	r := newRig(t, kanboardtest.Standin(t, standin.Options{Data: standin.Sample(1500)}))
	var tasks []int64
	projects := map[int64]bool{}
	r.k.Standin.Edit(func(s *site.Site) {
		for id := int64(1); len(tasks) < review.MaxChanges; id++ {
			if task := s.Tasks.Get(id); !task.Closed {
				tasks, projects[task.ProjectID] = append(tasks, id), true
			}
		}
	})
	for _, c := range []blueprint.Change{change("reassign", 0, "owner", sample.Dana), change("close", 0), change("add_tag", 0, "tag", "Q2"), change("move_stage", 0, "stage", "Done")} {
		changes := slices.Repeat([]blueprint.Change{c}, len(tasks))
		for i, task := range tasks {
			changes[i].Record = blueprint.NumberID(task)
		}
		r.k.Standin.ResetLog()
		shown := r.propose(changes...)
		counts := r.k.Standin.Counts()
		t.Logf("%s: %d items in %d projects, %d calls", c.Action, shown.Total, len(projects), counts.Calls)
		if shown.Total < 100 || shown.Total+len(shown.Omitted) != review.MaxChanges || counts.Calls > 30+5*len(projects) {
			t.Errorf("%s: %d items for %v", c.Action, shown.Total, counts.ByMethod)
		}
	}
}

func TestIdsThatNameNothingAreFoundOutInFewCalls(t *testing.T) {
	r := onEither(t)
	archived := r.p.AddTask("Archived", nil)
	r.p.Manage("disableProject", nil)
	changes := []blueprint.Change{change("close", archived)}
	for id := int64(1); len(changes) < review.MaxChanges; id++ {
		changes = append(changes, change("close", 900_000+id))
	}
	if r.k.Standin != nil {
		r.k.Standin.ResetLog()
	}
	shown := r.propose(changes...)
	r.wantStates(shown, review.Pending)
	r.wantText(effects(shown.Items[0]), "archived")
	if r.k.Standin != nil && r.k.Standin.Counts().Requests > 30 {
		t.Errorf("it took %d requests", r.k.Standin.Counts().Requests)
	}
}

// A review of this size is planned from listings, and each item is then checked against getTask.
func TestABulkReviewIsAppliedWhole(t *testing.T) {
	r := onEither(t)
	var changes []blueprint.Change
	for i := range 27 {
		task := r.p.AddTask(fmt.Sprint("Task ", i), params{"tags": []string{"Old"}, "description": "<b>é</b>", "date_due": "2027-03-10 09:00"})
		r.k.Call("createSubtask", params{"task_id": task, "title": "Step", "status": i % 3, "time_estimated": 1.25})
		changes = append(changes, []blueprint.Change{change("close", task), change("remove_tag", task, "tag", "old"), change("set_estimated", task, "hours", 2)}[i/9])
	}
	r.apply(changes...)
}

func TestChoicesAreThoseValidForEveryRecord(t *testing.T) {
	r := onEither(t)
	s, other := r.setScene(), r.k.NewProject()
	other.Manage("createCategory", params{"name": "BUG"})
	other.Manage("removeProjectUser", params{"user_id": sample.Zoe})
	other.Manage("updateProject", params{"priority_start": 2, "priority_end": 9})
	r.k.Admin().Call("removeColumn", params{"column_id": other.Columns[1]})
	here, there := r.p.AddTask("Here", params{"tags": []string{"b", "A"}}), other.AddTask("There", params{"tags": []string{"a", "c"}})
	for _, c := range []struct {
		action, param string
		records       []int64
		want          string
	}{
		{"reassign", "owner", []int64{here, there, 987654}, "[{1 admin false} {3 Alex Kim (#3) false} {4 Alex Kim (#4) false} {2 Dana Whitfield false} {7 Seán O'Brien false}]"},
		{"set_category", "category", []int64{here}, fmt.Sprintf("[{%d Bug false} {%d Feature false}]", s.bug, s.feature)},
		{"set_category", "category", []int64{here, there}, "[{Bug Bug false}]"},
		{"move_stage", "stage", []int64{here, there}, "[{Backlog Backlog false} {Work in progress Work in progress false} {Done Done false}]"},
		{"set_priority", "priority", []int64{here, there}, "[{2 2 false} {3 3 false}]"},
		{"remove_tag", "tag", []int64{here, there}, "[{A A false} {b b false} {c c false}]"},
		{"create_task", "swimlane", []int64{r.p.ID}, fmt.Sprintf("[{%d Default swimlane false} {%d Urgent false}]", r.p.Swimlane, s.lane)},
		{"set_subtask_status", "status", nil, "[{todo To do true} {in_progress In progress true} {done Done true}]"},
	} {
		got, err := r.writer.Choices(t.Context(), c.action, c.param, xslices.Map(c.records, blueprint.NumberID))
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s %s: got %v, %v; want %s", c.action, c.param, got, err, c.want)
		}
	}
	for _, param := range []string{"title", "owner"} {
		if got, err := r.writer.Choices(t.Context(), "create_task", param, []blueprint.ID{blueprint.NumberID(sample.ViewOnly)}); err == nil {
			t.Errorf("a viewer is offered %v", got)
		}
	}
}

func TestNamesakesAreToldApartAsInAFeature(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Task", params{"owner_id": 3})
	r.p.AddTask("Other", params{"owner_id": 4})
	need := connectors.Need{Fields: []table.FieldName{{Entity: "open_tasks", Field: "owner"}}}
	if err := r.source.Sync(t.Context(), need, connectors.Recent); err != nil {
		t.Fatal(err)
	}
	r.wantText(fmt.Sprint(must(r.writer.Choices(t.Context(), "reassign", "owner", []blueprint.ID{blueprint.NumberID(task)}))), "4 Alex Kim (akim2)")
	r.wantText(written(r.propose(change("reassign", task, "owner", 4.0)).Items[0].Edits), "Alex Kim (alex.kim) → Alex Kim (akim2)")
}
