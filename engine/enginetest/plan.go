package enginetest

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
	"graft/internal/xslices"
)

// Input is the made-up app's data at Now, on no page.
func Input() engine.Input { return engine.Input{Snapshot: Snapshot(Records()), Now: Now} }

// Plan compiles a blueprint given by its keys other than version, title and app, such as `"widgets": […]`.
func Plan(t testing.TB, keys string) *engine.Plan {
	t.Helper()
	plan, problems := compile(t, keys)
	if problems != nil {
		t.Fatalf("the blueprint does not compile: %q", []blueprint.Problem(problems))
	}
	return plan
}

// Problems gives what is wrong with the meaning of a blueprint written as for Plan.
func Problems(t testing.TB, keys string) blueprint.Problems {
	t.Helper()
	_, problems := compile(t, keys)
	return problems
}

func compile(t testing.TB, keys string) (*engine.Plan, blueprint.Problems) {
	t.Helper()
	doc, err := blueprint.Read([]byte(`{"version": 1, "title": "Test", "app": "` + App + `", ` + keys + `}`))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := engine.Compile(doc, Catalog())
	problems, _ := errors.AsType[blueprint.Problems](err)
	return plan, problems
}

// Evaluate gives the view of a blueprint written as for Plan.
func Evaluate(t testing.TB, keys string, input engine.Input) view.View {
	t.Helper()
	out, err := Plan(t, keys).Evaluate(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	return out.View
}

// Widget gives the first widget of a blueprint written as for Plan, in one state. It must be ready.
func Widget(t testing.TB, keys string, state view.WidgetState) view.Widget {
	t.Helper()
	input := Input()
	first := Evaluate(t, keys, input).Widgets[0]
	input.Viewer.Widgets = map[string]view.WidgetState{first.ID: state}
	widget := Evaluate(t, keys, input).Widgets[0]
	if widget.State != view.Ready {
		t.Fatalf("the widget's state is %s: %s", widget.State, widget.Message)
	}
	return widget
}

// Column lists one field's value in each row.
func Column(rows []view.Row, field string) []any {
	return xslices.Map(rows, func(row view.Row) any { return row[field] })
}

// Equal fails the test unless got, written as JSON, is the JSON in want.
func Equal(t testing.TB, got any, want string) {
	t.Helper()
	var have, expected any
	if err := errors.Join(json.Unmarshal(must(json.Marshal(got)), &have), json.Unmarshal([]byte(want), &expected)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(expected, have); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
