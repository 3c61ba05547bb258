package query

import (
	"math"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

type spread struct {
	*blueprint.Spread
	start, end, value *Expr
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
	b.define("spread/as", &field{Field: Field{Name: spec.As, Type: expr.DateOf(spec.By)}})
	if spec.Share != "" {
		b.define("spread/share", &field{Field: Field{Name: spec.Share, Type: blueprint.Number, Format: s.value.named("").Format}})
	}
	b.then(s.run)
}

func (r *Run) days(e *Expr, in *relation) table.Dates {
	return r.machine.Convert(r.eval(e, in), blueprint.Date).(table.Dates)
}

// run gives no rows for one whose start or end is missing, or that ends before it starts.
func (s spread) run(r *Run, in *relation) *relation {
	starts, ends := r.days(s.start, in), r.days(s.end, in)
	values := table.Numbers(table.Repeat(math.NaN(), in.len()))
	if s.value != nil {
		values = r.eval(s.value, in).(table.Numbers)
	}
	rows, periods, shares := []int32{}, table.Dates{}, table.Numbers{}
	for row, start := range starts {
		end := ends[row]
		if start == table.NoDate || end < start {
			continue
		}
		first, last := expr.Period(start, s.By), expr.Period(end, s.By)
		checkRows(len(rows)+last-first+1, "spread")
		r.machine.Spend(8 * (last - first + 1))
		for period := first; period <= last; period++ {
			opens := expr.PeriodStart(period, s.By)
			closes := end
			if period < last {
				closes = expr.PeriodStart(period+1, s.By) - 1
			}
			if days := s.count(max(opens, start), closes); days > 0 {
				rows, periods = append(rows, int32(row)), append(periods, opens)
				shares = append(shares, values[row]/s.count(start, end)*days)
			}
		}
	}
	out := r.attach(r.take(in, table.Only(rows)), s.As, periods)
	if s.Share != "" {
		out = r.attach(out, s.Share, shares)
	}
	return out
}

// count gives the days from one to another that take a share.
func (s spread) count(from, to int32) float64 {
	if !s.Weekdays {
		return float64(to - from + 1)
	}
	workdaysBefore := func(day int32) int { return 5*expr.Period(day, blueprint.Week) + min(expr.Weekday(day)-1, 5) }
	return float64(workdaysBefore(to+1) - workdaysBefore(from))
}
