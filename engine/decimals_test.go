package engine_test

import (
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

const timesheet = `"data": [{"id": "sheet", "as_of": "2027-03-01",
	"fields": {"who": "text", "hours": "number", "from": "date", "to": "date"}, "rows": [
	{"who": "a", "hours": 0.1, "from": "2027-03-01", "to": "2027-03-07"},
	{"who": "a", "hours": 0.2, "from": "2027-03-01", "to": "2027-03-03"},
	{"who": "b", "hours": 0.3, "from": "2027-03-02", "to": "2027-03-12"},
	{"who": "c", "hours": 0.1, "from": "2027-03-01", "to": "2027-03-02"},
	{"who": "c", "hours": 0.2, "from": "2027-03-01", "to": "2027-03-03"},
	{"who": "c", "hours": -0.3, "from": "2027-03-01", "to": "2027-03-03"}]}]`

func TestDecimalsInEveryStep(t *testing.T) {
	const byWho = `"group": ["who"], "aggregate": [{"as": "x", "op": "sum", "field": "hours"}]`
	for name, test := range map[string]struct{ steps, want string }{
		"sum":      {byWho, `[0.3, 0.3, 0]`},
		"compared": {byWho + `, "having": "x == 0.3 && x <= 0.3"`, `[0.3, 0.3]`},
		"tied": {`"group": ["who"], "aggregate": [{"as": "h", "op": "sum", "field": "hours"}], "sort": ["-h"],
			"window": [{"as": "x", "op": "rank"}]`, `[1, 1, 3]`},
		"grouped": {`"compute": [{"as": "x", "expr": "hours < 0.3 ? hours + 0.1 : hours"}], "group": ["x"]`, `[-0.2, 0.2, 0.3]`},
		"avg":     {`"group": ["who"], "aggregate": [{"as": "x", "op": "avg", "field": "hours"}]`, `[0.15, 0.3, 0]`},
		"median":  {`"group": ["who"], "aggregate": [{"as": "x", "op": "median", "field": "hours"}]`, `[0.15, 0.3, 0.1]`},
		"list":    {`"compute": [{"as": "x", "expr": "[hours, 0.1, 0.2].sum()"}]`, `[0.4, 0.5, 0.6, 0.4, 0.5, 0]`},
		"product": {`"compute": [{"as": "x", "expr": "hours * 3 - 0.3"}]`, `[0, 0.3, 0.6, 0, 0.3, -1.2]`},
		"floor":   {`"compute": [{"as": "x", "expr": "floor(hours / 0.1) + hours % 0.1"}]`, `[1, 2, 3, 1, 2, -3]`},
		"text":    {`"compute": [{"as": "x", "expr": "text(1234567890123456 + 1) + ' ' + text(hours * 0)"}], "sort": ["hours"], "limit": 1`, `["1234567890123457 0"]`},
		"running": {`"window": [{"as": "x", "op": "running_sum", "field": "hours"}]`, `[0.1, 0.3, 0.6, 0.7, 0.9, 0.6]`},
		"moving":  {`"window": [{"as": "x", "op": "moving_avg", "field": "hours", "size": 2}]`, `[0.1, 0.15, 0.25, 0.2, 0.15, -0.05]`},
		"share":   {`"where": "who != 'a' && hours > 0.1", "window": [{"as": "x", "op": "share", "field": "hours"}]`, `[0.6, 0.4]`},
		"spread": {`"spread": {"start": "from", "end": "to", "by": "day", "as": "day", "value": "hours", "share": "part"},
			"group": ["who"], "aggregate": [{"as": "x", "op": "sum", "field": "part"}]`, `[0.3, 0.3, 0]`},
		"as_of": {`"as_of": {"start": "from", "end": "to", "by": "day", "as": "day", "range": {"from": "'2027-03-01'", "to": "'2027-03-03'"}},
			"group": ["day"], "aggregate": [{"as": "x", "op": "sum", "field": "hours"}]`, `[0.3, 0.5, 0.4]`},
		"forecast": {`"where": "who == 'a'", "compute": [{"as": "day", "expr": "add_days(from, hours * 10)"}],
			"forecast": {"x": "day", "y": "hours", "as": "x", "periods": 2}`, `[null, 0.2, 0.3, 0.4]`},
	} {
		t.Run(name, func(t *testing.T) {
			w := enginetest.Widget(t, timesheet+`, "queries": [{"id": "q", "from": "sheet", `+test.steps+`}],
				"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "x"}]}]`, view.WidgetState{})
			enginetest.Equal(t, enginetest.Column(w.Rows, "x"), test.want)
		})
	}
}

func TestDecimalsInWidgets(t *testing.T) {
	body := func(widget string) any {
		return enginetest.Widget(t, timesheet+`, "queries": [{"id": "q", "from": "sheet", "where": "who == 'a'",
			"compute": [{"as": "name", "expr": "text(to)"}]}], "widgets": [{"id": "w", "query": "q", `+widget+`}]`, view.WidgetState{}).Body
	}
	table := body(`"type": "table", "group": "who", "columns": [{"field": "hours", "total": "sum"}]`).(widget.TableBody)
	pie := body(`"type": "pie", "x": "name", "y": ["hours"]`).(widget.PieBody)
	bar := body(`"type": "bar", "x": "who", "series": "name", "y": ["hours"], "stacked": true`).(widget.ChartBody)
	enginetest.Equal(t, []any{table.Totals["hours"], table.Groups[0].Totals["hours"], pie.Sum, bar.Points[0].Total, bar.Ticks}, `[0.3, 0.3, 0.3, 0.3, [0, 0.1, 0.2, 0.3]]`)
}
