package widget

import (
	"cmp"

	"graft/blueprint"
	"graft/engine/view"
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
		lane, page := bd.turn(c, group, members[i])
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

// turn gives a lane without its rows, and the viewer's page of its members.
func (bd *board) turn(c *Context, group Group, members []int32) (Lane, []int32) {
	lane := Lane{Key: group.Key, Value: group.Value, Label: group.Label, Count: len(members), Totals: group.Totals, Rows: []int{}}
	if c.Limit != 0 {
		return lane, members
	}
	inLane := Context{State: view.WidgetState{Offset: c.State.Offsets[lane.Key]}}
	offset, count := inLane.page(len(members), bd.pageSize, &view.Widget{})
	lane.Offset, lane.PageSize = offset, bd.pageSize
	return lane, members[offset : offset+count]
}
