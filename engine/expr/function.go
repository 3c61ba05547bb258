package expr

import (
	"slices"

	"graft/blueprint"
	"graft/engine/table"
)

// function is an operator or function: its documentation, signatures and implementation.
type function struct {
	name    string
	symbol  string   // cel-go's name for an operator
	aliases []string // what CEL's standard library calls it
	loop    bool     // called as list.name(x, body)
	usage   string
	doc     string
	example string // true, whatever the data
	forms   []form
}

// form is one signature of a function. It has either run or control.
type form struct {
	params []blueprint.Type
	result blueprint.Type
	// run gets the evaluated arguments. A shared one has a single row, which stands for every row.
	run kernel
	// control evaluates the arguments itself, for only the rows that need them.
	control func(m *Machine, n *Node, at rows) table.Column
	// test, if it gives one, finds the rows for which run would give true. Its second argument has a single row.
	test func(values, other table.Column) table.Test
	// prepare checks or refines what the signature cannot say.
	prepare func(n *Node) *Fault
	cost    int // in steps a row, when more than one
}

type kernel func(c call) table.Column

// call is what a kernel works on.
type call struct {
	*Machine
	node *Node
	args []table.Column
	n    int // rows
}

// Types that appear only in signatures.
var (
	some     = blueprint.Type{Kind: "T"} // one type, the same wherever it appears
	other    = blueprint.Type{Kind: "U"}
	moment   = blueprint.Type{Kind: "moment"} // a time or a date, left as it is
	anything = blueprint.Type{Kind: "anything"}
)

// Short names, to keep signatures on a line.
var (
	truth   = blueprint.Bool
	number  = blueprint.Number
	text    = blueprint.Text
	instant = blueprint.Time
	date    = blueprint.Date
	listOf  = blueprint.ListOf
)

func takes(params ...blueprint.Type) []blueprint.Type { return params }

// variadic repeats a form for each number of arguments from the number it has, by repeating its last parameter.
func variadic(shortest form) []form {
	forms := []form{shortest}
	longer := shortest
	for len(longer.params) < maxArguments {
		longer.params = append(slices.Clone(longer.params), longer.params[len(longer.params)-1])
		forms = append(forms, longer)
	}
	return forms
}

var functions = slices.Concat(logic, comparisons, arithmetic, choices, dateFunctions, workingDayFunctions, textFunctions, listFunctions, loops, []function{wasFunction})

func (f *function) celName() string {
	switch {
	case f.loop:
		return "@" + f.name
	case f.symbol != "":
		return f.symbol
	default:
		return f.name
	}
}

func findFunction(celName string) (*function, bool) {
	i := slices.IndexFunc(functions, func(f function) bool { return f.celName() == celName || slices.Contains(f.aliases, celName) })
	if i < 0 {
		return nil, false
	}
	return &functions[i], true
}

// Doc describes a function. Its example is an expression that is true.
type Doc struct {
	Usage   string
	Doc     string
	Example string
}

// Functions describes what expressions may call.
func Functions() []Doc {
	var docs []Doc
	for _, f := range functions {
		if f.doc != "" {
			docs = append(docs, Doc{Usage: f.usage, Doc: f.doc, Example: f.example})
		}
	}
	return docs
}

// bind gives a call its arguments and type. It fails if they do not fit the form.
func (f *form) bind(n *Node, args []*Node) bool {
	generic, ok := f.generic(args)
	if !ok {
		return false
	}
	n.Args, n.Type = slices.Clone(args), f.result
	for i, param := range f.params {
		switch ItemOf(param).Kind {
		case some.Kind:
			n.Args[i] = converted(args[i], withItem(param, generic))
		case moment.Kind:
			ok = ok && IsMoment(args[i].Type)
			if f.result.Kind == moment.Kind {
				n.Type = args[i].Type
			}
		case other.Kind:
			if ItemOf(f.result).Kind == other.Kind {
				n.Type = withItem(f.result, args[i].Type)
			}
		case anything.Kind:
		default:
			n.Args[i] = converted(args[i], param)
		}
	}
	if ItemOf(f.result).Kind == some.Kind {
		n.Type = withItem(f.result, generic)
	}
	return ok && !slices.Contains(n.Args, nil)
}

// generic finds the type that some stands for. A time and a date are compared by day,
// but a value that may be either is a time, so that nothing is lost.
func (f *form) generic(args []*Node) (blueprint.Type, bool) {
	var nodes []*Node
	var given []blueprint.Type
	for i, param := range f.params {
		if ItemOf(param).Kind != some.Kind {
			continue
		}
		t := args[i].Type
		if param.Kind == blueprint.KindList {
			t = ItemOf(t)
		}
		nodes, given = append(nodes, args[i]), append(given, t)
	}
	if len(nodes) == 0 {
		return some, true
	}
	mixed := date
	if ItemOf(f.result).Kind == some.Kind {
		mixed = instant
	}
	return commonOf(nodes, func(i int) blueprint.Type { return given[i] }, mixed)
}

// needs makes a prepare that accepts a call when its first argument's type passes a test.
func needs(fits func(blueprint.Type) bool) func(*Node) *Fault {
	return func(n *Node) *Fault {
		if !fits(n.Args[0].Type) {
			return misfit
		}
		return nil
	}
}
