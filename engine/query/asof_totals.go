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

// canTotal says whether a grouping can be worked out from the spans alone.
func (s *spans) canTotal(g *grouping) bool {
	if s == nil || s.read || slices.Contains(g.keys, nil) || !slices.ContainsFunc(g.keys, s.isPeriod) {
		return false
	}
	badKey := func(key *Expr) bool { return key.Type.Kind == blueprint.KindList || s.readBy(key) && !s.isPeriod(key) }
	badFigure := func(f *figure) bool {
		return f.Op != "count" && f.Op != "sum" && f.Op != "avg" || s.readBy(f.value) || s.readBy(f.condition)
	}
	return !slices.ContainsFunc(g.keys, badKey) && !slices.ContainsFunc(g.figures, badFigure)
}

func (s *spans) isPeriod(key *Expr) bool { return key.node.Kind == expr.Name && key.node.Name == s.As }

// total groups without repeating rows. Each group of the other keys has a slot for every period.
func (s *spans) total(r *Run, in *relation, g *grouping) *totals {
	periods := in.whole(periodsField).(table.Dates)
	width := int32(len(periods))
	others := r.evalAll(slices.DeleteFunc(slices.Clone(g.keys), s.isPeriod), in)
	groups := r.machine.Group(in.len(), others...).Packed()
	checkGroups(len(groups.First) * len(periods))
	t := &totals{limit: len(groups.First)*len(periods) + 1, slots: []int32{}}
	over := spanned{r: r, group: groups.Of, enter: in.whole(enterField).(table.Dates), leave: in.whole(leaveField).(table.Dates), width: width, limit: t.limit}
	var firsts, when []int32
	for slot, count := range over.add(table.Sequence(in.len()), xslices.Repeat(1.0, in.len())) {
		if count > 0 {
			t.slots, firsts, when = append(t.slots, int32(slot)), append(firsts, groups.First[int32(slot)/width]), append(when, int32(slot)%width)
		}
	}
	for _, key := range g.keys {
		if s.isPeriod(key) {
			t.keys = append(t.keys, table.Take(periods, when))
		} else {
			t.keys, others = append(t.keys, r.machine.Take(others[0], firsts)), others[1:]
		}
	}
	t.figure = func(f *figure) table.Column { return over.figure(f, in) }
	t.members = func(wanted table.Bools) *relation {
		return s.repeat(r, in, func(row int, period int32) bool { return wanted[groups.Of[row]*width+period] == table.True })
	}
	return t
}

// spanned adds up rows that each count in a run of slots.
type spanned struct {
	r                   *Run
	group, enter, leave []int32
	width               int32
	limit               int
}

func (s spanned) figure(f *figure, in *relation) table.Column {
	selection, values := f.operands(s.r, in)
	if values != nil {
		present := expr.Present(values)
		selection, values = selection.Narrow(present), present.Of(values)
	}
	rows := selection.Rows()
	if f.Op == "count" {
		return s.add(rows, xslices.Repeat(1.0, len(rows)))
	}
	sums := s.add(rows, values.(table.Numbers))
	if f.Op == "avg" {
		for slot, count := range s.add(rows, xslices.Repeat(1.0, len(rows))) {
			sums[slot] = decimal.Div(sums[slot], count)
		}
	}
	return expr.Finite(sums)
}

// add notes only where each value enters and leaves, when that is exact. Otherwise a large value that has left
// would blur the small ones that stay, so each is added to every one of its periods.
func (s spanned) add(rows []int32, values table.Numbers) table.Numbers {
	exact := !slices.ContainsFunc(values, func(x float64) bool { return math.Abs(x) > 1<<20 || decimal.MayBeOff(x) })
	sums := make([]decimal.Sum, s.limit)
	s.r.machine.Spend(len(rows) + s.limit)
	for i, row := range rows {
		from, to := s.group[row]*s.width+s.enter[row], s.group[row]*s.width+s.leave[row]
		switch {
		case from >= to:
		case exact:
			sums[from].AddExact(values[i])
			sums[to].AddExact(-values[i])
		default:
			s.r.machine.Spend(int(to-from) / 4)
			for slot := from; slot < to; slot++ {
				sums[slot].Add(values[i])
			}
		}
	}
	for slot := 1; exact && slot < len(sums); slot++ {
		sums[slot].AddExact(sums[slot-1].Value())
	}
	return xslices.Map(sums, decimal.Sum.Value)
}
