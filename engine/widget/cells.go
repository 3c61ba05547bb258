package widget

import (
	"fmt"

	"graft/engine/expr"
	"graft/engine/markdown"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// cells reads the values of some rows. What both identifies a row and is shown in it is read once.
type cells struct {
	*Context
	rows *query.Rows
	read map[string]readCells // by source
}

type readCells struct {
	column table.Column
	values []any
}

func (c *Context) cellsOf(rows *query.Rows) *cells {
	return &cells{Context: c, rows: rows, read: map[string]readCells{}}
}

func (c *cells) of(e *query.Expr) (table.Column, []any, error) {
	if known, ok := c.read[e.Name]; ok {
		return known.column, known.values, nil
	}
	column, err := c.rows.Eval(e)
	if err != nil {
		return nil, nil, err
	}
	if err := c.Run.Show(expr.Shown{Cells: expr.Cells(column) - column.Len()}); err != nil {
		return nil, nil, err
	}
	values, err := c.Values(column)
	if err != nil {
		return nil, nil, err
	}
	return column, values, c.Run.Show(expr.Shown{Bytes: value.Bytes(values)})
}

// keep is of for values that may be asked for again.
func (c *cells) keep(e *query.Expr) ([]any, error) {
	column, values, err := c.of(e)
	if err == nil {
		c.read[e.Name] = readCells{column, values}
	}
	return values, err
}

// fill writes the field's value into each row, and what belongs to that value into the row's mark.
func (f *Field) fill(cells *cells, out *view.Widget) error {
	column, values, err := cells.of(f.Expr)
	if err != nil {
		return err
	}
	for i, v := range values {
		out.Rows[i][f.Name] = v
	}
	if err := f.markTones(cells.rows, out.Marks); err != nil {
		return err
	}
	if err := f.markRich(cells.Context, values, out.Marks); err != nil {
		return err
	}
	if err := f.markNamesakes(cells.Context, column, values, out.Marks); err != nil {
		return err
	}
	return f.markLinks(cells.Context, cells.rows, column, out.Marks)
}

func (f *Field) markTones(rows *query.Rows, marks []view.Mark) error {
	if len(f.tones) == 0 {
		return nil
	}
	tones, err := f.tones.of(rows)
	for i, tone := range tones {
		note(&marks[i].Tones, f.Name, tone)
	}
	return err
}

func (f *Field) markRich(c *Context, values []any, marks []view.Mark) error {
	if f.Format != markdownFormat {
		return nil
	}
	// A link in text that the blueprint put together could carry data elsewhere.
	options := markdown.Options{Links: f.Expr.Origin != table.FieldName{}}
	for i, v := range values {
		if text := value.Text(v); text != "" {
			if marks[i].Rich == nil {
				marks[i].Rich = map[string][]view.Node{}
			}
			marks[i].Rich[f.Name] = markdown.Parse(text, options)
			if err := c.Run.Show(expr.Shown{Cells: countNodes(marks[i].Rich[f.Name])}); err != nil {
				return err
			}
		}
	}
	return nil
}

func countNodes(nodes []view.Node) int {
	count := len(nodes)
	for _, node := range nodes {
		count += countNodes(node.Children)
	}
	return count
}

func (f *Field) markNamesakes(c *Context, column table.Column, values []any, marks []view.Mark) error {
	if f.namesakes == nil {
		return nil
	}
	labels, err := f.namesakes.Labels(c.Reader, column.(table.Refs), values)
	for i, label := range labels {
		note(&marks[i].Labels, f.Name, label)
	}
	return err
}

func (f *Field) markLinks(c *Context, rows *query.Rows, column table.Column, marks []view.Mark) (err error) {
	if f.record != nil {
		column, err = rows.Eval(f.record)
		if err != nil {
			return err
		}
	}
	if lists, isList := column.(table.Lists); isList {
		links, err := f.links(c, lists.Items)
		for i := range marks {
			first, end := int(lists.Offsets[i]), min(int(lists.Offsets[i+1]), links.Len())
			for n := range end - first {
				note(&marks[i].Links, fmt.Sprintf("%s/%d", f.Name, n), value.Word(links, first+n))
			}
		}
		return err
	}
	links, err := f.links(c, column)
	for i := range links.Len() {
		note(&marks[i].Links, f.Name, value.Word(links, i))
	}
	return err
}

// links gives the address that each value leads to, or no rows when values of this kind lead nowhere.
func (f *Field) links(c *Context, column table.Column) (table.Texts, error) {
	if texts, isText := column.(table.Texts); isText && f.isAddress {
		return texts, nil
	}
	refs, isRef := column.(table.Refs)
	if !isRef {
		return table.Texts{}, nil
	}
	records, err := c.Run.Describe(refs)
	return records.Links, err
}

// note keeps a value that is not empty in a map that is made when first needed.
func note[V comparable](notes *map[string]V, key string, v V) {
	var empty V
	if v == empty {
		return
	}
	if *notes == nil {
		*notes = map[string]V{}
	}
	(*notes)[key] = v
}
