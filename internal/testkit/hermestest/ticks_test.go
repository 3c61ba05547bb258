package hermestest_test

import "testing"

func TestThePaneRemembersTicksAndSpellsOutWhatHides(t *testing.T) {
	s := newScene(t)
	project := s.k.NewProject()
	s.agent("graft_propose", object{"changes": []object{
		{"task": project.AddTask("Write the notes", nil), "action": "comment", "text": "OK\U000e0048\u200b"},
		{"task": project.AddTask("Tag the release", nil), "action": "close"},
	}})
	s.Pane.WaitText(".review-edits ins", "OK⟨U+E0048⟩⟨U+200B⟩")
	s.Pane.Click(`[aria-label*="Tag the release"]`)
	s.Pane.ClickText("button", "Back")
	s.Pane.ClickText(".segments button", "Reviews")
	s.Pane.Click(".review-list button")
	s.Pane.WaitText(`[data-dropped="true"]`, "Tag the release")
	s.Pane.WaitText(`[name="confirm"]`, "Confirm 1 change")
}
