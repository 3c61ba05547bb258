package query

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

// fill adds a group for every combination of the keys' values.
type fill struct {
	// domains give, for each key, the values it may have beyond those that occur; nil adds none.
	domains []domain
	// parents names, for each key, the field that says what its records belong to.
	parents []string
}

type domain func(r *Run, occurring table.Column) table.Column

// fill gives nil when no empty group is kept. The periods of as_of always are.
func (b *builder) fill(keys []*Expr) *fill {
	asked := b.spec.Fill || b.spec.FillRange != nil
	if !asked && !slices.ContainsFunc(keys, func(key *Expr) bool { return key.value.periods != nil }) {
		return nil
	}
	var dates *dateRange
	if b.spec.FillRange != nil {
		dates = b.dateRange("fill_range", *b.spec.FillRange)
		if !slices.ContainsFunc(keys, func(key *Expr) bool { return expr.IsMoment(expr.ItemOf(key.Type)) }) {
			b.problem("fill_range", "fill_range needs a date among the group's fields", "compute one, such as week(finished), and group by it")
		}
	}
	f := &fill{domains: make([]domain, len(keys)), parents: make([]string, len(keys))}
	for i, key := range keys {
		if asked || key.value.periods != nil {
			f.domains[i] = b.domain(key, cmp.Or(dates, key.value.periods))
		}
		if entity, ok := b.catalog.Entity(expr.ItemOf(key.Type).Entity); ok && entity.Parent != "" && len(keys) > 1 {
			f.parents[i] = entity.Parent
		}
	}
	return f
}

func (f *fill) run(r *Run, t *totals) {
	added := f.coherent(r, f.combinations(r, t))
	keys := make([]table.Column, len(added))
	for i := range keys {
		keys[i] = r.machine.Concat(t.keys[i], added[i])
	}
	groups := r.machine.Group(keys[0].Len(), keys...).Packed()
	for i, key := range keys {
		t.keys[i] = r.machine.Take(key, groups.First)
	}
	t.slots = table.Gather(t.slots, groups.First, int32(t.limit-1))
}

func (f *fill) combinations(r *Run, t *totals) []table.Column {
	values, count := make([]table.Column, len(t.keys)), 1
	for i, key := range t.keys {
		if f.domains[i] != nil {
			key = r.machine.Concat(key, f.domains[i](r, key))
		}
		values[i] = r.machine.Take(key, r.machine.Group(key.Len(), key).Packed().First)
		count *= values[i].Len()
		checkGroups(count)
	}
	run := 1
	for i, column := range values {
		positions := make([]int32, count)
		for row := range positions {
			positions[row] = int32(row / run % column.Len())
		}
		values[i], run = r.machine.Take(column, positions), run*column.Len()
	}
	return values
}

// coherent drops combinations that cannot occur, such as a project with another project's column.
func (f *fill) coherent(r *Run, keys []table.Column) []table.Column {
	var all, parents []table.Refs
	for i, key := range keys {
		if refs, ok := key.(table.Refs); ok {
			all = append(all, refs)
			if f.parents[i] != "" {
				parents = append(parents, records{r}.Member(refs, f.parents[i]).(table.Refs))
			}
		}
	}
	possible := table.Bools(xslices.Repeat(table.True, keys[0].Len()))
	for _, parent := range parents {
		for _, other := range slices.Concat(all, parents) {
			for row, record := range other.Rows {
				if other.Entity == parent.Entity && record != parent.Rows[row] && record != table.NoRow && parent.Rows[row] != table.NoRow {
					possible[row] = table.False
				}
			}
		}
	}
	kept := table.All(len(possible)).Where(possible)
	for i, key := range keys {
		keys[i] = kept.Of(key)
	}
	return keys
}

func (b *builder) domain(key *Expr, dates *dateRange) domain {
	t := expr.ItemOf(key.Type)
	switch t.Kind {
	case blueprint.KindTime:
		b.problem("fill", key.Name+" is a time, and only whole periods can be filled", "group by day(…), week(…) or month(…) of it")
		return nil
	case blueprint.KindDate:
		return func(r *Run, occurring table.Column) table.Column {
			return dateDomain(r, occurring.(table.Dates), dates, t.Unit)
		}
	case blueprint.KindBool:
		return func(*Run, table.Column) table.Column { return table.Bools{table.False, table.True} }
	case blueprint.KindRef:
		return b.recordDomain(cmp.Or(key.value.via, t.Entity))
	case blueprint.KindText:
		return b.textDomain(key)
	default:
		return nil
	}
}

// dateDomain runs between the range's ends, or where one is missing, from the first or to the last date that occurs.
func dateDomain(r *Run, occurring table.Dates, dates *dateRange, unit blueprint.Unit) table.Dates {
	ends := table.Dates{table.NoDate, table.NoDate}
	if dates != nil {
		ends = dates.ends(r)
	}
	first, last := expr.Bounds(occurring)
	for i, found := range []int32{first, last} {
		if ends[i] == table.NoDate {
			ends[i] = found
		}
	}
	return periodsBetween(ends[0], ends[1], r.Unit(unit))
}

func (b *builder) recordDomain(entity string) domain {
	if _, ok := b.catalog.Entity(entity); !ok {
		rows := b.shapes[entity]
		return func(r *Run, _ table.Column) table.Column {
			return table.Refs{Entity: entity, Rows: table.Sequence(r.rows(rows).len())}
		}
	}
	records := b.entity(entity, b.scopeOf(b.spec))
	b.q.needs = b.q.needs.with(records.needs)
	return func(r *Run, _ table.Column) table.Column { return r.rows(records).whole(Self) }
}

// textDomain is the words of a ranked text. Where an entity that the records refer to has the
// same field, as a task's column has its stage, it is the words of those in scope.
func (b *builder) textDomain(key *Expr) domain {
	words := func(_ *Run, occurring table.Texts) table.Texts {
		occurring.Codes = table.Sequence(len(occurring.Words))
		return occurring
	}
	if holder := b.holderOf(key.Origin); holder != nil {
		b.q.needs = b.q.needs.with(holder.needs).with(holder.field(key.Origin.Field).needs)
		words = func(r *Run, _ table.Texts) table.Texts { return r.rows(holder).whole(key.Origin.Field).(table.Texts) }
	}
	return func(r *Run, occurring table.Column) table.Column {
		if texts := occurring.(table.Texts); texts.Ranked {
			return words(r, texts)
		}
		return occurring
	}
}

func (b *builder) holderOf(origin table.FieldName) *Query {
	entity, ok := b.catalog.Entity(origin.Entity)
	if !ok {
		return nil
	}
	if entity.Parent != "" {
		return b.entity(entity.Name, b.scopeOf(b.spec))
	}
	for _, reference := range entity.Fields {
		if target, ok := b.catalog.Entity(reference.Type.Entity); ok && target.Parent != "" {
			if same, ok := target.Field(origin.Field); ok && same.Type.Kind == blueprint.KindText {
				return b.entity(target.Name, b.scopeOf(b.spec))
			}
		}
	}
	return nil
}
