package expr

import (
	"graft/engine/table"
	"graft/internal/xslices"
)

// Groups numbers rows so that those with equal keys have equal numbers. Some numbers may be unused.
type Groups struct {
	Of    []int32 // each row's group
	First []int32 // each group's first row, or table.NoRow if it has none
	Sizes []int32 // each group's number of rows
}

// Group finds the groups of n rows. Missing is a key like any other.
func (m *Machine) Group(n int, keys ...table.Column) Groups {
	m.Spend(2 * n * len(keys))
	if len(keys) == 0 {
		return withFirstRows(m.scratch.Rows.Zeros(n), []int32{int32(n)})
	}
	codes := m.code(keys[0])
	for _, key := range keys[1:] {
		codes = m.combine(n, codes, m.code(key))
	}
	of := m.scratch.Rows.Dirty(n)
	return withFirstRows(of, tally(n, codes.limit, 0, func(sizes []int32, from, to int) {
		for ; from < to; from += block {
			part := of[from:min(from+block, to)]
			codes.write(part, from)
			countInto(sizes, part)
		}
	}, plus))
}

// withFirstRows reads only until every group has appeared.
func withFirstRows(of, sizes []int32) Groups {
	first, unseen := xslices.Repeat(table.NoRow, len(sizes)), 0
	for _, size := range sizes {
		unseen += int(bit(size > 0))
	}
	for row := 0; unseen > 0; row++ {
		if group := of[row]; first[group] == table.NoRow {
			first[group] = int32(row)
			unseen--
		}
	}
	return Groups{Of: of, First: first, Sizes: sizes}
}

// Packed renumbers the groups so that none is unused.
func (g Groups) Packed() Groups {
	of, used := table.Renumber(g.Of, len(g.First))
	return Groups{Of: of, First: table.Gather(g.First, used, table.NoRow), Sizes: table.Gather(g.Sizes, used, 0)}
}

// Firsts lists the first row of each group that has one.
func (g Groups) Firsts() []int32 { return table.Gather(g.First, g.Used(), table.NoRow) }

// Used lists the groups that have a row.
func (g Groups) Used() []int32 {
	used := []int32{}
	for group, row := range g.First {
		if row != table.NoRow {
			used = append(used, int32(group))
		}
	}
	return used
}
