package service

import (
	"context"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store"
)

const clockLayout = "15:04"

// QuietHours gives the part of each day in which nothing is announced.
func (s Agent) QuietHours(ctx context.Context) (store.QuietHours, error) {
	return s.notices().QuietHours(ctx)
}

// SetQuietHours replaces them. The zero value removes them.
func (s Owner) SetQuietHours(ctx context.Context, hours store.QuietHours) error {
	if hours == (store.QuietHours{}) {
		return s.notices().SetQuietHours(ctx, hours)
	}
	from, fromErr := time.Parse(clockLayout, hours.From)
	to, toErr := time.Parse(clockLayout, hours.To)
	if fromErr != nil || toErr != nil || from.Equal(to) {
		return blueprint.Say("Quiet hours need two different times of day, such as 22:00 and 07:00.").Err()
	}
	return s.notices().SetQuietHours(ctx, store.QuietHours{From: from.Format(clockLayout), To: to.Format(clockLayout)})
}

// quietUntil gives the end of the quiet hours if now is within them, and otherwise nil.
func (s *workspace) quietUntil(ctx context.Context, now time.Time) (*time.Time, error) {
	hours, err := s.notices().QuietHours(ctx)
	if err != nil || hours == (store.QuietHours{}) {
		return nil, err
	}
	zone, _ := s.zoneAndLocale(ctx)
	// Stepping by the minute is right on the days when the clocks change, too.
	end := now.In(zone)
	for isQuiet(hours, end) {
		end = end.Truncate(time.Minute).Add(time.Minute)
	}
	if end.Equal(now) {
		return nil, nil
	}
	return &end, nil
}

func isQuiet(hours store.QuietHours, at time.Time) bool {
	clock := at.Format(clockLayout)
	if hours.From < hours.To {
		return hours.From <= clock && clock < hours.To
	}
	return hours.From <= clock || clock < hours.To
}

// zoneAndLocale are the person's in the main app, as far as they are known without calling it.
func (s *workspace) zoneAndLocale(ctx context.Context) (*time.Location, string) {
	app := s.main()
	if app.Unavailable != nil {
		return time.UTC, ""
	}
	reading, err := app.Read(ctx, connectors.Need{})
	if err != nil {
		return time.UTC, ""
	}
	return zoneOf(reading.Snapshot), reading.Snapshot.Locale
}
