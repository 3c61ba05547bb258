package query

import (
	"graft/engine/expr"
	"graft/engine/table"
)

// Fields that no expression can name.
const (
	tieField  = "#tie"  // what ties fall back to: the order of ids, or of group keys
	slotField = "#slot" // a group's place among its totals
)

// relation is a query's rows. It holds no values: a field is worked out for the rows it is asked of.
type relation struct {
	column func(name string, rows table.Selection) table.Column
	// picked is the rows, among those that column knows. Filtering and sorting change only this.
	picked table.Selection
	totals *totals // when the rows are groups
}

func (rel *relation) len() int { return rel.picked.Len() }

// Column gives a field of the rows at some positions.
func (rel *relation) Column(name string, positions table.Selection) table.Column {
	return rel.column(name, rel.picked.Narrow(positions))
}

func (rel *relation) whole(name string) table.Column { return rel.column(name, rel.picked) }

// unpicked is a relation's fields over all the rows they know.
type unpicked func(name string, rows table.Selection) table.Column

func (u unpicked) Column(name string, rows table.Selection) table.Column { return u(name, rows) }

func (r *Run) eval(e *Expr, rel *relation) table.Column {
	return r.machine.Eval(e.node, unpicked(rel.column), rel.picked)
}

func (r *Run) evalAll(exprs []*Expr, rel *relation) []table.Column {
	columns, cells := make([]table.Column, len(exprs)), 0
	for i, e := range exprs {
		columns[i] = r.eval(e, rel)
		cells += expr.Cells(columns[i])
		r.machine.CheckMemory(cells)
	}
	return columns
}

// take picks rows by position. A position may repeat.
func (r *Run) take(in *relation, positions table.Selection) *relation {
	if positions.IsAll() {
		return in
	}
	return r.repick(in, in.picked.Narrow(positions))
}

func (r *Run) where(in *relation, parts []*expr.Node) *relation {
	return r.repick(in, r.machine.Filter(parts, unpicked(in.column), in.picked))
}

func (r *Run) repick(in *relation, picked table.Selection) *relation {
	if !picked.Same(in.picked) {
		r.machine.Keep(picked.Len() / 2) // a row number takes half the room of a value
	}
	return &relation{column: in.column, picked: picked, totals: in.totals}
}

// with adds a field. values gets positions among these rows.
func (rel *relation) with(name string, values func(table.Selection) table.Column) *relation {
	return &relation{picked: table.All(rel.len()), totals: rel.totals, column: func(wanted string, rows table.Selection) table.Column {
		if wanted == name {
			return values(rows)
		}
		return rel.Column(wanted, rows)
	}}
}

// attach adds a field whose values are at hand.
func (r *Run) attach(in *relation, name string, column table.Column) *relation {
	r.machine.Keep(expr.Cells(column))
	return in.with(name, func(rows table.Selection) table.Column { return r.machine.Select(column, rows) })
}

// attachLater adds a field that can only be worked out for all rows at once, if it is ever read.
func (r *Run) attachLater(in *relation, name string, compute func() table.Column) *relation {
	var column memo[table.Column]
	return in.with(name, func(rows table.Selection) table.Column {
		return r.machine.Select(column.get(r, func() table.Column {
			values := compute()
			r.machine.Keep(expr.Cells(values))
			return values
		}), rows)
	})
}

// materialised makes rows of columns at hand. Ties fall back to their order.
func (r *Run) materialised(n int, columns map[string]table.Column) *relation {
	return &relation{picked: table.All(n), column: func(name string, rows table.Selection) table.Column {
		if name == tieField {
			return numbered(rows)
		}
		return r.machine.Select(columns[name], rows)
	}}
}

// remembering keeps a field's values for the rows last asked of it, as memory allows,
// so that a field which is read twice is worked out once.
func (r *Run) remembering(values func(table.Selection) table.Column) func(table.Selection) table.Column {
	var (
		last   memo[table.Column]
		ofRows table.Selection
		room   int
	)
	return func(rows table.Selection) table.Column {
		if last.done && ofRows.Same(rows) {
			return last.get(r, nil)
		}
		if last.done && ofRows.IsAll() && !last.unread && last.doubts.sentences == 0 {
			r.doubts = r.doubts.with(last.doubts)
			return r.machine.Select(last.value, rows)
		}
		var fresh memo[table.Column]
		column := fresh.get(r, func() table.Column { return values(rows) })
		if size := expr.Cells(column) + rows.Len()/2; size <= room || r.machine.TryKeep(size-room) {
			last, ofRows, room = fresh, rows, max(room, size)
		}
		return column
	}
}

// memo is a result worked out once. Using it again counts as touching the unread cells that it touched, and raises its doubts.
type memo[T any] struct {
	value  T
	done   bool
	unread bool
	doubts doubts
}

func (m *memo[T]) get(r *Run, compute func() T) T {
	if !m.done {
		before, outer := r.unread, r.doubts
		r.doubts = doubts{}
		m.value = compute()
		m.done, m.unread, m.doubts, r.doubts = true, r.unread != before, r.doubts, outer
	} else if m.unread {
		r.unread++
	}
	r.doubts = r.doubts.with(m.doubts)
	return m.value
}
