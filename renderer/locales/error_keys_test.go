package locales_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// troubleFolders hold errors that reach a person as plain text, which export.Wording.Message then translates.
var troubleFolders = []string{"connectors", "review", "internal/service", "internal/api/page"}

// errorMakers are the functions whose first text is an error's.
var errorMakers = []string{"New", "Errorf", "fail"}

var (
	formatVerb = regexp.MustCompile(`%[-+#.\d]*[a-z]`)
	faultName  = regexp.MustCompile(`(Fault|Hidden)$`)
	word       = regexp.MustCompile(`\pL{2,}`)
)

func (k keys) addErrors(source []byte) error {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.CallExpr:
			if i := slices.IndexFunc(node.Args, isText); i >= 0 && slices.Contains(errorMakers, nameOf(node)) {
				k.addFormat(joinedText(node.Args[i]))
			}
			return nameOf(node) != "Explain" // that error has a sentence of its own
		case *ast.ValueSpec:
			if len(node.Values) == 1 && faultName.MatchString(nameOf(node)) {
				k.addFormat(joinedText(node.Values[0]))
			}
		}
		return true
	})
	return nil
}

// addFormat numbers the values of a format. A wrapped error is the {reason}, and is translated in its turn.
func (k keys) addFormat(format string) {
	count, wrapped := 0, false
	key := formatVerb.ReplaceAllStringFunc(format, func(verb string) string {
		if verb == "%w" && !wrapped {
			wrapped = true
			return "{reason}"
		}
		count++
		return fmt.Sprintf("{%d}", count)
	})
	if len(word.FindAllString(formatVerb.ReplaceAllString(format, " "), -1)) >= 3 {
		k.add(strings.ReplaceAll(key, "%%", "%"))
	}
}

func isText(node ast.Expr) bool { return joinedText(node) != "" }

// joinedText is empty unless a node is a literal, or literals that are added up.
func joinedText(node ast.Expr) string {
	sum, isSum := node.(*ast.BinaryExpr)
	if !isSum {
		return textOf(node)
	}
	if first, second := joinedText(sum.X), joinedText(sum.Y); first != "" && second != "" {
		return first + second
	}
	return ""
}

func TestAnErrorsFormatBecomesAKey(t *testing.T) {
	k := keys{}
	err := k.addErrors([]byte(`package p
		var a = fmt.Errorf("cannot read %.40q of "+"project %d: %w", a, b, err)
		var b = errors.New("too short")
		var c = blueprint.Explain(errors.New("this is for an agent"), sentence)`))
	if _, found := k["cannot read {1} of project {2}: {reason}"]; err != nil || !found || len(k) != 1 {
		t.Errorf("got %v, %v", k, err)
	}
}
