package edit

import (
	"time"

	"graft/blueprint"
	"graft/review"
)

func isTime(key string) bool { return key == "due" || key == "started" }

// onDates makes an action of a way to aim at a task's dates.
func onDates(setTarget func(*draft) *review.Refusal) action {
	return action{
		setTarget: func(d *draft) *review.Refusal {
			if refusal := setTarget(d); refusal != nil {
				return refusal
			}
			// Kanboard refuses this when it is sent both dates, and lets it pass when sent one.
			if d.changes("due") && d.changes("started") && startsLate(d.target) {
				return refuse("The start date would be after the due date.")
			}
			return nil
		},
		explain: func(d *draft) {
			if startsLate(merged(d.now, d.target)) {
				d.warn("The start date will be after the due date. Kanboard's own form will not save the task until that is mended.")
			}
			if _, alone := d.zoneToWrite(d.target); !alone {
				d.warn("To have the date read in your time zone, Graft must send this in a way that runs the project's automatic actions twice.")
			}
		},
		call: updateTask,
		undo: restoreDates,
	}
}

func (d *draft) changes(key string) bool {
	value, sets := d.target[key]
	return sets && value != d.now[key]
}

func startsLate(values review.Values) bool {
	return values["due"] != none && toInt(values["started"]) > toInt(values["due"])
}

// setDates aims at the dates given; keys holds the field of each parameter.
func setDates(keys map[string]string) func(*draft) *review.Refusal {
	return func(d *draft) *review.Refusal {
		for param, given := range d.args {
			d.target[keys[param]] = none
			if t, ok := given.(time.Time); ok {
				d.target[keys[param]] = formatInt(t.Unix())
			}
		}
		return nil
	}
}

// shiftDates moves those of the dates that the task has.
func shiftDates(keys ...string) func(*draft) *review.Refusal {
	return func(d *draft) *review.Refusal {
		for _, key := range keys {
			if d.now[key] == none {
				continue
			}
			moved := shifted(time.Unix(toInt(d.now[key]), 0).In(d.zone()), int(d.number("days")))
			if !storable(moved) {
				return atParam("days", refuse("The date would be outside the years {first} to {last}.", "first", formatInt(firstYear), "last", formatInt(lastYear)))
			}
			d.target[key] = formatInt(moved.Unix())
		}
		if len(d.target) == 0 {
			return atParam("task", refuse("“{title}” has no such date to shift.", "title", string(d.onTask.Title)))
		}
		return nil
	}
}

func restoreDates(order review.Order, before review.Values) blueprint.Change {
	was := func(key string) any {
		if before[key] == none {
			return nil
		}
		return time.Unix(toInt(before[key]), 0).UTC().Format(time.RFC3339)
	}
	_, due := order.Target["due"]
	switch {
	case len(order.Target) > 1:
		return change(order, "set_dates", "start", was("started"), "due", was("due"))
	case due:
		return change(order, "set_due", "date", was("due"))
	default:
		return change(order, "set_start", "date", was("started"))
	}
}
