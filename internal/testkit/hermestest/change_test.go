package hermestest_test

// askForAChangeFromThePage shows that a page's request reaches the chat only through the pane.
func (s *scene) askForAChangeFromThePage() {
	t := s.t
	s.showReleaseRoom()
	ask := func(wish, outcome string) {
		t.Helper()
		s.Browser.Click(`[aria-label="Change this…"]`)
		s.Browser.Set("dialog textarea", wish)
		s.Browser.ClickText("dialog button", "Send to the chat")
		s.Browser.WaitText("dialog [role=status]", outcome)
		s.Browser.Click("dialog .graft-link-button")
	}
	ask("Add a pie\n\n\n\u202eby owner", "in the Graft pane")
	ask("Something else", "No chat took")
	const prompt = "Revise the Graft feature release-room: Add a pie by owner"
	s.Pane.Until(`deep(".pane-offer blockquote").textContent === %s`, prompt)
	s.Pane.Screenshot("hermes-change")
	if sent := s.count(`desktop.chat.length`); sent != 0 {
		t.Fatalf("the page alone sent %d messages", sent)
	}
	s.Pane.ClickText(".pane-offer button", "Send to the chat")
	s.Pane.WaitGone(".pane-offer")
	s.Pane.Until(`desktop.chat.splice(0).join() === %s`, prompt)
	s.Pane.ClickText("button", "Hide in the Browser")
	s.Browser.Go("about:blank")
}
