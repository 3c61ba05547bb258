package edit_test

import (
	"strings"
	"testing"

	"graft/fixtures/standin/sample"
	"graft/review"
)

func (r *rig) wantSubtasks(task int64, want string) {
	r.Helper()
	var titles []string
	for _, subtask := range r.k.Call("getAllSubtasks", params{"task_id": task}).List() {
		titles = append(titles, subtask.Get("title").String())
	}
	if got := strings.Join(titles, ", "); got != want {
		r.Errorf("the subtasks are %q, want %q", got, want)
	}
}

func TestAChecklistKeepsItsOrderThroughDroppingUndoingAndRedoing(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Release", params{"time_estimated": 8})
	shown := r.propose(change("create_subtask", task, "title", "Plan\r\n Test \n\nFix\nTest", "estimated", 1.5), change("create_subtask", task, "title", []any{"Ship"}))
	for _, item := range shown.Items {
		r.wantText(effects(item), "Kanboard will replace the task's hours")
	}
	done := r.confirm(shown, 1, 2, 3, 4)
	r.wantStates(done, review.Rejected, review.Applied, review.Applied, review.Applied, review.Applied)
	r.wantSubtasks(task, "Test, Fix, Test, Ship")
	r.wantField(task, "time_estimated", 4.5)
	undone := r.undo(done)
	r.wantSubtasks(task, "")
	r.undo(undone)
	r.wantSubtasks(task, "Test, Fix, Test, Ship")
}

func TestAChecklistIsRefusedWhereItWasProposed(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Release", nil)
	_, err := r.try(change("create_subtask", task, "title", "A\nB\nC"), change("create_subtask", task, "title", " \n"))
	r.wantProblem(err, "/changes/1/title", "cannot be empty")
	_, err = r.try(change("create_subtask", task, "title", strings.Repeat("Step\n", review.MaxChanges+1)))
	r.wantProblem(err, "/changes", "more than the 500")
	shown := r.propose(change("create_subtask", task, "title", "A\nB"), change("create_subtask", task, "title", "C", "owner", "Nobody at all"))
	if omitted := shown.Omitted[0]; omitted.Path != "/changes/1/owner" || omitted.Index != 2 {
		t.Errorf("left out: %+v", omitted)
	}
}

func TestAnUndoKeepsASubtaskThatSomeoneHasWorkedOn(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Release", nil)
	done := r.confirm(r.propose(change("create_subtask", task, "title", "Plan\nTest")))
	first := r.k.Call("getAllSubtasks", params{"task_id": task}).List()[0].Get("id").Int()
	r.k.Call("updateSubtask", params{"id": first, "task_id": task, "time_spent": 2})
	undo := r.ok(r.ledger.Undo(t.Context(), done.ID, nil))
	r.wantText(undo.Omitted[0].Reason.Text, "“Plan” has changed since")
	r.wantStates(r.confirm(undo), review.Applied)
	r.wantSubtasks(task, "Plan")
}

func TestSeveralChangesToOneTaskDoNotMakeEachOtherStale(t *testing.T) {
	r := onEither(t)
	s := r.setScene()
	task, subtask := r.fullTask(s)
	before := r.everything(task)
	done := r.apply(
		change("set_subtask_status", subtask, "status", "in_progress"), change("set_subtask_title", subtask, "title", "Leap"),
		change("set_subtask_owner", subtask, "owner", sample.Zoe), change("set_subtask_estimated", subtask, "hours", 1),
		change("create_subtask", task, "title", "Next", "estimated", 2), change("set_estimated", task, "hours", 9),
		change("set_description", task, "description", "One"), change("set_description", task, "description", "Two"),
		change("add_link", task, "label", "blocks", "other", "other"), change("set_title", s.other, "title", "Renamed"),
		change("move_column", task, "column", "Ready"), change("reassign", task, "owner", nil))
	r.wantText(written(done.Items[5].Edits), "Hours estimated: 3 → 9")
	r.wantText(written(done.Items[7].Edits), "Description: One → Two")
	for _, item := range done.Items {
		if len(item.Others) > 0 {
			t.Errorf("%s blames an automatic action for %s", item.Action, written(item.Others))
		}
	}
	r.undo(done)
	r.wantEverything(task, before, "after the undo")
}
