package query

import (
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// Known is how much history knows of a period.
type Known int

// The degrees, from the most known to the least.
const (
	Wholly Known = iota
	Partly
	IfAny // nobody watched, but any rows that it has were imported
	NotAtAll
	NotYet // the period has not begun
)

// periods says how well history knows each of some groups.
type periods struct {
	covers   []coverage
	timing   timing
	unit     blueprint.Unit
	days     table.Dates // by group; nil if the groups are not periods
	projects []int32     // by group; nil if a group may hold several
	count    int
}

func (p periods) known(r *Run, read doubts) []Known {
	known := make([]Known, p.count)
	r.machine.Spend(32 * p.count * len(p.covers))
	for _, c := range p.covers {
		times, fields := c.times(r), c.watchedFields(r.program.catalog.History, read)
		ofProject := map[int32]knowledge{table.NoRow: r.knowledgeOf(c.projectsOf(r).Rows, fields)}
		ofDay := map[int32]table.Interval{table.NoDate: times}
		for group := range known {
			project, day := at(p.projects, group, table.NoRow), at(p.days, group, table.NoDate)
			if _, found := ofProject[project]; !found {
				ofProject[project] = r.knowledgeOf([]int32{project}, fields)
			}
			if _, found := ofDay[day]; !found {
				ofDay[day] = p.interval(r, day)
			}
			degree := c.judge(ofProject[project], ofDay[day], r.input.Now.Unix())
			if degree == Partly && p.days == nil && !ofProject[project].beginsWithin(times) {
				degree = Wholly // a gap in a long span is told in a sentence, and does not blank its totals
			}
			known[group] = max(known[group], degree)
		}
	}
	return known
}

func at(values []int32, i int, missing int32) int32 {
	if values == nil {
		return missing
	}
	return values[i]
}

// interval gives the seconds that the figures of a period depend on.
func (p periods) interval(r *Run, day int32) table.Interval {
	calendar, unit := r.machine.Calendar, r.Unit(p.unit)
	from, to := calendar.Start(day), calendar.Start(expr.PeriodStart(expr.Period(day, unit)+1, unit))-1
	to = max(min(to, r.input.Now.Unix()), from)
	if p.timing == atEnd {
		from = to
	}
	return table.Interval{From: from, To: to}
}

func (c coverage) judge(k knowledge, times table.Interval, now int64) Known {
	switch {
	case times.From > now:
		return NotYet
	case !k.unknown.Overlaps(times):
		return Wholly
	case times.From < times.To && k.some.Overlaps(times):
		return Partly
	case c.recorded != nil && c.recorded.Imported:
		return IfAny
	}
	return NotAtAll
}

// beginsWithin says whether some times have a start, and reach back from history to well before it begins.
func (k knowledge) beginsWithin(times table.Interval) bool {
	return times.From > -table.Forever && k.some[0].From-times.From >= briefGap
}

// periodsOf finds, among the keys of groups, the period and the project.
func periodsOf(covers []coverage, keys []*Expr, values []table.Column, project, count int) periods {
	p := periods{covers: covers, count: count}
	for i, key := range keys {
		days, isDate := values[i].(table.Dates)
		if isDate && key.value.timing > p.timing {
			p.timing, p.unit, p.days = key.value.timing, key.Type.Unit, days
		}
	}
	if project >= 0 {
		p.projects = values[project].(table.Refs).Rows
	}
	return p
}

// withoutUnknown makes a figure missing for the groups that history does not know. Of a period
// that is known in part, it keeps what was seen, but a zero would claim that nothing happened.
func (p periods) withoutUnknown(r *Run, figure table.Column, read doubts) table.Column {
	if len(p.covers) == 0 {
		return figure
	}
	numbers, _ := figure.(table.Numbers)
	kept := table.Sequence(p.count)
	for group, known := range p.known(r, read) {
		isZero := numbers != nil && numbers[group] == 0
		if known >= NotAtAll || isZero && known != Wholly {
			kept[group] = table.NoRow
		}
	}
	return r.machine.Take(figure, kept)
}

// projectKey is the position of the key that is the rows' own project, or -1.
func (b *builder) projectKey(keys []*Expr) int {
	if len(b.q.lineage.covers) == 0 {
		return -1
	}
	return slices.IndexFunc(keys, func(key *Expr) bool { return key != nil && key.node.Kind == expr.Name && b.isOwnProject(&key.value) })
}

// Known says how well history knows each of some days, which are values of a field of a query's rows.
// It gives nil if those are not periods of history.
func (r *Run) Known(q *Query, field *Expr, days table.Dates) ([]Known, error) {
	if len(q.lineage.covers) == 0 || field.value.timing == untimed {
		return nil, nil
	}
	return guarded(r, q.needs, func() []Known {
		return periodsOf(q.lineage.covers, []*Expr{field}, []table.Column{days}, -1, len(days)).known(r, r.doubts)
	})
}

// daysKnown counts the whole days before today that history knows with no gap of a day or more.
func (r *Run) daysKnown(covers []coverage) int {
	const day = 24 * 60 * 60
	now, days := r.input.Now.Unix(), math.MaxInt32
	for _, c := range covers {
		for _, gap := range r.knowledgeOf(c.projectsOf(r).Rows, c.watchedFields(r.program.catalog.History, doubts{})).unknown {
			if gap.From < now && min(gap.To, now)-gap.From >= day {
				days = min(days, max(int(r.machine.Calendar.Day(now)-r.machine.Calendar.Day(min(gap.To, now)))-1, 0))
			}
		}
	}
	return days
}

// figureOf works out a figure. A sum of zero is none, if values that are not known were passed over.
func (t *totals) figureOf(r *Run, f *figure) table.Column {
	var result memo[table.Column]
	values := result.get(r, func() table.Column { return t.figure(f) })
	if f.Op != "sum" || result.doubts.sentences == 0 {
		return values
	}
	sums := slices.Clone(values.(table.Numbers))
	for group, total := range sums {
		if total == 0 {
			sums[group] = math.NaN()
		}
	}
	return sums
}
