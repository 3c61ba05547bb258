package owner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
)

func theBoardKeepsEntriesAcrossTabsAndRevisions(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	id := r.publish(service.Publication{Document: []byte(launchBoard)})
	r.inPane(p, "&board")
	p.WaitText("[data-widget=risks]", "<b>Late</b> translations")

	// A second browser is kept from saving until the first has, so both edit the same empty note.
	other := p.NewProfile()
	r.inPane(other, "&board")
	other.Exec(`{ const send = fetch, gate = new Promise(open => window.release = open);
		window.fetch = (url, init) => init.body.includes('"enter"') ? gate.then(() => send(url, init)) : send(url, init); }`)
	other.Type("[data-widget=log] textarea", "Tell legal. ")
	p.Type("[data-widget=log] textarea", "Ship on Monday. ")
	p.Wait("[data-widget=log] [data-saved=true]")
	other.ClickText("nav button", "Features")
	other.Wait(".feature-list")
	other.ClickText("nav button", "Board")
	other.Until(`deep("[data-widget=log] textarea").value === "Tell legal. "`)
	other.Exec(`release()`)
	const bothNotes = `["Ship on Monday.", "Tell legal."].every(text => deep("[data-widget=log] textarea").value.includes(text))`
	other.Until(bothNotes)

	p.ClickText("[data-widget=steps] label", "Tell support")
	p.Type("[data-widget=steps] [type=text]", "Order cake"+kb.Enter)
	p.ClickText("[data-widget=go] label", "Wait a week")
	p.Set("[data-widget=brief] [type=date]", "2027-03-10")
	p.Type("[data-widget=brief] [data-kind=number]", "12,5")
	p.Set("[data-widget=brief] select", "Paid")
	p.Click("[data-widget=brief] [type=checkbox]")
	p.Type("[data-widget=brief] [type=text]", "Blue")

	revised := strings.Replace(launchBoard, `"Freeze the code", "Tell support"`, `"Tell support", "Tag the release"`, 1)
	r.publish(service.Publication{ID: id, Base: 1, Document: []byte(revised)})
	p.WaitText("[data-widget=steps]", "Tag the release")
	p.Press("bird") // the revision took neither the focus nor the text

	const entered = `shownAll(":is(input, select)").map(e => e.labels[0] && e.matches("[type=checkbox], [type=radio]")
		? e.checked && textOf(e.labels[0]) : e.value).filter(Boolean).join() === "Tell support,Wait a week,Bluebird,2027-03-10,12.5,Paid,Tell the press"`
	for _, tab := range []*browsertest.Page{p, other} {
		tab.Until(entered)
		tab.Until(bothNotes)
		tab.WaitText("[data-widget=steps]", "Order cake")
	}
	checkAccessibility(p, "html", "board")
}

func aTemplateIsAddedRevisedAndRestored(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.inPane(p, "")
	p.Wait("[data-template=release-room]")
	checkAccessibility(p, "html", "templates")
	p.ClickText("[data-template=release-room] button", "Add")
	p.ClickText("[data-template=release-room] button", "View")
	p.Wait("[data-widget=overdue][data-state=ready]")
	p.Screenshots("board-template")

	p.ClickText("nav button", "Features")
	p.Click(`[aria-label="Rename: Release room"]`)
	p.Type(".feature-rename input", hostileTitle+kb.Enter)
	p.WaitText(".feature-list h3", hostileTitle)
	p.ClickText(".feature-buttons button", "Revisions")
	p.Click(`[data-revision="2"] summary`)
	p.WaitText(".feature-diff del", `"title": "Release room"`)
	checkAccessibility(p, "html", "revisions")
	p.ClickText(`[data-revision="1"] button`, "Restore")
	p.WaitText(`[data-revision="3"]`, "Current")
	p.WaitText("h2", "Revisions of “Release room”")
}

func upload(p *browsertest.Page, text string) {
	p.Wait(".feature-import")
	p.Exec(`{ const files = new DataTransfer(), input = deep("[type=file]");
		files.items.add(new File([%s], "feature.json"));
		input.files = files.files;
		input.dispatchEvent(new Event("change")); }`, text)
}

func featuresAreImportedArrangedAndArchived(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.call(owner.Request{Op: owner.OpAddTemplate, ID: "release-room"})
	r.inPane(p, "&features")
	order := func(want string) {
		p.Until(`shownAll("[data-feature]").map(li => li.dataset.feature).join() === %s`, want)
	}

	upload(p, "{\n  \"title\": ,")
	p.WaitText("[role=alert]", "line 2")
	upload(p, `{"version": 1, "title": "Alex", "app": "kanboard", "refs": {"alex": {"entity": "users", "id": 99, "name": "Alex Kim"}},
		"queries": [{"id": "his", "from": "open_tasks", "where": "owner == refs.alex"}], "widgets": [{"id": "w", "type": "list", "query": "his"}]}`)
	p.WaitText(".feature-bind", "More than one is called “Alex Kim”")
	checkAccessibility(p, "html", "features")
	p.Set(".feature-bind select", browsertest.Eval[string](p, `deepAll("option").find(o => o.text.endsWith(%s)).text`, fmt.Sprint("#", sample.AlexKim)))
	p.ClickText(".feature-bind button", "Import")
	order("release-room,alex")

	p.Click(`[aria-label="Move up: Alex"]`)
	order("alex,release-room")
	p.Click(`[aria-label="Archive: Release room"]`)
	order("alex")
	p.Click(`[aria-label="Hide: Alex"]`)
	p.WaitText("[data-feature=alex]", "Hidden")
	p.ClickText("nav button", "Board")
	p.WaitText("h2", "Your board is empty")

	p.ClickText("nav button", "Features")
	p.Click(".feature-archive summary")
	p.Click(`[aria-label="Bring back: Release room"]`)
	p.Exec(`{ const create = URL.createObjectURL; URL.createObjectURL = blob => create(window.saved = blob);
		HTMLAnchorElement.prototype.click = () => {}; }`)
	p.Click(`[aria-label="Export: Alex"]`)
	p.Until(`JSON.parse(await saved.text()).refs.alex.id === %s`, sample.AlexKim)
	order("alex,release-room")
}
