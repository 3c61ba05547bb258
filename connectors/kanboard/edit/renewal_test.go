package edit_test

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
	"graft/review"
)

func (r *rig) renew(old *review.Review) (*review.Review, error) {
	return r.ledger.Renew(r.Context(), old.ID, review.Proposer{Kind: review.Owner})
}

func TestAShiftIsNotMadeOnTopOfADateThatWasDropped(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Task", params{"date_due": "2026-12-10 17:00"})
	done := r.confirm(r.propose(change("set_due", task, "date", "2027-01-05"), change("shift_due", task, "days", 3)), 1)
	r.wantStates(done, review.Rejected, review.Stale)
	r.wantField(task, "date_due", unix("UTC", "2026-12-10 17:00"))

	renewed := r.ok(r.renew(done))
	r.k.Call("updateTask", params{"id": task, "title": "Retitled"})
	stale := r.confirm(renewed)
	r.wantText(written(stale.Items[0].Changed), "Title: Task → Retitled")
	r.confirm(r.ok(r.renew(stale)))
	if _, err := r.renew(done); !errors.Is(err, review.ErrNotRenewable) {
		t.Errorf("renewing the first review gives %v", err)
	}
	r.wantField(task, "date_due", unix("UTC", "2026-12-13 17:00"))
}

func TestReviewsOfDifferentFieldsDoNotMakeEachOtherStale(t *testing.T) {
	r := onEither(t)
	s := r.setScene()
	for _, backwards := range []bool{false, true} {
		task, _ := r.fullTask(s)
		var shown []*review.Review
		for _, c := range []blueprint.Change{
			change("reassign", task, "owner", sample.Zoe), change("set_due", task, "date", "2027-04-01"), change("shift_start", task, "days", 2),
			change("set_title", task, "title", "New"), change("move_stage", task, "stage", "Ready"), change("move_swimlane", task, "swimlane", s.lane),
			change("set_category", task, "category", s.feature), change("add_tag", task, "tag", "one"), change("remove_tag", task, "tag", "Old"),
			change("comment", task, "text", "Hello"), change("close", task),
		} {
			shown = append(shown, r.propose(c))
		}
		if backwards {
			slices.Reverse(shown)
		}
		for _, one := range shown {
			if done := r.confirm(one); done.State != review.Applied {
				t.Errorf("%s is %s: %s %s", one.Items[0].Action, done.State, outcomes(done), written(done.Items[0].Changed))
			}
		}
	}
}

func TestClosingStopsIfTheOwnerHasSinceReopenedASubtask(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Task", nil)
	subtask := r.k.Call("createSubtask", params{"task_id": task, "title": "Step", "status": 2}).Int()
	closing := r.propose(change("close", task))
	r.apply(change("set_subtask_status", subtask, "status", "todo"))
	r.wantStates(r.confirm(closing), review.Stale)
}

func TestAStaleReviewSaysWhatChanged(t *testing.T) {
	r := onEither(t)
	task := r.p.AddTask("Task", nil)
	shown := r.propose(change("close", task))
	r.k.Call("updateTask", params{"id": task, "owner_id": sample.Zoe, "description": "New"})
	r.k.Call("createSubtask", params{"task_id": task, "title": "Step"})
	want := "Description: as it was → edited; Owner: none → Zoë Müller-Ødegård; Unfinished subtasks: 0 → 1"
	if got := written(r.confirm(shown).Items[0].Changed); got != want {
		t.Errorf("got %s", got)
	}
}

func TestARenewalOrAnUndoRefusesARecordThatTookOverAnID(t *testing.T) {
	r := onEither(t)
	addUser := func(name string) int64 {
		id := r.k.Admin().Call("createUser", params{"username": "u" + strings.ToLower(rand.Text()[:8]), "name": name, "password": sample.Password}).Int()
		r.p.Manage("addProjectUser", params{"user_id": id, "role": "project-member"})
		return id
	}
	removeUser := func(id int64) { r.k.Admin().Call("removeUser", params{"user_id": id}) }
	ann, category := addUser("Ann"), r.p.Manage("createCategory", params{"name": "Bug"}).Int()
	kept, deleted := r.p.AddTask("Kept", params{"owner_id": ann}), r.p.AddTask("A", nil)
	done := r.apply(change("reassign", kept, "owner", sample.Zoe))
	expired := map[string]*review.Review{
		"Ann": r.propose(change("reassign", kept, "owner", ann)),
		"Bug": r.propose(change("set_category", kept, "category", category)),
		"A":   r.propose(change("close", deleted)),
	}
	r.ahead = review.Lifetime

	r.k.Call("removeTask", params{"task_id": deleted})
	time.Sleep(time.Second) // a task is known by the second of its creation
	r.p.AddTask("B", nil)
	r.k.As("sean").Call("removeCategory", params{"category_id": category})
	r.p.Manage("createCategory", params{"name": "Chore"})
	removeUser(ann)
	bob := addUser("Bob")
	defer removeUser(bob)
	if bob != ann {
		t.Skip("this database does not give an id out again")
	}

	for name, old := range expired {
		_, err := r.renew(old)
		r.wantProblem(err, "/changes/0", "“"+name+"” has been deleted or renamed")
	}
	_, err := r.ledger.Undo(t.Context(), done.ID, nil)
	r.wantProblem(err, "/changes/0", "“Ann” has been deleted or renamed")
}
