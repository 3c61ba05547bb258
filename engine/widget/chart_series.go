package widget

import (
	"cmp"
	"fmt"
	"slices"

	"graft/engine/decimal"
	"graft/engine/query"
	"graft/engine/view"
	"graft/internal/xslices"
)

// addSeries gives the chart its series in the order of its legend: figures, then the target.
func (ch *chart) addSeries(c *Context, rows *query.Rows, out *view.Widget, a *axis, body *ChartBody) (err error) {
	var members [][]int
	body.Series, members, err = ch.split(c, rows, out)
	if err == nil && ch.panel != nil {
		members, err = ch.divide(c, rows, out, body, members)
	}
	if err != nil {
		return err
	}
	for i := range body.Series {
		if err := ch.fillCells(&body.Series[i], members[i], out, a); err != nil {
			return err
		}
	}
	if ch.target != nil {
		body.Series = append(body.Series, ch.targetSeries(out, a))
	}
	for i, series := range body.Series {
		body.Series[i].Off = slices.Contains(c.State.Toggled, series.Key)
	}
	return nil
}

// split gives the series without their cells, each with the positions of its rows.
func (ch *chart) split(c *Context, rows *query.Rows, out *view.Widget) (all []Series, members [][]int, err error) {
	if ch.by != nil {
		return ch.splitByField(c, rows, out)
	}
	every := make([]int, rows.Len())
	for i := range every {
		every[i] = i
	}
	for i, y := range ch.ys {
		series := Series{Key: y.Name, Role: Figures, Field: y.Field, Colour: i}
		if continued, isForecast := ch.forecasts[y.Name]; isForecast {
			series.Role = Forecast
			if at := slices.IndexFunc(ch.ys, named(continued)); at >= 0 {
				series.Colour = at
			}
		}
		all, members = append(all, series), append(members, every)
	}
	return all, members, nil
}

func (ch *chart) splitByField(c *Context, rows *query.Rows, out *view.Widget) ([]Series, [][]int, error) {
	keys, err := ch.by.identities(c, rows)
	if err != nil {
		return nil, nil, err
	}
	order, err := ch.valuesInOrder(c, rows, ch.by, ch.reversed)
	if err != nil {
		return nil, nil, err
	}
	if len(order) > MaxSeries {
		return nil, nil, fmt.Errorf("%q has %d values, and a chart has at most %d series; swap x and series, narrow the rows, or use a pivot",
			ch.by.Name, len(order), MaxSeries)
	}
	rowsOf := map[string][]int{}
	for row, key := range keys {
		rowsOf[key] = append(rowsOf[key], row)
	}
	all, members := make([]Series, len(order)), make([][]int, len(order))
	for i, key := range order {
		members[i] = rowsOf[key]
		first := members[i][0]
		all[i] = Series{
			Key: key, Role: Figures, Field: ch.ys[0].Field, Colour: i, Tone: sharedTone(out.Marks, members[i]),
			Value: out.Rows[first][ch.by.Name], Label: out.Marks[first].Labels[ch.by.Name],
		}
	}
	return all, members, nil
}

// valuesInOrder lists a field's different values. Those of groups are sorted, so that a series keeps its place when the figures change.
func (ch *chart) valuesInOrder(c *Context, rows *query.Rows, f *Field, down bool) (order []string, err error) {
	if ch.grouped || down {
		rows, err = rows.Sort(query.Order{By: f.Expr, Down: down})
		if err != nil {
			return nil, err
		}
	}
	keys, err := f.identities(c, rows)
	firsts, _ := distinct(keys)
	return xslices.Map(firsts, func(row int) string { return keys[row] }), err
}

func sharedTone(marks []view.Mark, rows []int) view.Tone {
	tone := marks[rows[0]].Tone
	if slices.ContainsFunc(rows, func(row int) bool { return marks[row].Tone != tone }) {
		return ""
	}
	return tone
}

func (ch *chart) fillCells(series *Series, rows []int, out *view.Widget, a *axis) error {
	series.Cells = make([]Cell, len(a.points))
	for _, row := range rows {
		cell := &series.Cells[a.pointOf[row]]
		if cell.Key != "" {
			return repeated(ch.spec, out.Rows[row][ch.x.Name])
		}
		*cell = Cell{Value: figure(out.Rows[row][series.Field.Name]), Key: out.Marks[row].Key, Tone: out.Marks[row].Tone}
	}
	if y, _ := ch.sheet.field(series.Field.Name); ch.drawing == asLines && ch.zeroWhenAbsent(y) {
		for i, cell := range series.Cells {
			if cell.Key == "" {
				series.Cells[i].Value = new(0.0)
			}
		}
	}
	return nil
}

// zeroWhenAbsent says that a point with no row is a known zero, which a line must not pass over.
func (ch *chart) zeroWhenAbsent(y *Field) bool {
	return ch.everyGroup && slices.Contains([]string{"count", "sum", "distinct"}, y.Expr.Op)
}

func (ch *chart) targetSeries(out *view.Widget, a *axis) Series {
	series := Series{Key: "target:", Role: Target, Field: ch.target.Field, Cells: make([]Cell, len(a.points))}
	for row, point := range a.pointOf {
		series.Cells[point].Value = cmp.Or(series.Cells[point].Value, figure(out.Rows[row][ch.target.Name]))
	}
	// A target that every row agrees on holds for the periods with no row too.
	if len(out.Rows) > 0 && !slices.ContainsFunc(out.Rows, func(row view.Row) bool { return row[ch.target.Name] != out.Rows[0][ch.target.Name] }) {
		series.Cells = slices.Repeat([]Cell{{Value: figure(out.Rows[0][ch.target.Name])}}, len(a.points))
	}
	return series
}

func figure(v any) *float64 {
	if n, isNumber := v.(float64); isNumber {
		return &n
	}
	return nil
}

// stack piles positive figures upward from zero and negative ones downward, apart in each panel.
func stack(body *ChartBody) {
	for i := range body.Points {
		above, below := make([]float64, len(body.Panels)+1), make([]float64, len(body.Panels)+1)
		for _, series := range body.Series {
			if series.Off || series.Role != Figures {
				continue
			}
			cell, pile := &series.Cells[i], &above[series.Panel]
			if cell.Value != nil && *cell.Value < 0 {
				pile = &below[series.Panel]
			}
			cell.Base = *pile
			if cell.Value != nil {
				*pile = decimal.Add(*pile, *cell.Value)
			}
			if cell.Value != nil && body.Panels == nil {
				body.Points[i].Total = new(decimal.Add(above[0], below[0]))
			}
		}
	}
}
