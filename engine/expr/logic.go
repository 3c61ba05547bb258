package expr

import (
	"cmp"
	"slices"

	"github.com/google/cel-go/common/operators"

	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

var logic = []function{
	{
		name: "&&", symbol: operators.LogicalAnd,
		forms: []form{conjunction},
	},
	{
		name: "||", symbol: operators.LogicalOr,
		forms: []form{{params: takes(truth, truth), result: truth, control: either, prepare: flatten}},
	},
	{
		name: "!", symbol: operators.LogicalNot, usage: "!(condition), as in !(x == null)",
		forms: []form{{params: takes(truth), result: truth, run: func(c call) table.Column { return negate(c.args[0].(table.Bools)) }}},
	},
	{
		name: "?:", symbol: operators.Conditional,
		forms: []form{{params: takes(truth, some, some), result: some, control: choose}},
	},
	{
		name: "coalesce", usage: "coalesce(a, b, …)", doc: "The first that is not missing.", example: `coalesce(null, 2) == 2`,
		forms: variadic(form{params: takes(some, some), result: some, control: coalesce}),
	},
}

// flatten makes one list of a chain of && or ||, the cheapest first.
func flatten(n *Node) *Fault {
	var parts []*Node
	for _, arg := range n.Args {
		if arg.Is(n.Name) {
			parts = append(parts, arg.Args...)
		} else {
			parts = append(parts, arg)
		}
	}
	slices.SortStableFunc(parts, func(a, b *Node) int { return cmp.Compare(a.expense(), b.expense()) })
	n.Args = parts
	return nil
}

// The expense of a part of a condition.
const (
	free = iota
	cheap
	dear
	remote
)

func (n *Node) expense() int {
	switch {
	case n.OnDemand:
		return remote
	case n.Shared():
		return free
	case n.costly:
		return dear
	default:
		return cheap
	}
}

var conjunction = form{params: takes(truth, truth), result: truth, control: every, prepare: flatten}

func allOf(parts []*Node) *Node {
	if len(parts) == 1 {
		return parts[0]
	}
	return (&Node{Kind: Call, Name: "&&", Type: truth, Args: parts, form: &conjunction}).inherit()
}

func every(m *Machine, n *Node, at rows) table.Column { return m.connect(n.Args, at, table.False) }

func either(m *Machine, n *Node, at rows) table.Column { return m.connect(n.Args, at, table.True) }

// connect is three-valued && when False is decisive, and || when True is.
// A part that is not cheap sees only the rows still undecided.
func (m *Machine) connect(parts []*Node, at rows, decisive table.Truth) table.Bools {
	out := slices.Clone(m.full(parts[0], at).(table.Bools))
	for _, part := range parts[1:] {
		held := m.held
		if part.expense() <= cheap {
			combine(out, m.full(part, at).(table.Bools), decisive)
		} else if open := table.All(len(out)).Where(negate(equalTo(out, decisive))); open.Len() > 0 {
			values := table.Bools(xslices.Repeat(decisive, len(out)))
			positions := open.Rows()
			for i, value := range m.full(part, at.narrow(open)).(table.Bools) {
				values[positions[i]] = value
			}
			combine(out, values, decisive)
		}
		m.held = held
	}
	return out
}

func combine(out, values table.Bools, decisive table.Truth) {
	parallel.Split(len(out), func(from, to int) { out[from:to].Connect(values[from:to], decisive) })
}

func negate(values table.Bools) table.Bools {
	out := make(table.Bools, len(values))
	parallel.Split(len(values), func(from, to int) { out[from:to].Negate(values[from:to]) })
	return out
}

func choose(m *Machine, n *Node, at rows) table.Column {
	yes := equalTo(m.full(n.Args[0], at).(table.Bools), table.True)
	all := table.All(len(yes))
	chosen := all.Marked(yes.Marks(), m.scratch)
	return m.interleave(yes, m.eval(n.Args[1], at.narrow(chosen)), m.eval(n.Args[2], at.narrow(all.Marked(negate(yes).Marks(), m.scratch))))
}

func coalesce(m *Machine, n *Node, at rows) table.Column {
	out := m.full(n.Args[0], at)
	for _, arg := range n.Args[1:] {
		absent := Absence(out)
		all := table.All(len(absent))
		out = m.interleave(absent, m.eval(arg, at.narrow(all.Where(absent))), m.Select(out, all.Where(negate(absent))))
	}
	return out
}

// interleave takes the next value of a where first is true, and of b elsewhere.
func (m *Machine) interleave(first table.Bools, a, b table.Column) table.Column {
	positions := m.scratch.Rows.Dirty(len(first))
	next := [2]int32{int32(a.Len()), 0}
	stride := [2]int32{int32(-mask(b.Len())), int32(-mask(a.Len()))}
	for i, side := range first {
		positions[i] = next[side&1]
		next[side&1] += stride[side&1]
	}
	return m.Take(m.Concat(a, b), positions)
}

// Concat is table.Concat within the budget.
func (m *Machine) Concat(columns ...table.Column) table.Column {
	cells := 0
	for _, column := range columns {
		cells += Cells(column)
		if texts, ok := column.(table.Texts); ok {
			m.Spend(16 * min(len(texts.Words), texts.Len()))
		}
	}
	m.CheckMemory(cells)
	m.Spend(overhead + cells)
	return table.Concat(columns...)
}
