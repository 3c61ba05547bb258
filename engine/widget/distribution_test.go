package widget_test

import (
	"slices"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

const allTasks = `"from": "tasks"`

func TestAHistogramKeepsEmptyBucketsAndCountsMissingValues(t *testing.T) {
	keys := over(allTasks, `"type": "histogram", "x": "score", "bucket": 3`)
	w := enginetest.Widget(t, keys, view.WidgetState{Drill: `["count","3"]`})
	enginetest.Equal(t, enginetest.Column(w.Rows, "range"), `["0–2", "3–5", "6–8", "9–11", "12–14", null]`)
	enginetest.Equal(t, enginetest.Column(w.Rows, "count"), `[3, 2, 1, 0, 1, 1]`)
	enginetest.Equal(t, places(w.Body.(widget.ChartBody)), `[0.1, 0.3, 0.5, 0.7, 0.9, null]`)
	enginetest.Equal(t, []any{w.Drill.Title, enginetest.Column(w.Drill.Rows, "id")}, `["Points · 3–5", [1, 3]]`)
	enginetest.Equal(t, enginetest.Column(enginetest.Widget(t, keys, view.WidgetState{Drill: `["count","null"]`}).Drill.Rows, "id"), `[7]`)
}

func TestAHistogramsBucketsAreDecimal(t *testing.T) {
	ranges := func(rows, keys string) []view.Row {
		return enginetest.Widget(t, supplied(`"n": "number"`, rows, `"type": "histogram", "x": "n"`+keys), view.WidgetState{}).Rows
	}
	enginetest.Equal(t, ranges(`{"n": 0.3}, {"n": 0.1}, {"n": 0.29}`, `, "bucket": 0.1`),
		`[{"range": "0.1–0.2", "count": 1}, {"range": "0.2–0.3", "count": 1}, {"range": "0.3–0.4", "count": 1}]`)
	enginetest.Equal(t, ranges(`{"n": -1}, {"n": 0}`, `, "bucket": 2`), `[{"range": "-2 – -1", "count": 1}, {"range": "0–1", "count": 1}]`)
	enginetest.Equal(t, ranges(`{"n": 7}, {"n": 7}`, ``), `[{"range": "7", "count": 2}]`)
	enginetest.Equal(t, len(ranges(`{"n": 1}, {"n": 95}`, ``)), `20`)
	failsWith(t, supplied(`"n": "number"`, `{"n": 0}, {"n": 1e9}`, `"type": "histogram", "x": "n", "bucket": 1`), "at most 500 buckets")
}

func TestAScatterDrawsPercentilesOfItsDots(t *testing.T) {
	keys := over(allTasks, `"type": "scatter", "x": "due", "y": ["score"], "percentiles": [50, 85], "lines": [{"field": "4", "label": "Aim"}]`)
	w := enginetest.Widget(t, keys, view.WidgetState{Drill: `["50%"]`})
	body := w.Body.(widget.ScatterBody)
	enginetest.Equal(t, xslices.Map(body.Dots, func(d widget.Dot) float64 { return d.Value }), `[2, 13, 3, 1, 5, 8, 0, 0]`)
	enginetest.Equal(t, xslices.Map(body.Levels, func(l widget.Level) []any { return []any{l.Field.Label, l.Value} }), `[["Aim", 4], ["50%", 3], ["85%", 8.5]]`)
	enginetest.Equal(t, []any{body.Dots[7].At, w.Rows[0]["85%"], enginetest.Column(w.Drill.Rows, "id")}, `[null, 8.5, [6, 3, 4]]`)
	if at := xslices.Map(body.Dots[:7], func(d widget.Dot) float64 { return *d.At }); !slices.IsSorted(at) || at[0] <= 0 || at[6] >= 1 {
		t.Errorf("the dots lie at %v", at)
	}
	enginetest.Equal(t, enginetest.Column(enginetest.Widget(t, keys, view.WidgetState{Drill: `["","7"]`}).Drill.Rows, "id"), `[7]`)
}

func TestRowsAtOnePlaceShareADotAndASeriesCanBeSwitchedOff(t *testing.T) {
	keys := over(allTasks+`, "compute": [{"as": "big", "expr": "score > 2 ? 1 : 0"}]`, `"type": "scatter", "x": "column", "y": ["big"], "series": "project", "percentiles": [0]`)
	w := enginetest.Widget(t, keys, view.WidgetState{Drill: `["","1"]`, Toggled: []string{"2"}})
	enginetest.Equal(t, xslices.Map(w.Body.(widget.ScatterBody).Dots, func(d widget.Dot) int { return d.Count }), `[2, 2, 1]`)
	enginetest.Equal(t, enginetest.Column(w.Drill.Rows, "id"), `[1, 3]`)
	failsWith(t, over(allTasks, `"type": "scatter", "x": "due", "y": ["score"], "lines": [{"field": "id"}]`), "differs from row to row")
}

func TestADotOfAGroupOpensTheRowsOfThatGroup(t *testing.T) {
	w := enginetest.Widget(t, over(perOwner, `"type": "scatter", "x": "tasks", "y": ["points"], "label": "owner"`), view.WidgetState{Drill: `["","2"]`})
	enginetest.Equal(t, enginetest.Column(w.Drill.Rows, "id"), `[1, 6]`)
}

func TestEachPanelHasItsOwnStackOnOneScale(t *testing.T) {
	keys := over(`"from": "open_tasks", "compute": [{"as": "month", "expr": "month(due)"}], "where": "due != null", "group": ["month", "project", "column"], `+counted,
		`"type": "area", "x": "month", "y": ["points"], "series": "-column", "panel": "project", "stacked": true`)
	body := chartOf(t, keys, view.WidgetState{})
	enginetest.Equal(t, body.Panels, `[{"value": {"id": 2, "name": "Mobile"}}, {"value": {"id": 1, "name": "Website"}}]`)
	inMarch := xslices.Map(body.Series[3:], func(s widget.Series) []any { return []any{s.Panel, s.Key, s.Cells[1].Base, s.Cells[1].Value} })
	enginetest.Equal(t, inMarch, `[[1, "3", 0, 0], [1, "2", 0, 9], [1, "1", 9, 8]]`)
	enginetest.Equal(t, body.Ticks, `[0, 5, 10, 15, 20]`)
}
