package query

import (
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// shape gives the fields of an entity's records, or of the rows that a join points to.
// A subset has a shape of its own, so that what is read through it is listed under its name.
func (c *Compiler) shape(name string) *Query {
	if q, ok := c.shapes[name]; ok {
		return q
	}
	stored, ok := c.catalog.Stored(name)
	if !ok {
		return &Query{}
	}
	q := &Query{needs: needReferred(name), records: name, input: func(r *Run) *relation { return r.stored(stored) }}
	c.shapes[name] = q
	for _, declared := range stored.Fields {
		q.fields = append(q.fields, c.catalogField(q, stored, declared))
	}
	self := &field{Field: Field{Name: Self, Type: blueprint.RefTo(stored.Name)}, hidden: true, needs: q.needs, via: name}
	q.fields = append(q.fields, self)
	for _, f := range q.fields {
		q.field(f.Name) // nothing may be left to compile once goroutines share the shape
	}
	return q
}

func (c *Compiler) catalogField(q *Query, stored *blueprint.Entity, declared blueprint.Field) *field {
	origin := table.FieldName{Entity: stored.Name, Field: declared.Name}
	f := &field{
		Field:  Field{Name: declared.Name, Label: declared.Label, Format: declared.Format, Type: declared.Type, Origin: origin, OnDemand: declared.OnDemand},
		hidden: declared.Hidden,
	}
	if declared.Expr != "" {
		f.pending = func() {
			if f.derived = c.catalogExpr(q, declared.Expr); f.derived != nil {
				f.needs, f.OnDemand, f.costly = f.derived.value.needs, f.derived.OnDemand, f.derived.value.costly
			}
		}
		return f
	}
	f.needs = needField(q.records, declared.Name)
	f.known = func(r *Run) table.Column { return r.column(origin) }
	if target, ok := c.catalog.Entity(expr.ItemOf(declared.Type).Entity); ok {
		f.needs = f.needs.with(needReferred(target.Name)).with(needs{beyondPage: c.leavesPage(stored, declared.Name, target)})
	}
	return f
}

// leavesPage says whether a reference from a record in the page's scope may lead to one outside it.
// People, what belongs to a parent, and the two ends of an ownership come with the records that name them.
func (c *Compiler) leavesPage(from *blueprint.Entity, field string, to *blueprint.Entity) bool {
	_, isPage := from.Within[field]
	comesAlong := to.Name == c.catalog.People || to.Parent != "" || to.Owned != nil || from.Owned != nil && from.Owned.Back == field
	return len(to.Within) > 0 && !isPage && !comesAlong
}

func (c *Compiler) catalogExpr(over *Query, source string) *Expr {
	e, faults := c.compile(over, source)
	for _, fault := range faults {
		c.problems.Add("/app", fmt.Sprintf("the catalog of %s is faulty: %s", c.catalog.Title, fault.Message), fault.Hint)
	}
	return e
}

// showing is what it takes, beyond the stored id, naming and link fields, to show, sort and tell apart an entity's records.
func (c *Compiler) showing(name string) needs {
	stored, _ := c.catalog.Stored(name)
	var all needs
	for _, shown := range []string{stored.Naming, stored.Link, stored.Order, stored.Parent} {
		if f := c.shape(name).field(shown); f != nil && (f.derived != nil || shown == stored.Order || shown == stored.Parent) {
			all = all.with(f.needs)
		}
	}
	return all
}

// membership is what makes a record one of an entity's rows.
type membership struct {
	always []*expr.Node
	within map[string][]*expr.Node // by page key
}

func (m membership) parts(page map[string]int64) []*expr.Node {
	parts := m.always
	for _, key := range slices.Sorted(maps.Keys(m.within)) {
		if _, known := page[key]; known {
			parts = slices.Concat(m.within[key], parts)
		}
	}
	return parts
}

// entity gives the table of an entity's records in a scope.
func (c *Compiler) entity(name string, scope blueprint.Scope) *Query {
	key := scopedName{name, scope}
	if q, ok := c.entities[key]; ok {
		return q
	}
	shape := c.shape(name)
	q := &Query{fields: shape.fields, needs: needRecords(name), records: name}
	c.entities[key] = q
	member := c.membership(q, scope)
	stored, _ := c.catalog.Stored(name)
	q.input = func(r *Run) *relation { return r.where(r.rows(c.shapes[stored.Name]), member.parts(r.input.Page)) }
	if stored.Owned != nil {
		c.own(q, stored, scope, member)
	}
	return q
}

func (c *Compiler) membership(q *Query, scope blueprint.Scope) membership {
	parts := func(source string) []*expr.Node {
		e := c.catalogExpr(q, source)
		if e == nil {
			return nil
		}
		q.needs = q.needs.with(needs{fields: e.value.needs.fields})
		return e.node.Parts()
	}
	entity, _ := c.catalog.Entity(q.records)
	stored, _ := c.catalog.Stored(q.records)
	member, within := membership{within: map[string][]*expr.Node{}}, entity.Within
	if entity.Subset != nil {
		member.always = parts(entity.Subset.Where)
	}
	if within == nil {
		within = stored.Within
	}
	if scope == blueprint.ScopeAll {
		q.needs = q.needs.with(needs{beyondPage: len(within) > 0})
		return member
	}
	for _, key := range slices.Sorted(maps.Keys(within)) {
		member.within[key] = parts(within[key])
	}
	return member
}

// own makes an entity's rows the items of its owners' lists, and narrows the owners before asking for those.
func (c *Compiler) own(q *Query, stored *blueprint.Entity, scope blueprint.Scope, member membership) {
	back, list := stored.Owned.Back, stored.Owned.List
	owners := c.entity(q.field(back).Type.Entity, scope)
	q.needs = q.needs.with(owners.needs).with(owners.field(list).needs)
	q.owned = func(r *Run, condition []*expr.Node) *relation {
		own := member.parts(r.input.Page)
		ofOwner := slices.DeleteFunc(slices.Concat(own, condition), func(part *expr.Node) bool {
			return reads(part, func(name string) bool { return name != back })
		})
		candidates := r.rows(owners)
		asOwner := candidates.with(back, func(rows table.Selection) table.Column { return candidates.Column(Self, rows) })
		items := r.where(asOwner, ofOwner).whole(list).(table.Lists).Items.(table.Refs)
		rows := slices.Compact(slices.Sorted(slices.Values(items.Rows)))
		return r.where(r.take(r.rows(c.shapes[stored.Name]), table.Only(rows)), own)
	}
	q.input = func(r *Run) *relation { return q.owned(r, nil) }
}
