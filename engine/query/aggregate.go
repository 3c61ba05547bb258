package query

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// figure is a compiled aggregate.
type figure struct {
	blueprint.Aggregate
	value, condition *Expr // either may be nil
}

var aggregateOps = []string{"count", "sum", "avg", "min", "max", "median", "percentile", "distinct", "join"}

func (b *builder) aggregate(i int) (*figure, *field) {
	key := fmt.Sprintf("aggregate/%d", i)
	f := &figure{Aggregate: b.spec.Aggregate[i]}
	if f.Where != "" {
		f.condition = b.condition(b.path+"/"+key+"/where", b.q, f.Where)
	}
	if f.Field != "" {
		f.value = b.lazy(key+"/field", f.Field)
	}
	made := &field{Field: Field{Name: f.As, Op: f.Op, Type: b.figureType(key, f)}, needs: needsOf([]*Expr{f.value, f.condition})}
	made.OnDemand = f.value.named("").OnDemand || f.condition.named("").OnDemand
	if f.Op != "count" && f.Op != "distinct" && f.Op != "join" {
		made.Format = f.value.named("").Format
	}
	made.provenance.priced = f.addsPrices()
	b.checkOptions(key, f.Aggregate)
	b.auditFigure(key, f)
	return f, made
}

func (b *builder) checkOptions(key string, a blueprint.Aggregate) {
	switch {
	case a.Op != "percentile" && a.P != nil:
		b.problem(key+"/p", a.Op+" takes no p", `leave it out, or use "op": "percentile"`)
	case a.Op != "join" && (a.Separator != nil || a.Unique):
		b.problem(key, a.Op+" takes neither separator nor unique", `leave them out, or use "op": "join"; "distinct" counts each value once`)
	case a.Op == "percentile" && (a.P == nil || *a.P < 0 || *a.P > 100):
		b.problem(key+"/p", "percentile needs a p from 0 to 100", `add "p": 85 for the value that 85% lie below`)
	}
}

// figureType gives no type after a problem.
func (b *builder) figureType(key string, f *figure) blueprint.Type {
	t := expr.ItemOf(f.value.named("").Type)
	switch {
	case !slices.Contains(aggregateOps, f.Op):
		b.problem(key+"/op", fmt.Sprintf("unknown op %q", f.Op), blueprint.Suggest(f.Op, aggregateOps))
	case f.Field == "" && f.Op != "count":
		b.problem(key, f.Op+" needs a field", `add "field"`)
	case f.Op == "count" || f.Op == "distinct":
		return blueprint.Number
	case f.value == nil:
	case f.Op == "join" && t.Kind != blueprint.KindMap:
		return blueprint.Text
	case isNumber(t), (f.Op == "min" || f.Op == "max") && expr.Ordered(t):
		return t
	default:
		b.problem(key+"/field", fmt.Sprintf("%s does not apply to %s, which is %s", f.Op, f.Field, expr.Describe(t)), figureHint(t))
	}
	return blueprint.Type{}
}

func figureHint(t blueprint.Type) string {
	switch {
	case t.Kind == blueprint.KindBool:
		return `to count the rows where it is true, use "op": "count" with "where"`
	case expr.IsMoment(t):
		return "measure a length of time with days_between(a, b)"
	case t.Kind == blueprint.KindText:
		return "read a number from text with number(x)"
	default:
		return "name one of its fields"
	}
}

// operands gives the values that the figure takes, with the position of each one's row.
// A list gives each of its items. The values are nil for a plain count.
func (f *figure) operands(r *Run, in *relation) (table.Selection, table.Column) {
	rows := table.All(in.len())
	if f.condition != nil {
		rows = r.machine.Filter(f.condition.node.Parts(), in, rows)
	}
	if f.value == nil {
		return rows, nil
	}
	values := r.machine.Eval(f.value.node, in, rows)
	if lists, ok := values.(table.Lists); ok {
		return rows.Narrow(table.Only(lists.Owners())), lists.Items
	}
	return rows, values
}

// reducer works out the figures of limit groups.
type reducer struct {
	*Run
	in     *relation
	groups expr.Groups
	limit  int
	ranked map[[2]string]*memo[*expr.Ranked] // by field and condition, since percentiles mostly come several at a time
}

func (r reducer) figure(f *figure) table.Column {
	if f.Op == "percentile" {
		return r.machine.Percentiles(entry(r.ranked, [2]string{f.Field, f.Where}).get(r.Run, func() *expr.Ranked { return r.rank(f) }), *f.P)
	}
	rows, values := f.operands(r.Run, r.in)
	if values == nil && rows.IsAll() {
		return expr.Counts(r.groups.Sizes, r.limit)
	}
	groupOf := table.Only(r.groups.Of).Narrow(rows).Rows()
	if values == nil {
		r.machine.Spend(len(groupOf))
		return expr.Count(groupOf, r.limit)
	}
	if f.Op == "join" {
		return r.machine.Join(values, groupOf, r.limit, *cmp.Or(f.Separator, new(", ")), f.Unique)
	}
	figures := r.machine.Reduce(f.Op, values, groupOf, r.limit)
	if r.noteUnpriced(f, values) {
		return withoutUnpriced(figures.(table.Numbers), values.(table.Numbers), groupOf)
	}
	return figures
}

func (r reducer) rank(f *figure) *expr.Ranked {
	rows, values := f.operands(r.Run, r.in)
	r.machine.Keep(values.Len())
	return r.machine.Rank(values.(table.Numbers), table.Only(r.groups.Of).Narrow(rows).Rows(), r.limit)
}
