package engine_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/table"
	"graft/engine/view"
)

const room = `
	"controls": [{"id": "pick", "type": "select", "label": "Project", "from": "open_tasks", "field": "project"}],
	"queries": [
		{"id": "scope", "from": "open_tasks", "where": "selected(controls.pick, project)"},
		{"id": "totals", "from": "scope", "aggregate": [{"as": "tasks", "op": "count"}, {"as": "late", "op": "count", "where": "overdue"}]},
		{"id": "late", "from": "scope", "where": "overdue", "compute": [{"as": "days_late", "expr": "days_between(due, today)"}], "sort": ["-days_late"]}],
	"widgets": [
		{"id": "summary", "type": "metrics", "query": "totals", "cards": [{"field": "tasks"}, {"field": "late"}], "actions": [{"type": "close"}]},
		{"id": "overdue", "type": "table", "query": "late", "page_size": 2, "empty": "All on time",
		 "columns": [{"field": "title"}, {"field": "owner"}, {"field": "due"}, {"field": "days_late"}],
		 "actions": [{"type": "reassign"}, {"type": "set_due"}]}]`

func widgetIDs(v view.View) (ids []string) {
	for _, widget := range v.Widgets {
		ids = append(ids, widget.ID)
	}
	return ids
}

func states(v view.View) (states []view.State) {
	for _, widget := range v.Widgets {
		states = append(states, widget.State)
	}
	return states
}

func TestRowsAreWhatAScriptExpects(t *testing.T) {
	input := enginetest.Input()
	input.Limit = -1
	v := enginetest.Evaluate(t, room, input)
	enginetest.Equal(t, []any{v.Zone, v.Today, v.Widgets[0].Rows, v.Widgets[1].Total}, `["Asia/Tokyo", "2027-03-10", [{"tasks": 7, "late": 4}], 4]`)
	enginetest.Equal(t, v.Widgets[1].Rows, `[
		{"id": 6, "title": "Offline mode", "owner": {"id": 2, "name": "Alex Kim"}, "due": "2027-02-28T17:00:00+09:00", "days_late": 10},
		{"id": 1, "title": "Fix the login form", "owner": {"id": 2, "name": "Alex Kim"}, "due": "2027-03-05T17:00:00+09:00", "days_late": 5},
		{"id": 2, "title": "Write the changelog", "owner": {"id": 3, "name": "Alex Kim"}, "due": "2027-03-08T00:00:00+09:00", "days_late": 2},
		{"id": 3, "title": "Résumé upload", "owner": null, "due": "2027-03-09T12:30:00+09:00", "days_late": 1}]`)
}

func TestEqualInputsGiveEqualBytesOnAnyGoroutine(t *testing.T) {
	plan, input := enginetest.Plan(t, room), enginetest.Input()
	input.Viewer.Widgets = map[string]view.WidgetState{"summary": {Drill: `["late", "row"]`}, "overdue": {Sort: "owner"}}
	results := make([][]byte, 8)
	var all sync.WaitGroup
	for i := range results {
		all.Go(func() {
			out, _ := plan.Evaluate(t.Context(), input)
			results[i], _ = json.Marshal(out.View)
		})
	}
	all.Wait()
	if len(slices.CompactFunc(results, bytes.Equal)) != 1 || !bytes.Contains(results[0], []byte("summary/drill")) {
		t.Errorf("got %s", results)
	}
}

func TestOneWidgetsStateIsItsOwn(t *testing.T) {
	input := enginetest.Input()
	input.Snapshot.Loading = []table.FieldName{{Entity: "tasks", Field: "score"}}
	subtasks := input.Snapshot.Tables["tasks"].Columns["subtasks"].(table.Lists)
	subtasks.Unread = []bool{false, false, true, false, false, false, false, false}
	input.Snapshot.Tables["tasks"].Columns["subtasks"] = subtasks
	out, err := enginetest.Plan(t, `"refs": {"gone": {"entity": "users", "id": 99, "name": "Kit"}},
		"queries": [
			{"id": "kit", "from": "tasks", "where": "owner == refs.gone", "aggregate": [{"as": "n", "op": "count"}]},
			{"id": "parts", "from": "tasks", "aggregate": [{"as": "n", "op": "sum", "field": "size(subtasks)"}]}],
		"widgets": [
			{"id": "vanished", "type": "metrics", "query": "kit", "cards": [{"field": "n"}]},
			{"id": "unread", "type": "metrics", "query": "parts", "cards": [{"field": "n"}]},
			{"id": "loading", "type": "table", "query": "tasks", "columns": [{"field": "title"}, {"field": "score", "total": "sum"}]},
			{"id": "page_read", "type": "table", "query": "tasks", "page_size": 2, "columns": [{"field": "subtasks"}]},
			{"id": "fine", "type": "list", "query": "tasks"}]`).Evaluate(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Equal(t, states(out.View), `["error", "loading", "loading", "ready", "ready"]`)
	for _, widget := range out.View.Widgets[:3] {
		if len(widget.Rows) > 0 || widget.Total != 0 || widget.Body != nil {
			t.Errorf("%s shows figures: %+v", widget.ID, widget)
		}
	}
	if message := out.View.Widgets[0].Message; !strings.Contains(message, "Kit") {
		t.Errorf("the vanished record is not named: %q", message)
	}
	if demand := out.Demand[table.FieldName{Entity: "tasks", Field: "subtasks"}]; !slices.Contains(demand.(table.Numbers), 3) {
		t.Errorf("the unread task is not asked for: %v", demand)
	}
}

func TestConditionsOfFeatureAndWidget(t *testing.T) {
	plan := enginetest.Plan(t, `"when": "page.project.name == 'Mobile'",
		"controls": [{"id": "more", "type": "toggle", "label": "More"}],
		"widgets": [{"id": "a", "type": "list", "query": "tasks"}, {"id": "b", "type": "text", "text": "x", "when": "controls.more"}]`)
	input := enginetest.Input()
	for project, want := range map[int64]bool{1: false, 2: true, 99: false} {
		input.Page = view.Page{"project": project}
		if holds, _ := plan.Applies(t.Context(), input); holds != want {
			t.Errorf("project %d: want %v", project, want)
		}
	}
	input.Page = view.Page{"project": 2}
	for more, want := range map[bool]string{false: `["a"]`, true: `["a", "b"]`} {
		input.Viewer.Controls = map[string]any{"more": more}
		out, _ := plan.Evaluate(t.Context(), input)
		enginetest.Equal(t, widgetIDs(out.View), want)
		enginetest.Equal(t, enginetest.Column(out.View.Widgets[0].Rows, "id"), `[6, 7, 8]`)
	}
}

func TestInputThatDoesNotFitIsRefused(t *testing.T) {
	for want, change := range map[string]func(*engine.Input){
		`did you mean "overdue"`:    func(in *engine.Input) { in.Only = "overdu" },
		`there is no "sprint" page`: func(in *engine.Input) { in.Page = view.Page{"sprint": 1} },
		`99`:                        func(in *engine.Input) { in.Page = view.Page{"project": 99} },
		`did you mean "pick"`:       func(in *engine.Input) { in.Viewer.Controls = map[string]any{"pik": 1} },
		`did you mean "Website"`:    func(in *engine.Input) { in.Viewer.Controls = map[string]any{"pick": "Websit"} },
		`there is no widget "old"`:  func(in *engine.Input) { in.Viewer.Widgets = map[string]view.WidgetState{"old": {}} },
	} {
		input := enginetest.Input()
		input.Strict = true
		change(&input)
		if _, err := enginetest.Plan(t, room).Evaluate(t.Context(), input); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestChoicesRememberedFromAnEarlierRevisionAreIgnored(t *testing.T) {
	input := enginetest.Input()
	input.Viewer = view.Viewer{
		Controls: map[string]any{"old": 1},
		Widgets:  map[string]view.WidgetState{"old": {}, "overdue": {Sort: "-old", Offset: -4}, "summary": {Drill: `["late", "old"]`}},
	}
	want, _ := json.Marshal(enginetest.Evaluate(t, room, enginetest.Input()))
	enginetest.Equal(t, enginetest.Evaluate(t, room, input), string(want))
}

func TestOnlyTakesAWidgetOrTheRowsBehindItsFigure(t *testing.T) {
	input := enginetest.Input()
	input.Viewer.Widgets = map[string]view.WidgetState{"summary": {Drill: `["late", "row"]`}}
	for only, want := range map[string]string{"overdue": `[["overdue"], 4]`, "summary/drill": `[["summary/drill"], 4]`} {
		input.Only = only
		v := enginetest.Evaluate(t, room, input)
		enginetest.Equal(t, []any{widgetIDs(v), v.Widgets[0].Total}, want)
	}
}

func TestPublishingWarnsOfAnEmptyWidget(t *testing.T) {
	input := enginetest.Input()
	input.Now, input.Warn = input.Now.AddDate(-1, 0, 0), true
	out, _ := enginetest.Plan(t, room).Evaluate(t.Context(), input)
	if len(out.Warnings) != 1 || out.Warnings[0].Path != "/widgets/1" || out.View.Widgets[1].Message != "All on time" {
		t.Errorf("got %v and %+v", out.Warnings, out.View.Widgets[1])
	}
}

func TestAFeatureWithNoAppShowsItsOwnRowsWithTheirDate(t *testing.T) {
	doc, err := blueprint.Read([]byte(`{"version": 1, "title": "Budget", "app": "none", ` + aDataset + `,
		"queries": [{"id": "sum", "from": "costs", "aggregate": [{"as": "eur", "op": "sum", "field": "eur"}]}],
		"widgets": [{"id": "m", "type": "metrics", "query": "sum", "cards": [{"field": "eur"}]}, {"id": "t", "type": "text", "text": "x"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := engine.Compile(doc, engine.NoAppCatalog())
	if err != nil {
		t.Fatal(err)
	}
	out, err := plan.Evaluate(t.Context(), engine.Input{Now: enginetest.Now, Viewer: view.Viewer{Widgets: map[string]view.WidgetState{"m": {Drill: `["eur", "row"]`}}}})
	if err != nil {
		t.Fatal(err)
	}
	sum, text := out.View.Widgets[0], out.View.Widgets[1]
	enginetest.Equal(t, []any{plan.Places(), plan.Fields(), sum.Rows, sum.Supplied, sum.Drill.Supplied, sum.Drill.Total, text.Supplied},
		`[["own_board"], null, [{"eur": 1500}], "2027-03-01", "2027-03-01", 2, ""]`)
}

func TestACancelledEvaluationGivesNoView(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := enginetest.Plan(t, room).Evaluate(ctx, enginetest.Input()); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzViewer(f *testing.F) {
	plan, input := enginetest.Plan(f, room), enginetest.Input()
	f.Add(`{"controls": {"pick": [{}]}, "widgets": {"overdue": {"offset": 9223372036854775807, "sort": "-", "search": "\u0000"}}}`, 3)
	f.Add(`{"controls": {"pick": 1e308}, "widgets": {"summary": {"drill": "[\"\"]"}, "summary/drill": {"offset": 7}}}`, 0)
	f.Fuzz(func(t *testing.T, text string, limit int) {
		in := input
		in.Viewer, in.Limit = view.Viewer{}, limit
		if json.Unmarshal([]byte(text), &in.Viewer) != nil {
			return
		}
		out, err := plan.Evaluate(t.Context(), in)
		data, unwritable := json.Marshal(out.View)
		if err != nil || unwritable != nil || bytes.Contains(data, []byte("a fault in Graft")) {
			t.Fatalf("%v, %v, %s", err, unwritable, data)
		}
	})
}

func TestSuppliedRowsAreLabelledWhateverTheOrderOfQueries(t *testing.T) {
	w := enginetest.Widget(t, `"data": [{"id": "d", "as_of": "2027-03-01", "fields": {"n": "number"}, "rows": [{"n": 1}]}],
		"queries": [{"id": "top", "from": "later"}, {"id": "later", "from": "d"}],
		"widgets": [{"id": "w", "type": "table", "query": "top"}]`, view.WidgetState{})
	enginetest.Equal(t, w.Supplied, `"2027-03-01"`)
}
