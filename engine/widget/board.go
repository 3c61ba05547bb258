package widget

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

var boardKind = Kind{
	Name: "board",
	Doc:  "Cards in lanes by a field, empty lanes too. columns are details; a column's total heads each lane.",
	Keys: []Key{
		queryKey,
		{Name: "lane", Doc: "The field whose values are the lanes, in its own order. Empty lanes are kept.", Required: true},
		labelKey,
		{Name: "columns", Doc: "[{field, label?, format?, total?, tones?}]: details on each card. A total covers its whole lane."},
		{Name: "page_size", Doc: "Cards on a page of each lane. Default: 10."},
		tonesKey, dragActionsKey, emptyKey,
	},
	Example: `{"id": "flow", "type": "board", "query": "open_tasks", "lane": "owner", "columns": [{"field": "due"}, {"field": "score", "total": "sum"}], "actions": [{"type": "reassign"}]}`,
	Compile: compileBoard,
}

const cardsALane = 10

// BoardBody is the body of a board.
type BoardBody struct {
	Face Face `json:"face"`
	// Field is the rows' field that decides the lane, and LaneField describes the lanes' own values.
	Field       string     `json:"field"`
	LaneField   view.Field `json:"lane_field"`
	Lanes       []Lane     `json:"lanes"`
	TotalFields []Total    `json:"total_fields,omitempty"`
}

// Lane is one column of a board. Count and Totals cover all its cards, on any page.
type Lane struct {
	Key    string   `json:"key"`
	Value  any      `json:"value"`
	Label  string   `json:"label,omitempty"`
	Count  int      `json:"count"`
	Totals view.Row `json:"totals,omitempty"`
	// Rows holds the positions, among the widget's rows, of the lane's cards from Offset on.
	Rows     []int `json:"rows"`
	Offset   int   `json:"offset,omitempty"`
	PageSize int   `json:"page_size,omitempty"`
}

type board struct {
	face     Face
	sheet    *Sheet
	lanes    *lanes
	pageSize int
}

func compileBoard(b *Builder) Evaluator {
	lane := b.Field("lane", b.Spec.Lane,
		blueprint.KindText, blueprint.KindRef, blueprint.KindDate, blueprint.KindNumber, blueprint.KindBool, blueprint.KindList)
	face, fields := b.face(lane)
	sheet := b.Sheet(fields...)
	sheet.nameWith(face.Label)
	sheet.nameWith(b.Spec.Lane)
	return (&board{face, sheet, b.lanes(lane, sheet), cmp.Or(b.Spec.PageSize, cardsALane)}).evaluate
}

func (bd *board) evaluate(c *Context, out *view.Widget) error {
	rows, err := bd.sheet.Search(c, c.Rows)
	if err != nil {
		return err
	}
	groups, members, err := bd.lanes.of(c, rows)
	if err != nil {
		return err
	}
	body := BoardBody{
		Face: bd.face, Field: bd.lanes.field.Name, LaneField: bd.lanes.key.Field, Lanes: []Lane{}, TotalFields: bd.lanes.totals.fields,
	}
	shown, places := []int32{}, map[int32]int{}
	for i, group := range groups {
		lane, page := bd.lanePage(c, group, members[i])
		for _, row := range page {
			if _, placed := places[row]; !placed {
				places[row], shown = len(shown), append(shown, row)
			}
			lane.Rows = append(lane.Rows, places[row])
		}
		body.Lanes = append(body.Lanes, lane)
	}
	if c.Limit > 0 {
		return bd.sheet.FillPage(c, rows.Take(shown), 0, out)
	}
	err = bd.sheet.Fill(c, rows.Take(shown), out)
	out.Body, out.Total = body, rows.Len()
	return err
}

// lanePage gives a lane without its rows, and the viewer's page of its members.
func (bd *board) lanePage(c *Context, group Group, members []int32) (Lane, []int32) {
	lane := Lane{Key: group.Key, Value: group.Value, Label: group.Label, Count: len(members), Totals: group.Totals, Rows: []int{}}
	if c.Limit != 0 {
		return lane, members
	}
	inLane := Context{State: view.WidgetState{Offset: c.State.Offsets[lane.Key]}}
	offset, count := inLane.page(len(members), bd.pageSize, &view.Widget{})
	lane.Offset, lane.PageSize = offset, bd.pageSize
	return lane, members[offset : offset+count]
}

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
