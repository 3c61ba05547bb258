package query_test

import (
	"reflect"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"
	"github.com/google/cel-go/common/types/traits"
	"github.com/google/cel-go/interpreter"
	"github.com/google/cel-go/parser"
)

// The oracle defines what an expression means. It runs cel-go's own interpreter on one row at a time and shares no
// code with the engine. CEL supplies the loops, ? : and the three-valued && and ||; oracle_functions_test.go has the rest.
type oracle struct {
	*world
	programs map[string]cel.Program
	results  map[string]naiveTable
}

func newOracle(w *world) *oracle {
	return &oracle{world: w, programs: map[string]cel.Program{}, results: map[string]naiveTable{}}
}

var oracleEnv = sync.OnceValue(func() *cel.Env {
	loop := func(name string, expand parser.MacroExpander, wrapper string) cel.Macro {
		return cel.ReceiverMacro(name, 2, func(h cel.MacroExprFactory, list ast.Expr, args []ast.Expr) (ast.Expr, *cel.Error) {
			body := h.NewCall(wrapper, args[1])
			if name == "sortBy" {
				keys, err := expand(h, h.Copy(list), []ast.Expr{args[0], body})
				return h.NewCall("sortBy", list, keys), err
			}
			return expand(h, list, []ast.Expr{args[0], body})
		})
	}
	env, err := cel.NewEnv(
		cel.ClearMacros(),
		cel.Macros(wasMacro, loop("filter", parser.MakeFilter, "holds"), loop("exists", parser.MakeExists, "holds"), loop("all", parser.MakeAll, "holds"),
			loop("map", parser.MakeMap, "itself"), loop("sortBy", parser.MakeMap, "itself")),
		cel.Function("@orNull", cel.Overload("or_null", []*cel.Type{cel.DynType}, cel.DynType, cel.OverloadIsNonStrict(),
			cel.UnaryBinding(func(value ref.Val) ref.Val { return toCEL(fromCEL(value)) }))),
		cel.Function("@call", cel.Overload("call", []*cel.Type{cel.DynType}, cel.DynType, cel.UnaryBinding(func(list ref.Val) ref.Val {
			args := fromCEL(list).([]any)
			return toCEL(args[0].(*oracle).call(args[1].(string), args[2:]))
		}))),
	)
	if err != nil {
		panic(err)
	}
	return env
})

// redirect sends every call and field to oracle.call, with a failed operand as null.
func redirect(e ast.Expr) {
	f := ast.NewExprFactory()
	list := func(items ...ast.Expr) ast.Expr {
		for i, item := range items {
			items[i] = f.NewCall(0, "@orNull", item)
		}
		return f.NewList(0, items, nil)
	}
	call := func(name string, args ...ast.Expr) ast.Expr {
		return f.NewCall(0, "@call", list(append([]ast.Expr{f.NewIdent(0, "@oracle"), f.NewLiteral(0, types.String(name))}, args...)...))
	}
	switch e.Kind() {
	case ast.LiteralKind:
		if whole, ok := e.AsLiteral().(types.Int); ok {
			e.SetKindCase(f.NewLiteral(0, types.Double(whole)))
		}
	case ast.ListKind:
		e.SetKindCase(list(e.AsList().Elements()...))
	case ast.SelectKind:
		e.SetKindCase(call(".", e.AsSelect().Operand(), f.NewLiteral(0, types.String(e.AsSelect().FieldName()))))
	case ast.CallKind:
		c := e.AsCall()
		switch {
		case c.FunctionName() == operators.LogicalAnd, c.FunctionName() == operators.LogicalOr, c.FunctionName() == operators.NotStrictlyFalse:
		case c.FunctionName() == operators.Conditional:
			c.Args()[0] = call("holds", c.Args()[0])
		case c.IsMemberFunction():
			e.SetKindCase(call(c.FunctionName(), append([]ast.Expr{c.Target()}, c.Args()...)...))
		default:
			e.SetKindCase(call(c.FunctionName(), c.Args()...))
		}
	}
}

func (o *oracle) eval(source string, fields row) any {
	if value, isField := fields[source]; isField {
		return value
	}
	if o.programs[source] == nil {
		parsed, issues := oracleEnv().Parse(source)
		if issues.Err() != nil {
			panic(issues.Err())
		}
		ast.PostOrderVisit(parsed.NativeRep().Expr(), ast.NewExprVisitor(redirect))
		program, err := oracleEnv().Program(parsed)
		if err != nil {
			panic(err)
		}
		o.programs[source] = program
	}
	value, _, err := o.programs[source].Eval(activation{o, fields})
	if value == nil { // a panic, not one of CEL's error values
		panic(source + ": " + err.Error())
	}
	return fromCEL(value)
}

func (o *oracle) holds(source string, fields row) bool {
	return source == "" || o.eval(source, fields) == true
}

type activation struct {
	*oracle
	fields row
}

func (a activation) Parent() interpreter.Activation { return nil }

func (a activation) ResolveName(name string) (any, bool) {
	if value, found := a.fields[name]; found {
		return toCEL(value), true
	}
	shared := row{"@oracle": a.oracle, "now": instant(a.now.Unix()), "today": a.dayOf(instant(a.now.Unix())), "me": a.records["users"][0]}
	shared["controls"], shared["page"] = &record{fields: a.controls}, &record{fields: row{}}
	for key, id := range a.page {
		shared["page"].(*record).fields[key] = a.records[key+"s"][id-1]
	}
	return toCEL(shared[name]), true
}

// foreign carries a value that CEL has no type for.
type foreign struct{ value any }

func (f foreign) ConvertToNative(reflect.Type) (any, error) { return f.value, nil }
func (f foreign) ConvertToType(ref.Type) ref.Val            { return f }
func (f foreign) Equal(ref.Val) ref.Val                     { return types.False }
func (f foreign) Type() ref.Type                            { return types.NewOpaqueType("foreign") }
func (f foreign) Value() any                                { return f.value }

func toCEL(value any) ref.Val {
	switch v := value.(type) {
	case nil, bool, float64, string:
		return types.DefaultTypeAdapter.NativeToValue(v)
	case []any:
		return types.NewRefValList(types.DefaultTypeAdapter, convert(v, ref.Val(types.NullValue), toCEL))
	default:
		return foreign{v}
	}
}

// fromCEL reads an error, which is what CEL makes of null && true, as missing.
func fromCEL(value ref.Val) any {
	if list, ok := value.(traits.Lister); ok {
		items := []any{}
		for i := range list.Size().(types.Int) {
			items = append(items, fromCEL(list.Get(i)))
		}
		return items
	}
	if types.IsError(value) || value == types.NullValue {
		return nil
	}
	return value.Value()
}
