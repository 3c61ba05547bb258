package widget

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
	"graft/internal/xslices"
)

// Scope is what all the widgets of one blueprint are compiled against.
type Scope struct {
	Doc      *blueprint.Blueprint
	Catalog  *blueprint.Catalog
	Compiler *query.Compiler
	Problems *blueprint.Problems
	// Questions has the inputs of the blueprint's widgets.
	Questions *Questions
}

// Widget is a compiled widget. Goroutines share it.
type Widget struct {
	Spec blueprint.Widget
	Path string
	Kind Kind

	query    *query.Query
	when     *query.Expr
	evaluate Evaluator
	sheet    *Sheet // the one that offers the actions
	drill    *drill
	seen     *seenRows
	edits    *query.OwnTable
	accepts  func(view.Entry) bool
	shows    func(view.Entry) bool // of a kept entry, where that differs from accepts
}

// Compile checks one widget. The result can be evaluated only if the scope has no problems.
func Compile(scope Scope, path string, spec blueprint.Widget) *Widget {
	w := &Widget{Spec: spec, Path: path}
	b := &Builder{Scope: scope, Spec: spec, path: path, widget: w}
	if spec.When != "" {
		w.when = scope.Compiler.Condition(path+"/when", scope.Compiler.Rowless(), spec.When)
	}
	known := b.findKind()
	if spec.Query != "" && (!known || w.Kind.takes("query")) {
		w.query = scope.Compiler.Table(path+"/query", spec.Query)
		b.Query = w.query
	}
	switch {
	case !known:
	case b.checkKeys() && (b.Query != nil || b.Spec.Query == ""):
		w.evaluate = w.Kind.Compile(b)
	default:
		b.checkWithoutKind()
	}
	return w
}

func (b *Builder) findKind() bool {
	all := kinds()
	i := slices.IndexFunc(all, func(kind Kind) bool { return kind.Name == b.Spec.Type })
	if i >= 0 {
		b.widget.Kind = all[i]
	} else if b.Spec.Type != "" {
		names := xslices.Map(all, func(kind Kind) string { return kind.Name })
		b.Problem("type", fmt.Sprintf("unknown widget type %q", b.Spec.Type), blueprint.Suggest(b.Spec.Type, names))
	}
	return i >= 0
}

// checkKeys drops the keys that the kind does not take, and says whether the required ones are there.
func (b *Builder) checkKeys() bool {
	kind, given := b.widget.Kind, keysOf(b.Spec)
	takes := "it takes: " + strings.Join(xslices.Map(kind.Keys, func(key Key) string { return key.Name }), ", ")
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !kind.takes(name) {
			b.Problem(name, fmt.Sprintf("a %s widget does not take %q", kind.Name, name), takes)
			delete(given, name)
		}
	}
	b.Spec = specOf(given)
	whole := true
	for _, key := range kind.Keys {
		if key.Required && given[key.Name] == nil {
			b.Problem(key.Name, fmt.Sprintf("a %s widget needs %q", kind.Name, key.Name), key.Doc)
			whole = false
		}
	}
	return whole
}

// checkWithoutKind reports what can be known of a widget that cannot be compiled.
func (b *Builder) checkWithoutKind() {
	b.Query = nil
	b.Columns("cards", cardColumns(b.Spec.Cards))
	b.Columns("columns", b.Spec.Columns)
	b.actions()
}

// keysOf and specOf convert through JSON, which cannot fail on what was read from it.
func keysOf(spec blueprint.Widget) (keys map[string]json.RawMessage) {
	data, _ := json.Marshal(spec)
	_ = json.Unmarshal(data, &keys)
	return keys
}

func specOf(keys map[string]json.RawMessage) (spec blueprint.Widget) {
	data, _ := json.Marshal(keys)
	_ = json.Unmarshal(data, &spec)
	return spec
}
