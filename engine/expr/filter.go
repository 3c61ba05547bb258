package expr

import (
	"math"
	"math/bits"

	"graft/blueprint"
	"graft/engine/table"
)

// Filter keeps the selected rows of which every part is true. Each part sees only the rows left by those before it.
func (m *Machine) Filter(parts []*Node, frame Frame, selection table.Selection) table.Selection {
	for len(parts) > 0 {
		together := 1
		switch {
		case parts[0].OnDemand: // a row that is still unread must reach the later parts too, or each would need a pass of its own
			parts = []*Node{allOf(parts)}
		case selection.IsAll(): // whole columns are read in place, which is quicker than picking rows from them
			for together < len(parts) && parts[together].expense() <= cheap {
				together++
			}
		}
		selection, parts = m.sift(parts[:together], rows{frame: frame, selection: selection}), parts[together:]
	}
	return selection
}

func (m *Machine) sift(parts []*Node, at rows) table.Selection {
	defer m.leave(m.enter())
	marks, held := table.MarkAll(at.count()), m.held
	for _, part := range parts {
		marks.Keep(m.test(part, at))
		m.held = held
	}
	return at.selection.Marked(marks, m.scratch)
}

// test finds where a condition is true. A comparison with one value for all rows needs no column of truths for that.
func (m *Machine) test(n *Node, at rows) table.Test {
	if n.Kind != Call || n.form.test == nil || n.Shared() || !n.Args[1].Shared() {
		return m.full(n, at).(table.Bools).IsTrue
	}
	if days := n.Args[0]; days.Is("convert") && days.Type.Kind == blueprint.KindDate {
		m.Spend(at.count())
		times, day := m.eval(days.Args[0], at).(table.Times), m.eval(n.Args[1], at).(table.Dates)
		if test := m.Calendar.dayTest(times, n.Name, day[0]); test != nil {
			return test
		}
		return n.form.test(m.Calendar.Days(times, m.scratch), day)
	}
	c := m.called(n, at)
	if test := n.form.test(c.args[0], c.args[1]); test != nil {
		return test
	}
	return n.form.run(c).(table.Bools).IsTrue
}

// dayTest compares the days of times with one day, without working those days out. It is nil where that would not be exact.
func (c Calendar) dayTest(times table.Times, operator string, day int32) table.Test {
	if day == table.NoDate || !c.keepsOrder(day, day+1) {
		return nil
	}
	first, end := c.Start(firstDay+1)-secondsPerDay, c.Start(lastDay)+secondsPerDay
	switch operator {
	case "<":
		end = c.Start(day)
	case "<=":
		end = c.Start(day + 1)
	case ">":
		first = c.Start(day + 1)
	case ">=":
		first = c.Start(day)
	default:
		return nil
	}
	return spanTest(times, first, uint64(end-first), true)
}

// equalityTest passes the values that are the same as the other, or those that are not. It is nil for types that it does not serve.
func equalityTest(values, other table.Column, same bool) table.Test {
	switch v := values.(type) {
	case table.Times:
		return spanTest(v, other.(table.Times)[0], 1, same)
	case table.Dates:
		return spanTest(v, other.(table.Dates)[0], 1, same)
	case table.Refs:
		return spanTest(v.Rows, other.(table.Refs).Rows[0], 1, same)
	default:
		return nil
	}
}

// orderingTest passes the values whose outcome against the other is true. It is nil for types that it does not serve.
func orderingTest(values, other table.Column, o outcomes) table.Test {
	switch v := values.(type) {
	case table.Numbers:
		return numberTest(v, other.(table.Numbers)[0], o)
	case table.Times:
		return momentTest(v, other.(table.Times)[0], table.NoTime, o)
	case table.Dates:
		return momentTest(v, other.(table.Dates)[0], table.NoDate, o)
	default:
		return nil
	}
}

// momentTest takes missing to be the lowest integer, so that one less is the highest.
func momentTest[S ~[]T, T int32 | int64](values S, y, missing T, o outcomes) table.Test {
	if y == missing {
		return func(int) uint64 { return 0 }
	}
	step := T(table.True - o.same)
	first, last := missing+1, y-step
	if o.more == table.True {
		first, last = y+step, missing-1
	}
	return spanTest(values, first, uint64(int64(last)-int64(first)+1), true)
}

// spanTest passes the values that are among count integers from first on, or those that are not.
func spanTest[S ~[]T, T int32 | int64](values S, first T, count uint64, among bool) table.Test {
	flip := direction(!among)
	return func(row int) uint64 { return inSpan(table.Window(values, row), int64(first), count) ^ flip }
}

func inSpan[T int32 | int64](values *[table.MarksPerWord]T, first int64, count uint64) (passed uint64) {
	push := func(x T) { // the borrow of the comparison is carried into the result
		_, below := bits.Sub64(uint64(int64(x)-first), count, 0)
		passed, _ = bits.Add64(passed, passed, below)
	}
	for i := 0; i < len(values)-3; i += 4 {
		push(values[i])
		push(values[i+1])
		push(values[i+2])
		push(values[i+3])
	}
	return bits.Reverse64(passed)
}

// numberTest turns every ordering into "at least", which a missing value on either side fails.
func numberTest(values table.Numbers, y float64, o outcomes) table.Test {
	sign := 1.0
	if o.less == table.True {
		sign = -1
	}
	y *= sign
	if o.same == table.False {
		y = math.Nextafter(y, math.Inf(1))
	}
	return func(row int) uint64 { return atLeast(table.Window(values, row), sign, y) }
}

func atLeast(values *[table.MarksPerWord]float64, sign, least float64) (passed uint64) {
	for i := 0; i < len(values)-3; i += 4 {
		high := 2*bit(values[i]*sign >= least) + bit(values[i+1]*sign >= least)
		low := 2*bit(values[i+2]*sign >= least) + bit(values[i+3]*sign >= least)
		passed = passed<<4 | uint64(4*high+low)
	}
	return bits.Reverse64(passed)
}
