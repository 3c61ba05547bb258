package query_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
)

// A task's field "#past" lists its versions, oldest first. A version with no fields is a time that is not known.
type version struct {
	from   instant
	fields row
}

var keptFields = []string{"priority", "due", "open", "owner", "color"}

func versionAt(task *record, time instant) (fields row) {
	for _, v := range task.fields["#past"].([]version) {
		if v.from <= time {
			fields = v.fields
		}
	}
	return fields
}

// wasMacro hands the oracle the record and the name of the field, in place of its value.
var wasMacro = cel.GlobalMacro("was", 2, func(h cel.MacroExprFactory, _ ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
	if args[0].Kind() == ast.SelectKind {
		return h.NewCall("was", args[0].AsSelect().Operand(), h.NewLiteral(types.String(args[0].AsSelect().FieldName())), args[1]), nil
	}
	return h.NewCall("was", h.NewIdent("self"), h.NewLiteral(types.String(args[0].AsIdent())), args[1]), nil
})

func (o *oracle) onPast(name string, args []any) (any, bool) {
	if name != "was" {
		return nil, false
	}
	time := o.instantOf(args[2])
	fields := versionAt(args[0].(*record), time)
	if fields == nil || int64(time) > o.now.Unix() {
		return nil, true
	}
	if due, isDue := fields["due"].(instant); args[1] == "overdue" {
		if isDue && due < time {
			return fields["open"], true
		}
		return false, true
	}
	return fields[args[1].(string)], true
}

// naivePast gives the engine the same versions.
type naivePast struct {
	table.Past
	tasks []*record
}

func (naivePast) Of(present []int32) []int32 { return present }

func (p naivePast) Values(name string, rows []int32, times table.Times) (table.Column, []table.Lack) {
	values, lacks := make([]any, len(rows)), make([]table.Lack, len(rows))
	for i, task := range rows {
		var fields row
		if task != table.NoRow {
			fields = versionAt(p.tasks[task], instant(times[i%len(times)]))
		}
		if values[i] = fields[name]; fields == nil {
			lacks[i] = table.NotKnown
		}
	}
	tasks, _ := testCatalog().Entity("tasks")
	field, _ := tasks.Field(name)
	return toColumn(field.Type, values, false), lacks
}

func catalogWithHistory() *blueprint.Catalog {
	catalog := testCatalog()
	tasks, _ := catalog.Entity("tasks")
	fields := slices.DeleteFunc(slices.Clone(tasks.Fields), func(f blueprint.Field) bool {
		return !slices.Contains(keptFields, f.Name) && f.Name != "id" && f.Name != "overdue"
	})
	catalog.History = &blueprint.History{Of: "tasks", Kept: keptFields, Past: blueprint.Entity{Name: "past tasks", Fields: fields}}
	return catalog
}

func TestWasEqualsTheOracle(t *testing.T) {
	for seed := range 20 * *rounds {
		g := newGenerator(seed)
		w := g.world(12)
		tasks := w.records["tasks"]
		for _, task := range tasks {
			var past []version
			for from := instant(w.now.Unix() - 40*86400); int64(from) < w.now.Unix(); from += instant(g.IntN(20 * 86400)) {
				past = append(past, version{from, pick(g, maps.Clone(pick(g, tasks...).fields), maps.Clone(task.fields), nil)})
			}
			task.fields["#past"] = past
		}
		snapshot, o := w.snapshot(), newOracle(w)
		snapshot.Past = naivePast{tasks: tasks}
		for range 10 {
			field := pick(g, append([]string{"overdue", "overdue"}, keptFields...)...)
			time := pick(g, "created", "due", "today", "add_days(now, -priority * 7)", "day(created)", "add_hours(now, 1)", "null")
			source := fmt.Sprintf(pick(g, "was(%s, %s)", "was(parent.%s, %s)", "after.map(t, was(t.%s, %s))", "flag ? was(%s, %s) : null"), field, time)
			c := &compiled{}
			c.compiler = query.NewCompiler(&blueprint.Blueprint{Scope: blueprint.ScopeAll}, catalogWithHistory(), nil, &c.problems)
			c.query = c.compiler.Table("", "tasks")
			c.fields = []*query.Expr{c.compiler.Expr("", c.query, source)}
			if len(c.problems) > 0 {
				t.Fatalf("%s: %v", source, c.problems)
			}
			got, err := c.read(c.start(t, w, snapshot))
			for i, task := range tasks {
				if want := plain(o.eval(source, task.fields)); err != nil || !cmp.Equal(want, got[i][0]) {
					t.Fatalf("seed %d, task %d: %s: %v\n got %v\nwant %v", seed, i+1, source, err, got, want)
				}
			}
		}
	}
}
