package expr

import (
	"math"

	"graft/engine/parallel"
	"graft/engine/table"
)

// missingKey sorts last, upward and downward.
const missingKey = math.MaxUint64

// SortKeys gives each value a number that sorts as the value does: text by collation,
// a record by its name and then its id, a list by its first item.
func (m *Machine) SortKeys(column table.Column, down bool) []uint64 {
	keys, fill := make([]uint64, column.Len()), m.keyer(column, down)
	parallel.Split(len(keys), func(from, to int) { fill(keys[from:to], from) })
	return keys
}

// keyer writes the sort keys of consecutive rows.
type keyer func(keys []uint64, from int)

// blocks visits the keys of a range of rows a block at a time.
func (fill keyer) blocks(from, to int, visit func(keys []uint64, from int)) {
	buffer := make([]uint64, min(block, to-from))
	for ; from < to; from += block {
		keys := buffer[:min(block, to-from)]
		fill(keys, from)
		visit(keys, from)
	}
}

func (m *Machine) keyer(column table.Column, down bool) keyer {
	m.Spend(column.Len())
	switch c := column.(type) {
	case table.Bools:
		return func(keys []uint64, from int) { integerKeys(keys, c[from:], table.Unknown, down) }
	case table.Times:
		return func(keys []uint64, from int) { integerKeys(keys, c[from:], table.NoTime, down) }
	case table.Dates:
		return func(keys []uint64, from int) { integerKeys(keys, c[from:], table.NoDate, down) }
	case table.Numbers:
		return func(keys []uint64, from int) { numberKeys(keys, c[from:], down) }
	case table.Texts:
		return rankKeyer(m.textRanks(c), down)
	case table.Refs:
		return rankKeyer(m.recordRanks(c), down)
	case table.Lists:
		return m.keyer(m.itemAt(c, table.Numbers{0}), down)
	default:
		return m.keyer(m.Text(c), down)
	}
}

func rankKeyer(ranks []int32, down bool) keyer {
	return func(keys []uint64, from int) { integerKeys(keys, ranks[from:], table.NoRow, down) }
}

// direction is what a key is XORed with.
func direction(down bool) uint64 { return -uint64(bit(down)) }

func integerKeys[S ~[]T, T table.Truth | int32 | int64](keys []uint64, values S, missing T, down bool) {
	flip := direction(down)
	for i, value := range values[:len(keys)] {
		keys[i] = (uint64(int64(value)) + 1<<62) ^ flip | direction(value == missing)
	}
}

func numberKeys(keys []uint64, values table.Numbers, down bool) {
	flip := direction(down)
	for i, x := range values[:len(keys)] {
		keys[i] = numberKey(x) ^ flip | direction(math.IsNaN(x))
	}
}

// numberKey rearranges a number's bits so that they sort as it does.
func numberKey(x float64) uint64 {
	bits := math.Float64bits(x + 0)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63) | direction(math.IsNaN(x))
}

func (m *Machine) recordRanks(refs table.Refs) []int32 {
	codes, used := table.Renumber(refs.Rows, m.rowLimit(refs))
	keys := m.SortKeys(m.data.Order(table.Refs{Entity: refs.Entity, Rows: used}), false)
	return table.Gather(inverse(m.Sort(table.Sequence(len(used)), keys)), codes, table.NoRow)
}

func inverse(order []int32) []int32 {
	ranks := make([]int32, len(order))
	for rank, position := range order {
		ranks[position] = int32(rank)
	}
	return ranks
}
