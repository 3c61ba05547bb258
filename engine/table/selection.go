package table

import (
	"slices"

	"graft/engine/parallel"
)

// Selection is some rows of a table, in some order.
type Selection struct {
	count int
	rows  []int32 // nil for every row in order
}

// All selects every row of a table of n rows.
func All(n int) Selection { return Selection{count: n} }

// Only selects the listed rows.
func Only(rows []int32) Selection {
	if rows == nil {
		rows = []int32{}
	}
	return Selection{count: len(rows), rows: rows}
}

// Len is the number of rows selected.
func (s Selection) Len() int { return s.count }

// IsAll says that the selection was made by All.
func (s Selection) IsAll() bool { return s.rows == nil }

// Same says that both selections come from one call to All or Only. It does not compare rows.
func (s Selection) Same(other Selection) bool {
	if s.count != other.count || s.IsAll() != other.IsAll() {
		return false
	}
	return len(s.rows) == 0 || &s.rows[0] == &other.rows[0]
}

// Rows lists the rows selected.
func (s Selection) Rows() []int32 {
	if s.IsAll() {
		return Sequence(s.count)
	}
	return s.rows
}

// Narrow selects among the selected rows, by their position.
func (s Selection) Narrow(positions Selection) Selection {
	switch {
	case positions.IsAll():
		return s
	case s.IsAll():
		return positions
	default:
		return Only(Gather(s.rows, positions.rows, NoRow))
	}
}

// Where keeps the selected rows whose truth, given by position, is True.
func (s Selection) Where(truths Bools) Selection { return s.Marked(truths.Marks(), new(Scratch)) }

// Marked keeps the selected rows whose position is marked.
func (s Selection) Marked(marks Marks, scratch *Scratch) Selection {
	chunkWords := parallel.ChunkRows / MarksPerWord
	starts := []int{0}
	for chunk := range slices.Chunk(marks, chunkWords) {
		starts = append(starts, starts[len(starts)-1]+chunk.count())
	}
	if starts[len(starts)-1] == s.count {
		return s
	}
	kept := scratch.Rows.Dirty(starts[len(starts)-1])
	parallel.Chunks(s.count, func(from, _ int) bool {
		part := kept[starts[from/parallel.ChunkRows]:starts[from/parallel.ChunkRows+1]]
		marks.list(part, from)
		if !s.IsAll() {
			for i, position := range part {
				part[i] = s.rows[position]
			}
		}
		return true
	})
	return Only(kept)
}

// Of gives the selected rows of a column.
func (s Selection) Of(column Column) Column {
	if s.IsAll() {
		return column
	}
	return Take(column, s.rows)
}

// Size is the number of items in a row's list.
func (c Lists) Size(row int) int { return int(c.Offsets[row+1] - c.Offsets[row]) }

// Owners gives, for each item, the row whose list holds it.
func (c Lists) Owners() []int32 { return new(Scratch).Owners(c) }

// Owners is the method of lists, in the scratch.
func (s *Scratch) Owners(c Lists) []int32 {
	owners := s.Rows.Dirty(c.Items.Len())
	if len(owners) == 0 {
		return owners
	}
	parallel.Split(c.Len(), func(from, to int) {
		first := c.Offsets[from]
		part := owners[first:c.Offsets[to]]
		clear(part)
		for _, end := range c.Offsets[from+1 : to+1] {
			if next := uint(end - first); next < uint(len(part)) {
				part[next]++
			}
		}
		row := int32(from)
		for item, ended := range part {
			row += ended
			part[item] = row
		}
	})
	return owners
}
