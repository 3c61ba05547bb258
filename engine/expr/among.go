package expr

import (
	"slices"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
)

// Among gives the position of each date's or time's period among some consecutive ones.
// An earlier one gets the first, and a later or missing one the end.
func (m *Machine) Among(moments table.Column, periods table.Dates, unit blueprint.Unit) table.Dates {
	if len(periods) == 0 {
		return m.scratch.Rows.Zeros(moments.Len())
	}
	end := PeriodStart(Period(periods[len(periods)-1], unit)+1, unit)
	if end == table.NoDate {
		end = lastDay + 1
	}
	edges := append(slices.Clip(periods), end)
	m.Spend(moments.Len() + int(end-periods[0]))
	times, areTimes := moments.(table.Times)
	if areTimes && len(times) > int(end-periods[0]) && m.Calendar.keepsOrder(periods[0], end) {
		const bucketBits = 16 // less than a day
		return locate(m.scratch.Rows.Dirty(len(times)), times, each(edges, m.Calendar.Start), table.NoTime, bucketBits)
	}
	days := m.Convert(moments, blueprint.Date).(table.Dates)
	return locate(m.scratch.Rows.Dirty(len(days)), days, edges, table.NoDate, 0)
}

// locate writes the position of the last edge that each value has reached. A table of buckets gives it almost at once.
func locate[S ~[]T, T int32 | int64](out []int32, values S, edges []T, missing T, bucketBits uint) []int32 {
	first, last, end := edges[0], edges[len(edges)-1], int32(len(edges)-1)
	buckets := make([]int32, (last-first)>>bucketBits+1)
	for i, position := 0, int32(0); i < len(buckets); i++ {
		for position < end && edges[position+1] <= first+T(i)<<bucketBits {
			position++
		}
		buckets[i] = position
	}
	next := edges[1:]
	parallel.Split(len(values), func(from, to int) {
		part := out[from:to]
		for i, value := range values[from:to] {
			switch {
			case value == missing || value >= last:
				part[i] = end
			case value < first:
				part[i] = 0
			default:
				position := buckets[(value-first)>>(bucketBits&63)]
				position += int32(bit(value >= next[position]))
				for value >= next[position] { // only where a zone skips a day
					position++
				}
				part[i] = position
			}
		}
	})
	return out
}
