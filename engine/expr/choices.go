package expr

import (
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/table"
	"graft/internal/xslices"
)

// choices are the functions that test a row against a control.
var choices = []function{
	{
		name: "selected", usage: "selected(control, value)", doc: "True when the value, or any item of a list, is among those chosen, or nothing is chosen. Of a date_range, it is within.",
		example: `selected(["a", "b"], "a") && selected(null, "c")`,
		forms:   []form{{params: takes(anything, anything), result: truth, prepare: prepareSelected, control: selected}},
	},
	{
		name: "within", usage: "within(date, range)", doc: "True when the day lies in a date_range control, ends included. An end not chosen is open.",
		example: `within(now, [today, null])`,
		forms:   []form{{params: takes(date, listOf(date)), result: truth, run: within}},
	},
	{
		name: "search", usage: "search(query, value, …)", doc: "True when each word of the query occurs in some value or list, whatever the case and accents. An empty query matches all.",
		example: `search("cafe MENU", "Café", ["menus"])`,
		forms:   variadic(form{params: takes(anything, anything), result: truth, cost: 4, prepare: prepareSearch, control: search}),
	},
}

func prepareSelected(n *Node) *Fault {
	if second := n.Args[1]; !n.Args[0].Shared() && second.Kind == Name && strings.HasPrefix(second.Name, "controls.") { // written the other way round
		slices.Reverse(n.Args)
	}
	item, ok := commonOf(n.Args, func(i int) blueprint.Type { return ItemOf(n.Args[i].Type) }, date)
	if !ok || !isSingle(item) {
		return misfit
	}
	for i, arg := range n.Args {
		n.Args[i] = converted(arg, withItem(arg.Type, item))
	}
	return nil
}

// rangeTest recognises selected or in on a date range. They mean within: as a plain list, the range would hold only its ends.
func rangeTest(f *function, args []*Node) (day, ends *Node, ok bool) {
	at := slices.IndexFunc(args, func(arg *Node) bool { return arg.isRange })
	if at < 0 || f.name != "selected" && f.name != "in" {
		return nil, nil, false
	}
	return args[1-at], args[at], true
}

func selected(m *Machine, n *Node, at rows) table.Column {
	chosen := m.choicesOf(m.eval(n.Args[0], at))
	if chosen.Items.Len() == 0 {
		return table.Bools(xslices.Repeat(table.True, at.count()))
	}
	var out table.Bools
	values := m.full(n.Args[1], at)
	if lists, ok := values.(table.Lists); ok {
		out = m.overlap(lists, chosen)
	} else {
		out = m.among(at.count(), values, chosen)
	}
	for row := range chosen.Len() {
		if chosen.Size(row) == 0 {
			out[row] = table.True
		}
	}
	return out
}

// choicesOf gives what is chosen as lists. Missing, and the empty text of a cleared box, are no choice.
func (m *Machine) choicesOf(control table.Column) table.Lists {
	if lists, ok := control.(table.Lists); ok {
		lists.Absent = nil
		return lists
	}
	made := negate(Absence(control))
	if texts, ok := control.(table.Texts); ok {
		made = perWord(m, texts, table.False, func(word string) table.Truth { return table.TruthOf(word != "") })
	}
	return m.keepItems(table.Lists{Offsets: table.Sequence(control.Len() + 1), Items: control}, made)
}

// overlap says of each list whether any of its items is among those chosen.
func (m *Machine) overlap(lists, chosen table.Lists) table.Bools {
	if chosen.Len() != 1 {
		chosen = m.Take(chosen, lists.Owners()).(table.Lists)
	}
	lists.Absent = nil
	return m.countTrue(lists, m.among(lists.Items.Len(), lists.Items, chosen), func(found, _ int) bool { return found > 0 })
}

func within(c call) table.Column {
	ranges := c.args[1].(table.Lists)
	from, to := c.itemAt(ranges, table.Numbers{0}).(table.Dates), c.itemAt(ranges, table.Numbers{1}).(table.Dates)
	days, out := c.args[0].(table.Dates), make(table.Bools, c.n)
	for i := range out {
		day, first, last := days[i&mask(len(days))], from[i&mask(len(from))], to[i&mask(len(to))]
		out[i] = table.TruthOf(day >= first && (last == table.NoDate || day <= last && day != table.NoDate))
	}
	return out
}
