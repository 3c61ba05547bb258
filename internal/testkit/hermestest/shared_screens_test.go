package hermestest_test

import (
	"testing"

	"graft/internal/testkit/browsertest"
)

// The owner's screens were written for a page of their own, and here share one with Hermes.
func TestTheOwnersScreensLeaveHermesItsKeyboardStylesAndLinks(t *testing.T) {
	s := newScene(t)
	s.Pane.Exec(`deep("main").append(Object.assign(document.createElement("input"), {id: "chat", className: "graft-alert"}))`)
	s.Pane.Click("#chat")
	task := s.k.NewProject().AddTask("Ship", nil)
	s.agent("graft_propose", object{"changes": []object{{"task": task, "action": "close"}}})
	s.Pane.Wait(`[name="confirm"]:enabled`)
	if focused := browsertest.Eval[string](s.Pane, `focused().id`); focused != "chat" {
		t.Errorf("the review moved the focus to %q", focused)
	}
	if padding := browsertest.Eval[string](s.Pane, `getComputedStyle(deep("#chat")).paddingLeft`); padding == "12px" {
		t.Error("Graft's styles apply outside its pane")
	}
	s.Pane.ClickText(".review-subject a", "Ship")
	s.Pane.Until(`desktop.opened[0]?.startsWith(%s)`, s.k.URL)
}

func TestViewShowsThatFeatureOnTheBoard(t *testing.T) {
	s := newScene(t)
	for _, title := range []string{"First", "Second"} {
		s.agent("graft_publish", object{"spec": object{
			"version": 1, "title": title, "app": "none", "widgets": []object{{"id": "notes", "type": "notes"}},
		}})
	}
	for _, title := range []string{"Second", "First"} { // the first click opens the board, and the second finds it open
		s.Pane.Click(`[aria-label="View: ` + title + `"]`)
		s.Pane.Until(`desktop.inBoard(".board-tabs [aria-current]").then(shown => shown === %s)`, title)
	}
}
