package expr

import (
	"testing"
	"time"
)

// Each of these zones has skipped or repeated the first or the last hour of a day.
var awkwardZones = []string{"America/Havana", "America/Santiago", "America/Nuuk", "Asia/Amman", "Asia/Beirut", "Atlantic/Azores", "Africa/Cairo"}

func TestDaysKeepTheirBoundsWhenTheClocksChange(t *testing.T) {
	first, _ := ParseDate("2020-01-01")
	for _, zone := range awkwardZones {
		c := calendarOf(zone)
		for day := first; day < first+8*365; day++ {
			start, end := c.Start(day), c.End(day)
			if c.Day(start-1) != day-1 || c.Day(start) != day || c.Day(end) != day || c.Day(end+1) != day+1 {
				t.Fatalf("%s: %s runs from %s to %s", zone, Civil(day), time.Unix(start, 0).In(c.Zone), time.Unix(end, 0).In(c.Zone))
			}
			if parsed, _ := c.ParseTime(Civil(day).Format(time.DateOnly)); parsed != start {
				t.Fatalf("%s: %s is not read as its start", zone, Civil(day))
			}
			if c.MoveTo(start, day+1) != end+1 || !c.IsMidnight(start) || c.IsMidnight(start+2*60*60) {
				t.Fatalf("%s: the start of %s is not treated as midnight", zone, Civil(day))
			}
			if moved := c.MoveTo(end-30*60, day+1); c.Day(moved) != day+1 {
				t.Fatalf("%s: late on %s, moved by a day, is %s", zone, Civil(day), time.Unix(moved, 0).In(c.Zone))
			}
		}
	}
}
