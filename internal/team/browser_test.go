package team_test

import (
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/membership"
	"graft/internal/api/owner"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/teamtest"
)

func TestALinkFromAChatLeadsToAConfirmationOnAPhone(t *testing.T) {
	phone := browsertest.Open(t)
	r := newRig(t, teamtest.Options{})
	zoe := r.Join("zoe")
	zoe.Own(owner.Request{Op: owner.OpSetWait, Seconds: 0})
	phone.Resize(360, 640)
	confirm := func(title string) {
		t.Helper()
		phone.WaitText(".review", title)
		phone.Until(`(() => {
			const button = document.querySelector("button[name=confirm]:enabled")?.getBoundingClientRect();
			return button?.bottom <= innerHeight && document.documentElement.scrollWidth <= innerWidth;
		})()`)
		phone.Click("button[name=confirm]")
		phone.Wait("button[name=undo]")
		if got := r.App.Call("getTask", kanboardtest.Params{"task_id": 1}).Get("title").String(); got != title {
			t.Errorf("the title is %q", got)
		}
	}

	phone.Go(r.PaneURL + "#review=" + r.propose(zoe, 1, "While signed out"))
	phone.WaitText(".sign-in", "What Graft keeps")
	phone.Axe(".sign-in")
	phone.Type("[name=login]", "zoe")
	phone.Type("[name=token]", sample.Password)
	phone.Click(".sign-in button")
	phone.WaitText(".sign-in [role=alert]", "your password does not work here")
	phone.Set("[name=token]", zoe.Token)
	phone.Click(".sign-in button")
	confirm("While signed out")

	phone.Go("about:blank")
	phone.Go(r.PaneURL + "#review=" + r.propose(zoe, 1, "While signed in"))
	confirm("While signed in")

	phone.Go("about:blank")
	phone.Go(r.PaneURL + "#review=" + r.propose(zoe, 1, "Soon withheld"))
	phone.WaitText(".review", "Soon withheld")
	r.App.As("sean").Call("removeProjectUser", kanboardtest.Params{"project_id": sample.Website, "user_id": sample.Zoe})
	r.Advance(time.Minute)
	phone.WaitText(".owner-main", "can no longer read")
	phone.WaitGone(".review, .owner-side li")

	zoe.Membership(membership.Request{Op: membership.OpSignOutEverywhere})
	phone.WaitGone(".owner-main")
	phone.Type("[name=login]", "zoe")
	phone.Type("[name=token]", zoe.Token)
	phone.Click(".sign-in button")

	phone.ClickText(".owner-connection button", "Zoë")
	phone.Type(".agent-key-form input", "Laptop")
	phone.Click(".agent-key-form button")
	phone.Wait(".agent-key-new")
	zoe.AgentKey = browsertest.Eval[string](phone, `document.querySelectorAll(".agent-key-new input")[1].value`)
	r.wantTools(zoe, true)
	phone.ClickText(".account-part button", "Leave…")
	phone.ClickText(".account-part button", "Erase and leave")
	phone.WaitText(".sign-in", "You have left")
	r.wantTools(zoe, false)
	phone.Until(`localStorage.length === 0`)
}
