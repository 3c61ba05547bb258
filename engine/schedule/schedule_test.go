package schedule_test

import (
	"strings"
	"testing"
	"time"

	"graft/blueprint"
	"graft/engine/schedule"
)

func parse(t *testing.T, expression string) *schedule.Schedule {
	t.Helper()
	s, err := schedule.Parse(expression)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	return s
}

func midnight(t *testing.T, day, zone string) time.Time {
	t.Helper()
	location, err := time.LoadLocation(zone)
	if err != nil {
		t.Fatal(err)
	}
	at, _ := time.ParseInLocation(time.DateOnly, day, location)
	return at
}

func english(message blueprint.Message) string { return message.Text }

func TestTimesAcrossAChangeOfTheClocks(t *testing.T) {
	for _, c := range []struct{ expression, zone, from, want string }{
		{"30 2 * * *", "Europe/Berlin", "2027-03-27", "03-27 02:30 +0100, 03-28 03:00 +0200, 03-29 02:30 +0200"},
		{"30 2 * * *", "Europe/Berlin", "2027-10-30", "10-30 02:30 +0200, 10-31 02:30 +0200, 11-01 02:30 +0100"},
		{"0,30 2,3 * * *", "America/New_York", "2027-03-14", "03-14 03:00 -0400, 03-14 03:30 -0400, 03-15 02:00 -0400"},
		{"0 * * * *", "America/New_York", "2027-11-07", "11-07 01:00 -0400, 11-07 01:00 -0500, 11-07 02:00 -0500"},
		{"30 * * * *", "America/New_York", "2027-03-14", "03-14 00:30 -0500, 03-14 01:30 -0500, 03-14 03:30 -0400"},
		{"@daily", "America/Santiago", "2027-09-03", "09-04 00:00 -0400, 09-05 01:00 -0300, 09-06 00:00 -0300"},
		{"15 2 * * *", "Australia/Lord_Howe", "2027-10-02", "10-02 02:15 +1030, 10-03 02:30 +1100, 10-04 02:15 +1100"},
		{"0 9 1 * 1", "UTC", "2027-01-01", "01-01 09:00 +0000, 01-04 09:00 +0000, 01-11 09:00 +0000"},
		{"0 9 L * *", "Asia/Kolkata", "2027-01-01", "01-31 09:00 +0530, 02-28 09:00 +0530, 03-31 09:00 +0530"},
		{"0 9 * * 1#2", "UTC", "2027-01-01", "01-11 09:00 +0000, 02-08 09:00 +0000, 03-08 09:00 +0000"},
		{"0 9 * * 7", "UTC", "2027-01-01", "01-03 09:00 +0000, 01-10 09:00 +0000, 01-17 09:00 +0000"},
	} {
		s, at := parse(t, c.expression), midnight(t, c.from, c.zone)
		var got []string
		for range 3 {
			at = s.Next(at)
			got = append(got, at.Format("01-02 15:04 -0700"))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s in %s: %q, not %s", c.expression, c.zone, got, c.want)
		}
	}
}

// However often a pass looks, and from within the repeated hour too, each day has one time.
func TestADailyScheduleIsDueOnceEachDay(t *testing.T) {
	for _, zone := range []string{"Europe/Berlin", "America/Santiago", "Australia/Lord_Howe"} {
		for _, expression := range []string{"15 2 * * *", "45 1 * * *", "30 23 * * *"} {
			s, start := parse(t, expression), midnight(t, "2027-01-01", zone)
			due := 0
			for last, now := start, start; now.Year() == 2027; last, now = now, now.Add(50*time.Minute) {
				if !s.Next(last).After(now) {
					due++
				}
			}
			if !s.Last(start, start.AddDate(1, 0, 0)).Equal(s.Next(start.AddDate(0, 0, 364))) || due < 364 || due > 365 || due == 364 && expression != "30 23 * * *" {
				t.Errorf("%s in %s was due %d times", expression, zone, due)
			}
		}
	}
}

func TestOnlyTheLastMissedTimeIsDue(t *testing.T) {
	from := midnight(t, "2027-01-01", "Europe/Berlin")
	if last := parse(t, "* * * * *").Last(from, from.AddDate(5, 0, 0)); !last.Equal(from.AddDate(5, 0, 0)) {
		t.Errorf("after five years it is %s", last)
	}
	if last := parse(t, "0 9 * * 1").Last(from, from.AddDate(0, 0, 3)); !last.IsZero() {
		t.Errorf("before the first Monday it is %s", last)
	}
}

func TestWords(t *testing.T) {
	for expression, want := range map[string]string{
		"0 9 * * 1":           "every Monday at 09:00",
		"30 8,17 * * mon-fri": "Monday to Friday at 08:30, 17:30",
		"@daily":              "every day at 00:00",
		"@hourly":             "every day, on the hour",
		"*/15 9-17 * * 6,7":   "every Sunday, every Saturday, every 15 min, 09:00–17:45",
		"5,20 * * * *":        "every day, at minute 5, 20 of the hour",
		"0 9 1-3,15 * 5":      "on day 1–3, 15 of the month, every Friday at 09:00",
		"0 9 */10 * *":        "on day 1, 11, 21, 31 of the month at 09:00",
		"0 18 L 3,6 *":        "on the last day of the month at 18:00 (only in March, June)",
		"0 9 * * 1#2":         "every Monday within days 8–14 of the month at 09:00",
		"0 9 * * 5#L":         "every Friday within the last 7 days of the month at 09:00",
	} {
		if got := parse(t, expression).Words("en", english); got != want {
			t.Errorf("%s: %q, not %q", expression, got, want)
		}
	}
}

func TestWhatIsNoScheduleIsRefused(t *testing.T) {
	for _, expression := range []string{"", "monday", "0 9 * *", "0 0 9 * * 1", "61 9 * * 1", "0 0 30 2 *", "@every 1s", "@reboot", "TZ=", "CRON_TZ=UTC 0 9 * * 1", "0 9 L-3 * *"} {
		if _, err := schedule.Parse(expression); err == nil {
			t.Errorf("%q was taken", expression)
		}
	}
}

func FuzzAScheduleGoesForwardAndHasWords(f *testing.F) {
	for _, seed := range []string{"0 9 * * 1", "*/7 22-2 L 2 5#5", "@weekly", "0 0 29 2 ?"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		s, err := schedule.Parse(expression)
		if err != nil {
			return
		}
		from := midnight(t, "2027-03-28", "Europe/Berlin")
		if next := s.Next(from); !next.After(from) || s.Words("en", english) == "" || !s.Last(from, next).Equal(next) {
			t.Errorf("%q is next due at %s", expression, next)
		}
	})
}
