package owner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/fixtures/standin/sample"
	"graft/internal/api/agent"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/review"
)

const launchBoard = `{"version": 1, "title": "Launch", "app": "none",
	"data": [{"id": "risks", "as_of": "2027-01-04", "fields": {"risk": "text", "cost": "number"},
		"rows": [{"risk": "<b>Late</b> translations", "cost": 1200}, {"risk": "Store review", "cost": 300}]}],
	"widgets": [
		{"id": "risks", "type": "table", "title": "Risks", "query": "risks"},
		{"id": "log", "type": "notes", "title": "Decisions", "width": "half", "text": "What was decided, and why"},
		{"id": "steps", "type": "checklist", "title": "Before launch", "width": "half", "options": ["Freeze the code", "Tell support"]},
		{"id": "go", "type": "choice", "title": "Decision", "width": "half", "text": "Do we launch on Monday?", "options": ["Go", "Wait a week"]},
		{"id": "brief", "type": "form", "title": "Brief", "width": "half", "inputs": [
			{"id": "name", "label": "Code name"}, {"id": "day", "label": "Launch day", "type": "date"},
			{"id": "seats", "label": "Seats", "type": "number"}, {"id": "tier", "label": "Tier", "type": "select", "options": ["Free", "Paid"]},
			{"id": "press", "label": "Tell the press", "type": "toggle"}]}]}`

// A process that lasts for one request, as the bridge's does, applies a review step by step.
func TestAHandlerAppliesOnlyWhenDriven(t *testing.T) {
	r := newRig(t)
	tasks := r.addTasks("Kept", "Dropped")
	pending := r.propose("", reassign(tasks[0], sample.Zoe), reassign(tasks[1], sample.Zoe))
	handle := func(request owner.Request) *review.Review {
		reply := owner.Handler{Owner: r.Owner}.Handle(t.Context(), request)
		if reply.Error != "" {
			t.Fatal(reply.Error)
		}
		return reply.Review
	}
	state := handle(owner.Request{Op: owner.OpConfirm, ID: pending.ID, Digest: pending.Digest, Items: []int{0}}).State
	r.wantWrites(0)
	for state.Running() {
		state = handle(owner.Request{Op: owner.OpApply, ID: pending.ID}).State
	}
	r.wantOwner(tasks[0], sample.Zoe)
	r.wantWrites(1)
}

func TestTheOverviewNeverCallsTheApp(t *testing.T) {
	r := newRig(t)
	r.call(owner.Request{Op: owner.OpAddTemplate, ID: "release-room"})
	pending := r.propose("", reassign(r.addTasks("Waiting")[0], sample.Zoe))
	r.kanboard.Standin.ResetLog()
	overview := r.call(owner.Request{Op: owner.OpOverview}).Overview
	if calls := r.kanboard.Standin.Calls(); len(calls) > 0 {
		t.Errorf("it called %v", calls)
	}
	if len(overview.Open) != 1 || overview.Open[0].ID != pending.ID || len(overview.Features) != 1 || !overview.Connection.Connected {
		t.Errorf("got %+v", overview)
	}
}

func TestTheBoardHoldsWhatNeedsNoPage(t *testing.T) {
	r := newRig(t)
	for _, place := range []string{"dashboard", "task_page", "own_board"} {
		r.call(owner.Request{Op: owner.OpImport, Document: fmt.Sprintf(`{"version": 1, "title": %q, "app": "kanboard",
			"places": [%[1]q], "widgets": [{"id": "w", "type": "text", "text": "Hello"}]}`, place)})
	}
	boards := func(reply owner.Reply) (places []string) {
		for _, feature := range reply.Overview.Features {
			places = append(places, feature.Board)
		}
		return places
	}
	if got := boards(r.call(owner.Request{Op: owner.OpOverview})); !slices.Equal(got, []string{"dashboard", "", "own_board"}) {
		t.Errorf("got %q", got)
	}
	r.call(owner.Request{Op: owner.OpHide, ID: "dashboard", On: true})
	if got := boards(r.call(owner.Request{Op: owner.OpArchive, ID: "own-board", On: true})); !slices.Equal(got, []string{"", "", ""}) {
		t.Errorf("hidden and archived: got %q", got)
	}
}

func TestWithNoAppEntriesOutlastRevisionsAndReachTheAgent(t *testing.T) {
	unconnected, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { unconnected.Close() })
	r := &rig{Graft: unconnected, t: t}
	r.pane, r.address = servePane(t, unconnected)
	id := r.publish(service.Publication{Document: []byte(launchBoard)})
	note := owner.Request{Op: owner.OpEnter, ID: id, Entry: view.Entry{Widget: "log", Key: "text", Value: "Ship on Monday"}}
	r.call(note)

	r.publish(service.Publication{ID: id, Base: 1, Document: []byte(strings.Replace(launchBoard, `"log"`, `"diary"`, 1))})
	if reply := r.try(note); !strings.Contains(reply.Error, `no widget "log"`) {
		t.Errorf("an entry for a widget that is gone: %q", reply.Error)
	}
	r.call(owner.Request{Op: owner.OpRestore, ID: id, Revision: 1})

	result := agent.Call(t.Context(), r.Workspace.Agent(), "graft_data", fmt.Appendf(nil, `{"feature_id": %q}`, id))
	if !strings.Contains(result.JSON, "Ship on Monday") {
		t.Errorf("the agent reads %s", result.JSON)
	}
	if exported := r.call(owner.Request{Op: owner.OpExport, ID: id}).File; strings.Contains(exported.Text, "Ship on Monday") {
		t.Error("the export holds the owner's note")
	}
}
