package expr

import (
	"encoding/binary"
	"math"

	"graft/engine/parallel"
	"graft/engine/table"
)

// coding gives each row a code from 0 up to limit, equal for equal values. It is a number with a digit
// for each key, worked out a block of rows at a time, so that no key needs a column of codes of its own.
type coding struct {
	digits []digit
	limit  int
}

// digit is each value's distance from base, below radix. A value below base counts as base.
type digit struct {
	values []int32
	base   int32
	radix  int32
}

func codeFrom(values []int32, base int32, limit int) coding {
	return coding{digits: []digit{{values, base, int32(limit)}}, limit: limit}
}

// write gives the codes of the rows from one on.
func (c coding) write(codes []int32, from int) {
	base := c.digits[0].base
	for i, value := range c.digits[0].values[from:][:len(codes)] {
		codes[i] = max(value, base) - base
	}
	for _, d := range c.digits[1:] {
		for i, value := range d.values[from:][:len(codes)] {
			codes[i] = codes[i]*d.radix + max(value, d.base) - d.base
		}
	}
}

func (c coding) all(n int) []int32 {
	codes := make([]int32, n)
	parallel.Split(n, func(from, to int) { c.write(codes[from:to], from) })
	return codes
}

// denseLimit is the most codes worth an array for n rows; past it, values are hashed.
func denseLimit(n int) int { return 2*n + 256 }

// combine codes each pair of codes.
func (m *Machine) combine(n int, a, b coding) coding {
	if a.limit*b.limit > denseLimit(n) {
		return codeByHash(m, pairs(n, a.all(n), b.all(n), func(x, y int32) int64 { return int64(x)<<32 | int64(y) }))
	}
	return coding{digits: append(a.digits, b.digits...), limit: a.limit * b.limit}
}

func (m *Machine) code(column table.Column) coding {
	switch c := column.(type) {
	case table.Bools:
		return codeFrom(each(c, func(truth table.Truth) int32 { return int32(truth) }), 0, 3)
	case table.Texts:
		return m.codePositions(c.Codes, len(c.Words))
	case table.Refs:
		return m.codePositions(c.Rows, m.rowLimit(c))
	case table.Dates:
		return m.codeIntegers(c)
	case table.Times:
		return codeByHash(m, c)
	case table.Numbers:
		return m.codeNumbers(c)
	case table.Lists:
		return m.codeLists(c)
	default:
		maps := c.(table.Maps)
		values := maps.Keys
		values.Items = maps.Values
		return m.combine(maps.Len(), m.codeLists(maps.Keys), m.codeLists(values))
	}
}

// rowLimit is above every row referred to.
func (m *Machine) rowLimit(refs table.Refs) int {
	if count, stored := m.data.Count(refs.Entity); stored && count <= len(refs.Rows) {
		return count
	}
	_, last, _ := bounds(refs.Rows, math.MinInt32)
	return int(last) + 1
}

// codePositions codes numbers from -1 up to limit.
func (m *Machine) codePositions(positions []int32, limit int) coding {
	if limit > denseLimit(len(positions)) {
		return codeByHash(m, positions)
	}
	return codeFrom(positions, -1, limit+1)
}

// codeIntegers takes the lowest integer as missing.
func (m *Machine) codeIntegers(values []int32) coding {
	least, greatest, _ := bounds(values, math.MinInt32)
	if span := int64(greatest) - int64(least); span < int64(denseLimit(len(values))) {
		return codeFrom(values, least-1, int(span)+2)
	}
	return codeByHash(m, values)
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
	return codeFrom(codes, 0, len(seen))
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
	return m.codeIntegers(wholes)
}

func (m *Machine) codeLists(lists table.Lists) coding {
	items, keys := m.code(lists.Items).all(lists.Items.Len()), make([]string, lists.Len())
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
