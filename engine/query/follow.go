package query

import (
	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

func (b *builder) follow() {
	spec := b.spec.Follow
	if spec == nil {
		return
	}
	entity := b.q.Entity()
	reached := faulty(spec.As)
	var along *Expr
	if entity == "" {
		b.problem("follow", "follow starts from each row's record, and these rows have none", "follow before grouping")
	} else {
		along = b.needed(b.typed("follow/along", b.expr(b.path+"/follow/along", b.shape(entity), spec.Along), "a record of "+entity+", or a list of them",
			func(t blueprint.Type) bool { return expr.ItemOf(t).Entity == entity }))
		reached.Type, reached.needs = blueprint.RefTo(entity), needReferred(entity)
	}
	b.define("follow/as", reached)
	if spec.Depth != "" {
		b.define("follow/depth", &field{Field: Field{Name: spec.Depth, Type: blueprint.Number}})
	}
	weight := b.weight(entity)
	b.then(func(r *Run, in *relation) *relation {
		starts := in.whole(Self).(table.Refs).Rows
		all := r.rows(r.program.shapes[entity])
		next := r.edges(starts, all, along)
		rows, records, depths := r.walk(starts, next)
		out := r.attach(r.take(in, table.Only(rows)), spec.As, table.Refs{Entity: entity, Rows: records})
		if spec.Depth != "" {
			out = r.attach(out, spec.Depth, depths)
		}
		if weight != nil {
			out = r.attach(out, spec.Total, expr.Finite(r.totals(starts, rows, records, next, r.weights(records, all, weight))))
		}
		return out
	})
}

// edges gives the next records of each record that the starts can reach, asking for no others.
func (r *Run) edges(starts []int32, all *relation, along *Expr) [][]int32 {
	next, asked := make([][]int32, all.len()), make([]bool, all.len())
	for found := starts; len(found) > 0; {
		var frontier []int32
		for _, record := range found {
			if record != table.NoRow && !asked[record] {
				asked[record], frontier = true, append(frontier, record)
			}
		}
		lists := asLists(r.machine.Eval(along.node, all, table.Only(frontier)))
		found = lists.Items.(table.Refs).Rows
		r.machine.Keep(len(found) / 2)
		for i, record := range frontier {
			next[record] = found[lists.Offsets[i]:lists.Offsets[i+1]]
		}
	}
	return next
}

func asLists(column table.Column) table.Lists {
	if lists, ok := column.(table.Lists); ok {
		return lists
	}
	return table.Lists{Offsets: table.Sequence(column.Len() + 1), Items: column}
}

// walk goes breadth first from each start. A start never reaches itself.
func (r *Run) walk(starts []int32, next [][]int32) (rows, records []int32, depths table.Numbers) {
	seenFrom := xslices.Repeat(table.NoRow, len(next))
	for i, start := range starts {
		if start == table.NoRow {
			continue
		}
		row := int32(i)
		visit := func(record int32, depth float64) {
			r.machine.Spend(len(next[record]))
			for _, reached := range next[record] {
				if reached != table.NoRow && seenFrom[reached] != row {
					seenFrom[reached] = row
					rows, records, depths = append(rows, row), append(records, reached), append(depths, depth+1)
				}
			}
			checkRows(len(rows), "follow")
		}
		seenFrom[start] = row
		queue := len(rows)
		for visit(start, 0); queue < len(rows); queue++ {
			visit(records[queue], depths[queue])
		}
	}
	return rows, records, depths
}
