package expr

import (
	"context"
	"time"

	"graft/engine/table"
)

// Frame is the rows that an expression runs on.
type Frame interface {
	// Column gives a field of the selected rows.
	Column(name string, rows table.Selection) table.Column
}

// Data is what an expression reads beyond its own row.
type Data interface {
	// Shared gives a name that has one value for all rows, as a column of one row.
	Shared(name string) table.Column
	// Member gives a field of each record.
	Member(refs table.Refs, field string) table.Column
	// Was gives a field of each record, at one time for all or at a time for each.
	Was(refs table.Refs, field string, times table.Times) table.Column
	// Count is the number of an entity's records, if they are stored.
	Count(entity string) (count int, stored bool)
	// Names gives what each record is shown as.
	Names(refs table.Refs) table.Texts
	// Order gives what each record sorts by.
	Order(refs table.Refs) table.Column
	// Ranks is table.Snapshot.Ranks.
	Ranks(texts table.Texts, rank func() []int32) []int32
}

// Machine evaluates the expressions of one view, within one budget. It serves one goroutine.
// Its methods fail by Abort, so they are called under Guard.
type Machine struct {
	Calendar Calendar
	// Clock, if set, is told of each use of now.
	Clock *Clock
	budget
	data    Data
	locale  string
	scratch *table.Scratch
	unread  unreadTexts
}

// NewMachine starts a budget. The locale, in BCP 47, decides how text sorts.
func NewMachine(ctx context.Context, data Data, scratch *table.Scratch, zone *time.Location, locale string) *Machine {
	return &Machine{Calendar: Calendar{Zone: zone}, budget: budget{ctx: ctx}, data: data, locale: locale, scratch: scratch, unread: unreadTexts{}}
}

// rows is where an expression is being evaluated: some rows of a frame, and the loops' items beside each.
type rows struct {
	frame     Frame
	selection table.Selection
	items     []binding
}

type binding struct {
	name      string
	values    table.Column
	selection table.Selection
}

func (at rows) count() int { return at.selection.Len() }

func (at rows) narrow(positions table.Selection) rows {
	out := rows{frame: at.frame, selection: at.selection.Narrow(positions)}
	for _, item := range at.items {
		item.selection = item.selection.Narrow(positions)
		out.items = append(out.items, item)
	}
	return out
}

// Eval gives an expression's value for each selected row.
func (m *Machine) Eval(n *Node, frame Frame, selection table.Selection) table.Column {
	defer m.leave(m.enter())
	return m.full(n, rows{frame: frame, selection: selection})
}

// full evaluates a node to one value for each row.
func (m *Machine) full(n *Node, at rows) table.Column {
	return m.Stretch(m.eval(n, at), at.count())
}

// Stretch repeats a column of one row n times. A column of n rows stays as it is.
func (m *Machine) Stretch(column table.Column, n int) table.Column {
	if column.Len() == n {
		return column
	}
	return m.Take(column, make([]int32, n))
}

// Take is table.Take within the budget.
func (m *Machine) Take(column table.Column, positions []int32) table.Column {
	m.Spend(overhead + len(positions))
	switch c := column.(type) {
	case table.Lists:
		m.SpendItems(c.Count(positions))
	case table.Maps:
		m.SpendItems(c.Keys.Count(positions))
	}
	return m.scratch.Take(column, positions)
}

// Select gives the selected rows of a column, within the budget.
func (m *Machine) Select(column table.Column, selection table.Selection) table.Column {
	if selection.IsAll() {
		return column
	}
	return m.Take(column, selection.Rows())
}

// eval evaluates a node. A shared one gives a single row.
func (m *Machine) eval(n *Node, at rows) table.Column {
	if n.Shared() {
		at = rows{selection: table.All(1)}
	}
	m.Spend(overhead)
	held := m.held
	column := m.evalKind(n, at)
	m.held = held
	m.hold(Cells(column))
	return column
}

func (m *Machine) evalKind(n *Node, at rows) table.Column {
	switch n.Kind {
	case Literal:
		return n.Value
	case Name:
		if n.Shared() {
			m.Clock.noteName(n)
			return m.data.Shared(n.Name)
		}
		return at.frame.Column(n.Name, at.selection)
	case Member:
		return m.data.Member(m.eval(n.Args[0], at).(table.Refs), n.Name)
	case Variable:
		i := len(at.items) - 1
		for at.items[i].name != n.Name {
			i--
		}
		return m.Select(at.items[i].values, at.items[i].selection)
	default:
		return m.evalCall(n, at)
	}
}

func (m *Machine) evalCall(n *Node, at rows) table.Column {
	if n.form.control == nil {
		return n.form.run(m.called(n, at))
	}
	m.Spend(at.count() * max(n.form.cost, 1))
	return n.form.control(m, n, at)
}

// called charges a kernel's work and evaluates its arguments.
func (m *Machine) called(n *Node, at rows) call {
	m.Spend(at.count() * max(n.form.cost, 1))
	args := make([]table.Column, len(n.Args))
	for i, arg := range n.Args {
		args[i] = m.eval(arg, at)
	}
	m.Clock.noteCall(n, args)
	return call{Machine: m, node: n, args: args, n: at.count()}
}

// Cells is the number of values that a column holds.
func Cells(column table.Column) int {
	switch c := column.(type) {
	case table.Lists:
		return c.Len() + c.Items.Len()
	case table.Maps:
		return c.Len() + c.Values.Len()
	default:
		return column.Len()
	}
}
