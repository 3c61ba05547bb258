package owner_test

import (
	"testing"

	"graft/internal/api/owner"
	"graft/internal/testkit/browsertest"
)

func stopsRecordingAndForgetsHistory(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.addTasks("Fix login")
	if err := r.RunPass(t.Context()); err != nil {
		t.Fatal(err)
	}
	r.inPane(p, "&past")
	p.WaitText(".task-history-projects", r.project.Name)
	p.ClickText("button", "Turn recording off")
	p.WaitText(".graft-alert", "Recording has been off since")

	p.ClickText("button", "Forget…")
	p.WaitText(".task-history-forget [role=alert]", "Forget all history?")
	if status := r.call(owner.Request{Op: owner.OpHistoryStatus}).Recorded; status.Recording || status.Events == 0 {
		t.Errorf("before the answer: %+v", status)
	}
	p.ClickText(".task-history-forget [role=alert] button", "Forget")
	p.WaitText(".task-history-forget", "events are forgotten")
	p.WaitText(".owner-empty", "Nothing is recorded yet")
}
