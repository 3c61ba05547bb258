package query

import (
	"cmp"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

func (b *builder) domain(key *Expr, dates *dateRange) domain {
	switch t := expr.ItemOf(key.Type); t.Kind {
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
	return periodsBetween(ends[0], ends[1], unit)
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
