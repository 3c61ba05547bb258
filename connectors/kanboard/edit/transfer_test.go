package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/review"
)

// unlikeProject lacks Zoë, the category Bug, an active swimlane Urgent and priorities below 2, and spells the tag Old otherwise.
func (r *rig) unlikeProject() *kanboardtest.Project {
	to := r.k.NewProject()
	to.Manage("changeProjectUserRole", params{"user_id": sample.Zoe, "role": "project-viewer"})
	to.Manage("disableSwimlane", params{"swimlane_id": to.Manage("addSwimlane", params{"name": "Urgent"}).Int()})
	to.Manage("updateProject", params{"priority_start": 2, "priority_end": 5, "priority_default": 4})
	to.Manage("createTag", params{"tag": "OLD"})
	return to
}

func (r *rig) wantLosses(item review.Item) {
	r.Helper()
	for _, words := range []string{"no active swimlane “Urgent”", "no category “Bug”", "Zoë Müller-Ødegård cannot be given tasks", "priority of 1", "becomes 4",
		"“Old” for that project's “OLD”", "no tag “kept” yet", "will be able to read it"} {
		r.wantText(effects(item), words)
	}
}

func (r *rig) zoesUrgentTask(s scenery) int64 {
	task, _ := r.fullTask(s)
	r.k.Call("updateTask", params{"id": task, "owner_id": sample.Zoe})
	r.k.Call("moveTaskPosition", params{"project_id": r.p.ID, "task_id": task, "column_id": r.p.Columns[1], "position": 1, "swimlane_id": s.lane})
	return task
}

func firstLane(r *rig, p *kanboardtest.Project) int64 {
	return r.k.Call("getActiveSwimlanes", params{"project_id": p.ID}).List()[0].Get("id").Int()
}

// unplaced is everything without the address, which names the task and its project.
func (r *rig) unplaced(task int64) map[string]string {
	return with(r.everything(task), map[string]any{"url": nil})
}

func TestMovingATaskDoesWhatTheReviewSays(t *testing.T) {
	r := onEither(t)
	task, to := r.zoesUrgentTask(r.setScene()), r.unlikeProject()
	r.k.Call("closeTask", params{"task_id": task})
	before := r.unplaced(task)
	shown := r.propose(change("move_project", task, "project", to.ID))
	r.wantLosses(shown.Items[0])
	r.wantText(written(shown.Items[0].Edits), "Status: Closed → Open; Owner: Zoë Müller-Ødegård → none; Swimlane: Urgent → Default swimlane; Category: Bug → none; Priority: 1 → 4")
	r.wantText(shown.Items[0].UndoNote.Text, "does not close it again or restore its priority")
	done := r.confirm(shown)
	r.wantStates(done, review.Applied)
	r.wantSame(r.unplaced(task), with(before, map[string]any{"project_id": to.ID, "column_id": to.Columns[1], "swimlane_id": firstLane(r, to),
		"category_id": 0, "owner_id": 0, "priority": 4, "is_active": 1, "tags": "OLD,kept"}))
	r.undo(done)
	r.wantSame(r.unplaced(task), with(before, map[string]any{"is_active": 1, "priority": 0}))
}

func TestChangesFollowATaskIntoItsNewProjectAndBack(t *testing.T) {
	r := onEither(t)
	to := r.k.NewProject()
	task, first := r.p.AddTask("Nomad", nil), to.AddTask("First", params{"column_id": to.Columns[2]})
	before := r.unplaced(task)
	done := r.apply(change("move_column", task, "column", "Ready"), change("move_project", task, "project", to.ID),
		change("move_column", task, "column", to.Columns[2]), change("reassign", task, "owner", sample.Zoe), change("reorder", task, "before", first))
	r.wantField(task, "column_id", to.Columns[2])
	r.wantField(task, "position", 1)
	r.undo(done)
	r.wantSame(r.unplaced(task), before)

	shown := r.propose(change("move_project", task, "project", to.ID), change("move_column", task, "column", "Done"), change("set_score", task, "score", 3))
	r.wantStates(r.confirm(shown, 1, 2), review.Rejected, review.Stale, review.Applied)
	r.wantField(task, "column_id", r.p.Columns[0])
}

func TestATaskThatSomeoneElseMovedIsStale(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Nomad", nil)
	shown := r.propose(change("set_score", task, "score", 3))
	r.k.Call("moveTaskToProject", params{"task_id": task, "project_id": r.k.NewProject().ID})
	r.wantStates(r.confirm(shown), review.Stale)
}

func TestATaskGoesOnlyWhereItsOwnerMayWrite(t *testing.T) {
	r := onEither(t)
	task, to := r.p.AddTask("Nomad", nil), r.k.NewProject()
	shown := r.propose(change("duplicate", task, "project", to.ID), change("move_project", task, "project", to.ID))
	to.Manage("changeProjectUserRole", params{"user_id": sample.Dana, "role": "project-viewer"})
	r.wantStates(r.confirm(shown), review.Stale, review.Stale)
	_, err := r.try(change("move_project", task, "project", to.ID))
	r.wantProblem(err, "/changes/0/project", "you can only view")
	_, err = r.try(change("move_project", task, "project", r.p.ID))
	r.wantProblem(err, "/changes/0", "Nothing would change")
}

func TestDuplicatingDoesWhatTheReviewSays(t *testing.T) {
	r := onEither(t)
	task, to := r.zoesUrgentTask(r.setScene()), r.unlikeProject()
	r.k.Call("createComment", params{"task_id": task, "user_id": sample.Dana, "content": "Stays"})
	r.k.Call("createTaskFile", params{"project_id": r.p.ID, "task_id": task, "filename": "a.txt", "blob": "QQ=="})
	r.k.Call("closeTask", params{"task_id": task})
	left := map[string]any{"id": nil, "date_creation": nil, "date_started": nil, "time_spent": nil}
	want := with(r.unplaced(task), left, map[string]any{"is_active": 1, "comments": nil, "custom country": nil,
		"subtask Step": 0, "subtasks": "Step, 0, 4, 0;", "link duplicates": "Full"})
	done := r.apply(change("duplicate", task, "project", to.ID), change("duplicate", task), change("duplicate", task))
	r.wantLosses(done.Items[0])
	if said := effects(done.Items[1]); strings.Contains(said, "has no") || !strings.Contains(said, "does not copy comments") || done.Items[1].Undoable {
		t.Errorf("of a copy in its own project, the review says: %s", said)
	}
	far, near := done.Items[0].Made.ID.Number(), done.Items[2].Made.ID.Number()
	r.wantSame(with(r.unplaced(near), left), want)
	r.wantSame(with(r.unplaced(far), left), with(want, map[string]any{"project_id": to.ID, "column_id": to.Columns[1], "swimlane_id": firstLane(r, to),
		"category_id": 0, "owner_id": 0, "priority": 4, "tags": "OLD,kept"}))
	copied := r.k.Task(near)
	if files := r.k.Call("getAllTaskFiles", params{"task_id": near}).List(); len(files) != 1 || copied.Get("date_started").Int() != 0 || copied.Get("time_spent").Float() != 0 {
		t.Errorf("the copy has the files %v, and is %v", files, copied)
	}
}

func TestANewTaskTakesEveryField(t *testing.T) {
	r := onEither(t)
	r.p.Manage("createTag", params{"tag": "Known"})
	done := r.apply(change("create_task", r.p.ID, "title", "Backup", "start", "2027-03-01 09:00", "due", "2027-03-10", "score", 8, "estimated", 2.5, "spent", 0.25,
		"reference", "OPS-7", "tags", "known, fresh,Fresh,", "repeat_every", 2, "repeat_unit", "month"))
	item := done.Items[0]
	r.wantText(written(item.Edits), "Reference: none → OPS-7; Repeats every: none → 2; Repeat unit: none → Months; Repeats from: none → Its due date; Repeats on: none → Closing")
	r.wantText(effects(item), "no tag “fresh” yet")
	held := r.everything(item.Made.ID.Number())
	for name, want := range map[string]any{"date_started": unix("UTC", "2027-03-01 09:00"), "score": 8, "time_estimated": 2.5, "time_spent": 0.25, "reference": "OPS-7", "tags": "Known,fresh",
		"recurrence_status": 1, "recurrence_factor": 2, "recurrence_timeframe": 1, "recurrence_basedate": 0, "recurrence_trigger": 2} {
		if held[name] != fmt.Sprint(want) || len(item.Others) > 0 {
			t.Errorf("%s is %s, want %v; others: %s", name, held[name], want, written(item.Others))
		}
	}
	_, err := r.try(change("create_task", r.p.ID, "title", "Late", "start", "2027-03-11", "due", "2027-03-10"))
	r.wantProblem(err, "/changes/0/start", "after the due date")
}
