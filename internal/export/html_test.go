package export_test

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/export"
	"graft/internal/testkit/browsertest"
)

const awkward = `</title><!--<script> & "quotes"`

func sample(t *testing.T) view.View {
	t.Helper()
	records := enginetest.Records()
	records["tasks"][0]["title"], records["tasks"][1]["url"] = awkward, "javascript:void(0)"
	input := enginetest.Input()
	input.Snapshot, input.Limit, input.Viewer.Controls = enginetest.Snapshot(records), -1, map[string]any{"pick": "Website"}
	v := enginetest.Evaluate(t, `"controls": [{"id": "pick", "type": "select", "label": "Project", "from": "projects"}],
		"queries": [{"id": "q", "from": "tasks", "where": "selected(controls.pick, project)"}],
		"widgets": [
			{"id": "rows", "type": "table", "tab": "First", "query": "q", "page_size": 2, "columns": [{"field": "title"}, {"field": "due"}],
			 "children": {"field": "subtasks", "columns": [{"field": "title"}]}, "actions": [{"type": "close"}]},
			{"id": "grid", "type": "pivot", "tab": "Second", "query": "q", "row": "owner", "column": "column"},
			{"id": "broken", "type": "pivot", "tab": "Second", "query": "q", "row": "owner", "column": "column"},
			{"id": "points", "type": "badge", "query": "q", "value": "score"}]`, input)
	v.Title, v.AsOf, v.Stale, v.Trouble = awkward, &enginetest.Now, true, "the server did not answer"
	v.Gaps = []view.Gap{{Name: "Secret project", Reason: "access denied"}}
	v.Widgets[2] = view.Widget{ID: "broken", Tab: "Second", State: view.Failed, Message: "too costly"}
	return v
}

func reportOf(t *testing.T, v view.View) string {
	var page strings.Builder
	if err := export.HTML(&page, v); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func find(t *testing.T, page, selector string) []*html.Node {
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return cascadia.QueryAll(root, cascadia.MustCompile(selector))
}

// wantText reads a page as a client with no script does.
func wantText(t *testing.T, page, selector, want string) {
	t.Helper()
	var words []string
	for _, element := range find(t, page, selector) {
		for node := range element.Descendants() {
			if node.Type == html.TextNode {
				words = append(words, strings.Fields(node.Data)...)
			}
		}
	}
	if got := strings.Join(words, " "); !strings.Contains(got, want) {
		t.Errorf("%s: want %q in %q", selector, want, got)
	}
}

func TestAReportAndADigestNeedNoScript(t *testing.T) {
	v := sample(t)
	for _, page := range []string{reportOf(t, v), export.Digest(v, "javascript:void(0)")} {
		for selector, want := range map[string]string{
			"h1": awkward, "title": awkward, "h2": "First Second", "h1 ~ p": "Data as of Mar 10, 2027, 9:00 AM (" + v.Zone + ") Project: Website",
			"h1 ~ table":           "Could not refresh. This is the data from Mar 10, 2027, 9:00 AM. the server did not answer 1 part could not be read, and the figures leave it out. Secret project: access denied",
			"[data-widget=rows]":   "Add a test",
			"[data-widget=rows] a": "Retire the old site",
			"[data-widget=grid]":   "Total 2 3 5", "[data-widget=points] tbody": "8", "[data-widget=broken]": "This cannot be shown. too costly",
		} {
			wantText(t, page, selector, want)
		}
		if found := find(t, page, `script, img, link, button, input, a:not([href^="https:"])`); len(found) > 0 || strings.Contains(page, "<!--") {
			t.Errorf("the page has markup from its data, or loads something: %v", found)
		}
	}
}

func TestAReportSpeaksTheReadersLanguage(t *testing.T) {
	v := sample(t)
	v.Locale = "de-DE"
	page := reportOf(t, v)
	wantText(t, page, "th", "Titel Fällig")
	wantText(t, page, "h1 ~ p", "10. März 2027, 9:00")
	wantText(t, page, "h1 ~ table", "1 Teil")
	v.Locale = "ar"
	if len(find(t, export.Digest(v, ""), "body > [dir=rtl]")) != 1 {
		t.Error("an Arabic digest runs from left to right")
	}
}

func TestValuesAreWrittenAsTheBrowserWritesThem(t *testing.T) {
	for _, test := range []struct {
		tag, format string
		n           float64
		want        string
	}{
		{"en-US", "days", 1, "1 day"}, {"en-US", "days", 1.5, "1.5 days"}, {"ru-RU", "days", 21, "21 день"}, {"ru-RU", "days", 3, "3 дня"},
		{"ru-RU", "days", 11, "11 дней"}, {"ar", "days", 2, "يومان"}, {"en-US", "money:USD", -1250.5, "-$1,250.50"}, {"en-US", "money:CHF", 5, "CHF 5.00"},
		{"pt-BR", "money:BRL", 5, "R$ 5,00"}, {"de-DE", "percent", 0.1445, "14,5 %"}, {"fr-FR", "", 12345.678, "12\u00a0345,68"}, {"en-US", "duration", 90061, "1d 1h"},
	} {
		if got := export.WordingOf(test.tag).Value(test.n, view.Field{Format: test.format}); got != test.want {
			t.Errorf("%s: %v as %q is %q, want %q", test.tag, test.n, test.format, got, test.want)
		}
	}
}

func TestChartsAreDrawnAndOtherBodiesListed(t *testing.T) {
	for _, kind := range []string{"bar", "line", "area", "pie"} {
		v := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "compute": [{"as": "week", "expr": "week(due)"}], "where": "due != null",
			"group": ["week"], "aggregate": [{"as": "n", "op": "count"}]}], "widgets": [{"id": "w", "type": "`+kind+`", "query": "q", "x": "week", "y": ["n"]}]`, enginetest.Input())
		if len(find(t, reportOf(t, v), `svg [fill="#0072b2"], svg [stroke="#0072b2"]`)) == 0 {
			t.Errorf("the report does not draw a %s", kind)
		}
		digest := export.Digest(v, "")
		if len(find(t, digest, `td[bgcolor="#0072b2"]`)) == 0 || len(find(t, digest, "svg, style, details, img")) > 0 {
			t.Errorf("a mail client would not draw the %s", kind)
		}
		wantText(t, digest, "body", "Feb 1, 2027")
	}
	unknown := view.View{Widgets: []view.Widget{table(view.Row{"title": "Of a later type"})}}
	unknown.Widgets[0].Body = struct{}{}
	wantText(t, export.Digest(unknown, ""), "td", "Of a later type")
}

func TestBarsInMailAreInProportion(t *testing.T) {
	v := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "where": "id <= 3", "compute": [{"as": "x", "expr": "id + 0"}, {"as": "n", "expr": "[10, 40, 25][id - 1]"}]}],
		"widgets": [{"id": "w", "type": "bar", "query": "q", "x": "x", "y": ["n"]}]`, enginetest.Input())
	var shares []float64
	for _, bar := range regexp.MustCompile(`height="(\d+)" bgcolor="#0072b2"`).FindAllStringSubmatch(export.Digest(v, ""), -1) {
		height, _ := strconv.ParseFloat(bar[1], 64)
		shares = append(shares, math.Round(height/180*40))
	}
	enginetest.Equal(t, shares, `[10, 40, 25]`)
}

func TestALongDigestSaysWhichRowsItLeavesOut(t *testing.T) {
	var rows []view.Row
	for i := range 2000 {
		rows = append(rows, view.Row{"title": fmt.Sprint("Task ", i), "hours": 1.0})
	}
	w := table(rows...)
	w.Search = "task"
	w.Body = widget.TableBody{Totals: view.Row{"hours": 2000.0}, Groups: []widget.Group{{Count: 2000, Shown: 2000, Totals: view.Row{"hours": 2000.0}}}}
	v := view.View{Title: "All", Widgets: []view.Widget{w}}
	digest := export.Digest(v, "http://127.0.0.1:8462/#graft=all")
	wantText(t, digest, "body", "Task 49 – 1h Subtotal of all 2,000 2,000h Total 2,000h Rows 1 to 50 of 2,000. Open “All”")
	wantText(t, digest, "body", "Only the rows that match “task”.")
	wantText(t, reportOf(t, v), "body", "Task 1999")
}

func TestAReportIsAccessible(t *testing.T) {
	page := reportOf(t, sample(t))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(page)) }))
	defer server.Close()
	p := browsertest.Open(t)
	p.Go(server.URL)
	p.WaitText("h1", awkward)
	p.EachLayout(func(layout string) {
		p.Axe("html")
		p.Screenshot("report-" + layout)
	})
}
