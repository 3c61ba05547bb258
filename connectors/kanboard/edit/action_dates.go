package edit

import (
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/internal/xslices"
	"graft/review"
)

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
		for param, given := range d.Args {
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
			moved := shifted(time.Unix(toInt(d.now[key]), 0).In(d.zone()), int(d.Number("days")))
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

const (
	// Kanboard refuses times before 1970 began in UTC, and reads years of four digits.
	firstYear, lastYear = 1971, 9999
	// dayEnd is the hour that a date alone stands for.
	dayEnd = 17
)

// wallLayout is the one form that Kanboard reads alike under every date and time setting.
const wallLayout = "2006-01-02 15:04"

// toTime reads a date, a time on the user's clock, or an instant.
func toTime(value any, zone *time.Location) (any, *review.Refusal) {
	text, _ := value.(string)
	t, ok := parseTime(strings.TrimSpace(text), zone)
	if !ok {
		return nil, refuse("“{value}” is not a real date. Write a date like 2027-03-10.", "value", quoted(value))
	}
	if !storable(t) {
		return nil, refuse("The year {year} cannot be right. A date must be in the years {first} to {last}.",
			"year", formatInt(t.Year()), "first", formatInt(firstYear), "last", formatInt(lastYear))
	}
	return t, nil
}

func parseTime(text string, zone *time.Location) (time.Time, bool) {
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		return onClock(day.Add(dayEnd*time.Hour), zone), true
	}
	for _, layout := range []string{wallLayout, "2006-01-02T15:04"} {
		if reading, err := time.Parse(layout, text); err == nil {
			return onClock(reading, zone), true
		}
	}
	instant, err := time.Parse(time.RFC3339, text)
	return asStored(instant, zone), err == nil
}

func storable(t time.Time) bool { return t.Year() >= firstYear && t.Year() <= lastYear }

// reading is what a clock shows at t, to the minute, as a time in UTC.
func reading(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), 0, 0, time.UTC)
}

// onClock is the instant that Kanboard stores for a clock's reading, so that a review shows what will be kept.
// Go and PHP choose alike in a repeated hour; in a skipped one, PHP always moves on.
func onClock(shown time.Time, zone *time.Location) time.Time {
	t := time.Date(shown.Year(), shown.Month(), shown.Day(), shown.Hour(), shown.Minute(), 0, 0, zone)
	if skipped := shown.Sub(reading(t)); skipped > 0 {
		return t.Add(skipped)
	}
	return t
}

// zoneToWrite is the zone in which to write the times among fields, and says whether the write can be sent alone.
// Kanboard reads a lone call's dates in the application's zone. It reads those of a batch's second call in the user's,
// but then runs each automatic action twice, so that is the last resort.
func (b *backend) zoneToWrite(fields review.Values) (zone *time.Location, alone bool) {
	times := xslices.Filter([]int64{toInt(fields["due"]), toInt(fields["started"])}, func(unix int64) bool { return unix != 0 })
	if len(times) == 0 {
		return time.UTC, true
	}
	if b.me().Zone == "" {
		return b.zone(), true
	}
	zone = b.applicationZone()
	// Of an hour that the application's clocks repeat, only one occurrence can be written.
	if zone == nil || slices.ContainsFunc(times, func(unix int64) bool { return asStored(time.Unix(unix, 0), zone).Unix() != unix }) {
		return b.zone(), false
	}
	return zone, true
}

// shifted moves a time by calendar days, keeping its time of day. A whole day stays a whole day.
func shifted(t time.Time, days int) time.Time {
	calendar := expr.Calendar{Zone: t.Location()}
	moved := calendar.MoveTo(t.Unix(), calendar.Day(t.Unix())+int32(days))
	return asStored(time.Unix(moved, 0), t.Location())
}

// asStored is the instant that Kanboard stores when it is sent t as a clock in the zone shows it.
func asStored(t time.Time, zone *time.Location) time.Time { return onClock(reading(t.In(zone)), zone) }
