package expr

import (
	"graft/blueprint"
	"graft/engine/table"
)

// IsMoment says whether a type is a time or a date.
func IsMoment(t blueprint.Type) bool {
	return t.Kind == blueprint.KindTime || t.Kind == blueprint.KindDate
}

// ItemOf is the type of a list's items, or the type itself when it is no list.
func ItemOf(t blueprint.Type) blueprint.Type {
	if t.Kind == blueprint.KindList {
		return *t.Item
	}
	return t
}

// withItem is t with another type of item, or that type when t is no list.
func withItem(t, item blueprint.Type) blueprint.Type {
	if t.Kind == blueprint.KindList {
		return listOf(item)
	}
	return item
}

func isSingle(t blueprint.Type) bool {
	return t.Kind != blueprint.KindList && t.Kind != blueprint.KindMap
}

// Ordered says whether values of a type can be compared with <.
func Ordered(t blueprint.Type) bool {
	return IsMoment(t) || t.Kind == blueprint.KindNumber || t.Kind == blueprint.KindText
}

// Common finds the type that can hold values of both. A time and a date meet as mixed, which is one of the two.
func Common(a, b, mixed blueprint.Type) (blueprint.Type, bool) {
	switch {
	case a.Kind == blueprint.KindList && b.Kind == blueprint.KindList:
		item, ok := Common(*a.Item, *b.Item, mixed)
		return listOf(item), ok
	case a.Kind == blueprint.KindDate && b.Kind == blueprint.KindDate && a.Unit != b.Unit:
		return date, true
	case IsMoment(a) && IsMoment(b) && a.Kind != b.Kind:
		return mixed, true
	default:
		return a, a.Kind == b.Kind && a.Entity == b.Entity
	}
}

// commonOf finds the type of nodes that must agree. Untyped literals follow the others.
func commonOf(nodes []*Node, typeOf func(i int) blueprint.Type, mixed blueprint.Type) (blueprint.Type, bool) {
	common, found := typeOf(0), false
	for i, node := range nodes {
		if node.untyped {
			continue
		}
		if !found {
			common, found = typeOf(i), true
		}
		var ok bool
		common, ok = Common(common, typeOf(i), mixed)
		if !ok {
			return common, false
		}
	}
	return common, true
}

// converted gives a node of type to, or nil if it cannot be had.
func converted(n *Node, to blueprint.Type) *Node {
	if n.untyped && table.IsMissing(n.Value, 0) {
		return null(to)
	}
	if n.untyped && to.Kind == blueprint.KindList {
		return emptyList(to)
	}
	if _, ok := Common(n.Type, to, to); !ok {
		return nil
	}
	if ItemOf(n.Type).Kind == ItemOf(to).Kind {
		return n
	}
	return (&Node{Kind: Call, Name: "convert", Type: to, Args: []*Node{n}, form: conversion}).inherit()
}

var conversion = &form{run: func(c call) table.Column { return c.Convert(c.args[0], c.node.Type) }}

// Convert turns times into their days, or days into their first instants, as the type asks.
func (m *Machine) Convert(column table.Column, to blueprint.Type) table.Column {
	switch values := column.(type) {
	case table.Lists:
		values.Items = m.Convert(values.Items, *to.Item)
		return values
	case table.Times:
		if to.Kind == blueprint.KindDate {
			return m.Calendar.Days(values, m.scratch)
		}
	case table.Dates:
		if to.Kind == blueprint.KindTime {
			m.Spend(8 * len(values))
			return table.Times(each(values, m.Calendar.Start))
		}
	}
	return column
}

func null(t blueprint.Type) *Node {
	n := literal(t, table.Missing(t, 1))
	n.untyped = true
	return n
}

func emptyList(t blueprint.Type) *Node {
	n := literal(t, table.Lists{Offsets: []int32{0, 0}, Items: table.Empty(*t.Item)})
	n.untyped = true
	return n
}

// IsNull says whether the node is the literal null.
func (n *Node) IsNull() bool { return n.untyped && table.IsMissing(n.Value, 0) }
