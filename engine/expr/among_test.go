package expr

import (
	"slices"
	"testing"
	"time"

	"graft/blueprint"
	"graft/engine/table"
)

// Each zone has its oddest change of clocks on that day: back across midnight, a skipped day, no midnight, two midnights.
var oddDays = [][2]string{
	{"America/St_Johns", "2006-10-29"}, {"Pacific/Apia", "2011-12-30"}, {"America/Havana", "2027-03-14"}, {"America/Havana", "2026-11-01"}, {"UTC", "1970-01-01"},
}

func timesAround(day int32) table.Times {
	times := table.Times{table.NoTime}
	for at := int64(day-20) * secondsPerDay; at < int64(day+20)*secondsPerDay; at += 30 * 60 {
		times = append(times, at-1, at)
	}
	return times
}

func TestTimesFallInThePeriodsOfTheirDays(t *testing.T) {
	for _, odd := range oddDays {
		day, _ := ParseDate(odd[1])
		m, times := NewMachine(t.Context(), nil, new(table.Scratch), must(time.LoadLocation(odd[0])), "en"), timesAround(day)
		for _, unit := range []blueprint.Unit{blueprint.Day, blueprint.Week} {
			var periods table.Dates
			for period := Period(day-8, unit); period <= Period(day+8, unit); period++ {
				periods = append(periods, PeriodStart(period, unit))
			}
			for i, got := range m.Among(times, periods, unit) {
				want := len(periods)
				if times[i] != table.NoTime {
					want = min(max(Period(m.Calendar.Day(times[i]), unit)-Period(periods[0], unit), 0), len(periods))
				}
				if int(got) != want {
					t.Fatalf("%s: the time %d is in %s %d, want %d", odd, times[i], unit, got, want)
				}
			}
		}
	}
}

func TestATimeComparesWithADayAsItsOwnDayDoes(t *testing.T) {
	holds := map[string][]bool{"<": {true, false, false}, "<=": {true, true, false}, ">": {false, false, true}, ">=": {false, true, true}}
	tried := 0
	for _, odd := range oddDays {
		middle, _ := ParseDate(odd[1])
		calendar, times := calendarOf(odd[0]), timesAround(middle)
		for day := middle - 4; day <= middle+4; day++ {
			for operator, outcomes := range holds {
				test := calendar.dayTest(times, operator, day)
				if test == nil {
					continue
				}
				tried++
				marks := table.MarkAll(len(times))
				marks.Keep(test)
				want := slices.DeleteFunc(table.Sequence(len(times)), func(i int32) bool {
					return times[i] == table.NoTime || !outcomes[min(max(calendar.Day(times[i])-day, -1), 1)+1]
				})
				if got := table.All(len(times)).Marked(marks, new(table.Scratch)).Rows(); !slices.Equal(got, want) {
					t.Fatalf("%s: %d times are %s day %d, want %d", odd, len(got), operator, day, len(want))
				}
			}
		}
	}
	if tried < 100 {
		t.Errorf("only %d comparisons took the quick way", tried)
	}
}
