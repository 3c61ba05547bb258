package main

import (
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

func TestAChangeIsMadeAndUndoneInFirefox(t *testing.T) {
	browser, k := browsertest.OpenFirefox(t), kanboardtest.New(t)
	const title = "Qx <b>certificate</b>"
	task := k.NewProject().AddTask(title, params{"owner_id": sample.AlexKim, "date_due": "2020-01-01 09:00"})
	wantOwner := func(want int64) {
		t.Helper()
		got := k.Task(task).Get("owner_id").Int()
		if got != want {
			t.Fatalf("the owner is %d, want %d", got, want)
		}
	}
	u := newUser(t, k)
	u.ok("review", "wait", "0")
	u.mcpClient()("graft_publish", params{"spec": u.document(releaseRoom)})
	app, paneLink := u.serving("serve")

	pagetest.Site{URL: app}.LogIn(browser, k.User)
	browser.ClickText("a", "Release room")
	browser.Type(overdueBox, "Qx")
	browser.WaitText(firstRow, title)
	browser.ClickText(firstRow+"button", "Reassign")
	browser.Set(".graft-popup select", "Zoë Müller-Ødegård")
	browser.Screenshot("firefox-editing")
	browser.ClickText("button", "Add to draft")
	browser.ClickText("button", "Send for review")
	browser.WaitText(firstRow, "Awaiting review")
	wantOwner(sample.AlexKim)

	pane := browser.NewTab()
	pane.Go(paneLink)
	pane.WaitText("body", title)
	pane.ClickText("button", "Confirm")
	browser.WaitText(firstRow, "Applied")
	browser.WaitText(firstRow, "Zoë Müller-Ødegård")
	wantOwner(sample.Zoe)
	pane.Screenshot("firefox-receipt")

	pane.ClickText("button", "Undo")
	pane.WaitText("body", "An undo that you asked for")
	pane.ClickText("button", "Confirm")
	browser.WaitText(firstRow, "Undone")
	browser.WaitText(firstRow, "Alex Kim")
	wantOwner(sample.AlexKim)
}
