package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/control"
	"graft/engine/query"
	"graft/engine/view"
	"graft/internal/xslices"
)

// The types of input that the engine treats apart.
const (
	inputSelect = "select"
	inputChoice = "choice"
	inputRank   = "rank"
	inputRating = "rating"
	inputReveal = "reveal"
)

const (
	defaultStars = 5
	maxStars     = 10
	// rowMark parts an input's id from a row's key, in the key of an entry.
	rowMark = "@"
)

// controlTypes names the control that reads each type of input. A type that is missing here is a text.
var controlTypes = map[string]string{
	"number": "number", "slider": "slider", inputRating: "slider", "date": "date", "toggle": "toggle", inputReveal: "toggle",
	inputSelect: "select", inputChoice: "select", inputRank: "multi_select",
}

// input is one question of a form.
type input struct {
	blueprint.Input
	form  *form
	at    string // its keys' prefix within the widget
	entry string // the key of its entry, or how those of its rows begin

	stage     stage
	control   *control.Input // nil for a text, and for an input among the rows
	valueType blueprint.Type
	// before has the form's rows with the inputs before this one, and table with this one too.
	before, table *query.Query
	initial, when *query.Expr
	// check and shows may read every input of the form, so the widget compiles them.
	check, shows *query.Expr
}

// soleInput describes a choice or a notes widget as a form's only input.
func soleInput(f *form) *input {
	spec := f.Spec
	if spec.Type == "notes" {
		return &input{form: f, entry: "text", Input: blueprint.Input{ID: spec.ID, Label: cmp.Or(spec.Title, "Notes"), Required: spec.Required}}
	}
	return &input{form: f, entry: "choice", Input: blueprint.Input{
		ID: spec.ID, Label: cmp.Or(spec.Text, spec.Title, "Choice"), Type: inputChoice, Required: spec.Required,
		Options: xslices.Map(spec.Options, func(option string) any { return option }),
	}}
}

func (in *input) problem(key, message, hint string) { in.form.Problem(in.at+key, message, hint) }

func (in *input) hasOptions() bool {
	return in.Type == inputSelect || in.Type == inputChoice || in.Type == inputRank
}

// amongRows says that the input picks or ranks the form's rows, and so has one entry for them all: a list of their keys.
func (in *input) amongRows() bool {
	return in.form.perRow && (in.Type == inputChoice || in.Type == inputRank) && in.Options == nil && in.From == ""
}

// compile says whether the input, and those before it, are free of problems.
func (in *input) compile() bool {
	f := in.form
	if in.stage == compiling || f.stage == compiling {
		in.problem("id", fmt.Sprintf("the input %q depends on its own answer", in.ID), "let a form and its inputs read only the answers that come before them")
		return false
	}
	if in.stage == finished {
		return in.table != nil
	}
	if i := slices.Index(f.inputs, in); i == 0 {
		f.compileRows()
		in.before = f.Query
	} else if f.inputs[i-1].compile() {
		in.before = f.inputs[i-1].table
	}
	in.stage = compiling
	defer func() { in.stage = finished }()
	if !in.checkKeys() || !in.compileType() || in.before == nil {
		return false
	}
	on := f.Over(in.before)
	in.when = on.Condition(in.at+"when", in.When)
	in.compileInitial(on)
	in.table = f.Compiler.WithEntered(in.before, f.Spec.ID, query.Field{Name: in.ID, Type: in.valueType})
	return true
}

func (in *input) checkKeys() bool {
	before := len(*in.form.Problems)
	ranged := in.Type == "number" || in.Type == "slider" || in.Many
	for _, key := range []struct {
		name         string
		given, taken bool
	}{
		{"options", len(in.Options) > 0, in.hasOptions()}, {"from", in.From != "", in.hasOptions()}, {"field", in.Field != "", in.From != ""},
		{"many", in.Many, in.Type == inputChoice}, {"step", in.Step != nil, in.Type == "slider"},
		{"min", in.Min != nil, ranged}, {"max", in.Max != nil, ranged || in.Type == inputRating},
		{"default", in.Default != nil, !in.amongRows()}, {"initial", in.Initial != "", in.Default == nil && (!in.amongRows() || in.Type == inputChoice)},
		{"when", in.When != "", !in.amongRows()}, {"problem", in.Problem != "", in.Check != ""},
	} {
		if key.given && !key.taken {
			in.problem(key.name, fmt.Sprintf("this %s input does not take %q", cmp.Or(in.Type, "text"), key.name), "leave it out")
		}
	}
	f := in.form
	earlier := f.inputs[:slices.Index(f.inputs, in)]
	switch {
	case slices.ContainsFunc(earlier, func(other *input) bool { return other.ID == in.ID }):
		in.problem("id", fmt.Sprintf("two inputs have the id %q", in.ID), "")
	case f.perRow && (!pathPattern.MatchString(in.ID) || strings.Contains(in.ID, ".") || slices.Contains([]string{"id", itemField, query.Self}, in.ID)):
		in.problem("id", fmt.Sprintf("%.80q cannot name a field of the rows", in.ID), "use letters, digits and _, but not id, item or self")
	case in.Type == inputRank && in.amongRows() && f.ranking() != in:
		in.problem("type", "the rows are already ranked by an earlier input", "keep one")
	case in.hasOptions() && !in.amongRows() && len(in.Options) == 0 && in.From == "":
		in.problem("options", fmt.Sprintf("a %s needs options", in.Type), `list them in "options", or name an entity or query in "from"`)
	case in.Type == inputRating && in.Max != nil && (*in.Max < 2 || *in.Max > maxStars || *in.Max != float64(int(*in.Max))):
		in.problem("max", fmt.Sprintf("a rating has from 2 to %d stars", maxStars), "for a longer scale, use a slider")
	case in.Many && in.Min != nil && in.Max != nil && *in.Min > *in.Max:
		in.problem("min", "min is above max", "swap them")
	case f.within(in.at+"options", len(in.Options), MaxOptions):
		if i := slices.IndexFunc(in.Options, isBlank); i >= 0 {
			in.problem(fmt.Sprintf("options/%d", i), "an option cannot be blank", "")
		}
	}
	return len(*in.form.Problems) == before
}

func (in *input) compileType() bool {
	spec := blueprint.Control{Type: controlTypes[in.Type], Options: in.Options, From: in.From, Field: in.Field, Default: in.Default, Min: in.Min, Max: in.Max, Step: in.Step}
	switch {
	case in.amongRows() && in.Type == inputRank:
		in.valueType = blueprint.Number
		return true
	case in.amongRows():
		in.valueType = blueprint.Bool
		return true
	case spec.Type == "":
		if !is[string](in.Default) {
			in.problem("default", "a text's default must be a text", "put it in quotes")
		}
		in.valueType = blueprint.Text
		return true
	case in.Many:
		spec.Type, spec.Min, spec.Max = "multi_select", nil, nil
	case in.Type == inputRating:
		spec.Min, spec.Max = new(1.0), cmp.Or(in.Max, new(float64(defaultStars)))
	}
	if len(spec.Options) == 0 {
		spec.Options = nil
	}
	f := in.form
	scope := control.Scope{Catalog: f.Catalog, Compiler: f.Compiler, Problems: f.Problems}
	in.control = scope.Input(strings.TrimSuffix(f.At(in.at), "/"), spec)
	if in.control != nil {
		in.valueType = in.control.Type()
	}
	return in.control != nil
}

func (in *input) compileInitial(on *Builder) {
	if in.Initial == "" {
		return
	}
	in.initial = on.Compiler.Expr(on.At(in.at+"initial"), in.before, in.Initial)
	if in.initial != nil && in.initial.Type.String() != in.valueType.String() {
		in.problem("initial", fmt.Sprintf("this is %s, but the input holds %s", in.initial.Type, in.valueType), "")
	}
}

// inputFor finds the input whose entry has a key.
func (f *form) inputFor(key string) *input {
	id, _, ofRow := strings.Cut(key, rowMark)
	for _, in := range f.inputs {
		perRow := f.perRow && !in.amongRows()
		if perRow && ofRow && id == in.entry || !perRow && key == in.entry {
			return in
		}
	}
	return nil
}

// accept lets the owner make the form's entries.
func (f *form) accept(b *Builder) {
	b.Accept(func(entry view.Entry) bool {
		in := f.inputFor(entry.Key)
		return in != nil && in.fits(entry.Value) && !in.lacksCentury(entry.Value) && in.offers(entry.Value)
	})
	b.widget.shows = func(entry view.Entry) bool {
		in := f.inputFor(entry.Key)
		return in != nil && in.fits(entry.Value)
	}
}

// fits says whether an entered value is of the input's kind. An empty text clears an input that has a default.
func (in *input) fits(entered any) bool {
	items, isList := entered.([]any)
	switch {
	case entered == nil || entered == "":
		return true
	case in.amongRows() || in.valueType.Kind == blueprint.KindList:
		return isList && len(items) <= control.MaxChosen && !slices.ContainsFunc(items, func(item any) bool { return !isScalar(item) })
	case in.valueType.Kind == blueprint.KindRef:
		return isScalar(entered)
	case in.valueType.Kind == blueprint.KindNumber:
		return is[float64](entered)
	case in.valueType.Kind == blueprint.KindBool:
		return is[bool](entered)
	case in.valueType.Kind == blueprint.KindDate:
		text, _ := entered.(string)
		return parses(text, time.DateOnly)
	}
	return is[string](entered)
}

// offers says whether a value that fits is among the fixed options, if there are any.
func (in *input) offers(entered any) bool {
	items, isList := entered.([]any)
	if !isList {
		items = []any{entered}
	}
	return len(in.Options) == 0 || isBlank(entered) || !slices.ContainsFunc(items, func(item any) bool { return !slices.Contains(in.Options, item) })
}

// lacksCentury spots a year that was typed as 27 and sent as 0027.
func (in *input) lacksCentury(entered any) bool {
	text, _ := entered.(string)
	return in.Type == "date" && strings.HasPrefix(text, "0")
}

func isScalar(v any) bool { return v != nil && (is[string](v) || is[float64](v) || is[bool](v)) }

// isBlank says that a value answers nothing.
func isBlank(v any) bool {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	}
	return v == nil
}
