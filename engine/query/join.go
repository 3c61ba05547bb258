package query

import (
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

type join struct {
	blueprint.Join
	other       *Query
	entity      string // what the new field refers to
	toRecords   bool   // the other rows are plain records, so the field refers to those
	fromRecords bool   // the rows here are records, and not groups
	here, there []*Expr
	types       []blueprint.Type // in which each pair of keys is compared
}

func (b *builder) join(i int) {
	key, spec := fmt.Sprintf("join/%d", i), b.spec.Join[i]
	defer b.readCards(b.onlyCards && !b.isOnCards(b.q))()
	other := b.table(b.path+"/"+key+"/from", spec.From, b.scopeOf(b.spec))
	if other == nil {
		b.define(key+"/as", faulty(spec.As))
		return
	}
	j := &join{Join: spec, other: other, entity: other.Entity(), toRecords: other.records != "", fromRecords: b.q.Entity() != ""}
	if !j.toRecords {
		j.entity = rowsOf(spec.From)
		if b.onlyCards {
			j.entity += " on the board"
		}
		b.shapes[j.entity] = other
	}
	for _, here := range slices.Sorted(maps.Keys(spec.On)) {
		b.joinOn(j, key+blueprint.Pointer("on", here), here)
	}
	f := &field{Field: Field{Name: spec.As, Type: blueprint.RefTo(j.entity)}, via: other.records}
	if spec.Many {
		f.Type = blueprint.ListOf(f.Type)
	}
	if names := other.names(); other.Entity() == "" && len(names) > 0 {
		f.needs = other.field(names[0]).needs // what such a row shows as
	}
	b.q.needs = b.q.needs.with(other.needs)
	b.q.lineage.joined = slices.Concat(b.q.lineage.joined, other.lineage.covers, other.lineage.joined)
	b.joins[key] = j
	b.define(key+"/as", f)
	b.then(j.run)
}

func (b *builder) joinOn(j *join, key, source string) {
	here, there := b.needed(b.lazy(key, source)), b.needed(b.expr(b.path+"/"+key, j.other, j.On[source]))
	if here == nil || there == nil {
		return
	}
	b.auditNamesakes(b.path+"/"+key, b.soFar(), here, nil)
	b.auditNamesakes(b.path+"/"+key, j.other, there, nil)
	t, ok := expr.Common(here.Type, there.Type, blueprint.Date)
	switch {
	case here.Type.Kind == blueprint.KindList || there.Type.Kind == blueprint.KindList:
		b.problem(key, "a list cannot be a key", "expand it in an earlier query")
	case !ok:
		b.problem(key, fmt.Sprintf("%s is %s, but %s is %s", here.Name, expr.Describe(here.Type), there.Name, expr.Describe(there.Type)),
			"match a reference with self, the row's own record, or match ids, as in {\"id\": \"task.id\"}")
	}
	j.here, j.there, j.types = append(j.here, here), append(j.there, there), append(j.types, t)
}

func (j *join) run(r *Run, in *relation) *relation {
	matches, groupOf := j.match(r, in)
	if j.Required {
		found := make(table.Bools, len(groupOf))
		for row, group := range groupOf {
			found[row] = table.TruthOf(matches.Size(int(group)) > 0)
		}
		kept := table.All(len(found)).Where(found)
		in, groupOf = r.take(in, kept), table.Gather(groupOf, kept.Rows(), 0)
	}
	if j.Many {
		r.machine.Keep(expr.Cells(matches) + len(groupOf))
		return in.with(j.As, func(rows table.Selection) table.Column {
			return r.machine.Take(matches, table.Only(groupOf).Narrow(rows).Rows())
		})
	}
	total := 0
	for _, group := range groupOf {
		total += max(matches.Size(int(group)), 1)
	}
	checkRows(total, "the join")
	items := matches.Items.(table.Refs).Rows
	rows, matched := make([]int32, 0, total), make([]int32, 0, total)
	for row, group := range groupOf {
		matched = append(matched, items[matches.Offsets[group]:matches.Offsets[group+1]]...)
		if len(matched) == len(rows) {
			matched = append(matched, table.NoRow)
		}
		for len(rows) < len(matched) {
			rows = append(rows, int32(row))
		}
	}
	return r.attach(r.take(in, table.Only(rows)), j.As, table.Refs{Entity: j.entity, Rows: matched})
}

// match gives a list of the other table's rows for each key, and the key of each row here.
// Rows there with a missing key are left out, so missing keys never join.
func (j *join) match(r *Run, in *relation) (matches table.Lists, groupOf []int32) {
	other := r.rows(j.other)
	there, keyed := r.evalAll(j.there, other), table.All(other.len())
	for _, column := range there {
		keyed = keyed.Narrow(expr.Present(keyed.Of(column)))
	}
	keys := r.evalAll(j.here, in)
	for i, t := range j.types {
		keys[i] = r.machine.Concat(r.machine.Convert(keys[i], t), r.machine.Convert(keyed.Of(there[i]), t))
	}
	groups := r.machine.Group(in.len()+keyed.Len(), keys...)
	matches = expr.Members(groups.Of[in.len():], len(groups.First))
	rows := keyed.Narrow(table.Only(matches.Items.(table.Refs).Rows))
	if j.toRecords {
		matches.Items = other.Column(Self, rows)
	} else {
		matches.Items = table.Refs{Entity: j.entity, Rows: rows.Rows()}
	}
	return matches, groups.Of[:in.len()]
}
