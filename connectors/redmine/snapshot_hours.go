package redmine

import (
	"math"

	"graft/connectors/redmine/mirror"
)

// entryHours gives the hours of each time entry as Redmine adds them up.
// The API rounds 0:20 to 0.33, which someone may also have typed. An issue's total is not rounded, and so tells which it was.
func (b *builder) entryHours() func(*mirror.TimeEntry) float64 {
	asGiven, asMinutes := map[int64]float64{}, map[int64]float64{}
	for entry := range b.kept.TimeEntries.All() {
		asGiven[entry.Issue] += entry.Hours
		asMinutes[entry.Issue] += inWholeMinutes(entry.Hours)
	}
	return func(entry *mirror.TimeEntry) float64 {
		issue := b.kept.Issues.Get(entry.Issue)
		if issue != nil && math.Abs(asMinutes[issue.ID]-issue.Spent) <= math.Abs(asGiven[issue.ID]-issue.Spent)+1e-6 {
			return inWholeMinutes(entry.Hours)
		}
		return hoursOf(entry.Hours)
	}
}

// inWholeMinutes leaves hours as they are if no count of minutes is rounded to them.
func inWholeMinutes(hours float64) float64 {
	if exact := math.Round(hours*60) / 60; math.Abs(exact-hours) < 0.005 {
		return exact
	}
	return hoursOf(hours)
}
