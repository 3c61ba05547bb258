package expr

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/table"
)

// missingKey sorts last, upward and downward.
const missingKey = math.MaxUint64

// SortKeys gives each value a number that sorts as the value does: text by collation,
// a record by its name and then its id, a list by its first item.
func (m *Machine) SortKeys(column table.Column, down bool) []uint64 {
	m.Spend(column.Len())
	switch c := column.(type) {
	case table.Bools:
		return integerKeys(c, table.Unknown, down)
	case table.Times:
		return integerKeys(c, table.NoTime, down)
	case table.Dates:
		return integerKeys(c, table.NoDate, down)
	case table.Numbers:
		return numberKeys(c, down)
	case table.Texts:
		return integerKeys(m.textRanks(c), table.NoCode, down)
	case table.Refs:
		return integerKeys(m.recordRanks(c), table.NoRow, down)
	case table.Lists:
		return m.SortKeys(m.itemAt(c, table.Numbers{0}), down)
	default:
		return m.SortKeys(m.Text(c), down)
	}
}

// direction is what a key is XORed with.
func direction(down bool) uint64 { return -uint64(bit(down)) }

func integerKeys[S ~[]T, T table.Truth | int32 | int64](values S, missing T, down bool) []uint64 {
	keys, flip := make([]uint64, len(values)), direction(down)
	table.Split(len(values), func(from, to int) {
		part := keys[from:to]
		for i, value := range values[from:to] {
			part[i] = (uint64(int64(value)) + 1<<62) ^ flip | direction(value == missing)
		}
	})
	return keys
}

func numberKeys(values table.Numbers, down bool) []uint64 {
	keys, flip := make([]uint64, len(values)), direction(down)
	table.Split(len(values), func(from, to int) {
		part := keys[from:to]
		for i, x := range values[from:to] {
			part[i] = numberKey(x) ^ flip | direction(math.IsNaN(x))
		}
	})
	return keys
}

// numberKey rearranges a number's bits so that they sort as it does.
func numberKey(x float64) uint64 {
	bits := math.Float64bits(x + 0)
	return bits ^ (uint64(int64(bits)>>63) | 1<<63) | direction(math.IsNaN(x))
}

func (m *Machine) recordRanks(refs table.Refs) []int32 {
	last := table.NoRow
	for _, row := range refs.Rows {
		last = max(last, row)
	}
	codes, used := table.Renumber(refs.Rows, int(last)+1)
	keys := m.SortKeys(m.data.Order(table.Refs{Entity: refs.Entity, Rows: used}), false)
	return table.Gather(inverse(m.Sort(table.Sequence(len(used)), keys)), codes, table.NoRow)
}

func (m *Machine) textRanks(texts table.Texts) []int32 {
	if texts.Ranked {
		return texts.Codes
	}
	codes, words := texts.InUse()
	m.Spend(32*len(words) + min(wordBytes(words), len(words)*collatedBytes))
	return table.Gather(collationRanks(words, m.locale), codes, table.NoCode)
}

// collatedBytes is how much of a text decides its place by collation; bytes decide the rest.
const collatedBytes = 200

// collationRanks ranks distinct words as a reader of the locale expects: "task 2" before "Task 10".
func collationRanks(words []string, locale string) []int32 {
	if len(words) < 2 {
		return make([]int32, len(words))
	}
	keys := make([][]byte, len(words))
	table.SplitCostly(len(words), 500, func(from, to int) {
		collator, buffer := collate.New(language.Make(locale), collate.IgnoreCase, collate.Numeric), &collate.Buffer{}
		for i, word := range words[from:to] {
			keys[from+i] = bytes.Clone(collator.KeyFromString(buffer, word[:min(len(word), collatedBytes)]))
			buffer.Reset()
		}
	})
	order := table.Sequence(len(words))
	slices.SortFunc(order, func(a, b int32) int {
		if byKey := bytes.Compare(keys[a], keys[b]); byKey != 0 {
			return byKey
		}
		return cmp.Compare(words[a], words[b])
	})
	return inverse(order)
}

func inverse(order []int32) []int32 {
	ranks := make([]int32, len(order))
	for rank, position := range order {
		ranks[position] = int32(rank)
	}
	return ranks
}
