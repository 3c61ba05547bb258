package widget

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/view"
	"graft/internal/xslices"
)

var scatterKind = Kind{
	Name: "scatter",
	Doc:  "A dot for each ungrouped row; y lists one field. percentiles: [50, 85] draws those of y as lines; lines: [{field, label?}] draws others.",
	Keys: []Key{
		queryKey,
		{Name: "x", Doc: "The field along the axis: a date, a time, a number, or a name such as the stage.", Required: true},
		{Name: "y", Doc: "A list of one number field. A row without it is counted under the chart.", Required: true},
		{Name: "series", Doc: "A field whose values each get a colour."},
		labelKey,
		{Name: "percentiles", Doc: "A list of numbers from 0 to 100. Each draws a line at that percentile of the dots."},
		{Name: "lines", Doc: "[{field, label?}]: each draws a line at a number that all rows share, such as a figure joined from another query."},
		figureFormatKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "ages", "type": "scatter", "query": "open_tasks", "x": "created", "y": ["spent"], "percentiles": [50, 85, 95]}`,
	Compile: compileScatter,
}

// ScatterBody is the body of a scatter chart. Its fields are x, y, the series and the label if there are any, then the lines.
// Its points are only the labels of the axis, and its series have no cells.
type ScatterBody struct {
	ChartBody
	// Dots come in the order of the axis. The last may be one with no place.
	Dots   []Dot   `json:"dots"`
	Levels []Level `json:"levels"`
	// Label names the field that names each row; empty when there is none.
	Label string `json:"label,omitempty"`
}

// Dot stands for the rows of one series that have the same x and y.
type Dot struct {
	// Row is the first of them among the widget's rows.
	Row    int `json:"row"`
	Count  int `json:"count"`
	Series int `json:"series"`
	// At runs from 0 to 1. It is null for the one dot that stands for all the rows that lack x or y.
	At    *float64 `json:"at"`
	Value float64  `json:"value"`
}

// Level is a line across a scatter chart. The rows behind it are those above it.
type Level struct {
	Field view.Field `json:"field"`
	Value float64    `json:"value"`
	// Percent is set for a percentile.
	Percent *float64 `json:"percent,omitempty"`
}

type scatter struct {
	*chart
	label  *Field
	lines  []*Field
	groups bool // the rows are groups, with other rows behind them
}

func compileScatter(b *Builder) Evaluator {
	s := &scatter{chart: &chart{drawing: asLines, spec: b.Spec, grouped: true}, groups: b.Query.Source() != nil}
	s.x, s.ys = b.Field("x", b.Spec.X, singleKinds...), b.chartFigures()
	s.splitBy(b)
	s.label, s.lines = b.label(), b.scatterLines()
	if len(b.Spec.Y) > 1 {
		b.Problem("y", "a dot has one figure, and y lists several", "keep one, or use a line")
	}
	b.within("percentiles", len(b.Spec.Percentiles), MaxLevels)
	for i, p := range b.Spec.Percentiles {
		if p < 0 || p > 100 || slices.Index(b.Spec.Percentiles, p) < i {
			b.Problem(fmt.Sprintf("percentiles/%d", i), "each percentile must be a different number from 0 to 100", "write [50, 85, 95]")
		}
	}
	if len(s.ys) > 0 {
		for _, line := range s.lines {
			line.Format = s.ys[0].Format
		}
	}
	s.sheet = b.Plain(slices.Concat([]*Field{s.x}, s.ys, []*Field{s.by, s.label}, s.lines)...)
	s.sheet.tones = b.toneRules("tones", b.Spec.Tones)
	b.Over(cmp.Or(b.Query.Source(), b.Query)).drillInto(slices.Concat([]string{b.Spec.X}, b.Spec.Y), s.behind)
	return s.evaluate
}

func (b *Builder) scatterLines() (lines []*Field) {
	b.within("lines", len(b.Spec.Lines), MaxLevels)
	for i, line := range b.Spec.Lines {
		if f := b.Field(fmt.Sprintf("lines/%d/field", i), line.Field, blueprint.KindNumber); f != nil {
			f.Label, f.Verbatim = cmp.Or(line.Label, f.Label), line.Label != ""
			lines = append(lines, f)
		}
	}
	return lines
}

// plotted is a scatter chart with the rows that it was made from.
type plotted struct {
	ScatterBody
	rows  *query.Rows
	dotOf []int // by row; -1 in a series that is off
}

func (s *scatter) evaluate(c *Context, out *view.Widget) error {
	p, err := s.plot(c, out)
	if err == nil {
		c.draw(p.ScatterBody, out)
	}
	return err
}

func (s *scatter) plot(c *Context, out *view.Widget) (p *plotted, err error) {
	if err := checkChartRows(c, s.spec); err != nil {
		return nil, err
	}
	p = &plotted{ScatterBody: ScatterBody{Dots: []Dot{}, Levels: []Level{}}}
	p.rows, err = c.Rows.Sort(query.Order{By: s.x.Expr}, query.Order{By: s.ys[0].Expr})
	if err != nil {
		return nil, err
	}
	if err := s.sheet.Fill(c, p.rows, out); err != nil {
		return nil, err
	}
	places, err := s.places(c, p, out)
	if err != nil {
		return nil, err
	}
	seriesOf, err := s.colour(c, p, out)
	if err != nil {
		return nil, err
	}
	s.addDots(p, out, places, seriesOf)
	if !s.measured() {
		spreadInBands(p.Dots, p.Band)
	}
	if s.label != nil {
		p.Label = s.label.Name
	}
	if err := s.addLevels(p, out); err != nil {
		return nil, err
	}
	return p, s.scale(p)
}

// colour sets the series, and gives that of each row.
func (s *scatter) colour(c *Context, p *plotted, out *view.Widget) ([]int, error) {
	all, members, err := s.split(c, p.rows, out)
	seriesOf := make([]int, len(out.Rows))
	for i := range all {
		all[i].Cells, all[i].Off = []Cell{}, slices.Contains(c.State.Toggled, all[i].Key)
		for _, row := range members[i] {
			seriesOf[row] = i
		}
	}
	p.Series = all
	if s.by != nil {
		p.SeriesField = &s.by.Field
	}
	return seriesOf, err
}

func (s *scatter) addDots(p *plotted, out *view.Widget, places []*float64, seriesOf []int) {
	type spot struct {
		at, value float64
		series    int
	}
	dots, unplaced := map[spot]int{}, []int{}
	p.dotOf = xslices.Repeat(-1, len(out.Rows))
	for row, at := range places {
		y := figure(out.Rows[row][s.ys[0].Name])
		switch {
		case p.Series[seriesOf[row]].Off:
		case at == nil || y == nil:
			unplaced = append(unplaced, row)
		default:
			here := spot{*at, *y, seriesOf[row]}
			if _, taken := dots[here]; !taken {
				dots[here], p.Dots = len(p.Dots), append(p.Dots, Dot{Row: row, Series: here.series, At: new(*at), Value: *y})
			}
			p.dotOf[row] = dots[here]
			p.Dots[dots[here]].Count++
		}
	}
	for _, row := range unplaced {
		p.dotOf[row] = len(p.Dots)
	}
	if len(unplaced) > 0 {
		p.Dots = append(p.Dots, Dot{Row: unplaced[0], Count: len(unplaced)})
	}
}

// spreadInBands moves the dots of one name sideways in turn, so that those of nearly one value do not hide each other.
func spreadInBands(dots []Dot, band float64) {
	const step = 0.09
	turn, centre := 0, math.NaN()
	for _, dot := range dots {
		if dot.At == nil {
			continue
		}
		if *dot.At != centre {
			turn, centre = 0, *dot.At
		}
		*dot.At += []float64{0, 1, -1, 2, -2}[turn%5] * step * band
		turn++
	}
}

// addLevels also gives each percentile a field, so that the text and CSV forms have it.
func (s *scatter) addLevels(p *plotted, out *view.Widget) error {
	var drawn []float64
	for _, dot := range p.Dots {
		if dot.At != nil {
			drawn = append(drawn, slices.Repeat([]float64{dot.Value}, dot.Count)...)
		}
	}
	if len(drawn) == 0 {
		return nil
	}
	for _, line := range s.lines {
		shared := out.Rows[0][line.Name]
		if slices.ContainsFunc(out.Rows, func(row view.Row) bool { return row[line.Name] != shared }) {
			return fmt.Errorf("%q differs from row to row, and a line has one value; join it from a query of one row", line.Name)
		}
		if level := figure(shared); level != nil {
			p.Levels = append(p.Levels, Level{Field: line.Field, Value: *level})
		}
	}
	for _, percent := range s.spec.Percentiles {
		level, name := expr.Percentile(drawn, percent), decimal.Text(percent)+"%"
		name = addField(out, s.ys[0].Field, name, name)
		p.Levels = append(p.Levels, Level{Field: out.Fields[len(out.Fields)-1], Value: level, Percent: &percent})
		for _, row := range out.Rows {
			row[name] = level
		}
	}
	return nil
}

func (s *scatter) scale(p *plotted) error {
	low, high, whole := 0.0, 0.0, true
	for _, dot := range p.Dots {
		low, high, whole = min(low, dot.Value), max(high, dot.Value), whole && dot.Value == math.Trunc(dot.Value)
	}
	for _, level := range p.Levels {
		low, high = min(low, level.Value), max(high, level.Value)
	}
	p.Format = s.ys[0].Format
	return p.setTicks(low, high, whole)
}

// behind takes the name of a level's field and no key, or the key of a dot's first row.
func (s *scatter) behind(c *Context, name string, keys []string) (*query.Rows, string, error) {
	var all view.Widget
	p, err := s.plot(c, &all)
	if err != nil {
		return nil, "", err
	}
	var wanted func(dot int) bool
	title := ""
	level := slices.IndexFunc(p.Levels, func(level Level) bool { return level.Field.Name == name })
	row := slices.IndexFunc(all.Marks, func(mark view.Mark) bool { return slices.Equal(keys, []string{mark.Key}) })
	switch {
	case level >= 0 && len(keys) == 0:
		wanted = func(dot int) bool { return p.Dots[dot].At != nil && p.Dots[dot].Value > p.Levels[level].Value }
		title = s.ys[0].Label + " · > " + p.Levels[level].Field.Label
	case row >= 0 && p.dotOf[row] >= 0:
		wanted = func(dot int) bool { return dot == p.dotOf[row] }
	default:
		return nil, "", errFigureGone
	}
	rows := rowsWhere(p.rows, func(row int) bool { return p.dotOf[row] >= 0 && wanted(p.dotOf[row]) })
	if s.groups {
		rows, err = rows.Sources(s.ys[0].Name)
	}
	return rows, title, err
}
