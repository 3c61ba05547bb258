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

// queried has the keys of one widget of each type that shows a query.
var queried = map[string]string{
	"metrics":   `"query": "by_owner", "cards": [{"field": "tasks"}]`,
	"table":     `"query": "work"`,
	"list":      `"query": "work"`,
	"pivot":     `"query": "work", "row": "owner", "column": "project", "value": "score"`,
	"text":      `"query": "work", "text": "- {title}"`,
	"checklist": `"query": "work", "options": ["Ask Kit"]`,
	"bar":       `"query": "by_owner", "x": "owner", "y": ["tasks"]`,
	"line":      `"query": "work", "x": "due", "y": ["score"]`,
	"area":      `"query": "work", "x": "due", "y": ["score"]`,
	"pie":       `"query": "by_owner", "x": "owner", "y": ["tasks"]`,
	"donut":     `"query": "by_owner", "x": "owner", "y": ["tasks"]`,
	"progress":  `"query": "work", "value": "spent", "max": "score"`,
	"board":     `"query": "work", "lane": "column"`,
	"calendar":  `"query": "work", "start": "started", "end": "due"`,
	"timeline":  `"query": "work", "start": "started", "end": "due"`,
	"graph":     `"query": "work", "after": "depends_on"`,
}

// everyType shows the tasks of a user who has none, in every type of widget that stands in the grid and takes a query.
func everyType(t *testing.T) *engine.Plan {
	t.Helper()
	var widgets []string
	for _, kind := range widget.Docs() {
		if kind.OnCards || !slices.ContainsFunc(kind.Keys, func(key widget.Key) bool { return key.Name == "query" }) {
			continue
		}
		keys, listed := queried[kind.Name]
		if !listed {
			t.Fatalf("add a %s to queried", kind.Name)
		}
		widgets = append(widgets, fmt.Sprintf(`{"id": %[1]q, "type": %[1]q, "title": %[1]q, "width": "third", %s}`, kind.Name, keys))
	}
	return enginetest.Plan(t, `"places": ["own_board"], "refs": {"kit": {"entity": "users", "id": 99, "name": "Kit Moss"}},
		"queries": [
			{"id": "work", "from": "tasks", "where": "owner == refs.kit && score > 0"},
			{"id": "by_owner", "from": "work", "group": ["owner"], "aggregate": [{"as": "tasks", "op": "count"}]}],
		"widgets": [`+strings.Join(widgets, ",")+`]`)
}

func withKit() engine.Input {
	records := enginetest.Records()
	records["users"] = append(records["users"], enginetest.Record{"id": 99, "name": "Kit Moss", "username": "kit"})
	return engine.Input{Snapshot: enginetest.Snapshot(records), Now: enginetest.Now}
}

func everyTypeIsLoadingEmptyAndFailed(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	plan, loading := everyType(t), withKit()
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
		s.Until(`shownAll(%s).length === %s`, `.graft-widget[data-state=`+state.name+`]`, len(queried))
		for name := range queried {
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
