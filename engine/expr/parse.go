package expr

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/parser"
)

// untypedCall stands in for a literal whose type the checker must infer from its neighbours:
// null, or a text that may be a date.
const untypedCall = "@untyped"

var (
	factory   = ast.NewExprFactory()
	datedText = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d\S*)?$`)
)

var celParser = sync.OnceValue(func() *parser.Parser {
	macros := []parser.Macro{
		parser.NewGlobalMacro("has", 1, expandHas),
		parser.NewReceiverMacro("map", 3, expandFilteredMap),
	}
	for _, f := range loops {
		macros = append(macros, parser.NewReceiverMacro(f.name, 2, loopExpander(f.name)))
	}
	return must(parser.NewParser(parser.Macros(macros...), parser.MaxRecursionDepth(MaxNesting), parser.ErrorReportingLimit(1)))
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(errors.Join(errors.New("the language's own declarations are faulty"), err))
	}
	return value
}

func expandHas(helper parser.ExprHelper, _ ast.Expr, args []ast.Expr) (ast.Expr, *common.Error) {
	return helper.NewCall(operators.NotEquals, args[0], helper.NewLiteral(types.NullValue)), nil
}

// loopExpander writes list.name(x, body) as a comprehension whose one step is @name(x, body).
// The checker then scopes x, and gives the loop the type that the step's signature declares.
func loopExpander(name string) parser.MacroExpander {
	return func(helper parser.ExprHelper, list ast.Expr, args []ast.Expr) (ast.Expr, *common.Error) {
		if args[0].Kind() != ast.IdentKind {
			return nil, helper.NewError(args[0].ID(), name+" needs a name for the item first, as in list."+name+"(x, …)")
		}
		item := args[0].AsIdent()
		step := helper.NewCall("@"+name, helper.NewIdent(item), args[1])
		return helper.NewComprehension(list, item, helper.AccuIdentName(),
			helper.NewCall(untypedCall), helper.NewLiteral(types.True), step, helper.NewAccuIdent()), nil
	}
}

func expandFilteredMap(helper parser.ExprHelper, list ast.Expr, args []ast.Expr) (ast.Expr, *common.Error) {
	kept, err := loopExpander("filter")(helper, list, args[:2])
	if err != nil {
		return nil, err
	}
	return loopExpander("map")(helper, kept, []ast.Expr{args[0], args[2]})
}

// normalise leaves one kind of number, one way to call a function, and untyped literals.
func (c *compilation) normalise(e ast.Expr) {
	switch e.Kind() {
	case ast.LiteralKind:
		c.normaliseLiteral(e)
	case ast.CallKind:
		if call := e.AsCall(); call.IsMemberFunction() {
			args := call.Args()
			if call.Target().AsIdent() != "math" { // CEL's own libraries write math.round(x)
				args = append([]ast.Expr{call.Target()}, args...)
			}
			e.SetKindCase(factory.NewCall(e.ID(), call.FunctionName(), args...))
		}
	case ast.MapKind, ast.StructKind:
		c.fault(e, "an expression cannot build a map", `choose among values with ? : as in x == "a" ? 1 : 2`)
	}
}

func (c *compilation) normaliseLiteral(e ast.Expr) {
	switch value := e.AsLiteral().(type) {
	case types.Int, types.Uint:
		e.SetKindCase(factory.NewLiteral(e.ID(), value.ConvertToType(types.DoubleType)))
	case types.Null:
		e.SetKindCase(factory.NewCall(e.ID(), untypedCall))
	case types.String:
		if datedText.MatchString(string(value)) {
			c.dated[e.ID()] = string(value)
			e.SetKindCase(factory.NewCall(e.ID(), untypedCall))
		}
	case types.Bytes:
		c.fault(e, "there are no bytes", "leave out the b before the quote")
	}
}

var quoted = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'`)

// syntaxHints pairs habits from other languages with the way to write them here.
var syntaxHints = []struct {
	habit *regexp.Regexp
	hint  string
}{
	{regexp.MustCompile(`[“”‘’]`), `quote text with " or '`},
	{regexp.MustCompile(`["']`), "a quote is not closed"},
	{regexp.MustCompile(`=>|->`), "write a loop as list.filter(x, x.done)"},
	{regexp.MustCompile(`[=!]==`), "compare with == and !="},
	{regexp.MustCompile(`(?i)\bis (not )?(null|none)\b`), "write == null or != null"},
	{regexp.MustCompile(`(?i)\bnot in\b`), "write !(x in list)"},
	{regexp.MustCompile(`(?i)\b(if|case|then|else)\b`), "choose with condition ? a : b"},
	{regexp.MustCompile(`(?i)\b(and|or|not)\b`), "write && for and, || for or, ! for not"},
	{regexp.MustCompile(`(?i)\bi?like\b`), `write search("word", title)`},
	{regexp.MustCompile(`(^|[^=!<>])=([^=]|$)`), "compare with ==, not ="},
	{regexp.MustCompile(`<>`), "write != for not equal"},
	{regexp.MustCompile(`\?\?`), "write coalesce(a, b)"},
	{regexp.MustCompile(`\?\.|\.\?`), "a plain . will do: a field of a missing record is missing"},
	{regexp.MustCompile(`\bin *\([^)]*,`), "write a list in square brackets"},
	{regexp.MustCompile(`(^|[^&|])[&|]([^&|]|$)`), "write && for and, || for or"},
	{regexp.MustCompile(`(?i)\s(desc|asc)$`), "to sort downward, put - before the field"},
}

func syntaxHint(source string) string {
	code := quoted.ReplaceAllString(source, "_")
	for _, known := range syntaxHints {
		if known.habit.MatchString(code) {
			return known.hint
		}
	}
	if strings.Count(code, "(") != strings.Count(code, ")") {
		return "the parentheses do not pair up"
	}
	return ""
}

// syntaxMessage drops the parser's list of the tokens it would have accepted.
func syntaxMessage(message string) string {
	if strings.Contains(message, "recursion") {
		return tooDeep
	}
	message, _, _ = strings.Cut(parserJargon.Replace(message), " expecting ")
	if strings.HasSuffix(message, "unexpected '<EOF>'") {
		return "the expression ends too early"
	}
	return message
}

var parserJargon = strings.NewReplacer("Syntax error: ", "", " at '<EOF>'", "", "mismatched input", "unexpected", "extraneous input", "unexpected",
	"token recognition error at:", "unexpected", "no viable alternative at input", "unexpected")
