package query

import (
	"math"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/table"
	"graft/internal/xslices"
)

type spread struct {
	*blueprint.Spread
	start, end, value *Expr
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
	rows, periods, shares := []int32{}, table.Dates{}, table.Numbers{}
	for row, start := range starts {
		if start == table.NoDate || ends[row] < start {
			continue
		}
		count := expr.Period(ends[row], s.By) - expr.Period(start, s.By) + 1
		checkRows(len(rows)+count, "spread")
		r.machine.Spend(8 * count)
		s.divide(start, ends[row], func(period int32, days, total int) {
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

// divide visits each period that has some of the days from start to end.
// What lies wholly in a weekend stays there, so that its value is not lost.
func (s spread) divide(start, end int32, visit func(period int32, days, total int)) {
	count := func(from, to int32) int { return int(to - from + 1) }
	if s.Weekdays && workdays(start, end) > 0 {
		count = workdays
	}
	last := expr.Period(end, s.By)
	for period := expr.Period(start, s.By); period <= last; period++ {
		opens, closes := expr.PeriodStart(period, s.By), end
		if period < last {
			closes = expr.PeriodStart(period+1, s.By) - 1
		}
		if days := count(max(opens, start), closes); days > 0 {
			visit(opens, days, count(start, end))
		}
	}
}

func workdays(from, to int32) int {
	before := func(day int32) int { return 5*expr.Period(day, blueprint.Week) + min(expr.Weekday(day)-1, 5) }
	return before(to+1) - before(from)
}
