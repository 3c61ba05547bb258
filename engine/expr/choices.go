package expr

import (
	"bytes"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/table"
)

// choices are the functions that test a row against a control.
var choices = []function{
	{
		name: "selected", usage: "selected(control, value)", doc: "True when the value, or any item of a list, is among those chosen, or nothing is chosen.",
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

func selected(m *Machine, n *Node, at rows) table.Column {
	chosen := m.choicesOf(m.eval(n.Args[0], at))
	if chosen.Items.Len() == 0 {
		return table.Bools(table.Repeat(table.True, at.count()))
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
	return countTrue(lists, m.among(lists.Items.Len(), lists.Items, chosen), func(found, _ int) bool { return found > 0 })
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

func prepareSearch(n *Node) *Fault {
	if last := len(n.Args) - 1; !n.Args[0].Shared() && n.Args[last].Shared() { // written as title.search(query)
		n.Args[0], n.Args[last] = n.Args[last], n.Args[0]
	}
	if !n.Args[0].Shared() {
		return &Fault{Message: "the query cannot come from the row", Hint: "write search(controls.ID, title), or compare two fields with contains"}
	}
	if n.Args[0].Type.Kind != blueprint.KindText {
		return misfit
	}
	return nil
}

func search(m *Machine, n *Node, at rows) table.Column {
	query := ""
	if typed := m.eval(n.Args[0], at); !table.IsMissing(typed, 0) {
		query = wordAt(typed, 0)
	}
	return m.Search(query, at.count(), len(n.Args)-1, func(i int) table.Column { return m.full(n.Args[i+1], at) })
}

// Search says of n rows whether each word of the query occurs in one of their values.
// It asks for no column when the query is empty.
func (m *Machine) Search(query string, n, columns int, column func(i int) table.Column) table.Bools {
	terms := bytes.Fields(appendFolded(nil, query))
	Limit(len(terms), MaxSearchWords, "the search has", "words", "use fewer")
	if len(terms) == 0 {
		return table.Repeat(table.True, n)
	}
	found := make([]int32, n) // a bit for each term
	for i := range columns {
		m.markTerms(found, terms, column(i))
	}
	return equalTo(found, int32(int64(1)<<len(terms)-1))
}

func (m *Machine) markTerms(found []int32, terms [][]byte, column table.Column) {
	switch values := column.(type) {
	case table.Maps:
		values.Keys.Items = values.Values
		m.markTerms(found, terms, values.Keys)
	case table.Lists:
		inItems := make([]int32, values.Items.Len())
		m.markTerms(inItems, terms, values.Items)
		for item, row := range values.Owners() {
			found[row] |= inItems[item]
		}
	default:
		codes, words := m.Text(column).InUse()
		m.Spend((len(words) + wordBytes(words)/32) * (1 + len(terms)))
		inWords := termsIn(words, terms)
		for row, code := range codes {
			if code != table.NoCode {
				found[row] |= inWords[code]
			}
		}
	}
}

func termsIn(words []string, terms [][]byte) []int32 {
	found := make([]int32, len(words))
	table.SplitCostly(len(words), 32, func(from, to int) {
		var folded []byte
		for i := from; i < to; i++ {
			folded = appendFolded(folded[:0], words[i])
			for t, term := range terms {
				if bytes.Contains(folded, term) {
					found[i] |= 1 << t
				}
			}
		}
	})
	return found
}
