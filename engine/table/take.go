package table

import (
	"math"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/internal/xslices"
)

// Missing builds a column of n missing values.
func Missing(t blueprint.Type, n int) Column {
	return Take(Empty(t), xslices.Repeat(NoRow, n))
}

// Empty builds a column of no rows.
func Empty(t blueprint.Type) Column {
	switch t.Kind {
	case blueprint.KindBool:
		return Bools{}
	case blueprint.KindNumber:
		return Numbers{}
	case blueprint.KindTime:
		return Times{}
	case blueprint.KindDate:
		return Dates{}
	case blueprint.KindRef:
		return Refs{Entity: t.Entity}
	case blueprint.KindList:
		return Lists{Items: Empty(*t.Item)}
	case blueprint.KindMap:
		return Maps{Keys: Lists{Items: Texts{}}}
	default:
		return Texts{}
	}
}

// IsMissing says whether a row has no value.
func IsMissing(column Column, row int) bool {
	switch c := column.(type) {
	case Bools:
		return c[row] == Unknown
	case Numbers:
		return math.IsNaN(c[row])
	case Times:
		return c[row] == NoTime
	case Dates:
		return c[row] == NoDate
	case Texts:
		return c.Codes[row] == NoCode
	case Refs:
		return c.Rows[row] == NoRow
	case Lists:
		return c.Absent != nil && c.Absent[row]
	default:
		return IsMissing(c.(Maps).Keys, row)
	}
}

// Take picks rows by position. NoRow picks a missing value.
func Take(column Column, rows []int32) Column { return new(Scratch).Take(column, rows) }

// Take is the function of that name, in the scratch.
func (s *Scratch) Take(column Column, rows []int32) Column {
	switch c := column.(type) {
	case Bools:
		return Bools(s.Truths.Gather(c, rows, Unknown))
	case Numbers:
		return Numbers(s.Numbers.Gather(c, rows, math.NaN()))
	case Times:
		return Times(s.Times.Gather(c, rows, NoTime))
	case Dates:
		return Dates(s.Rows.Gather(c, rows, NoDate))
	case Texts:
		c.Codes = s.Rows.Gather(c.Codes, rows, NoCode)
		return c
	case Refs:
		c.Rows = s.Rows.Gather(c.Rows, rows, NoRow)
		return c
	case Lists:
		taken, items := c.layout(rows)
		taken.Items = s.Take(c.Items, items)
		return taken
	default:
		maps := c.(Maps)
		keys, items := maps.Keys.layout(rows)
		keys.Items = s.Take(maps.Keys.Items, items)
		return Maps{Keys: keys, Values: s.Take(maps.Values, items).(Texts)}
	}
}

// Gather is Take for a plain slice.
func Gather[S ~[]T, T any](values S, rows []int32, missing T) S {
	return new(Shelf[T]).Gather(values, rows, missing)
}

// Gather is the function of that name, on the shelf.
func (s *Shelf[T]) Gather(values []T, rows []int32, missing T) []T {
	out := s.Dirty(len(rows))
	parallel.Split(len(rows), func(from, to int) {
		part := out[from:to]
		for i, row := range rows[from:to] {
			if uint(row) < uint(len(values)) {
				part[i] = values[row]
			} else {
				part[i] = missing
			}
		}
	})
	return out
}

// layout gives the lists at rows without their items, and the positions of those items.
func (c Lists) layout(rows []int32) (Lists, []int32) {
	out := Lists{Offsets: make([]int32, len(rows)+1)}
	if c.Unread != nil {
		out.Unread = Gather(c.Unread, rows, false)
	}
	items := make([]int32, 0, c.Count(rows))
	for i, row := range rows {
		if row == NoRow || c.Absent != nil && c.Absent[row] {
			if out.Absent == nil {
				out.Absent = make([]bool, len(rows))
			}
			out.Absent[i] = true
		} else {
			for item := c.Offsets[row]; item < c.Offsets[row+1]; item++ {
				items = append(items, item)
			}
		}
		out.Offsets[i+1] = int32(len(items))
	}
	return out, items
}

// Count is the number of items in the lists at rows.
func (c Lists) Count(rows []int32) int {
	count := 0
	for _, row := range rows {
		if row != NoRow {
			count += int(c.Offsets[row+1] - c.Offsets[row])
		}
	}
	return count
}

// Sequence lists the rows from 0 up to n.
func Sequence(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}
