package query

import (
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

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
	key := scopedName{name, scope, c.onlyCards}
	if q, ok := c.entities[key]; ok {
		return q
	}
	shape := c.shape(name)
	q := &Query{fields: shape.fields, needs: needRecords(name), records: name}
	c.entities[key] = q
	declared, _ := c.catalog.Entity(name)
	stored, _ := c.catalog.Stored(name)
	member := c.membership(q, declared, scope)
	q.input = func(r *Run) *relation { return r.where(r.existing(stored.Name), member.parts(r.input.Page)) }
	if stored.Recorded != nil {
		q.lineage.covers = []coverage{{recorded: stored.Recorded, member: member}}
	}
	q.lineage.pageKeys = slices.Sorted(maps.Keys(member.within))
	if c.keepsRunning(q, member.always) {
		q.lineage.running = name
	}
	if c.onlyCards && stored.Name == c.catalog.Cards.Entity {
		c.keepCards(q)
	}
	if stored.Owned != nil {
		c.own(q, stored, scope, member)
	}
	return q
}

// existing gives an entity's records, without those that only history refers to.
func (r *Run) existing(entity string) *relation {
	all, stored := r.rows(r.program.shapes[entity]), r.table(entity)
	if stored.Former == 0 {
		return all
	}
	return r.take(all, table.Only(table.Sequence(stored.Len-stored.Former)))
}

func (c *Compiler) membership(q *Query, entity *blueprint.Entity, scope blueprint.Scope) membership {
	parts := func(source string) []*expr.Node {
		e := c.catalogExpr(q, source)
		if e == nil {
			return nil
		}
		q.needs = q.needs.with(needs{fields: e.value.needs.fields})
		return e.node.Parts()
	}
	stored, _ := c.catalog.Stored(entity.Name)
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
