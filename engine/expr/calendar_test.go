package expr

import (
	"testing"
	"time"
	_ "time/tzdata"

	"graft/blueprint"
	"graft/engine/table"
)

func calendarOf(zone string) Calendar { return Calendar{Zone: must(time.LoadLocation(zone))} }

func TestDaysOfAColumnFollowTheZone(t *testing.T) {
	for _, zone := range []string{"UTC", "America/New_York", "America/Havana", "Pacific/Apia", "Australia/Lord_Howe", "Africa/Casablanca"} {
		calendar := calendarOf(zone)
		instants := table.Times{table.NoTime}
		for at := time.Date(1965, 1, 1, 0, 0, 0, 0, time.UTC); at.Year() < 2045; at = at.Add(29*time.Hour + 17*time.Minute) {
			instants = append(instants, at.Unix())
		}
		days := calendar.Days(instants, new(table.Scratch))
		if days[0] != table.NoDate {
			t.Errorf("%s: a missing time has the day %d", zone, days[0])
		}
		for i, instant := range instants[1:] {
			if got, want := Civil(days[i+1]).Format(time.DateOnly), time.Unix(instant, 0).In(calendar.Zone).Format(time.DateOnly); got != want {
				t.Fatalf("%s: %d is on %s, not %s", zone, instant, want, got)
			}
		}
	}
}

func TestADayWithNoMidnightStartsAtOne(t *testing.T) {
	for zone, written := range map[string]string{"America/Havana": "2027-03-14", "Asia/Beirut": "2027-03-28"} {
		calendar := calendarOf(zone)
		day, _ := ParseDate(written)
		if got := time.Unix(calendar.Start(day), 0).In(calendar.Zone).Format(time.DateTime); got != written+" 01:00:00" {
			t.Errorf("%s: it starts at %s", zone, got)
		}
	}
}

func TestPeriodsAreConsecutive(t *testing.T) {
	for _, unit := range []blueprint.Unit{blueprint.Day, blueprint.Week, blueprint.Month, blueprint.Year} {
		for day := int32(-800); day < 800; day++ {
			period := Period(day, unit)
			if start, next := PeriodStart(period, unit), PeriodStart(period+1, unit); day < start || day >= next {
				t.Fatalf("day %d is in the %s from %d up to %d", day, unit, start, next)
			}
		}
	}
}
