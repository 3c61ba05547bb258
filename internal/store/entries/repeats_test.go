package entries_test

import (
	"testing"

	"graft/engine/view"
)

func TestAnEntrySentAgainIsSavedOnce(t *testing.T) {
	s := open(t)
	first, tick := note("", "Ship"), view.Entry{ID: "2", Widget: "steps", Key: "a", Value: true}
	first.ID = "1"
	enter(t, s, first)
	enter(t, s, tick)
	enter(t, s, note("Ship", "Launch on Monday"))
	enter(t, s, view.Entry{ID: "3", Widget: "steps", Key: "a"})

	if kept := enter(t, s, first); kept != "Launch on Monday" {
		t.Errorf("the note is %q", kept)
	}
	if kept := enter(t, s, tick); kept != nil {
		t.Errorf("the tick came back: %v", kept)
	}
}
