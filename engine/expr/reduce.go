package expr

import (
	"math"
	"slices"
	"sync"

	"graft/engine/decimal"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Reduce works out count, sum, avg, min, max, median or distinct for each of limit groups, skipping missing values.
// groupOf gives each value's group. Numbers are added in a fixed order, so a sum is the same on any machine.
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
		return m.Percentiles(m.Rank(values.(table.Numbers), groupOf, limit), 50)
	default:
		first := m.Group(len(groupOf), table.Dates(groupOf), values).Firsts()
		return m.Reduce("count", m.Take(values, first), table.Gather(groupOf, first, 0), limit)
	}
}

// fewGroups says whether it pays to give each chunk of rows results of its own.
func fewGroups(groups int) bool { return groups <= parallel.ChunkRows/4 }

// tally gives each of limit groups a result from n rows. When the groups are few,
// each chunk of rows has results of its own, which are then merged in order.
func tally[T any](n, limit int, initial T, take func(results []T, from, to int), merge func(a, b T) T) []T {
	part := func(from, to int) []T {
		results := xslices.Repeat(initial, limit)
		take(results, from, to)
		return results
	}
	if !fewGroups(limit) {
		return part(0, n)
	}
	parts := parallel.Chunks(n, part)
	for _, later := range parts[1:] {
		for group, result := range later {
			parts[0][group] = merge(parts[0][group], result)
		}
	}
	return parts[0]
}

func plus(a, b int32) int32 { return a + b }

// Tally lets work count into limit counters, a range of n rows at a time.
func Tally(n, limit int, work func(counts []int32, from, to int)) []int32 {
	return tally(n, limit, 0, work, plus)
}

// Count gives the number of rows in each of limit groups.
func Count(groupOf []int32, limit int) table.Numbers {
	return Counts(Tally(len(groupOf), limit, func(counts []int32, from, to int) { countInto(counts, groupOf[from:to]) }), limit)
}

// Counts gives the sizes of groups as numbers, and 0 for the rest of limit groups.
func Counts(sizes []int32, limit int) table.Numbers {
	numbers := make(table.Numbers, limit)
	for group, size := range sizes {
		numbers[group] = float64(size)
	}
	return numbers
}

func countInto(counts, groupOf []int32) {
	for _, group := range groupOf {
		counts[group]++
	}
}

// orZero gives 0 for a missing value, and whether it is present, with no branch to mispredict.
func orZero(x float64) (value float64, present int) {
	const infinity = 0x7ff << 52
	bits, present := math.Float64bits(x), 1
	if bits<<1 > infinity<<1 {
		bits, present = 0, 0
	}
	return math.Float64frombits(bits), present
}

func add(values table.Numbers, groupOf []int32, limit int) table.Numbers {
	sums := tally(len(groupOf), limit, decimal.Sum{}, func(sums []decimal.Sum, from, to int) {
		addInto(sums, values[from:to], groupOf[from:to], 0)
	}, decimal.Sum.Plus)
	return each(sums, func(sum decimal.Sum) float64 { return finite(sum.Value()) })
}

// addInto adds each value to the sum of its group; sums begins with that of firstGroup.
// It goes the quick way until it meets a value that may be off: many columns have none.
func addInto(sums []decimal.Sum, values []float64, groupOf []int32, firstGroup int32) {
	groupOf = groupOf[:len(values)]
	row := 0
	for ; row < len(values) && !decimal.MayBeOff(values[row]); row++ {
		x, _ := orZero(values[row])
		sums[groupOf[row]-firstGroup].AddExact(x)
	}
	for ; row < len(values); row++ {
		x, _ := orZero(values[row])
		sums[groupOf[row]-firstGroup].Add(x)
	}
}

type mean struct {
	sum   decimal.Sum
	count int
}

func average(values table.Numbers, groupOf []int32, limit int) table.Numbers {
	means := tally(len(groupOf), limit, mean{}, func(means []mean, from, to int) {
		averageInto(means, values[from:to], groupOf[from:to])
	}, func(a, b mean) mean { return mean{a.sum.Plus(b.sum), a.count + b.count} })
	return each(means, func(m mean) float64 { return finite(decimal.Div(m.sum.Value(), float64(m.count))) })
}

func averageInto(means []mean, values []float64, groupOf []int32) {
	groupOf = groupOf[:len(values)]
	row := 0
	for ; row < len(values) && !decimal.MayBeOff(values[row]); row++ {
		m := &means[groupOf[row]]
		x, present := orZero(values[row])
		m.sum.AddExact(x)
		m.count += present
	}
	for ; row < len(values); row++ {
		m := &means[groupOf[row]]
		x, present := orZero(values[row])
		m.sum.Add(x)
		m.count += present
	}
}

// extremeNumbers needs no sort keys. A missing value beats nothing. A new best costs a mispredicted branch,
// so each share of the rows starts from the best so far; their order makes no difference.
func extremeNumbers(values table.Numbers, groupOf []int32, limit int, greatest bool) table.Numbers {
	sign := -1.0
	if greatest {
		sign = 1
	}
	best := xslices.Repeat(math.Inf(-1), limit)
	if !fewGroups(limit) || len(values) <= parallel.ChunkRows {
		raise(best, values, groupOf, sign)
	} else {
		var lock sync.Mutex
		parallel.Split(len(values), func(from, to int) {
			lock.Lock()
			own := slices.Clone(best)
			lock.Unlock()
			raise(own, values[from:to], groupOf[from:to], sign)
			lock.Lock()
			defer lock.Unlock()
			for group, x := range own {
				best[group] = max(best[group], x)
			}
		})
	}
	return each(best, func(x float64) float64 { return finite(x * sign) })
}

func raise(best, values []float64, groupOf []int32, sign float64) {
	for row, group := range groupOf[:len(values)] {
		if x := values[row] * sign; x > best[group] {
			best[group] = x
		}
	}
}

func (m *Machine) extremes(values table.Column, groupOf []int32, limit int, greatest bool) table.Column {
	if numbers, ok := values.(table.Numbers); ok {
		return extremeNumbers(numbers, groupOf, limit, greatest)
	}
	fill := m.keyer(values, greatest)
	best := tally(len(groupOf), limit, candidate{missingKey, table.NoRow}, func(best []candidate, from, to int) {
		fill.blocks(from, to, func(keys []uint64, from int) {
			for i, group := range groupOf[from : from+len(keys)] {
				if keys[i] < best[group].key {
					best[group] = candidate{keys[i], int32(from + i)}
				}
			}
		})
	}, func(a, b candidate) candidate {
		if b.key < a.key {
			return b
		}
		return a
	})
	return m.Take(values, each(best, func(c candidate) int32 { return c.row }))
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
