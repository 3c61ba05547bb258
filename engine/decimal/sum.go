package decimal

import "math"

// Sum adds any number of values without piling up their errors. Its zero value is the sum of none.
type Sum struct {
	total float64
	lost  float64 // what rounding has dropped from total
	size  float64 // of the values that may be off, signs aside
}

// Add adds a value that is not NaN.
func (s *Sum) Add(x float64) {
	total := s.total + x
	kept := total - s.total
	s.lost += (s.total - (total - kept)) + (x - kept)
	s.total = total
	s.size += math.Abs(x)
}

// AddExact is a quicker Add, for as long as MayBeOff is false of every value so far.
func (s *Sum) AddExact(x float64) { s.total += x }

// Plus gives the sum of the values of both.
func (s Sum) Plus(other Sum) Sum {
	size := s.size + other.size
	s.Add(other.total)
	return Sum{s.total, s.lost + other.lost, size}
}

// Value gives the sum so far.
func (s Sum) Value() float64 {
	if s.size == 0 {
		return s.total
	}
	return correct(s.total+s.lost, max(s.size, math.Abs(s.total)))
}

// Total adds values, skipping NaN, and counts those that it added.
func Total(values ...float64) (total float64, count int) {
	var sum Sum
	for _, x := range values {
		if !math.IsNaN(x) {
			sum.Add(x)
			count++
		}
	}
	return sum.Value(), count
}

// Mean gives the average of values, skipping NaN. It is NaN of none.
func Mean(values ...float64) float64 {
	total, count := Total(values...)
	return Div(total, float64(count))
}
