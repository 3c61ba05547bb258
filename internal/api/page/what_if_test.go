package page_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/pagetest"
	"graft/internal/xslices"
)

const planner = `{"version": 1, "title": "Planner", "app": "kanboard", "places": ["project_tab"],
  "queries": [
    {"id": "unowned", "from": "open_tasks", "where": "owner == null && title != 'Secret'", "sort": ["-score", "id"]},
    {"id": "zoes", "from": "open_tasks", "where": "owner.id == 5"},
    {"id": "by_column", "from": "open_tasks", "group": ["column"], "aggregate": [{"as": "points", "op": "sum", "field": "score"}]}],
  "widgets": [
    {"id": "unowned", "type": "table", "query": "unowned", "page_size": 2,
     "columns": [{"field": "title"}, {"field": "owner"}, {"field": "score", "total": "sum"}],
     "actions": [{"type": "reassign"}, {"type": "set_score"}, {"type": "close"}, {"type": "duplicate"}]},
    {"id": "zoes", "type": "table", "query": "zoes", "columns": [{"field": "title"}, {"field": "due"}], "actions": [{"type": "shift_due"}]},
    {"id": "people", "type": "board", "query": "unowned", "lane": "owner", "actions": [{"type": "reassign"}]},
    {"id": "points", "type": "column_figure", "query": "by_column", "value": "points"},
    {"id": "flag", "type": "badge", "query": "unowned", "text": "Unowned"}]}`

// plan is a project with the tasks A, B and C of 3, 2 and 1 points, and one that the feature does not show.
type plan struct {
	*pagetest.Fixture
	t       *testing.T
	request page.ViewRequest
	ids     map[string]int64
}

func newPlan(t *testing.T) plan {
	d := standinFixture(t)
	project := d.App.NewProject()
	p := plan{d, t, page.ViewRequest{Feature: d.Save(planner), Page: view.Page{"project": project.ID}}, map[string]int64{}}
	for i, title := range []string{"A", "B", "C", "Secret"} {
		p.ids[title] = project.AddTask(title, kanboardtest.Params{"score": 3 - i, "date_due": "2031-03-10 17:00"})
	}
	d.Refresh(p.request.Feature)
	d.App.Standin.ResetLog()
	return p
}

func (p plan) edit(widget, action, task string, values ...any) view.Intent {
	intent := view.Intent{Widget: widget, Action: action, Keys: []string{fmt.Sprint(p.ids[task])}, Values: map[string]any{}}
	for pair := range slices.Chunk(values, 2) {
		intent.Values[pair[0].(string)] = pair[1]
	}
	return intent
}

func (p plan) with(intents ...view.Intent) page.ViewRequest {
	p.request.Draft = &service.Draft{Revision: 1, Intents: intents}
	return p.request
}

// look polls until the view is whole.
func (p plan) look(request page.ViewRequest) *view.View {
	p.t.Helper()
	for range 5 {
		result := p.Ask(inKanboard, page.Request{Views: []page.ViewRequest{request}, Watch: true}).Results[0]
		if result.View == nil {
			p.t.Fatal(result.Error)
		}
		if result.View.Draft == nil || !result.View.Draft.Loading {
			return result.View
		}
	}
	p.t.Fatal("the draft is still loading")
	return nil
}

func (p plan) send(request page.ViewRequest) *page.Proposal {
	p.t.Helper()
	reply := p.Ask(inKanboard, page.Request{Propose: &page.ProposeRequest{ViewRequest: request, Revision: 1, Intents: request.Draft.Intents}})
	if reply.Proposal == nil || reply.Proposal.Omitted != nil {
		p.t.Fatalf("%s %+v", reply.Error, reply.Proposal)
	}
	return reply.Proposal
}

// story writes a widget's rows: +NAME comes in, -NAME drops out, and NAME{…} has other values at present.
func story(v *view.View, id string) string {
	w := v.Widgets[slices.IndexFunc(v.Widgets, func(w view.Widget) bool { return w.ID == id })]
	told := xslices.Map(w.Marks, func(mark view.Mark) string {
		return strings.TrimSuffix(fmt.Sprint(map[bool]string{true: "+"}[mark.Added], mark.Name, map[string]any(mark.Was)), "map[]")
	})
	if w.Difference != nil {
		told = append(told, xslices.Map(w.Difference.Gone, func(gone view.GoneRow) string { return "-" + gone.Mark.Name })...)
	}
	return strings.NewReplacer("map[", "{", "]", "}").Replace(strings.Join(told, " "))
}

func TestADraftShowsHowEachWidgetDiffers(t *testing.T) {
	p := newPlan(t)
	for name, c := range map[string]struct {
		draft []view.Intent
		want  map[string]string
	}{
		"a row that comes from the next page is not new": {
			[]view.Intent{p.edit("unowned", "reassign", "A", "owner", sample.Zoe)},
			map[string]string{"unowned": "B C -A", "zoes": "+A", "flag": "B C -A", "points": ""}},
		"a row that goes to the next page is not gone": {
			[]view.Intent{p.edit("unowned", "set_score", "C", "score", 9)},
			map[string]string{"unowned": "C{score:1} A", "points": "{points:6}"}},
		"a closed card leaves its column's figure": {
			[]view.Intent{p.edit("unowned", "close", "B")},
			map[string]string{"unowned": "A C -B", "points": "{points:6}"}},
		"a copy comes in": {
			[]view.Intent{p.edit("unowned", "duplicate", "A")},
			map[string]string{"unowned": "A +A"}},
	} {
		got := p.look(p.with(c.draft...))
		for id, want := range c.want {
			if told := story(got, id); told != want {
				t.Errorf("%s: %s is %q, not %q", name, id, told, want)
			}
		}
	}
	copied := p.look(p.with(p.edit("unowned", "duplicate", "A"))).Widgets[0]
	if copied.Rows[1]["id"] != nil || copied.Marks[1].Targets != nil || copied.Difference.Total != 3 || copied.Difference.Totals["score"] != 6.0 {
		t.Errorf("the copy has an id or an action, or the present's totals are lost: %+v %+v %+v", copied.Rows[1], copied.Marks[1], copied.Difference)
	}
}

func TestADraftReachesNothingButItsOwnView(t *testing.T) {
	p := newPlan(t)
	files := func(request page.ViewRequest) []string {
		paper := request
		paper.AllRows = true
		return []string{
			p.Ask(inKanboard, page.Request{CSV: &page.CSVRequest{ViewRequest: request, Widget: "unowned"}}).File.Text,
			strings.SplitN(p.Ask(inKanboard, page.Request{Report: &page.ReportRequest{ViewRequest: request, Format: "markdown"}}).File.Text, "|", 2)[1],
			story(p.look(paper), "unowned"),
			story(p.look(p.request), "unowned"),
		}
	}
	before := files(p.request)
	drafted := p.with(p.edit("unowned", "reassign", "A", "owner", sample.Zoe), p.edit("unowned", "set_score", "B", "score", 77))
	if got := p.look(drafted); got.Draft.Changes != 2 || !strings.Contains(got.Draft.Unforeseen[0].Text, "automatic actions") {
		t.Fatalf("%+v", got.Draft)
	}
	if diff := cmp.Diff(before, files(drafted)); diff != "" {
		t.Error(diff)
	}
	if got := story(p.look(p.with(p.edit("unowned", "close", "C"))), "unowned"); got != "A B" {
		t.Errorf("another tab's draft shows %q", got)
	}
	if len(p.App.Standin.WritesSent()) != 0 {
		t.Error("the app was written to")
	}
}

func TestADraftLeavesOutWhatCouldNotBeMade(t *testing.T) {
	p := newPlan(t)
	got := p.look(p.with(p.edit("unowned", "reassign", "Secret", "owner", sample.Zoe), p.edit("people", "reassign", "A", "owner", sample.Li)))
	reasons := xslices.Map(got.Draft.LeftOut, func(change view.LeftOut) string { return change.Title + ": " + change.Reason.Text })
	want := []string{"A: That person cannot be given tasks in this project.", ": The feature no longer shows this row."}
	if diff := cmp.Diff(want, reasons); diff != "" || story(got, "zoes") != "" || story(got, "unowned") != "A B" {
		t.Error(diff, story(got, "zoes"), story(got, "unowned"))
	}
	outdated := p.with(p.edit("unowned", "close", "A"))
	outdated.Draft.Revision = 7
	if got := story(p.look(outdated), "unowned"); got != "A B" {
		t.Errorf("a draft of another revision shows %q", got)
	}
}

func TestRowsThatADraftMovesOutOrInCanBeEditedAndSent(t *testing.T) {
	p := newPlan(t)
	assign, score, shift := p.edit("unowned", "reassign", "A", "owner", sample.Zoe), p.edit("unowned", "set_score", "A", "score", 8), p.edit("zoes", "shift_due", "A", "days", 7)
	// The last is what a page sends when the first edit is revised after the others.
	for _, draft := range [][]view.Intent{{assign, score, shift}, {score, shift, assign}} {
		got := p.look(p.with(draft...))
		gone := got.Widgets[0].Difference.Gone[0]
		if got.Draft.Changes != 3 || gone.Row["score"] != 8.0 || gone.Mark.Targets == nil || got.Widgets[1].Rows[0]["due"] != "2031-03-17T17:00:00Z" {
			t.Fatalf("%+v\n%+v\n%+v", got.Draft, gone, got.Widgets[1].Rows)
		}
	}
	choices := page.ChoicesRequest{ViewRequest: p.with(assign), Intent: p.edit("unowned", "reassign", "A"), Param: "owner"}
	if reply := p.Ask(inKanboard, page.Request{Choices: &choices}); len(reply.Choices) == 0 {
		t.Errorf("a row that is gone has no choices: %s", reply.Error)
	}

	sent := p.send(p.with(score, shift, assign))
	underReview := p.with()
	underReview.Draft.Reviews = []string{sent.ID}
	for _, when := range []string{"under review", "just applied"} {
		if rows := p.look(underReview).Widgets[1].Rows; len(rows) != 1 || rows[0]["due"] != "2031-03-17T17:00:00Z" {
			t.Errorf("%s, the view has %v", when, rows)
		}
		if when == "under review" {
			p.Confirm(sent.ID)
		}
	}
	if writes := len(p.App.Standin.WritesSent()); writes != 3 {
		t.Errorf("%d writes", writes)
	}
}
