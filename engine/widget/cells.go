package widget

import (
	"fmt"

	"graft/engine/markdown"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// fill writes the field's value into each row, and what belongs to that value into the row's mark.
func (f *Field) fill(c *Context, rows *query.Rows, out *view.Widget) error {
	column, err := rows.Eval(f.Expr)
	if err != nil {
		return err
	}
	values, err := c.Values(column)
	if err != nil {
		return err
	}
	tones, err := f.tones.of(rows)
	if err != nil {
		return err
	}
	for i, v := range values {
		out.Rows[i][f.Name] = v
		note(&out.Marks[i].Tones, f.Name, tones[i])
	}
	f.markRich(values, out.Marks)
	if err := f.markNamesakes(c, column, values, out.Marks); err != nil {
		return err
	}
	return f.markLinks(c, rows, column, out.Marks)
}

func (f *Field) markRich(values []any, marks []view.Mark) {
	if f.Format != markdownFormat {
		return
	}
	// A link in text that the blueprint put together could carry data elsewhere.
	options := markdown.Options{Links: f.Expr.Origin != table.FieldName{}}
	for i, v := range values {
		if text := value.Text(v); text != "" {
			if marks[i].Rich == nil {
				marks[i].Rich = map[string][]view.Node{}
			}
			marks[i].Rich[f.Name] = markdown.Parse(text, options)
		}
	}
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
		if column, err = rows.Eval(f.record); err != nil {
			return err
		}
	}
	if lists, isList := column.(table.Lists); isList {
		links, err := f.links(c, lists.Items)
		for i := range marks {
			for n, item := 0, int(lists.Offsets[i]); item < min(int(lists.Offsets[i+1]), links.Len()); n, item = n+1, item+1 {
				note(&marks[i].Links, fmt.Sprintf("%s/%d", f.Name, n), value.Word(links, item))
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
