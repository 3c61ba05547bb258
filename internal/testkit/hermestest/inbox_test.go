package hermestest_test

import "testing"

func TestThePaneHasAnInboxAndReports(t *testing.T) {
	s := newScene(t)
	task := addOverdueTask(s.k, "Renew the certificate")
	s.agent("graft_publish", object{"spec": releaseRoom(t)})
	s.Pane.Wait(`[data-feature=release-room]`)
	s.Pane.Exec(`navigator.clipboard.write = async ([item]) => { window.copied = await (await item.getType("text/plain")).text() }`)
	s.Pane.Click(`[aria-label="Copy as Markdown: Release room"]`)
	s.Pane.Until(`window.copied?.includes("[Renew the certificate](http")`)

	s.agent("graft_propose", object{"changes": []object{{"task": task, "action": "close"}}})
	s.Pane.ClickText("button", "Back")
	s.Pane.ClickText("button", "Inbox · 1")
	s.Pane.Click(`.notice [aria-label^="Actions"]`)
	s.Pane.Screenshot("hermes-inbox")
	s.Pane.ClickText("dialog button", "Snooze for an hour")
	s.Pane.WaitText(".owner-empty", "Nothing new")
}
