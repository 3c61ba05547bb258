package expr

import (
	"slices"

	"graft/blueprint"
)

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
