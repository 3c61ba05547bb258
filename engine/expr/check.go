package expr

import (
	"fmt"
	"strings"
	"sync"

	"github.com/google/cel-go/checker"
	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/containers"
	"github.com/google/cel-go/common/decls"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/common/types/ref"

	"graft/blueprint"
)

// recordPrefix keeps an entity's type name apart from any name that an expression can write.
const recordPrefix = "→"

// declarations is the functions, declared to cel-go's checker.
type declarations struct {
	env   *checker.Env
	forms map[string]*form // by overload id
}

var declared = sync.OnceValue(func() declarations {
	l := declarations{env: must(checker.NewEnv(containers.DefaultContainer, records{})), forms: map[string]*form{}}
	l.declare(untypedCall, []form{{result: some}})
	for _, f := range functions {
		for _, name := range append([]string{f.celName()}, f.aliases...) {
			l.declare(name, f.forms)
		}
	}
	return l
})

func (l declarations) declare(name string, forms []form) {
	var overloads []decls.FunctionOpt
	for i, form := range forms {
		id := fmt.Sprintf("%s/%d", name, i)
		l.forms[id] = &forms[i]
		params := make([]*types.Type, len(form.params))
		for p, param := range form.params {
			params[p] = celType(param)
		}
		overloads = append(overloads, decls.Overload(id, params, celType(form.result)))
	}
	must(l, l.env.AddFunctions(must(decls.NewFunction(name, overloads...))))
}

// check runs cel-go's checker, declaring only the names that the expression mentions.
func (c *compilation) check() {
	env := must(checker.NewEnv(containers.DefaultContainer, records{scope: c.scope, failed: &c.failed}, checker.ValidatedDeclarations(declared().env)))
	seen := map[string]bool{}
	ast.PostOrderVisit(c.tree.Expr(), ast.NewExprVisitor(func(e ast.Expr) {
		name, ok := containers.ToQualifiedName(e)
		if !ok || seen[name] {
			return
		}
		seen[name] = true
		if symbol, found := c.scope.Lookup(name); found {
			c.failed = c.failed || symbol.Type.Kind == ""
			must(env, env.AddIdents(decls.NewVariable(name, celType(symbol.Type))))
		}
	}))
	tree, issues := checker.Check(c.tree, common.NewTextSource(c.source), env)
	c.tree = tree
	for _, issue := range issues.GetErrors() {
		c.explain(issue)
	}
}

// celType maps a type to the checker's. Times and dates are one type there, since they mix freely.
func celType(t blueprint.Type) *types.Type {
	switch t.Kind {
	case blueprint.KindBool:
		return types.BoolType
	case blueprint.KindNumber:
		return types.DoubleType
	case blueprint.KindText:
		return types.StringType
	case blueprint.KindTime, blueprint.KindDate, moment.Kind:
		return types.TimestampType
	case blueprint.KindRef:
		return types.NewObjectType(recordPrefix + t.Entity)
	case blueprint.KindList:
		return types.NewListType(celType(*t.Item))
	case blueprint.KindMap:
		return types.NewMapType(types.StringType, types.StringType)
	case some.Kind, other.Kind:
		return types.NewTypeParamType(string(t.Kind))
	default:
		return types.DynType
	}
}

// ownType undoes celType. What the checker left open is text.
func ownType(t *types.Type) blueprint.Type {
	switch t.Kind() {
	case types.BoolKind:
		return blueprint.Bool
	case types.DoubleKind:
		return blueprint.Number
	case types.TimestampKind:
		return blueprint.Time
	case types.StructKind:
		return blueprint.RefTo(strings.TrimPrefix(t.TypeName(), recordPrefix))
	case types.ListKind:
		return blueprint.ListOf(ownType(t.Parameters()[0]))
	case types.MapKind:
		return blueprint.Map
	default:
		return blueprint.Text
	}
}

// records tells the checker the fields of each entity.
type records struct {
	scope  Scope
	failed *bool // set on meeting a faulty field
}

func (records) FindStructType(name string) (*types.Type, bool) {
	return types.NewTypeTypeWithParam(types.NewObjectType(name)), strings.HasPrefix(name, recordPrefix)
}

func (r records) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	symbol, found := r.scope.Of(strings.TrimPrefix(name, recordPrefix)).Lookup(field)
	*r.failed = *r.failed || found && symbol.Type.Kind == ""
	return &types.FieldType{Type: celType(symbol.Type)}, found
}

func (records) FindStructFieldNames(string) ([]string, bool) { return nil, false }
func (records) FindIdent(string) (ref.Val, bool)             { return nil, false }
func (records) EnumValue(string) ref.Val                     { return types.NewErr("there are no enums") }
func (records) NewValue(string, map[string]ref.Val) ref.Val {
	return types.NewErr("records cannot be built")
}
