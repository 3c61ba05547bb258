package engine_test

import (
	"strings"
	"testing"

	"graft/engine/enginetest"
)

func TestAViewCountsTheValuesThatCouldNotBeRead(t *testing.T) {
	records := enginetest.Records()
	for i, typed := range []string{"1,250.00", "12,5", "€45", "n/a", "n/a", "1,250", " ", "2027-03-01"} {
		records["tasks"][i]["description"] = typed
	}
	input := enginetest.Input()
	input.Snapshot, input.Warn = enginetest.Snapshot(records), true
	// The table reads the field for its total and for its page, and the figure reads it again.
	out, err := enginetest.Plan(t, `"queries": [
		{"id": "q", "from": "tasks", "compute": [{"as": "budget", "expr": "number(trim(description))"}]},
		{"id": "sum", "from": "tasks", "aggregate": [{"as": "total", "op": "sum", "field": "number(description)"}]},
		{"id": "last", "from": "tasks", "where": "id > 5", "aggregate": [{"as": "day", "op": "max", "field": "date(description)"}]}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "page_size": 5, "columns": [{"field": "budget", "total": "sum"}]},
			{"id": "sum", "type": "metrics", "query": "sum", "cards": [{"field": "total"}]},
			{"id": "last", "type": "metrics", "query": "last", "cards": [{"field": "day"}]}]`).Evaluate(t.Context(), input)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Equal(t, []any{out.View.Widgets[1].Rows[0]["total"], out.View.Unreadable, out.View.Warnings}, `[1307.5, [
		{"field": "description", "kind": "date", "count": 1, "examples": ["1,250"]},
		{"field": "description", "kind": "number", "count": 4, "examples": ["1,250", "2027-03-01", "n/a"]}], [
		"1 value of description could not be read as a date and counts as empty: \"1,250\".",
		"4 values of description could not be read as numbers and count as empty, such as \"1,250\", \"2027-03-01\", \"n/a\"."]]`)
	if len(out.Warnings) != 2 || !strings.Contains(out.Warnings[1].Hint, `number(x, ".")`) {
		t.Errorf("the agent is told %v", out.Warnings)
	}
}

func TestOnlyTheRowsThatWereReadAreCounted(t *testing.T) {
	records := enginetest.Records()
	for i, task := range records["tasks"] {
		task["description"] = []string{"5", "private"}[i/7]
	}
	input := enginetest.Input()
	input.Snapshot = enginetest.Snapshot(records)
	v := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "where": "id < 8"}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "number(description)"}]}]`, input)
	enginetest.Equal(t, []any{v.Unreadable, v.Warnings}, `[null, []]`)
}
