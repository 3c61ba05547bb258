package query

import (
	"fmt"
	"slices"

	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// grain is what a value belongs to. Two rows that agree on all of it hold the very same value,
// so a total that takes both takes it twice.
type grain []grainPart

// grainPart is a row as it was before later steps repeated it, or a record that this row refers to.
type grainPart struct {
	row    string // the hidden column that numbers such rows
	record *reference
}

// orFirstRows is the grain, where none stands for the rows that the query started from.
func (g grain) orFirstRows() grain {
	if len(g) == 0 {
		return grain{{row: tieField}}
	}
	return g
}

func grainOf(over *Query, node *expr.Node) (all grain) {
	if node.Kind == expr.Name && !node.Shared() {
		return over.field(node.Name).provenance.grain.orFirstRows()
	}
	for _, part := range valueParts(node) {
		all = union(all, grainOf(over, part))
	}
	if node.Kind != expr.Member {
		return all
	}
	record := referenceAt(over, node.Args[0])
	return xslices.Map(all, func(part grainPart) grainPart { return grainPart{row: part.row, record: record} })
}

func (g grain) rows() []*Expr {
	return xslices.Map(g.orFirstRows(), func(part grainPart) *Expr { return hiddenColumn(part.row) })
}

// records is rows, with the record in place of each row that only refers to it. It also names one such record.
func (g grain) records(q *Query) (keys []*Expr, shared *reference) {
	keys = g.rows()
	for i, part := range g {
		if part.record.readableIn(q) {
			keys[i], shared = &Expr{node: part.record.node}, part.record
		}
	}
	return keys, shared
}

// repeat is a step that may give several rows for one.
type repeat struct {
	step   string
	where  string // in a message: the query that has the step
	column string // hidden: numbers the rows that the step gave
}

var repeatHints = map[string]string{
	"union":  "read the records once, in one query whose conditions are joined with ||",
	"join":   `give the join "many": true, which keeps one row with a list of its matches, or aggregate the other table before the join`,
	"expand": "take this figure from a query without expand",
	"follow": "take this figure from a query without follow",
	"spread": `give spread a "value" and a "share", and add up the share`,
	"as_of":  "keep the periods apart, by grouping on them or with where",
}

// repeating compiles a step that may give several rows for one, and numbers the rows that it gives.
func (b *builder) repeating(step string, compile func()) {
	before, steps := b.q.fields, len(b.q.steps)
	compile()
	if len(b.q.steps) == steps {
		return
	}
	made := b.numberRows(step)
	for _, f := range b.q.fields {
		if !slices.Contains(before, f) {
			f.provenance.grain = made
		}
	}
	if step != "join" { // the other steps say what a row is from then on, such as a tag or a day
		b.q.lineage.counted = made
	}
}

func (b *builder) numberRows(step string) grain {
	column := fmt.Sprintf("#row%d", len(b.q.lineage.repeats))
	b.q.lineage.repeats = append(slices.Clip(b.q.lineage.repeats), repeat{step: step, where: b.title(), column: column})
	b.then(func(_ *Run, in *relation) *relation { return in.with(column, numbered) })
	return grain{{row: column}}
}

// intake is a figure with the rows that it takes, and the keys that part them.
type intake struct {
	*figure
	rows *Query
	keys []*Expr
	// period is the key that as_of groups by without repeating the rows, which therefore lack it.
	period string
}

func (in intake) needs() needs {
	return in.rows.needs.with(needsOf([]*Expr{in.value, in.condition}))
}

// taken gives the rows that make a difference to the figure.
func (in intake) taken(r *Run) *relation {
	all := r.rows(in.rows)
	rows, values := in.operands(r, all)
	if values == nil {
		return r.take(all, rows)
	}
	present := expr.Present(values)
	rows, values = rows.Narrow(present), present.Of(values)
	if numbers, ok := values.(table.Numbers); ok && in.Op == "sum" {
		rows = rows.Narrow(table.All(len(numbers)).Where(xslices.Map(numbers, func(x float64) table.Truth { return table.TruthOf(x != 0) })))
	}
	return r.take(all, rows)
}

// grain is what the figure should take once. A count with a condition counts what the condition is about.
func (in intake) grain() grain {
	switch {
	case in.value != nil:
		return in.value.value.provenance.grain
	case in.condition != nil:
		return union(in.rows.lineage.counted.orFirstRows(), in.condition.value.provenance.grain)
	default:
		return in.rows.lineage.counted
	}
}

// units tells apart what the figure should take once. Only a sum is of records: a count or an average is of the rows that refer to them.
func (in intake) units() ([]*Expr, *reference) {
	switch in.Op {
	case "sum":
		return in.grain().records(in.rows)
	case "distinct":
		return []*Expr{in.value}, nil
	default:
		return in.grain().rows(), nil
	}
}

// auditRepeats warns of a figure that takes one value several times.
func (b *builder) auditRepeats(path string, in intake) {
	units, shared := in.units()
	repeats := in.rows.lineage.repeats
	if !slices.Contains([]string{"sum", "count", "avg", "median", "percentile"}, in.Op) || shared == nil && len(repeats) == 0 {
		return
	}
	keys := slices.Concat(in.keys, units)
	b.checks = append(b.checks, check{path: path, needs: in.needs(), find: func(r *Run) (string, string) {
		rows := in.taken(r)
		if shared != nil && r.splits(rows, keys, in.grain().rows()...) {
			return fmt.Sprintf("several rows have the same %s, so %s takes its value once for each of them", shared, in.title()),
				fmt.Sprintf("add it up in a query that has one row for each %s; within a group of one, max gives the value once", shared)
		}
		for _, step := range repeats {
			if r.splits(rows, keys, hiddenColumn(step.column)) {
				return fmt.Sprintf("%s in %s repeats rows, so %s takes some of them more than once", step.step, step.where, in.title()), in.repeatHint(step)
			}
		}
		return "", ""
	}})
}

func (in intake) title() string {
	if in.Field == "" {
		return "the count"
	}
	return fmt.Sprintf("the %s of %s", in.Op, in.Field)
}

func (in intake) repeatHint(step repeat) string {
	switch {
	case in.Op != "count":
		return repeatHints[step.step]
	case step.step == "join":
		return `to count each record once, use "op": "distinct" with "field": "self"; to count the matches, name the join's field under "field"`
	default:
		return `to count each record once, use "op": "distinct" with "field": "self"`
	}
}

// auditOverlap warns of a sum over groups that have rows in common, as those of tags or of the days of a burn-down do.
func (b *builder) auditOverlap(path string, outer intake, inner *summary) {
	isKept := func(name string) bool {
		return slices.ContainsFunc(outer.keys, func(key *Expr) bool { return key.Name == name })
	}
	kept := xslices.Filter(inner.keys, func(key *Expr) bool { return isKept(key.Name) })
	merged := slices.DeleteFunc(slices.Clone(inner.keys), func(key *Expr) bool { return isKept(key.Name) })
	units, _ := inner.units()
	overlap := func(r *Run) string {
		if inner.period != "" && !isKept(inner.period) {
			return inner.period
		}
		for _, key := range merged {
			if r.splits(inner.taken(r), slices.Concat(kept, units), key) {
				return key.Name
			}
		}
		return ""
	}
	b.checks = append(b.checks, check{path: path, needs: outer.needs().with(inner.needs()), find: func(r *Run) (string, string) {
		key := overlap(r)
		// Where only some of the groups are added up, the overlap may lie in the others.
		if key == "" || outer.condition != nil || r.rows(outer.rows).len() < r.rows(inner.groups).len() {
			return "", ""
		}
		return fmt.Sprintf("what %s holds can count under more than one %s, so %s takes it more than once", inner.As, key, outer.title()),
			fmt.Sprintf("leave this total out, or work it out in a query that is not grouped by %s", key)
	}})
}
