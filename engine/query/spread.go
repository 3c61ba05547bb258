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

type spread struct {
	*blueprint.Spread
	start, end, value *Expr
	holidays          *Expr
	weekend           []int
	drop              *drop
}

func (b *builder) spread() {
	spec := b.spec.Spread
	if spec == nil {
		return
	}
	s := spread{Spread: spec, start: b.moment("spread/start", spec.Start), end: b.moment("spread/end", spec.End)}
	if spec.Value != "" {
		s.value = b.needed(b.number("spread/value", spec.Value))
	}
	s.weekend = spec.Weekend
	if spec.Weekdays && s.weekend == nil {
		s.weekend = expr.UsualWeekend
	}
	if slices.ContainsFunc(s.weekend, func(weekday int) bool { return weekday < 1 || weekday > 7 }) {
		b.problem("spread/weekend", "days of the week are numbered from 1 for Monday to 7 for Sunday", "")
	}
	if spec.Holidays != "" {
		areDates := func(t blueprint.Type) bool { return t.Kind == blueprint.KindList && expr.IsMoment(*t.Item) }
		s.holidays = b.needed(b.typed("spread/holidays", b.lazy("spread/holidays", spec.Holidays), "a list of dates", areDates))
	}
	if (spec.Value == "") != (spec.Share == "") {
		b.problem("spread", "value and share go together", "value is the number to divide, and share names the field for each part")
	}
	b.define("spread/as", &field{Field: Field{Name: spec.As, Type: expr.DateOf(spec.By)}, timing: periodTiming(during, s.start)})
	if spec.Share != "" {
		b.define("spread/share", &field{Field: Field{Name: spec.Share, Type: blueprint.Number, Format: s.value.named("").Format}})
	}
	s.drop = &drop{start: s.start, end: s.end, needsBoth: true}
	b.dropping("spread", s.drop)
	b.then(s.run)
}

func (r *Run) days(e *Expr, in *relation) table.Dates {
	return r.machine.Convert(r.eval(e, in), blueprint.Date).(table.Dates)
}

// run gives no rows for one whose start or end is missing, or that ends before it starts.
func (s spread) run(r *Run, in *relation) *relation {
	starts, ends := r.days(s.start, in), r.days(s.end, in)
	s.drop.count(r, starts, ends)
	values := table.Numbers(xslices.Repeat(math.NaN(), in.len()))
	if s.value != nil {
		values = r.eval(s.value, in).(table.Numbers)
	}
	unit, workingDays := r.Unit(s.By), s.workingDays(r, in)
	rows, periods, shares := []int32{}, table.Dates{}, table.Numbers{}
	for row, start := range starts {
		if start == table.NoDate || ends[row] < start {
			continue
		}
		count := expr.Period(ends[row], unit) - expr.Period(start, unit) + 1
		checkRows(len(rows)+count, "spread")
		r.machine.Spend(8 * count)
		divide(start, ends[row], unit, workingDays(row), func(period int32, days, total int) {
			rows, periods = append(rows, int32(row)), append(periods, period)
			shares = append(shares, decimal.Div(decimal.Mul(values[row], float64(days)), float64(total)))
		})
	}
	out := r.attach(r.take(in, table.Only(rows)), s.As, periods)
	if s.Share != "" {
		out = r.attach(out, s.Share, expr.Finite(shares))
	}
	return out
}

// workingDays gives those of each row. A missing list has no holidays, so that the row's value is not lost.
func (s spread) workingDays(r *Run, in *relation) func(row int) expr.WorkingDays {
	holidays, shared := table.Lists{Offsets: []int32{0, 0}, Items: table.Dates{}}, s.holidays == nil || s.holidays.node.Shared()
	switch {
	case !shared:
		holidays = r.eval(s.holidays, in).(table.Lists)
	case s.holidays != nil:
		holidays = r.value(s.holidays).(table.Lists)
	}
	days := r.machine.Convert(holidays.Items, blueprint.Date).(table.Dates)
	of := func(row int) expr.WorkingDays {
		r.machine.Spend(8 * holidays.Size(row))
		return expr.NewWorkingDays(s.weekend, days[holidays.Offsets[row]:holidays.Offsets[row+1]])
	}
	if !shared {
		return of
	}
	same := of(0)
	return func(int) expr.WorkingDays { return same }
}

// divide visits each period that has some of the working days from start to end.
// What lies wholly on days off stays there, so that its value is not lost.
func divide(start, end int32, unit blueprint.Unit, working expr.WorkingDays, visit func(period int32, days, total int)) {
	if working.Count(start, end) == 0 {
		working = expr.NewWorkingDays(nil, nil)
	}
	last, total := expr.Period(end, unit), working.Count(start, end)
	for period := expr.Period(start, unit); period <= last; period++ {
		opens, closes := expr.PeriodStart(period, unit), end
		if period < last {
			closes = expr.PeriodStart(period+1, unit) - 1
		}
		if days := working.Count(max(opens, start), closes); days > 0 {
			visit(opens, days, total)
		}
	}
}
