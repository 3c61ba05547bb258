package query

import (
	"fmt"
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
		if !c.isPast(name) || timeless(c.catalog.History, declared.Name) {
			q.fields = append(q.fields, c.catalogField(q, stored, declared))
		}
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
	f.Recorded = declared.Recorded
	// Somebody did whatever history tells of. The typed forms of a change's values, which are Recorded, can be nobody.
	f.Unknown = stored.Recorded != nil && !declared.Recorded && declared.Type.Kind == blueprint.KindRef && declared.Type.Entity == c.catalog.People
	if stored.Recorded != nil && slices.Contains(stored.Recorded.Times, declared.Name) {
		f.timing = during
	}
	if declared.Expr != "" {
		f.pending = func() {
			f.derived = c.catalogExpr(q, declared.Expr)
			if f.derived != nil {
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
	isPage = isPage || (from.Recorded != nil || c.isPast(from.Name)) && to.Name == c.catalog.History.Of // the connector widens the page if one has moved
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
