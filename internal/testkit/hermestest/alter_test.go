package hermestest_test

import (
	"testing"

	"graft/fixtures/kanboardtest"
)

// The forms are the web pane's too, and here they run on React.
func TestAValueIsAlteredAndTheReviewRejectedWithANote(t *testing.T) {
	s := newScene(t)
	task := s.k.NewProject().AddTask("Ship it", kanboardtest.Params{"description": "In spring, with cards."})
	old := s.agent("graft_propose", object{"changes": []object{
		{"task": task, "action": "set_description", "description": "In summer, with cards."}, {"task": task, "action": "set_score", "score": 3},
	}}).Get("review_id").String()
	s.Pane.WaitText(`[data-line="added"] mark`, "summer,")
	s.Pane.Click(`[aria-label^="Alter: Edit description"]`)
	s.Pane.Until(`deep(".review-alter textarea").value === "In summer, with cards." && deep("[name=confirm]").disabled`)
	s.Pane.Type(".review-alter textarea", "Later")
	s.Pane.Screenshots("alter")
	s.Pane.Click(`[name="alter"]`)
	s.Pane.WaitText(".review-heading", "Altered by you")
	s.Pane.WaitText(`[data-line="added"]`, "Later")

	s.Pane.Click(`[name="note"]`)
	s.Pane.Type(".review-note textarea", "Ask Zoë first")
	s.Pane.Screenshots("note")
	s.Pane.Click(`[name="send-note"]`)
	s.Pane.WaitText(`.review[data-state="rejected"]`, "Ask Zoë first")
	s.Pane.Until(`desktop.chat.length === 1 && desktop.chat[0].includes("Ask Zoë first")`)
	if told := s.agent("graft_reviews", object{"review_id": old}); told.Get("owner_note").String() != "Ask Zoë first" {
		t.Errorf("the agent reads %v", told.Raw)
	}
}
