package expr

import (
	"math"
	"slices"

	"graft/engine/table"
	"graft/internal/xslices"
)

var listLiteral = &form{run: buildList}

// buildList makes a list of the arguments for each row.
func buildList(c call) table.Column {
	width := len(c.args)
	c.SpendItems(c.n * width)
	out, positions := table.Lists{Offsets: make([]int32, c.n+1)}, make([]int32, c.n*width)
	base := 0
	for i, arg := range c.args {
		rowMask := mask(arg.Len())
		for row := range c.n {
			positions[row*width+i] = int32(base + row&rowMask)
			out.Offsets[row+1] = int32((row + 1) * width)
		}
		base += arg.Len()
	}
	out.Items = c.Take(c.Concat(c.args...), positions)
	return out
}

func joinLists(c call) table.Column {
	args := c.stretched()
	positions := make([]int32, 2*c.n)
	absent := make([]bool, c.n)
	for row := range c.n {
		positions[2*row], positions[2*row+1] = int32(row), int32(c.n+row)
		absent[row] = anyMissing(args, row)
		if absent[row] {
			positions[2*row], positions[2*row+1] = table.NoRow, table.NoRow
		}
	}
	halves := c.Take(c.Concat(args...), positions).(table.Lists)
	out := table.Lists{Offsets: make([]int32, c.n+1), Items: halves.Items, Absent: absent}
	for row := range out.Offsets {
		out.Offsets[row] = halves.Offsets[2*row]
	}
	return out
}

// among says of n rows whether the list holds the value, by the rule of ==.
func (m *Machine) among(n int, values table.Column, lists table.Lists) table.Bools {
	groups := m.Group(values.Len()+lists.Items.Len(), m.Concat(values, lists.Items))
	codes, items := groups.Of[:values.Len()], groups.Of[values.Len():]
	if lists.Len() == 1 && len(codes) == n {
		if table.IsMissing(lists, 0) {
			return xslices.Repeat(table.Unknown, n)
		}
		held := make(table.Bools, len(groups.First))
		for _, item := range items {
			held[item] = table.True
		}
		return table.Gather(held, codes, table.False)
	}
	out, rowMask := make(table.Bools, n), mask(len(codes))
	for row := range out {
		out[row] = bit(slices.Contains(items[lists.Offsets[row]:lists.Offsets[row+1]], codes[row&rowMask]))
	}
	return markAbsent(out, lists, table.Unknown)
}

// itemAt picks an item of each list. A negative position counts from the end.
func (m *Machine) itemAt(lists table.Lists, positions table.Numbers) table.Column {
	n := lists.Len()
	if n == 1 {
		n = len(positions)
	}
	picked := xslices.Repeat(table.NoRow, n)
	for i := range picked {
		row, position := i&mask(lists.Len()), math.Trunc(positions[i&mask(len(positions))])
		size := float64(lists.Size(row))
		if position < 0 {
			position += size
		}
		if position >= 0 && position < size {
			picked[i] = lists.Offsets[row] + int32(position)
		}
	}
	return m.Take(lists.Items, picked)
}

func valueOfKey(c call) table.Column {
	maps, wanted := c.Stretch(c.args[0], c.n).(table.Maps), c.args[1]
	codes := c.Concat(wanted, maps.Keys.Items).(table.Texts).Codes
	keys, picked := codes[wanted.Len():], xslices.Repeat(table.NoRow, c.n)
	for row := range picked {
		start := maps.Keys.Offsets[row]
		if i := slices.Index(keys[start:maps.Keys.Offsets[row+1]], codes[row&mask(wanted.Len())]); i >= 0 {
			picked[row] = start + int32(i)
		}
	}
	return c.Take(maps.Values, picked)
}

// keepItems keeps the items whose truth is True.
func (m *Machine) keepItems(lists table.Lists, truths table.Bools) table.Lists {
	marks := truths.Marks()
	return table.Lists{
		Offsets: marks.Before(lists.Offsets, m.scratch),
		Items:   m.Select(lists.Items, table.All(len(truths)).Marked(marks, m.scratch)),
		Absent:  lists.Absent,
	}
}

// countTrue judges each list by how many of its items are true.
func (m *Machine) countTrue(lists table.Lists, truths table.Bools, judge func(found, size int) bool) table.Bools {
	offsets, out := truths.Marks().Before(lists.Offsets, m.scratch), make(table.Bools, lists.Len())
	for row := range out {
		out[row] = bit(judge(int(offsets[row+1]-offsets[row]), lists.Size(row)))
	}
	return markAbsent(out, lists, table.Unknown)
}

// sortItems orders each list by a value beside each item. Ties keep their order.
func (m *Machine) sortItems(lists table.Lists, by table.Column) table.Lists {
	order := m.Sort(table.Sequence(by.Len()), m.SortKeys(by, false))
	next, owners, positions := slices.Clone(lists.Offsets), lists.Owners(), make([]int32, len(order))
	for _, item := range order {
		positions[next[owners[item]]] = item
		next[owners[item]]++
	}
	lists.Items = m.Take(lists.Items, positions)
	return lists
}
