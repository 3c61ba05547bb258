package expr

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"

	"graft/blueprint"
	"graft/engine/table"
)

// lower turns the checked tree into nodes, telling times from dates. It gives nil after a fault.
func (c *compilation) lower(e ast.Expr) *Node {
	var n *Node
	switch e.Kind() {
	case ast.LiteralKind:
		n = lowerLiteral(e)
	case ast.IdentKind:
		n = c.lowerName(e.AsIdent())
	case ast.SelectKind:
		n = c.lowerMember(e)
	case ast.ListKind:
		n = c.lowerList(e)
	case ast.ComprehensionKind:
		n = c.lowerLoop(e)
	default:
		n = c.lowerCall(e)
	}
	if n != nil && !isSingle(ItemOf(n.Type)) && n.Type.Kind == blueprint.KindList {
		return c.fault(e, "a list cannot hold lists", "use the expand step to give each item a row")
	}
	return n
}

func (c *compilation) lowerAll(exprs []ast.Expr) ([]*Node, bool) {
	nodes := make([]*Node, len(exprs))
	for i, e := range exprs {
		nodes[i] = c.lower(e)
	}
	return nodes, !slices.Contains(nodes, nil)
}

func lowerLiteral(e ast.Expr) *Node {
	switch value := e.AsLiteral().(type) {
	case types.Bool:
		return literal(truth, table.Bools{table.TruthOf(bool(value))})
	case types.Double:
		return literal(number, table.Numbers{finite(float64(value))})
	default:
		return textLiteral(string(value.(types.String)))
	}
}

func textLiteral(value string) *Node {
	return literal(text, table.Texts{Codes: []int32{0}, Words: []string{value}})
}

func (c *compilation) lowerUntyped(e ast.Expr) *Node {
	t := ownType(c.tree.GetType(e.ID()))
	written, dated := c.dated[e.ID()]
	if !dated {
		return null(t)
	}
	if !IsMoment(t) {
		return textLiteral(written)
	}
	if day, ok := ParseDate(written); ok {
		return literal(date, table.Dates{day})
	}
	if _, ok := (Calendar{Zone: time.UTC}).ParseTime(written); ok {
		return (&Node{Kind: Call, Name: "time", Type: instant, Args: []*Node{textLiteral(written)}, form: timeFromText}).inherit()
	}
	return c.fault(e, fmt.Sprintf("%q is not a date", written), `write "2027-03-01" or "2027-03-01 17:00"`)
}

func (c *compilation) lowerName(name string) *Node {
	for _, variable := range slices.Backward(c.loops) {
		if variable.Name == name {
			return variable
		}
	}
	if name[0] == '.' { // CEL's way to reach past a loop's variable
		name = name[1:]
	}
	symbol, _ := c.scope.Lookup(name)
	return NameOf(name, symbol)
}

// NameOf is the expression that reads one name.
func NameOf(name string, symbol Symbol) *Node {
	n := &Node{Kind: Name, Name: name, Type: symbol.Type, OnDemand: symbol.OnDemand, costly: symbol.Costly, isRange: symbol.Range, level: rowLevel}
	if symbol.Shared {
		n.level = sharedLevel
	}
	return n
}

func (c *compilation) lowerMember(e ast.Expr) *Node {
	operand, name := c.lower(e.AsSelect().Operand()), e.AsSelect().FieldName()
	if operand == nil {
		return nil
	}
	if operand.Type.Kind == blueprint.KindMap {
		index, _ := findFunction(operators.Index)
		return c.apply(e, index, &index.forms[1], []*Node{operand, textLiteral(name)})
	}
	if operand.Type.Kind == blueprint.KindRef {
		if symbol, found := c.scope.Of(operand.Type.Entity).Lookup(name); found {
			return (&Node{Kind: Member, Name: name, Type: symbol.Type, Args: []*Node{operand}, OnDemand: symbol.OnDemand, costly: symbol.Costly}).inherit()
		}
	}
	return c.fault(e, fmt.Sprintf("this has no field %q", name), "")
}

func (c *compilation) lowerList(e ast.Expr) *Node {
	items, ok := c.lowerAll(e.AsList().Elements())
	if !ok {
		return nil
	}
	if len(items) == 0 {
		return emptyList(ownType(c.tree.GetType(e.ID())))
	}
	item, ok := commonOf(items, func(i int) blueprint.Type { return items[i].Type }, instant)
	for i := range items {
		items[i] = converted(items[i], item)
	}
	if !ok || slices.Contains(items, nil) {
		return c.fault(e, "a list's items must all be of one type", "")
	}
	return (&Node{Kind: Call, Name: "list", Type: listOf(item), Args: items, form: listLiteral}).inherit()
}

func (c *compilation) lowerLoop(e ast.Expr) *Node {
	loop := e.AsComprehension()
	list := c.lower(loop.IterRange())
	if list == nil {
		return nil
	}
	if list.Type.Kind != blueprint.KindList {
		return c.fault(e, "only a list can be looped over, not "+Describe(list.Type), "keys(map) lists a map's keys")
	}
	depth := len(c.loops) + 1
	c.loops = append(c.loops, &Node{Kind: Variable, Name: loop.IterVar(), Type: *list.Type.Item, Over: list, level: depth})
	n := c.lowerCall(loop.LoopStep())
	c.loops = c.loops[:depth-1]
	if n == nil {
		return nil
	}
	n.variable, n.depth, n.Args[0] = loop.IterVar(), depth, list
	n.inherit()
	if n.Args[1].level >= depth {
		n.level = list.level
	}
	return n
}

func (c *compilation) lowerCall(e ast.Expr) *Node {
	if e.AsCall().FunctionName() == untypedCall {
		return c.lowerUntyped(e)
	}
	args, ok := c.lowerAll(e.AsCall().Args())
	if !ok {
		return nil
	}
	f, _ := findFunction(e.AsCall().FunctionName())
	if f.name == Was {
		return c.lowerWas(e, args[0], args[1])
	}
	if day, ends, ok := rangeTest(f, args); ok {
		f, _ = findFunction("within")
		return c.apply(e, f, &f.forms[0], []*Node{day, ends})
	}
	return c.apply(e, f, declared().forms[c.tree.GetOverloadIDs(e.ID())[0]], args)
}

// apply calls a form, converting the arguments to what it takes.
func (c *compilation) apply(e ast.Expr, f *function, form *form, args []*Node) *Node {
	n := &Node{Kind: Call, Name: f.name, form: form}
	if !form.bind(n, args) {
		return c.misfit(e, f, c.operands(e, args))
	}
	if form.prepare != nil {
		fault := form.prepare(n)
		switch {
		case fault == misfit:
			return c.misfit(e, f, c.operands(e, args))
		case fault != nil:
			return c.fault(e, fault.Message, fault.Hint)
		}
	}
	return n.inherit()
}

// misfit is what prepare gives for arguments of the wrong type.
var misfit = &Fault{}

func (c *compilation) operands(e ast.Expr, args []*Node) []operand {
	given := make([]operand, len(args))
	for i, arg := range args {
		given[i] = operand{Type: arg.Type, text: c.quote(e.AsCall().Args()[i])}
	}
	return given
}
