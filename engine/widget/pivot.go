package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
)

var pivotKind = Kind{
	Name: "pivot",
	Doc:  "A cross table with totals. It groups the rows itself, so give it ungrouped ones. Its tones read a cell's figure as value.",
	Keys: []Key{
		queryKey,
		{Name: "row", Doc: "The field that runs down.", Required: true},
		{Name: "column", Doc: "The field that runs across.", Required: true},
		{Name: "value", Doc: "The field to aggregate. Without it, rows are counted."},
		{Name: "op", Doc: "How 'value' is aggregated: 'sum', 'count', 'avg', 'min', 'max', 'median' or 'distinct'. Default: 'sum'."},
		{Name: "format", Doc: "How to write the figures."},
		{Name: "tones", Doc: "[{when, tone}]: colours each cell by the first rule that holds. A condition reads the cell's figure as 'value', and the fields in 'row' and 'column'."},
		pageSizeKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "grid", "type": "pivot", "query": "open_tasks", "row": "owner", "column": "stage", "value": "score"}`,
	Compile: compilePivot,
}

// pivotFigure is the field that holds the figure of each cut.
const pivotFigure = "pivot_figure"

var pivotOps = []string{"count", "sum", "avg", "min", "max", "median", "distinct"}

// PivotBody is the body of a pivot. Its fields are the row heading, one for each of Columns, and the row's total.
type PivotBody struct {
	ColumnField view.Field    `json:"column_field"`
	Columns     []PivotColumn `json:"columns"`
	Totals      view.Row      `json:"totals"`
}

// PivotColumn is one value of the field that runs across a pivot.
type PivotColumn struct {
	Key   string `json:"key"`
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
}

type pivot struct {
	cells, down, across, corner *cut
	pageSize                    int
	ofNothing                   any
	// toned is the cells with the empty ones too, and its sheet holds the tones. It is nil if there are none.
	toned *cut
}

// cut is the rows grouped by some of a pivot's two fields. Its sheet holds those keys, then the figure.
type cut struct {
	query        *query.Query
	names, sheet *Sheet
}

func compilePivot(b *Builder) Evaluator {
	spec := b.Spec
	before := len(*b.Problems)
	b.Field("row", spec.Row)
	b.Field("column", spec.Column)
	b.Field("value", spec.Value)
	aggregate := b.pivotAggregate()
	p := &pivot{pageSize: spec.PageSize}
	if len(*b.Problems) == before {
		p.cut(b, aggregate)
	}
	if len(*b.Problems) == before && len(spec.Tones) > 0 {
		p.toned = b.pivotTones(aggregate, p.cells)
	}
	if slices.Contains([]string{"count", "sum", "distinct"}, aggregate.Op) {
		p.ofNothing = 0.0
	}
	b.drillInto([]string{spec.Value}, p.behind)
	return p.evaluate
}

func (b *Builder) pivotAggregate() blueprint.Aggregate {
	op := cmp.Or(b.Spec.Op, "sum")
	switch {
	case !slices.Contains(pivotOps, op):
		b.Problem("op", fmt.Sprintf("unknown op %q", op), blueprint.Suggest(op, pivotOps))
	case b.Spec.Value != "":
	case b.Spec.Op == "" || op == "count":
		op = "count"
	default:
		b.Problem("value", op+" needs a value", "name the field to aggregate")
	}
	if b.Spec.Row == b.Spec.Column {
		b.Problem("column", "row and column are the same field", "for one field, group it in a query and use a table")
	}
	return blueprint.Aggregate{As: pivotFigure, Op: op, Field: b.Spec.Value}
}

// cut stops at the first cut with a problem, since the later ones would repeat it.
func (p *pivot) cut(b *Builder, aggregate blueprint.Aggregate) {
	before := len(*b.Problems)
	by := func(key string, group ...string) *cut {
		if len(*b.Problems) > before {
			return nil
		}
		over := b.Over(b.Derive(key, blueprint.Query{Group: group, Aggregate: []blueprint.Aggregate{aggregate}}))
		if over.Query == nil {
			return nil
		}
		names, figure := over.groupNames(), over.Field(key, pivotFigure)
		b.Format("format", b.Spec.Format, figure)
		return &cut{over.Query, names, over.Plain(append(slices.Clone(names.Fields), figure)...)}
	}
	p.corner, p.down, p.across = by("value"), by("row", b.Spec.Row), by("column", b.Spec.Column)
	p.cells = by("column", b.Spec.Row, b.Spec.Column)
}

// pivotTones lets a rule call the figure value, or by the name of the field that it is made from.
func (b *Builder) pivotTones(aggregate blueprint.Aggregate, cells *cut) *cut {
	keys := []string{b.Spec.Row, b.Spec.Column}
	fills := !slices.ContainsFunc(cells.names.Fields, func(f *Field) bool { return f.Expr.Type.Kind == blueprint.KindTime })
	over := b.Over(b.Derive("tones", blueprint.Query{Group: keys, Aggregate: []blueprint.Aggregate{aggregate}, Fill: fills}))
	var names []blueprint.Compute
	for _, name := range []string{"value", b.Spec.Value} {
		if pathPattern.MatchString(name) && !strings.Contains(name, ".") && name != query.Self && !slices.Contains(keys, name) {
			names = append(names, blueprint.Compute{As: name, Expr: pivotFigure})
		}
	}
	over = over.Over(over.Derive("tones", blueprint.Query{Compute: names}))
	sheet := over.Plain()
	sheet.tones = over.toneRules("tones", b.Spec.Tones)
	return &cut{query: over.Query, sheet: sheet}
}

// markTones colours the cells of a pivot that is laid out.
func (p *pivot) markTones(c *Context, out *view.Widget) error {
	rows, err := c.Run.Rows(p.toned.query)
	if err != nil {
		return err
	}
	keys, err := p.toned.sheet.Keys(c, rows)
	if err != nil {
		return err
	}
	tones, err := p.toned.sheet.tones.of(rows)
	byKey := map[string]view.Tone{}
	for i, tone := range tones {
		byKey[keys[i]] = tone
	}
	for row, mark := range out.Marks {
		for i, column := range out.Body.(PivotBody).Columns {
			note(&out.Marks[row].Tones, out.Fields[1+i].Name, byKey[mark.Key+","+column.Key])
		}
	}
	return err
}

func (p *pivot) evaluate(c *Context, out *view.Widget) error {
	var across, cells, corner view.Widget
	if err := cmp.Or(p.across.fill(c, &across), p.corner.fill(c, &corner)); err != nil {
		return err
	}
	if across.Total > MaxPivotColumns {
		return fmt.Errorf("%q has %d values, and a pivot has at most %d columns; swap row and column, or narrow the rows",
			across.Fields[0].Name, across.Total, MaxPivotColumns)
	}
	down, err := c.Run.Rows(p.down.query)
	if err != nil {
		return err
	}
	if err := cmp.Or(p.down.sheet.FillPage(c, down, p.pageSize, out), p.cells.fill(c, &cells)); err != nil {
		return err
	}
	p.layOut(out, &across, &cells, corner.Rows[0][pivotFigure])
	if p.toned == nil {
		return nil
	}
	return p.markTones(c, out)
}

func (cut *cut) fill(c *Context, out *view.Widget) error {
	rows, err := c.Run.Rows(cut.query)
	if err != nil {
		return err
	}
	return cut.sheet.Fill(c, rows, out)
}

// layOut widens the rows that run down with a field for each value that runs across, and one for the total.
func (p *pivot) layOut(out, across, cells *view.Widget, grandTotal any) {
	figures := map[string]any{}
	for i, mark := range cells.Marks {
		figures[mark.Key] = cells.Rows[i][pivotFigure]
	}
	figure, key := out.Fields[1], across.Fields[0]
	body := PivotBody{ColumnField: key, Columns: []PivotColumn{}, Totals: view.Row{}}
	out.Fields = out.Fields[:1]
	total := addField(out, figure, "total", "Total")
	for i, mark := range across.Marks {
		column := PivotColumn{Key: mark.Key, Value: across.Rows[i][key.Name], Label: mark.Labels[key.Name]}
		label := cmp.Or(column.Label, groupName(key, column.Value))
		name := addField(out, figure, label, label)
		body.Columns, body.Totals[name] = append(body.Columns, column), across.Rows[i][pivotFigure]
		for row := range out.Rows {
			out.Rows[row][name] = nil
			if body.Totals[name] != nil && out.Rows[row][pivotFigure] != nil { // else history does not know the period
				out.Rows[row][name] = p.ofNothing
			}
			if cell, occurs := figures[out.Marks[row].Key+","+mark.Key]; occurs {
				out.Rows[row][name] = cell
			}
		}
	}
	for _, row := range out.Rows {
		row[total] = row[pivotFigure]
		delete(row, pivotFigure)
	}
	out.Fields = slices.Concat(out.Fields[:1], out.Fields[2:], out.Fields[1:2])
	body.Totals[total], out.Body = grandTotal, body
}

// addField adds a field like another, under the name asked for or the nearest that is free.
func addField(out *view.Widget, like view.Field, name, label string) string {
	like.Name, like.Label = name, label
	taken := func(field view.Field) bool { return field.Name == like.Name }
	for n := 2; like.Name == pivotFigure || slices.ContainsFunc(out.Fields, taken); n++ {
		like.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	out.Fields = append(out.Fields, like)
	return like.Name
}

// behind takes the keys of a row and a column; an empty one stands for the total.
func (p *pivot) behind(c *Context, _ string, keys []string) (*query.Rows, string, error) {
	if len(keys) != 2 {
		return nil, "", errFigureGone
	}
	cut, key := p.cells, strings.Join(keys, ",")
	switch {
	case keys[0] == "" && keys[1] == "":
		cut, key = p.corner, anyRow
	case keys[0] == "":
		cut, key = p.across, keys[1]
	case keys[1] == "":
		cut, key = p.down, keys[0]
	}
	groups, err := c.Run.Rows(cut.query)
	if err != nil {
		return nil, "", err
	}
	return cut.names.behind(c, groups, pivotFigure, []string{key})
}
