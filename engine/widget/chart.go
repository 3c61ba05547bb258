package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
)

var (
	xKey            = Key{Name: "x", Doc: "The field along the axis. Group the query by it.", Required: true}
	yKey            = Key{Name: "y", Doc: "A list of number fields, each a series.", Required: true}
	seriesKey       = Key{Name: "series", Doc: "A field whose values each get a series of the one y. Group the query by it too. A leading - reverses their order, which in a stack runs from the bottom."}
	stackedKey      = Key{Name: "stacked", Doc: "true piles the series up."}
	targetKey       = Key{Name: "target", Doc: `A field or expression drawn as a line to compare with, such as "8" or "controls.limit".`}
	figureFormatKey = Key{Name: "format", Doc: "How to write the figures."}

	singleKinds = []blueprint.Kind{
		blueprint.KindText, blueprint.KindRef, blueprint.KindDate, blueprint.KindTime, blueprint.KindNumber, blueprint.KindBool,
	}
)

// ChartBody is the body of a bar, line or area chart. Its first field is the one along the axis.
type ChartBody struct {
	// Horizontal says that each point is a row with a name, and not a place on an axis.
	Horizontal bool    `json:"horizontal,omitempty"`
	Stacked    bool    `json:"stacked,omitempty"`
	Points     []Point `json:"points"`
	// Lines counts the points on every page.
	Lines int `json:"lines"`
	// Band is the share of the axis that one point has to itself.
	Band   float64  `json:"band"`
	Series []Series `json:"series"`
	// SeriesField describes the values that name the series, if a field does.
	SeriesField *view.Field `json:"series_field,omitempty"`
	// Panels, if there are any, are drawn apart, each with its own series. PanelField describes their values.
	Panels     []Panel     `json:"panels,omitempty"`
	PanelField *view.Field `json:"panel_field,omitempty"`
	// RangeField describes the ends of the points, in a histogram.
	RangeField *view.Field `json:"range_field,omitempty"`
	// Unknown has the stretches of the axis for which there is no history.
	Unknown []Band `json:"unknown,omitempty"`
	// Ticks run from the lowest value on the scale to the highest, and are written in Format.
	Ticks  []float64 `json:"ticks"`
	Format string    `json:"format,omitempty"`
}

// Point is one value along a chart's axis.
type Point struct {
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
	Link  string `json:"link,omitempty"`
	// Until is the upper end of a point that is a range.
	Until *float64 `json:"until,omitempty"`
	// At runs from 0 to 1. It is null for a missing value, which has no place on an axis of dates or numbers.
	At *float64 `json:"at"`
	// Unknown says that it has no figure because history does not know that period.
	Unknown bool `json:"unknown,omitempty"`
	// Total is the sum of a stack.
	Total *float64 `json:"total,omitempty"`
}

// Role is the part that a series plays in its chart.
type Role string

// The roles.
const (
	Figures  Role = "figures"
	Forecast Role = "forecast"
	Target   Role = "target"
)

// Series is one line, or one bar at each point.
type Series struct {
	// Key is what WidgetState.Toggled holds while the series is Off.
	Key  string `json:"key"`
	Off  bool   `json:"off,omitempty"`
	Role Role   `json:"role"`
	// Field holds its figures. Value and Label name it, when the chart has a SeriesField.
	Field view.Field `json:"field"`
	Value any        `json:"value,omitempty"`
	Label string     `json:"label,omitempty"`
	// Colour is a place in the palette. Tone, if any, replaces it.
	Colour int       `json:"colour"`
	Tone   view.Tone `json:"tone,omitempty"`
	// Panel is its place among the chart's panels.
	Panel int `json:"panel,omitempty"`
	// Cells runs beside the chart's points.
	Cells []Cell `json:"cells"`
}

// Cell is a series' figure at one point.
type Cell struct {
	Value *float64 `json:"value"`
	// Base is where it starts, in a stack.
	Base float64 `json:"base,omitempty"`
	// Key is that of its row's mark, and empty where the series has no row.
	Key  string    `json:"key,omitempty"`
	Tone view.Tone `json:"tone,omitempty"`
}

type drawing int

const (
	asBars drawing = iota
	asLines
)

// chart is figures along an axis: bars, lines or areas.
type chart struct {
	drawing       drawing
	spec          blueprint.Widget
	query         *query.Query
	sheet         *Sheet
	x, by, target *Field
	panel         *Field
	reversed      bool // the series run downward
	ys            []*Field
	forecasts     map[string]string // the field that each forecast continues
	grouped       bool
	sorted        bool // by the blueprint
	everyGroup    bool // no group was dropped, so one that is absent has no rows
}

func (b *Builder) chart(drawing drawing) *chart {
	ch := &chart{drawing: drawing, spec: b.Spec, query: b.Query, forecasts: map[string]string{}, grouped: len(b.Query.Keys()) > 0}
	ch.x = b.Field("x", b.Spec.X, singleKinds...)
	ch.splitBy(b)
	ch.panel = b.Field("panel", b.Spec.Panel, singleKinds...)
	ch.ys = b.chartFigures()
	ch.target = b.amount("target", b.Spec.Target)
	switch {
	case b.Spec.Series != "" && len(b.Spec.Y) > 1:
		b.Problem("series", "series splits one figure, and y lists several", "keep one y, or leave series out")
	case b.Spec.Series == b.Spec.X:
		b.Problem("series", "x and series are the same field", "leave series out")
	case b.Spec.Panel != "" && (b.Spec.Panel == b.Spec.X || ch.by != nil && b.Spec.Panel == ch.by.Name):
		b.Problem("panel", "panel is the same field as x or series", "leave panel out")
	case b.Spec.Panel != "" && b.Spec.Target != "":
		b.Problem("target", "a chart with panels takes no target", "compute it as a field, and add that to y")
	}
	if ch.target != nil && len(ch.ys) > 0 {
		ch.target.Format = ch.ys[0].Format
	}
	ch.readLineage(b.lineage())
	ch.sheet = b.Figures(slices.Concat([]*Field{ch.x, ch.panel, ch.by}, ch.ys, []*Field{ch.target})...)
	return ch
}

// splitBy compiles the key series. A minus before a number still negates it.
func (ch *chart) splitBy(b *Builder) {
	source := b.Spec.Series
	if plain, down := strings.CutPrefix(source, "-"); down && b.try(source) == nil {
		source, ch.reversed = plain, true
	}
	ch.by = b.Field("series", source, singleKinds...)
}

func (b *Builder) chartFigures() []*Field {
	if !b.within("y", len(b.Spec.Y), MaxSeries) {
		return nil
	}
	var figures []*Field
	for i, y := range b.Spec.Y {
		key := fmt.Sprintf("y/%d", i)
		if y == "" || slices.Index(b.Spec.Y, y) < i {
			b.Problem(key, "each of y must name a different field", b.fieldsOf([]blueprint.Kind{blueprint.KindNumber}))
		} else if f := b.Field(key, y, blueprint.KindNumber); f != nil {
			figures = append(figures, f)
		}
	}
	b.Format("format", b.Spec.Format, figures...)
	return figures
}

// amount compiles a number that is often a constant or a control, and is then headed by its key.
func (b *Builder) amount(key, source string) *Field {
	f := b.Field(key, source, blueprint.KindNumber)
	if f != nil && f.Label == source {
		f.Label = heading(key)
	}
	return f
}

func (ch *chart) readLineage(queries []blueprint.Query) {
	dropped := false
	for _, q := range queries {
		if q.Forecast != nil {
			ch.forecasts[q.Forecast.As] = q.Forecast.Y
		}
		ch.sorted = ch.sorted || len(q.Sort) > 0
		dropped = dropped || q.Having != "" || q.Limit > 0
		if len(q.Group) > 0 {
			ch.everyGroup = !dropped
			return
		}
		dropped = dropped || q.Where != "" || len(q.Join) > 0
	}
}

func (ch *chart) evaluate(c *Context, out *view.Widget) error {
	rows, err := ch.ordered(c)
	if err != nil {
		return err
	}
	if err := ch.sheet.Fill(c, rows, out); err != nil {
		return err
	}
	axis, err := ch.axis(c, rows, out)
	if err != nil {
		return err
	}
	body := ChartBody{Horizontal: axis.horizontal, Points: axis.points, Lines: len(axis.points), Band: axis.band}
	if err := ch.addSeries(c, rows, out, axis, &body); err != nil {
		return err
	}
	if err := ch.markUnknown(c, &body); err != nil {
		return err
	}
	if ch.by != nil {
		body.SeriesField = &ch.by.Field
	}
	body.Stacked = ch.spec.Stacked && (ch.by != nil || len(ch.ys) > 1)
	if body.Stacked {
		stack(&body)
	}
	if err := scale(&body); err != nil {
		return err
	}
	if body.Horizontal && c.Limit == 0 {
		ch.turnPage(c, axis, &body, out)
	}
	c.draw(body, out)
	return nil
}

// ordered puts the rows in the order of the axis, unless their own order says something.
func (ch *chart) ordered(c *Context) (*query.Rows, error) {
	if err := checkChartRows(c, ch.spec); err != nil {
		return nil, err
	}
	if ch.drawing == asLines && ch.measured() || ch.grouped && !ch.sorted || ch.x.Expr.Type.Kind == blueprint.KindDate && !ch.sorted {
		return c.Rows.Sort(query.Order{By: ch.x.Expr})
	}
	return c.Rows, nil
}

func checkChartRows(c *Context, spec blueprint.Widget) error {
	if c.Rows.Len() > MaxChartRows {
		return fmt.Errorf("%q has %d rows, and a chart takes at most %d; group or narrow them", spec.Query, c.Rows.Len(), MaxChartRows)
	}
	return nil
}

// turnPage keeps the viewer's page of the points, and their rows. The scale stays that of them all.
func (ch *chart) turnPage(c *Context, axis *axis, body *ChartBody, out *view.Widget) {
	offset, count := c.page(body.Lines, ch.spec.PageSize, out)
	body.Points = body.Points[offset : offset+count]
	for i := range body.Series {
		body.Series[i].Cells = body.Series[i].Cells[offset : offset+count]
	}
	keepRows(out, func(row int) bool { return axis.pointOf[row] >= offset && axis.pointOf[row] < offset+count })
}

// repeated refuses two figures for one place, which would hide one behind the other.
func repeated(spec blueprint.Widget, x any) error {
	by := spec.X
	if spec.Series != "" {
		by += " and " + strings.TrimPrefix(spec.Series, "-")
	}
	if spec.Panel != "" {
		by += " and " + spec.Panel
	}
	return fmt.Errorf("%q has several rows where %s is %q; group it by %s alone", spec.Query, spec.X, cmp.Or(value.Text(x), "missing"), by)
}
