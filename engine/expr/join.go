package expr

import "graft/engine/table"

// Join writes the values of each of limit groups as one text, in sorted order. A group that has none gives missing.
func (m *Machine) Join(values table.Column, groupOf []int32, limit int, separator string, unique bool) table.Texts {
	m.Spend(4*len(groupOf) + limit)
	rows := Present(values).Rows()
	if unique {
		groups := m.Group(len(rows), m.Take(table.Dates(groupOf), rows), m.Take(values, rows))
		rows = table.Gather(rows, groups.Firsts(), table.NoRow)
	}
	rows = m.Sort(m.Sort(rows, m.SortKeys(values, false)), m.SortKeys(table.Dates(groupOf), false))
	lists := table.Lists{Offsets: make([]int32, limit+1), Items: m.Take(values, rows), Absent: make([]bool, limit)}
	countInto(lists.Offsets[1:], table.Gather(groupOf, rows, 0))
	for group := range limit {
		lists.Absent[group] = lists.Offsets[group+1] == 0
		lists.Offsets[group+1] += lists.Offsets[group]
	}
	return m.joined(lists, table.Encode([]string{separator}))
}
