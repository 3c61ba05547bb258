// Package expr is the expression language. cel-go parses and type-checks an expression;
// a Machine then evaluates it a column at a time.
package expr

import (
	"math"

	"graft/blueprint"
	"graft/engine/table"
)

// Kind is what a node does.
type Kind int

// The kinds of node.
const (
	Literal  Kind = iota
	Name          // a field of the row, or a shared name such as today or controls.pick
	Member        // a field of the record that Args[0] refers to
	Variable      // the item of a loop
	Call          // an operator or function; a loop has its list and its body as Args
)

// Node is a checked expression, or a part of one. It does not change once compiled.
type Node struct {
	Kind  Kind
	Name  string // of the field, variable or function; an operator's is its symbol
	Type  blueprint.Type
	Args  []*Node
	Value table.Column // of a literal: one row
	Over  *Node        // of a variable: the list it runs through

	// OnDemand says that evaluating it may cost calls to the app.
	OnDemand bool

	form     *form
	variable string // of a loop
	depth    int    // of a loop: 1 when it is inside no other
	level    int    // the outermost thing it varies with: rowLevel, a loop's depth, or sharedLevel
	costly   bool   // worth skipping for rows already decided
	untyped  bool   // null or [], which take the type of their neighbours
	isRange  bool   // see Symbol.Range
}

const (
	rowLevel    = 0
	sharedLevel = math.MaxInt
)

// Shared says that the node has one value for all rows.
func (n *Node) Shared() bool { return n.level == sharedLevel }

// Costly says that the node is worth skipping for rows already decided.
func (n *Node) Costly() bool { return n.costly }

// Is says whether the node calls the named operator or function.
func (n *Node) Is(function string) bool { return n.Kind == Call && n.Name == function }

// Walk visits the node and all its parts.
func (n *Node) Walk(visit func(*Node)) {
	visit(n)
	for _, arg := range n.Args {
		arg.Walk(visit)
	}
}

// Parts splits a condition at its top-level &&, the cheapest parts first.
func (n *Node) Parts() []*Node {
	if n.Is("&&") {
		return n.Args
	}
	return []*Node{n}
}

// Text gives the value of a text literal.
func (n *Node) Text() (string, bool) {
	texts, ok := n.Value.(table.Texts)
	if !ok || texts.Codes[0] == table.NoCode {
		return "", false
	}
	return texts.Words[texts.Codes[0]], true
}

// Symbol is what a name stands for.
type Symbol struct {
	// Type has no kind when the name's own definition is faulty; what reads it then fails with no further fault.
	Type     blueprint.Type
	Shared   bool // one value for all rows
	OnDemand bool
	Costly   bool // worth skipping for rows already decided
	Range    bool // a list that holds the two ends of a range of dates
}

// Scope is the names that an expression may use.
type Scope interface {
	// Lookup finds a field of the row or a shared name. Either may hold dots.
	Lookup(name string) (Symbol, bool)
	// Names lists them, for hints.
	Names() []string
	// Of gives the fields of an entity's records.
	Of(entity string) Scope
	// RecordOf gives the name of the record whose history holds one of the fields, or says why there is none.
	RecordOf(field string) (*Node, *Fault)
}

func literal(t blueprint.Type, value table.Column) *Node {
	return &Node{Kind: Literal, Type: t, Value: value, level: sharedLevel}
}

// inherit works out what follows from a node's arguments.
func (n *Node) inherit() *Node {
	n.level = sharedLevel
	for _, arg := range n.Args {
		n.level = min(n.level, arg.level)
		n.OnDemand = n.OnDemand || arg.OnDemand
		n.costly = n.costly || !arg.Shared() && (arg.costly || arg.Type.Kind == blueprint.KindList)
	}
	n.costly = n.costly || n.form != nil && n.form.cost > 1
	return n
}
