package past_test

import (
	"strings"
	"testing"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/history"
	"graft/engine"
	"graft/internal/testkit/historytest"
	"graft/internal/testkit/viewtest"
)

func TestThePageMarksWhatIsNotKnownAndOpensTheTasksOfADay(t *testing.T) {
	w := historytest.New(now, 2, 0)
	w.Watched = [][2]int64{{w.Ago(40), w.Ago(17)}, {w.Ago(14), now.Unix()}}
	w.Simulate(1, 60, 600)
	h := record(t, w, func(log *history.Log) { log.Events[len(log.Events)-1].By = blueprint.ID{} })
	plan, err := compile(`"queries": [
		{"id": "flow", "from": "stays", "as_of": {"start": "entered", "end": "left", "as": "day", "range": {"from": "add_days(today, -55)"}},
		 "group": ["day", "stage"], "aggregate": [{"as": "tasks", "op": "count"}]},
		{"id": "moves", "from": "events", "where": "field == 'column'", "compute": [{"as": "week", "expr": "week(at)"}], "group": ["week"],
		 "fill_range": {"from": "add_weeks(today, -8)"}, "aggregate": [{"as": "moves", "op": "count"}]},
		{"id": "then", "from": "open_tasks", "at": "add_days(now, -15)"},
		{"id": "nameless", "from": "events", "where": "by == null", "limit": 2},
		{"id": "lately", "from": "events", "where": "at >= add_days(today, -1)", "sort": ["-at"], "limit": 5}], "widgets": [
		{"id": "flow", "type": "area", "title": "Cumulative flow", "query": "flow", "x": "day", "y": ["tasks"], "series": "stage", "stacked": true},
		{"id": "moves", "type": "bar", "title": "Moves", "width": "half", "query": "moves", "x": "week", "y": ["moves"]},
		{"id": "then", "type": "board", "title": "Then", "width": "half", "query": "then", "lane": "stage"},
		{"id": "lately", "type": "table", "title": "Lately", "query": "lately"},
		{"id": "nameless", "type": "table", "title": "By whom", "query": "nameless", "group": "by", "columns": [{"field": "title"}]}]`)
	if err != nil {
		t.Fatal(err)
	}
	reading, err := h.reader.Read(t.Context(), connectors.Need{Fields: plan.Fields()}, h.Present())
	if err != nil {
		t.Fatal(err)
	}
	s := viewtest.Show(t, plan, engine.Input{Snapshot: reading.Snapshot, Now: now})
	s.WaitText(`[data-widget=flow] .graft-no-history`, "No history")
	s.WaitText(`[data-widget=then] .graft-empty`, "is not wholly known")
	s.WaitText(`.graft-content > .graft-unknown`, "History begins")
	if n := strings.Count(s.Text(".graft-content"), "History begins"); n != 1 {
		t.Errorf("the page says %d times when history begins", n)
	}
	s.WaitText(`[data-widget=nameless] tbody`, "Unknown")
	s.Screenshots("history")
	s.Click(`[data-widget=flow] .graft-plot-area`)
	s.Wait(`[data-drill] a[href^="https://tracker.example/task/"]`)
	s.Axe("main")
}
