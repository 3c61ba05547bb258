package widget

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// lanes is a grouping that keeps the empty groups which a card could move to.
type lanes struct {
	*grouping
	parent    *query.Expr // on the groups: what a lane belongs to, such as a column's project
	clearable bool        // a card may be moved to no lane
}

func (b *Builder) lanes(field *Field, sheet *Sheet) *lanes {
	totals := b.totals()
	if field == nil {
		return nil
	}
	over := b.Over(b.Derive("lane", blueprint.Query{Group: []string{field.Name}, Aggregate: totals.aggregates, Fill: true}))
	key := over.Field("lane", field.Name)
	if key == nil {
		return nil
	}
	l := &lanes{grouping: &grouping{
		field: field, grouped: over.Query, key: key, sheet: over.Plain(append(totals.figures(over), key)...), totals: totals,
	}}
	if entity, ok := b.Catalog.Stored(key.Expr.Type.Entity); ok && entity.Parent != "" {
		l.parent = over.try(field.Name + "." + entity.Parent)
	}
	shown, _ := sheet.field(field.Name)
	l.clearable = shown.Edit != nil && slices.ContainsFunc(sheet.actions, func(a *action) bool {
		return a.ID == shown.Edit.Action && slices.ContainsFunc(a.Asks, func(ask view.Ask) bool { return ask.Param == shown.Edit.Param && ask.Clearable })
	})
	return l
}

// of gives the lanes in order, each with the positions of its rows.
func (l *lanes) of(c *Context, rows *query.Rows) ([]Group, [][]int32, error) {
	unsorted := *c
	unsorted.State.Sort = ""
	groups, members, err := l.grouping.of(&unsorted, rows)
	if err != nil {
		return nil, nil, err
	}
	kept, err := l.worthShowing(c, rows, groups)
	if err != nil {
		return nil, nil, err
	}
	for i, lane := range kept {
		groups[i], members[i] = groups[lane], members[lane]
	}
	groups, members = groups[:len(kept)], members[:len(kept)]
	if l.clearable && !slices.ContainsFunc(groups, func(group Group) bool { return group.Value == nil }) {
		return append(groups, Group{Key: groupPrefix + value.Key(nil)}), append(members, nil), nil
	}
	return groups, members, nil
}

// worthShowing lists the lanes that hold cards and, while there is room, the empty ones that belong with them.
func (l *lanes) worthShowing(c *Context, rows *query.Rows, groups []Group) ([]int, error) {
	parents, err := l.parents(c, rows, len(groups))
	if err != nil {
		return nil, err
	}
	var held, related []int
	inUse := map[string]bool{}
	for i, group := range groups {
		if group.Count > 0 {
			held, inUse[parents[i]] = append(held, i), true
		}
	}
	for i := range groups {
		if inUse[parents[i]] {
			related = append(related, i)
		}
	}
	switch {
	case len(held) > MaxLanes:
		return nil, fmt.Errorf("%q has %d values, and a board has at most %d lanes; narrow the rows, or use a table with group", l.field.Name, len(held), MaxLanes)
	case len(related) > MaxLanes:
		return held, nil
	}
	return related, nil
}

func (l *lanes) parents(c *Context, rows *query.Rows, count int) ([]string, error) {
	if l.parent == nil {
		return make([]string, count), nil
	}
	grouped, err := rows.Apply(l.grouped)
	if err != nil {
		return nil, err
	}
	parents, err := c.Eval(grouped, l.parent)
	return xslices.Map(parents, value.Key), err
}
