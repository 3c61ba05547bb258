package kanboard

import (
	"math"
	"slices"

	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/internal/xslices"
)

// rowOf finds an id among ascending ones.
func rowOf(ids []float64, id float64) int32 {
	if row, found := slices.BinarySearch(ids, id); found {
		return int32(row)
	}
	return table.NoRow
}

// finder is rowOf for many look-ups among few ids.
func finder(ids []float64) func(id float64) int32 {
	var recent [4096]struct {
		id  float64
		row int32
	}
	return func(id float64) int32 {
		slot := &recent[uint64(id)%uint64(len(recent))]
		if id == 0 {
			return table.NoRow
		}
		if slot.id != id {
			slot.id, slot.row = id, rowOf(ids, id)
		}
		return slot.row
	}
}

func floats[T any, N rpc.Int | rpc.Float | float64](rows []T, value func(T) N) table.Numbers {
	return xslices.Map(rows, func(row T) float64 { return float64(value(row)) })
}

func numberColumn[T any, N rpc.Int | rpc.Float | float64](rows []T, value func(T) N) func() table.Column {
	return func() table.Column { return floats(rows, value) }
}

func textColumn[T any, S ~string](rows []T, value func(T) S) func() table.Column {
	return func() table.Column {
		return table.Encode(xslices.Map(rows, func(row T) string { return string(value(row)) }))
	}
}

// optionalTextColumn takes "" to be missing.
func optionalTextColumn[T any, S ~string](rows []T, value func(T) S) func() table.Column {
	return func() table.Column {
		column := textColumn(rows, value)().(table.Texts)
		if empty := int32(slices.Index(column.Words, "")); empty >= 0 {
			column.Words = slices.Delete(column.Words, int(empty), int(empty)+1)
			for i, code := range column.Codes {
				if code == empty {
					column.Codes[i] = table.NoCode
				} else if code > empty {
					column.Codes[i]--
				}
			}
		}
		return column
	}
}

func boolColumn[T any, B ~bool](rows []T, value func(T) B) func() table.Column {
	return func() table.Column {
		return table.Bools(xslices.Map(rows, func(row T) table.Truth { return table.TruthOf(bool(value(row))) }))
	}
}

func timeColumn[T any, N rpc.Int | float64](rows []T, value func(T) N) func() table.Column {
	return func() table.Column {
		return table.Times(xslices.Map(rows, func(row T) int64 { return timeOf(float64(value(row))) }))
	}
}

func refColumn[T any](b *builder, entity string, rows []T, id func(T) rpc.Int) func() table.Column {
	return func() table.Column { return b.refs(entity, floats(rows, id)) }
}

// timeOf reads a Unix time, for which Kanboard writes 0 when it is unset.
func timeOf(seconds float64) int64 {
	if seconds == 0 {
		return table.NoTime
	}
	return int64(seconds)
}

// limitOf reads a task limit, for which Kanboard writes 0 when there is none.
func limitOf(limit rpc.Int) float64 {
	if limit <= 0 {
		return math.NaN()
	}
	return float64(limit)
}

// listsOf lays out one list for each of n rows, and returns their items in order.
func listsOf[T any](n int, list func(row int) []T) (lists table.Lists, items []T) {
	lists.Offsets = make([]int32, n+1)
	for row := range n {
		items = append(items, list(row)...)
		lists.Offsets[row+1] = int32(len(items))
	}
	return lists, items
}
