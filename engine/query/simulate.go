package query

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/simulate"
	"graft/engine/table"
	"graft/internal/xslices"
)

const (
	simulateOp   = "simulate"
	defaultWeeks = 12
	maxWeeks     = 104
	// trialSteps is what one trial costs, with all the figures that are read from it.
	trialSteps = 100
)

// simulation is a compiled simulate. It adds its figures to each group, as an aggregate does.
type simulation struct {
	finished, remaining, start, size, weeks, target *Expr      // size may be nil
	covers                                          []coverage // if history gives the finishes
}

// Outlook is the simulation of one group.
type Outlook struct {
	History simulate.History
	// Finished is the amount in the history's whole weeks.
	Finished, Remaining float64
	// Target is table.NoDate when there is none.
	Today, Target int32
	// Forecast is nil with too little history.
	Forecast *simulate.Forecast
	finish   simulate.Finish
}

// Day is the date by which the remaining work is finished with so many percent of chance, or table.NoDate.
func (o *Outlook) Day(percent int) int32 {
	if o.Forecast == nil {
		return table.NoDate
	}
	if o.Remaining == 0 {
		return o.Today
	}
	if day, given := o.finish.Day(percent); given {
		return o.Today + int32(day)
	}
	return table.NoDate
}

// chance is never 0 or 1 while work and time are left, since trials cannot show certainty.
func (o *Outlook) chance() float64 {
	switch {
	case o.Target == table.NoDate || o.Forecast == nil:
		return math.NaN()
	case o.Remaining == 0:
		return 1
	case o.Target < o.Today:
		return 0
	}
	return min(max(decimal.Round(o.finish.Chance(int(o.Target-o.Today)), 2), 0.01), 0.99)
}

func (o *Outlook) amount(percent int) float64 {
	if o.Target == table.NoDate || o.Forecast == nil {
		return math.NaN()
	}
	return o.Forecast.Amounts(int(o.Target-o.Today), percent)[0]
}

func (o *Outlook) weeks() float64 { return float64(len(o.History.Days) / 7) }

// outlookField is one of the fields that simulate makes.
type outlookField struct {
	Field
	of func(all []*Outlook) table.Column
	// ofThePast says that the rows behind it are the finished ones, and not those that remain.
	ofThePast bool
}

func outlookFields() []outlookField {
	number := func(f Field, ofThePast bool, of func(*Outlook) float64) outlookField {
		f.Type = blueprint.Number
		return outlookField{f, func(all []*Outlook) table.Column { return expr.Finite(xslices.Map(all, of)) }, ofThePast}
	}
	date := func(name string, of func(*Outlook) int32) outlookField {
		return outlookField{Field: Field{Name: name, Type: blueprint.Date}, of: func(all []*Outlook) table.Column { return table.Dates(xslices.Map(all, of)) }}
	}
	fields := []outlookField{
		number(Field{Name: "remaining"}, false, func(o *Outlook) float64 { return o.Remaining }),
		number(Field{Name: "finished"}, true, func(o *Outlook) float64 { return o.Finished }),
		number(Field{Name: "weeks"}, true, (*Outlook).weeks),
		number(Field{Name: "pace"}, true, func(o *Outlook) float64 { return decimal.Div(o.Finished, o.weeks()) }),
		{Field{Name: "enough", Type: blueprint.Bool}, func(all []*Outlook) table.Column {
			return table.Bools(xslices.Map(all, func(o *Outlook) table.Truth { return table.TruthOf(o.Forecast != nil) }))
		}, true},
		date("target", func(o *Outlook) int32 { return o.Target }),
		number(Field{Name: "chance", Format: "percent"}, false, (*Outlook).chance),
	}
	for _, percent := range []int{50, 85, 95} {
		fields = append(fields, date(fmt.Sprint("date_", percent), func(o *Outlook) int32 { return o.Day(percent) }),
			number(Field{Name: fmt.Sprint("count_", percent)}, false, func(o *Outlook) float64 { return o.amount(percent) }))
	}
	return fields
}

// simulate adds the simulation's fields to those of the groups. It gives nil if the query has no such step.
func (b *builder) simulate(grouped *Query) *simulation {
	spec := b.spec.Simulate
	if spec == nil {
		return nil
	}
	s := &simulation{finished: b.moment("simulate/finished", spec.Finished), start: b.moment("simulate/start", spec.Start), target: b.moment("simulate/target", spec.Target)}
	if spec.Remaining != "" {
		s.remaining = b.needed(b.condition(b.path+"/simulate/remaining", b.q, spec.Remaining))
	}
	if spec.Size != "" {
		s.size = b.needed(b.number("simulate/size", spec.Size))
	}
	if spec.Weeks != "" {
		s.weeks = b.needed(b.typed("simulate/weeks", b.expr(b.path+"/simulate/weeks", b.Rowless(), spec.Weeks), "a number", isNumber))
	}
	if periodTiming(during, s.finished) != untimed {
		s.covers = b.q.lineage.covers
	}
	b.auditEnded("simulate/finished", s.finished, b.q.lineage.running)
	for _, made := range outlookFields() {
		if grouped.field(made.Name) != nil {
			b.problem("simulate", fmt.Sprintf("simulate makes a field %q, which the groups already have", made.Name), "give the aggregate or key another name")
		}
		made.Op = simulateOp
		grouped.add(&field{Field: made.Field})
	}
	return s
}

// outlooks is a simulation's result for each slot of a grouping, with what each of the grouped rows is to it.
type outlooks struct {
	bySlot   []*Outlook
	remains  table.Bools
	finishes table.Dates // table.NoDate for a row that did not finish between its history's start and today
	today    int32
	groupOf  []int32
	among    func(kept table.Bools) *relation
}

func (s *simulation) run(r *Run, in *relation, groupOf []int32, limit int) *outlooks {
	today := r.machine.Calendar.Day(r.input.Now.Unix())
	all := &outlooks{today: today, groupOf: groupOf, finishes: slices.Clone(r.days(s.finished, in))}
	all.remains = s.remains(r, in, all.finishes)
	earliest := func(days table.Dates) table.Dates { return r.machine.Reduce("min", days, groupOf, limit).(table.Dates) }
	starts, firstFinishes, targets := earliest(r.days(s.start, in)), earliest(all.finishes), earliest(r.days(s.target, in))
	longest := min(s.longest(r), r.daysKnown(s.covers)/7)
	r.machine.Spend(limit * 7 * longest)
	r.machine.Keep(limit * 7 * longest)
	for slot := range limit {
		// The weeks before the rows began are not weeks in which nothing was finished.
		start := today
		for _, day := range []int32{starts[slot], firstFinishes[slot]} {
			if day != table.NoDate {
				start = min(start, day)
			}
		}
		history := simulate.History{Days: make([]float64, 7*min(int(today-start)/7, longest)), Weekday: expr.Weekday(today) - 1}
		all.bySlot = append(all.bySlot, &Outlook{History: history, Today: today, Target: targets[slot]})
	}
	all.count(s.sizes(r, in))
	for _, o := range all.bySlot {
		o.Finished, _ = decimal.Total(o.History.Days...)
		if !o.History.Enough() {
			r.littleHistory = r.littleHistory || o.Remaining > 0
			continue
		}
		r.machine.Spend(simulate.Trials * trialSteps)
		r.machine.Keep(simulate.Trials * 4)
		o.Forecast = simulate.New(o.History)
		o.finish = o.Forecast.Finish(o.Remaining)
	}
	return all
}

func (s *simulation) remains(r *Run, in *relation, finishes table.Dates) table.Bools {
	remains := table.Bools(xslices.Map(finishes, func(day int32) table.Truth { return table.TruthOf(day == table.NoDate) }))
	if s.remaining != nil {
		for row, truth := range r.eval(s.remaining, in).(table.Bools) {
			remains[row] = table.TruthOf(truth == table.True && remains[row] == table.True)
		}
	}
	return remains
}

func (s *simulation) longest(r *Run) (weeks int) {
	if s.weeks == nil {
		return defaultWeeks
	}
	asked := r.value(s.weeks).(table.Numbers)[0]
	if math.IsNaN(asked) {
		return defaultWeeks
	}
	if asked < 1 || asked > maxWeeks {
		expr.Abort(blueprint.Say("A forecast goes by 1 to {most} weeks of history.", "most", fmt.Sprint(maxWeeks)).Err())
	}
	return int(asked)
}

func (s *simulation) sizes(r *Run, in *relation) table.Numbers {
	if s.size == nil {
		return xslices.Repeat(1.0, in.len())
	}
	sizes := r.eval(s.size, in).(table.Numbers)
	if slices.ContainsFunc(sizes, func(size float64) bool { return size < 0 || size > 1e12 }) {
		expr.Abort(fmt.Errorf("a size must lie between 0 and a trillion, and %s does not", s.size.Name))
	}
	return sizes
}

// count adds each row to its group's history or to what remains. A row with no size adds nothing.
func (all *outlooks) count(sizes table.Numbers) {
	for row, slot := range all.groupOf {
		o, size, finish := all.bySlot[slot], sizes[row], all.finishes[row]
		day := len(o.History.Days) - (int(all.today) - int(finish))
		if finish == table.NoDate || day < 0 || finish > all.today {
			all.finishes[row] = table.NoDate
		}
		switch {
		case math.IsNaN(size) || size == 0:
		case all.remains[row] == table.True:
			o.Remaining = decimal.Add(o.Remaining, size)
		case finish == all.today:
			o.History.Today = decimal.Add(o.History.Today, size)
		case all.finishes[row] != table.NoDate:
			o.History.Days[day] = decimal.Add(o.History.Days[day], size)
			o.History.Tasks++
		}
	}
}

// attach gives the groups in these slots the simulation's fields, if there is a simulation.
func (all *outlooks) attach(r *Run, groups *relation, slots []int32) *relation {
	if all == nil {
		return groups
	}
	ordered := xslices.Map(slots, func(slot int32) *Outlook { return all.bySlot[slot] })
	for _, f := range outlookFields() {
		groups = r.attachLater(groups, f.Name, func() table.Column { return f.of(ordered) })
	}
	return groups
}

func (all *outlooks) rowsWhere(wanted table.Bools, keep func(row int) bool) *relation {
	kept := make(table.Bools, len(all.groupOf))
	for row, slot := range all.groupOf {
		kept[row] = table.TruthOf(wanted[slot] == table.True && keep(row))
	}
	return all.among(kept)
}

// behind gives the rows behind one of the simulation's fields, or nil for any other.
func (all *outlooks) behind(figure string, wanted table.Bools) *relation {
	fields := outlookFields()
	i := slices.IndexFunc(fields, func(f outlookField) bool { return f.Name == figure })
	switch {
	case all == nil || i < 0:
		return nil
	case fields[i].ofThePast:
		return all.finishedBy(all.today-1, wanted)
	}
	return all.rowsWhere(wanted, func(row int) bool { return all.remains[row] == table.True })
}

func (all *outlooks) finishedBy(day int32, wanted table.Bools) *relation {
	return all.rowsWhere(wanted, func(row int) bool { return all.finishes[row] != table.NoDate && all.finishes[row] <= day })
}

// Simulated says that the rows are groups with a simulation each.
func (q *Query) Simulated() bool {
	return q.source != nil && slices.ContainsFunc(q.fields, func(f *field) bool { return f.Op == simulateOp })
}

var errNotSimulated = errors.New("these rows are not those of a simulation")

// Outlook gives the simulation of the first row.
func (r *Rows) Outlook() (*Outlook, error) {
	totals := r.relation.totals
	if totals == nil || totals.outlooks == nil || r.Len() == 0 {
		return nil, errNotSimulated
	}
	return guarded(r.run, needs{}, func() *Outlook { return totals.outlooks.bySlot[r.relation.whole(slotField).(table.Dates)[0]] })
}

// FinishedBy gives the rows that these simulations count as finished, from the start of their history to the end of a day.
func (r *Rows) FinishedBy(day int32) (*Rows, error) {
	totals := r.relation.totals
	if totals == nil || totals.outlooks == nil {
		return nil, errNotSimulated
	}
	return r.then(needs{}, func() *relation { return totals.outlooks.finishedBy(day, r.slots()) })
}

// LittleHistory says that a simulation so far had work left, and too little history to give it a date.
func (r *Run) LittleHistory() bool { return r.littleHistory }
