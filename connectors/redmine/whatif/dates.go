package whatif

import (
	"cmp"
	"time"

	"graft/blueprint"
	"graft/connectors/redmine/rest"
	"graft/engine/draft"
)

var errStartsLate = blueprint.Say("The start date would be after the due date.").Err()

// stored gives a day, written YYYY-MM-DD, as a column holds it. It gives nil for "".
func (c change) stored(day string) any {
	if day == "" {
		return nil
	}
	return rest.Date(day).In(c.Now.Location()).Unix()
}

// day gives a task's date as YYYY-MM-DD, or "".
func (c change) day(task draft.Record, field string) string {
	at, has := task.Get(field).(int64)
	if !has {
		return ""
	}
	return time.Unix(at, 0).In(c.Now.Location()).Format(time.DateOnly)
}

func parseDay(day string) time.Time {
	parsed, _ := time.Parse(time.DateOnly, day) // only days that exist come here
	return parsed
}

func (c change) setDays(days map[string]string) error {
	if !c.Has(tasks, "started", "due", "modified") {
		return nil
	}
	changes, after := values{}, map[string]string{"started": c.day(c.record, "started"), "due": c.day(c.record, "due")}
	for field, day := range days {
		changes[field], after[field] = c.stored(day), day
	}
	if after["due"] != "" && after["started"] > after["due"] {
		return errStartsLate
	}
	return c.set(changes)
}

// setDates sets those that are given; fields holds the field of each parameter.
func setDates(fields map[string]string) func(change) error {
	return func(c change) error {
		days := map[string]string{}
		for param := range c.Args {
			days[fields[param]] = c.Text(param)
		}
		return c.setDays(days)
	}
}

func clearDate(field string) func(change) error {
	return func(c change) error { return c.setDays(map[string]string{field: ""}) }
}

func shiftDates(fields ...string) func(change) error {
	return func(c change) error {
		days := map[string]string{}
		for _, field := range fields {
			if day := c.day(c.record, field); day != "" {
				days[field] = parseDay(day).AddDate(0, 0, int(c.Number("days"))).Format(time.DateOnly)
			}
		}
		return c.setDays(days)
	}
}

func isWorkingDay(day time.Time) bool {
	return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday
}

// addWorkingDays counts from Monday to Friday, and whole weeks first as Redmine does. A count below 1 gives the next that is one.
func addWorkingDays(day time.Time, count int) time.Time {
	day = day.AddDate(0, 0, 7*(max(count, 0)/5))
	for range count % 5 {
		day = nextWorkingDay(day.AddDate(0, 0, 1))
	}
	return nextWorkingDay(day)
}

func nextWorkingDay(day time.Time) time.Time {
	for !isWorkingDay(day) {
		day = day.AddDate(0, 0, 1)
	}
	return day
}

// soonestStart is the first day on which all that a task follows lets it start, or "".
func (c change) soonestStart(task draft.Record) (soonest string) {
	for _, link := range linksOf(task, "follows") {
		if last := cmp.Or(c.day(link.Ref("other"), "due"), c.day(link.Ref("other"), "started")); last != "" {
			soonest = max(soonest, addWorkingDays(parseDay(last), 1+int(link.Number("delay"))).Format(time.DateOnly))
		}
	}
	return soonest
}

func (c change) rescheduleFollowers(task draft.Record) {
	for _, link := range linksOf(task, "precedes") {
		c.reschedule(link.Ref("other"))
	}
}

// reschedule has a task start as soon as it may, earlier as well as later, and keeps its number of working days.
func (c change) reschedule(task draft.Record) {
	c.needEveryTask()
	c.startOn(task, c.soonestStart(task))
}

// startOn moves, in place of a parent, those of its subtasks that it starts with or that would start too soon.
func (c change) startOn(task draft.Record, start string) {
	was, due := c.day(task, "started"), c.day(task, "due")
	if start == "" || start == was {
		return
	}
	if children := task.Refs("subtasks"); len(children) > 0 && c.isDerived(task, "started") {
		for _, child := range children {
			if begins := c.day(child, "started"); begins == was || begins < start {
				c.startOn(child, start)
			}
		}
		return
	}
	length := 0
	for day := parseDay(was); was != "" && day.Format(time.DateOnly) < due; day = day.AddDate(0, 0, 1) {
		if isWorkingDay(day) {
			length++
		}
	}
	end := addWorkingDays(parseDay(start), length)
	c.update(task, values{"started": c.stored(start), "due": c.stored(end.Format(time.DateOnly))})
}
