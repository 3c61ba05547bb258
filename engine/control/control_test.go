package control_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/engine"
	"graft/engine/control"
	"graft/engine/enginetest"
	"graft/engine/table"
	"graft/engine/view"
)

// feature lists the tasks that meet a condition on one control, c.
func feature(keys, where string) string {
	return `"controls": [{"id": "c", "label": "Pick", ` + keys + `}],
		"queries": [{"id": "late", "from": "tasks", "where": "overdue"}, {"id": "q", "from": "tasks", "where": "` + where + `"}],
		"widgets": [{"id": "w", "type": "list", "query": "q"}, {"id": "apart", "type": "list", "query": "tasks"}]`
}

var (
	owner   = feature(`"type": "select", "from": "late", "field": "owner"`, "selected(controls.c, owner)")
	people  = feature(`"type": "multi_select", "from": "users"`, "selected(controls.c, owner)")
	tag     = feature(`"type": "select", "from": "tasks", "field": "tags"`, "controls.c in tags")
	points  = feature(`"type": "select", "options": [1, 13]`, "score == controls.c")
	words   = feature(`"type": "text"`, "title.contains(controls.c)")
	closed  = feature(`"type": "toggle"`, "open != controls.c")
	least   = feature(`"type": "number", "min": 0, "max": 20`, "score >= controls.c")
	day     = feature(`"type": "date"`, "due == controls.c")
	period  = feature(`"type": "date_range"`, "within(due, controls.c)")
	allRows = `[1, 2, 3, 4, 5, 6, 7, 8]`
)

func given(t *testing.T, value string, strict bool) engine.Input {
	t.Helper()
	input := enginetest.Input()
	input.Strict = strict
	if value == "" {
		return input
	}
	if err := json.Unmarshal([]byte(`{"c": `+value+`}`), &input.Viewer.Controls); err != nil {
		t.Fatal(err)
	}
	return input
}

func outcome(v view.View) []any {
	return []any{v.Controls[0].Value, enginetest.Column(v.Widgets[0].Rows, "id")}
}

func TestValuesAsJSONAndAsText(t *testing.T) {
	for _, test := range []struct{ feature, given, value, rows string }{
		{owner, ``, `null`, allRows},
		{owner, `""`, `null`, allRows},
		{owner, `3`, `3`, `[2]`},
		{owner, `"3"`, `3`, `[2]`},
		{owner, `"alex kim (akim)"`, `2`, `[1, 6]`},
		{people, `null`, `[]`, allRows},
		{people, `[4, 3, 4]`, `[4, 3]`, `[2, 7]`},
		{people, `"Bo Lind, 1"`, `[4, 1]`, `[4, 5, 7]`},
		{people, `4`, `[4]`, `[7]`},
		{tag, `"BUG"`, `"bug"`, `[1, 3]`},
		{points, `"13"`, `13`, `[6]`},
		{words, ``, `""`, allRows},
		{words, `"login"`, `"login"`, `[1]`},
		{closed, `"on"`, `true`, `[5]`},
		{closed, `null`, `false`, `[1, 2, 3, 4, 6, 7, 8]`},
		{least, `" 8.0"`, `8`, `[4, 6]`},
		{day, `"2027-03-08"`, `"2027-03-08"`, `[2]`},
		{period, ``, `[null, null]`, allRows},
		{period, `"2027-03-05..2027-03-08"`, `["2027-03-05", "2027-03-08"]`, `[1, 2]`},
		{period, `"2027-03-19.."`, `["2027-03-19", null]`, `[4, 8]`},
		{period, `[null, "2027-02-01"]`, `[null, "2027-02-01"]`, `[5]`},
	} {
		t.Run(test.given, func(t *testing.T) {
			enginetest.Equal(t, outcome(enginetest.Evaluate(t, test.feature, given(t, test.given, true))), `[`+test.value+`,`+test.rows+`]`)
		})
	}
}

func TestABadValueIsAnErrorWhenTypedAndAProblemWhenRemembered(t *testing.T) {
	for _, test := range []struct{ feature, given, typed, remembered string }{
		{owner, `"Alex Kim"`, `2 for "Alex Kim (akim)", 3 for "Alex Kim (alex)"`, "fits 2 options"},
		{owner, `99`, "not one of the options", "no longer exists"},
		{owner, `{"id": 2}`, "not one of the options", "not one of the options"},
		{people, `[1, 99]`, "not one of the options", "no longer exists"},
		{points, `2`, "use one of: 1, 13", "not one of the options"},
		{words, `["a"]`, "not text", "not text"},
		{words, `"` + strings.Repeat("é", control.MaxTextCharacters+1) + `"`, "over 500", "over 500"},
		{closed, `"maybe\u001b"`, `"maybe\x1b" is not true or false`, "true or false"},
		{least, `"NaN"`, "not a number", "not a number"},
		{least, `21`, "at most 20", "at most 20"},
		{day, `"2027-02-30"`, "YYYY-MM-DD", "YYYY-MM-DD"},
		{period, `"2027-03-01"`, "FROM..TO", "FROM..TO"},
		{period, `"2027-03-02..2027-03-01"`, "before it starts", "before it starts"},
	} {
		_, err := enginetest.Plan(t, test.feature).Evaluate(t.Context(), given(t, test.given, true))
		if err == nil || !strings.Contains(err.Error(), test.typed) {
			t.Errorf("%.40s typed: got %v, want %q", test.given, err, test.typed)
		}
		v := enginetest.Evaluate(t, test.feature, given(t, test.given, false))
		if !strings.Contains(v.Controls[0].Problem, test.remembered) || v.Widgets[0].State != view.Failed || v.Widgets[1].State != view.Ready {
			t.Errorf("%.40s remembered: got %+v with %s and %s", test.given, v.Controls[0], v.Widgets[0].State, v.Widgets[1].State)
		}
	}
}

func TestARememberedChoiceThatLeftTheOptionsStaysChosen(t *testing.T) {
	v := enginetest.Evaluate(t, owner, given(t, `4`, false))
	enginetest.Equal(t, outcome(v), `[4, [7]]`)
	enginetest.Equal(t, v.Controls[0].Options, `[{"value": 2, "label": "Alex Kim (akim)"}, {"value": 3, "label": "Alex Kim (alex)"}, {"value": 4, "label": "Bo Lind"}]`)

	v = enginetest.Evaluate(t, tag, given(t, `"retired"`, false))
	enginetest.Equal(t, outcome(v), `["retired", []]`)
	enginetest.Equal(t, v.Controls[0].Options[3], `{"value": "retired", "label": "retired"}`)
}

func TestFirstValues(t *testing.T) {
	for keys, want := range map[string]string{
		`"type": "select", "from": "late", "field": "owner", "initial": "me"`: `1`,
		`"type": "multi_select", "from": "users", "initial": "me"`:            `[1]`,
		`"type": "select", "from": "projects", "default": "Mobile"`:           `2`,
		`"type": "select", "from": "projects", "initial": "page.project"`:     `null`,
		`"type": "multi_select", "options": ["a", "b"], "default": ["b"]`:     `["b"]`,
		`"type": "date", "initial": "now"`:                                    `"2027-03-10"`,
		`"type": "date_range", "initial": "[add_days(today, -7), today]"`:     `["2027-03-03", "2027-03-10"]`,
		`"type": "number", "default": 0`:                                      `0`,
		`"type": "toggle", "default": true`:                                   `true`,
	} {
		got := enginetest.Evaluate(t, feature(keys, "true"), given(t, ``, true)).Controls[0]
		enginetest.Equal(t, []any{got.Value, got.Problem}, `[`+want+`, ""]`)
	}
	cleared := enginetest.Evaluate(t, feature(`"type": "select", "from": "users", "initial": "me"`, "selected(controls.c, owner)"), given(t, `null`, true))
	enginetest.Equal(t, outcome(cleared), `[null, `+allRows+`]`)
}

func TestNamesakesAreToldApart(t *testing.T) {
	records := enginetest.Records()
	records["columns"] = append(records["columns"], enginetest.Record{"id": 4, "name": "Backlog", "project": 2})
	input := enginetest.Input()
	input.Snapshot = enginetest.Snapshot(records)
	enginetest.Equal(t, enginetest.Evaluate(t, feature(`"type": "select", "from": "columns"`, "true"), input).Controls[0].Options, `[
		{"value": 1, "label": "Backlog (Website)"}, {"value": 2, "label": "Doing"},
		{"value": 3, "label": "Backlog (#3)"}, {"value": 4, "label": "Backlog (#4)"}]`)
}

func TestOptionsThatAreStillLoadingAreNoProblem(t *testing.T) {
	input := given(t, `"Bo Lind"`, true)
	input.Snapshot.Loading = []table.FieldName{{Entity: "users"}}
	v := enginetest.Evaluate(t, people, input)
	enginetest.Equal(t, []any{v.Controls[0].Loading, v.Controls[0].Problem, v.Widgets[0].State}, `[true, "", "loading"]`)
}

func TestAVeryLongListOfOptionsSaysWhatItLeavesOut(t *testing.T) {
	records := enginetest.Records()
	for n := range control.MaxOptions {
		records["users"] = append(records["users"], enginetest.Record{"id": 10 + n, "name": fmt.Sprint("Zed ", n)})
	}
	input := given(t, `"Zed 1999"`, true)
	input.Snapshot = enginetest.Snapshot(records)
	got := enginetest.Evaluate(t, people, input).Controls[0]
	enginetest.Equal(t, []any{got.More, got.Options[control.MaxOptions:]}, `[4, [{"value": 2009, "label": "Zed 1999"}]]`)
}

func TestEveryWayToTestADateRangeMeansWithin(t *testing.T) {
	shown := func(document, value string) []any {
		return outcome(enginetest.Evaluate(t, document, given(t, value, true)))
	}
	for _, where := range []string{"selected(controls.c, due)", "selected(due, controls.c)", "due in controls.c"} {
		for _, value := range []string{"", `"2000-01-01.."`, `"..2100-01-01"`, `"2000-01-01..2100-01-01"`, `"2100-01-01.."`} {
			if diff := cmp.Diff(shown(period, value), shown(feature(`"type": "date_range"`, where), value)); diff != "" {
				t.Errorf("%s with %s:\n%s", where, value, diff)
			}
		}
	}
}
