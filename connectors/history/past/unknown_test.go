package past_test

import (
	"slices"
	"strings"
	"testing"

	"graft/connectors/history"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/testkit/historytest"
)

// patchy was recorded from noon on 4 March to the end of the 6th, and again from the 9th. Its task moves at noon on the 4th, 5th and 9th.
func patchy() *historytest.World {
	w := historytest.New(now, 1, 0)
	w.Watched = [][2]int64{{w.Ago(6), w.Ago(3.5) - 1}, {w.Ago(1.5), now.Unix()}}
	w.Create(w.Ago(20), 1).Change(w.Ago(19), func(s *state) { s.Score = 2 }).Move(w.Ago(6), historytest.Ready).Move(w.Ago(5), historytest.Doing).Move(w.Ago(1), historytest.Done)
	return w
}

const (
	counted = `"aggregate": [{"as": "n", "op": "count"}]`
	byDay   = `"from": "events", "where": "field == 'column' && at >= add_days(today, -8)", "compute": [{"as": "day", "expr": "day(at)"}], "group": ["day"], ` + counted
	filled  = byDay + `, "fill_range": {"from": "add_days(today, -8)", "to": "add_days(today, 1)"}`
	flowOf8 = `"from": "stays", "as_of": {"start": "entered", "end": "left", "as": "day", "range": {"from": "add_days(today, -8)"}}, ` + counted
)

func TestCountsAreMissingWhereHistoryIsNotKnown(t *testing.T) {
	h := record(t, patchy())
	const both = "History begins at 2027-03-04 12:00. What came before is not known. History has gaps between 2027-03-07 00:00 and 2027-03-08 23:59."
	h.expect("-; -; 1; 1; 0; -; -; 1; 0; -", both, filled, "n")
	h.expect("-; -; 1; 2; 2; -; -; 3; 3; -", both, filled+`, "window": [{"as": "sum", "op": "running_sum", "field": "n"}]`, "sum")
	h.expect("-; -; 1; 1; 1; -; -; 1; 1", both, flowOf8+`, "group": ["day"]`, "n")
	h.expect("-; -; 1; 1; 1; -; -; 1; 1", both, `[{"id": "flow", `+flowOf8+`, "group": ["day", "stage"]},
		{"id": "q", "from": "flow", "group": ["day"], "aggregate": [{"as": "all", "op": "sum", "field": "n"}]}]`, "all")
	h.expect("-", "History begins", `"from": "events", "where": "at < add_days(today, -10)", `+counted, "n")
	h.expect("0", "", `"from": "events", "where": "at >= today", `+counted, "n")
	h.expect("-|-|-", "cannot tell", `"from": "tasks"`, "began", "cycle_days", "times_slipped")
	h.expect("-", "cannot tell", `"from": "tasks", "aggregate": [{"as": "n", "op": "sum", "field": "was(score, add_days(now, -9))"}]`, "n")
}

func TestATimeThatIsNotKnownSaysSo(t *testing.T) {
	h := record(t, patchy())
	h.expect("Doing", "", `"from": "tasks", "at": "add_days(now, -4)"`, "stage")
	h.expect("", "How the tasks stood at 2027-03-08 12:00 is not wholly known", `"from": "tasks", "at": "add_days(now, -2)"`, "stage")
	h.expect("-", "History begins", `"from": "tasks", "at": "add_days(now, -9)", `+counted, "n")
	h.expect("-", "has not come yet", `"from": "tasks", "at": "add_days(now, 1)", `+counted, "n")
	h.expect("-", "cannot tell", `"from": "tasks"`, "was(score, add_days(now, 1))")
	record(t, patchy(), func(log *history.Log) { *log = history.Log{} }).expect("-", "No history", `"from": "events", `+counted, "n")
}

func TestOneProjectsShorterHistoryBlanksOnlyWhatItIsPartOf(t *testing.T) {
	w := historytest.New(now, 3, 10)
	w.Create(w.Ago(9), 1)
	w.Create(w.Ago(9), 2)
	w.Create(w.Ago(1), 3) // a new project, which had nothing to record before
	h := record(t, w, func(log *history.Log) { log.Watched[1].From, log.Watched[2].From = w.Ago(2), w.Ago(1) })
	const then = `"from": "tasks", "at": "add_days(now, -5)", `
	h.expect("-", "The history of Project 2 has gaps", then+counted, "n")
	h.expect("Project 1|1; Project 2|-", "Project 2", then+`"group": ["project"], "fill": true, "having": "project.id < 3", `+counted, "project", "n")
	h.expect("1", "", then+`"where": "project.id != 2", `+counted, "n")
}

func TestFieldsAndDeletionsThatWereNotWatchedAreNamed(t *testing.T) {
	w := historytest.New(now, 1, 2)
	w.Create(w.Ago(9), 1)
	h := record(t, w, func(log *history.Log) {
		log.Watched = append(log.Watched, history.Span{Project: log.Watched[0].Project, Fields: []string{"column"}, From: w.Ago(10), To: w.Ago(2)})
	})
	h.expect("1|-", "deleted before 2027-03-08 12:00", `"from": "tasks", "at": "add_days(now, -5)",
		"aggregate": [{"as": "n", "op": "count"}, {"as": "points", "op": "sum", "field": "score"}]`, "n", "points")
	h.expect("1", "deleted before", `"from": "tasks", "at": "2027-03-05T14:00:00Z", "where": "1 == 1 || 'bug' in tags", `+counted, "n")
	h.expect("Task 1|-", "cannot tell", `"from": "tasks", "at": "'2027-03-05 09:00'"`, "title", "was(title, '2027-03-05 09:00')")
	h.expect("0", "only some kinds of change", `"from": "events", "where": "at > add_days(now, -5)", `+counted, "n")
	h.expect("-", "History begins", `"from": "events", "where": "slipped && at < add_days(now, -5)", `+counted, "n")
}

func TestAChartShadesWhatIsNotKnownAndDrawsNoZeroThere(t *testing.T) {
	h := record(t, patchy())
	for query, want := range map[string]string{filled: "? ? 1 1 0 ? ? 1 0 -", byDay: "1 1 0 ? ? 1"} {
		out := h.evaluate(`"queries": [{"id": "q", `+query+`}], "widgets": [{"id": "w", "type": "line", "query": "q", "x": "day", "y": ["n"]}]`, view.Viewer{})
		body := out.View.Widgets[0].Body.(widget.ChartBody)
		var drawn []string
		for i, cell := range body.Series[0].Cells {
			switch {
			case cell.Value != nil:
				drawn = append(drawn, line(*cell.Value))
			case body.Points[i].Unknown:
				drawn = append(drawn, "?")
			default:
				drawn = append(drawn, "-")
			}
		}
		if got := strings.Join(drawn, " "); got != want || len(body.Unknown) != strings.Count(want, "? ?") {
			t.Errorf("drew %s with the bands %v, want %s", got, body.Unknown, want)
		}
		if query == byDay && !slices.Equal(body.Unknown, []widget.Band{{From: 0.4, To: 1}}) {
			t.Errorf("the band is %v", body.Unknown)
		}
	}
}

func TestAPivotHasNoZeroForAPeriodThatIsNotKnown(t *testing.T) {
	out := record(t, patchy()).evaluate(`"queries": [{"id": "q", "from": "events", "compute": [{"as": "week", "expr": "week(at)"}]}],
		"widgets": [{"id": "w", "type": "pivot", "query": "q", "row": "kind", "column": "week"}]`, view.Viewer{})
	changed := out.View.Widgets[0].Rows[0]
	if got := line(changed["kind"], changed["2027-02-15"], changed["2027-03-01"]); got != "changed|-|2" {
		t.Errorf("the row is %s", got)
	}
}

func TestAForecastTakesNoUnknownWeekForAnIdleOne(t *testing.T) {
	w := historytest.New(now, 1, 29)
	for day := 60.0; day > 0; day-- {
		w.Create(w.Ago(day+1), 1).Move(w.Ago(day), historytest.Done)
	}
	record(t, w).expect("4|7", "History begins", `"from": "stays", "where": "done", "simulate": {"finished": "entered", "start": "add_days(today, -80)"}`, "weeks", "pace")
}

func TestATasksPageMentionsNoTimeBeforeTheTask(t *testing.T) {
	w := patchy()
	w.Create(w.Ago(1), 1)
	h := record(t, w)
	h.page = view.Page{"project": 1, "task": 2}
	h.expect("created", "", `"from": "events"`, "kind")
	h.page["task"] = 1
	h.expect("4", "History begins", `"from": "events", `+counted, "n")
}

func TestAProjectThatWasNeverRecordedIsNotTakenForAnEmptyOne(t *testing.T) {
	w := historytest.New(now, 2, 10)
	w.Create(w.Ago(9), 1)
	h := record(t, w, func(log *history.Log) { log.Watched = log.Watched[:1] })
	w.Create(w.Ago(9), 2)
	h.expect("-", "Project 2", `"from": "tasks", "at": "add_days(now, -5)", `+counted, "n")
	h.expect("-", "History begins", `"from": "time_entries", "where": "at < add_days(now, -12)", "aggregate": [{"as": "n", "op": "sum", "field": "hours"}]`, "n")
}
