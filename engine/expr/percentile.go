package expr

import (
	"math"
	"math/bits"
	"slices"

	"graft/engine/decimal"
	"graft/engine/parallel"
	"graft/engine/table"
)

// selectionCost is about how many times a selection reads each value.
const selectionCost = 6

// Ranked holds the values that are present, so that those of each group lie together.
// Each percentile leaves them partly in order, which makes the next one quicker.
type Ranked struct {
	values       []float64
	starts, ends []int32
	found        []float64 // the percents whose values are where sorting would put them
}

// Rank prepares the percentiles of limit groups.
func (m *Machine) Rank(values table.Numbers, groupOf []int32, limit int) *Ranked {
	m.Spend(2*len(values) + limit)
	starts := make([]int32, limit+1)
	countInto(starts[1:], groupOf)
	for group := range limit {
		starts[group+1] += starts[group]
	}
	grouped, ends := m.scratch.Numbers.Dirty(len(values)), slices.Clone(starts[:limit])
	for row, group := range groupOf[:len(values)] {
		_, present := orZero(values[row])
		grouped[ends[group]] = values[row]
		ends[group] += int32(present)
	}
	return &Ranked{values: grouped, starts: starts, ends: ends}
}

// Percentiles gives each group the value that p percent of its values lie below.
// Between two values it goes in proportion, as a spreadsheet's PERCENTILE does, so at 50 it is the median.
func (m *Machine) Percentiles(r *Ranked, p float64) table.Numbers {
	m.Spend(selectionCost * len(r.values))
	out := make(table.Numbers, len(r.ends))
	parallel.SplitCostly(len(out), selectionCost*len(r.values)/max(len(out), 1), func(from, to int) {
		for group := from; group < to; group++ {
			out[group] = finite(percentile(r.values[r.starts[group]:r.ends[group]], p, r.found))
		}
	})
	r.found = append(r.found, p)
	return out
}

// Percentile is Percentiles for one list with no missing value. It reorders the list, and is NaN of an empty one.
func Percentile(values []float64, p float64) float64 { return percentile(values, p, nil) }

// percentile moves no value across those of the percents that were found before.
func percentile(values []float64, p float64, found []float64) float64 {
	if len(values) == 0 {
		return nan
	}
	positionOf := func(p float64) float64 { return decimal.Div(decimal.Mul(p, float64(len(values)-1)), 100) }
	position := positionOf(p)
	below := int(position)
	from, to := 0, len(values)
	for _, earlier := range found {
		if settled := int(positionOf(earlier)); settled <= below {
			from = max(from, settled+1)
		} else {
			to = min(to, settled)
		}
	}
	if from <= below {
		selectNth(values[from:to], below-from)
	}
	share := decimal.Sub(position, math.Floor(position))
	if share == 0 {
		return values[below]
	}
	low, high := values[below], lowest(values[below+1:min(to+1, len(values))])
	if share == 0.5 {
		return decimal.Mean(low, high)
	}
	return decimal.Add(low, decimal.Mul(decimal.Sub(high, low), share))
}

// lowest is slices.Min without its care for NaN, which makes each value wait for the one before.
func lowest(values []float64) float64 {
	low := values[0]
	for _, x := range values {
		if x < low {
			low = x
		}
	}
	return low
}

// selectNth puts at n the value that sorting would, with none greater before it and none less after it.
// Values that keep giving bad pivots are sorted instead, so that no order of them is slow.
func selectNth(values []float64, n int) {
	const fewValues = 12
	for tries := 2 * bits.Len(uint(len(values))); tries > 0 && len(values) > fewValues; tries-- {
		pivot := pivotFor(values, n)
		less := moveLessForward(values, pivot)
		if n < less {
			values = values[:less]
			continue
		}
		if less == 0 { // the pivot is the least value, so only setting its equals aside makes headway
			less = moveLessForward(values, math.Nextafter(pivot, math.Inf(1)))
			if n < less {
				return
			}
		}
		values, n = values[less:], n-less
	}
	slices.Sort(values)
}

// pivotFor picks from a sample the value likely to lie just beyond the nth, on the side that has more values.
func pivotFor(values []float64, n int) float64 {
	var room [63]float64
	sample := room[:min(len(room), len(values)/64|3)]
	for i := range sample {
		sample[i] = values[(2*i+1)*len(values)/(2*len(sample))]
	}
	slices.Sort(sample)
	at, middle, margin := n*len(sample)/len(values), len(sample)/2, len(sample)/12+1
	if at < middle {
		return sample[min(at+margin, middle)]
	}
	return sample[max(at-margin, middle)]
}

// moveLessForward puts the values below a limit first, and counts them. It has no branch to mispredict.
func moveLessForward(values []float64, limit float64) (less int) {
	for i, x := range values {
		values[i], values[less] = values[less], x
		less += int(bit(x < limit))
	}
	return less
}
