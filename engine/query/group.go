package query

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// grouping is the compiled group, aggregate and fill of a query.
type grouping struct {
	keys       []*Expr
	figures    []*figure
	fill       *fill       // nil when empty groups are not kept
	spans      *spans      // when the totals come straight from as_of
	simulation *simulation // nil when there is none
	// everyRow puts a row with an empty list in the group of the missing key. A widget's own groups account for all its rows.
	everyRow bool

	covers  []coverage
	project int // the key that is the project of those, or -1
}

// totals is groups before they are filled and ordered. Each has a slot, below limit; the last slot has no rows.
type totals struct {
	keys     []table.Column // a row for each group
	slots    []int32
	limit    int
	figure   func(*figure) table.Column // by slot
	members  func(wanted table.Bools) *relation
	figures  []*figure
	outlooks *outlooks // nil without a simulation
}

func (t *totals) conditionOf(name string) []*Expr {
	for _, f := range t.figures {
		if f.As == name && f.condition != nil {
			return []*Expr{f.condition}
		}
	}
	return nil
}

func (b *builder) group() {
	if len(b.spec.Group) == 0 && (b.spec.Fill || b.spec.FillRange != nil) {
		b.problem("fill", "fill needs group", "group by the field whose empty values should be kept")
	}
	if len(b.spec.Group) == 0 && len(b.spec.Aggregate) == 0 && b.spec.Simulate == nil {
		return
	}
	g, grouped := &grouping{keys: b.keys("group", b.spec.Group), everyRow: !b.audit}, &Query{}
	for i, key := range g.keys {
		name := b.spec.Group[i]
		if grouped.field(name) != nil {
			b.problem(fmt.Sprintf("group/%d", i), name+" is listed twice", "")
		}
		b.typed(fmt.Sprintf("group/%d", i), key, "one value or a list", func(t blueprint.Type) bool { return t.Kind != blueprint.KindMap })
		f := itemField(key, name)
		f.provenance = provenance{origins: f.provenance.origins}
		grouped.add(f)
	}
	var figures []*field
	for i, aggregate := range b.spec.Aggregate {
		f, made := b.aggregate(i)
		key := fmt.Sprintf("aggregate/%d/as", i)
		if grouped.field(aggregate.As) != nil {
			b.problem(key, fmt.Sprintf("the groups already have a field %q", aggregate.As), "choose another name")
		} else if b.checkName(b.path+"/"+key, aggregate.As) {
			grouped.add(made)
		}
		g.figures, figures = append(g.figures, f), append(figures, made)
	}
	g.simulation = b.simulate(grouped)
	if !slices.Contains(g.keys, nil) {
		g.fill = b.fill(g.keys)
		b.auditKeys(g.keys)
	}
	if g.simulation == nil && b.spans.canTotal(g) {
		g.spans, b.spans.totalled = b.spans, true
	}
	g.covers, g.project = b.q.lineage.covers, b.projectKey(g.keys)
	rows := b.soFar()
	b.q.source = &Query{fields: b.q.fields, needs: b.q.needs, keys: b.q.keys, source: b.q.source, lineage: b.q.lineage}
	b.lose(append(b.q.names(), Self), func(name string) string {
		return fmt.Sprintf("grouped rows have only their keys and aggregates: %s; to keep %s, add it to group in %s, or aggregate it there",
			strings.Join(grouped.names(), ", "), name, b.title())
	})
	b.q.lineage.repeats, b.q.lineage.counted, b.q.lineage.running = nil, nil, ""
	b.q.fields, b.q.keys, b.q.records = grouped.fields, b.spec.Group, ""
	b.then(g.run)
	if !slices.Contains(g.keys, nil) {
		b.auditGrouping(rows, g, figures)
	}
}

func (g *grouping) run(r *Run, in *relation) *relation {
	var t *totals
	if g.spans != nil {
		t = g.spans.total(r, in, g)
	} else {
		t = g.total(r, in)
	}
	t.figures = g.figures
	if g.fill != nil {
		g.fill.run(r, t)
	}
	order := table.Sequence(len(t.slots))
	for _, key := range slices.Backward(t.keys) {
		order = r.machine.Sort(order, r.machine.SortKeys(key, false))
	}
	slots := table.Gather(t.slots, order, 0)
	columns := map[string]table.Column{slotField: table.Dates(slots)}
	keys := make([]table.Column, len(g.keys))
	for i, key := range g.keys {
		keys[i] = r.machine.Take(t.keys[i], order)
		columns[key.Name] = keys[i]
	}
	periods, ofRows := periodsOf(g.covers, g.keys, keys, g.project, len(slots)), r.doubts
	r.machine.Keep(len(slots) * (1 + len(g.keys)))
	out := r.materialised(len(slots), columns)
	out.totals = t
	for _, f := range g.figures {
		out = r.attachLater(out, f.As, func() table.Column {
			figure := r.machine.Take(t.figureOf(r, f), slots)
			return periods.withoutUnknown(r, figure, ofRows.with(r.doubts))
		})
	}
	return t.outlooks.attach(r, out, slots)
}

func (g *grouping) total(r *Run, rows *relation) *totals {
	keys := r.evalAll(g.keys, rows)
	in, origins := rows, table.All(rows.len())
	for i := range keys {
		if lists, ok := keys[i].(table.Lists); ok {
			var owners table.Selection
			keys[i], owners = g.items(r, r.machine.Distinct(lists))
			in, origins = r.take(in, owners), origins.Narrow(owners)
			for other := range keys {
				if other != i {
					keys[other] = r.machine.Select(keys[other], owners)
				}
			}
		}
	}
	groups := r.machine.Group(in.len(), keys...)
	r.machine.Keep(len(groups.Of)/2 + len(groups.First))
	t := &totals{slots: groups.Used(), limit: len(groups.First) + 1}
	if len(keys) == 0 {
		t.slots = []int32{0}
	}
	checkGroups(len(t.slots))
	for _, key := range keys {
		t.keys = append(t.keys, r.machine.Take(key, table.Gather(groups.First, t.slots, table.NoRow)))
	}
	t.figure = reducer{r, in, groups, t.limit, map[[2]string]*memo[*expr.Ranked]{}}.figure
	among := func(kept table.Bools) *relation {
		return r.take(rows, table.Only(slices.Compact(slices.Clone(origins.Where(kept).Rows()))))
	}
	t.members = func(wanted table.Bools) *relation { return among(table.Gather(wanted, groups.Of, table.False)) }
	if g.simulation != nil {
		t.outlooks = g.simulation.run(r, in, groups.Of, t.limit)
		t.outlooks.among = among
	}
	return t
}

// items gives a key for each item of the lists, and the row that each came from.
func (g *grouping) items(r *Run, lists table.Lists) (table.Column, table.Selection) {
	checkRows(lists.Items.Len(), "grouping by a list")
	if !g.everyRow {
		return lists.Items, table.Only(lists.Owners())
	}
	items, owners := []int32{}, []int32{}
	for row := range int32(lists.Len()) {
		from, to := lists.Offsets[row], lists.Offsets[row+1]
		if from == to {
			items, owners = append(items, table.NoRow), append(owners, row)
		}
		for item := from; item < to; item++ {
			items, owners = append(items, item), append(owners, row)
		}
	}
	return r.machine.Take(lists.Items, items), table.Only(owners)
}
