package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
)

// manyRows has a table of 32,000 rows with the field x, or of 256,000 if its keys join them to the tasks; then a small one.
func manyRows(keys, x, column string) string {
	return fmt.Sprintf(`"queries": [
		{"id": "days", "from": "tasks", "expand": {"list": "dates(today, add_days(today, 3999))", "as": "d"}},
		{"id": "q", "from": "days", %s "compute": [{"as": "x", "expr": %q}]}],
	"widgets": [
		{"id": "big", "type": "table", "query": "q", "columns": [{"field": "x" %s}]},
		{"id": "small", "type": "list", "query": "tasks"}]`, keys, x, column)
}

func TestAnExportTooBigToHoldIsRefusedAndItsPagesAreShown(t *testing.T) {
	for _, c := range []struct{ keys, x, column, want string }{
		{keys: `"join": [{"from": "tasks", "as": "other"}],`, x: "1", want: "more than 250,000 rows"},
		{x: "dates(today, add_days(today, 70))", want: "more than 2,000,000 cells"},
		{x: "'" + strings.Repeat(`a\n\n`, 300) + "'", column: `, "format": "markdown"`, want: "more than 2,000,000 cells"},
		{x: "'" + strings.Repeat("é", 1500) + "'", want: "more than 64,000,000 bytes"},
	} {
		keys, input := manyRows(c.keys, c.x, c.column), enginetest.Input()
		if page := enginetest.Evaluate(t, keys, input).Widgets[0]; len(page.Rows) != 25 {
			t.Errorf("%.30s: a page has %d rows: %s", c.x, len(page.Rows), page.Message)
		}
		input.Limit = -1
		all := enginetest.Evaluate(t, keys, input).Widgets
		if big := all[0]; big.State != view.Failed || len(big.Rows) > 0 || !strings.Contains(big.Message, c.want) {
			t.Errorf("%.30s: got %d rows and %q, want %q", c.x, len(big.Rows), big.Message, c.want)
		}
		if small := all[1]; len(small.Rows) != 8 {
			t.Errorf("%.30s: the next widget has %d rows: %s", c.x, len(small.Rows), small.Message)
		}
	}
}

func TestOnlyACostlyEvaluationSaysThatItHasOutgrown(t *testing.T) {
	for keys, want := range map[string]bool{
		room: false,
		manyRows(`"where": "dates(today, add_days(today, 70)).exists(a, a > d)",`, "1", ""): true,
	} {
		input, outgrown := enginetest.Input(), false
		input.Outgrown = func() { outgrown = true }
		if shown := enginetest.Evaluate(t, keys, input).Widgets[1]; outgrown != want || shown.State != view.Ready {
			t.Errorf("%.60s: outgrown is %t, and the state %s", keys, outgrown, shown.State)
		}
	}
}
