package query_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"graft/engine/query"
	"graft/engine/table"
)

func TestPlanListsWhatItReads(t *testing.T) {
	for _, c := range []struct {
		source, field, want string
		pageOnly            bool
	}{
		{`"from": "users"`, "id", "users. users.id", true},
		{`"from": "open_tasks", "compute": [{"as": "unused", "expr": "score"}]`, "overdue && self.flag",
			"open_tasks. open_tasks.due open_tasks.flag open_tasks.id open_tasks.open open_tasks.project projects.id", true},
		{`"from": "tasks", "scope": "all", "group": ["column"], "aggregate": [{"as": "unused", "op": "sum", "field": "score"}]`, "column",
			"columns.id columns.position columns.project projects.id tasks. tasks.column", false},
		{`"from": "users", "join": [{"from": "open_tasks", "as": "all", "many": true}]`, "all.filter(t, t.flag).map(t, t.score)",
			"open_tasks. open_tasks.flag open_tasks.open open_tasks.project open_tasks.score projects.id users.", true},
		{`[{"id": "unused", "from": "subtasks"}, {"id": "q", "from": "tasks"}]`, "parent.score", "projects.id tasks. tasks.id tasks.parent tasks.project tasks.score", false},
	} {
		program := mustCompile(t, c.source, c.field).compiler.Program()
		var names []string
		for _, name := range program.Fields() {
			names = append(names, name.Entity+"."+name.Field)
		}
		if got := strings.Join(names, " "); got != c.want || program.PageOnly() != c.pageOnly {
			t.Errorf("%s\n got %s, page only %t\nwant %s, page only %t", c.source, got, program.PageOnly(), c.want, c.pageOnly)
		}
	}
}

// A snapshot with only what the plan lists must give what the whole one gives.
func TestListedFieldsAreEnough(t *testing.T) {
	for seed := range 150 * *rounds {
		g := newGenerator(seed)
		w, doc := g.world(8), parse(t, `{}`)
		doc.Queries = g.queries()
		c := compile(doc)
		whole, listed := w.snapshot(), w.snapshot()
		keep := map[table.FieldName]bool{}
		for _, name := range c.compiler.Program().Fields() {
			keep[table.FieldName{Entity: strings.TrimPrefix(name.Entity, "open_"), Field: name.Field}] = true
		}
		for _, entity := range testCatalog().Entities {
			for _, field := range entity.Fields {
				if !keep[table.FieldName{Entity: entity.Name, Field: field.Name}] && field.Name != "id" && field.Name != entity.Naming {
					delete(listed.Tables[entity.Name].Columns, field.Name)
				}
			}
		}
		got, err := c.read(c.start(t, w, listed))
		if want := must(c.read(c.start(t, w, whole))); err != nil || written(got) != written(want) {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestOnlyRecordsThatCanMatterAreDemanded(t *testing.T) {
	for _, c := range []struct {
		source, field, want string
		page                map[string]int64
	}{
		{`"from": "tasks"`, "title", "map[]", nil},
		{`"from": "tasks", "where": "busy && score > 0"`, "id", "map[{tasks subtasks}:[1 3]]", nil},
		{`"from": "tasks", "where": "busy || open"`, "id", "map[{tasks subtasks}:[3]]", nil},
		{`"from": "tasks", "where": "busy && custom.a == 'x' && !open"`, "id", "map[{tasks custom}:[3] {tasks subtasks}:[3]]", nil},
		{`"from": "tasks", "compute": [{"as": "n", "expr": "size(subtasks)"}], "sort": ["-id"], "limit": 1`, "n", "map[{tasks subtasks}:[4]]", nil},
		{`"from": "tasks"`, "score > 4 ? custom.a : null", "map[{tasks custom}:[3]]", nil},
		{`"from": "tasks"`, "coalesce(owner.name, custom.a)", "map[{tasks custom}:[4]]", nil},
		{`"from": "tasks", "where": "search(controls.typed, title, custom)"`, "id", "map[]", nil},
		{`"from": "tasks"`, "parent.busy", "map[{tasks subtasks}:[1]]", nil},
		{`"from": "tasks", "expand": {"list": "subtasks", "as": "s"}, "where": "!s.done && overdue"`, "id", "map[{tasks subtasks}:[2]]", nil},
		{`"from": "tasks", "aggregate": [{"as": "n", "op": "sum", "field": "size(subtasks)", "where": "!open"}]`, "n", "map[{tasks subtasks}:[3]]", nil},
		{`"from": "subtasks", "where": "!done && task.open"`, "id", "map[{tasks subtasks}:[1 2]]", map[string]int64{"project": 1}},
		{`"from": "subtasks"`, "id", "map[{tasks subtasks}:[4]]", map[string]int64{"task": 4}},
	} {
		w, compiled := office(), mustCompile(t, c.source, c.field)
		w.page, w.unread = c.page, map[int]bool{0: true, 1: true, 2: true, 3: true}
		run := compiled.start(t, w, w.snapshot())
		_, err := compiled.read(run)
		if got := fmt.Sprint(run.Demand()); got != c.want || errors.Is(err, query.ErrLoading) != (c.want != "map[]") {
			t.Errorf("%s, %s\n got %s, %v\nwant %s", c.source, c.field, got, err, c.want)
		}
	}
}

// Whatever is unread, a result is either loading or the one that whole data gives, even when it comes from a memo.
func TestPartialDataIsNeverShownAsWhole(t *testing.T) {
	loading := 0
	for seed := range 300 * *rounds {
		g := newGenerator(seed)
		w, doc := g.world(8), parse(t, `{}`)
		doc.Queries = g.queries()
		c := compile(doc, "1")
		for _, field := range c.query.Fields() {
			if !field.OnDemand || g.chance(30) {
				c.fields = append(c.fields, c.compiler.Expr("", c.query, field.Name))
			}
		}
		want := written(must(c.read(c.start(t, w, w.snapshot()))))
		w.unread = map[int]bool{g.IntN(8): true}
		run := c.start(t, w, w.snapshot())
		for range 2 {
			got, err := c.read(run)
			if errors.Is(err, query.ErrLoading) {
				loading++
			} else if err != nil || written(got) != want {
				t.Fatalf("seed %d: %v\n got %s\nwant %s", seed, err, written(got), want)
			}
		}
	}
	if loading == 0 {
		t.Error("no case touched an unread cell")
	}
}

func TestLoadingHoldsBackOnlyWhatReadsIt(t *testing.T) {
	w := office()
	w.loading = []table.FieldName{{Entity: "tasks"}, {Entity: "projects", Field: "start"}}
	for _, c := range []struct {
		from, field string
		loading     bool
	}{{"tasks", "id", true}, {"open_tasks", "self.title", false}, {"open_tasks", "project.start", true}} {
		compiled := mustCompile(t, fmt.Sprintf(`"from": %q`, c.from), c.field)
		if _, err := compiled.read(compiled.start(t, w, w.snapshot())); errors.Is(err, query.ErrLoading) != c.loading {
			t.Errorf("%s of %s: %v", c.field, c.from, err)
		}
	}
}

func TestAVanishedRecordIsAnErrorNotZero(t *testing.T) {
	const refs = `{"refs": {"bo": {"entity": "users", "id": 9, "name": "Bo"}}, "queries": [`
	for source, field := range map[string]string{
		refs + `{"id": "a", "from": "tasks", "where": "false && owner == refs.bo"}, {"id": "b", "from": "a", ` + countRows + `}]}`: "n",
		refs + `{"id": "a", "from": "tasks", "compute": [{"as": "his", "expr": "owner == refs.bo"}]}]}`:                            "true || his",
	} {
		w, c := office(), mustCompile(t, source, field)
		_, err := c.read(c.start(t, w, w.snapshot()))
		if gone := (*query.GoneError)(nil); !errors.As(err, &gone) || !strings.Contains(err.Error(), `"Bo"`) {
			t.Errorf("%s: %v", source, err)
		}
	}
	w, c := office(), mustCompile(t, `"from": "tasks"`, "id")
	w.page = map[string]int64{"project": 9}
	if _, err := c.read(c.start(t, w, w.snapshot())); err == nil || !strings.Contains(err.Error(), "project 9") {
		t.Errorf("in the page of an unknown project: %v", err)
	}
}
