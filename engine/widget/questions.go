package widget

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
)

// itemField holds the text of a row that comes from a form's options, and names each row in an answer.
const itemField = "item"

// Questions is the inputs of all a blueprint's forms, choices and notes. Each is compiled when it is first needed,
// since a query may read an answer, and a form the rows of a query. Once compiled, goroutines share it.
type Questions struct {
	problems *blueprint.Problems
	forms    []*form
	// submit is the id of the submit widget, whose answer is the button that was pressed. It is empty unless this is a card.
	submit string
}

// form is a widget's inputs and the rows of which they are asked. A form without rows has one, with no fields.
type form struct {
	*Builder
	inputs  []*input
	perRow  bool
	shown   *query.Expr // the widget's condition
	label   *Field
	rowKeys *Sheet
	stage   stage
}

// stage keeps what is compiled on demand from being compiled twice, or from within itself.
type stage int

const (
	declared stage = iota
	compiling
	finished
)

// DeclareQuestions makes the inputs known to the scope's compiler, without compiling them, and gives the scope with them.
func DeclareQuestions(scope Scope) Scope {
	qs := &Questions{problems: scope.Problems}
	scope.Questions = qs
	for i, spec := range scope.Doc.Widgets {
		path := fmt.Sprintf("/widgets/%d", i)
		f := &form{Builder: &Builder{Scope: scope, Spec: spec, path: path}}
		switch spec.Type {
		case submitType:
			qs.submit = spec.ID
			continue
		case "form":
			f.perRow = spec.Query != "" || spec.Options != nil
			for n, one := range spec.Inputs[:min(len(spec.Inputs), MaxColumns)] {
				f.inputs = append(f.inputs, &input{Input: one, form: f, at: fmt.Sprintf("inputs/%d/", n), entry: one.ID})
			}
		case "choice", "notes":
			f.inputs = []*input{soleInput(f)}
		default:
			continue
		}
		qs.forms = append(qs.forms, f)
	}
	scope.Compiler.ReadInputs(qs)
	return scope
}

// IsCard says that the blueprint has a submit widget.
func (qs *Questions) IsCard() bool { return qs.submit != "" }

// Names implements query.Inputs.
func (qs *Questions) Names() (ids []string) {
	for _, f := range qs.forms {
		for _, in := range f.inputs {
			if !f.perRow {
				ids = append(ids, in.ID)
			}
		}
	}
	if qs.IsCard() {
		ids = append(ids, qs.submit)
	}
	return ids
}

// named finds the inputs that answers.ID could mean.
func (qs *Questions) named(id string) (found []*input) {
	for _, f := range qs.forms {
		for _, in := range f.inputs {
			if !f.perRow && in.ID == id {
				found = append(found, in)
			}
		}
	}
	return found
}

// Type implements query.Inputs.
func (qs *Questions) Type(id string) blueprint.Type {
	found := qs.named(id)
	switch {
	case len(found) == 0:
		return blueprint.Text
	case len(found) > 1:
		found[1].problem("id", fmt.Sprintf("two inputs have the id %q, so answers.%[1]s is unclear", id), "rename one")
	case found[0].compile():
		return found[0].valueType
	}
	return blueprint.Type{}
}

// Table implements query.Inputs. A form that ranks its rows gives them in that order.
func (qs *Questions) Table(path, id string) (*query.Query, bool) {
	f := qs.form(id)
	if f == nil || len(f.inputs) == 0 {
		return nil, false
	}
	if f.stage == compiling || slices.ContainsFunc(f.inputs, func(in *input) bool { return in.stage == compiling }) {
		qs.problems.Add(path, fmt.Sprintf("the form %q depends on its own answers", id), "give it rows and options that do not read it")
		return nil, true
	}
	if rank := f.ranking(); rank != nil {
		return f.Compiler.Derive(path, f.table(), blueprint.Query{Sort: []string{rank.ID}}), true
	}
	return f.table(), true
}

func (qs *Questions) form(id string) *form {
	i := slices.IndexFunc(qs.forms, func(f *form) bool { return f.Spec.ID == id })
	if i < 0 {
		return nil
	}
	return qs.forms[i]
}

// table has the form's rows with a field for each input. It is nil after a problem.
func (f *form) table() *query.Query {
	last := f.inputs[len(f.inputs)-1]
	if !last.compile() {
		return nil
	}
	return last.table
}

// ranking is the input that orders the rows, if one does.
func (f *form) ranking() *input {
	i := slices.IndexFunc(f.inputs, func(in *input) bool { return in.Type == inputRank && in.amongRows() })
	if i < 0 {
		return nil
	}
	return f.inputs[i]
}

// compileRows leaves Query nil after a problem.
func (f *form) compileRows() {
	if f.stage != declared {
		return
	}
	f.stage = compiling
	defer func() { f.stage = finished }()
	if f.Spec.When != "" {
		f.shown = f.Compiler.Condition(f.At("when"), f.Compiler.Rowless(), f.Spec.When)
	}
	switch {
	case !f.perRow:
		f.Query = f.Compiler.Rowless()
		return
	case f.Spec.Query != "" && f.Spec.Options != nil:
		f.Problem("options", "a form's rows are either fixed or those of a query", "keep one")
		return
	case f.Spec.Query != "":
		f.Query = f.Compiler.Table(f.At("query"), f.Spec.Query)
	default:
		f.checkOptions(f.Spec.Options)
		f.Query = f.Compiler.Listed(itemField, f.Spec.Options)
	}
	if f.Query == nil {
		return
	}
	if f.Spec.Query == "" && f.Spec.Label == "" {
		f.label = f.Field("options", itemField)
	} else {
		f.label = f.rowLabel()
	}
	if f.label == nil {
		f.Query = nil
		return
	}
	f.rowKeys = f.Plain()
	if len(f.rowKeys.identity) == 0 {
		f.rowKeys.identity = []*query.Expr{f.label.Expr}
	}
}
