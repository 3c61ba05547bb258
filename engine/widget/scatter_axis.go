package widget

import (
	"cmp"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// places labels the axis, and gives each row's place on it.
func (s *scatter) places(c *Context, p *plotted, out *view.Widget) ([]*float64, error) {
	if !s.measured() {
		a, err := s.axis(c, p.rows, out)
		if err != nil {
			return nil, err
		}
		p.Points, p.Band = a.points, a.band
		return xslices.Map(a.pointOf, func(point int) *float64 { return a.points[point].At }), nil
	}
	t := s.xType(c)
	measures := xslices.Map(out.Rows, func(row view.Row) float64 { return distance(row[s.x.Name], t) })
	known := slices.DeleteFunc(slices.Clone(measures), math.IsNaN)
	places := make([]*float64, len(measures))
	p.Points = []Point{}
	if len(known) == 0 {
		return places, nil
	}
	low, high := slices.Min(known), slices.Max(known)
	if high-low > largestFigure {
		return nil, errTooLarge
	}
	marks := s.axisMarks(low, high)
	low, high = min(low, marks[0]), max(high, marks[len(marks)-1])
	margin := cmp.Or((high-low)/40, 1) // so that no dot lies on the edge
	place := func(x float64) *float64 { return new((x - low + margin) / (high - low + 2*margin)) }
	for _, mark := range marks {
		p.Points = append(p.Points, Point{Value: valueAt(mark, t), At: place(mark)})
	}
	for row, x := range measures {
		if !math.IsNaN(x) {
			places[row] = place(x)
		}
	}
	return places, nil
}

// distance is a number itself, a date in periods, and a time in days of the viewer's clock. It is NaN for a missing value.
func distance(v any, t blueprint.Type) float64 {
	switch {
	case v == nil:
		return math.NaN()
	case t.Kind == blueprint.KindTime:
		const secondsPerDay, wallClock = 24 * 60 * 60, len("2006-01-02T15:04:05")
		return measure(v.(string)[:wallClock]+"Z", blueprint.Time) / secondsPerDay
	}
	return measure(v, t)
}

// axisMarks gives round numbers, or some whole days or periods.
func (s *scatter) axisMarks(low, high float64) (marks []float64) {
	if s.x.Expr.Type.Kind == blueprint.KindNumber {
		if low == high {
			return []float64{low}
		}
		return ticks(low, high, tickUnit(s.x.Format, high-low), false)
	}
	const mostMarks = 40
	step := max(math.Ceil((high-low)/mostMarks), 1)
	for mark := math.Floor(low); mark <= high; mark += step {
		marks = append(marks, mark)
	}
	return marks
}

func valueAt(mark float64, t blueprint.Type) any {
	if t.Kind == blueprint.KindNumber {
		return mark
	}
	return value.Date(expr.PeriodStart(int(mark), t.Unit))
}
