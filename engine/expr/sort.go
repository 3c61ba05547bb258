package expr

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Sort reorders positions by their keys. It is stable, so several keys are applied from the last to the first.
func (m *Machine) Sort(positions []int32, keys []uint64) []int32 {
	m.Spend(8 * len(positions))
	return SortByKeys(positions, keys)
}

// SortByKeys is Machine.Sort outside any budget.
func SortByKeys(positions []int32, keys []uint64) []int32 {
	const fewRows = 128
	if len(positions) < fewRows {
		slices.SortStableFunc(positions, func(a, b int32) int { return cmp.Compare(keys[a], keys[b]) })
		return positions
	}
	ordered := table.Gather(keys, positions, missingKey)
	if slices.IsSorted(ordered) {
		return positions
	}
	return radixSort(positions, ordered)
}

// radixSort makes one pass for each byte in which the keys differ.
func radixSort(positions []int32, keys []uint64) []int32 {
	varying := narrowKeys(keys)
	sparePositions, spareKeys := make([]int32, len(keys)), make([]uint64, len(keys))
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]int32
		for _, key := range keys {
			next[byte(key>>shift)]++
		}
		start := int32(0)
		for digit, count := range next {
			next[digit], start = start, start+count
		}
		for i, key := range keys {
			slot := &next[byte(key>>shift)]
			sparePositions[*slot], spareKeys[*slot] = positions[i], key
			*slot++
		}
		positions, sparePositions, keys, spareKeys = sparePositions, positions, spareKeys, keys
	}
	return positions
}

// narrowKeys rebases the keys on the least, with missing just past the greatest, and gives the bits in use.
func narrowKeys(keys []uint64) (varying uint64) {
	least, pastGreatest := uint64(missingKey), uint64(0)
	for _, key := range keys {
		least, pastGreatest = min(least, key), max(pastGreatest, key+1)
	}
	for i, key := range keys {
		keys[i] = min(key, pastGreatest) - least
		varying |= keys[i]
	}
	return varying
}

// Leading selects the rows that can be among the first count by these values: those, and all that tie with the last.
func (m *Machine) Leading(column table.Column, down bool, count int) table.Selection {
	if count > column.Len()/4 {
		return table.All(column.Len())
	}
	possible := m.prefilter(column, down, count)
	best := m.topRows(m.Select(column, possible), down, count)
	rows := each(best.candidates, func(c candidate) int32 { return c.row })
	slices.Sort(rows)
	return possible.Narrow(table.Only(rows))
}

// prefilter leaves out the rows that count rows of an even sample already beat, where a quick test can tell.
func (m *Machine) prefilter(column table.Column, down bool, count int) table.Selection {
	all, stride := table.All(column.Len()), int(math.Sqrt(float64(column.Len()/count)))
	switch column.(type) {
	case table.Numbers, table.Times, table.Dates:
	default:
		return all
	}
	sample := m.Take(column, xslices.Map(table.Sequence(all.Len()/stride), func(i int32) int32 { return i * int32(stride) }))
	best := m.topRows(sample, down, count)
	if best.cutoff == missingKey {
		return all
	}
	last := best.candidates[slices.IndexFunc(best.candidates, func(c candidate) bool { return c.key == best.cutoff })]
	asGood := outcomes{less: table.TruthOf(!down), same: table.True, more: table.TruthOf(down)}
	m.Spend(all.Len())
	marks := table.MarkAll(all.Len())
	marks.Keep(orderingTest(column, table.Take(sample, []int32{last.row}), asGood))
	return all.Marked(marks, m.scratch)
}

// topRows finds the first count of at least as many rows, and those that tie with the last.
func (m *Machine) topRows(column table.Column, down bool, count int) topRows {
	fill, all := m.keyer(column, down), topRows{count: count}
	var lock sync.Mutex
	parallel.Split(column.Len(), func(from, to int) {
		best := topRows{count: count, cutoff: missingKey, room: 2 * count}
		fill.blocks(from, to, best.offer)
		lock.Lock()
		defer lock.Unlock()
		all.candidates = append(all.candidates, best.candidates...)
	})
	all.trim()
	return all
}

type candidate struct {
	key uint64
	row int32
}

// topRows collects the rows whose key is not past the cutoff. Whenever it is full, the best count of them lower the cutoff.
type topRows struct {
	candidates  []candidate
	count, room int
	cutoff      uint64
}

func (p *topRows) offer(keys []uint64, from int) {
	for i, key := range keys {
		if key <= p.cutoff {
			p.candidates = append(p.candidates, candidate{key, int32(from + i)})
			if len(p.candidates) >= p.room {
				p.trim()
			}
		}
	}
}

func (p *topRows) trim() {
	keys := each(p.candidates, func(c candidate) uint64 { return c.key })
	slices.Sort(keys)
	p.cutoff = keys[p.count-1]
	p.candidates = slices.DeleteFunc(p.candidates, func(c candidate) bool { return c.key > p.cutoff })
	p.room = 2 * len(p.candidates)
}
