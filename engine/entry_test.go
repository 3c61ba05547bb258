package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
)

const (
	notesWidget     = `{"id": "w", "type": "notes"}`
	choiceWidget    = `{"id": "w", "type": "choice", "options": ["Go", "Wait"]}`
	checklistWidget = `{"id": "w", "type": "checklist", "options": ["Freeze", "Ship"]}`
	formWidget      = `{"id": "w", "type": "form", "inputs": [{"id": "day", "label": "Day", "type": "date"},
		{"id": "seats", "label": "Seats", "type": "number"}, {"id": "tier", "label": "Tier", "type": "select", "options": ["Free"]}]}`
)

func compileInputWidget(t *testing.T, widget string, catalog *blueprint.Catalog, places string) (*engine.Plan, error) {
	t.Helper()
	doc, err := blueprint.Read(fmt.Appendf(nil, `{"version": 1, "title": "Launch", "app": "none", %s "widgets": [%s], "data": [
		{"id": "named", "as_of": "2027-01-04", "fields": {"id": "text", "name": "text"}, "rows": [{"id": "a", "name": "Alpha"}, {"id": "b", "name": "Alpha"}]},
		{"id": "bare", "as_of": "2027-01-04", "fields": {"name": "text"}, "rows": [{"name": "Beta"}, {"name": "Gamma"}]}]}`, places, widget))
	if err != nil {
		t.Fatal(err)
	}
	return engine.Compile(doc, catalog)
}

func inputPlan(t *testing.T, widget string) *engine.Plan {
	t.Helper()
	plan, err := compileInputWidget(t, widget, engine.NoAppCatalog(), "")
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func TestInputWidgetsShowTheirEntriesAsRows(t *testing.T) {
	type entered = map[string]any
	for _, c := range []struct {
		name, widget string
		entered      entered
		want         string
	}{
		{"empty notes", notesWidget, nil, `[]`},
		{"notes", notesWidget, entered{"text": "Ship it"}, `[{"text":"Ship it"}]`},
		{"a choice no longer offered", choiceWidget, entered{"choice": "Cancel"}, `[{"choice":"Cancel"}]`},
		{"own items come last, as added", checklistWidget, entered{"done:Ship": true, "own:Z": 1.0, "own:A": 2.0, "own:Ship": 3.0, "done:Z": true},
			`[{"done":false,"item":"Freeze"},{"done":true,"item":"Ship"},{"done":true,"item":"Z"},{"done":false,"item":"A"}]`},
		{"rows without ids are ticked by text", `{"id": "w", "type": "checklist", "query": "bare", "label": "name"}`, entered{"done:Gamma": true},
			`[{"done":false,"item":"Beta"},{"done":true,"item":"Gamma"}]`},
		{"an answer of an earlier type", formWidget, entered{"day": "soon", "seats": 0.0, "gone": "x"}, `[{"day":null,"seats":0,"tier":null}]`},
	} {
		t.Run(c.name, func(t *testing.T) {
			out, err := inputPlan(t, c.widget).Evaluate(t.Context(), engine.Input{Entries: view.Entries{"w": c.entered}})
			if err != nil {
				t.Fatal(err)
			}
			if got, _ := json.Marshal(out.View.Widgets[0].Rows); string(got) != c.want {
				t.Errorf("got  %s\nwant %s (%s)", got, c.want, out.View.Widgets[0].Message)
			}
		})
	}
}

func TestRowsOfOneNameAreTickedApart(t *testing.T) {
	plan := inputPlan(t, `{"id": "w", "type": "checklist", "query": "named", "label": "name"}`)
	before, _ := plan.Evaluate(t.Context(), engine.Input{})
	second := before.View.Widgets[0].Marks[1].Key
	after, _ := plan.Evaluate(t.Context(), engine.Input{Entries: view.Entries{"w": {second: true}}})
	if rows := after.View.Widgets[0].Rows; rows[0]["done"] != false || rows[1]["done"] != true {
		t.Errorf("got %v", rows)
	}
}

func TestEntriesAreCheckedAgainstTheirWidget(t *testing.T) {
	for _, c := range []struct {
		widget, key string
		value       any
		ok          bool
	}{
		{notesWidget, "text", "words", true}, {notesWidget, "text", 3.0, false}, {notesWidget, "other", "words", false},
		{choiceWidget, "choice", "Go", true}, {choiceWidget, "choice", nil, true}, {choiceWidget, "choice", "Flee", false},
		{checklistWidget, "done:Ship", true, true}, {checklistWidget, "done:Ship", "yes", false},
		{checklistWidget, "own:Rest", 1.0, true}, {checklistWidget, "own: ", 1.0, false},
		{formWidget, "day", "2027-02-28", true}, {formWidget, "day", "2027-02-30", false},
		{formWidget, "day", "1950-06-01", true}, {formWidget, "day", "0027-02-28", false},
		{formWidget, "seats", "3", false}, {formWidget, "tier", "Gold", false}, {formWidget, "nothing", "x", false},
		{`{"id": "w", "type": "text", "text": "Hello"}`, "text", "words", false},
	} {
		if err := inputPlan(t, c.widget).CheckEntry(view.Entry{Widget: "w", Key: c.key, Value: c.value}); (err == nil) != c.ok {
			t.Errorf("%s = %v in %.30s: %v", c.key, c.value, c.widget, err)
		}
	}
}

func TestMistakesInInputWidgetsAreLocated(t *testing.T) {
	withPlace := &blueprint.Catalog{App: "none", Places: []blueprint.Place{{Name: "dashboard"}}}
	for _, c := range []struct{ widget, places, path string }{
		{checklistWidget, `"places": ["own_board", "dashboard"],`, "/widgets/0/type"},
		{choiceWidget, `"places": ["dashboard"],`, "/widgets/0/type"},
		{formWidget, `"places": ["dashboard"],`, "/widgets/0/type"},
		{`{"id": "w", "type": "choice", "options": ["Go", "Go"]}`, "", "/widgets/0/options/1"},
		{`{"id": "w", "type": "checklist", "query": "bare"}`, "", "/widgets/0/label"},
		{`{"id": "w", "type": "form", "inputs": [{"id": "a", "label": "A", "type": "select"}]}`, "", "/widgets/0/inputs/0/options"},
		{`{"id": "w", "type": "form", "inputs": [{"id": "a", "label": "A"}, {"id": "a", "label": "B"}]}`, "", "/widgets/0/inputs/1/id"},
	} {
		_, err := compileInputWidget(t, c.widget, withPlace, c.places)
		problems, _ := errors.AsType[blueprint.Problems](err)
		if !strings.Contains(fmt.Sprint([]blueprint.Problem(problems)), c.path+":") {
			t.Errorf("%s: got %v, want a problem at %s", c.widget, err, c.path)
		}
	}
}
