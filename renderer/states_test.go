package renderer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
)

// sampleKeys has a value for each key that some type of widget needs. A type is given those that it takes.
var sampleKeys = map[string]string{
	"query": `"work"`, "cards": `[{"field": "score"}]`, "text": `"- {title}"`, "options": `["Ask Kit"]`,
	"row": `"owner"`, "column": `"project"`, "lane": `"column"`, "value": `"spent"`, "max": `"score"`,
	"x": `"due"`, "y": `["score"]`, "start": `"started"`, "end": `"due"`, "after": `"depends_on"`,
}

// ownKeys replace those for a type that needs another kind of value, or none.
var ownKeys = map[string]map[string]string{
	"histogram": {"x": `"score"`}, "cone": {"query": `"outlook"`}, "form": {"inputs": `[{"id": "why", "label": "Why?"}]`, "options": ""},
}

// withoutStates are left out: the made-up app has no files, and a submit button is drawn whatever its rows are.
var withoutStates = []string{"archive", "submit"}

// everyType shows the tasks of a user who has none, in every type of widget that stands in the grid and takes a query.
func everyType(t *testing.T) (plan *engine.Plan, types []string) {
	t.Helper()
	var widgets []string
	for _, kind := range widget.Docs() {
		if kind.OnCards || slices.Contains(withoutStates, kind.Name) || !slices.ContainsFunc(kind.Keys, func(key widget.Key) bool { return key.Name == "query" }) {
			continue
		}
		types = append(types, kind.Name)
		var keys string
		for _, key := range kind.Keys {
			value, isOwn := ownKeys[kind.Name][key.Name]
			if !isOwn {
				value = sampleKeys[key.Name]
			}
			if value != "" {
				keys += fmt.Sprintf(", %q: %s", key.Name, value)
			}
		}
		widgets = append(widgets, fmt.Sprintf(`{"id": %[1]q, "type": %[1]q, "title": %[1]q, "width": "third"%s}`, kind.Name, keys))
	}
	return enginetest.Plan(t, `"places": ["own_board"], "refs": {"kit": {"entity": "users", "id": 99, "name": "Kit Moss"}},
		"queries": [{"id": "work", "from": "tasks", "where": "owner == refs.kit && score > 0"},
			{"id": "outlook", "from": "work", "simulate": {"finished": "due"}}],
		"widgets": [`+strings.Join(widgets, ",")+`]`), types
}

func withKit() engine.Input {
	records := enginetest.Records()
	records["users"] = append(records["users"], enginetest.Record{"id": 99, "name": "Kit Moss", "username": "kit"})
	return engine.Input{Snapshot: enginetest.Snapshot(records), Now: enginetest.Now}
}

func everyTypeIsLoadingEmptyAndFailed(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	plan, types := everyType(t)
	loading := withKit()
	loading.Snapshot.Loading = []table.FieldName{{Entity: "tasks", Field: "score"}}
	for _, state := range []struct {
		name  string
		input engine.Input
		says  string
	}{
		{"loading", loading, "Loading…"},
		{"ready", withKit(), "Nothing to show."},
		{"error", enginetest.Input(), "This cannot be shown."},
	} {
		s.Update(plan, state.input)
		s.Until(`shownAll(%s).length === %s`, `.graft-widget[data-state=`+state.name+`]`, len(types))
		for _, name := range types {
			want := state.says
			if name == "checklist" && state.name == "ready" {
				want = "Ask Kit"
			}
			if got := s.Text(`[data-widget=` + name + `] .graft-widget-body`); !strings.Contains(got, want) {
				t.Errorf("%s, when %s, says %q, want %q", name, state.name, got, want)
			}
		}
		s.Axe("main")
		s.Screenshot("states-" + state.name)
	}
}

func aLongReadShowsItsProgress(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.Reading(&view.Progress{Done: 30, Total: 120, SecondsLeft: 45})
	s.WaitText(`.graft-reading`, "Reading the data… about 45")
	enginetest.Equal(t, browsertest.Eval[float64](s.Page, `deep(".graft-reading progress").position`), `0.25`)
	s.Axe(`main`)
	s.Reading(nil)
	s.WaitGone(`.graft-reading`)
}
