package export_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/testkit/browsertest"
)

const awkward = `</script><!--<script> & "quotes"`

func sample(t *testing.T) []byte {
	t.Helper()
	records := enginetest.Records()
	records["tasks"][0]["title"], records["tasks"][1]["url"] = awkward, "javascript:void(0)"
	input := enginetest.Input()
	input.Snapshot, input.Limit, input.Viewer.Controls = enginetest.Snapshot(records), -1, map[string]any{"pick": "Website"}
	v := enginetest.Evaluate(t, `"controls": [{"id": "pick", "type": "select", "label": "Project", "from": "projects"}],
		"queries": [{"id": "q", "from": "tasks", "where": "selected(controls.pick, project)"}],
		"widgets": [
			{"id": "rows", "type": "table", "tab": "First", "query": "q", "page_size": 2, "columns": [{"field": "title"}],
			 "children": {"field": "subtasks", "columns": [{"field": "title"}]}, "actions": [{"type": "close"}]},
			{"id": "grid", "type": "pivot", "tab": "Second", "query": "q", "row": "owner", "column": "column"},
			{"id": "broken", "type": "pivot", "tab": "Second", "query": "q", "row": "owner", "column": "column"},
			{"id": "points", "type": "badge", "query": "q", "value": "score"}]`, input)
	v.Title, v.AsOf, v.Stale, v.Trouble = awkward, &enginetest.Now, true, "the server did not answer"
	v.Gaps = []view.Gap{{Name: "Secret project", Reason: "access denied"}}
	v.Widgets[2].Body = nil
	var page bytes.Buffer
	if err := export.HTML(&page, v); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func TestTextCannotEndAnElement(t *testing.T) {
	page := string(sample(t))
	if strings.Count(page, "</script") != 2 || strings.Contains(page, "<!--") {
		t.Errorf("the page has markup from its data: %.600s", page)
	}
}

func TestAReportStandsAlone(t *testing.T) {
	page := sample(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) }))
	defer server.Close()
	p := browsertest.Open(t)
	p.Go(server.URL)
	p.WaitText("h1", awkward)
	p.WaitText(".graft-age", "Data as of Mar 10, 2027, 9:00 AM")
	p.WaitText(".graft-filters", "Website")
	p.WaitText(".graft-notices", "Secret project: access denied")
	p.WaitText(".graft-notices", "Could not refresh")
	p.WaitText("[data-widget=rows]", "Retire the old site")
	p.WaitText("[data-widget=rows]", "Add a test")
	p.WaitText("[data-widget=grid] tfoot", "Total 2 3 5")
	p.WaitText("[data-widget=points] tbody", "8")
	p.WaitText("[data-widget=broken]", "This cannot be shown.")
	enginetest.Equal(t, p.Texts("h2"), `["points", "First", "Second"]`)
	enginetest.Equal(t, browsertest.Eval[[]int](p, `[
		deepAll(".graft-content :is(button, input), select").length,
		deepAll("a:not([href^='https:'])").length,
		performance.getEntriesByType("resource").length]`), `[0, 0, 0]`)
	p.EachLayout(func(layout string) {
		p.Axe("html")
		p.Screenshot("report-" + layout)
	})
}
