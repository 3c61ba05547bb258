package query_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/table"
)

// repeated is a world's snapshot with its tasks repeated to make n, each with an id of its own.
func repeated(w *world, n int) *table.Snapshot {
	snapshot, rows, ids := w.snapshot(), make([]int32, n), make(table.Numbers, n)
	tasks := snapshot.Tables["tasks"]
	for i := range rows {
		rows[i], ids[i] = int32(i%tasks.Len), float64(i+1)
	}
	for name, column := range tasks.Columns {
		tasks.Columns[name] = table.Take(column, rows)
	}
	tasks.Len, tasks.Columns["id"] = n, ids
	return snapshot
}

// chain writes n items with commas between, each given its number and the one before.
func chain(n int, format string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(format, i+1, i)
	}
	return strings.Join(items, ", ")
}

func allocated() uint64 {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return stats.TotalAlloc
}

// Each refusal allocates under 1 GB in all, so its peak is lower still.
func TestWhatIsTooBigIsRefused(t *testing.T) {
	const year = `dates(today, add_days(today, 365))`
	w := office()
	snapshot := repeated(w, 20_000)
	for _, c := range []struct{ source, field, want string }{
		{`"from": "tasks", "join": [{"from": "tasks", "as": "other"}]`, "id", "the join gives more than 2,000,000 rows"},
		{`"from": "tasks", "join": [{"from": "tasks", "as": "all", "many": true}]`, "size(all)", "more than 4,000,000 items"},
		{`"from": "tasks", "expand": {"list": "dates(today, add_days(today, 120))", "as": "d"}`, "id", "expand gives more than"},
		{`"from": "tasks", "spread": {"start": "created", "end": "'9999-01-01'", "as": "d"}`, "id", "spread gives more than"},
		{`"from": "tasks", "as_of": {"start": "created", "end": "null", "as": "d", "range": {"from": "today", "to": "add_days(today, 365)"}}`, "id", "as_of gives more than"},
		{`"from": "tasks", "group": ["id", "id + 1"], "fill": true`, "id", "more than 1,000,000 groups"},
		{`"from": "tasks", "group": ["day(due)"], "fill_range": {"from": "1900-01-01", "to": "today"}`, "1", "more than 4,000 periods"},
		{`"from": "tasks"`, `size(dates("1900-01-01", due))`, "more than 4,000 periods"},
		{`"from": "tasks", "limit": 1`, year + `.exists(a, ` + year + `.exists(b, ` + year + `.exists(c, a < b && b < c)))`, "more than 4,000,000 items"},
		{`"from": "tasks", "compute": [{"as": "t", "expr": "text(id) + '` + strings.Repeat("a", 400) + `'"}]`, `t.matches("(a{1,40}){1,20}b")`, "an expression takes more than"},
		{`"from": "tasks", "limit": 1, "compute": [{"as": "t0", "expr": "title"}, ` + chain(40, `{"as": "t%d", "expr": "t%[2]d + t%[2]d"}`) + `]`, "t40", "bytes of text"},
		{`"from": "tasks", "limit": 4, "compute": [{"as": "x0", "expr": "1"}, ` + chain(60, `{"as": "x%d", "expr": "[1].exists(a, x%[2]d > a) || [1].exists(a, x%[2]d > a) ? 1 : 0"}`) + `]`, "x60", "the view takes more than"},
		{`[{"id": "q0", "from": "tasks"}, ` + chain(9, `{"id": "q%d", "from": "q%[2]d", "union": ["q%[2]d"]}`) + `]`, "id", "the union gives more than"},
		{`[{"id": "q0", "from": "tasks", "expand": {"list": "dates(today, add_days(today, 90))", "as": "d"}}, ` +
			chain(50, `{"id": "q%[1]d", "from": "q%[2]d", "where": "id > %[1]d"}`) + `]`, "id", "values at once"},
		{`"from": "tasks"`, `dates(today, add_days(today, 60)).map(d, text(id * 100 + days_between(today, d)))`, "different texts"},
		{`"from": "tasks"`, `search("` + chain(40, "%[1]d") + `", title)`, "more than 32 words"},
	} {
		compiled, before := mustCompile(t, c.source, c.field), allocated()
		run := compiled.start(t, w, snapshot)
		rows, err := run.Rows(compiled.query)
		if err == nil {
			_, err = rows.Eval(compiled.fields[0])
		}
		if limit := (*expr.LimitError)(nil); !errors.As(err, &limit) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.100s: got %v, want %q", c.source, err, c.want)
		}
		if used := allocated() - before; used > 1e9 {
			t.Errorf("%.100s allocated %d MB", c.source, used/1e6)
		}
	}
}

func TestARefusedQueryLeavesTheOthersWorking(t *testing.T) {
	w := office()
	c := mustCompile(t, `[{"id": "big", "from": "tasks", "join": [{"from": "tasks", "as": "other"}]}, {"id": "small", "from": "tasks", `+countRows+`}]`)
	big := c.compiler.Table("", "big")
	run := c.start(t, w, repeated(w, 2_000))
	if _, err := run.Rows(big); err == nil {
		t.Fatal("the join was not refused")
	}
	if got := written(must(c.read(run))); got != "2000" {
		t.Errorf("got %s", got)
	}
}

func TestAsOfTotalsMoreRowsThanItCouldRepeat(t *testing.T) {
	w := office()
	c := mustCompile(t, `"from": "tasks", "as_of": {"start": "created", "end": "due", "as": "d", "range": {"from": "2027-03-09", "to": "add_years(today, 2)"}},
		"group": ["d"], "aggregate": [{"as": "n", "op": "count"}, {"as": "part", "op": "sum", "field": "id == 1 ? 0.1 : id == 4 ? 0.2 : 0"}], "having": "day_of(d) in [9, 15] && d < '2027-04-01'"`)
	if got, want := written(must(c.read(c.start(t, w, repeated(w, 100_000))))), "2027-03-09 75000 0.3; 2027-03-15 25000 0"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLongAndDeepExpressionsAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat("(", 200) + "1" + strings.Repeat(")", 200): "nested more than 100 deep",
		strings.Repeat("1 + ", 600) + "1":                         "the limit is 2000",
		strings.Repeat("open ? 1 : ", 40) + "2":                   "",
		strings.Repeat("open && ", 200) + "open":                  "",
	} {
		problems := compile(parse(t, `"from": "tasks"`), source).problems
		if (len(problems) == 0) != (want == "") || !strings.Contains(fmt.Sprint(problems.Err()), want) {
			t.Errorf("%.30s: got %v, want %q", source, problems.Err(), want)
		}
	}
}

func TestACancelledRunStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	c := mustCompile(t, `"from": "tasks", "where": "open"`)
	if _, err := c.read(c.compiler.Program().Run(ctx, query.Input{Snapshot: office().snapshot()})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	w := newGenerator(1).world(997)
	w.page = nil
	snapshot := repeated(w, 130_003)
	for _, source := range []string{
		`"from": "tasks", "where": "due >= today && priority > 0 || search('cafe', text(id % 12000) + title)", "group": ["week(due)", "owner"],
			"aggregate": [{"as": "a", "op": "sum", "field": "score / 7 + id * 0.1"}, {"as": "b", "op": "min", "field": "text(id % 900)"}]`,
		`[{"id": "a", "from": "tasks", "sort": ["-score * (id % 1000)"], "limit": 40}, {"id": "b", "from": "a", "group": ["id"]}]`,
	} {
		c, results := mustCompile(t, source), map[string]bool{}
		for _, cores := range []int{1, 3} {
			runtime.GOMAXPROCS(cores)
			results[written(must(c.read(c.start(t, w, snapshot))))] = true
		}
		if len(results) != 1 || results[""] {
			t.Errorf("%s gave %d results", source, len(results))
		}
	}
}

func TestManyRowsAddUpAsFewDo(t *testing.T) {
	const times = 3000
	w := newGenerator(1).world(100)
	w.page = nil
	source := `"from": "tasks", "where": "open && priority > 0", "group": ["owner", "week(due)"], "aggregate": [{"as": "n", "op": "count"}, {"as": "sum", "op": "sum", "field": "priority"},
		{"as": "avg", "op": "avg", "field": "floor(score)"}, {"as": "max", "op": "max", "field": "created"}]`
	want := w.ask(t, source, "owner", "week(due)", fmt.Sprint("n * ", times), fmt.Sprint("sum * ", times), "avg", "max")
	c := mustCompile(t, source)
	if got := written(must(c.read(c.start(t, w, repeated(w, 100*times))))); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestGoroutinesShareAProgramAndASnapshot(t *testing.T) {
	w, c := office(), mustCompile(t, `"from": "tasks", "where": "overdue || busy", "sort": ["title"]`, "id")
	program, snapshot := c.compiler.Program(), w.snapshot()
	var running sync.WaitGroup
	for range 8 {
		running.Go(func() {
			values, err := c.read(program.Run(t.Context(), query.Input{Snapshot: snapshot, Now: w.now}))
			if got := written(values); got != "4; 2; 1" {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	running.Wait()
}

func TestACatalogsFaultIsReported(t *testing.T) {
	catalog := &blueprint.Catalog{Title: "Tracker", Entities: []blueprint.Entity{{Name: "things", Fields: []blueprint.Field{{Name: "x", Type: blueprint.Bool, Expr: "y"}}}}}
	var problems blueprint.Problems
	query.NewCompiler(&blueprint.Blueprint{}, catalog, nil, &problems)
	if !strings.Contains(fmt.Sprint(problems.Err()), "the catalog of Tracker is faulty") {
		t.Errorf("got %v", problems.Err())
	}
}
