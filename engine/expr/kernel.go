package expr

import (
	"math"

	"graft/engine/parallel"
	"graft/engine/table"
)

var nan = math.NaN()

// finite keeps infinities, which JSON cannot hold, and negative zero out of results.
func finite(x float64) float64 { return x + (x - x) }

// Finite makes the infinities among numbers missing, in place.
func Finite(numbers table.Numbers) table.Numbers {
	for i, x := range numbers {
		numbers[i] = finite(x)
	}
	return numbers
}

// mask is what a row number is ANDed with to index an argument: a single row stands for all.
func mask(length int) int {
	if length == 1 {
		return 0
	}
	return -1
}

// each applies f to every value.
func each[S ~[]A, A, R any](values S, f func(A) R) []R {
	out := make([]R, len(values))
	parallel.SplitCostly(len(values), 2, func(from, to int) {
		for i := from; i < to; i++ {
			out[i] = f(values[i])
		}
	})
	return out
}

// pairs applies f to the values of n rows.
func pairs[SA ~[]A, SB ~[]B, A, B, R any](n int, a SA, b SB, f func(A, B) R) []R {
	out := make([]R, n)
	maskA, maskB := mask(len(a)), mask(len(b))
	parallel.SplitCostly(n, 2, func(from, to int) {
		for i := from; i < to; i++ {
			out[i] = f(a[i&maskA], b[i&maskB])
		}
	})
	return out
}

// perDay applies f to every date, once for each day when there are fewer days than rows.
func perDay[R any](days table.Dates, missing R, f func(int32) R) []R {
	first, last, _ := bounds(days, table.NoDate)
	if span := int(last) - int(first) + 1; span < len(days) {
		results := make([]R, span)
		for i := range results {
			results[i] = f(first + int32(i))
		}
		out := make([]R, len(days))
		parallel.Split(len(days), func(from, to int) {
			for i := from; i < to; i++ {
				if offset := uint(int(days[i]) - int(first)); offset < uint(len(results)) {
					out[i] = results[offset]
				} else {
					out[i] = missing
				}
			}
		})
		return out
	}
	return each(days, func(day int32) R {
		if day == table.NoDate {
			return missing
		}
		return f(day)
	})
}

// Bounds gives the first and last of some days; both are missing when all are.
func Bounds(days table.Dates) (first, last int32) {
	if first, last, found := bounds(days, table.NoDate); found {
		return first, last
	}
	return table.NoDate, table.NoDate
}

// bounds finds the least and greatest values, given that missing is below every other.
func bounds[S ~[]T, T int32 | int64](values S, missing T) (least, greatest T, found bool) {
	// One less than the lowest integer wraps around to the highest, which takes missing out of the minimum.
	least, greatest = missing-1, missing
	for _, ends := range parallel.Chunks(len(values), func(from, to int) [2]T {
		low, high := missing-1, missing
		for _, value := range values[from:to] {
			low, high = min(low, value-1), max(high, value)
		}
		return [2]T{low, high}
	}) {
		least, greatest = min(least, ends[0]), max(greatest, ends[1])
	}
	if greatest == missing {
		return 0, 0, false
	}
	return least + 1, greatest, true
}

// wholeAt reads a count, kept within what an int holds on any machine.
func wholeAt(column table.Column, row int) int {
	return int(max(min(column.(table.Numbers)[row], math.MaxInt32), math.MinInt32))
}

// Absence says of each row whether its value is missing.
func Absence(column table.Column) table.Bools {
	switch c := column.(type) {
	case table.Bools:
		return equalTo(c, table.Unknown)
	case table.Times:
		return equalTo(c, table.NoTime)
	case table.Dates:
		return equalTo(c, table.NoDate)
	case table.Texts:
		return equalTo(c.Codes, table.NoCode)
	case table.Refs:
		return equalTo(c.Rows, table.NoRow)
	case table.Numbers:
		return each(c, func(x float64) table.Truth { return table.TruthOf(math.IsNaN(x)) })
	}
	out := make(table.Bools, column.Len())
	for row := range out {
		out[row] = table.TruthOf(table.IsMissing(column, row))
	}
	return out
}

// Present selects the rows that have a value.
func Present(column table.Column) table.Selection {
	return table.All(column.Len()).Where(negate(Absence(column)))
}
