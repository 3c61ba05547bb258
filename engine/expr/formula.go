package expr

import "graft/engine/table"

// block is how many rows are worked on together where no whole column is needed: few enough to stay in the processor's cache.
const block = 512

// formula is a tree of + - * / over columns. It is worked out a block at a time, so only its result takes a column.
type formula struct {
	operator    byte
	left, right *formula
	values      table.Numbers // of a leaf
	spare       int           // blocks of scratch that it needs
}

func operation() form {
	return form{params: takes(number, number), result: number, control: evalFormula}
}

func isOperation(n *Node) bool {
	return n.Type.Kind == number.Kind && len(n.Args) == 2 && (n.Is("+") || n.Is("-") || n.Is("*") || n.Is("/"))
}

func evalFormula(m *Machine, n *Node, at rows) table.Column {
	f, out := m.formula(n, at), make(table.Numbers, at.count())
	table.SplitCostly(len(out), 2, func(from, to int) {
		scratch := make([]float64, f.spare*min(block, to-from))
		for ; from < to; from += block {
			f.compute(out[from:min(from+block, to)], from, scratch)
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
		return &formula{values: m.eval(arg, at).(table.Numbers)}
	}
	f := &formula{operator: n.Name[0], left: operand(n.Args[0]), right: operand(n.Args[1])}
	f.spare = max(f.left.spare, 1+f.right.spare)
	return f
}

// compute gives the values of len(out) rows, in out unless they are at hand.
func (f *formula) compute(out []float64, from int, scratch []float64) []float64 {
	if f.left == nil && len(f.values) != 1 {
		return f.values[from : from+len(out)]
	}
	if f.left == nil {
		for i := range out {
			out[i] = f.values[0]
		}
		return out
	}
	a := f.left.compute(out, from, scratch)
	operate(f.operator, out, a, f.right.compute(scratch[:len(out)], from, scratch[len(out):]))
	return out
}

func operate(operator byte, out, a, b []float64) {
	a, b = a[:len(out)], b[:len(out)]
	switch operator {
	case '+':
		for i := range out {
			out[i] = finite(a[i] + b[i])
		}
	case '-':
		for i := range out {
			out[i] = finite(a[i] - b[i])
		}
	case '*':
		for i := range out {
			out[i] = finite(float64(a[i] * b[i])) // the conversion forbids a fused multiply-add, which only some processors have
		}
	default:
		for i := range out {
			out[i] = finite(a[i] / b[i])
		}
	}
}
