// Package simulate forecasts when work will be done, from what was finished in past weeks.
//
// It is a Monte Carlo simulation. Drawing past weeks at random would take their average for the team's true pace,
// which a short history gives only roughly, and so promise too much. Each trial here draws three things:
// how uneven the team really is, its true pace, and its luck from now on.
// The draws are seeded, so the same history always gives the same forecast.
package simulate

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
)

// What a forecast needs, and how far it looks.
const (
	MinWeeks = 3
	MinTasks = 5
	// MaxDays is ten years. A later date is not given.
	MaxDays = 3653
	// Trials is how many futures are drawn.
	Trials = 2000
)

const minActiveWeeks = 2

// History is the work finished in some whole weeks that end yesterday.
type History struct {
	// Days holds the amount finished on each day, oldest first. Its length is a multiple of 7.
	Days []float64
	// Tasks is how many tasks that amount is made of.
	Tasks int
	// Today is the amount finished so far today. It is no part of the pace, since the day is not over.
	Today float64
	// Weekday is today's, from 0 for Monday.
	Weekday int
}

// Weeks is the amount finished in each week.
func (h History) Weeks() []float64 {
	weeks := make([]float64, len(h.Days)/7)
	for day, amount := range h.Days {
		weeks[day/7] += amount
	}
	return weeks
}

// Enough says whether there is enough history for a forecast.
func (h History) Enough() bool {
	active := slices.DeleteFunc(h.Weeks(), func(amount float64) bool { return amount <= 0 })
	return len(h.Days) >= 7*MinWeeks && h.Tasks >= MinTasks && len(active) >= minActiveWeeks
}

// Forecast is the trials of one history. Its days are counted from today, which is 0, and mean the end of that day.
type Forecast struct {
	trials []trial
	// taskSize is the amount of an average task.
	taskSize float64
	// shares is the part of a week's work that is done on today's weekday and on each of the next six.
	shares [7]float64
	// spent is the part of today's share that is already done.
	spent float64
}

// trial is one future. Where its pace alone would finish an amount m, it finishes m + luck√m + skew:
// the Cornish-Fisher expansion of a count whose variance is in proportion to its mean.
type trial struct{ pace, luck, skew float64 }

// New runs the trials. The history must be Enough.
func New(h History) *Forecast {
	weeks := h.Weeks()
	total, count := sum(weeks), float64(len(weeks))
	f := &Forecast{taskSize: total / float64(h.Tasks), shares: weekdayShares(h, total), trials: make([]trial, Trials)}
	f.spent = min(h.Today/(total/count), f.shares[0])

	// A few weeks can be equal by chance, so one more is assumed, a quarter as uneven as tasks that finish at random.
	scatter, freedom := f.taskSize/4, count
	for _, amount := range weeks {
		scatter += square(amount-total/count) / (total / count)
	}
	for i, draw := range draws() {
		unevenness := scatter / (2 * gamma(freedom/2, draw.unevenness)) // a week's variance over its mean
		f.trials[i] = trial{
			pace: unevenness * gamma(total/unevenness+0.5, draw.pace) / count,
			luck: draw.luck * math.Sqrt(unevenness),
			skew: unevenness * (square(draw.luck) - 1) / 6,
		}
	}
	return f
}

// weekdayShares starts from an even working week, which the history soon outweighs.
func weekdayShares(h History, total float64) (shares [7]float64) {
	const workingDays = 5
	assumed := total / float64(h.Tasks)
	for day, amount := range h.Days {
		shares[day%7] += amount
	}
	for day := range shares {
		if (h.Weekday+day)%7 < workingDays {
			shares[day] += assumed
		}
		shares[day] /= total + float64(workingDays*assumed)
	}
	return shares
}

// weeksUntil is how many weeks' work lie between now and the end of a day.
func (f *Forecast) weeksUntil(day int) float64 {
	return float64(day/7) + sum(f.shares[:day%7+1]) - f.spent
}

// weeksFor gives the weeks that each trial takes to finish an amount, from the quickest.
func (f *Forecast) weeksFor(amount float64) []float64 {
	weeks := make([]float64, len(f.trials))
	needed := max(amount-f.taskSize/2, amount/2) // a trial's amount is rounded to whole tasks
	for i, t := range f.trials {
		root := (math.Sqrt(square(t.luck)+float64(4*(needed-t.skew))) - t.luck) / 2
		weeks[i] = square(max(root, 0)) / t.pace
	}
	slices.Sort(weeks)
	return weeks
}

// Finish is how long the trials take to finish one amount.
type Finish struct {
	forecast *Forecast
	weeks    []float64
}

// Finish plays each trial until it has finished an amount above zero.
func (f *Forecast) Finish(amount float64) Finish { return Finish{f, f.weeksFor(amount)} }

// Day is the first by which so many percent of the trials have finished. It is false beyond MaxDays.
func (f Finish) Day(percent int) (day int, ok bool) {
	weeks := f.weeks[Trials*percent/100-1]
	if weeks > MaxDays/7 {
		return 0, false
	}
	day = 7 * int(weeks)
	for f.forecast.weeksUntil(day) <= weeks {
		day++
	}
	return day, true
}

// Chance is the share of the trials that have finished by a day.
func (f Finish) Chance(day int) float64 {
	if day < 0 {
		return 0
	}
	finished, _ := slices.BinarySearch(f.weeks, f.forecast.weeksUntil(day))
	return float64(finished) / Trials
}

// Amounts gives, for each percentage, the whole amount that so many of the trials have at least finished by a day.
func (f *Forecast) Amounts(day int, percents ...int) []float64 {
	amounts := make([]float64, len(percents))
	if day < 0 || f.weeksUntil(day) <= 0 {
		return amounts
	}
	weeks, finished := f.weeksUntil(day), make([]float64, len(f.trials))
	for i, t := range f.trials {
		if root := math.Sqrt(t.pace * weeks); 2*root > -t.luck { // before that, an unlucky trial has finished nothing
			finished[i] = max(square(root)+float64(t.luck*root)+t.skew, 0)
		}
	}
	slices.Sort(finished)
	for i, percent := range percents {
		amount := finished[Trials-Trials*percent/100]
		amounts[i] = math.Floor(min(amount+f.taskSize/2, 2*amount))
	}
	return amounts
}

// draw holds one trial's three numbers from the standard normal distribution.
type draw struct{ unevenness, pace, luck float64 }

// draws is a Latin hypercube: each of the three takes evenly spaced quantiles, in an order of its own.
// Every forecast uses the same draws, so a date moves only when the work does.
var draws = sync.OnceValue(func() []draw {
	random := rand.New(rand.NewPCG(1, 2))
	normal := func(rank int) float64 { return math.Sqrt2 * math.Erfinv(float64(2*rank+1)/Trials-1) }
	all, paces, lucks := make([]draw, Trials), random.Perm(Trials), random.Perm(Trials)
	for i := range all {
		all[i] = draw{normal(i), normal(paces[i]), normal(lucks[i])}
	}
	return all
})

// gamma turns a standard normal number into one from the gamma distribution, as Wilson and Hilferty did.
func gamma(shape, normal float64) float64 {
	const leastRoot = 0.01 // far in the tail of a small shape, the approximation falls below zero
	root := max(1-1/(9*shape)+normal/(3*math.Sqrt(shape)), leastRoot)
	return shape * root * square(root)
}

// square is converted, like some products above, to forbid the fused multiply-adds that only some processors have.
func square(x float64) float64 { return float64(x * x) }

func sum(amounts []float64) (total float64) {
	for _, amount := range amounts {
		total += amount
	}
	return total
}
