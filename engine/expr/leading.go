package expr

import (
	"math"
	"slices"
	"sync"

	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// Leading selects the rows that can be among the first count by these values: those, and all that tie with the last.
func (m *Machine) Leading(column table.Column, down bool, count int) table.Selection {
	if count > column.Len()/4 {
		return table.All(column.Len())
	}
	hopeful := m.hopeful(column, down, count)
	best := m.podium(m.Select(column, hopeful), down, count)
	rows := each(best.contenders, func(c contender) int32 { return c.row })
	slices.Sort(rows)
	return hopeful.Narrow(table.Only(rows))
}

// hopeful leaves out the rows that count rows of an even sample already beat, where a quick test can tell.
func (m *Machine) hopeful(column table.Column, down bool, count int) table.Selection {
	all, stride := table.All(column.Len()), int(math.Sqrt(float64(column.Len()/count)))
	switch column.(type) {
	case table.Numbers, table.Times, table.Dates:
	default:
		return all
	}
	sample := m.Take(column, xslices.Map(table.Sequence(all.Len()/stride), func(i int32) int32 { return i * int32(stride) }))
	best := m.podium(sample, down, count)
	if best.bar == missingKey {
		return all
	}
	last := best.contenders[slices.IndexFunc(best.contenders, func(c contender) bool { return c.key == best.bar })]
	asGood := outcomes{less: table.TruthOf(!down), same: table.True, more: table.TruthOf(down)}
	m.Spend(all.Len())
	marks := table.MarkAll(all.Len())
	marks.Keep(orderingTest(column, table.Take(sample, []int32{last.row}), asGood))
	return all.Marked(marks, m.scratch)
}

// podium finds the first count of at least as many rows, and those that tie with the last.
func (m *Machine) podium(column table.Column, down bool, count int) podium {
	fill, all := m.keyer(column, down), podium{count: count}
	var lock sync.Mutex
	parallel.Split(column.Len(), func(from, to int) {
		best := podium{count: count, bar: missingKey, room: 2 * count}
		fill.blocks(from, to, best.offer)
		lock.Lock()
		defer lock.Unlock()
		all.contenders = append(all.contenders, best.contenders...)
	})
	all.trim()
	return all
}

type contender struct {
	key uint64
	row int32
}

// podium collects the rows whose key is not past the bar. Whenever it is full, the best count of them lower the bar.
type podium struct {
	contenders  []contender
	count, room int
	bar         uint64
}

func (p *podium) offer(keys []uint64, from int) {
	for i, key := range keys {
		if key <= p.bar {
			if p.contenders = append(p.contenders, contender{key, int32(from + i)}); len(p.contenders) >= p.room {
				p.trim()
			}
		}
	}
}

func (p *podium) trim() {
	keys := each(p.contenders, func(c contender) uint64 { return c.key })
	slices.Sort(keys)
	p.bar = keys[p.count-1]
	p.contenders = slices.DeleteFunc(p.contenders, func(c contender) bool { return c.key > p.bar })
	p.room = 2 * len(p.contenders)
}
