package widget_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// over is a blueprint with one query, q, and one widget on it.
func over(query, widget string) string {
	return `"queries": [{"id": "q", ` + query + `}], "widgets": [{"id": "w", "query": "q", ` + widget + `}]`
}

// supplied is a blueprint with one widget on the given rows.
func supplied(fields, rows, widget string) string {
	return `"data": [{"id": "d", "as_of": "2027-03-01", "fields": {` + fields + `}, "rows": [` + rows + `]}],
		"widgets": [{"id": "w", "query": "d", ` + widget + `}]`
}

func chartOf(t *testing.T, keys string, state view.WidgetState) widget.ChartBody {
	t.Helper()
	return enginetest.Widget(t, keys, state).Body.(widget.ChartBody)
}

func figuresOf(body widget.ChartBody) [][]*float64 {
	return xslices.Map(body.Series, func(s widget.Series) []*float64 {
		return xslices.Map(s.Cells, func(cell widget.Cell) *float64 { return cell.Value })
	})
}

func places(body widget.ChartBody) []*float64 {
	return xslices.Map(body.Points, func(p widget.Point) *float64 { return p.At })
}

func failsWith(t *testing.T, keys, words string) {
	t.Helper()
	w := enginetest.Evaluate(t, keys, enginetest.Input()).Widgets[0]
	if w.State != view.Failed || !strings.Contains(w.Message, words) {
		t.Errorf("got %s %q, want an error with %q", w.State, w.Message, words)
	}
}

const (
	counted         = `"aggregate": [{"as": "tasks", "op": "count"}, {"as": "points", "op": "sum", "field": "score"}, {"as": "mean", "op": "avg", "field": "score"}]`
	perOwner        = `"from": "open_tasks", "group": ["owner"], ` + counted
	perOwnerProject = `"from": "open_tasks", "group": ["project", "owner"], ` + counted
	perWeek         = `"from": "open_tasks", "compute": [{"as": "week", "expr": "week(due)"}], "group": ["week"], ` + counted
)

func TestBarsKeepNamesakesApartAndDrillToTheirRows(t *testing.T) {
	w := enginetest.Widget(t, over(perOwner, `"type": "bar", "x": "owner", "y": ["points"]`), view.WidgetState{Drill: `["points","2"]`})
	body := w.Body.(widget.ChartBody)
	enginetest.Equal(t, xslices.Map(body.Points, func(p widget.Point) string { return p.Label }), `["Alex Kim (akim)", "Alex Kim (alex)", "", "", ""]`)
	enginetest.Equal(t, []any{body.Horizontal, figuresOf(body), body.Ticks}, `[true, [[16, 1, 0, 8, 5]], [0, 5, 10, 15, 20]]`)
	enginetest.Equal(t, enginetest.Column(w.Drill.Rows, "id"), `[1, 6]`)
}

func TestAStackFollowsTheSeriesThatAreOn(t *testing.T) {
	keys := over(perOwnerProject, `"type": "bar", "x": "owner", "y": ["points"], "series": "project", "stacked": true`)
	body := chartOf(t, keys, view.WidgetState{})
	enginetest.Equal(t, xslices.Map(body.Series, func(s widget.Series) any { return s.Value }), `[{"id": 2, "name": "Mobile"}, {"id": 1, "name": "Website"}]`)
	enginetest.Equal(t, figuresOf(body), `[[13, null, 0, null, 0], [3, 1, null, 8, 5]]`)
	enginetest.Equal(t, []any{body.Series[1].Cells[0].Base, body.Points[0].Total}, `[13, 16]`)

	body = chartOf(t, keys, view.WidgetState{Toggled: []string{body.Series[0].Key}})
	enginetest.Equal(t, []any{body.Series[0].Off, body.Series[1].Cells[0].Base, body.Points[0].Total, body.Ticks}, `[true, 0, 3, [0, 2, 4, 6, 8]]`)
}

func TestNegativeFiguresStackDownward(t *testing.T) {
	body := chartOf(t, supplied(`"k": "text", "a": "number", "b": "number", "c": "number"`, `{"k": "x", "a": -3, "b": 4, "c": -2}`,
		`"type": "bar", "x": "k", "y": ["a", "b", "c"], "stacked": true`), view.WidgetState{})
	enginetest.Equal(t, xslices.Map(body.Series, func(s widget.Series) float64 { return s.Cells[0].Base }), `[0, 0, -3]`)
	enginetest.Equal(t, []any{body.Points[0].Total, body.Ticks}, `[-1, [-6, -4, -2, 0, 2, 4]]`)
}

func TestTicksAreRound(t *testing.T) {
	for _, c := range []struct{ figure, keys, want string }{
		{"2", "", "[0, 1, 2]"},
		{"0", "", "[0, 1]"},
		{"null", "", "[0, 1]"},
		{"0.3", "", "[0, 0.1, 0.2, 0.3]"},
		{"0.18", `, "format": "days"`, "[0, 0.1, 0.2, 0.3]"},
		{"-12", "", "[-15, -10, -5, 0]"},
		{"48000", "", "[0, 10000, 20000, 30000, 40000, 50000]"},
		{"1", `, "format": "percent"`, "[0, 0.2, 0.4, 0.6, 0.8, 1]"},
		{"9000", `, "format": "duration"`, "[0, 3600, 7200, 10800]"},
		{"1", `, "target": "2.5"`, "[0, 1, 2, 3]"},
	} {
		keys := supplied(`"k": "text", "n": "number"`, `{"k": "x", "n": `+c.figure+`}`, `"type": "bar", "x": "k", "y": ["n"]`+c.keys)
		enginetest.Equal(t, chartOf(t, keys, view.WidgetState{}).Ticks, c.want)
	}
}

func TestColumnsOverTimeLeaveRoomForEmptyPeriods(t *testing.T) {
	body := chartOf(t, over(perWeek, `"type": "bar", "x": "week", "y": ["tasks"], "target": "3"`), view.WidgetState{})
	// Six weeks, from 22 February; the fifth has no task, and one task has no date.
	sixths := xslices.Map(places(body)[:6], func(at *float64) float64 { return float64(int(*at*60+0.5)) / 10 })
	enginetest.Equal(t, []any{body.Horizontal, sixths, body.Points[6].At, figuresOf(body)},
		`[false, [0.5, 1.5, 2.5, 3.5, 4.5, 5.5], null, [[1, 1, 2, 1, null, 1, 1], [3, 3, 3, 3, 3, 3, 3]]]`)

	ranked := chartOf(t, over(perWeek+`, "sort": ["-tasks"]`, `"type": "bar", "x": "week", "y": ["tasks"]`), view.WidgetState{})
	enginetest.Equal(t, []any{ranked.Horizontal, ranked.Points[0].Value}, `[true, "2027-03-08"]`)
}

func TestALineDropsToZeroOnlyWhereZeroIsKnown(t *testing.T) {
	const line = `"type": "line", "x": "week", "y": `
	body := chartOf(t, over(perWeek+`, "sort": ["-tasks"]`, line+`["tasks"]`), view.WidgetState{})
	enginetest.Equal(t, []any{figuresOf(body), places(body)}, `[[[1, 1, 2, 1, 0, 1, 1]], [0, 0.2, 0.4, 0.6, 0.8, 1, null]]`)
	enginetest.Equal(t, figuresOf(chartOf(t, over(perWeek, line+`["mean"]`), view.WidgetState{})), `[[13, 3, 3, 8, 0, null]]`)
	enginetest.Equal(t, figuresOf(chartOf(t, over(perWeek+`, "having": "points > 5"`, line+`["points"]`), view.WidgetState{})), `[[13, 6, 8]]`)
}

func TestAForecastContinuesItsSeries(t *testing.T) {
	body := chartOf(t, over(perWeek+`, "having": "week != null", "forecast": {"x": "week", "y": "points", "as": "trend", "periods": 2}`,
		`"type": "line", "x": "week", "y": ["tasks", "points", "trend"], "target": "4"`), view.WidgetState{})
	enginetest.Equal(t, xslices.Map(body.Series, func(s widget.Series) []any { return []any{s.Field.Label, s.Role, s.Colour} }),
		`[["Tasks", "figures", 0], ["Points", "figures", 1], ["Trend", "forecast", 1], ["Target", "target", 0]]`)
	enginetest.Equal(t, []any{figuresOf(body)[1], figuresOf(body)[3]}, `[[13, 3, 6, 8, 0, null, null], [4, 4, 4, 4, 4, 4, 4]]`)
}

func TestTonesColourABarOrAWholeSeries(t *testing.T) {
	body := chartOf(t, over(perOwnerProject, `"type": "bar", "x": "owner", "y": ["points"], "series": "project",
		"tones": [{"when": "project.name == 'Mobile'", "tone": "info"}, {"when": "points > 5", "tone": "danger"}]`), view.WidgetState{})
	enginetest.Equal(t, []any{body.Series[0].Tone, body.Series[1].Tone, body.Series[1].Cells[3].Tone}, `["info", "", "danger"]`)
}

func numbered(count int) string {
	rows := make([]string, count)
	for i := range rows {
		rows[i] = fmt.Sprintf(`{"k": "k%d", "n": %d}`, i+1, i+1)
	}
	return strings.Join(rows, ",")
}

func TestManyBarsArePagedOnOneScale(t *testing.T) {
	keys := supplied(`"k": "text", "n": "number"`, numbered(30), `"type": "bar", "x": "k", "y": ["n"], "page_size": 2`)
	w := enginetest.Widget(t, keys, view.WidgetState{Offset: 2})
	body := w.Body.(widget.ChartBody)
	enginetest.Equal(t, []any{enginetest.Column(w.Rows, "k"), w.Total, body.Lines, figuresOf(body), body.Ticks}, `[["k3", "k4"], 30, 30, [[3, 4]], [0, 10, 20, 30]]`)
}

func TestChartsRefuseWhatTheyWouldMisdraw(t *testing.T) {
	const fields = `"k": "text", "n": "number"`
	failsWith(t, over(perOwnerProject, `"type": "bar", "x": "project", "y": ["tasks"]`), `several rows where project is "Mobile"; group it by project alone`)
	failsWith(t, over(perOwnerProject, `"type": "pie", "x": "project", "y": ["tasks"]`), `several rows where project is "Mobile"`)
	failsWith(t, supplied(fields, numbered(25), `"type": "line", "x": "n", "y": ["n"], "series": "k"`), "has 25 values, and a chart has at most 24 series")
	failsWith(t, supplied(fields, `{"k": "x", "n": -1}`, `"type": "donut", "x": "k", "y": ["n"]`), `n is negative for "x"`)
	failsWith(t, supplied(fields, `{"k": "x", "n": 1e308}`, `"type": "bar", "x": "k", "y": ["n"]`), "too large to draw")
}

func TestRecordsOfOneNameGetABarEach(t *testing.T) {
	body := chartOf(t, over(`"from": "columns"`, `"type": "bar", "x": "name", "y": ["id"]`), view.WidgetState{})
	enginetest.Equal(t, xslices.Map(body.Points, func(p widget.Point) any { return p.Value }), `["Backlog", "Doing", "Backlog"]`)
}

func TestAPieSharesOutTheSlicesThatAreOn(t *testing.T) {
	keys := over(perOwner, `"type": "pie", "x": "owner", "y": ["points"]`)
	body := enginetest.Widget(t, keys, view.WidgetState{Toggled: []string{"null"}}).Body.(widget.PieBody)
	enginetest.Equal(t, []any{body.Sum, xslices.Map(body.Slices, func(s widget.Slice) float64 { return s.Share })}, `[25, [0.64, 0.04, 0, 0.32, 0]]`)
}

func TestAPieOfTheFirstRowsSaysSo(t *testing.T) {
	for limit, want := range map[string]string{"3": "true", "6": "false"} {
		w := enginetest.Widget(t, over(perOwner+`, "limit": `+limit, `"type": "pie", "x": "owner", "y": ["points"]`), view.WidgetState{})
		enginetest.Equal(t, w.Body.(widget.PieBody).Cut, want)
	}
}

func TestAPieFoldsItsSmallestSlices(t *testing.T) {
	w := enginetest.Widget(t, supplied(`"k": "text", "n": "number"`, numbered(10), `"type": "donut", "x": "k", "y": ["n"]`), view.WidgetState{})
	body := w.Body.(widget.PieBody)
	enginetest.Equal(t, []any{len(w.Rows), body.Sum, body.Rest, body.Slices[2].Minor, body.Slices[3].Minor, body.Slices[9].Colour}, `[10, 55, 6, true, false, 6]`)
}

func TestProgressIsValueOverMax(t *testing.T) {
	w := enginetest.Widget(t, over(perOwner, `"type": "progress", "value": "tasks", "max": "points"`), view.WidgetState{})
	enginetest.Equal(t, enginetest.Column(w.Rows, "share"), `[0.125, 1, null, 0.125, 0.4]`)
	enginetest.Equal(t, w.Body, `{"names": 1, "value": "tasks", "max": "points", "share": "share"}`)

	w = enginetest.Widget(t, supplied(`"share": "number"`, `{"share": 30}`, `"type": "progress", "value": "share", "max": "120"`), view.WidgetState{})
	enginetest.Equal(t, []any{w.Rows, w.Fields[1].Label}, `[[{"share": 30, "120": 120, "share of max": 0.25}], "Max"]`)
}

func TestAChartIsTheSameWhateverTheOrderOfQueries(t *testing.T) {
	const (
		counted = `{"id": "counted", "from": "open_tasks", "group": ["owner"], "aggregate": [{"as": "n", "op": "count"}], "sort": ["-n"]}`
		top     = `{"id": "top", "from": "counted"}`
		keys    = `"queries": [%s, %s], "widgets": [{"id": "w", "type": "bar", "query": "top", "x": "owner", "y": ["n"]}]`
	)
	want, _ := json.Marshal(enginetest.Widget(t, fmt.Sprintf(keys, counted, top), view.WidgetState{}))
	enginetest.Equal(t, enginetest.Widget(t, fmt.Sprintf(keys, top, counted), view.WidgetState{}), string(want))
}
