package expr

import (
	"math"
	"slices"
	"strings"

	"github.com/google/cel-go/common/operators"

	"graft/blueprint"
	"graft/engine/parallel"
	"graft/engine/table"
)

var comparisons = []function{
	{name: "==", symbol: operators.Equals, forms: equality(equal, true)},
	{name: "!=", symbol: operators.NotEquals, forms: equality(func(c call) table.Bools { return negate(equal(c)) }, false)},
	{name: "<", symbol: operators.Less, forms: ordering(outcomes{less: table.True})},
	{name: "<=", symbol: operators.LessEquals, forms: ordering(outcomes{less: table.True, same: table.True})},
	{name: ">", symbol: operators.Greater, forms: ordering(outcomes{more: table.True})},
	{name: ">=", symbol: operators.GreaterEquals, forms: ordering(outcomes{more: table.True, same: table.True})},
}

func equality(run func(call) table.Bools, same bool) []form {
	return []form{{
		params: takes(some, some), result: truth,
		run:  func(c call) table.Column { return run(c) },
		test: func(values, other table.Column) table.Test { return equalityTest(values, other, same) },
		prepare: func(n *Node) *Fault {
			if n.Args[0].Shared() && !n.Args[1].IsNull() {
				slices.Reverse(n.Args)
			}
			if n.Args[0].Type.Kind == blueprint.KindMap && !n.Args[1].IsNull() {
				return &Fault{Message: "maps cannot be compared", Hint: "compare one key, as in custom.country"}
			}
			return nil
		},
	}}
}

// equal never gives missing: two missing values are equal.
func equal(c call) table.Bools {
	if c.node.Args[1].IsNull() {
		return Absence(c.args[0])
	}
	switch a := c.args[0].(type) {
	case table.Bools:
		return equalValues(c.n, a, c.args[1].(table.Bools))
	case table.Times:
		return equalValues(c.n, a, c.args[1].(table.Times))
	case table.Dates:
		return equalValues(c.n, a, c.args[1].(table.Dates))
	case table.Refs:
		return equalValues(c.n, a.Rows, c.args[1].(table.Refs).Rows)
	case table.Numbers:
		b := c.args[1].(table.Numbers)
		if len(b) == 1 && !math.IsNaN(b[0]) {
			return equalTo(a, b[0])
		}
		return pairs(c.n, a, b, func(x, y float64) table.Truth { return table.TruthOf(x == y || math.IsNaN(x) && math.IsNaN(y)) })
	case table.Texts:
		return equalTexts(c, a, c.args[1].(table.Texts))
	default:
		codes := c.Group(a.Len()+c.args[1].Len(), c.Concat(a, c.args[1])).Of
		return equalValues(c.n, codes[:a.Len()], codes[a.Len():])
	}
}

func equalTexts(c call, a, b table.Texts) table.Bools {
	if b.Len() != 1 {
		codes := c.Concat(a, b).(table.Texts).Codes
		return equalValues(c.n, codes[:a.Len()], codes[a.Len():])
	}
	if b.Codes[0] == table.NoCode {
		return Absence(a)
	}
	wanted := wordAt(b, 0)
	if a.Ranked || b.Ranked {
		wanted = strings.ToLower(wanted)
		return perWord(c.Machine, a, table.False, func(word string) table.Truth { return table.TruthOf(strings.ToLower(word) == wanted) })
	}
	return perWord(c.Machine, a, table.False, func(word string) table.Truth { return table.TruthOf(word == wanted) })
}

func equalValues[S ~[]T, T table.Truth | int32 | int64](n int, a, b S) table.Bools {
	if len(b) == 1 && len(a) == n {
		return equalTo(a, b[0])
	}
	return pairs(n, a, b, func(x, y T) table.Truth { return table.TruthOf(x == y) })
}

func equalTo[S ~[]T, T table.Truth | int32 | int64 | float64](values S, wanted T) table.Bools {
	out := make(table.Bools, len(values))
	parallel.Split(len(values), func(from, to int) {
		part := out[from:to]
		for i, value := range values[from:to] {
			part[i] = bit(value == wanted)
		}
	})
	return out
}

// bit compiles to no branch.
func bit(b bool) table.Truth {
	var truth table.Truth
	if b {
		truth = 1
	}
	return truth
}

// outcomes is what an ordering operator gives in each case.
type outcomes struct{ less, same, more table.Truth }

func ordering(o outcomes) []form {
	return []form{{
		params: takes(some, some), result: truth,
		run:  func(c call) table.Column { return c.compare(c.n, c.args[0], c.args[1], o) },
		test: func(values, other table.Column) table.Test { return orderingTest(values, other, o) },
		prepare: func(n *Node) *Fault {
			if t := n.Args[0].Type; !Ordered(t) {
				return &Fault{Message: n.Name + " orders numbers, dates, times and text, not " + Describe(t), Hint: "compare one of its fields, or its size"}
			}
			return nil
		},
	}}
}

func (m *Machine) compare(n int, a, b table.Column, o outcomes) table.Bools {
	switch x := a.(type) {
	case table.Numbers:
		return compareValues(n, x, b.(table.Numbers), math.Inf(-1), o)
	case table.Times:
		return compareValues(n, x, b.(table.Times), table.NoTime, o)
	case table.Dates:
		return compareValues(n, x, b.(table.Dates), table.NoDate, o)
	default:
		ranks := m.textRanks(m.Text(m.Concat(a, b)))
		return compareValues(n, ranks[:a.Len()], ranks[a.Len():], table.NoCode, o)
	}
}

// compareValues takes the values above lowest as present. NaN is above nothing.
func compareValues[S ~[]T, T int32 | int64 | float64](n int, a, b S, lowest T, o outcomes) table.Bools {
	// Indexed by three bits: at most, at least, both present.
	const unknown = table.Unknown
	results := [8]table.Truth{unknown, unknown, unknown, unknown, unknown, o.less, o.more, o.same}
	out := make(table.Bools, n)
	maskA, maskB := mask(len(a)), mask(len(b))
	parallel.Split(n, func(from, to int) {
		if maskA != 0 && maskB == 0 && b[0] > lowest {
			compareWith(out[from:to], a[from:to], b[0], lowest, o)
			return
		}
		for i := from; i < to; i++ {
			x, y := a[i&maskA], b[i&maskB]
			out[i] = results[(bit(x <= y)|bit(x >= y)<<1|(bit(x > lowest)&bit(y > lowest))<<2)&7]
		}
	})
	return out
}

// compareWith compares values with one that is not missing. Exactly the values above lowest are present.
// It adds bits, since looking each result up in a table would make every row wait for the one before.
func compareWith[S ~[]T, T int32 | int64 | float64](out table.Bools, values S, y, lowest T, o outcomes) {
	values = values[:len(out)]
	if o.same == o.more {
		for i, x := range values {
			out[i] = presentOrUnknown(bit(x >= y)^o.less, bit(x > lowest))
		}
		return
	}
	for i, x := range values {
		out[i] = presentOrUnknown(bit(x > y)^o.less, bit(x > lowest))
	}
}

func presentOrUnknown(truth, present table.Truth) table.Truth {
	return truth&present + table.Unknown - 2*present
}
