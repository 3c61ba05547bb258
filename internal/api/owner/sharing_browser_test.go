package owner_test

import (
	"strings"
	"testing"
	"time"

	"graft/fixtures/standin/site"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
)

const ratesFeature = `{"version": 1, "title": "Rates", "app": "kanboard",
	"tables": [{"id": "rates", "key": ["person"], "columns": [{"id": "person", "type": "users"}, {"id": "rate", "type": "number"}]}],
	"queries": [{"id": "all", "from": "rates", "aggregate": [{"as": "sum", "op": "sum", "field": "rate"}]}],
	"widgets": [{"id": "edit", "type": "table_editor", "title": "Hourly", "table": "rates"}, {"id": "sum", "type": "text", "query": "all", "text": "Sum {sum}"}]}`

func aTableIsSharedAndEditedInKanboard(t *testing.T, p *browsertest.Page) {
	s, join := startTeam(t)
	sean, dana := join("sean"), join("dana")
	id := sean.Publish(ratesFeature)
	sean.Open(p)
	p.Go(s.PaneURL + "#features")
	p.ClickText("button", "Share…")
	p.WaitText(".share-reveals", "Hourly")
	p.ClickText(".share-tick", "Dana")
	p.ClickText(".share-tick", "They may edit")
	checkAccessibility(p, "html", "sharing")
	p.Click(".share [type=submit]")
	p.WaitText("h3", "Shared")

	dana.Open(p)
	p.Go(s.Feature(id + "~7"))
	p.WaitText(".graft-header", "Shared by Seán O'Brien")
	p.Wait(".graft-editor-new")
	p.Exec(`{ const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %s);
		deep(".graft-editor-new input").dispatchEvent(new ClipboardEvent("paste", {clipboardData})); }`, "zoe\t10\nli\tlots")
	p.WaitText(".graft-editor-refused", "Line 2, Rate: “lots” is not a number")
	p.Reload()
	p.Wait(".graft-editor-text")
	checkAccessibility(p, "graft-slot", "table-editor")
	p.Set(".graft-editor-text", "zoe\t10\nli\t20")
	p.ClickText("button", "Try again")
	p.WaitText("[data-widget=sum]", "Sum 30")
	p.Type(`[aria-label="Rate: 李明"]`, "2.5\r")
	p.WaitText("[data-widget=sum]", "Sum 12.5")
	wantIn(t, "the author's table", sean.tool("data", `{"feature_id": %q}`, id), "12.5")

	s.App.Standin.Edit(func(kanboard *site.Site) { kanboard.RemoveUser(kanboard.User("li")) })
	s.Advance(time.Hour)
	sean.Open(p)
	p.Go(s.Feature(id))
	p.Reload() // only the fragment has changed
	p.WaitText(".graft-editor-foot", "1 row is not shown")
	p.ClickText("button", "Remove…")
	checkAccessibility(p, "graft-slot", "hidden-rows")
	p.ClickText("button", "Remove for everyone")
	p.WaitGone(".graft-editor-foot .graft-muted .graft-on-screen")
}

func anImportOffersToUpdate(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.publish(service.Publication{Document: []byte(ratesFeature)})
	r.inPane(p, "&features")
	upload(p, strings.Replace(ratesFeature, "Hourly", "Daily", 1))
	p.WaitText(".feature-bind", "Changed widget edit: title")
	p.ClickText("button", "Update it")
	p.WaitText("[role=status]", "Updated “Rates”")
	if all := r.call(owner.Request{Op: owner.OpOverview}).Overview.Features; len(all) != 1 || all[0].Revision != 2 {
		t.Errorf("the features are %+v", all)
	}
}
