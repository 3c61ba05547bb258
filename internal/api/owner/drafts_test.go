package owner_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"graft/blueprint"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
	"graft/review"
)

func TestWhatWasChosenIsWhatIsProposed(t *testing.T) {
	browser := browsertest.Open(t)
	for name, story := range map[string]func(*testing.T, *browsertest.Page){
		"select-all":   selectAllHoldsExactlyTheChosenRows,
		"ticks":        untickedItemsStaySoAndNothingHides,
		"refused-rows": aRefusedValueStaysInTheDraftAndTheRestGoOn,
		"view-only":    aViewOnlyRowSaysSo,
		"revision":     aDraftWaitsOutARevision,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, browser.ProfileFor(t))
		})
	}
}

func recordsOf(r *review.Review) (records []int64) {
	for _, item := range r.Items {
		records = append(records, item.Record.Number())
	}
	return records
}

func selectAllHoldsExactlyTheChosenRows(t *testing.T, p *browsertest.Page) {
	r := rigOn(t, kanboardtest.New(t))
	tasks := r.addTasks("One", "Two", "Three", "Four", "Five", "Six")
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))

	p.Click("[data-widget=work] thead .graft-select")
	p.ClickText(".graft-bulk button", "Select all 6 that match")
	p.WaitText(".graft-bulk", "6 selected")
	p.Click(row(2) + ".graft-select")
	p.WaitText(".graft-bulk", "5 selected")
	p.Click(".graft-bulk .graft-more")
	p.ClickText("[role=menuitem]", "Comment")
	p.Type(".graft-popup textarea", "Seen")
	p.ClickText(".graft-popup button", "Add to draft")

	r.addTasks("Seven", "Eight")
	r.kanboard.Call("closeTask", kanboardtest.Params{"task_id": tasks[4]})
	p.WaitText("[data-widget=work]", "of 7")
	p.ClickText(".graft-drafts button", "Send for review")
	p.WaitText(".graft-omitted", "Five — The feature no longer shows this row.")
	p.Screenshots("editing-left-out")

	opened := r.onlyOpen()
	if got, want := recordsOf(opened), []int64{tasks[0], tasks[2], tasks[3], tasks[5]}; !slices.Equal(got, want) {
		t.Errorf("proposed %v, want %v", got, want)
	}
	if len(opened.Omitted) != 1 || opened.Omitted[0].Record.Number() != tasks[4] {
		t.Errorf("the review names %+v as left out", opened.Omitted)
	}
}

func aDraftWaitsOutARevision(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	tasks := r.addTasks("One", "Two")
	withPoints := func(points string) []byte {
		return bytes.Replace(r.triage(), []byte(`{"type": "set_score"}`), []byte(`{"type": "set_score", "set": {"score": `+points+`}}`), 1)
	}
	r.inApp(p, r.publish(service.Publication{Document: withPoints("1")}))
	fromMenu(p, 1, "Set points")
	fromMenu(p, 2, "Comment")
	p.Type(".graft-popup textarea", "Typed before the revision")

	r.publish(service.Publication{ID: "triage", Base: 1, Document: withPoints("99")})
	p.WaitText("[data-earlier]", "no longer offers this change")
	p.ClickText(".graft-popup button", "Add to draft")
	p.Reload()
	p.WaitText("[data-earlier]", "Typed before the revision")
	checkAccessibility(p, "graft-slot[data-open]", "editing-revised")
	if slices.Contains(p.Texts(".graft-drafts button"), "Send for review") || len(r.call(owner.Request{Op: owner.OpOverview}).Overview.Open) > 0 {
		t.Error("the draft can be sent under the new revision")
	}

	p.ClickText("[data-earlier] button", "Keep 1 change")
	p.ClickText(".graft-drafts button", "Send for review")
	p.Wait(".graft-drafts [data-state=pending]")
	p.WaitText("[data-earlier]", "Set points")
	if got := recordsOf(r.onlyOpen()); !slices.Equal(got, tasks[1:]) {
		t.Errorf("proposed %v", got)
	}
}

func untickedItemsStaySoAndNothingHides(t *testing.T, p *browsertest.Page) {
	r := rigOn(t, kanboardtest.New(t))
	task := r.addTasks("One")[0]
	const ordinary = "👩\u200d💻 می\u200cخواهم"
	var changes []blueprint.Change
	for _, text := range []string{"OK\U000e0048\U000e0049", "O\u200bK\u3164", ordinary} {
		changes = append(changes, blueprint.Change{Action: "comment", Record: blueprint.NumberID(task), Values: map[string]any{"text": text}})
	}
	id := r.propose("", changes...).ID
	r.inPane(p, "&review="+id)
	for _, shown := range []string{"OK⟨U+E0048⟩⟨U+E0049⟩", "O⟨U+200B⟩K⟨U+3164⟩", ordinary} {
		p.WaitText(".review-edits ins", shown)
	}
	other := p.NewTab()
	other.Go(r.pane.PublicLink() + "#review=" + id)
	other.WaitText("[name=confirm]", "Confirm 3 changes")

	p.Click(".review-items > li:nth-child(2) > input")
	other.WaitText("[name=confirm]", "Confirm 2 changes")
	p.Reload()
	p.Wait(".review-items > li:nth-child(2)[data-dropped=true]")
	p.Screenshots("review-hidden")
	p.ClickText("[name=confirm]", "Confirm 2 changes")
	r.awaitState(id, review.Applied)
	var written []string
	for _, comment := range r.kanboard.Call("getAllComments", kanboardtest.Params{"task_id": task}).List() {
		written = append(written, comment.Get("comment").String())
	}
	if want := []string{"OK\U000e0048\U000e0049", ordinary}; !slices.Equal(written, want) {
		t.Errorf("wrote %+q", written)
	}
}

func aRefusedValueStaysInTheDraftAndTheRestGoOn(t *testing.T, p *browsertest.Page) {
	r := rigOn(t, kanboardtest.New(t))
	tasks := r.addTasks("One", "Two", "Three")
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))
	for i, points := range []string{"1,5", "2", "2"} {
		fromMenu(p, i+1, "Set points")
		p.Type(".graft-popup [data-kind=number]", points)
		p.ClickText(".graft-popup button", "Add to draft")
	}
	r.kanboard.Call("removeTask", kanboardtest.Params{"task_id": tasks[2]})
	p.ClickText(".graft-drafts button", "Send for review")
	p.WaitText(".graft-omitted", "2 proposed changes were left out")
	p.WaitText(".graft-omitted", "One — ")
	p.Wait(row(1) + "[data-state=draft]")
	p.WaitText(".graft-drafts", "1.5 is not a whole")
	p.Screenshots("editing-refused")
	if got := recordsOf(r.onlyOpen()); !slices.Equal(got, tasks[1:2]) {
		t.Errorf("proposed %v", got)
	}
}

func aViewOnlyRowSaysSo(t *testing.T, p *browsertest.Page) {
	r := rigOn(t, kanboardtest.New(t))
	r.addTasks("One")
	mine := fmt.Sprintf("project.id == %d", r.project.ID)
	both := fmt.Sprintf("project.id in [%d, %d]", r.project.ID, sample.ViewOnly)
	r.inApp(p, r.publish(service.Publication{Document: bytes.Replace(r.triage(), []byte(mine), []byte(both), 1)}))
	p.WaitText(row(1)+".graft-view-only", "View only")
	checkAccessibility(p, "graft-slot[data-open]", "editing-view-only")
}
