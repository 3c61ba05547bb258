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

const (
	periodsField = "#periods" // all the periods of the range, whichever rows are asked for
	enterField   = "#enter"   // the position among them of the first in which a row counts
	leaveField   = "#leave"   // and of the one after its last
)

// dateRange is a compiled blueprint.DateRange.
type dateRange struct {
	from, to   *Expr
	untilToday bool // when to is missing
}

func (b *builder) dateRange(key string, spec blueprint.DateRange) *dateRange {
	end := func(key, source string) *Expr {
		return b.needed(b.typed(key, b.dated(key, b.Rowless(), source), "a date or a time", expr.IsMoment))
	}
	return &dateRange{from: end(key+"/from", spec.From), to: end(key+"/to", spec.To)}
}

// ends gives the range's days. Either may be missing.
func (d *dateRange) ends(r *Run) table.Dates {
	day := func(e *Expr) int32 { return r.machine.Convert(r.value(e), blueprint.Date).(table.Dates)[0] }
	ends := table.Dates{day(d.from), day(d.to)}
	if d.untilToday && ends[1] == table.NoDate {
		ends[1] = r.machine.Calendar.Day(r.input.Now.Unix())
	}
	return ends
}

// Unit settles a unit that depends on the viewer's locale, for counting periods.
func (r *Run) Unit(unit blueprint.Unit) blueprint.Unit { return r.machine.Unit(unit) }

// periodsBetween lists the periods from the one holding a day to the one holding another.
func periodsBetween(from, to int32, unit blueprint.Unit) table.Dates {
	periods := table.Dates{}
	if from == table.NoDate || to < from {
		return periods
	}
	first, last := expr.Period(from, unit), expr.Period(to, unit)
	checkSeries(last - first + 1)
	for period := first; period <= last; period++ {
		periods = append(periods, expr.PeriodStart(period, unit))
	}
	return periods
}

// spans is a compiled as_of.
type spans struct {
	*blueprint.AsOf
	start, end *Expr
	dates      *dateRange
	drop       *drop
	// read says that something before the grouping reads the period, so each row must be repeated.
	read bool
	// totalled says that the grouping works from the spans, and the rows are not repeated.
	totalled bool
}

func (b *builder) asOf() {
	spec := b.spec.AsOf
	if spec == nil {
		return
	}
	s := &spans{AsOf: spec, start: b.moment("as_of/start", spec.Start), end: b.moment("as_of/end", spec.End), dates: b.dateRange("as_of/range", spec.Range)}
	b.spans, s.dates.untilToday = s, true
	b.define("as_of/as", &field{Field: Field{Name: spec.As, Type: expr.DateOf(spec.By)}, periods: s.dates, timing: periodTiming(atEnd, s.start)})
	if s.dates.from != nil && s.dates.to != nil && periodTiming(atEnd, s.start) != untimed {
		b.narrowCovers(func(c *coverage) {
			c.from, c.to = []*expr.Node{s.dates.from.node}, []*expr.Node{s.dates.to.node}
		})
	}
	s.drop = &drop{start: s.start, end: s.end}
	b.dropping("as_of", s.drop)
	b.then(func(r *Run, in *relation) *relation {
		marked := s.mark(r, in)
		if s.totalled {
			return marked
		}
		return s.repeat(r, marked, func(int, int32) bool { return true })
	})
}

// note learns of an expression before the grouping, and of the field it defines.
func (s *spans) note(name string, e *Expr) {
	if s != nil && (name == s.As || s.readBy(e)) {
		s.read = true
	}
}

func (s *spans) readBy(e *Expr) bool {
	return e != nil && reads(e.node, func(name string) bool { return name == s.As })
}

func (s *spans) periods(r *Run, starts table.Column) table.Dates {
	ends := s.dates.ends(r)
	if ends[0] == table.NoDate {
		ends[0], _ = expr.Bounds(r.machine.Convert(starts, blueprint.Date).(table.Dates))
	}
	return periodsBetween(ends[0], ends[1], r.Unit(s.By))
}

// mark notes each row's span of periods.
func (s *spans) mark(r *Run, in *relation) *relation {
	starts, ends := r.eval(s.start, in), r.eval(s.end, in)
	s.drop.count(r, starts, ends)
	periods := s.periods(r, starts)
	marked := r.attach(r.attach(in, enterField, r.machine.Among(starts, periods, r.Unit(s.By))), leaveField, r.machine.Among(ends, periods, r.Unit(s.By)))
	return marked.with(periodsField, func(table.Selection) table.Column { return periods })
}

// repeat gives a row for each wanted period of each row's span.
func (s *spans) repeat(r *Run, in *relation, wanted func(row int, period int32) bool) *relation {
	periods, leave := in.whole(periodsField).(table.Dates), in.whole(leaveField).(table.Dates)
	rows, dates := []int32{}, table.Dates{}
	for row, enter := range in.whole(enterField).(table.Dates) {
		r.machine.Spend(int(max(leave[row]-enter, 0)) / 2)
		for period := enter; period < leave[row]; period++ {
			if wanted(row, period) {
				rows, dates = append(rows, int32(row)), append(dates, periods[period])
			}
		}
		expr.Limit(len(rows), MaxRows, "as_of gives", "rows", "group by its period in the same query, with only count, sum and avg, which repeat no rows")
	}
	return r.attach(r.take(in, table.Only(rows)), s.As, dates)
}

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
	groups := r.machine.Group(in.len(), others...)
	if len(groups.First) > len(groups.Used())+1 { // one is often kept for the missing key
		groups = groups.Packed()
	}
	checkGroups(len(groups.First) * len(periods))
	t := &totals{limit: len(groups.First)*len(periods) + 1, slots: []int32{}}
	over := spanned{r: r, group: groups.Of, enter: in.whole(enterField).(table.Dates), leave: in.whole(leaveField).(table.Dates), width: width, limit: t.limit}
	var firsts, when []int32
	over.sizes = over.count(table.All(in.len()))
	for slot, count := range over.sizes {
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
	sizes               table.Numbers // the count of all rows
}

func (s spanned) figure(f *figure, in *relation) table.Column {
	selection, values := f.operands(s.r, in)
	s.r.noteUnpriced(f, values)
	if values != nil {
		present := expr.Present(values)
		selection, values = selection.Narrow(present), present.Of(values)
	}
	if f.Op == "count" && selection.IsAll() {
		return s.sizes
	}
	if f.Op == "count" {
		return s.count(selection)
	}
	sums := s.add(selection.Rows(), values.(table.Numbers))
	if f.Op == "avg" {
		for slot, count := range s.count(selection) {
			sums[slot] = decimal.Div(sums[slot], count)
		}
	}
	return expr.Finite(sums)
}

// count notes where each row enters and leaves, and adds those steps up.
func (s spanned) count(rows table.Selection) table.Numbers {
	s.r.machine.Spend(rows.Len() + s.limit)
	of := func(column []int32) table.Dates { return s.r.machine.Select(table.Dates(column), rows).(table.Dates) }
	group, enter, leave := of(s.group), of(s.enter), of(s.leave)
	counts := expr.Tally(rows.Len(), s.limit, func(steps []int32, from, to int) {
		for row := from; row < to; row++ {
			if enter[row] < leave[row] {
				first := group[row] * s.width
				steps[first+enter[row]]++
				steps[first+leave[row]]--
			}
		}
	})
	for slot := 1; slot < len(counts); slot++ {
		counts[slot] += counts[slot-1]
	}
	return expr.Counts(counts, s.limit)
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
