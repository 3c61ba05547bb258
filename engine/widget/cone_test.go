package widget_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

// forecastOf is a blueprint over work that began 45 days ago. Some was finished so many days ago, and some remains.
func forecastOf(daysAgo []int, remaining int, steps string) string {
	day := func(ago int) string { return enginetest.Now.AddDate(0, 0, -ago).Format("2006-01-02") }
	var rows []string
	for _, ago := range daysAgo {
		rows = append(rows, fmt.Sprintf(`{"id": %d, "made": %q, "ended": %q, "team": "a", "points": 3}`, len(rows), day(45), day(ago)))
	}
	for range remaining {
		rows = append(rows, fmt.Sprintf(`{"id": %d, "made": %q, "team": %q, "points": 3}`, len(rows), day(5), "ab"[len(rows)%2:][:1]))
	}
	return `"data": [{"id": "d", "as_of": "2027-03-01", "fields": {"id": "number", "made": "date", "ended": "date", "team": "text", "points": "number"},
		"rows": [` + strings.Join(rows, ",") + `]}], "queries": [{"id": "q", "from": "d", ` + steps + `}],
		"widgets": [{"id": "w", "type": "table", "query": "q"}, {"id": "cone", "type": "cone", "query": "q"},
			{"id": "figures", "type": "metrics", "query": "q", "cards": [{"field": "pace"}, {"field": "date_85"}]}]`
}

const byMay = `"simulate": {"finished": "ended", "start": "made", "target": "2027-05-05"}`

// Of the six whole weeks, two are empty. One task is from before them, and two are from today.
var pastWork = []int{44, 42, 40, 29, 27, 26, 22, 9, 8, 2, 1, 1, 7, 0, 0}

func TestASimulationCountsEmptyWeeksButNotToday(t *testing.T) {
	v := enginetest.Evaluate(t, forecastOf(pastWork, 16, byMay), enginetest.Input())
	row := v.Widgets[0].Rows[0]
	enginetest.Equal(t, []any{row["remaining"], row["finished"], row["weeks"], row["pace"], row["enough"], v.Warnings}, `[16, 12, 6, 2, true, []]`)
	// At two a week, 16 take eight weeks, which end on the target.
	dates := []string{"2027-04-28", row["date_50"].(string), "2027-05-12", row["date_85"].(string), row["date_95"].(string), "2027-08-01"}
	counts := []float64{5, row["count_95"].(float64), row["count_85"].(float64), 14, row["count_50"].(float64), 17}
	if chance := row["chance"].(float64); !slices.IsSorted(dates) || !slices.IsSorted(counts) || chance < 0.4 || chance > 0.6 {
		t.Errorf("got %v", row)
	}
	sized := enginetest.Evaluate(t, forecastOf(pastWork, 16, strings.Replace(byMay, "{", `{"size": "points", `, 1)), enginetest.Input()).Widgets[0].Rows[0]
	enginetest.Equal(t, []any{sized["pace"], sized["date_85"]}, fmt.Sprintf(`[6, %q]`, row["date_85"]))
}

func TestTheFiguresOfASimulationOpenTheirOwnRows(t *testing.T) {
	for drill, want := range map[string][2]any{
		`["pace","row"]`: {"figures", 12}, `["date_85","row"]`: {"figures", 16},
		`["finished","2027-02-11"]`: {"cone", 4}, `["finished","2027-03-10"]`: {"cone", 14}, `["likely_85","2027-03-17"]`: {"cone", 16},
	} {
		input := enginetest.Input()
		input.Viewer.Widgets = map[string]view.WidgetState{want[0].(string): {Drill: drill}}
		widgets := enginetest.Evaluate(t, forecastOf(pastWork, 16, byMay), input).Widgets
		i := slices.IndexFunc(widgets, func(w view.Widget) bool { return w.Drill != nil })
		if i < 0 || widgets[i].Drill.Total != want[1] {
			t.Errorf("%s does not open %d rows", drill, want[1])
		}
	}
}

func TestAConeMeetsItsGoalOnTheForecastsDates(t *testing.T) {
	v := enginetest.Evaluate(t, forecastOf(pastWork, 16, byMay), enginetest.Input())
	cone := v.Widgets[1]
	for _, percent := range []string{"50", "85", "95"} {
		met := slices.IndexFunc(cone.Rows, func(row view.Row) bool { return row["likely_"+percent] == 30.0 })
		enginetest.Equal(t, cone.Rows[met]["date"], fmt.Sprintf("%q", v.Widgets[0].Rows[0]["date_"+percent]))
	}
	flags := cone.Body.(widget.ConeBody).Flags
	enginetest.Equal(t, cone.Rows[flags[0].Point], `{"date": "2027-03-10", "finished": 14, "goal": 30, "likely_15": 14, "likely_50": 14, "likely_85": 14, "likely_95": 14}`)
	enginetest.Equal(t, cone.Rows[flags[4].Point]["date"], `"2027-05-05"`)
}

func TestWithTooLittleHistoryThereIsNoDateAndTheViewSaysSo(t *testing.T) {
	for _, keys := range []string{
		forecastOf([]int{1, 9, 20, 30}, 5, byMay),
		forecastOf([]int{1, 2, 3, 9, 10, 11, 15}, 5, `"simulate": {"finished": "ended", "target": "2027-05-05"}`),
	} {
		v := enginetest.Evaluate(t, keys, enginetest.Input())
		row := v.Widgets[0].Rows[0]
		enginetest.Equal(t, []any{row["enough"], row["date_50"], row["chance"], row["count_85"], len(v.Widgets[1].Fields)}, `[false, null, null, null, 3]`)
		if v.LittleHistory == nil || !slices.Contains(v.Warnings, v.LittleHistory.Text) {
			t.Errorf("the view says only %q", v.Warnings)
		}
	}
}

func TestEachGroupIsSimulatedApart(t *testing.T) {
	v := enginetest.Evaluate(t, forecastOf(pastWork, 16, `"group": ["team"], "simulate": {"finished": "ended", "remaining": "id < 19", "weeks": "5"}`), enginetest.Input())
	rows := v.Widgets[0].Rows
	enginetest.Equal(t, []any{enginetest.Column(rows, "remaining"), enginetest.Column(rows, "pace"), enginetest.Column(rows, "enough")}, `[[2, 2], [2, null], [true, false]]`)
	if !strings.Contains(v.Widgets[1].Message, "a cone shows one row") {
		t.Errorf("the cone of two groups says %q", v.Widgets[1].Message)
	}
}
