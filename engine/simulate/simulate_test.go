package simulate

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var backTests = flag.Int("back-tests", 60, "back-tests for each kind of team, pace, history and backlog")

// team gives the number of tasks that a steady team finishes on a working day, given their average.
type team func(random *rand.Rand, mean float64) int

func atRandom(random *rand.Rand, mean float64) (tasks int) {
	for elapsed := random.ExpFloat64(); elapsed < mean; elapsed += random.ExpFloat64() {
		tasks++
	}
	return tasks
}

func inBatches(random *rand.Rand, mean float64) (tasks int) {
	for range atRandom(random, mean/2) {
		tasks += 1 + random.IntN(3)
	}
	return tasks
}

func evenly(random *rand.Rand, mean float64) (tasks int) {
	people := math.Ceil(mean * 1.5)
	for range int(people) {
		if random.Float64() < mean/people {
			tasks++
		}
	}
	return tasks
}

// backTest forecasts from a team's past, lets the team work on, and says which of the three dates held.
func backTest(random *rand.Rand, works team, weekly float64, weeks, backlog int) (held [3]bool) {
	var h History
	on := func(day int) int {
		if (h.Weekday+day)%7 >= 5 {
			return 0
		}
		return works(random, weekly/5)
	}
	for !h.Enough() {
		h = History{Weekday: random.IntN(7), Days: make([]float64, 7*weeks)}
		for day := range h.Days {
			tasks := on(day)
			h.Days[day], h.Tasks = float64(tasks), h.Tasks+tasks
		}
	}
	finish, actual := New(h).Finish(float64(backlog)), -1
	for left := backlog; left > 0; left -= on(actual) {
		actual++
	}
	for i, percent := range []int{50, 85, 95} {
		day, given := finish.Day(percent)
		held[i] = !given || actual <= day
	}
	return held
}

func TestThe85PercentDateHoldsIn80To90PercentOfBackTests(t *testing.T) {

	runs, holds := map[string]float64{}, map[string][3]float64{}
	for name, works := range map[string]team{"at random": atRandom, "in batches": inBatches, "evenly": evenly} {
		random := rand.New(rand.NewPCG(uint64(len(name)), 4))
		for i := range 27 * *backTests {
			weekly, weeks, ahead := []int{3, 8, 20}[i%3], []int{4, 8, 16}[i/3%3], []int{3, 8, 25}[i/9%3]
			held := backTest(random, works, float64(weekly), weeks, weekly*ahead)
			for _, among := range []string{"all", name, fmt.Sprint(weekly, " a week"), fmt.Sprint(weeks, " weeks past"), fmt.Sprint(ahead, " weeks ahead")} {
				counts := holds[among]
				for date := range held {
					if held[date] {
						counts[date]++
					}
				}
				runs[among], holds[among] = runs[among]+1, counts
			}
		}
	}
	for among, counts := range holds {
		median, likely, safe := counts[0]/runs[among], counts[1]/runs[among], counts[2]/runs[among]
		t.Logf("%-14s %5.0f back-tests: %.1f%%, %.1f%%, %.1f%%", among, runs[among], 100*median, 100*likely, 100*safe)
		if median < 0.45 || median > 0.62 || likely < 0.8 || likely > 0.9 || safe < 0.92 {
			t.Errorf("%s: the dates at 50, 85 and 95%% held in %.3f, %.3f and %.3f", among, median, likely, safe)
		}
	}
}

// weekly is a history in which each week's tasks were finished on today's weekday, a Wednesday.
func weekly(tasks ...int) History {
	h := History{Weekday: 2, Days: make([]float64, 7*len(tasks))}
	for week, count := range tasks {
		h.Days[7*week], h.Tasks = float64(count), h.Tasks+count
	}
	return h
}

func TestTooLittleHistory(t *testing.T) {
	for _, c := range []struct {
		weeks  []int
		enough bool
	}{{nil, false}, {[]int{9, 9}, false}, {[]int{1, 1, 1, 1}, false}, {[]int{0, 40, 0, 0}, false}, {[]int{2, 0, 3}, true}} {
		if got := weekly(c.weeks...).Enough(); got != c.enough {
			t.Errorf("%v: enough is %v", c.weeks, got)
		}
	}
}

func TestDatesChancesAndAmountsAgree(t *testing.T) {
	f := New(weekly(4, 9, 0, 6, 7, 3))
	for _, amount := range []float64{1, 2, 30, 400} {
		finish := f.Finish(amount)
		for _, percent := range []int{50, 85, 95} {
			day, _ := finish.Day(percent)
			chances := []float64{finish.Chance(day - 1), finish.Chance(day)}
			amounts := slices.Concat(f.Amounts(day-1, percent), f.Amounts(day, percent))
			if share := float64(percent) / 100; chances[0] >= share || chances[1] < share || amounts[0] >= amount || amounts[1] < amount {
				t.Errorf("%v at %d%% is on day %d, but the eve and that day have the chances %v and the amounts %v", amount, percent, day, chances, amounts)
			}
		}
	}
	if day, given := f.Finish(1e6).Day(50); given {
		t.Errorf("a million tasks are done on day %d", day)
	}
}
