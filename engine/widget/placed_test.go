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

const openTasks = `"from": "open_tasks"`

func TestACalendarSendsTheRowsOfItsWindow(t *testing.T) {
	keys := over(`"from": "tasks"`, `"type": "calendar", "start": "started", "end": "due"`)
	for _, c := range []struct {
		state view.WidgetState
		want  string
	}{
		{view.WidgetState{}, `[[1, 2, 3, 4, 6, 8], "2027-02-01", "2027-04-01", "2027-03-10"]`},
		{view.WidgetState{Zoom: "decade", Anchor: "soon"}, `[[1, 2, 3, 4, 6, 8], "2027-02-01", "2027-04-01", "2027-03-10"]`},
		{view.WidgetState{Zoom: "week", Anchor: "2027-03-25"}, `[[4], "2027-03-18", "2027-04-01", "2027-03-19"]`},
		// Midnight in Tokyo is still the 7th in UTC.
		{view.WidgetState{Zoom: "day", Anchor: "2027-03-08"}, `[[2], "2027-03-07", "2027-03-09", "2027-03-08"]`},
		{view.WidgetState{Anchor: "2028-01-31"}, `[[], "2027-12-01", "2028-02-01", "2027-04-02"]`},
	} {
		w := enginetest.Widget(t, keys, c.state)
		body := w.Body.(widget.CalendarBody)
		enginetest.Equal(t, []any{enginetest.Column(w.Rows, "id"), body.Window.Previous, body.Window.Next, body.Nearest}, c.want)
		enginetest.Equal(t, []int{w.Total, body.Undated}, `[8, 1]`)
	}
}

func TestACrowdedDayCountsWhatItDoesNotSend(t *testing.T) {
	rows := `{"k": "long", "a": "2027-03-10", "b": "2027-03-11"}` + strings.Repeat(`, {"k": "short", "a": "2027-03-10"}`, 40)
	keys := supplied(`"k": "text", "a": "date", "b": "date"`, rows, `"type": "calendar", "label": "k", "start": "a", "end": "b"`)
	w := enginetest.Widget(t, keys, view.WidgetState{})
	enginetest.Equal(t, []any{len(w.Rows), w.Body.(widget.CalendarBody).Unsent}, `[7, {"2027-03-10": 34}]`)
	w = enginetest.Widget(t, keys, view.WidgetState{Zoom: "day", Offset: 25})
	enginetest.Equal(t, []any{len(w.Rows), w.Offset, w.Body.(widget.CalendarBody).Lines}, `[16, 25, 41]`)
}

func TestATimelineFitsEveryRowOrFollowsTheZoom(t *testing.T) {
	keys := over(openTasks, `"type": "timeline", "start": "started", "end": "due", "page_size": 2`)
	for _, c := range []struct {
		state view.WidgetState
		want  string
	}{
		{view.WidgetState{}, `["week", "2027-02-08", "2027-04-11", 9]`},
		{view.WidgetState{Search: "login"}, `["day", "2027-02-28", "2027-03-06", 7]`},
		{view.WidgetState{Zoom: "day"}, `["day", "2027-03-03", "2027-03-30", 28]`},
		{view.WidgetState{Zoom: "month", Anchor: "2028-05-31"}, `["month", "2028-02-01", "2029-01-31", 12]`},
		{view.WidgetState{Zoom: "year", Anchor: "9999-12-31"}, `["year", "9869-01-01", "9872-12-31", 4]`},
	} {
		body := enginetest.Widget(t, keys, c.state).Body.(widget.TimelineBody)
		enginetest.Equal(t, []any{body.Unit, body.Window.From, body.Window.To, len(body.Ticks)}, c.want)
	}
}

func TestATimelineGroupsLinksAndOffersDragging(t *testing.T) {
	w := enginetest.Widget(t, over(openTasks, `"type": "timeline", "start": "started", "end": "due", "group": "project", "after": "depends_on",
		"columns": [{"field": "due", "format": "date"}], "actions": [{"type": "set_due"}]`), view.WidgetState{})
	body := w.Body.(widget.TimelineBody)
	enginetest.Equal(t, enginetest.Column(w.Rows, "id"), `[6, 7, 8, 1, 2, 3, 4]`)
	enginetest.Equal(t, body.Links, `[{"from": 3, "to": 4}, {"from": 3, "to": 6}, {"from": 4, "to": 6}]`)
	enginetest.Equal(t, xslices.Map(w.Fields, func(f view.Field) []any { return []any{f.Name, f.Edit != nil} }),
		`[["title", false], ["started", false], ["due", true], ["depends_on", false], ["project", false]]`)
}

func lanesOf(w view.Widget) [][]any {
	return xslices.Map(w.Body.(widget.BoardBody).Lanes, func(lane widget.Lane) []any {
		return []any{lane.Key, lane.Count, xslices.Map(lane.Rows, func(row int) any { return w.Rows[row]["id"] })}
	})
}

func TestABoardPagesEachLaneAndTotalsAllOfIt(t *testing.T) {
	keys := over(openTasks, `"type": "board", "lane": "column", "page_size": 2, "columns": [{"field": "score", "total": "sum"}]`)
	w := enginetest.Widget(t, keys, view.WidgetState{Offsets: map[string]int{"group:3": 99, "group:1": -4}})
	enginetest.Equal(t, lanesOf(w), `[["group:1", 2, [1, 3]], ["group:2", 2, [2, 4]], ["group:3", 3, [8]]]`)
	enginetest.Equal(t, []any{w.Total, w.Body.(widget.BoardBody).Lanes[2].Totals}, `[7, {"score": 13}]`)
}

func TestABoardKeepsTheEmptyLanesThatACardCouldMoveTo(t *testing.T) {
	one := openTasks + `, "where": "id == 1"`
	enginetest.Equal(t, lanesOf(enginetest.Widget(t, over(one, `"type": "board", "lane": "column"`), view.WidgetState{})),
		`[["group:1", 1, [1]], ["group:2", 0, []]]`)
	enginetest.Equal(t, lanesOf(enginetest.Widget(t, over(one, `"type": "board", "lane": "owner", "actions": [{"type": "reassign"}]`), view.WidgetState{})),
		`[["group:2", 1, [1]], ["group:3", 0, []], ["group:4", 0, []], ["group:1", 0, []], ["group:5", 0, []], ["group:null", 0, []]]`)
}

func TestACardStandsInALaneForEachItemOfAList(t *testing.T) {
	w := enginetest.Widget(t, over(openTasks, `"type": "board", "lane": "tags"`), view.WidgetState{})
	enginetest.Equal(t, lanesOf(w), `[["group:\"bug\"", 2, [1, 3]], ["group:\"docs\"", 1, [2]], ["group:\"urgent\"", 1, [1]], ["group:null", 4, [4, 6, 7, 8]]]`)
	failsWith(t, supplied(`"k": "text", "n": "number"`, numbered(61), `"type": "board", "label": "k", "lane": "n"`), "at most 60 lanes")
}

func TestAGraphDrawsLinkedRowsAndWhatTheyNeedFromOutside(t *testing.T) {
	w := enginetest.Widget(t, over(openTasks+`, "where": "id != 1"`, `"type": "graph", "after": "depends_on"`), view.WidgetState{})
	body := w.Body.(widget.GraphBody)
	enginetest.Equal(t, []any{enginetest.Column(w.Rows, "id"), w.Total, body.Unlinked}, `[[2, 4], 6, 4]`)
	enginetest.Equal(t, xslices.Map(body.Nodes, func(n widget.GraphNode) []any { return []any{n.X, n.Row, n.Name, n.Link} }),
		`[[4, null, "Fix the login form", "https://tracker.example/task/1"], [250, 0, "", ""], [496, 1, "", ""]]`)
	enginetest.Equal(t, xslices.Map(body.Edges, func(e widget.GraphEdge) []int { return []int{e.From, e.To} }), `[[0, 1], [0, 2], [1, 2]]`)
}

func TestAGraphMarksCycles(t *testing.T) {
	const fields, graph = `"id": "number", "needs": "number"`, `"type": "graph", "label": "id", "after": "needs"`
	rows := `{"id": 1, "needs": 2}, {"id": 2, "needs": 1}, {"id": 3, "needs": 2}, {"id": 4, "needs": 4}`
	w := enginetest.Widget(t, supplied(fields, rows, graph), view.WidgetState{})
	enginetest.Equal(t, xslices.Map(w.Body.(widget.GraphBody).Nodes, func(n widget.GraphNode) []any { return []any{w.Rows[*n.Row]["id"], n.Cyclic} }),
		`[[2, true], [1, true], [3, false], [4, true]]`)
	for id := 5; id < 310; id++ {
		rows += fmt.Sprintf(`, {"id": %d, "needs": 1}`, id)
	}
	failsWith(t, supplied(fields, rows, graph), "at most 300 rows")
}

func TestALimitGivesThePlainRowsOfEveryDrawing(t *testing.T) {
	for _, widget := range []string{
		`"type": "bar", "x": "title", "y": ["score"], "page_size": 1`,
		`"type": "area", "x": "title", "y": ["score"]`,
		`"type": "pie", "x": "title", "y": ["score"]`,
		`"type": "progress", "value": "spent", "max": "score", "page_size": 1`,
		`"type": "board", "lane": "tags", "page_size": 1`,
		`"type": "calendar", "date": "due", "zoom": "day"`,
		`"type": "timeline", "start": "due", "group": "project", "page_size": 1`,
		`"type": "graph", "after": "depends_on"`,
	} {
		input := enginetest.Input()
		input.Limit = -1
		all := enginetest.Evaluate(t, over(openTasks, widget), input).Widgets[0]
		input.Limit, input.Viewer.Widgets = 3, map[string]view.WidgetState{"w": {Offset: 5}}
		page := enginetest.Evaluate(t, over(openTasks, widget), input).Widgets[0]
		if len(all.Rows) != 7 || all.Total != 7 || page.Total != 7 || fmt.Sprint(page.Rows) != fmt.Sprint(all.Rows[5:]) {
			t.Errorf("%s: %d of %d rows, then %v of %d", widget, len(all.Rows), all.Total, page.Rows, page.Total)
		}
	}
}

// TestNoFieldBreaksADrawing tries every kind of value in every key, on some rows and on none.
func TestNoFieldBreaksADrawing(t *testing.T) {
	fields := []string{"title", "owner", "owner.name", "score", "due", "month(due)", "open", "tags", "depends_on", "self", "null", "1 / 0", "nope"}
	for _, widget := range []string{
		`"type": "bar", "x": %q, "y": ["score"], "series": "id", "stacked": true`,
		`"type": "area", "x": "id", "y": ["score"], "series": %q`,
		`"type": "line", "x": %q, "y": ["score"], "series": "id", "target": "spent"`,
		`"type": "bar", "x": "id", "y": [%[1]q], "target": %[1]q`,
		`"type": "pie", "x": %[1]q, "y": [%[1]q]`,
		`"type": "progress", "label": %[1]q, "value": "score", "max": %[1]q`,
		`"type": "board", "lane": %[1]q, "label": %[1]q, "columns": [{"field": %[1]q, "total": "count"}]`,
		`"type": "calendar", "start": "due", "end": %q`,
		`"type": "timeline", "start": "due", "group": %[1]q, "label": %[1]q`,
		`"type": "timeline", "start": "due", "after": %q`,
		`"type": "graph", "after": %q`,
	} {
		drawn := 0
		for _, field := range fields {
			for _, where := range []string{"true", "false"} {
				if keys := over(`"from": "tasks", "where": "`+where+`"`, fmt.Sprintf(widget, field)); enginetest.Problems(t, keys) == nil {
					w := enginetest.Evaluate(t, keys, enginetest.Input()).Widgets[0]
					if _, err := json.Marshal(w); err != nil || w.State != view.Ready && !strings.Contains(w.Message, "several rows") {
						t.Errorf("%s: %v %s", keys, err, w.Message)
					}
					drawn++
				}
			}
		}
		if drawn == 0 {
			t.Errorf("%s took no field", widget)
		}
	}
}

func TestDrawingsNameTheirMistakes(t *testing.T) {
	for _, c := range []struct{ query, widget, path, words string }{
		{perOwner, `"type": "bar", "x": "owner", "y": ["tasks", "points"], "series": "mean"`, "series", "y lists several"},
		{perOwner, `"type": "line", "x": "owner", "y": ["tasks", "tasks"]`, "y/1", "a different field"},
		{perOwner, `"type": "pie", "x": "owner", "y": ["tasks", "points"]`, "y", "one figure"},
		{perOwner, `"type": "progress", "value": "tasks", "max": "owner"`, "max", "must be number"},
		{perOwner, `"type": "board", "lane": "owner"`, "label", "no name of their own"},
		{perOwner, `"type": "graph", "label": "owner", "after": "owner"`, "after", "have no id"},
		{openTasks, `"type": "bar", "x": "tags", "y": ["score"]`, "x", "list of text"},
		{openTasks, `"type": "board", "lane": "due"`, "lane", "is time"},
		{openTasks, `"type": "calendar"`, "date", `either "date" or "start"`},
		{openTasks, `"type": "calendar", "date": "due", "zoom": "year"`, "zoom", "month, week, day"},
		{openTasks, `"type": "timeline", "start": "title"`, "start", "time or date"},
		{openTasks, `"type": "timeline", "start": "due", "after": "subtasks"`, "after", `try "depends_on"`},
	} {
		problems := enginetest.Problems(t, over(c.query, c.widget))
		if len(problems) != 1 || problems[0].Path != "/widgets/0/"+c.path || !strings.Contains(problems[0].Message+problems[0].Hint, c.words) {
			t.Errorf("%s: got %q", c.widget, problems)
		}
	}
}
