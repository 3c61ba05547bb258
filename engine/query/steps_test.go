package query_test

import (
	"testing"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
)

const countRows = `"aggregate": [{"as": "n", "op": "count"}]`

func TestSteps(t *testing.T) {
	const burnDown = `"from": "tasks", "compute": [{"as": "x", "expr": "id"}], "group": ["at"], "aggregate": [{"as": "left", "op": "sum", "field": "score"}],
		"as_of": {"start": "created", "end": "id == 3 ? today : id == 1 ? add_days(today, -1) : null", "as": "at", "range": {"from": "2027-03-08", "to": "today"}}`
	for _, c := range []struct {
		name, source string
		fields       []string
		want         string
	}{
		{"namesakes stay apart, missing comes last", `"from": "tasks", "group": ["owner"], ` + countRows, nil, "users#2 1; users#3 1; users#1 1; - 1"},
		{"text sorts by collation", `"from": "tasks", "sort": ["title"]`, []string{"title"}, "Äpfel; Café menu; Task 2; task 10"},
		{"missing sorts last downward too", `"from": "tasks", "sort": ["-score"]`, []string{"id"}, "3; 1; 2; 4"},
		{"records sort by their entity's order", `"from": "tasks", "sort": ["column"]`, []string{"id"}, "2; 4; 1; 3"},
		{"ties fall back to the id", `[{"id": "a", "from": "tasks", "sort": ["-id"]}, {"id": "b", "from": "a", "sort": ["open"]}]`, []string{"id"}, "3; 1; 2; 4"},
		{"aggregates of nothing", `"from": "tasks", "where": "false", "aggregate": [{"as": "a", "op": "count"}, {"as": "b", "op": "sum", "field": "score"},
			{"as": "c", "op": "distinct", "field": "owner"}, {"as": "d", "op": "avg", "field": "score"}, {"as": "e", "op": "max", "field": "due"}]`, nil, "0 0 0 - -"},
		{"a list gives a group per item", `"from": "tasks", "group": ["tags"], ` + countRows, nil, "bug 2; urgent 1"},
		{"a path is a key's name", `"from": "subtasks", "group": ["task.project"], "having": "task.project.name == 'Web'", ` + countRows, []string{"task.project.name", "n"}, "Web 2"},
		{"fill keeps people with no tasks", `"from": "open_tasks", "group": ["owner"], "fill": true, ` + countRows, []string{"owner.name", "n"}, "Alex 1; Alex 0; Dana 1; Zoë 0; - 1"},
		{"fill keeps empty weeks", `"from": "tasks", "group": ["week(created)"], "fill": true, ` + countRows, nil, "2027-02-22 2; 2027-03-01 0; 2027-03-08 2"},
		{"fill keeps the stages that have a column", `"from": "tasks", "where": "id == 1", "group": ["stage"], "fill": true, ` + countRows, nil, "Backlog 0; Doing 1; Done 0"},
		{"fill pairs a project only with its columns", `"from": "tasks", "where": "false", "group": ["project", "column"], "fill": true`, []string{"project.name", "column.name"}, "App Done; Web Backlog; Web Doing; Web Done"},
		{"a ranked text keeps its order beside other words", `"from": "tasks", "compute": [{"as": "s", "expr": "id == 4 ? 'Archived' : stage"}], "group": ["s"]`, nil, "Backlog; Doing; Done; Archived"},
		{"missing keys never join", `"from": "tasks", "join": [{"from": "tasks", "as": "peers", "on": {"owner": "owner"}, "many": true}]`, []string{"size(peers)"}, "1; 1; 1; 0"},
		{"a join with no key reads a total", `[{"id": "all", "from": "tasks", ` + countRows + `}, {"id": "b", "from": "open_tasks", "join": [{"from": "all", "as": "t"}]}]`, []string{"id / t.n"}, "0.25; 0.5; 1"},
		{"a union keeps common fields", `[{"id": "a", "from": "tasks", "compute": [{"as": "at", "expr": "due"}], "limit": 1},
			{"id": "b", "from": "subtasks", "compute": [{"as": "at", "expr": "today"}], "limit": 1}, {"id": "c", "from": "a", "union": ["b"]}]`, nil,
			"1 task 10 users#1 2027-03-10T22:00:00Z; 1 draft users#1 2027-03-10T05:00:00Z"},
		{"follow ends in a cycle", `"from": "tasks", "where": "id == 1", "follow": {"along": "after", "as": "next", "depth": "depth"}`, []string{"next.id", "depth"}, "3 1; 2 2"},
		{"follow totals the heaviest path, not the shortest", `"from": "tasks", "where": "id == 3",
			"follow": {"along": "id == 3 ? [after[0], after[0].after[0]] : after.filter(t, t.open)", "as": "next", "weight": "id * 10", "total": "path"}`, []string{"next.id", "path"}, "2 20; 1 30"},
		{"a path into a cycle has no total", `"from": "tasks", "where": "id == 1", "follow": {"along": "after", "as": "next", "weight": "1", "total": "path"}`, []string{"path"}, "-; -"},
		{"spread over weekdays", `"from": "tasks", "where": "id == 4", "spread": {"start": "created", "end": "due", "by": "week", "as": "week", "value": "10", "share": "hours", "weekdays": true}`,
			[]string{"week", "hours"}, "2027-03-08 8; 2027-03-15 2"},
		{"as_of counts at each day's end", burnDown, nil, "2027-03-08 8; 2027-03-09 5; 2027-03-10 0"},
		{"as_of keeps empty periods in a later grouping", `[{"id": "a", "from": "tasks", "where": "id == 4", "as_of": {"start": "created", "end": "null", "as": "at", "range": {"from": "2027-03-08", "to": "today"}}},
			{"id": "b", "from": "a", "group": ["at"], ` + countRows + `}]`, []string{"n"}, "0; 1; 1"},
		{"as_of runs from the first start to today", `"from": "tasks", "where": "id > 2", "as_of": {"start": "created", "as": "at", "range": {"from": "controls.span[0]"}}, "group": ["at"], ` + countRows, nil,
			"2027-03-08 1; 2027-03-09 2; 2027-03-10 2"},
		{"a forecast stops at zero", `{"data": [{"id": "d", "as_of": "2027-03-10", "fields": {"on": "date", "left": "number"}, "rows": [{"on": "2027-03-01", "left": 9}, {"on": "2027-03-02", "left": 7}, {"on": "2027-03-03", "left": 5}]}],
			"queries": [{"id": "q", "from": "d", "forecast": {"x": "on", "y": "left", "as": "line", "periods": 30, "until_zero": true}}]}`, nil,
			"9 2027-03-01 -; 7 2027-03-02 -; 5 2027-03-03 5; - 2027-03-04 3; - 2027-03-05 1; - 2027-03-06 0"},
		{"a forecast starts from what is left", `{"data": [{"id": "d", "as_of": "2027-03-10", "fields": {"on": "date", "left": "number"}, "rows": [{"on": "2027-03-01", "left": 45}, {"on": "2027-03-02", "left": 5}, {"on": "2027-03-03", "left": 5}]}],
			"queries": [{"id": "q", "from": "d", "forecast": {"x": "on", "y": "left", "as": "line", "periods": 30, "until_zero": true}}]}`, []string{"line"}, "-; -; 5; 0"},
		{"a forecast adds nothing to what has reached zero", burnDown + `, "forecast": {"x": "at", "y": "left", "as": "line", "periods": 30, "until_zero": true}`, []string{"left"}, "8; 5; 0"},
		{"ties share a rank", `"from": "tasks", "sort": ["stage"], "window": [{"as": "r", "op": "rank"}, {"as": "s", "op": "running_sum", "field": "score"}]`, []string{"r", "s"}, "1 0; 2 3; 3 8; 3 8"},
		{"top one per project", `"from": "tasks", "sort": ["-score"], "limit": 1, "per": ["project"]`, []string{"id"}, "3; 4"},
		{"a computed field hides the entity's", `"from": "tasks", "compute": [{"as": "score", "expr": "score * 2"}], "where": "score > 5"`, []string{"score", "self.score"}, "6 3; 10 5"},
		{"a query may take its entity's name", `[{"id": "tasks", "from": "tasks", "where": "!open"}]`, []string{"id"}, "3"},
		{"a dataset's times are the user's", `{"data": [{"id": "d", "as_of": "2027-03-10", "fields": {"at": "time", "ok": "bool", "who": "text"}, "rows": [{"at": "2027-03-10 09:00", "ok": true, "who": "Bo"}, {}]}],
			"queries": [{"id": "q", "from": "d"}]}`, nil, "2027-03-10T14:00:00Z true Bo; - - -"},
		{"a ref is its record", `{"refs": {"alex": {"entity": "users", "id": 3, "name": "Alex"}}, "queries": [{"id": "q", "from": "tasks", "where": "owner == refs.alex"}]}`, []string{"id"}, "3"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := office().ask(t, c.source, c.fields...); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestPageScope(t *testing.T) {
	w := office()
	w.page = map[string]int64{"project": 1, "task": 4}
	for source, want := range map[string]string{
		`"from": "open_tasks"`:               "1; 2",
		`"from": "projects"`:                 "1",
		`"from": "subtasks"`:                 "",
		`"from": "subtasks", "scope": "all"`: "1; 2; 3",
		`{"scope": "all", "queries": [{"id": "q", "from": "columns"}]}`: "1; 2; 3; 4",
	} {
		if got := w.ask(t, source, "id"); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestWhatAWidgetDoesWithRows(t *testing.T) {
	w, c := office(), mustCompile(t, `"from": "tasks", "sort": ["-id"]`, "id")
	title, tags, project := c.compiler.Expr("", c.query, "title"), c.compiler.Expr("", c.query, "tags"), c.compiler.Expr("", c.query, "project")
	open := c.compiler.Condition("", c.query, "open")
	totals := c.compiler.Derive("", c.query, blueprint.Query{Group: []string{"project"}, Aggregate: []blueprint.Aggregate{{As: "late", Op: "count", Where: "overdue"}}})
	rows := must(c.start(t, w, w.snapshot()).Rows(c.query))
	groups := must(must(rows.Where(open)).Apply(totals))
	for _, step := range []struct {
		name string
		rows *query.Rows
		want string
	}{
		{"search", must(rows.Search("BUG task", 1, func(int) ([]table.Column, error) {
			return []table.Column{must(rows.Eval(title)), must(rows.Eval(tags))}, nil
		})), "2; 1"},
		{"sort keeps the order of ties", must(rows.Sort(query.Order{By: project, Down: true})), "3; 2; 1; 4"},
		{"slice", rows.Slice(1, 2), "3; 2"},
		{"slice past the end", rows.Slice(9, 2), ""},
		{"sources of all groups", must(groups.Sources("")), "4; 2; 1"},
		{"sources of one figure", must(groups.Slice(1, 1).Sources("late")), "2"},
	} {
		if got := written(must(cells(step.rows, c.fields))); got != step.want {
			t.Errorf("%s: got %q, want %q", step.name, got, step.want)
		}
	}
}

func TestReferencesAreDescribedAndFound(t *testing.T) {
	w := office()
	c := mustCompile(t, `[{"id": "a", "from": "tasks", "compute": [{"as": "x", "expr": "1"}], "sort": ["-id"]},
		{"id": "b", "from": "tasks", "where": "id < 3", "join": [{"from": "a", "as": "child", "on": {"self": "parent"}}]}]`, "child")
	run := c.start(t, w, w.snapshot())
	refs := must(must(run.Rows(c.query)).Eval(c.fields[0])).(table.Refs)
	described := must(run.Describe(refs))
	var got [][]any
	for i := range refs.Len() {
		got = append(got, []any{fromColumn(described.IDs, i), fromColumn(described.Names, i), fromColumn(described.Links, i)})
	}
	if want := "4 Café menu /4; - - -"; written(got) != want {
		t.Errorf("got %q, want %q", written(got), want)
	}
	if found, absent := must(run.Find("open_tasks", int64(2))), must(run.Find("tasks", "x")); found != 1 || absent != table.NoRow {
		t.Errorf("found rows %d and %d", found, absent)
	}
	referred := must(run.Referred(table.Refs{Entity: "tasks", Rows: []int32{1, table.NoRow}}))
	if got := written(must(cells(referred, []*query.Expr{c.compiler.Expr("", c.compiler.Referred("tasks"), "overdue")}))); got != "true; -" {
		t.Errorf("the referred records give %q", got)
	}
}
