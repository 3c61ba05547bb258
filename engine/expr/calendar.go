package expr

import (
	"slices"
	"time"

	"graft/engine/parallel"
	"graft/engine/table"
)

const secondsPerDay = 24 * 60 * 60

// Dates outside the years 1 to 9999 are missing: RFC 3339 cannot write them.
const (
	firstDay = -719_162
	lastDay  = 2_932_896
)

// Calendar converts between instants and the days of one zone.
type Calendar struct {
	Zone *time.Location
}

// Day gives the day on which an instant falls.
func (c Calendar) Day(instant int64) int32 {
	if instant == table.NoTime {
		return table.NoDate
	}
	_, offset := time.Unix(instant, 0).In(c.Zone).Zone()
	return dayOfLocal(instant + int64(offset))
}

// dayOfLocal gives the day of a count of seconds on the local clock.
func dayOfLocal(seconds int64) int32 {
	days := uint64(seconds-firstDay*secondsPerDay) / secondsPerDay
	if days > lastDay-firstDay {
		return table.NoDate
	}
	return int32(days) + firstDay
}

// Days is Day for a column. It looks the zone up once for each change of offset, not for each row.
func (c Calendar) Days(instants table.Times, scratch *table.Scratch) table.Dates {
	const bucketBits = 21 // about 24 days
	first, last, _ := bounds(instants, table.NoTime)
	if uint64(last-first)>>bucketBits >= uint64(len(instants)) {
		return each(instants, c.Day)
	}
	ends, offsets := c.offsets(first, last)
	buckets := make([]int32, (last-first)>>bucketBits+1) // the offset in force as each begins
	for i, span := 0, int32(0); i < len(buckets); i++ {
		for first+int64(i)<<bucketBits >= ends[span] {
			span++
		}
		buckets[i] = span
	}
	days := scratch.Rows.Dirty(len(instants))
	parallel.SplitCostly(len(instants), 2, func(from, to int) {
		part := days[from:to]
		for i, instant := range instants[from:to] {
			span := buckets[(max(instant, first)-first)>>bucketBits]
			for instant >= ends[span] {
				span++
			}
			part[i] = dayOfLocal(instant + offsets[span]) // NoTime stays far out of range
		}
	})
	return days
}

// offsets lists the zone's offsets from first to last, each with the instant at which it ends.
func (c Calendar) offsets(first, last int64) (ends, offsets []int64) {
	for at := first; at <= last; at = ends[len(ends)-1] {
		local := time.Unix(at, 0).In(c.Zone)
		_, offset := local.Zone()
		end := last + 1
		if _, next := local.ZoneBounds(); !next.IsZero() {
			end = next.Unix()
		}
		if end <= at { // ZoneBounds ends a leap year a day early when it works from a zone's rule
			end = at + 60*60
		}
		ends, offsets = append(ends, end), append(offsets, int64(offset))
	}
	return ends, offsets
}

// keepsOrder says whether, from one day to another, a later time never falls on an earlier day.
// It does where the clocks go back at a minute past midnight, as Newfoundland's did.
func (c Calendar) keepsOrder(from, to int32) bool {
	if from <= firstDay+2 || to >= lastDay-2 {
		return false
	}
	ends, _ := c.offsets(int64(from-2)*secondsPerDay, int64(to+2)*secondsPerDay)
	return !slices.ContainsFunc(ends, func(end int64) bool { return c.Day(end) < c.Day(end-1) })
}

// Start gives the first instant of a day, even where the clocks skip midnight or show it twice.
func (c Calendar) Start(day int32) int64 {
	midnight := c.at(day, 0)
	if midnight == table.NoTime || c.startsDay(midnight) {
		return midnight
	}
	_, earlierOffset := time.Unix(midnight-1, 0).In(c.Zone).Zone()
	return int64(day)*secondsPerDay - int64(earlierOffset)
}

// End gives the last second of a day.
func (c Calendar) End(day int32) int64 { return c.Start(day+1) - 1 }

func (c Calendar) startsDay(instant int64) bool { return c.Day(instant-1) != c.Day(instant) }

// IsMidnight says whether a time stands for a whole day: it is 00:00, or the start of a day that has no 00:00.
func (c Calendar) IsMidnight(instant int64) bool {
	return c.clock(instant) == 0 || c.startsDay(instant)
}

// MoveTo gives an instant's time of day on another day. Midnight stays midnight, and a skipped hour never spills into the next day.
func (c Calendar) MoveTo(instant int64, day int32) int64 {
	if c.IsMidnight(instant) {
		return c.Start(day)
	}
	moved := c.at(day, c.clock(instant))
	if c.Day(moved) != day {
		return c.End(day)
	}
	return moved
}

// at gives the instant at which a day's clock shows so many seconds. An hour that the clocks skip is read as the hour after.
func (c Calendar) at(day int32, seconds int) int64 {
	if day == table.NoDate {
		return table.NoTime
	}
	local := time.Date(1970, 1, 1+int(day), 0, 0, seconds, 0, c.Zone)
	_, offset := local.Zone()
	early := int64(day)*secondsPerDay + int64(seconds) - (local.Unix() + int64(offset))
	return local.Unix() + max(early, 0)
}

// clock gives the seconds since midnight that the clock shows.
func (c Calendar) clock(instant int64) int {
	hour, minute, second := time.Unix(instant, 0).In(c.Zone).Clock()
	return hour*3600 + minute*60 + second
}

// ParseTime reads RFC 3339, or a date with or without a time of day in the calendar's zone.
func (c Calendar) ParseTime(written string) (int64, bool) {
	if parsed, err := time.Parse(time.RFC3339, written); err == nil {
		return parsed.Unix(), c.Day(parsed.Unix()) != table.NoDate
	}
	if day, ok := ParseDate(written); ok {
		return c.Start(day), true
	}
	for _, layout := range []string{"2006-01-02 15:04", time.DateTime, "2006-01-02T15:04", "2006-01-02T15:04:05"} {
		if parsed, err := time.Parse(layout, written); err == nil && parsed.Year() > 0 {
			return c.at(dayOfLocal(parsed.Unix()), Calendar{time.UTC}.clock(parsed.Unix())), true
		}
	}
	return table.NoTime, false
}

// ParseDate reads YYYY-MM-DD.
func ParseDate(written string) (int32, bool) {
	parsed, err := time.Parse(time.DateOnly, written)
	if err != nil || parsed.Year() < 1 {
		return table.NoDate, false
	}
	return dayOfLocal(parsed.Unix()), true
}

// Civil gives a day as midnight in UTC, for reading its parts.
func Civil(day int32) time.Time { return time.Unix(int64(day)*secondsPerDay, 0).UTC() }

// Weekday counts from 1 for Monday to 7 for Sunday.
func Weekday(day int32) int { return int(day-firstDay)%7 + 1 }
