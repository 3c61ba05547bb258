package expr

import (
	"encoding/binary"
	"math"
	"slices"

	"graft/engine/table"
)

// Groups numbers rows so that those with equal keys have equal numbers. Some numbers may be unused.
type Groups struct {
	Of    []int32 // each row's group
	First []int32 // each group's first row, or table.NoRow if it has none
}

// Group finds the groups of n rows. Missing is a key like any other.
func (m *Machine) Group(n int, keys ...table.Column) Groups {
	m.Spend(2 * n * len(keys))
	codes := coding{limit: 1}
	for i, key := range keys {
		if next := m.code(key); i == 0 {
			codes = next
		} else {
			codes = m.combine(codes, next)
		}
	}
	if len(keys) == 0 {
		codes.of = make([]int32, n)
	}
	first := tally(n, codes.limit, table.NoRow, func(first []int32, from, to int) {
		for i, code := range slices.Backward(codes.of[from:to]) {
			first[code] = int32(from + i)
		}
	}, func(a, b int32) int32 { return int32(min(uint32(a), uint32(b))) }) // unsigned, NoRow is the highest
	return Groups{Of: codes.of, First: first}
}

// Packed renumbers the groups so that none is unused.
func (g Groups) Packed() Groups {
	of, used := table.Renumber(g.Of, len(g.First))
	return Groups{Of: of, First: table.Gather(g.First, used, table.NoRow)}
}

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

// coding gives each row a code from 0 up to limit.
type coding struct {
	of    []int32
	limit int
}

// denseLimit is the most codes worth an array for n rows; past it, values are hashed.
func denseLimit(n int) int { return 2*n + 256 }

func (m *Machine) code(column table.Column) coding {
	switch c := column.(type) {
	case table.Bools:
		return coding{of: each(c, func(truth table.Truth) int32 { return int32(truth) }), limit: 3}
	case table.Texts:
		return codePositions(m, c.Codes, len(c.Words))
	case table.Refs:
		return codePositions(m, c.Rows, rowLimit(c))
	case table.Dates:
		return codeIntegers(m, c, table.NoDate)
	case table.Times:
		return codeIntegers(m, c, table.NoTime)
	case table.Numbers:
		return m.codeNumbers(c)
	case table.Lists:
		return m.codeLists(c)
	default:
		maps := c.(table.Maps)
		values := maps.Keys
		values.Items = maps.Values
		return m.combine(m.codeLists(maps.Keys), m.codeLists(values))
	}
}

// rowLimit is above every row referred to.
func rowLimit(refs table.Refs) int {
	_, last, _ := bounds(refs.Rows, math.MinInt32)
	return int(last) + 1
}

// codePositions codes numbers from -1 up to limit.
func codePositions(m *Machine, positions []int32, limit int) coding {
	if limit > denseLimit(len(positions)) {
		return codeByHash(m, positions)
	}
	return codeFrom(positions, -1, limit+1)
}

func codeIntegers[S ~[]T, T int32 | int64](m *Machine, values S, missing T) coding {
	least, greatest, _ := bounds(values, missing)
	if span := uint64(int64(greatest) - int64(least)); span < uint64(denseLimit(len(values))) {
		return codeFrom(values, least-1, int(span)+2)
	}
	return codeByHash(m, values)
}

// codeFrom codes each value by its distance from base; one below base is coded as base.
func codeFrom[S ~[]T, T int32 | int64](values S, base T, limit int) coding {
	codes := make([]int32, len(values))
	table.Split(len(values), func(from, to int) {
		part := codes[from:to]
		for i, value := range values[from:to] {
			part[i] = int32(max(value, base) - base)
		}
	})
	return coding{of: codes, limit: limit}
}

func codeByHash[S ~[]T, T comparable](m *Machine, values S) coding {
	m.Spend(16 * len(values))
	codes, seen := make([]int32, len(values)), map[T]int32{}
	for i, value := range values {
		code, found := seen[value]
		if !found {
			code = int32(len(seen))
			seen[value] = code
		}
		codes[i] = code
	}
	return coding{of: codes, limit: len(seen)}
}

func (m *Machine) codeNumbers(numbers table.Numbers) coding {
	wholes := make([]int32, len(numbers))
	for i, x := range numbers {
		switch {
		case math.Abs(x) < math.MaxInt32 && float64(int32(x)) == x:
			wholes[i] = int32(x)
		case math.IsNaN(x):
			wholes[i] = math.MinInt32
		default:
			return codeByHash(m, each(numbers, numberKey))
		}
	}
	return codeIntegers(m, wholes, math.MinInt32)
}

func (m *Machine) codeLists(lists table.Lists) coding {
	items, keys := m.code(lists.Items).of, make([]string, lists.Len())
	var key []byte
	for row := range keys {
		key = append(key[:0], byte(bit(table.IsMissing(lists, row))))
		for _, item := range items[lists.Offsets[row]:lists.Offsets[row+1]] {
			key = binary.AppendUvarint(key, uint64(item))
		}
		keys[row] = string(key)
	}
	return codeByHash(m, keys)
}

// combine codes each pair of codes. It may overwrite a.
func (m *Machine) combine(a, b coding) coding {
	if a.limit*b.limit > denseLimit(len(a.of)) {
		return codeByHash(m, pairs(len(a.of), a.of, b.of, func(x, y int32) int64 { return int64(x)<<32 | int64(y) }))
	}
	table.Split(len(a.of), func(from, to int) {
		part, stride := a.of[from:to], int32(b.limit)
		for i, code := range b.of[from:to] {
			part[i] = part[i]*stride + code
		}
	})
	return coding{of: a.of, limit: a.limit * b.limit}
}
