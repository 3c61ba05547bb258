package widget

import (
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
)

// groupPrefix keeps a group's key apart from those of rows in WidgetState.Toggled.
const groupPrefix = "group:"

// Group heads the next Shown of a widget's rows. Count and Totals cover the whole group, on any page.
type Group struct {
	Key    string   `json:"key"`
	Value  any      `json:"value"`
	Label  string   `json:"label,omitempty"`
	Count  int      `json:"count"`
	Shown  int      `json:"shown"`
	Closed bool     `json:"closed,omitempty"`
	Totals view.Row `json:"totals,omitempty"`
}

// grouping heads a listing's rows by one field.
type grouping struct {
	field   *Field // on the rows; a list puts a row in one group for each item
	down    bool
	grouped *query.Query
	key     *Field // on the groups
	sheet   *Sheet
	totals  *totals
}

func (b *Builder) grouping(totals *totals) *grouping {
	source, down := strings.CutPrefix(b.Spec.Group, "-")
	field := b.Field("group", source)
	if field == nil {
		return nil
	}
	over := b.Over(b.Derive("group", blueprint.Query{Group: []string{source}, Aggregate: totals.aggregates}))
	if over.Query == nil {
		return nil
	}
	key := over.Field("group", source)
	return &grouping{field, down, over.Query, key, over.Plain(append(totals.figures(over), key)...), totals}
}

// groupName writes the value that some rows were grouped by, for where a title or a field's name must be text.
func groupName(key view.Field, v any) string {
	text := value.Text(v)
	if text == "" {
		return key.Missing()
	}
	return value.Period(text, blueprint.Unit(key.Unit))
}

// rowField is what a row must hold so that an export shows its group.
func (g *grouping) rowField() *Field {
	if g == nil {
		return nil
	}
	return g.field
}

// of gives the groups in order, each with the positions of its rows.
func (g *grouping) of(c *Context, rows *query.Rows) ([]Group, [][]int32, error) {
	heads, err := g.heads(c, rows)
	if err != nil {
		return nil, nil, err
	}
	positions, err := g.positions(c, rows)
	if err != nil {
		return nil, nil, err
	}
	groups, members := make([]Group, len(heads.Rows)), make([][]int32, len(heads.Rows))
	for i, head := range heads.Rows {
		mark := heads.Marks[i]
		members[i] = positions[value.Key(head[g.key.Name])]
		groups[i] = Group{
			Key: groupPrefix + mark.Key, Value: head[g.key.Name], Label: mark.Labels[g.key.Name],
			Count: len(members[i]), Totals: g.totals.byColumn(head),
			Closed: c.Limit == 0 && slices.Contains(c.State.Toggled, groupPrefix+mark.Key),
		}
	}
	return groups, members, nil
}

func (g *grouping) heads(c *Context, rows *query.Rows) (heads view.Widget, err error) {
	grouped, err := rows.Apply(g.grouped)
	if err != nil {
		return heads, err
	}
	if c.State.Sort == "-"+g.field.Name || g.down && c.State.Sort != g.field.Name {
		grouped, err = grouped.Sort(query.Order{By: g.key.Expr, Down: true})
		if err != nil {
			return heads, err
		}
	}
	err = g.sheet.Fill(c, grouped, &heads)
	return heads, err
}

func (g *grouping) positions(c *Context, rows *query.Rows) (map[string][]int32, error) {
	column, members, err := rows.Partition(g.field.Expr)
	if err != nil {
		return nil, err
	}
	values, err := c.Values(column)
	positions := map[string][]int32{}
	for i, v := range values {
		key := value.Key(v)
		if shared := positions[key]; shared != nil { // a deleted record and the one that was given its id
			members[i] = slices.Compact(slices.Sorted(slices.Values(append(members[i], shared...))))
		}
		positions[key] = members[i]
	}
	return positions, err
}
