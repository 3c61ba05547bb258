package widget_test

import (
	"testing"

	"graft/blueprint"
	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

func TestAPivotTonesItsCellsTheEmptyOnesToo(t *testing.T) {
	w := enginetest.Widget(t, over(`"from": "open_tasks", "where": "owner.id in [1, 2]"`, `"type": "pivot", "row": "owner", "column": "project", "value": "score",
		"tones": [{"when": "score > 10", "tone": "danger"}, {"when": "value == 0", "tone": "muted"}, {"when": "owner.id == 1", "tone": "info"}]`), view.WidgetState{})
	enginetest.Equal(t, xslices.Map(w.Marks, func(m view.Mark) map[string]view.Tone { return m.Tones }), `[{"Mobile": "danger"}, {"Mobile": "muted", "Website": "info"}]`)
}

const compared = `"queries": [
	{"id": "q", "from": "tasks", "group": ["project"], "aggregate": [
		{"as": "now", "op": "count", "where": "due >= date('2027-03-06')"}, {"as": "then", "op": "count", "where": "due < date('2027-03-09')"},
		{"as": "last", "op": "max", "field": "due"}, {"as": "first", "op": "min", "field": "due"}]},
	{"id": "weekly", "from": "tasks", "where": "due >= date('2027-02-20')", "compute": [{"as": "week", "expr": "week(due)"}],
		"group": ["project", "week"], "aggregate": [{"as": "n", "op": "count"}]}],
	"widgets": [{"id": "w", "type": "metrics", "query": "q", "cards": [
		{"field": "now", "compare": {"field": "then - 1", "better": "down"}, "sparkline": {"query": "weekly", "x": "week", "y": "n"}},
		{"field": "last", "compare": {"field": "first"}}, {"field": "now", "label": "Again", "compare": {"field": "then"}}]}]`

func TestAMetricShowsItsChangeAndOpensTheEarlierRows(t *testing.T) {
	w := enginetest.Widget(t, compared, view.WidgetState{Drill: `["then","1"]`})
	cards := w.Body.(widget.MetricsBody).Cards
	change := func(card int) string { return w.Fields[cards[card].Comparison.Change].Name }
	enginetest.Equal(t, []any{enginetest.Column(w.Rows, change(0)), enginetest.Column(w.Rows, change(1))}, `[[1, 1], [33, 46]]`)
	enginetest.Equal(t, []any{w.Marks[1].Tones[change(0)], w.Marks[1].Tones[change(1)]}, `["danger", ""]`)
	enginetest.Equal(t, enginetest.Column(w.Drill.Rows, "id"), `[1, 2, 5]`)
}

func TestEachGroupHasItsOwnSparklineWhosePointsOpen(t *testing.T) {
	w := enginetest.Widget(t, compared, view.WidgetState{Drill: `["cards/0/sparkline","1,\"2027-03-08\""]`})
	enginetest.Equal(t, enginetest.Column(w.Rows, "cards/0/sparkline"), `[[1, 0, 0, 0, 0, 1], [1, 2, 1]]`)
	enginetest.Equal(t, w.Body.(widget.MetricsBody).Cards[0].Sparklines[1].Ticks, `[1, 2]`)
	enginetest.Equal(t, enginetest.Column(w.Drill.Rows, "id"), `[2, 3]`)
}

func TestMistakesInTheNewChartKeysArePointedAt(t *testing.T) {
	problems := enginetest.Problems(t, `"queries": [{"id": "q", `+perOwner+`}], "widgets": [
		{"id": "a", "type": "metrics", "query": "q", "cards": [
			{"field": "owner", "compare": {"field": "tasks"}},
			{"field": "tasks", "sparkline": {"query": "tasks", "x": "due", "y": "title"}},
			{"field": "points", "sparkline": {"query": "projects", "x": "name", "y": "id"}}]},
		{"id": "b", "type": "histogram", "query": "tasks", "x": "score", "bucket": 0},
		{"id": "c", "type": "scatter", "query": "tasks", "x": "due", "y": ["score"], "percentiles": [50, 101]},
		{"id": "d", "type": "cone", "query": "q"}]`)
	enginetest.Equal(t, xslices.Map(problems, func(p blueprint.Problem) string { return p.Path }), `["/widgets/0/cards/0/compare",
		"/widgets/0/cards/1/sparkline/y", "/widgets/0/cards/2/sparkline/query", "/widgets/1/bucket", "/widgets/2/percentiles/1", "/widgets/3/query"]`)
}
