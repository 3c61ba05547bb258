package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

func TestARowThatGivesNoChangeIsNamedAndTheRestGoOn(t *testing.T) {
	const gone, withheld = "no longer shows", "no longer offered"
	plan := enginetest.Plan(t, offers)
	choosing := func(who any) view.Viewer { return view.Viewer{Controls: map[string]any{"who": who}} }
	for name, test := range map[string]struct {
		intent  view.Intent
		changed string
		skipped int64
		reason  string
	}{
		"filtered out":         {view.Intent{Widget: "all", Action: "set_score", Keys: keys("1", "8", "2")}, "[1 2]", 8, gone},
		"deleted":              {view.Intent{Widget: "all", Action: "set_score", Keys: keys("99", "1")}, "[1]", 99, gone},
		"not a key":            {view.Intent{Widget: "all", Action: "set_score", Keys: keys("\x1b", "1")}, "[1]", 0, gone},
		"not allowed":          {view.Intent{Widget: "all", Action: "set_score", Keys: keys("1", "5")}, "[1]", 5, withheld},
		"its condition fails":  {view.Intent{Widget: "all", Action: "reassign-2", Keys: keys("1", "4")}, "[1]", 4, withheld},
		"nothing to compute":   {view.Intent{Widget: "all", Action: "set_due", Keys: keys("1", "7")}, "[1]", 7, withheld},
		"along a path":         {view.Intent{Widget: "waits", Action: "close", Keys: keys("2,1", "2,77")}, "[1]", 77, gone},
		"beside a path":        {view.Intent{Widget: "waits", Action: "set_score", Keys: keys("66,1")}, "[]", 66, gone},
		"another's row":        {view.Intent{Widget: "all", Action: "set_score", Keys: keys("1"), Viewer: choosing(3.0)}, "[]", 1, gone},
		"the filter has gone":  {view.Intent{Widget: "all", Action: "set_score", Keys: keys("7"), Viewer: choosing(99.0)}, "[]", 7, gone},
		"the widget is hidden": {view.Intent{Widget: "hidden", Action: "close", Keys: keys("1")}, "[]", 1, gone},
		"the figure has gone":  {view.Intent{Widget: "sums/drill", Action: "close", Keys: keys("6")}, "[]", 6, gone},
	} {
		got, err := plan.Changes(t.Context(), enginetest.Input(), test.intent)
		var changed []int64
		for _, change := range got.Changes {
			changed = append(changed, change.Record.Number())
		}
		if err != nil || fmt.Sprint(changed) != test.changed || len(got.Skipped) != 1 {
			t.Errorf("%s: got %+v, %v", name, got, err)
			continue
		}
		if row := got.Skipped[0]; row.Record.Number() != test.skipped || !strings.Contains(row.Reason.Text, test.reason) || test.reason == withheld && row.Title == "" {
			t.Errorf("%s: skipped %+v", name, row)
		}
	}
}

func TestRowsThatDisagreeSkipOnlyTheirRecord(t *testing.T) {
	plan := enginetest.Plan(t, offers)
	marks, _ := plan.Selectable(t.Context(), enginetest.Input(), "waits")
	got, err := plan.Changes(t.Context(), enginetest.Input(), view.Intent{Widget: "waits", Action: "set_score", Keys: keysOf(marks)})
	disputed := slices.ContainsFunc(got.Skipped, func(row widget.Skipped) bool {
		return row.Record.Number() == 4 && strings.Contains(row.Reason.Text, "different")
	})
	if err != nil || !disputed || len(got.Changes) != 1 || got.Changes[0].Record.Number() != 2 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func keysOf(marks []view.Mark) []string {
	return xslices.Map(marks, func(mark view.Mark) string { return mark.Key })
}

func TestSelectingAllTakesTheMatchingRowsOfEveryPageThatHaveAnAction(t *testing.T) {
	plan, input := enginetest.Plan(t, offers), enginetest.Input()
	marks, err := plan.Selectable(t.Context(), input, "all")
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Equal(t, keysOf(marks), `["1", "2", "3", "4", "6", "7"]`)
	input.Viewer = withState("all", view.WidgetState{Search: "the"})
	marks, _ = plan.Selectable(t.Context(), input, "all")
	if len(marks) == 0 || len(marks) >= 6 || !strings.Contains(marks[0].Name, "the") || marks[0].Targets["reassign"].Number() != 1 {
		t.Errorf("a search gives %+v", marks)
	}
}

func TestADateAloneKeepsEachRecordsTimeOfDay(t *testing.T) {
	plan := enginetest.Plan(t, `"queries": [{"id": "q", "from": "tasks"}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "columns": [{"field": "title"}], "actions": [{"type": "set_due"}]}]`)
	for _, test := range []struct {
		asked any
		want  string
	}{
		{"2027-04-01", `["2027-04-01 17:00", "2027-04-01 12:30", "2027-04-01"]`},
		{"2027-04-01 08:15", `["2027-04-01 08:15", "2027-04-01 08:15", "2027-04-01 08:15"]`},
		{nil, `[null, null, null]`},
	} {
		got, _ := plan.Changes(t.Context(), enginetest.Input(), view.Intent{Widget: "w", Action: "set_due", Keys: keys("1", "3", "7"), Values: map[string]any{"date": test.asked}})
		var dates []any
		for _, change := range got.Changes {
			dates = append(dates, change.Values["date"])
		}
		enginetest.Equal(t, dates, test.want)
	}
}

func TestOnlyARowThatTheUserMayNotChangeIsViewOnly(t *testing.T) {
	shown := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks", "where": "id in [1, 2, 5]"}],
		"widgets": [{"id": "w", "type": "table", "query": "q", "actions": [{"type": "close", "when": "id != 2"}]}]`, enginetest.Input())
	enginetest.Equal(t, xslices.Map(shown.Widgets[0].Marks, func(mark view.Mark) bool { return mark.ViewOnly }), `[false, false, true]`)
}

func TestAnActionsSignatureFollowsOnlyWhatItChanges(t *testing.T) {
	shown := enginetest.Evaluate(t, `"queries": [{"id": "q", "from": "tasks"}], "widgets": [{"id": "w", "type": "table", "query": "q", "actions": [
		{"type": "set_score", "set": {"score": 1}}, {"type": "set_score", "label": "One", "when": "open", "set": {"score": 1}},
		{"type": "set_score", "set": {"score": 2}}]}]`, enginetest.Input())
	if a := shown.Widgets[0].Actions; a[0].Signature != a[1].Signature || a[0].Signature == a[2].Signature {
		t.Errorf("got %+v", a)
	}
}
