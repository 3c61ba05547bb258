package widget

import (
	"fmt"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
)

// Children holds the records that a table's rows open to show.
type Children struct {
	Label  string       `json:"label"`
	Open   bool         `json:"open,omitempty"`
	Fields []view.Field `json:"fields"`
	// Of runs beside the table's rows.
	Of []ChildRows `json:"of"`
}

// ChildRows is the children of one row. Total counts them all.
type ChildRows struct {
	Rows  []view.Row  `json:"rows"`
	Marks []view.Mark `json:"marks"`
	Total int         `json:"total"`
}

// children are the records that a table's rows open to show.
type children struct {
	list  *Field
	sheet *Sheet
	open  bool
}

func (b *Builder) children() *children {
	spec := b.Spec.Children
	if spec == nil {
		return nil
	}
	b.refuseTotals("children/columns", spec.Columns)
	list := b.Field("children/field", spec.Field, blueprint.KindList)
	if list == nil {
		return nil
	}
	if item := list.Expr.Type.Item; item.Kind != blueprint.KindRef {
		b.Problem("children/field", fmt.Sprintf("%q is %s, not a list of records", spec.Field, list.Expr.Type), "show it as a column")
		return nil
	}
	over := b.Over(b.Compiler.Referred(list.Expr.Type.Item.Entity))
	columns := over.Columns("children/columns", spec.Columns)
	if len(spec.Columns) == 0 {
		columns = over.brief(nil)
	}
	return &children{list, over.Plain(columns...), spec.Open}
}

// rowField is what a row must hold so that search and export cover its children.
func (ch *children) rowField() *Field {
	if ch == nil {
		return nil
	}
	return ch.list
}

func (ch *children) fill(c *Context, parents *query.Rows, body *TableBody) error {
	if ch == nil {
		return nil
	}
	column, err := parents.Eval(ch.list.Expr)
	if err != nil {
		return err
	}
	lists, room := column.(table.Lists), MaxChildren
	if c.Limit < 0 {
		room = lists.Items.Len()
	}
	records, err := c.Run.Referred(table.Take(lists.Items, firstItems(lists, room)).(table.Refs))
	if err != nil {
		return err
	}
	var all view.Widget
	if err := ch.sheet.Fill(c, records, &all); err != nil {
		return err
	}
	body.Children = &Children{Label: ch.list.Label, Open: ch.open, Fields: all.Fields, Of: make([]ChildRows, lists.Len())}
	for i := range body.Children.Of {
		total := int(lists.Offsets[i+1] - lists.Offsets[i])
		shown := min(total, room)
		body.Children.Of[i] = ChildRows{Rows: all.Rows[:shown], Marks: all.Marks[:shown], Total: total}
		all.Rows, all.Marks = all.Rows[shown:], all.Marks[shown:]
	}
	return nil
}

// onScreen gives each row the texts of its children's cells.
func (ch *children) onScreen(c *Context, parents *query.Rows) ([]table.Column, error) {
	column, err := parents.Eval(ch.list.Expr)
	if err != nil {
		return nil, err
	}
	lists := column.(table.Lists)
	records, err := c.Run.Referred(lists.Items.(table.Refs))
	if err != nil {
		return nil, err
	}
	var columns []table.Column
	for _, f := range ch.sheet.Fields {
		texts, err := f.onScreen(c, records)
		if err != nil {
			return nil, err
		}
		columns = append(columns, withinLists(lists, texts)...)
	}
	return columns, nil
}

// firstItems lists the positions of the items that each list shows.
func firstItems(lists table.Lists, room int) []int32 {
	var items []int32
	for i := range lists.Len() {
		for item := lists.Offsets[i]; item < min(lists.Offsets[i+1], lists.Offsets[i]+int32(room)); item++ {
			items = append(items, item)
		}
	}
	return items
}
