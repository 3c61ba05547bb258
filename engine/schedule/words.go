package schedule

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/locale"
	"graft/internal/xslices"
)

const (
	// listedTimes is how many times of day are named one by one.
	listedTimes = 6
	// anyValue is the bit by which the library marks a field that was written as *.
	anyValue = 1 << 63
)

var weekdays = []blueprint.Message{
	blueprint.Say("every Sunday"), blueprint.Say("every Monday"), blueprint.Say("every Tuesday"), blueprint.Say("every Wednesday"),
	blueprint.Say("every Thursday"), blueprint.Say("every Friday"), blueprint.Say("every Saturday"),
}

// Words says when a schedule runs, as in "every Monday at 09:00". say translates a message into the language of the tag.
func (s *Schedule) Words(tag string, say func(blueprint.Message) string) string {
	words := s.atTimes(s.days(say), say)
	months := valuesOf(s.spec.Month, 1, 12)
	if len(months) == 12 {
		return words
	}
	names := xslices.Map(months, func(month int) string { return locale.For(tag).MonthNames[month-1][0] })
	return say(blueprint.Say("{times} (only in {months})", "times", words, "months", strings.Join(names, ", ")))
}

func (s *Schedule) days(say func(blueprint.Message) string) string {
	ofMonth, ofWeek := valuesOf(s.spec.Dom, 1, 31), valuesOf(s.spec.Dow, 0, 6)
	if s.spec.Dom&anyValue != 0 && s.spec.Dow&anyValue == 0 {
		ofMonth = nil
	}
	if s.spec.Dow&anyValue != 0 {
		ofWeek = nil
	}
	if len(ofMonth) == 31 || len(ofWeek) == 7 {
		return say(blueprint.Say("every day"))
	}
	var days []blueprint.Message
	if len(ofMonth) > 0 {
		days = append(days, blueprint.Say("on day {days} of the month", "days", ranges(ofMonth, strconv.Itoa, strconv.Itoa)))
	}
	if len(s.spec.DomConstraints) > 0 {
		days = append(days, blueprint.Say("on the last day of the month"))
	}
	if slices.Equal(ofWeek, []int{1, 2, 3, 4, 5}) {
		days, ofWeek = append(days, blueprint.Say("Monday to Friday")), nil
	}
	for _, day := range ofWeek {
		days = append(days, weekdays[day])
	}
	for _, nth := range s.spec.DowConstraints {
		weekday := say(weekdays[nth.Weekday%7])
		if nth.N < 0 {
			days = append(days, blueprint.Say("{weekday} within the last 7 days of the month", "weekday", weekday))
		} else {
			days = append(days, blueprint.Say("{weekday} within days {days} of the month", "weekday", weekday, "days", fmt.Sprintf("%d–%d", 7*nth.N-6, min(7*nth.N, 31))))
		}
	}
	return strings.Join(xslices.Map(days, say), ", ")
}

func (s *Schedule) atTimes(days string, say func(blueprint.Message) string) string {
	hours, minutes := valuesOf(s.spec.Hour, 0, 23), valuesOf(s.spec.Minute, 0, 59)
	if len(hours)*len(minutes) <= listedTimes {
		var times []string
		for _, hour := range hours {
			times = append(times, xslices.Map(minutes, func(minute int) string { return clock(hour, minute) })...)
		}
		return say(blueprint.Say("{days} at {times}", "days", days, "times", strings.Join(times, ", ")))
	}
	words := days + ", " + say(eachHour(minutes))
	if len(hours) == 24 {
		return words
	}
	first, last := minutes[0], minutes[len(minutes)-1]
	return words + ", " + ranges(hours, func(hour int) string { return clock(hour, first) }, func(hour int) string { return clock(hour, last) })
}

func eachHour(minutes []int) blueprint.Message {
	step := 60 / len(minutes)
	even := 60%len(minutes) == 0 && !slices.ContainsFunc(minutes, func(minute int) bool { return minute%step != 0 })
	switch {
	case !even:
		return blueprint.Say("at minute {minutes} of the hour", "minutes", ranges(minutes, strconv.Itoa, strconv.Itoa))
	case step == 60:
		return blueprint.Say("on the hour")
	default:
		return blueprint.Say("every {minutes} min", "minutes", strconv.Itoa(step))
	}
}

func clock(hour, minute int) string { return fmt.Sprintf("%02d:%02d", hour, minute) }

// valuesOf lists the values that a field's bits stand for.
func valuesOf(field uint64, lowest, highest int) (values []int) {
	for value := lowest; value <= highest; value++ {
		if field&(1<<value) != 0 {
			values = append(values, value)
		}
	}
	return values
}

// ranges writes ascending values with each run as one, as in "1–7, 15". from and to write a run's two ends.
func ranges(values []int, from, to func(int) string) string {
	var runs []string
	for len(values) > 0 {
		length := 1
		for length < len(values) && values[length] == values[0]+length {
			length++
		}
		ends := slices.Compact([]string{from(values[0]), to(values[length-1])})
		runs, values = append(runs, strings.Join(ends, "–")), values[length:]
	}
	return strings.Join(runs, ", ")
}
