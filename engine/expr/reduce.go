package expr

import (
	"math"
	"slices"

	"graft/engine/table"
)

// Reduce works out count, sum, avg, min, max, median or distinct for each of limit groups, skipping missing values.
// groupOf gives each value's group. Numbers are added in row order, so a sum is the same on any machine.
func (m *Machine) Reduce(op string, values table.Column, groupOf []int32, limit int) table.Column {
	m.Spend(len(groupOf) + limit)
	switch op {
	case "count":
		return Count(Present(values).Of(table.Dates(groupOf)).(table.Dates), limit)
	case "sum":
		return add(values.(table.Numbers), groupOf, limit)
	case "avg":
		return average(values.(table.Numbers), groupOf, limit)
	case "min", "max":
		return m.extremes(values, groupOf, limit, op == "max")
	case "median":
		return m.medians(values.(table.Numbers), groupOf, limit)
	default:
		groups := m.Group(len(groupOf), table.Refs{Rows: groupOf}, values)
		first := table.Gather(groups.First, groups.Used(), table.NoRow)
		return m.Reduce("count", m.Take(values, first), table.Gather(groupOf, first, 0), limit)
	}
}

// Count gives the number of rows in each of limit groups.
func Count(groupOf []int32, limit int) table.Numbers {
	counts := make([]int32, limit)
	for _, group := range groupOf {
		counts[group]++
	}
	return each(counts, func(count int32) float64 { return float64(count) })
}

func add(values table.Numbers, groupOf []int32, limit int) table.Numbers {
	sums := make(table.Numbers, limit)
	for i, group := range groupOf[:len(values)] {
		// Masking the bits of a missing value adds zero, with no branch to mispredict.
		sums[group] += math.Float64frombits(math.Float64bits(values[i]) &^ direction(math.IsNaN(values[i])))
	}
	return Finite(sums)
}

func average(values table.Numbers, groupOf []int32, limit int) table.Numbers {
	counts := make([]int32, limit)
	for i, group := range groupOf[:len(values)] {
		counts[group] += int32(bit(!math.IsNaN(values[i])))
	}
	means := add(values, groupOf, limit)
	for group, count := range counts {
		means[group] /= float64(count)
	}
	return means
}

func (m *Machine) extremes(values table.Column, groupOf []int32, limit int, greatest bool) table.Column {
	best, rows := table.Repeat(uint64(missingKey), limit), table.Repeat(table.NoRow, limit)
	m.keyer(values, greatest).blocks(0, len(groupOf), func(keys []uint64, from int) {
		for i, group := range groupOf[from : from+len(keys)] {
			if keys[i] < best[group] {
				best[group], rows[group] = keys[i], int32(from+i)
			}
		}
	})
	return m.Take(values, rows)
}

func (m *Machine) medians(values table.Numbers, groupOf []int32, limit int) table.Numbers {
	m.Spend(16 * len(values))
	members := Members(groupOf, limit)
	grouped, out := table.Gather(values, members.Items.(table.Refs).Rows, nan), make(table.Numbers, limit)
	for group := range out {
		sorted := slices.DeleteFunc(grouped[members.Offsets[group]:members.Offsets[group+1]], math.IsNaN)
		slices.Sort(sorted)
		if out[group] = nan; len(sorted) > 0 {
			out[group] = finite((sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2)
		}
	}
	return out
}

// Members lists the rows of each of limit groups, in order.
func Members(groupOf []int32, limit int) table.Lists {
	offsets := make([]int32, limit+2)
	for _, group := range groupOf {
		offsets[group+2]++
	}
	for group := 2; group < len(offsets); group++ {
		offsets[group] += offsets[group-1]
	}
	rows := make([]int32, len(groupOf))
	for row, group := range groupOf {
		rows[offsets[group+1]] = int32(row)
		offsets[group+1]++
	}
	return table.Lists{Offsets: offsets[:limit+1], Items: table.Refs{Rows: rows}}
}
