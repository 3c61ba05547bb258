package expr

import (
	"math"
	"slices"
	"sort"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

var workingDayFunctions = []function{
	{
		name: "working_days", usage: "working_days(a, b, holidays?, weekend?)",
		doc: "Working days from a to b, both included; negative if b is earlier. " +
			"holidays is a list of dates. weekend is a list of weekday numbers, by default [6, 7].",
		example: `working_days("2027-03-01", "2027-03-08", [date(2027, 3, 3)]) == 5`,
		forms:   withDaysOff(takes(date, date), number, countWorkingDays),
	},
	{
		name: "add_working_days", usage: "add_working_days(date, n, holidays?, weekend?)", doc: "The nth working day after the date, or before it.",
		example: `add_working_days("2027-03-05", 1) == "2027-03-08"`, forms: withDaysOff(takes(date, number), date, addWorkingDays),
	},
	{
		name: "is_working_day", usage: "is_working_day(date, holidays?, weekend?)", doc: "Neither a holiday nor in the weekend.",
		example: `is_working_day("2027-03-07", [], [5, 6])`, forms: withDaysOff(takes(date), truth, isWorkingDay),
	},
}

// UsualWeekend is Saturday and Sunday.
var UsualWeekend = []int{6, 7}

// WorkingDays says which days are worked.
type WorkingDays struct {
	before   [8]int  // by weekday: those of a week, up to and including that one
	holidays []int32 // in order; none is in the weekend
}

// NewWorkingDays takes the weekend as numbers from 1 for Monday. Missing holidays are skipped.
func NewWorkingDays(weekend []int, holidays []int32) WorkingDays {
	var w WorkingDays
	for weekday := 1; weekday <= 7; weekday++ {
		w.before[weekday] = w.before[weekday-1] + int(bit(!slices.Contains(weekend, weekday)))
	}
	w.holidays = xslices.Filter(holidays, func(day int32) bool { return day != table.NoDate && !slices.Contains(weekend, Weekday(day)) })
	slices.Sort(w.holidays)
	w.holidays = slices.Compact(w.holidays)
	return w
}

// Count is the number of working days from one day to another, both included.
func (w WorkingDays) Count(from, to int32) int { return w.until(to+1) - w.until(from) }

// until counts the working days of the whole calendar that lie before a day.
func (w WorkingDays) until(day int32) int {
	holidays, _ := slices.BinarySearch(w.holidays, day)
	return w.before[7]*Period(day, blueprint.Week) + w.before[Weekday(day)-1] - holidays
}

// add gives the nth working day after a day, or before it.
func (w WorkingDays) add(day int32, n int) int32 {
	if n == 0 {
		return day
	}
	wanted := w.until(day+1) + n // working days up to and including the result
	if n < 0 {
		wanted = w.until(day) + n + 1
	}
	if wanted < 1 || wanted > w.until(lastDay+1) {
		return table.NoDate
	}
	return firstDay + int32(sort.Search(lastDay-firstDay, func(i int) bool { return w.until(firstDay+int32(i)+1) >= wanted }))
}

// workingDaysCall is a call whose own arguments have a value for each row.
type workingDaysCall struct {
	call
	own []table.Column
}

// withDaysOff gives a function its forms: as it is, with holidays, and with a weekend too.
func withDaysOff(params []blueprint.Type, result blueprint.Type, run func(workingDaysCall) table.Column) (forms []form) {
	all := append(slices.Clip(params), listOf(date), listOf(number))
	for count := len(params); count <= len(all); count++ {
		forms = append(forms, form{params: all[:count], result: result, cost: 32, run: func(c call) table.Column {
			return run(workingDaysCall{c, xslices.Map(c.args[:len(params)], func(arg table.Column) table.Column { return c.Stretch(arg, c.n) })})
		}})
	}
	return forms
}

// eachRow visits the rows that have all their arguments. A weekend that names no weekday counts as missing.
func (c workingDaysCall) eachRow(visit func(row int, w WorkingDays)) {
	daysOff := c.args[len(c.own):]
	shared := !slices.ContainsFunc(daysOff, func(arg table.Column) bool { return arg.Len() > 1 })
	var w WorkingDays
	known := false
	for row := range c.n {
		if row == 0 || !shared {
			w, known = c.workingDaysAt(daysOff, row)
		}
		if known && !anyMissing(c.own, row) {
			visit(row, w)
		}
	}
}

func (m *Machine) workingDaysAt(daysOff []table.Column, row int) (w WorkingDays, known bool) {
	weekend, holidays := UsualWeekend, table.Dates{}
	for _, arg := range daysOff {
		lists, at := arg.(table.Lists), row&mask(arg.Len())
		if table.IsMissing(lists, at) {
			return w, false
		}
		m.Spend(8 * lists.Size(at))
		from, to := lists.Offsets[at], lists.Offsets[at+1]
		switch items := lists.Items.(type) {
		case table.Dates:
			holidays = items[from:to]
		case table.Numbers:
			if slices.ContainsFunc(items[from:to], func(x float64) bool { return x != math.Trunc(x) || x < 1 || x > 7 }) {
				return w, false
			}
			weekend = xslices.Map(items[from:to], func(x float64) int { return int(x) })
		}
	}
	return NewWorkingDays(weekend, holidays), true
}

func countWorkingDays(c workingDaysCall) table.Column {
	counts, from, to := table.Numbers(xslices.Repeat(nan, c.n)), c.own[0].(table.Dates), c.own[1].(table.Dates)
	c.eachRow(func(row int, w WorkingDays) {
		if to[row] < from[row] {
			counts[row] = float64(-w.Count(to[row], from[row]))
		} else {
			counts[row] = float64(w.Count(from[row], to[row]))
		}
	})
	return counts
}

func addWorkingDays(c workingDaysCall) table.Column {
	days := table.Dates(xslices.Repeat(table.NoDate, c.n))
	c.eachRow(func(row int, w WorkingDays) { days[row] = w.add(c.own[0].(table.Dates)[row], wholeAt(c.own[1], row)) })
	return days
}

func isWorkingDay(c workingDaysCall) table.Column {
	truths, days := table.Bools(xslices.Repeat(table.Unknown, c.n)), c.own[0].(table.Dates)
	c.eachRow(func(row int, w WorkingDays) { truths[row] = table.TruthOf(w.Count(days[row], days[row]) == 1) })
	return truths
}
