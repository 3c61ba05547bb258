package owner_test

import (
	"bytes"
	"slices"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/internal/browsertest"
	"graft/internal/owner"
	"graft/internal/service"
	"graft/review"
)

func TestWhatWasChosenIsWhatIsProposed(t *testing.T) {
	browser := browsertest.Open(t)
	for name, story := range map[string]func(*testing.T, *browsertest.Page){
		"select-all": selectAllHoldsExactlyTheChosenRows,
		"revision":   aDraftWaitsOutARevision,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			story(t, browser.ProfileFor(t))
		})
	}
}

func recordsOf(r *review.Review) (records []int64) {
	for _, item := range r.Items {
		records = append(records, item.Record)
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
	p.WaitText(".graft-omitted", "— The feature no longer shows this row.")
	p.Screenshots("editing-left-out")

	opened := r.onlyOpen()
	if got, want := recordsOf(opened), []int64{tasks[0], tasks[2], tasks[3], tasks[5]}; !slices.Equal(got, want) {
		t.Errorf("proposed %v, want %v", got, want)
	}
	if len(opened.Omitted) != 1 || opened.Omitted[0].Record != tasks[4] {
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
	checkLooks(p, "graft-slot[data-open]", "editing-revised")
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
