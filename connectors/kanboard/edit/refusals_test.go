package edit_test

import (
	"errors"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
	"graft/review"
)

func TestWhatKanboardWouldNotCheckIsRefusedWithItsPath(t *testing.T) {
	r := onEither(t)
	s := r.setScene()
	task, subtask := r.fullTask(s)
	bare := r.p.AddTask("Bare", params{"tags": []string{"a-b"}})
	other := r.k.NewProject()
	foreign := other.Manage("createCategory", params{"name": "Theirs"}).Int()
	r.p.Manage("disableSwimlane", params{"swimlane_id": s.lane})
	before := r.everything(task)
	for _, c := range []struct {
		change      blueprint.Change
		path, words string
	}{
		{change("reasign", task), "/action", `did you mean "reassign"`},
		{change("reassign", 0, "owner", 3), "/task", "needs the id"},
		{change("reassign", task), "/owner", "is missing"},
		{change("reassign", task, "owner", 2.5), "/owner", "an id or a name"},
		{change("reassign", task, "owner", sample.Li), "/owner", "cannot be given tasks"},
		{change("reassign", task, "owner", sample.Former), "/owner", "Dana Whitfield (#2)"},
		{change("reassign", task, "owner", "alex kim"), "/owner", "Alex Kim (#3), Alex Kim (#4)"},
		{change("reassign", 987654, "owner", 3), "/task", "is gone"},
		{change("close", task, "a/b", 1), "/a~1b", "takes no"},
		{change("set_due", task, "date", "2027-02-30"), "/date", "a real date"},
		{change("set_due", task, "date", "03/04/2027"), "/date", "YYYY-MM-DD"},
		{change("set_due", task, "date", 1800000000), "/date", "a real date"},
		{change("set_due", task, "date", "0027-03-10"), "/date", "years"},
		{change("set_dates", task), "", "start or due"},
		{change("set_dates", task, "start", "2027-06-02", "due", "2027-06-01"), "", "after the due date"},
		{change("shift_due", bare, "days", 1), "/task", "no such date"},
		{change("shift_due", task, "days", 0.5), "/days", "whole"},
		{change("shift_due", task, "days", -36000), "/days", "outside the years"},
		{change("set_priority", task, "priority", 4), "/priority", "from 0 to 3"},
		{change("set_score", task, "score", 1e12), "/score", "must be from"},
		{change("set_estimated", task, "hours", -1), "/hours", "must be from 0"},
		{change("set_color", task, "color", "mauve"), "/color", "deep_orange"},
		{change("set_category", task, "category", foreign), "/category", "has no category"},
		{change("set_title", task, "title", "  "), "/title", "cannot be empty"},
		{change("set_title", task, "title", "a\nb"), "/title", "one line"},
		{change("set_title", task, "title", "a\x1b[2J"), "/title", "U+001B"},
		{change("move_column", task, "column", other.Columns[1]), "/column", "has no column"},
		{change("move_column", task, "column", nil), "/column", "cannot be empty"},
		{change("move_stage", task, "stage", "QA"), "/stage", "Work in progress"},
		{change("move_swimlane", task, "swimlane", s.lane), "/swimlane", "disabled"},
		{change("add_tag", task, "tag", "0"), "/tag", "cannot keep"},
		{change("add_tag", task, "tag", "a_b"), "/tag", "“a_b” for “a-b”"},
		{change("comment", task, "text", strings.Repeat("é", 40000)), "/text", "longer than"},
		{change("set_custom", task, "name", strings.Repeat("n", 51), "value", "x"), "/name", "longer than 50"},
		{change("set_subtask_status", subtask, "status", "soon"), "/status", "in_progress"},
		{change("set_subtask_status", 987654, "status", "done"), "/subtask", "is gone"},
		{change("create_task", sample.ViewOnly, "title", "x"), "/project", "only view"},
		{change("create_task", sample.Hidden, "title", "x"), "/project", "not a member"},
		{change("create_task", r.p.ID, "title", "x", "column", other.Columns[0]), "/column", "has no column"},

		{change("reassign", task, "owner", sample.Dana), "", "Nothing would change"},
		{change("shift_due", task, "days", 0), "", "Nothing would change"},
		{change("add_tag", task, "tag", "OLD"), "", "Nothing would change"},
		{change("remove_tag", task, "tag", "absent"), "", "Nothing would change"},
		{change("reopen", task), "", "Nothing would change"},
	} {
		_, err := r.try(c.change)
		r.wantProblem(err, "/changes/0"+c.path, c.words)
	}
	r.wantEverything(task, before, "after the refusals")
}

func TestMalformedChangesFailTheWholeProposalWithEveryProblem(t *testing.T) {
	r := onStandin(t)
	_, err := r.try(change("close", 1), change("set_due", 1, "dat", "2027-03-10"), change("explode", 1))
	if problems, _ := errors.AsType[blueprint.Problems](err); len(problems) != 3 || problems[2].Path != "/changes/2/action" {
		t.Fatalf("got %#v", err)
	}
}

func TestAReviewNamesSideEffects(t *testing.T) {
	r := onEither(t)
	task, subtask := r.fullTask(r.setScene())
	r.k.Call("updateTask", params{"id": task, "time_estimated": 9})
	recurring := func(trigger int) int64 {
		return r.p.AddTask("Again", params{"recurrence_status": 1, "recurrence_trigger": trigger, "recurrence_factor": 1})
	}
	r.k.Admin().Call("updateColumn", params{"column_id": r.p.Columns[2], "title": "Work in progress", "task_limit": 1})
	r.p.AddTask("Busy", params{"column_id": r.p.Columns[2]})
	for _, c := range []struct {
		change blueprint.Change
		effect string
	}{
		{change("close", task), "subtasks (1) will be marked done"},
		{change("close", recurring(2)), "next occurrence"},
		{change("move_stage", recurring(0), "stage", "Ready"), "next occurrence"},
		{change("move_stage", recurring(1), "stage", "Done"), "next occurrence"},
		{change("move_stage", recurring(1), "stage", "Ready"), ""},
		{change("move_column", task, "column", r.p.Columns[2]), "over its limit of 1"},
		{change("set_due", task, "date", "2027-02-01"), "after the due date"},
		{change("set_spent", task, "hours", 3), "sum of the subtasks"},
		{change("set_subtask_status", subtask, "status", "done"), "4 estimated, 1.5 spent"},
		{change("add_tag", task, "tag", "fresh"), "will be created"},
		{change("reassign", task, "owner", sample.Zoe), ""},
	} {
		if got := effects(r.propose(c.change).Items[0]); !strings.Contains(got, c.effect) || c.effect == "" && got != "" {
			t.Errorf("%v has the effects %q, want %q", c.change, got, c.effect)
		}
	}
}

func TestAFormerMemberIsNamedAndCannotBeGivenTheTaskBack(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Orphan", params{"owner_id": sample.Zoe})
	r.p.Manage("removeProjectUser", params{"user_id": sample.Zoe})
	done := r.apply(change("reassign", task, "owner", sample.Dana))
	item := done.Items[0]
	r.wantText(written(item.Edits), "Zoë Müller-Ødegård → Dana Whitfield")
	r.wantText(item.UndoNote.Text, "cannot be given tasks")
	if _, err := r.ledger.Undo(t.Context(), done.ID, nil); item.Undoable || !errors.Is(err, review.ErrNotUndoable) {
		t.Errorf("undoable %v, undo gave %v", item.Undoable, err)
	}
}
