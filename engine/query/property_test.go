package query_test

import (
	"encoding/json"
	"flag"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"graft/blueprint"
	"graft/engine/parallel"
)

var rounds = flag.Int("rounds", 1, "multiplies the number of random cases")

// alsoSplit runs a comparison as it is, and again with its few rows split between goroutines.
func alsoSplit(compare func(how string)) {
	compare("whole")
	parallel.Eagerly(func() { compare("split") })
}

func TestExpressionsEqualTheOracle(t *testing.T) {
	for seed := range 60 * *rounds {
		g := newGenerator(seed)
		w := g.world(pick(g, 0, 1, 2, 12, 12, 40))
		if seed%20 == 0 {
			w = g.world(140) // enough for several chunks
		}
		snapshot, o := w.snapshot(), newOracle(w)
		o.derive()
		for range 25 {
			source := g.expr(pick(g, append(valueTypes, "bool", "bool")...), 1+g.IntN(3))
			c := mustCompile(t, `"from": "tasks", "scope": "all"`, source)
			var want []any
			for _, task := range w.records["tasks"] {
				want = append(want, plain(o.eval(source, task.fields)))
			}
			alsoSplit(func(how string) {
				got, err := c.read(c.start(t, w, snapshot))
				if err != nil {
					t.Fatalf("seed %d, %s: %s: %v", seed, how, source, err)
				}
				for i := range want {
					if !cmp.Equal(want[i], got[i][0]) {
						t.Fatalf("seed %d, %s, %s, task %d: %s\n got %#v\nwant %#v", seed, how, w.zone, i+1, source, got[i][0], want[i])
					}
				}
			})
		}
	}
}

// roughly allows for the oracle fitting a line in another order.
var roughly = cmp.Comparer(func(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(1, math.Abs(a)) })

func TestQueriesEqualTheOracle(t *testing.T) {
	for seed := range 400 * *rounds {
		g := newGenerator(seed)
		w, queries := g.world(pick(g, 0, 1, 5, 12, 12, 20)), g.queries()
		if last := queries[len(queries)-1]; seed%10 == 0 && last.Follow == nil && last.AsOf == nil && last.Spread == nil && last.Join == nil {
			w = g.world(200) // enough for several chunks, the radix sort and the search for the first rows
		}
		source, _ := json.Marshal(queries)
		c := mustCompile(t, string(source))
		rows := runOracle(w, queries, c)
		want := make([][]any, len(rows))
		for i, r := range rows {
			for _, field := range c.fields {
				want[i] = append(want[i], plain(r[field.Name]))
			}
		}
		alsoSplit(func(how string) {
			got, err := c.read(c.start(t, w, w.snapshot()))
			if err != nil {
				t.Fatalf("seed %d, %s: %s: %v", seed, how, source, err)
			}
			if written(want) != written(got) && !cmp.Equal(want, got, roughly) {
				t.Fatalf("seed %d, %s: %s\n(-oracle +engine)\n%s", seed, how, source, cmp.Diff(want, got, roughly))
			}
			if c.query.Source() != nil && len(rows) > 0 {
				checkSources(t, seed, w, c, rows)
			}
		})
	}
}

func runOracle(w *world, queries []blueprint.Query, c *compiled) (rows []row) {
	types, o := map[string]blueprint.Type{}, newOracle(w)
	for _, field := range c.fields {
		types[field.Name] = field.Type
	}
	o.derive()
	for _, q := range queries {
		rows = o.run(q, types)
	}
	return rows
}

// checkSources compares the rows behind one of the groups.
func checkSources(t *testing.T, seed int, w *world, c *compiled, groups []row) {
	id, position := c.compiler.Expr("", c.query.Source(), "id"), seed%len(groups)
	rows, _ := c.start(t, w, w.snapshot()).Rows(c.query)
	sources, err := rows.Take([]int32{int32(position)}).Sources("")
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	column, _ := sources.Eval(id)
	var got, want []any
	for i := range column.Len() {
		got = append(got, fromColumn(column, i))
	}
	members, _ := groups[position]["#members"].([]row)
	for _, member := range members {
		want = append(want, member["id"])
	}
	if !slices.Equal(got, want) {
		t.Fatalf("seed %d: group %d has the rows %v, want %v", seed, position, got, want)
	}
}
