package guide

import (
	"fmt"
	"testing"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/engine"
	"graft/engine/control"
	"graft/engine/widget"
)

// exampleQueries are those that the widgets' examples take for granted.
const exampleQueries = `
	{"id": "late", "from": "open_tasks", "where": "overdue"},
	{"id": "totals", "from": "open_tasks", "aggregate": [{"as": "late", "op": "count", "where": "overdue"}]},
	{"id": "by_owner", "from": "open_tasks", "group": ["owner"], "aggregate": [{"as": "tasks", "op": "count"}]},
	{"id": "by_column", "from": "open_tasks", "group": ["column"], "aggregate": [{"as": "hours", "op": "sum", "field": "estimated"}]},
	{"id": "by_project", "from": "tasks", "group": ["project"], "aggregate": [{"as": "tasks", "op": "count"}, {"as": "done", "op": "count", "where": "done"}]},
	{"id": "weeks", "from": "tasks", "compute": [{"as": "week", "expr": "week(finished)"}]},
	{"id": "by_week", "from": "weeks", "group": ["week"], "aggregate": [{"as": "tasks", "op": "count"}]},
	{"id": "by_week_and_project", "from": "weeks", "group": ["week", "project"], "aggregate": [{"as": "tasks", "op": "count"}]}`

func compiles(t *testing.T, controls, widgets string) {
	t.Helper()
	bp, err := blueprint.Read(fmt.Appendf(nil, `{"version": 1, "title": "Example", "app": "kanboard", "places": ["own_board"],
		"controls": [%s], "queries": [%s], "widgets": [%s]}`, controls, exampleQueries, widgets))
	if err == nil {
		_, err = engine.Compile(bp, kanboard.Catalog())
	}
	if err != nil {
		t.Errorf("%s %s: %v", controls, widgets, err)
	}
}

func TestEveryWidgetsExampleCompiles(t *testing.T) {
	for _, kind := range widget.Docs() {
		compiles(t, "", kind.Example)
	}
}

func TestEveryControlsExampleCompiles(t *testing.T) {
	for _, doc := range control.Docs() {
		compiles(t, doc.Example, `{"id": "all", "type": "table", "query": "late"}`)
	}
}
