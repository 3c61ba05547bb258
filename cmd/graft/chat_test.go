package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit/appstest"
	"graft/internal/testkit/browsertest"
)

// chat opens a window of a chat with a `graft mcp` of its own, all of whose words go to heard.
func (u *user) chat(tab *browsertest.Page, heard *sharedBuffer) *appstest.Host {
	return appstest.Open(u.T, tab, u.command("mcp"), heard)
}

func TestInAnMCPHostAFeatureIsShownFilteredAndEditedButNeverConfirmed(t *testing.T) {
	t.Parallel()
	tab, k := browsertest.Open(t), kanboardtest.Standin(t, standin.Options{})
	project := k.NewProject()
	task := project.AddTask("Renew the certificate", params{"owner_id": sample.AlexKim, "date_due": "2001-02-03 17:00"})
	project.AddTask("Rotate the keys", params{"date_due": "2001-02-02 17:00"})
	setUp := len(k.Standin.WritesSent())
	u, heard := newUser(t, k), &sharedBuffer{}
	u.ok("review", "wait", "0")
	u.ok("features", "import", releaseRoom)
	chat := u.chat(tab, heard)
	view := chat.View

	shown := chat.Show(params{"feature_id": "release-room", "controls": params{"pick": project.Name}})
	view.WaitText("[data-widget=overdue]", "Rotate the keys")
	if figures := view.Texts("[data-widget=summary] .graft-metric-value"); strings.Join(figures, " ") != "2 2 1" {
		t.Errorf("with the agent's choice of project, the figures are %q", figures)
	}
	chat.Until(`deep("iframe").clientHeight > 300`)
	chat.Screenshots("chat-feature")
	chat.Prefer("dark")
	view.Until(`getComputedStyle(document.body).backgroundColor === "rgb(38, 38, 42)"`)
	chat.Prefer("light")

	view.Set(".graft-controls select", "All")
	view.Type(overdueBox, "certificate")
	view.WaitText(firstRow, "Renew the certificate")
	view.ClickText(firstRow+"button", "Reassign")
	view.Set(".graft-popup select", "Zoë Müller-Ødegård")
	view.ClickText(".graft-popup button", "Add to draft")
	view.Wait(".graft-drafts button")

	// The search and the unsent edit are still there when the conversation is opened again.
	chat.Exec(`host.clear()`)
	chat.Draw(shown)
	view.WaitText(firstRow, "Renew the certificate")
	view.ClickText(".graft-drafts button", "Send for review")
	view.ClickText("a", "Open the review")
	view.WaitText(".chat-remark", "graft serve --open")
	id := u.parse(u.ok("review", "list", "--json")).Get("reviews").List()[0].Get("id").String()
	digest := u.parse(u.ok("review", "show", id, "--json")).Get("digest").String()

	// A review's card shows both values, offers no decision, and leads to the pane.
	_, paneLink := u.serving("serve")
	pane, _, _ := strings.Cut(paneLink, "#")
	chat.Exec(`host.clear()`)
	chat.Show(params{"review_id": id})
	view.WaitText(".review del", "Alex Kim")
	view.WaitText(".review ins", "Zoë")
	if buttons := view.Texts("button"); len(buttons) > 0 {
		t.Errorf("the card has the buttons %q", buttons)
	}
	chat.Screenshots("chat-review")
	view.Axe("main")
	view.ClickText("a", "Open the review")
	chat.Until(`host.links.at(-1) === %s`, pane+"#review="+id)
	if writes := k.Standin.WritesSent()[setUp:]; len(writes) > 0 {
		t.Fatalf("before the confirm: %v", writes)
	}
	u.inTerminal("review", "confirm", id).answer("[y/N]", "y\n").end()
	view.Wait(".review[data-state=applied]")
	if owner := k.Task(task).Get("owner_id").Int(); owner != sample.Zoe {
		t.Errorf("the owner is %d", owner)
	}

	paneSecret, err := os.ReadFile(filepath.Join(u.home, "owner-secret"))
	if err != nil || digest == "" || !strings.Contains(heard.String(), id) {
		t.Fatalf("there is nothing to look for, or to look in: %v", err)
	}
	for name, secret := range map[string]string{"digest": digest, "token": k.Token, "pane's secret": strings.TrimSpace(string(paneSecret))} {
		if strings.Contains(heard.String(), secret) {
			t.Errorf("the server told the host the %s", name)
		}
	}
}
