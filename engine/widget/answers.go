package widget

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/control"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

// maxRowKeyBytes keeps a long label, which may be all that identifies a row, out of the keys of its entries.
const maxRowKeyBytes = 200

// Answers is the values of a blueprint's inputs in one evaluation. Each input is settled when it is first needed.
type Answers struct {
	// Env is set once the run exists, which itself needs the answers.
	Env *Env
	// Pressed is the button with which the card was answered, or nil. From then on the entries are the whole answer.
	Pressed *string

	questions *Questions
	settled   map[*input]*settled
	keys      map[*form][]string
}

// settled is one input's values, for each of its form's rows.
type settled struct {
	cells   []cell
	options []view.Option
	// picked is the entry of an input among the rows, with nothing left to a default.
	picked []any
	err    error
}

type cell struct {
	entry string
	// held is what the input shows. value is the same, or null if that is refused or the input is hidden.
	held, value any
	hidden      bool
	refusal     *blueprint.Message
}

// Answers starts an evaluation's answers.
func (qs *Questions) Answers(pressed *string) *Answers {
	return &Answers{Pressed: pressed, questions: qs, settled: map[*input]*settled{}, keys: map[*form][]string{}}
}

// Answer implements query.Answers.
func (a *Answers) Answer(id string) (table.Column, error) {
	if found := a.questions.named(id); len(found) > 0 {
		return a.column(found[0])
	}
	if a.Pressed == nil {
		return table.Missing(blueprint.Text, 1), nil
	}
	return table.Encode([]string{*a.Pressed}), nil
}

// Entered implements query.Answers.
func (a *Answers) Entered(widget, field string) (table.Column, error) {
	inputs := a.questions.form(widget).inputs
	return a.column(inputs[slices.IndexFunc(inputs, func(in *input) bool { return in.ID == field })])
}

func (a *Answers) column(in *input) (table.Column, error) {
	s := a.settle(in)
	if s.err != nil {
		return nil, s.err
	}
	return control.Column(a.Env.Run, in.valueType, xslices.Map(s.cells, func(c cell) any { return c.value }))
}

func (a *Answers) settle(in *input) *settled {
	if a.settled[in] == nil {
		s := &settled{}
		s.err = a.Env.Run.Attempt(func() error { return a.read(in, s) })
		a.settled[in] = s
	}
	return a.settled[in]
}

func (a *Answers) read(in *input, s *settled) error {
	keys, err := a.rowKeys(in.form)
	if err != nil {
		return err
	}
	rows, err := a.Env.Run.Rows(in.before)
	if err != nil {
		return err
	}
	firsts := slices.Repeat([]any{in.Default}, len(keys))
	if in.initial != nil {
		firsts, err = a.Env.Eval(rows, in.initial)
		if err != nil {
			return err
		}
	}
	if in.amongRows() {
		a.readAmongRows(in, keys, firsts, s)
	} else if err := a.readEach(in, keys, firsts, s); err != nil {
		return err
	}
	return a.hide(in, rows, s)
}

// rowKeys tells a form's rows apart from one evaluation to the next.
func (a *Answers) rowKeys(f *form) ([]string, error) {
	if !f.perRow {
		return []string{""}, nil
	}
	if keys, known := a.keys[f]; known {
		return keys, nil
	}
	var out view.Widget
	err := a.Env.Run.Attempt(func() error {
		rows, err := a.Env.Run.Rows(f.Query)
		if err != nil {
			return err
		}
		if rows.Len() > MaxOptions {
			return fmt.Errorf("the query gives %d rows, and a form takes %d; narrow it or give it a limit", rows.Len(), MaxOptions)
		}
		return f.rowKeys.Fill(&Context{Env: *a.Env}, rows, &out)
	})
	if err != nil {
		return nil, err
	}
	a.keys[f] = xslices.Map(out.Marks, func(mark view.Mark) string {
		if len(mark.Key) > maxRowKeyBytes {
			return fmt.Sprintf("%x", sha256.Sum256([]byte(mark.Key)))
		}
		return mark.Key
	})
	return a.keys[f], nil
}

func (a *Answers) readAmongRows(in *input, keys []string, firsts []any, s *settled) {
	all := xslices.Map(keys, func(key string) any { return key })
	entered, isGiven := a.Env.Entries[in.form.Spec.ID][in.entry].([]any)
	for i, key := range keys {
		if !isGiven && firsts[i] == true {
			entered = append(entered, key)
		}
	}
	s.picked = ordered(entered, all, in.Type == inputRank)
	if in.Type == inputChoice && !in.Many {
		s.picked = s.picked[:min(len(s.picked), 1)]
	}
	places := s.picked
	if a.Pressed != nil && in.Type == inputRank { // an answered place stands, though a row above it has gone
		places = slices.Concat(entered, s.picked[len(ordered(entered, all, false)):])
	}
	for _, key := range all {
		place := slices.Index(places, key)
		var v any = place >= 0
		if in.Type == inputRank {
			v = float64(place + 1)
		}
		s.cells = append(s.cells, cell{entry: in.entry, held: v, value: v})
	}
}

// ordered keeps, once each, the entered items that are among all. With complete, the others follow them.
func ordered(entered, all []any, complete bool) []any {
	if complete {
		entered = slices.Concat(entered, all)
	}
	kept := []any{}
	for _, item := range entered {
		if isScalar(item) && slices.Contains(all, item) && !slices.Contains(kept, item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (a *Answers) readEach(in *input, keys []string, firsts []any, s *settled) (err error) {
	var parser control.Parser
	if in.control != nil {
		parser, err = in.control.Parser(a.Env.Reader)
		if err != nil {
			return err
		}
		s.options = parser.Options()
	}
	if limit := in.maxOptions(); len(s.options) > limit {
		return fmt.Errorf("%q has %d options, and takes %d; narrow the query that gives them", in.ID, len(s.options), limit)
	}
	for i, key := range keys {
		c := cell{entry: in.entry}
		if in.form.perRow {
			c.entry += rowMark + key
		}
		// An answer given before the input changed its type stays kept, in case the type changes back.
		given := a.Env.Entries[in.form.Spec.ID][c.entry]
		if given == nil || !in.fits(given) || in.lacksCentury(given) && a.questions.IsCard() {
			given = value.Wire(firsts[i])
		}
		a.parse(in, parser, given, &c, s)
		s.cells = append(s.cells, c)
	}
	return nil
}

func (in *input) maxOptions() int {
	if in.Type == inputSelect {
		return control.MaxOptions
	}
	return MaxOptions
}

func (a *Answers) parse(in *input, parser control.Parser, given any, c *cell, s *settled) {
	if in.control == nil || in.Type == inputRating && isBlank(given) {
		if given != "" {
			c.held, c.value = given, given
		}
		return
	}
	parsed, err := parser.Parse(given)
	items, isList := parsed.([]any)
	offered := xslices.Map(s.options, func(option view.Option) any { return option.Value })
	text, isText := given.(string)
	switch {
	case in.Type == inputRank:
		parsed = ordered(items, offered, true)
	case isList:
		parsed = ordered(offered, items, false)
	case err == nil:
	case !in.hasOptions():
		c.held, c.refusal = given, blueprint.SentenceOf(err)
		return
	case isText && in.From == "" && !a.questions.IsCard():
		// What the owner chose stays on offer after a revision took it away. A card asks afresh.
		parsed = text
		if !slices.Contains(offered, given) {
			s.options = append(s.options, view.Option{Value: text, Label: text})
		}
	}
	c.held, c.value = parsed, parsed
}

// hide withdraws the answers that the owner cannot see, so that no figure rests on them.
func (a *Answers) hide(in *input, rows *query.Rows, s *settled) error {
	formShown, err := Holds(a.Env.Run, in.form.shown)
	if err != nil {
		return err
	}
	shown, err := truths(rows, in.when)
	if err != nil {
		return err
	}
	for i := range s.cells {
		c := &s.cells[i]
		c.hidden = !formShown || !shown[i]
		// A condition may change by the answer itself, as when it hides the questions of a quiz. The answer stands.
		isWithdrawn := c.hidden
		if a.Pressed != nil {
			isWithdrawn = a.Env.Entries[in.form.Spec.ID][c.entry] == nil
		}
		if isWithdrawn {
			c.value, c.refusal = nil, nil
		}
	}
	return nil
}

// Entries gives what the inputs that have been read hold, with nothing left to a default, and nothing of those that are hidden.
func (a *Answers) Entries() view.Entries {
	entries := view.Entries{}
	for in, s := range a.settled {
		id := in.form.Spec.ID
		if entries[id] == nil {
			entries[id] = map[string]any{}
		}
		for _, c := range s.cells {
			switch {
			case c.hidden:
			case in.amongRows():
				entries[id][c.entry] = s.picked
			case c.value == nil:
				entries[id][c.entry] = ""
			default:
				entries[id][c.entry] = c.value
			}
		}
	}
	return entries
}
