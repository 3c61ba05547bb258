package expr

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
)

// Fault is one thing wrong with an expression. Its message says where.
type Fault struct {
	Message string
	Hint    string
	Unknown string // the field that the row lacks, when that is the fault
	Of      string // the entity whose records lack it, when it is not the row
}

var tooDeep = fmt.Sprintf("the expression is nested more than %d deep", MaxNesting)

// compilation is the state of compiling one expression.
type compilation struct {
	source string
	scope  Scope
	tree   *ast.AST
	dated  map[int64]string // the text of each literal that may be a date
	loops  []*Node          // the variables in reach, outermost first
	faults []Fault
	failed bool
}

// Compile checks an expression. The node is nil if it is faulty, or reads a name that is.
func Compile(source string, scope Scope) (*Node, []Fault) {
	if strings.TrimSpace(source) == "" {
		return nil, []Fault{{Message: "the expression is empty"}}
	}
	if length := utf8.RuneCountInString(source); length > MaxLength {
		return nil, []Fault{{
			Message: fmt.Sprintf("the expression has %d characters; the limit is %d", length, MaxLength),
			Hint:    "name its parts with compute",
		}}
	}
	c := &compilation{source: source, scope: scope, dated: map[int64]string{}}
	c.parse()
	if c.failed {
		return nil, c.faults
	}
	c.check()
	if c.failed {
		return nil, c.faults
	}
	return c.lower(c.tree.Expr()), c.faults
}

func (c *compilation) parse() {
	tree, issues := celParser().Parse(common.NewTextSource(c.source))
	if errs := issues.GetErrors(); len(errs) > 0 {
		c.faultAt(errs[0].Location, syntaxMessage(errs[0].Message), syntaxHint(c.source))
		return
	}
	c.tree = tree
	ast.PostOrderVisit(tree.Expr(), ast.NewExprVisitor(c.normalise))
}

// fault records a fault at e and returns no node.
func (c *compilation) fault(e ast.Expr, message, hint string) *Node {
	c.faultAt(c.tree.SourceInfo().GetStartLocation(e.ID()), message, hint)
	return nil
}

func (c *compilation) faultAt(location common.Location, message, hint string) {
	c.record(Fault{Message: message + c.place(location), Hint: hint})
}

func (c *compilation) record(fault Fault) {
	c.failed = true
	if !slices.Contains(c.faults, fault) {
		c.faults = append(c.faults, fault)
	}
}

// place words a location, with the text around it.
func (c *compilation) place(location common.Location) string {
	const reach = 24
	lines := strings.Split(c.source, "\n")
	if location.Line() < 1 || location.Line() > len(lines) || !strings.ContainsAny(c.source, " .(!") {
		return ""
	}
	line := []rune(lines[location.Line()-1])
	column := min(max(location.Column(), 0), len(line))
	excerpt := string(line[max(column-reach, 0):min(column+reach, len(line))])
	if column > reach {
		excerpt = "…" + excerpt
	}
	if column+reach < len(line) {
		excerpt += "…"
	}
	if len(lines) > 1 {
		return fmt.Sprintf(", at line %d, column %d of `%s`", location.Line(), column+1, excerpt)
	}
	return fmt.Sprintf(", at column %d of `%s`", column+1, excerpt)
}
