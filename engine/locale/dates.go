package locale

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"graft/blueprint"
)

// Date writes a day, or the month or year that it stands for.
func (l *Locale) Date(day time.Time, unit blueprint.Unit) string {
	pattern := l.Dates[day.Month()-1]
	switch unit {
	case blueprint.Month:
		pattern = l.Months[day.Month()-1]
	case blueprint.Year:
		pattern = l.Year
	}
	return fill(pattern, "{y}", strconv.Itoa(day.Year()), "{d}", strconv.Itoa(day.Day()), "{dd}", day.Format("02"))
}

// Clock writes a time of day, given in minutes since midnight, with any word that joins it to a date.
func (l *Locale) Clock(minutes int) string {
	hour := minutes / 60
	clock := fill(l.Hours[hour], "{mm}", fmt.Sprintf("%02d", minutes%60))
	// On a 24-hour clock, Firefox may write 09:30 where Chromium writes 9:30.
	if hour < 10 && strings.HasPrefix(l.Hours[13], "13") {
		clock += fmt.Sprintf(" %02d", hour) + strings.TrimLeft(clock, "0123456789")
	}
	return fill(l.DateTime, "{date}", "", "{time}", clock)
}

// InDays writes how far off a day is, as in "yesterday" or "in 3 months".
func (l *Locale) InDays(days int) string {
	distance := max(days, -days)
	switch {
	case distance < 60:
		return l.relative("day", days)
	case distance < 730:
		return l.relative("month", days/30)
	default:
		return l.relative("year", days/365)
	}
}

// InMinutes writes how far off a time of the same day is, as in "now" or "2 hours ago".
func (l *Locale) InMinutes(minutes int) string {
	distance := max(minutes, -minutes)
	switch {
	case distance == 0:
		return l.relative("second", 0)
	case distance < 60:
		return l.relative("minute", minutes)
	default:
		return l.relative("hour", minutes/60)
	}
}

func (l *Locale) relative(unit string, count int) string {
	return l.say(l.Phrases["relative_"+unit], float64(count), 0)
}
