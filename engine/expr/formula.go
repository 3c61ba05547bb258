package expr

import (
	"graft/engine/decimal"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// block is how many rows are worked on together where no whole column is needed: few enough to stay in the processor's cache.
const block = 512

// formula is a tree of + - * / over columns. It is worked out a block at a time, so only its result takes a column.
type formula struct {
	operator    byte
	left, right *formula
	values      table.Numbers // of a leaf
	shared      bool          // the leaf holds one block of its single value
	spare       int           // blocks of scratch that it needs
}

func operation() form {
	return form{params: takes(number, number), result: number, control: evalFormula}
}

func isOperation(n *Node) bool {
	return n.Type.Kind == number.Kind && len(n.Args) == 2 && (n.Is("+") || n.Is("-") || n.Is("*") || n.Is("/"))
}

func evalFormula(m *Machine, n *Node, at rows) table.Column {
	f, out := m.formula(n, at), table.Numbers(m.scratch.Numbers.Dirty(at.count()))
	parallel.SplitCostly(len(out), 2, func(from, to int) {
		scratch := make([]float64, f.spare*min(block, to-from))
		for ; from < to; from += block {
			Finite(f.compute(out[from:min(from+block, to)], from, scratch))
		}
	})
	return out
}

func (m *Machine) formula(n *Node, at rows) *formula {
	operand := func(arg *Node) *formula {
		if isOperation(arg) && !arg.Shared() {
			m.Spend(at.count())
			return m.formula(arg, at)
		}
		values := m.eval(arg, at).(table.Numbers)
		if len(values) == 1 {
			return &formula{values: xslices.Repeat(values[0], min(block, at.count())), shared: true}
		}
		return &formula{values: values}
	}
	f := &formula{operator: n.Name[0], left: operand(n.Args[0]), right: operand(n.Args[1])}
	f.spare = max(f.left.spare, 1+f.right.spare)
	return f
}

// compute gives the values of len(out) rows, in out unless they are at hand.
// An infinity is left in, since only dividing by it could make a number of it again.
func (f *formula) compute(out []float64, from int, scratch []float64) []float64 {
	switch {
	case f.shared:
		return f.values[:len(out)]
	case f.left == nil:
		return f.values[from : from+len(out)]
	}
	a := f.left.compute(out, from, scratch)
	operate(f.operator, out, a, f.right.compute(scratch[:len(out)], from, scratch[len(out):]))
	return out
}

// operate tries the processor's own arithmetic first, which is right for whole numbers, halves and quarters.
func operate(operator byte, out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	switch operator {
	case '+':
		for i := range out {
			out[i] = corrected(a[i]+b[i], decimal.Add, a[i], b[i])
		}
	case '-':
		for i := range out {
			out[i] = corrected(a[i]-b[i], decimal.Sub, a[i], b[i])
		}
	case '*':
		for i := range out {
			out[i] = corrected(float64(a[i]*b[i]), decimal.Mul, a[i], b[i])
		}
	default:
		for i := range out {
			out[i] = corrected(a[i]/finite(b[i]), decimal.Div, a[i], b[i])
		}
	}
}

func corrected(result float64, redo func(a, b float64) float64, a, b float64) float64 {
	if decimal.MayBeOff(result) {
		return redo(a, b)
	}
	return result
}
