// Package schedule reads cron expressions, finds their times in a zone, and puts them in words.
package schedule

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	cron "github.com/netresearch/go-cron"
)

const (
	maxLength = 200
	// searchYears reaches the next 29 February from any day, and the next fifth Monday of one.
	searchYears = 40
)

// As in every crontab, a schedule that names both days of the month and weekdays runs on either.
var parser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor |
	cron.DowOrDom | cron.DomL | cron.DowNth | cron.DowLast).WithMaxSearchYears(searchYears)

// Schedule is a set of wall-clock times.
type Schedule struct{ spec *cron.SpecSchedule }

// Parse reads five cron fields, or a word such as @daily.
func Parse(expression string) (*Schedule, error) {
	switch {
	case len(expression) > maxLength:
		return nil, fmt.Errorf("it is over %d characters", maxLength)
	case strings.Contains(expression, "TZ="):
		return nil, errors.New("it names a zone, but a schedule is always in the user's")
	}
	parsed, err := parser.Parse(strings.TrimSpace(expression))
	if err != nil {
		return nil, err
	}
	spec, ofTheClock := parsed.(*cron.SpecSchedule)
	if !ofTheClock {
		return nil, errors.New("it names no time of day")
	}
	if slices.ContainsFunc(spec.DomConstraints, func(day cron.DomConstraint) bool { return day.Type != cron.DomLast }) {
		return nil, errors.New("the last day of the month, L, takes no number")
	}
	spec.Location = time.UTC
	if spec.Next(time.Unix(0, 0)).IsZero() {
		return nil, errors.New("there is no such day, so it would never run")
	}
	return &Schedule{spec}, nil
}

// Next gives the first time after the one given, in that one's zone.
// A time that the clocks skip is due as they jump, and one that they repeat is due only the first time.
// A schedule for every hour just follows the clocks.
//
// The library gets both cases wrong, so it is asked only about wall-clock times, written as if in UTC.
func (s *Schedule) Next(after time.Time) time.Time {
	hourly := bits.OnesCount32(uint32(s.spec.Hour)) == 24
	at, from := after, wallClock(after)
	for {
		start, end := at.ZoneBounds()
		if !hourly && !start.IsZero() {
			from = later(from, wallClock(start.Add(-time.Second)))
		}
		wall := s.spec.Next(from)
		next := at.Add(wall.Sub(wallClock(at)))
		switch {
		case end.IsZero() || next.Before(end):
			return next
		case !hourly && wall.Before(wallClock(end)):
			return end
		}
		at, from = end, wallClock(end).Add(-time.Second)
	}
}

// Last gives the latest time that lies after one time and not after another, in the zone of the latter. It is zero if there is none.
func (s *Schedule) Last(after, until time.Time) (last time.Time) {
	// Looking back in doubling steps keeps years of downtime from costing a step for each missed time.
	for reach := time.Minute; last.IsZero(); reach *= 2 {
		from := later(after, until.Add(-reach)).In(until.Location())
		for next := s.Next(from); !next.After(until); next = s.Next(next) {
			last = next
		}
		if !from.After(after) || reach > searchYears*366*24*time.Hour {
			break
		}
	}
	return last
}

func wallClock(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
