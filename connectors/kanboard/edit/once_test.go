package edit_test

import (
	"fmt"
	"testing"
	"time"

	"graft/connectors"
	"graft/engine/table"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/review"
)

func TestThingsThatWriteNothing(t *testing.T) {
	for name, c := range map[string]struct {
		meanwhile func(r *rig, task int64)
		want      review.State
	}{
		"an expired review": {func(r *rig, _ int64) { r.ahead = review.Lifetime }, review.Expired},
		"a changed field":   {func(r *rig, task int64) { r.k.Call("updateTask", params{"id": task, "owner_id": sample.AlexKim}) }, review.Stale},
		"another field":     {func(r *rig, task int64) { r.k.Call("updateTask", params{"id": task, "description": "x"}) }, review.Stale},
		"a closed task":     {func(r *rig, task int64) { r.k.Call("closeTask", params{"task_id": task}) }, review.Stale},
		"a deleted task":    {func(r *rig, task int64) { r.k.Call("removeTask", params{"task_id": task}) }, review.Stale},
		"a removed member":  {func(r *rig, _ int64) { r.p.Manage("removeProjectUser", params{"user_id": sample.Zoe}) }, review.Stale},
		"a reused id": {func(r *rig, task int64) {
			r.k.Standin.Edit(func(s *site.Site) { s.Tasks.Get(task).Created++ })
		}, review.Stale},
		"a server that is down": {func(r *rig, _ int64) {
			r.k.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
		}, review.Failed},
	} {
		t.Run(name, func(t *testing.T) {
			r := onStandin(t)
			task := r.p.AddTask("Task", nil)
			shown := r.propose(change("reassign", task, "owner", sample.Zoe))
			c.meanwhile(r, task)
			r.k.Standin.ResetLog()
			r.wantStates(r.confirm(shown), c.want)
			r.wantSent(0)
		})
	}
}

func TestWhatMovesWithoutAnEditMakesNothingStale(t *testing.T) {
	r := onEither(t)
	task, neighbour := r.p.AddTask("Task", nil), r.p.AddTask("Neighbour", nil)
	reassign, closing := r.propose(change("reassign", task, "owner", sample.Zoe)), r.propose(change("close", neighbour))
	r.k.Call("moveTaskPosition", params{"project_id": r.p.ID, "task_id": neighbour, "column_id": r.p.Columns[0], "position": 1, "swimlane_id": r.p.Swimlane})
	r.k.Call("createComment", params{"task_id": task, "user_id": sample.Dana, "content": "Hello"})
	for _, id := range []int64{task, neighbour} {
		r.k.Call("createSubtask", params{"task_id": id, "title": "Step", "time_estimated": 2})
	}
	r.wantStates(r.confirm(reassign), review.Applied)
	// But closing would now finish a subtask that the owner was not told of.
	r.wantStates(r.confirm(closing), review.Stale)
}

func TestADroppedReplyIsNeverRetried(t *testing.T) {
	for kind, want := range map[standin.FaultKind]review.State{
		standin.DropBeforeCommit: review.NeedsCheck, standin.LandLate: review.NeedsCheck,
		standin.DropAfterCommit: review.Applied, standin.ErrorAfterCommit: review.Applied,
	} {
		r := onStandin(t)
		shown := r.propose(change("reassign", r.p.AddTask("Task", nil), "owner", sample.Zoe))
		r.k.Standin.ResetLog()
		r.k.Standin.FailNextWrite(standin.Fault{Kind: kind})
		r.wantStates(r.confirm(shown), want)
		r.wantStates(r.confirm(shown), want)
		r.wantStates(r.ok(r.ledger.Check(t.Context(), shown.ID)), want)
		r.wantSent(1)
	}
}

func TestAnOlderTwinDoesNotProveALostCreation(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Twin", nil)
	r.k.Call("createComment", params{"task_id": task, "user_id": sample.Dana, "content": "Again"})
	shown := r.propose(change("comment", task, "text", "Again"), change("create_task", r.p.ID, "title", "Twin"))
	r.k.Standin.SetFaults(func(request api.Request) standin.Fault {
		return map[bool]standin.Fault{true: {Kind: standin.LandLate}}[request.Writes()]
	})
	r.wantStates(r.confirm(shown), review.NeedsCheck, review.NeedsCheck)
	r.wantText(fmt.Sprint(r.propose(change("comment", task, "text", "Again")).Items[0].Unsettled), shown.ID)
	must(r.k.Standin.LandLateWrites())
	r.wantStates(r.ok(r.ledger.Check(t.Context(), shown.ID)), review.Applied, review.Applied)
}

func TestNoReadIsSentDuringAWriteAndTheNextOneIsFresh(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Task", nil)
	need := connectors.Need{Fields: []table.FieldName{{Entity: "open_tasks"}, {Entity: "open_tasks", Field: "tags"}}, Demand: table.Demand{{Entity: "tasks", Field: "tags"}: table.Numbers{float64(task)}}}
	version := func() string {
		if err := r.source.Sync(t.Context(), need, connectors.Recent); err != nil {
			t.Error(err)
		}
		return must(r.source.Read(t.Context(), need)).Version
	}
	old := version()
	shown := r.propose(change("add_tag", task, "tag", "unstamped"))
	read := make(chan error, 1)
	r.k.Standin.FailNextWrite(standin.Fault{AfterCommit: func() {
		go func() { _, err := r.source.Check(t.Context()); read <- err }()
		select {
		case <-read:
			t.Error("a read got through during the write")
			close(read)
		case <-time.After(50 * time.Millisecond):
		}
	}})
	r.wantStates(r.confirm(shown), review.Applied)
	if err := <-read; err != nil || version() == old {
		t.Errorf("the view is as it was (%v)", err)
	}
}
