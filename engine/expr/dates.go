package expr

import (
	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
)

var dateFunctions = []function{
	{
		name: "days_between", usage: "days_between(a, b)", doc: "Calendar days from a to b; negative if b is earlier.",
		example: `days_between("2027-03-01", "2027-03-04") == 3`,
		forms:   []form{{params: takes(date, date), result: number, run: daysBetween}},
	},
	{
		name: "hours_between", usage: "hours_between(a, b)", doc: "Hours from a to b, with fractions.",
		example: `hours_between(now, add_hours(now, 1.5)) == 1.5`,
		forms:   []form{{params: takes(instant, instant), result: number, run: hoursBetween}},
	},
	{
		name: "add_hours", usage: "add_hours(time, n)", doc: "Moves by hours, with fractions.", example: `add_hours(now, -1) < now`,
		forms: []form{{params: takes(instant, number), result: instant, cost: 4, run: addHours}},
	},
	{
		name: "add_days", usage: "add_days(date, n)", doc: "Moves by whole days; a time keeps its time of day.",
		example: `add_days("2027-03-01", -1) == "2027-02-28"`, forms: adding(blueprint.Day),
	},
	{name: "add_weeks", usage: "add_weeks(date, n)", doc: "Moves by weeks.", example: `add_weeks(today, 1) == add_days(today, 7)`, forms: adding(blueprint.Week)},
	{
		name: "add_months", usage: "add_months(date, n)", doc: "Moves by months, to the last day of a shorter one.",
		example: `add_months("2027-01-31", 1) == "2027-02-28"`, forms: adding(blueprint.Month),
	},
	{name: "add_years", usage: "add_years(date, n)", doc: "Moves by years.", example: `add_years(today, 1) > today`, forms: adding(blueprint.Year)},
	{name: "day", usage: "day(time)", doc: "The calendar day, for grouping.", example: `day(now) == today`, forms: bucket(date)},
	{
		name: "week", usage: "week(date)", doc: "The week, as its Monday.", example: `week("2027-03-07") == "2027-03-01"`,
		forms: bucket(DateOf(blueprint.Week)),
	},
	{
		name: "local_week", usage: "local_week(date)", doc: "The week, as its first day in the viewer's locale: Monday, Sunday or Saturday.",
		example: `local_week("2027-03-04") == local_week("2027-03-01")`, forms: bucket(DateOf(blueprint.LocalWeek)),
	},
	{
		name: "quarter", usage: "quarter(date)", doc: "The quarter, as its first day.", example: `quarter("2027-05-07") == "2027-04-01"`,
		forms: bucket(DateOf(blueprint.Quarter)),
	},
	{
		name: "month", usage: "month(date)", doc: "The month, as its first day.", example: `month("2027-03-07") == "2027-03-01"`,
		forms: bucket(DateOf(blueprint.Month)),
	},
	{
		name: "year", usage: "year(date)", doc: "The year, as its first day.", example: `year("2027-03-07") == "2027-01-01"`,
		forms: bucket(DateOf(blueprint.Year)),
	},
	{
		name: "weekday", usage: "weekday(date)", doc: "1 for Monday to 7 for Sunday.", example: `weekday("2027-03-07") == 7`,
		forms: datePart(Weekday),
	},
	{
		name: "weekday_name", usage: "weekday_name(date)", doc: "In English; sorts from Monday.", example: `weekday_name("2027-03-07") == "Sunday"`,
		forms: []form{{params: takes(date), result: text, run: weekdayName}},
	},
	{
		name: "day_of", usage: "day_of(date)", doc: "The day of the month.", example: `day_of("2027-03-07") == 7`,
		forms: datePart(func(day int32) int { return Civil(day).Day() }),
	},
	{
		name: "week_of", usage: "week_of(date)", doc: "The ISO week number.", example: `week_of("2027-03-07") == 9`,
		forms: datePart(func(day int32) int { _, week := Civil(day).ISOWeek(); return week }),
	},
	{
		name: "week_year_of", usage: "week_year_of(date)", doc: "The year that goes with week_of.", example: `week_year_of("2027-01-01") == 2026`,
		forms: datePart(func(day int32) int { year, _ := Civil(day).ISOWeek(); return year }),
	},
	{
		name: "quarter_of", usage: "quarter_of(date)", doc: "1 to 4.", example: `quarter_of("2027-05-07") == 2`,
		forms: datePart(func(day int32) int { return Period(day, blueprint.Quarter)%4 + 1 }),
	},
	{
		name: "month_of", usage: "month_of(date)", doc: "1 to 12.", example: `month_of("2027-03-07") == 3`,
		forms: datePart(func(day int32) int { return int(Civil(day).Month()) }),
	},
	{
		name: "year_of", usage: "year_of(date)", doc: "The year as a number.", example: `year_of("2027-03-07") == 2027`,
		forms: datePart(func(day int32) int { return Civil(day).Year() }),
	},
	{name: "hour", usage: "hour(time)", doc: "0 to 23.", example: `hour("2027-03-07 17:30") == 17`, forms: clockPart(3600)},
	{name: "minute", usage: "minute(time)", doc: "0 to 59.", example: `minute("2027-03-07 17:30") == 30`, forms: clockPart(60)},
	{
		name: "date", usage: "date(text, order?) or date(year, month, day)",
		doc: `Reads a date such as "2027-03-05", "5 March 2027", "05.03.2027" or "25/03/2027", or builds one. ` +
			`What is no date or could be two, such as "05/03/2027", is missing, and the view says how many such texts there are. ` +
			`order, "dmy" or "mdy", says whether the day or the month comes first.`,
		example: `date(2027, 3, 1) == "2027-03-01" && date("03/01/2027", "mdy") == "2027-03-01"`,
		forms: []form{
			{params: takes(text), result: date, cost: 8, run: readDates},
			{params: takes(text, text), result: date, cost: 8, run: readDates, prepare: oneOf("the order", dayFirst, monthFirst)},
			{params: takes(number, number, number), result: date, cost: 8, run: buildDate},
			bucket(date)[0],
		},
	},
	{
		name: "dates", usage: "dates(from, to, every?, unit?)",
		doc:     `The dates from one to the other, every so many of "day" (default), "week", "month", "quarter" or "year". With expand, a recurrence.`,
		example: `size(dates("2027-03-01", "2027-03-31", 2, "week")) == 3`,
		forms: []form{
			{params: takes(date, date), result: listOf(date), cost: 8, run: series},
			{params: takes(date, date, number), result: listOf(date), cost: 8, run: series},
			{params: takes(date, date, number, text), result: listOf(date), cost: 8, run: series, prepare: checkUnit},
		},
	},
}

// DateOf is the type of a date that stands for a period.
func DateOf(unit blueprint.Unit) blueprint.Type {
	if unit == blueprint.Day {
		return date
	}
	return blueprint.Type{Kind: blueprint.KindDate, Unit: unit}
}

func bucket(result blueprint.Type) []form {
	return []form{{params: takes(date), result: result, run: func(c call) table.Column {
		unit := c.Unit(result.Unit)
		switch unit {
		case "":
			return c.args[0]
		case blueprint.Week:
			return c.mondays(c.args[0].(table.Dates))
		}
		return table.Dates(perDay(c.args[0].(table.Dates), table.NoDate, func(day int32) int32 { return PeriodStart(Period(day, unit), unit) }))
	}}}
}

// mondays needs no calendar: the first day of all was a Monday.
func (m *Machine) mondays(days table.Dates) table.Dates {
	out := m.scratch.Rows.Dirty(len(days))
	parallel.Split(len(days), func(from, to int) {
		part := out[from:to]
		for i, day := range days[from:to] {
			part[i] = day - int32(uint32(max(day, firstDay)-firstDay)%7)
		}
	})
	return out
}

func datePart(part func(day int32) int) []form {
	return []form{{params: takes(date), result: number, run: func(c call) table.Column {
		return table.Numbers(perDay(c.args[0].(table.Dates), nan, func(day int32) float64 { return float64(part(day)) }))
	}}}
}

func clockPart(seconds int) []form {
	return []form{{params: takes(instant), result: number, cost: 4, run: func(c call) table.Column {
		return table.Numbers(each(c.args[0].(table.Times), func(t int64) float64 {
			if t == table.NoTime {
				return nan
			}
			return float64(c.Calendar.clock(t) / seconds % 60)
		}))
	}}}
}

var weekdayNames = []string{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"}

func weekdayName(c call) table.Column {
	codes := perDay(c.args[0].(table.Dates), table.NoCode, func(day int32) int32 { return int32(Weekday(day) - 1) })
	return table.Texts{Codes: codes, Words: weekdayNames, Ranked: true}
}
