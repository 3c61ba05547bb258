package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// union fails if a table is unknown, since the fields are then unknown too.
func (b *builder) union(from *Query) bool {
	if len(b.spec.Union) == 0 {
		return true
	}
	var others []*Query
	plain := from.records != ""
	for i, name := range b.spec.Union {
		key := fmt.Sprintf("union/%d", i)
		other := b.table(b.path+"/"+key, name, b.scopeOf(b.spec))
		if other == nil {
			return false
		}
		others = append(others, other)
		b.keepCommon(key, name, other)
		b.mergeLineage(other.lineage)
		plain = plain && other.records != ""
	}
	b.q.records, b.q.keys, b.q.source = "", nil, nil
	shape := *b.q
	b.then(func(r *Run, in *relation) *relation {
		parts := []*relation{in}
		for _, other := range others {
			parts = append(parts, r.rows(other))
		}
		return r.appended(parts, &shape)
	})
	b.numberAppended(plain)
	if len(b.q.names()) == 0 && len(from.names()) > 0 {
		b.problem("union", "the tables have no field in common", "give each the same fields with compute")
	}
	return true
}

func (b *builder) mergeLineage(other lineage) {
	own := &b.q.lineage
	own.queries, own.pageKeys = union(own.queries, other.queries), union(own.pageKeys, other.pageKeys)
	own.repeats, own.counted = nil, nil
	own.covers, own.joined = slices.Concat(own.covers, other.covers), slices.Concat(own.joined, other.joined)
	if other.running == "" {
		own.running = ""
	}
}

// numberAppended tells apart the rows of a record that is in several of the tables. Its own fields still belong to the record,
// and so does a count, unless the tables have made the rows into something else, such as events.
func (b *builder) numberAppended(plain bool) {
	appended := b.numberRows("union")
	for _, f := range b.q.fields {
		if len(f.provenance.grain) > 0 || f.Origin.Entity != b.q.Entity() {
			f.provenance.grain = appended
		}
	}
	if !plain {
		b.q.lineage.counted = appended
	}
}

// keepCommon keeps the fields that other has too, with the same type.
func (b *builder) keepCommon(key, otherName string, other *Query) {
	var kept []*field
	lacking := func(tableName string) func(string) string {
		return func(name string) string {
			return fmt.Sprintf("union in %s keeps only the fields that every table has, and %q has no %s; compute it there too, if only as a fixed value", b.title(), tableName, name)
		}
	}
	b.lose(slices.DeleteFunc(other.names(), func(name string) bool { return b.q.lineage.lost[name] != "" }), lacking(b.spec.From))
	b.lose(b.q.names(), lacking(otherName))
	for _, own := range b.q.fields {
		theirs := other.field(own.Name)
		if theirs == nil {
			continue
		}
		t, ok := expr.Common(own.Type, theirs.Type, blueprint.Time)
		switch {
		case own.Type.Kind == "" || theirs.Type.Kind == "":
			kept = append(kept, faulty(own.Name))
		case ok:
			kept = append(kept, merged(own, theirs, t))
		case !own.hidden && own.Origin.Field != own.Name && theirs.Origin.Field != own.Name:
			b.problem(key, fmt.Sprintf("%s is %s in one table and %s in the other", own.Name, expr.Describe(own.Type), expr.Describe(theirs.Type)), "compute it as one type in both")
			kept = append(kept, faulty(own.Name))
		default:
			b.lose([]string{own.Name}, func(name string) string {
				return fmt.Sprintf("union in %s drops %s, which is %s in %q and %s in %q; compute what you need of it in both, as one type under a new name",
					b.title(), name, expr.Describe(own.Type), b.spec.From, expr.Describe(theirs.Type), otherName)
			})
		}
	}
	b.q.fields, b.q.needs = kept, b.q.needs.with(other.needs)
}

func merged(a, b *field, t blueprint.Type) *field {
	f := &field{Field: a.Field, hidden: a.hidden && b.hidden, needs: a.needs.with(b.needs)}
	f.Type, f.OnDemand = t, a.OnDemand || b.OnDemand
	f.provenance = provenance{origins: union(a.provenance.origins, b.provenance.origins), grain: union(a.provenance.grain, b.provenance.grain)}
	f.provenance.priced = a.provenance.priced || b.provenance.priced
	if a.provenance.summary.isAverage() {
		f.provenance.summary = a.provenance.summary
	}
	f.timing, f.Recorded = max(a.timing, b.timing), a.Recorded || b.Recorded
	if a.via == b.via {
		f.via = a.via
	}
	if a.Origin != b.Origin {
		f.Origin = table.FieldName{}
	}
	return f
}

// appended puts relations end to end.
func (r *Run) appended(parts []*relation, shape *Query) *relation {
	ends, total := make([]int32, len(parts)), 0
	for i, part := range parts {
		total += part.len()
		checkRows(total, "the union")
		ends[i] = int32(total)
	}
	rel := &relation{picked: table.All(total)}
	rel.column = func(name string, rows table.Selection) table.Column {
		if name == tieField && shape.Entity() != "" {
			return table.Dates(rel.column(Self, rows).(table.Refs).Rows)
		}
		if name == tieField {
			return numbered(rows)
		}
		within, back := partition(rows.Rows(), ends)
		columns := make([]table.Column, len(parts))
		for i, part := range parts {
			columns[i] = r.machine.Convert(part.Column(name, table.Only(within[i])), shape.field(name).Type)
		}
		return r.machine.Take(r.machine.Concat(columns...), back)
	}
	return rel
}

// partition gives the rows that fall in each part, counted from its start, and where each is found when those lists are put end to end.
func partition(rows, ends []int32) (within [][]int32, back []int32) {
	within, back = make([][]int32, len(ends)), make([]int32, len(rows))
	start, next := int32(0), int32(0)
	for part, end := range ends {
		for i, row := range rows {
			if start <= row && row < end {
				within[part], back[i] = append(within[part], row-start), next
				next++
			}
		}
		start = end
	}
	return within, back
}
