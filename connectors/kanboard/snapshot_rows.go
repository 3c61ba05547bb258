package kanboard

import (
	"cmp"
	"math"
	"slices"

	"graft/connectors/cache"
	"graft/connectors/kanboard/mirror"
	"graft/engine/table"
)

// taskRows is the kept tasks of many projects as one table, in order of id.
type taskRows struct {
	segments []*cache.Segment
	picks    []int32 // each row's position among the segments' rows
	homes    []int32 // each row's project, as a position in the copy
	ids      table.Numbers
	decoded  map[string]table.Numbers
}

// mergeTasks orders the projects' tasks. A moved task is in two projects until the one it left is read again;
// it belongs to the one with the later stamp, since a move sets the stamp of the project it leads to.
func mergeTasks(kept *mirror.Copy, closed bool) taskRows {
	rows := taskRows{decoded: map[string]table.Numbers{}}
	projects := table.Sequence(len(kept.Projects))
	slices.SortStableFunc(projects, func(x, y int32) int { return cmp.Compare(kept.Projects[y].TasksStamp, kept.Projects[x].TasksStamp) })
	var homes []int32
	for _, home := range projects {
		if tasks := kept.Projects[home].Tasks; tasks != nil {
			rows.segments, homes = append(rows.segments, tasks), append(homes, table.Repeat(home, tasks.Len)...)
		}
	}
	ids, open := cache.Numbers("id", rows.segments...), cache.Numbers("open", rows.segments...)
	keys := make([]uint64, len(ids))
	for position, id := range ids {
		keys[position] = uint64(id)<<32 | uint64(position) // Kanboard's ids are 32-bit
	}
	slices.Sort(keys)
	for _, key := range slices.CompactFunc(keys, func(x, y uint64) bool { return x>>32 == y>>32 }) {
		if position := int32(uint32(key)); closed || open[position] != 0 {
			rows.picks = append(rows.picks, position)
		}
	}
	rows.ids, rows.homes = table.Gather(ids, rows.picks, 0), table.Gather(homes, rows.picks, table.NoRow)
	return rows
}

// numbers is a column as Kanboard has it. It is shared, so it must not be changed.
func (t taskRows) numbers(name string) table.Numbers {
	if _, done := t.decoded[name]; !done {
		t.decoded[name] = table.Gather(cache.Numbers(name, t.segments...), t.picks, math.NaN())
	}
	return t.decoded[name]
}

// texts leaves out the words of tasks that are kept but not in the table.
func (t taskRows) texts(name string) table.Texts {
	all := cache.Texts(name, t.segments...)
	column := table.Texts{Codes: table.Gather(all.Codes, t.picks, table.NoCode), Words: make([]string, 0, len(all.Words))}
	codes := table.Repeat(table.NoCode, len(all.Words))
	for row, code := range column.Codes {
		if codes[code] == table.NoCode {
			codes[code], column.Words = int32(len(column.Words)), append(column.Words, all.Words[code])
		}
		column.Codes[row] = codes[code]
	}
	return column
}

// rowIn finds a task's row, unless another project has the better claim to it.
func (t taskRows) rowIn(home int, id float64) (row int32, ok bool) {
	row = rowOf(t.ids, id)
	return row, row != table.NoRow && t.homes[row] == int32(home)
}
