package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// ErrCardChanged refuses an answer to rows or options other than those that the card has now.
var ErrCardChanged = blueprint.Say("The card changed while you were answering. Check it, and send it again.").Err()

// Locked is what an answered card is shown with, in place of the draft and the viewer's controls.
type Locked struct {
	Button   string         `json:"button"`
	Entries  view.Entries   `json:"entries"`
	Controls map[string]any `json:"controls,omitempty"`
	// Fingerprint is that of the inputs, as they were shown at the moment of the answer.
	Fingerprint string `json:"fingerprint"`
}

// Answered is an answer that has passed every check.
type Answered struct {
	Locked Locked
	// Answer lacks what only its keeper knows, such as the time.
	Answer view.Answer
	// View has the card's questions as they were answered, and the submit widget with its results.
	View view.View
	// Intents are the changes that the answer proposes.
	Intents []view.Intent
}

// IsCard says that the feature has a submit widget, and so can be answered.
func (p *Plan) IsCard() bool { return p.submit() != nil }

// IsCard says the same of a blueprint that is not compiled.
func IsCard(doc *blueprint.Blueprint) bool {
	return slices.ContainsFunc(doc.Widgets, func(w blueprint.Widget) bool { return widget.IsSubmit(w.Type) })
}

// IsConsequential says that a card's answer waits before it counts.
func (p *Plan) IsConsequential() bool { return p.IsCard() && p.submit().Spec.Consequential }

func (in Input) pressed() *string {
	if in.Locked == nil {
		return nil
	}
	return &in.Locked.Button
}

func (p *Plan) submit() *widget.Widget {
	i := slices.IndexFunc(p.widgets, func(w *widget.Widget) bool { return widget.IsSubmit(w.Spec.Type) })
	if i < 0 {
		return nil
	}
	return p.widgets[i]
}

// filled gives the input with the answer, or else the viewer's unsaved entries, in the place of what was entered.
func (p *Plan) filled(in Input) Input {
	if in.Locked == nil && len(in.Unsaved) == 0 {
		return in
	}
	entries := view.Entries{}
	maps.Copy(entries, in.Entries)
	for _, w := range p.widgets {
		id := w.Spec.ID
		unsaved, hasUnsaved := in.Unsaved[id]
		switch {
		case !isAnswered(w):
		case in.Locked != nil:
			entries[id] = in.Locked.Entries[id]
		case hasUnsaved:
			entries[id] = map[string]any{}
			maps.Copy(entries[id], in.Entries[id])
			maps.Copy(entries[id], unsaved)
			maps.DeleteFunc(entries[id], func(_ string, v any) bool { return v == nil })
		}
	}
	if in.Locked != nil {
		in.Viewer.Controls = in.Locked.Controls
	}
	in.Entries = entries
	return in
}

func isAnswered(w *widget.Widget) bool {
	return widget.IsQuestion(w.Spec.Type) || widget.IsSubmit(w.Spec.Type)
}

// addCard adds to a view, whose widgets are evaluated, what it takes to answer it.
func (p *Plan) addCard(e *evaluation, in Input, v *view.View) {
	submit := p.submit()
	if submit == nil {
		return
	}
	card := &view.Card{
		Widget: submit.Spec.ID, Buttons: []string{}, Proposes: len(submit.Spec.Actions) > 0,
		Outdated: in.Outdated, Entries: view.Entries{}, Fingerprint: fingerprint(v.Widgets), Receipt: in.Receipt,
	}
	if slices.ContainsFunc(v.Widgets, func(w view.Widget) bool { return w.ID == card.Widget }) {
		card.Buttons = widget.Buttons(submit.Spec)
	}
	for _, w := range p.widgets {
		if entered := e.Entries[w.Spec.ID]; isAnswered(w) && len(entered) > 0 {
			card.Entries[w.Spec.ID] = entered
		}
	}
	v.Card = card
	if in.Locked == nil {
		return
	}
	for i := range v.Widgets {
		v.Widgets[i].Problems = nil
	}
	// A row that came later would be shown with its default, as if that had been answered.
	isLoading := slices.ContainsFunc(v.Widgets, func(w view.Widget) bool { return w.State == view.Loading })
	card.Changed = in.Only == "" && !isLoading && in.Locked.Fingerprint != "" && in.Locked.Fingerprint != card.Fingerprint
	if card.Changed {
		v.Widgets = slices.DeleteFunc(v.Widgets, func(w view.Widget) bool { return widget.IsQuestion(w.Type) })
	}
}

// fingerprint digests the answer that the questions hold. The order of rows counts only where it is ranked.
func fingerprint(widgets []view.Widget) string {
	var parts []string
	for _, w := range widgets {
		if !widget.IsQuestion(w.Type) || w.State != view.Ready {
			continue
		}
		values := map[string]any{}
		widget.AddAnswer(values, w)
		rows, hasRows := values[w.ID].([]view.Row)
		if !hasRows {
			parts = append(parts, jsonText(values))
		}
		for _, row := range rows {
			parts = append(parts, jsonText(w.ID, row))
		}
	}
	slices.Sort(parts)
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(jsonText(parts))))
}

// Answer checks an untrusted answer: the entries in in.Unsaved, which gave a view with the fingerprint seen, sent with a button.
// An UnreadError says what to fetch before asking again.
func (p *Plan) Answer(ctx context.Context, in Input, button, seen string) (Answered, error) {
	if !p.IsCard() {
		return Answered{}, errors.New("this feature has no submit widget, so it cannot be answered")
	}
	in.Entries = maps.Clone(in.Entries)
	for _, w := range p.widgets {
		if isAnswered(w) {
			delete(in.Entries, w.Spec.ID) // what another window has entered is not part of this answer
		}
	}
	in.Locked, in.Only = nil, ""
	e, asked, err := p.wholeCard(ctx, in)
	if err != nil {
		return Answered{}, err
	}
	if asked.Card.Fingerprint != seen || !slices.Contains(asked.Card.Buttons, button) {
		return Answered{}, ErrCardChanged
	}
	answered := Answered{Locked: Locked{Button: button, Entries: e.Answers.Entries()}, Answer: view.Answer{Values: map[string]any{}}, View: asked}
	if err := answered.takeValues(asked); err != nil {
		return Answered{}, err
	}
	// Results and changes may depend on the button, which the questions did not.
	in.Locked = &answered.Locked
	_, locked, err := p.wholeCard(ctx, in)
	if err != nil {
		return Answered{}, err
	}
	answered.Locked.Fingerprint = locked.Card.Fingerprint
	answered.View.Widgets = xslices.Filter(asked.Widgets, func(w view.Widget) bool { return widget.IsQuestion(w.Type) })
	for _, w := range locked.Widgets {
		if w.ID == locked.Card.Widget {
			answered.takeResults(w)
		}
	}
	return answered, nil
}

// wholeCard evaluates a card, none of whose questions may be missing.
func (p *Plan) wholeCard(ctx context.Context, in Input) (*evaluation, view.View, error) {
	e := p.start(ctx, in, nil)
	v := view.View{Title: p.doc.Title, Locale: e.Snapshot.Locale, Controls: e.choices.Views()}
	for _, w := range xslices.Filter(p.widgets, isAnswered) {
		out, shown := w.Evaluate(e.Env)
		switch {
		case !shown:
		case out.State == view.Loading:
			return nil, v, e.withDemand(query.ErrLoading)
		case out.State == view.Failed:
			return nil, v, blueprint.Explain(fmt.Errorf("%s: %s", out.ID, out.Message),
				blueprint.Say("A part of the card cannot be shown, so it cannot be answered. Ask your agent to revise it."))
		default:
			v.Widgets = append(v.Widgets, out)
		}
	}
	p.addCard(e, in, &v)
	return e, v, ctx.Err()
}

func (a *Answered) takeValues(asked view.View) error {
	for _, w := range asked.Widgets {
		if len(w.Problems) > 0 {
			first := w.Problems[0]
			return blueprint.Explain(fmt.Errorf("%s: %s", first.Label, first.Sentence.Text), blueprint.Say("“{name}” needs another look.", "name", first.Label))
		}
		if widget.IsQuestion(w.Type) {
			widget.AddAnswer(a.Answer.Values, w)
		}
		if w.Type == "checklist" {
			a.Locked.Entries[w.ID] = asked.Card.Entries[w.ID]
		}
	}
	if len(asked.Card.Buttons) > 1 || len(a.Answer.Values) == 0 {
		a.Answer.Values[asked.Card.Widget] = a.Locked.Button
	}
	a.Locked.Controls = map[string]any{}
	for _, c := range asked.Controls {
		if c.Problem != "" {
			return blueprint.Explain(fmt.Errorf("%s: %s", c.Label, c.Problem), blueprint.Say("“{name}” needs another look.", "name", c.Label))
		}
		a.Locked.Controls[c.ID] = c.Value
	}
	a.Answer.Controls = a.Locked.Controls
	return nil
}

func (a *Answered) takeResults(submit view.Widget) {
	a.View.Widgets = append(a.View.Widgets, submit)
	for _, row := range submit.Rows {
		result := view.Row{}
		for _, field := range submit.Fields {
			result[resultKey(field)] = row[field.Name]
		}
		if len(result) > 0 {
			a.Answer.Results = append(a.Answer.Results, result)
		}
	}
	for i, action := range submit.Actions {
		intent := view.Intent{Widget: submit.ID, Action: action.ID}
		for _, mark := range submit.Marks {
			_, offered := mark.Targets[action.ID]
			if offered || i == 0 && mark.ViewOnly { // so that the review names a row that the user may not change
				intent.Keys = append(intent.Keys, mark.Key)
			}
		}
		if intent.Keys != nil {
			a.Intents = append(a.Intents, intent)
		}
	}
}

// resultKey is a field's name, unless that is an expression with a label.
func resultKey(field view.Field) string {
	if controlID.MatchString(field.Name) {
		return field.Name
	}
	return cmp.Or(field.Label, field.Name)
}
