package kanboard

import (
	"cmp"
	"math"
	"slices"

	"graft/connectors/cache"
	"graft/connectors/kanboard/mirror"
	"graft/engine/table"
	"graft/internal/xslices"
)

// taskRows is the kept tasks of many projects as one table, in order of id.
type taskRows struct {
	taskSource
	picks   []int32 // each row's position among the segments' rows
	homes   []int32 // each row's project, as a position in the copy
	ids     table.Numbers
	decoded map[string]table.Column
}

// taskSource is all that taskRows depend on.
type taskSource struct {
	segments []*cache.Segment
	projects []int32 // beside segments, as positions in the copy
	closed   bool
}

// sourceOf puts the projects with the later stamps first. A moved task is in two projects until the one it left
// is read again; it belongs to the one with the later stamp, since a move sets the stamp of the project it leads to.
func sourceOf(kept *mirror.Copy, closed bool) taskSource {
	source, projects := taskSource{closed: closed}, table.Sequence(len(kept.Projects))
	slices.SortStableFunc(projects, func(x, y int32) int { return cmp.Compare(kept.Projects[y].TasksStamp, kept.Projects[x].TasksStamp) })
	for _, home := range projects {
		if tasks := kept.Projects[home].Tasks; tasks != nil {
			source.segments, source.projects = append(source.segments, tasks), append(source.projects, home)
		}
	}
	return source
}

// mergedTasks uses the last rows again if no task has changed, as for a second feature, or when details or roles have come.
func (b *builder) mergedTasks() taskRows {
	source, last := sourceOf(b.kept, b.wants.Closed), &b.lastTasks
	if b.wants.Only != 0 || len(source.segments) == 0 { // few enough to merge each time
		return mergeTasks(source)
	}
	if source.closed != last.closed || !slices.Equal(source.segments, last.segments) || !slices.Equal(source.projects, last.projects) {
		*last = mergeTasks(source)
	}
	return *last
}

func mergeTasks(source taskSource) taskRows {
	rows := taskRows{taskSource: source, decoded: map[string]table.Column{}}
	var homes []int32
	for i, tasks := range source.segments {
		homes = append(homes, xslices.Repeat(source.projects[i], tasks.Len)...)
	}
	ids, open := cache.Numbers("id", rows.segments...), cache.Numbers("open", rows.segments...)
	keys := make([]uint64, len(ids))
	for position, id := range ids {
		keys[position] = uint64(id)<<32 | uint64(position) // Kanboard's ids are 32-bit
	}
	slices.Sort(keys)
	rows.picks = make([]int32, 0, len(keys))
	for _, key := range slices.CompactFunc(keys, func(x, y uint64) bool { return x>>32 == y>>32 }) {
		if position := int32(uint32(key)); source.closed || open[position] != 0 {
			rows.picks = append(rows.picks, position)
		}
	}
	rows.ids, rows.homes = table.Gather(ids, rows.picks, 0), table.Gather(homes, rows.picks, table.NoRow)
	return rows
}

// once makes a column the first time that it is asked for. It is shared, so it must not be changed.
func (t taskRows) once(name string, makeColumn func() table.Column) table.Column {
	if t.decoded[name] == nil {
		t.decoded[name] = makeColumn()
	}
	return t.decoded[name]
}

// numbers is a column as Kanboard has it.
func (t taskRows) numbers(name string) table.Numbers {
	return t.once(name, func() table.Column {
		return table.Gather(cache.Numbers(name, t.segments...), t.picks, math.NaN())
	}).(table.Numbers)
}

func (t taskRows) texts(name string) table.Texts {
	return t.once(name, func() table.Column { return t.decodeTexts(name) }).(table.Texts)
}

// decodeTexts leaves out the words of tasks that are kept but not in the table.
func (t taskRows) decodeTexts(name string) table.Texts {
	all := cache.Texts(name, t.segments...)
	column := table.Texts{Codes: table.Gather(all.Codes, t.picks, table.NoCode), Words: make([]string, 0, len(all.Words))}
	codes := xslices.Repeat(table.NoCode, len(all.Words))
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
