package expr

import (
	"slices"

	"graft/blueprint"
	"graft/engine/table"
)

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
