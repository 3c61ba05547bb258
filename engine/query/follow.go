package query

import (
	"math"

	"graft/blueprint"
	"graft/engine/decimal"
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
	found := starts
	for len(found) > 0 {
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

// weight compiles what each record adds to a path. It is nil when no total is asked for.
func (b *builder) weight(entity string) (weight *Expr) {
	spec := b.spec.Follow
	if (spec.Weight == "") != (spec.Total == "") {
		b.problem("follow", "weight and total go together", "weight is each record's number, and total names the field for their sum")
	}
	if spec.Weight != "" && entity != "" {
		weight = b.needed(b.typed("follow/weight", b.expr(b.path+"/follow/weight", b.shape(entity), spec.Weight), "a number", isNumber))
	}
	if spec.Total != "" {
		b.define("follow/total", &field{Field: Field{Name: spec.Total, Type: blueprint.Number, Format: weight.named("").Format}})
	}
	return weight
}

// weights evaluates a weight once for each record reached, and for no other. Missing weighs nothing.
func (r *Run) weights(records []int32, all *relation, weight *Expr) []float64 {
	weights, listed := make([]float64, all.len()), make([]bool, all.len())
	distinct := []int32{}
	for _, record := range records {
		if !listed[record] {
			listed[record], distinct = true, append(distinct, record)
		}
	}
	for i, value := range r.machine.Eval(weight.node, all, table.Only(distinct)).(table.Numbers) {
		if !math.IsNaN(value) {
			weights[distinct[i]] = value
		}
	}
	return weights
}

// paths finds heaviest paths, from one start at a time.
type paths struct {
	next    [][]int32
	weights []float64
	// By record: the edges into it that are still to be taken, and the heaviest path so far.
	waiting  []int32
	heaviest []float64
}

// totals runs beside what walk gave.
func (r *Run) totals(starts, rows, records []int32, next [][]int32, weights []float64) table.Numbers {
	p := paths{next: next, weights: weights, waiting: make([]int32, len(next)), heaviest: make([]float64, len(next))}
	totals := make(table.Numbers, 0, len(rows))
	for from, to := 0, 0; from < len(rows); from = to {
		for to < len(rows) && rows[to] == rows[from] {
			to++
		}
		start, reached := starts[rows[from]], records[from:to]
		r.machine.Spend(2 * p.reset(start, reached))
		p.settle(start)
		for _, record := range reached {
			totals = append(totals, p.total(record))
		}
	}
	return totals
}

// reset counts the edges into each record, and gives their number.
func (p paths) reset(start int32, reached []int32) (edges int) {
	records := append([]int32{start}, reached...)
	for _, record := range records {
		p.waiting[record], p.heaviest[record] = 0, math.Inf(-1)
	}
	for _, record := range records {
		for _, to := range p.next[record] {
			if to != table.NoRow {
				p.waiting[to]++
				edges++
			}
		}
	}
	return edges
}

// settle goes on from a record once every edge into it is taken, which in a cycle is never.
func (p paths) settle(start int32) {
	if p.waiting[start] > 0 {
		return
	}
	p.heaviest[start] = 0
	for settled := []int32{start}; len(settled) > 0; settled = settled[1:] {
		for _, to := range p.next[settled[0]] {
			if to == table.NoRow {
				continue
			}
			p.heaviest[to] = max(p.heaviest[to], decimal.Add(p.heaviest[settled[0]], p.weights[to]))
			p.waiting[to]--
			if p.waiting[to] == 0 {
				settled = append(settled, to)
			}
		}
	}
}

func (p paths) total(record int32) float64 {
	if p.waiting[record] > 0 {
		return math.NaN()
	}
	return p.heaviest[record]
}
