package owner_test

import (
	"fmt"
	"testing"
	"time"

	"graft/connectors"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/testkit/browsertest"
)

func (r *rig) watchArrivals() string {
	return r.publish(service.Publication{Document: fmt.Appendf(nil, `{"version": 1, "title": "Arrivals", "app": "kanboard",
		"queries": [{"id": "q", "from": "open_tasks", "where": "project.id == %d"}], "widgets": [{"id": "w", "type": "list", "query": "q"}],
		"watches": [{"id": "new", "title": "New task", "query": "q"}, {"id": "weekly", "title": "Weekly", "schedule": "0 9 * * 1"}]}`, r.project.ID)})
}

// arrive adds tasks, and lets the watches see them.
func (r *rig) arrive(titles ...string) {
	r.addTasks(titles...)
	feature, err := r.Feature(r.t.Context(), "arrivals")
	if err != nil {
		r.t.Fatal(err)
	}
	if err := r.Main().Sync(r.t.Context(), connectors.Need{Fields: feature.Plan.Fields()}, connectors.Anew); err != nil {
		r.t.Fatal(err)
	}
	if err := r.RunPass(r.t.Context()); err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) notices(show string) []owner.Notice {
	return r.call(owner.Request{Op: owner.OpInbox, Inbox: owner.InboxRequest{Show: show, Limit: 10}}).Inbox.Notices
}

func TestTheOwnerMarksSnoozesAndMutes(t *testing.T) {
	r := newRig(t)
	id := r.watchArrivals()
	r.arrive("One", "Two", "Three")
	all := r.notices("new")
	if len(all) != 3 {
		t.Fatalf("the inbox has %+v", all)
	}

	r.call(owner.Request{Op: owner.OpSnooze, Inbox: owner.InboxRequest{Notices: []int64{all[2].ID}, Until: "week"}})
	after := r.call(owner.Request{Op: owner.OpSeen, On: true, Inbox: owner.InboxRequest{UpTo: all[1].ID}}).Overview.Inbox
	snoozed := r.notices("snoozed")
	if after.Unseen != 1 || r.notices("new")[0].ID != all[0].ID || len(r.notices("all")) != 2 || len(snoozed) != 1 {
		t.Fatalf("marking all but the newest left %+v, and %+v snoozed", after, snoozed)
	}
	if until := *snoozed[0].SnoozedUntil; until.Format("Mon 15:04 -07") != "Mon 09:00 +09" || time.Until(until) > 8*24*time.Hour {
		t.Errorf("next week is %s", until)
	}
	if r.call(owner.Request{Op: owner.OpSeen, On: true}).Overview.Inbox.Unseen != 1 {
		t.Error("naming no notice marked some")
	}

	r.call(owner.Request{Op: owner.OpMute, ID: id, On: true, Inbox: owner.InboxRequest{Watch: "new"}})
	r.arrive("Four")
	watches := r.call(owner.Request{Op: owner.OpWatches}).Watches.All
	if len(r.notices("new")) != 1 || !watches[0].Muted || watches[1].Muted || watches[1].Schedule == "" {
		t.Errorf("after muting, the watches are %+v", watches)
	}
}

// aNoticeIsAnnouncedOnceAndNotInQuietHours stands in for the system's notifications, and counts them across tabs.
func aNoticeIsAnnouncedOnceAndNotInQuietHours(t *testing.T, p *browsertest.Page) {
	const (
		stub = `window.Notification = class {
			static permission = "granted";
			static requestPermission = async () => "granted";
			constructor(title, {body}) { window.last = this; localStorage.setItem("said " + Math.random(), body) }
			close() {}
		}; window.open = (link) => { window.opened = link }`
		said = `Object.keys(localStorage).filter(key => key.startsWith("said")).map(key => localStorage[key]).sort().join()`
	)
	r := newRig(t)
	r.watchArrivals()
	r.arrive("Before")
	r.inPane(p, "")
	p.WaitText(".notice", "Before")
	p.WaitText("[data-watch=weekly]", "Monday")
	p.Exec(stub)
	p.ClickText("button", "Notify me")
	p.WaitText(".inbox-settings", "notifies you")

	tokyo := time.Now().In(time.FixedZone("", 9*60*60))
	hours := store.QuietHours{From: tokyo.Add(-time.Hour).Format("15:04"), To: tokyo.Add(time.Hour).Format("15:04")}
	r.call(owner.Request{Op: owner.OpQuiet, Inbox: owner.InboxRequest{Quiet: hours}})
	r.arrive("At night")
	p.WaitText(".notice", "At night")
	p.Until(said + ` === ""`)
	r.call(owner.Request{Op: owner.OpQuiet})
	p.Until(`/^[^,]*At night[^,]*$/.test(` + said + `)`)
	p.Exec(`last.onclick()`)
	p.Until(`opened.includes("task_id=") && document.title === "(1) Graft"`)

	p.Reload()
	p.Exec(stub)
	r.arrive("Later")
	p.Until(`/^[^,]*At night[^,]*,[^,]*Later[^,]*$/.test(` + said + `)`)
	p.Axe(".owner")
}
