package expr

import (
	"slices"
	"unicode/utf8"

	"github.com/google/cel-go/common/operators"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

var listFunctions = []function{
	{
		name: "in", symbol: operators.In, usage: "x in list", doc: "Whether a list holds a value, or a map a key.", example: `"a" in ["a", "b"]`,
		forms: []form{
			{params: takes(some, listOf(some)), result: truth, run: func(c call) table.Column { return c.among(c.n, c.args[0], c.args[1].(table.Lists)) }},
			{params: takes(text, blueprint.Map), result: truth, run: func(c call) table.Column { return c.among(c.n, c.args[0], c.args[1].(table.Maps).Keys) }},
		},
	},
	{
		name: "[]", symbol: operators.Index, usage: `list[i], map.key or map["a key"]`, doc: "An item, counted from 0, or a key's text; missing if there is none.",
		example: `["a", "b"][1] == "b" && ["a"][5] == null`,
		forms: []form{
			{params: takes(listOf(some), number), result: some, run: func(c call) table.Column { return c.itemAt(c.args[0].(table.Lists), c.args[1].(table.Numbers)) }},
			{params: takes(blueprint.Map, text), result: text, cost: 2, run: valueOfKey},
		},
	},
	{
		name: "size", usage: "size(x)", doc: "The items in a list, or the characters in a text.", example: `size([4, 5]) == 2`,
		forms: []form{
			{params: takes(text), result: number, run: func(c call) table.Column {
				return table.Numbers(perWord(c.Machine, c.args[0].(table.Texts), nan, func(word string) float64 { return float64(utf8.RuneCountInString(word)) }))
			}},
			{params: takes(listOf(some)), result: number, run: func(c call) table.Column { return sizes(c.args[0].(table.Lists)) }},
			{params: takes(blueprint.Map), result: number, run: func(c call) table.Column { return sizes(c.args[0].(table.Maps).Keys) }},
		},
	},
	{name: "sum", usage: "sum(list)", doc: "Adds numbers; 0 of none.", example: `[1, null, 2].sum() == 3`, forms: []form{reducing("sum", number)}},
	{name: "avg", usage: "avg(list)", doc: "The mean; missing of none.", example: `[1, 2].avg() == 1.5`, forms: []form{reducing("avg", number)}},
	{name: "min", usage: "min(list)", doc: "The smallest or earliest item.", example: `[3, 1].min() == 1`, forms: append(extreme("min"), reducing("min", some))},
	{name: "max", usage: "max(list)", doc: "The largest or latest item.", example: `[3, 1].max() == 3`, forms: append(extreme("max"), reducing("max", some))},
	{
		name: "first", usage: "first(list)", doc: "The first item, or missing.", example: `[3, 1].first() == 3`,
		forms: []form{{params: takes(listOf(some)), result: some, run: func(c call) table.Column { return c.itemAt(c.args[0].(table.Lists), table.Numbers{0}) }}},
	},
	{
		name: "last", usage: "last(list)", doc: "The last item, or missing.", example: `[3, 1].last() == 1`,
		forms: []form{{params: takes(listOf(some)), result: some, run: func(c call) table.Column { return c.itemAt(c.args[0].(table.Lists), table.Numbers{-1}) }}},
	},
	{
		name: "distinct", usage: "distinct(list)", doc: "Without repeats.", example: `[1, 1, 2].distinct() == [1, 2]`,
		forms: []form{{params: takes(listOf(some)), result: listOf(some), run: func(c call) table.Column { return c.Distinct(c.args[0].(table.Lists)) }}},
	},
	{
		name: "sort", usage: "sort(list)", doc: "In order.", example: `[2, 1].sort() == [1, 2]`,
		forms: []form{{params: takes(listOf(some)), result: listOf(some), run: func(c call) table.Column {
			return c.sortItems(c.args[0].(table.Lists), c.args[0].(table.Lists).Items)
		}}},
	},
	{
		name: "reverse", usage: "reverse(list)", doc: "Back to front.", example: `[1, 2].reverse() == [2, 1]`,
		forms: []form{{params: takes(listOf(some)), result: listOf(some), run: reverse}},
	},
	{
		name: "join", usage: "join(list, separator?)", doc: `The items as one text, by default with ", ".`, example: `[1, 2].join("+") == "1+2"`,
		forms: []form{
			{params: takes(listOf(some)), result: text, run: func(c call) table.Column { return c.Text(c.args[0]) }},
			{params: takes(listOf(some), text), result: text, run: func(c call) table.Column {
				return c.joined(c.Stretch(c.args[0], c.n).(table.Lists), c.args[1])
			}},
		},
	},
	{
		name: "keys", usage: "keys(map)", doc: "The list of a map's keys.", example: `keys(null) == null`,
		forms: []form{{params: takes(blueprint.Map), result: listOf(text), run: func(c call) table.Column { return c.args[0].(table.Maps).Keys }}},
	},
}

func reducing(op string, item blueprint.Type) form {
	return form{params: takes(listOf(item)), result: item, prepare: needs(orderedItems), run: func(c call) table.Column {
		return c.reduceLists(op, c.args[0].(table.Lists))
	}}
}

func (m *Machine) reduceLists(op string, lists table.Lists) table.Column {
	if op == "sum" {
		return markAbsent(m.sumLists(lists), lists, nan)
	}
	return m.Reduce(op, lists.Items, m.scratch.Owners(lists), lists.Len()) // missing where there are no items
}

// sumLists works on ranges of rows side by side, as their items lie apart.
func (m *Machine) sumLists(lists table.Lists) table.Numbers {
	m.Spend(lists.Items.Len() + lists.Len())
	sums, items, owners := m.scratch.Numbers.Dirty(lists.Len()), lists.Items.(table.Numbers), m.scratch.Owners(lists)
	if len(sums) == 0 {
		return sums
	}
	parallel.Split(len(sums), func(from, to int) {
		var room [block]decimal.Sum
		for ; from < to; from += block {
			part := room[:min(block, to-from)]
			first, end := lists.Offsets[from], lists.Offsets[from+len(part)]
			clear(part)
			addInto(part, items[first:end], owners[first:end], int32(from))
			for i := range part {
				sums[from+i] = finite(part[i].Value())
			}
		}
	})
	return sums
}

// markAbsent makes the result missing wherever the list is.
func markAbsent[S ~[]T, T any](results S, lists table.Lists, missing T) S {
	for row, absent := range lists.Absent {
		if absent {
			results[row] = missing
		}
	}
	return results
}

func sizes(lists table.Lists) table.Numbers {
	out := make(table.Numbers, lists.Len())
	for row := range out {
		out[row] = float64(lists.Size(row))
	}
	return markAbsent(out, lists, nan)
}

// Distinct drops the repeats within each list.
func (m *Machine) Distinct(lists table.Lists) table.Lists {
	groups := m.Group(lists.Items.Len(), lists.Items)
	lastOwner, first := xslices.Repeat(table.NoRow, len(groups.First)), make(table.Bools, len(groups.Of))
	for item, owner := range lists.Owners() {
		first[item] = bit(lastOwner[groups.Of[item]] != owner)
		lastOwner[groups.Of[item]] = owner
	}
	return m.keepItems(lists, first)
}

func reverse(c call) table.Column {
	lists := c.args[0].(table.Lists)
	positions := table.Sequence(lists.Items.Len())
	for row := range lists.Len() {
		slices.Reverse(positions[lists.Offsets[row]:lists.Offsets[row+1]])
	}
	lists.Items = c.Take(lists.Items, positions)
	return lists
}

// loops are the functions written list.name(x, body). Their parameters are the item and the body.
var loops = []function{
	{
		name: "filter", loop: true, usage: "list.filter(x, condition)", doc: "The items of which it is true.", example: `[1, 2].filter(x, x > 1) == [2]`,
		forms: looping(truth, listOf(some), func(m *Machine, lists table.Lists, body table.Column) table.Column {
			return m.keepItems(lists, body.(table.Bools))
		}),
	},
	{
		name: "map", loop: true, usage: "list.map(x, value)", doc: "The value of each item.", example: `[1, 2].map(x, x * 2).sum() == 6`,
		forms: looping(other, listOf(other), func(_ *Machine, lists table.Lists, body table.Column) table.Column {
			lists.Items = body
			return lists
		}),
	},
	{
		name: "exists", loop: true, usage: "list.exists(x, condition)", doc: "Whether it is true of some item.", example: `[1, 2].exists(x, x == 2)`,
		forms: quantifier(func(found, _ int) bool { return found > 0 }),
	},
	{
		name: "all", loop: true, usage: "list.all(x, condition)", doc: "Whether it is true of every item; true of an empty list.", example: `[1, 2].all(x, x < 3)`,
		forms: quantifier(func(found, size int) bool { return found == size }),
	},
	{name: "exists_one", loop: true, usage: "list.exists_one(x, condition)", forms: quantifier(func(found, _ int) bool { return found == 1 })},
	{
		name: "sortBy", loop: true, usage: "list.sortBy(x, value)", doc: "In order of a value; add .last() for the newest.", example: `[1, 2].sortBy(x, -x) == [2, 1]`,
		forms: looping(other, listOf(some), func(m *Machine, lists table.Lists, body table.Column) table.Column { return m.sortItems(lists, body) }),
	},
}

func quantifier(judge func(found, size int) bool) []form {
	return looping(truth, truth, func(m *Machine, lists table.Lists, body table.Column) table.Column {
		return m.countTrue(lists, body.(table.Bools), judge)
	})
}

// looping evaluates the body once, over the items of all the rows' lists together.
func looping(body, result blueprint.Type, finish func(m *Machine, lists table.Lists, body table.Column) table.Column) []form {
	return []form{{params: takes(some, body), result: result, cost: 2, control: func(m *Machine, n *Node, at rows) table.Column {
		lists := m.full(n.Args[0], at).(table.Lists)
		count := lists.Items.Len()
		m.Spend(count * (1 + len(at.items)))
		inner := rows{selection: table.All(count)}
		if n.Args[1].level < n.depth { // the body reads the row, or an outer loop's item
			m.hold(count * (1 + len(at.items)) / 2)
			inner = at.narrow(table.Only(m.scratch.Owners(lists)))
		}
		inner.items = append(slices.Clip(inner.items), binding{name: n.variable, values: lists.Items, selection: table.All(count)})
		return finish(m, lists, m.full(n.Args[1], inner))
	}}}
}
