package engine_test

import (
	"testing"

	"graft/engine/enginetest"
)

func TestAViewSaysHowManyRowsHadNoPeriod(t *testing.T) {
	records, input := enginetest.Records(), enginetest.Input()
	records["tasks"][0]["started"] = "2027-03-06 09:00" // a day after it is due
	input.Snapshot = enginetest.Snapshot(records)
	for steps, want := range map[string]string{
		`"spread": {"start": "started", "end": "due", "as": "day"}`: `[{"backwards": 1, "undated": 3},
			["Rows left out because they end before they start: 1.", "Rows left out because they have no start or no end: 3."]]`,
		`"as_of": {"start": "started", "end": "due", "as": "day"}`:                             `[{"backwards": 1}, ["Rows left out because they end before they start: 1."]]`,
		`"spread": {"start": "started", "end": "due", "as": "day"}, "where": "started <= due"`: `[{}, []]`,
	} {
		got := enginetest.Evaluate(t, `"queries": [{"id": "days", "from": "open_tasks", `+steps+`}, {"id": "q", "from": "days", "group": ["day"]}],
			"widgets": [{"id": "a", "type": "table", "query": "q"}, {"id": "b", "type": "table", "query": "days"}]`, input)
		enginetest.Equal(t, []any{got.Dropped, got.Warnings}, want)
	}
}
