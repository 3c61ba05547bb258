package widget

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// axis is the distinct values of a chart's x, in order.
type axis struct {
	points     []Point
	pointOf    []int // by row
	horizontal bool
	band       float64
}

// measured says that x has distances, and not only an order.
func (ch *chart) measured() bool {
	return expr.IsMoment(ch.x.Expr.Type) || ch.x.Expr.Type.Kind == blueprint.KindNumber && ch.x.Format != "id"
}

func (ch *chart) axis(c *Context, rows *query.Rows, out *view.Widget) (*axis, error) {
	keys, err := ch.x.identities(c, rows)
	if err != nil {
		return nil, err
	}
	a := &axis{points: []Point{}}
	var firsts []int
	firsts, a.pointOf = distinct(keys)
	for _, row := range firsts {
		mark := out.Marks[row]
		a.points = append(a.points, Point{Value: out.Rows[row][ch.x.Name], Label: mark.Labels[ch.x.Name], Link: mark.Links[ch.x.Name]})
	}
	ch.place(a, ch.xType(c))
	if !a.horizontal && len(a.points) > MaxPoints {
		return nil, fmt.Errorf("%q has %d values, and an axis holds at most %d; group by a longer period, or narrow the rows", ch.x.Name, len(a.points), MaxPoints)
	}
	return a, nil
}

// identities tells the field's values apart. Two records of one name stay two.
func (f *Field) identities(c *Context, rows *query.Rows) ([]string, error) {
	values, err := c.Eval(rows, cmp.Or(f.record, f.Expr))
	return xslices.Map(values, value.Key), err
}

// distinct lists where each key first occurs, and gives each key its place in that list.
func distinct(keys []string) (firsts, places []int) {
	seen := map[string]int{}
	places = make([]int, len(keys))
	for i, key := range keys {
		place, known := seen[key]
		if !known {
			place, seen[key], firsts = len(firsts), len(firsts), append(firsts, i)
		}
		places[i] = place
	}
	return firsts, places
}

// xType is that of x, with a unit whose periods can be counted.
func (ch *chart) xType(c *Context) blueprint.Type {
	t := ch.x.Expr.Type
	t.Unit = c.Run.Unit(t.Unit)
	return t
}

func (ch *chart) place(a *axis, x blueprint.Type) {
	kind := x.Kind
	if !ch.measured() {
		a.horizontal = ch.drawing == asBars
		a.spreadEvenly()
		return
	}
	if kind == blueprint.KindDate && (ch.drawing == asBars || slices.ContainsFunc(ch.ys, ch.zeroWhenAbsent)) {
		a.fillPeriods(x.Unit)
	}
	measures := a.measures(x)
	switch {
	case ch.drawing == asLines:
		a.spread(measures, 0)
	case kind == blueprint.KindTime || !monotonic(measures):
		a.horizontal = true
		a.spreadEvenly()
	case kind == blueprint.KindDate:
		a.spread(measures, 1)
	default:
		a.spreadEvenly()
	}
}

func monotonic(measures []float64) bool {
	return slices.IsSorted(measures) || slices.IsSortedFunc(measures, func(a, b float64) int { return cmp.Compare(b, a) })
}

// measures gives a number for each point that has a value.
func (a *axis) measures(t blueprint.Type) []float64 {
	var measures []float64
	for _, point := range a.points {
		if point.Value != nil {
			measures = append(measures, measure(point.Value, t))
		}
	}
	return measures
}

// measure counts a date in periods and a time in seconds. The engine wrote the value, so it parses.
func measure(v any, t blueprint.Type) float64 {
	switch t.Kind {
	case blueprint.KindDate:
		day, _ := value.Day(v.(string))
		return float64(expr.Period(day, t.Unit))
	case blueprint.KindTime:
		instant, _ := time.Parse(time.RFC3339, v.(string))
		return float64(instant.Unix())
	default:
		return v.(float64)
	}
}

func (a *axis) spreadEvenly() {
	a.band = 1 / float64(max(len(a.points), 1))
	for i := range a.points {
		a.points[i].At = new((float64(i) + 0.5) / float64(len(a.points)))
	}
}

// spread places the points by their measures, each in the middle of a band of the given width.
func (a *axis) spread(measures []float64, width float64) {
	if len(measures) == 0 {
		return
	}
	low, high := slices.Min(measures), slices.Max(measures)
	if low == high {
		width = 1
	}
	length := high - low + width
	a.band = width / length
	for i, point := range a.points {
		if point.Value != nil {
			a.points[i].At, measures = new((measures[0]-low+width/2)/length), measures[1:]
		}
	}
}

// fillPeriods adds the periods between ascending dates that have no row, if the axis has room.
func (a *axis) fillPeriods(unit blueprint.Unit) {
	periods := a.measures(blueprint.Type{Kind: blueprint.KindDate, Unit: unit})
	ascending := slices.IsSorted(periods) && !slices.ContainsFunc(a.points[:len(periods)], func(p Point) bool { return p.Value == nil })
	if !ascending || len(periods) == 0 || periods[len(periods)-1]-periods[0]+1 >= MaxPoints {
		return
	}
	var points []Point
	moved := make([]int, len(a.points))
	for i, point := range a.points {
		if i > 0 && i < len(periods) {
			for period := int(periods[i-1]) + 1; period < int(periods[i]); period++ {
				points = append(points, Point{Value: value.Date(expr.PeriodStart(period, unit))})
			}
		}
		moved[i], points = len(points), append(points, point)
	}
	a.points = points
	for row, point := range a.pointOf {
		a.pointOf[row] = moved[point]
	}
}

const (
	// mostSteps is how many intervals between ticks a scale may have.
	mostSteps = 5
	// Figures beyond these sizes overflow or vanish in the arithmetic of drawing.
	largestFigure, smallestFigure = 1e100, 1e-100
)

var errTooLarge = errors.New("a figure is too large to draw")

// scale sets the ticks, from zero to cover every series that is on.
func scale(body *ChartBody) error {
	low, high, whole := 0.0, 0.0, true
	var formats []string
	for _, series := range body.Series {
		if series.Off {
			continue
		}
		formats = append(formats, series.Field.Format)
		for i, cell := range series.Cells {
			if cell.Value == nil || body.Points[i].At == nil {
				continue
			}
			end := decimal.Add(cell.Base, *cell.Value)
			low, high = min(low, end), max(high, end)
			whole = whole && (series.Role != Figures || *cell.Value == math.Trunc(*cell.Value))
		}
	}
	formats = slices.Compact(formats)
	if len(formats) == 1 {
		body.Format = formats[0]
	}
	return body.setTicks(low, high, whole)
}

func (body *ChartBody) setTicks(low, high float64, whole bool) error {
	if high-low > largestFigure {
		return errTooLarge
	}
	if body.Format == "days" && !whole && high > low {
		high = max(high, low+0.3) // days are written to a tenth, so finer ticks would repeat their labels
	}
	body.Ticks = ticks(low, high, tickUnit(body.Format, high-low), whole && body.Format != "percent")
	return nil
}

// tickUnit is what round ticks are multiples of: seconds are round in minutes, hours or days.
func tickUnit(format string, length float64) float64 {
	for _, unit := range []float64{24 * 60 * 60, 60 * 60, 60} {
		if format == "duration" && length >= 2*unit {
			return unit
		}
	}
	return 1
}

// ticks gives round numbers from at most low to at least high.
func ticks(low, high, unit float64, whole bool) []float64 {
	if high-low < smallestFigure {
		high = low + 1
	}
	step := roundStep(decimal.Div(decimal.Sub(high, low), unit*mostSteps))
	if whole || unit > 1 {
		step = max(step, 1)
	}
	step *= unit
	var all []float64
	first, last := int(math.Floor(decimal.Div(low, step))), int(math.Ceil(decimal.Div(high, step)))
	for n := first; n <= last; n++ {
		all = append(all, decimal.Mul(float64(n), step))
	}
	return all
}

// roundStep is the smallest of 1, 2 and 5 times a power of ten that is no less than least.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, multiple := range []float64{1, 2, 5} {
		if step := decimal.Mul(multiple, power); step >= least {
			return step
		}
	}
	return decimal.Mul(10, power)
}
