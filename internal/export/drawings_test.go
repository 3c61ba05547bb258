package export_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/internal/export"
)

func TestADrawingSaysWhichRowsItLists(t *testing.T) {
	input := enginetest.Input()
	for widget, want := range map[string]string{
		`"type": "board", "lane": "project", "page_size": 1`: "2 of 8 rows: a page of each lane. Lanes: Mobile (3), Website (5).",
		`"type": "calendar", "date": "due"`:                  "6 of 8 rows, from 2027-02-23 to 2027-04-06.",
		`"type": "calendar", "date": "due", "zoom": "day"`:   "0 of 8 rows, from 2027-03-10 to 2027-03-10.",
		`"type": "graph", "after": "depends_on"`:             "3 of 8 rows: no dependency touches the others.",
	} {
		got := export.View(enginetest.Evaluate(t, `"widgets": [{"id": "w", "query": "tasks", `+widget+`}]`, input))
		if !strings.Contains(got, want) {
			t.Errorf("%s: want %q in\n%s", widget, want, got)
		}
	}
}

func TestProseSaysWhichRowsItLists(t *testing.T) {
	const keys = `"queries": [{"id": "q", "from": "tasks", "where": %q}],
		"widgets": [{"id": "w", "type": "text", "query": "q", "text": "Late:\n\n- {title}", "page_size": 2, "empty": "All clear."}]`
	for where, want := range map[string]string{"true": "Rows 1 to 2 of 8.", "false": "All clear."} {
		if got := export.View(enginetest.Evaluate(t, fmt.Sprintf(keys, where), enginetest.Input())); !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}
