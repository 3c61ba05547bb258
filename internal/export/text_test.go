package export_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/export"
)

const hostile = "\x1b[2Jred\u009b\u202e\r<img src=x> ![a](b) *c* | `d`"

func table(rows ...view.Row) view.Widget {
	return view.Widget{ID: "w", Title: "Work", State: view.Ready, Rows: rows, Total: len(rows), Fields: []view.Field{
		{Name: "title", Label: "Title", Kind: "text"},
		{Name: "due", Label: "Due", Kind: "time"},
		{Name: "hours", Label: "Hours", Kind: "number", Format: "hours"},
	}}
}

func TestViewAlignsWideTextAndLeadsWithWhatIsMissing(t *testing.T) {
	w := table(
		view.Row{"id": 7.0, "title": "日本語", "due": "2027-03-10T17:00:00+09:00", "hours": 1234.567},
		view.Row{"id": 12.0, "title": "Fix it", "due": "2027-03-11T00:00:00+09:00"},
	)
	w.Marks = []view.Mark{{Name: "日本語"}, {Tones: map[string]view.Tone{"title": view.Danger}}}
	w.Total, w.Body = 30, widget.TableBody{Totals: view.Row{"hours": 2000.0}}
	got := export.View(view.View{
		Title: "Room", Zone: "UTC", AsOf: new(time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC)),
		Gaps:     []view.Gap{{Name: "Hiring", Reason: "refused"}},
		Controls: []view.Control{{Label: "Who", Value: 3.0, Options: []view.Option{{Value: 3.0, Label: "Bo"}}}, {Label: "Text"}},
		Widgets:  []view.Widget{w, {ID: "slow", State: view.Loading}, {ID: "bad", State: view.Failed, Message: "too costly"}},
	})
	const want = `Left out: Hiring (refused)

# Room
Data as of 2027-03-01 09:00 (UTC)
Who: Bo; Text: any

## Work
   ID  Title            Due                    Hours
   #7  日本語           2027-03-10 17:00  1,234.57 h
  #12  Fix it [danger]  2027-03-11                 –
Total                                        2,000 h

Rows 1 to 2 of 30.

## slow
Still being read.

## bad
Error: too costly
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnIDStandsOnlyBesideItsOwnRecord(t *testing.T) {
	w := table(view.Row{"id": 7.0, "title": "The blocker"})
	w.Marks = []view.Mark{{Name: "The blocked task"}}
	if got := export.View(view.View{Widgets: []view.Widget{w}}); strings.Contains(got, "#7") {
		t.Error(got)
	}
}

func TestASubtotalSaysWhenItsGroupGoesOn(t *testing.T) {
	w := table(view.Row{"title": "a", "hours": 1.0})
	w.Body = widget.TableBody{Groups: []widget.Group{{Count: 4, Shown: 1, Totals: view.Row{"hours": 9.0}}}}
	if got := export.View(view.View{Widgets: []view.Widget{w}}); !strings.Contains(got, "Subtotal of all 4") {
		t.Error(got)
	}
}

func TestABoardListsItsLanesWithTheirTotals(t *testing.T) {
	w := table(view.Row{"title": "a"})
	w.Body = widget.BoardBody{
		LaneField: view.Field{Label: "Stage"}, TotalFields: []widget.Total{{Op: "sum", Field: w.Fields[2]}},
		Lanes: []widget.Lane{{Value: "Ready", Count: 12, Totals: view.Row{"hours": 4.5}}},
	}
	if got := export.View(view.View{Widgets: []view.Widget{w}}); !strings.HasSuffix(got, "Stage  Cards  Hours (sum)\nReady     12        4.5 h\n") {
		t.Error(got)
	}
}

func TestNoFormCanDriveATerminal(t *testing.T) {
	w := table(view.Row{"title": hostile})
	v := view.View{Title: hostile, Description: hostile, Trouble: hostile, Widgets: []view.Widget{w}}
	var sheet bytes.Buffer
	if err := (export.Wording{}).CSV(&sheet, w); err != nil {
		t.Fatal(err)
	}
	asJSON, _ := export.JSON(v, " ")
	for name, out := range map[string]string{"text": export.View(v), "Markdown": export.Markdown(v), "CSV": sheet.String(), "JSON": asJSON} {
		if strings.ContainsAny(out, "\x1b\u009b\u202e\r") || !strings.Contains(out, "red") {
			t.Errorf("%s: %q", name, out)
		}
	}
	var back view.View
	if err := json.Unmarshal([]byte(asJSON), &back); err != nil || back.Title != hostile {
		t.Errorf("JSON changed the text to %q, %v", back.Title, err)
	}
}

func TestMarkdownKeepsUsersTextAsText(t *testing.T) {
	prose := view.Widget{ID: "p", State: view.Ready, Fields: table().Fields, Rows: []view.Row{{"title": "# " + hostile}}, Body: widget.TextBody{Nodes: []view.Node{
		{Kind: view.NodeParagraph, Children: []view.Node{{Kind: view.NodeValue}, {Kind: view.NodeStrong, Children: []view.Node{{Kind: view.NodeText, Text: "bold"}}}}},
	}}}
	report := export.Markdown(view.View{Title: hostile, Widgets: []view.Widget{table(view.Row{"title": hostile, "hours": 2.0}), prose}})
	var page strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(report), &page); err != nil {
		t.Fatal(err)
	}
	for markup, want := range map[string]int{"&lt;img src=x&gt; ![a](b) *c* | `d`": 3, "<h1>": 1, "<strong>bold": 1, "2 h</td>": 1, "<img": 0, "<em>": 0} {
		if got := strings.Count(page.String(), markup); got != want {
			t.Errorf("%q stands %d times, want %d, in\n%s", markup, got, want, page.String())
		}
	}
}

func TestCSVHoldsNoFormulaAndFullValues(t *testing.T) {
	w := table(
		view.Row{"title": "=SUM(A1:A9)", "due": "2027-03-10T17:00:30+09:00", "hours": -1234.567},
		view.Row{"title": "\t@cmd"}, view.Row{"title": "-2+3"}, view.Row{"title": "a, \"b\"\r\nc"},
	)
	w.Fields[0].Label = "+Title"
	var out bytes.Buffer
	if err := (export.Wording{}).CSV(&out, w); err != nil {
		t.Fatal(err)
	}
	got, _ := csv.NewReader(&out).ReadAll()
	want := [][]string{
		{"'+Title", "Due", "Hours"}, {"'=SUM(A1:A9)", "2027-03-10 17:00:30", "-1234.567"},
		{"' @cmd", "", ""}, {"'-2+3", "", ""}, {"a, \"b\"\nc", "", ""},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCSVRefusesPartOfAWidget(t *testing.T) {
	page := table(view.Row{"title": "a"})
	page.Total = 2
	for _, w := range []view.Widget{page, {State: view.Loading}, {State: view.Failed}} {
		var out bytes.Buffer
		if err := (export.Wording{}).CSV(&out, w); err == nil || out.Len() > 0 {
			t.Errorf("%s: wrote %q, %v", w.State, out.String(), err)
		}
	}
}
