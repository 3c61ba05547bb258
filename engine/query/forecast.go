package query

import (
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

type forecast struct {
	*blueprint.Forecast
	x, y *Expr
}

func (b *builder) forecast() {
	spec := b.spec.Forecast
	if spec == nil {
		return
	}
	f := forecast{Forecast: spec, y: b.needed(b.number("forecast/y", spec.Y))}
	f.x = b.needed(b.typed("forecast/x", b.lazy("forecast/x", spec.X), "a date, such as week(finished)", func(t blueprint.Type) bool { return t.Kind == blueprint.KindDate }))
	if f.x != nil && b.q.field(spec.X) == nil {
		b.problem("forecast/x", "x must be a field of the rows", "compute it first")
	}
	if spec.As == spec.X || spec.As == spec.Y {
		b.problem("forecast/as", "the line needs a name of its own", "")
	}
	if spec.Periods > expr.MaxSeries {
		b.problem("forecast/periods", "a forecast has at most "+expr.Grouped(expr.MaxSeries)+" periods", "")
	}
	b.define("forecast/as", &field{Field: Field{Name: spec.As, Type: blueprint.Number, Format: f.y.named("").Format}})
	b.then(f.run)
}

// line is a straight line over the numbers of periods.
type line struct {
	rise, run float64 // the slope is their ratio
	last      int     // the last period with a value
	lastY     float64 // that value
}

func (l line) at(period int) float64 {
	return decimal.Add(l.lastY, decimal.Div(decimal.Mul(l.rise, float64(period-l.last)), l.run))
}

// fit finds the slope of least squares, which needs values in two periods. The line starts from the last value:
// through the mean, it could lie at zero while work is left.
func fit(periods []int32, values table.Numbers) (l line, ok bool) {
	var known []int
	sumOfPeriods := 0
	for row, period := range periods {
		if period != table.NoDate && !math.IsNaN(values[row]) {
			if len(known) == 0 || int(period) >= l.last {
				l.last, l.lastY = int(period), values[row]
			}
			known, sumOfPeriods = append(known, row), sumOfPeriods+int(period)
		}
	}
	var rise, run decimal.Sum
	for _, row := range known {
		distance := float64(len(known)*int(periods[row]) - sumOfPeriods) // from the mean, times the count so that it is whole
		rise.Add(decimal.Mul(distance, decimal.Sub(values[row], l.lastY)))
		run.Add(decimal.Mul(distance, float64(int(periods[row])-l.last)))
	}
	l.rise, l.run = rise.Value(), run.Value()
	return l, l.run > 0
}

func (f forecast) run(r *Run, in *relation) *relation {
	unit, dates := r.Unit(f.x.Type.Unit), r.eval(f.x, in).(table.Dates)
	periods := expr.Periods(dates, unit)
	l, ok := fit(periods, r.eval(f.y, in).(table.Numbers))
	values := table.Numbers(xslices.Repeat(math.NaN(), in.len()))
	if !ok {
		return r.attach(in, f.As, values)
	}
	for row, period := range periods {
		if int(period) >= l.last {
			values[row] = f.value(l, int(period))
		}
	}
	dates, newest := slices.Clone(dates), int(slices.Max(periods))
	for period := newest + 1; period <= newest+f.Periods && !f.ended(l, period-1); period++ {
		dates, values = append(dates, expr.PeriodStart(period, unit)), append(values, f.value(l, period))
	}
	return r.attach(r.attach(r.padded(in, len(dates)), f.X, dates), f.As, expr.Finite(values))
}

func (f forecast) value(l line, period int) float64 {
	if f.UntilZero && l.at(period) < 0 {
		return 0
	}
	return l.at(period)
}

func (f forecast) ended(l line, period int) bool {
	return f.UntilZero && (l.lastY <= 0 || period > l.last && f.value(l, period) == 0)
}

// padded appends rows whose every field is missing, to make n in all.
func (r *Run) padded(in *relation, n int) *relation {
	return &relation{picked: table.All(n), totals: in.totals, column: func(name string, rows table.Selection) table.Column {
		present, positions := []int32{}, xslices.Repeat(table.NoRow, rows.Len())
		for i, row := range rows.Rows() {
			if int(row) < in.len() {
				present, positions[i] = append(present, row), int32(len(present))
			}
		}
		return r.machine.Take(in.Column(name, table.Only(present)), positions)
	}}
}
