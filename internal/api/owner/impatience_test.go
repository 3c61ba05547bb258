package owner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"graft/engine/view"
	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/testkit/browsertest"
)

// cutOff fails each request of the page until window.down is cleared. With arrives, it is only the reply that is lost.
func cutOff(p *browsertest.Page, arrives bool) {
	p.Exec(`{ const send = fetch; window.down = true;
		window.fetch = async (...request) => {
			if (!down) return send(...request);
			if (%s) await send(...request);
			throw new TypeError("down");
		}; }`, arrives)
}

func (r *rig) wantEntries(id string, want view.Entries) {
	r.t.Helper()
	db, err := store.Open(r.t.Context(), r.Home)
	if err != nil {
		r.t.Fatal(err)
	}
	defer db.Close()
	got, err := store.NewEntries(db, "").Of(r.t.Context(), id)
	delete(got["steps"], "own:Order cake") // its value is a time
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		r.t.Error(diff, err)
	}
}

const allSent = `!Object.keys(localStorage).some(key => key.startsWith("graft:entry:"))`

func entriesMadeWhileGraftIsDownAreSavedAfterAReload(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	id := r.publish(service.Publication{Document: []byte(launchBoard)})
	r.inPane(p, "&board")
	p.Wait("[data-widget=log] textarea")
	cutOff(p, false)
	p.Type("[data-widget=log] textarea", "Ship")
	p.WaitText("[data-widget=log]", "Not saved yet")
	p.Press(" on Monday")
	p.ClickText("[data-widget=steps] label", "Tell support")
	p.Type("[data-widget=steps] [type=text]", "Order cake"+kb.Enter)
	p.ClickText("[data-widget=go] label", "Wait a week")
	p.Set("[data-widget=brief] [type=date]", "2027-03-10")
	p.Type("[data-widget=brief] [data-kind=number]", "12.5")
	p.Set("[data-widget=brief] select", "Paid")
	p.Click("[data-widget=brief] [type=checkbox]")
	checkAccessibility(p, "html", "board-down")

	p.Reload()
	p.Until(allSent)
	p.WaitText("[data-widget=steps]", "Order cake")
	r.wantEntries(id, view.Entries{
		"log": {"text": "Ship on Monday"}, "steps": {"done:Tell support": true}, "go": {"choice": "Wait a week"},
		"brief": {"day": "2027-03-10", "seats": 12.5, "tier": "Paid", "press": true},
	})
}

func aLostReplyDuplicatesNoText(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	id := r.publish(service.Publication{Document: []byte(launchBoard)})
	r.inPane(p, "&board")
	p.Wait("[data-widget=log] textarea")
	cutOff(p, true)
	p.Type("[data-widget=log] textarea", "Ship it")
	p.WaitText("[data-widget=log]", "Not saved yet")
	p.Press(kb.Backspace + kb.Backspace + "on Monday")
	p.Exec(`down = false`)
	p.Until(allSent)
	r.wantEntries(id, view.Entries{"log": {"text": "Ship on Monday"}})
}

func textForAWidgetThatWasRevisedAwayIsShownUntilDiscarded(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	id := r.publish(service.Publication{Document: []byte(launchBoard)})
	r.inPane(p, "&board")
	p.Wait("[data-widget=log] textarea")
	cutOff(p, false)
	p.Type("[data-widget=log] textarea", "Ship")
	p.WaitText("[data-widget=log]", "Not saved yet")
	p.Press(" on Monday")
	p.ClickText("[data-widget=go] label", "Go")
	r.publish(service.Publication{ID: id, Base: 1, Document: []byte(strings.Replace(launchBoard, `"id": "log"`, `"id": "notes"`, 1))})
	p.Exec(`down = false`)
	p.Until(`deepAll(".graft-refused textarea").map(box => box.value).join() === "Ship on Monday"`)
	checkAccessibility(p, "html", "board-refused")
	p.ClickText(".graft-refused button", "Discard")
	p.Until(allSent)
	r.wantEntries(id, view.Entries{"go": {"choice": "Go"}})
}

func aDoubleClickActsOnce(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	for _, title := range []string{"A", "B", "C"} {
		r.publish(service.Publication{Document: []byte(strings.Replace(launchBoard, "Launch", title, 1))})
	}
	r.call(owner.Request{Op: owner.OpRename, ID: "c", Title: "C2"})
	r.inPane(p, "&features")
	p.Exec(`{ const send = fetch; window.sent = [];
		window.fetch = (url, init) => (sent.push(JSON.parse(init.body).op), send(url, init)); }`)
	const order = `shownAll("[data-feature]").map(li => li.dataset.feature).join() === `

	p.DoubleClick(`[aria-label="Move down: A"]`, order+`"b,a,c"`)
	p.DoubleClick(`[aria-label="Archive: B"]`, order+`"a,c"`)
	p.DoubleClick(`[aria-label="Hide: A"]`, `deep('[aria-label="Show: A"]')`)
	p.Click(`[aria-label="Revisions: C2"]`)
	p.DoubleClick(`[aria-label="Restore revision 1"]`, `deep('[data-revision="3"]')`)
	p.ClickText("nav button", "Templates")
	p.DoubleClick("[data-template=release-room] button", `shownAll("[data-template=release-room]", "Added").length`)
	p.Wait(".template-list")

	p.ClickText("nav button", "Features")
	upload(p, withRef("users", "Alex Kim"))
	p.Until(`deep(".feature-bind select").selectedIndex = 1`)
	p.Exec(`{ const form = deep(".feature-bind"); form.requestSubmit(); form.requestSubmit(); }`)
	p.WaitText("[role=status]", "Imported")
	got := browsertest.Eval[string](p, `sent.filter(op => !["overview", "history", "templates"].includes(op)).join()`)
	if want := "reorder,archive,hide,restore,add_template,match_import,import,import"; got != want {
		t.Errorf("sent %s, want %s", got, want)
	}
}

func doneColumnsAreShownAndChosen(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.inPane(p, "&done")
	project := fmt.Sprintf(`[data-project="%d"] `, sample.Website)
	ticked := func(want string) {
		p.Until(`shownAll(%s).map(textOf).join() === %s`, project+"label:has(:checked)", want)
	}
	ticked("Done")
	p.ClickText(project+"label", "Review")
	p.ClickText(project+"label", "Done")
	r.until("both are saved", func() bool {
		columns := r.call(owner.Request{Op: owner.OpDoneColumns}).Boards[0].Columns
		return columns[3].Done && !columns[4].Done
	})
	p.Reload()
	ticked("Review")
	checkAccessibility(p, "html", "done-columns")
	p.ClickText(project+"button", "Use the default")
	ticked("Done")
}
