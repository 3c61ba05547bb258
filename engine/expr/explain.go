package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/containers"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"

	"graft/blueprint"
)

// explain rewords one of the checker's errors in the language's own terms, with a hint.
func (c *compilation) explain(issue *common.Error) {
	found := ast.MatchDescendants(ast.NavigateAST(c.tree), func(e ast.NavigableExpr) bool { return e.ID() == issue.ExprID })
	if len(found) == 0 {
		c.faultAt(issue.Location, issue.Message, "")
		return
	}
	e := found[0]
	switch {
	case strings.HasPrefix(issue.Message, "expected type"):
		c.fault(e, fmt.Sprintf("%s is %s, not true or false", c.quote(e), Describe(c.typeOf(e))), ConditionHint(c.typeOf(e)))
	case strings.HasPrefix(issue.Message, "expression of type"):
		c.fault(e, fmt.Sprintf("%s is %s, not a list", c.quote(e), Describe(c.typeOf(e))), "")
	case e.Kind() == ast.IdentKind:
		c.explainName(e)
	case e.Kind() == ast.SelectKind:
		c.explainMember(e)
	default:
		c.explainCall(e)
	}
}

func (c *compilation) typeOf(e ast.Expr) blueprint.Type {
	symbol, found := c.scope.Lookup(e.AsIdent())
	if e.Kind() == ast.SelectKind {
		if holder := c.typeOf(e.AsSelect().Operand()); holder.Kind == blueprint.KindRef {
			symbol, found = c.scope.Of(holder.Entity).Lookup(e.AsSelect().FieldName())
		}
	}
	if found && celType(symbol.Type).IsExactType(c.tree.GetType(e.ID())) {
		return symbol.Type
	}
	return ownType(c.tree.GetType(e.ID()))
}

// quote writes a plain name or path, and calls anything longer "this".
func (c *compilation) quote(e ast.Expr) string {
	if name, ok := containers.ToQualifiedName(e); ok {
		return name
	}
	if text, err := parser.Unparse(e, c.tree.SourceInfo()); err == nil && e.Kind() == ast.LiteralKind {
		return strings.TrimSuffix(text, ".0")
	}
	return "this"
}

func (c *compilation) explainName(e ast.NavigableExpr) {
	name := e.AsIdent()
	family := slices.DeleteFunc(c.scope.Names(), func(known string) bool { return !strings.HasPrefix(known, name+".") })
	if parent, ok := e.Parent(); ok && parent.Kind() == ast.SelectKind && (len(family) > 0 || nameHints[name+"."] != "") {
		member := parent.AsSelect().FieldName()
		for i, known := range family {
			family[i] = strings.TrimPrefix(known, name+".")
		}
		hint := nameHints[name+"."]
		if len(family) > 0 {
			hint = blueprint.Suggest(member, family)
		}
		c.fault(e, fmt.Sprintf("unknown name %q", name+"."+member), hint)
		return
	}
	place := c.place(c.tree.SourceInfo().GetStartLocation(e.ID()))
	hint := nameHint(name, c.scope.Names())
	paths := c.pathsTo(name)
	if len(paths) > 0 && strings.HasPrefix(hint, "use one of") {
		hint = "read " + strings.Join(paths, " or ") + ", or " + hint
	}
	c.record(Fault{Message: fmt.Sprintf("unknown field %q%s", name, place), Hint: hint, Unknown: name})
}

// pathsTo lists the ways to a field through the row's references, such as task.category.
func (c *compilation) pathsTo(name string) (paths []string) {
	for _, known := range c.scope.Names() {
		symbol, _ := c.scope.Lookup(known)
		if !symbol.Shared && symbol.Type.Kind == blueprint.KindRef && slices.Contains(c.scope.Of(symbol.Type.Entity).Names(), name) {
			paths = append(paths, known+"."+name)
		}
	}
	return paths
}

func (c *compilation) explainMember(e ast.Expr) {
	operand, name := e.AsSelect().Operand(), e.AsSelect().FieldName()
	t := c.typeOf(operand)
	if t.Kind == blueprint.KindRef {
		message := fmt.Sprintf("%s have no field %q%s", t.Entity, name, c.place(c.tree.SourceInfo().GetStartLocation(e.ID())))
		c.record(Fault{Message: message, Hint: fieldHint(name, c.scope.Of(t.Entity).Names()), Unknown: name, Of: t.Entity})
		return
	}
	c.fault(e, fmt.Sprintf("%s is %s, which has no field %q", c.quote(operand), Describe(t), name), memberHint(c.quote(operand), t, name))
}

func (c *compilation) explainCall(e ast.Expr) {
	call := e.AsCall()
	f, found := findFunction(call.FunctionName())
	if !found {
		c.fault(e, fmt.Sprintf("unknown function %q", call.FunctionName()), functionHint(call.FunctionName()))
		return
	}
	var given []operand
	for _, arg := range call.Args() {
		if c.tree.GetType(arg.ID()).Kind() == types.ErrorKind {
			return // already reported
		}
		given = append(given, operand{text: c.quote(arg), Type: c.typeOf(arg)})
	}
	c.misfit(e, f, given)
}

// operand is an argument, as a message names it.
type operand struct {
	blueprint.Type
	text string
}

// misfit reports arguments that a function does not take.
func (c *compilation) misfit(e ast.Expr, f *function, given []operand) *Node {
	var kinds []string
	for _, arg := range given {
		kinds = append(kinds, Describe(arg.Type))
	}
	switch {
	case f.loop:
		return c.fault(e, fmt.Sprintf("%s needs true or false for each item, not %s", f.name, kinds[1]), ConditionHint(given[1].Type))
	case f.name == "?:" && given[0].Kind != blueprint.KindBool:
		return c.fault(e, "? needs true or false before it, not "+kinds[0], ConditionHint(given[0].Type))
	case f.name == "?:":
		return c.fault(e, fmt.Sprintf("? : gives %s on one side and %s on the other", kinds[1], kinds[2]), "make both sides one type; null fits any, and text(x) writes anything as text")
	case len(given) == 0:
		return c.fault(e, f.name+" needs an argument", "write "+f.usage)
	default:
		return c.fault(e, fmt.Sprintf("%s does not apply to %s", f.name, strings.Join(kinds, " and ")), c.misfitHint(f, given))
	}
}

// Describe words a type for a message, such as "a number".
func Describe(t blueprint.Type) string {
	switch t.Kind {
	case blueprint.KindBool:
		return "true or false"
	case blueprint.KindText:
		return "text"
	case blueprint.KindRef:
		return "a record of " + t.Entity
	default:
		return "a " + t.String()
	}
}
