package edit_test

import (
	"testing"
	"time"
)

func TestAShiftKeepsAWholeDayWholeAndLandsOnTheDayAsked(t *testing.T) {
	for _, c := range []struct{ zone, from, next, after string }{
		{"America/Havana", "2027-03-13 00:00", "2027-03-14T01:00:00-04:00", "2027-03-15T00:00:00-04:00"},
		{"America/Havana", "2027-11-06 00:00", "2027-11-07T00:00:00-04:00", "2027-11-08T00:00:00-05:00"},
		{"Asia/Beirut", "2027-03-27 00:00", "2027-03-28T01:00:00+03:00", "2027-03-29T00:00:00+03:00"},
		{"America/Nuuk", "2027-03-26 23:30", "2027-03-27T22:59:00-02:00", "2027-03-28T22:59:00-01:00"},
	} {
		t.Run(c.zone+" "+c.from, func(t *testing.T) {
			r := onEither(t)
			r.becomeUser("", c.zone)
			task := r.p.AddTask("Whole day", nil)
			r.apply(change("set_due", task, "date", c.from))
			for _, want := range []string{c.next, c.after} {
				r.apply(change("shift_due", task, "days", 1))
				r.wantField(task, "date_due", must(time.Parse(time.RFC3339, want)).Unix())
			}
		})
	}
}
