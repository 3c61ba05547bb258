package edit

import (
	"fmt"
	"time"

	"graft/engine/expr"
)

// wallLayout is the one form that Kanboard reads alike under every date and time setting.
const wallLayout = "2006-01-02 15:04"

// toTime reads a date, a time on the user's clock, or an instant.
func toTime(name string, value any, zone *time.Location) (any, error) {
	text, _ := value.(string)
	t, ok := parseTime(text, zone)
	if !ok {
		return nil, fmt.Errorf(`%s must be a real date, written YYYY-MM-DD, "YYYY-MM-DD HH:MM" or as in RFC 3339`, name)
	}
	if !storable(t) {
		return nil, fmt.Errorf("%s must be in the years %d to %d", name, firstYear, lastYear)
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

// shifted moves a time by calendar days, keeping its time of day. A whole day stays a whole day.
func shifted(t time.Time, days int) time.Time {
	calendar := expr.Calendar{Zone: t.Location()}
	moved := calendar.MoveTo(t.Unix(), calendar.Day(t.Unix())+int32(days))
	return asStored(time.Unix(moved, 0), t.Location())
}

// asStored is the instant that Kanboard stores when it is sent t as a clock in the zone shows it.
func asStored(t time.Time, zone *time.Location) time.Time { return onClock(reading(t.In(zone)), zone) }
