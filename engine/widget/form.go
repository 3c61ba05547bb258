package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/view"
)

var formKind = Kind{
	Name: "form",
	Doc:  "Questions that the owner answers. The answers are one row, with a field for each input's id.",
	Keys: []Key{{Name: "inputs", Required: true,
		Doc: "[{id, label, type?, options?}]: the questions. A type is text (if left out), long_text, number, date, toggle or select."}},
	Example: `{"id": "brief", "type": "form", "inputs": [{"id": "day", "label": "Launch day", "type": "date"}, ` +
		`{"id": "tier", "label": "Tier", "type": "select", "options": ["Free", "Paid"]}]}`,
	OwnBoard: true,
	Compile:  compileForm,
}

var inputKinds = map[string]blueprint.Kind{"number": blueprint.KindNumber, "date": blueprint.KindDate, "toggle": blueprint.KindBool}

// FormBody is the body of a form. Its one row has a field for each input.
type FormBody struct {
	Inputs []FormInput `json:"inputs"`
}

// FormInput is how one field of a form is asked for.
type FormInput struct {
	Type    string   `json:"type"`
	Options []string `json:"options,omitempty"`
}

func compileForm(b *Builder) Evaluator {
	inputs := b.Spec.Inputs
	b.checkInputs(inputs)
	b.Accept(func(entry view.Entry) bool {
		input, ok := inputFor(inputs, entry)
		return ok && !lacksCentury(input, entry.Value) && (input.Type != "select" || among(input.Options, entry.Value))
	})
	b.widget.shows = func(entry view.Entry) bool {
		_, ok := inputFor(inputs, entry)
		return ok
	}
	return func(c *Context, out *view.Widget) error {
		answers, body := view.Row{}, FormBody{}
		for _, input := range inputs {
			answer := c.Entries[b.Spec.ID][input.ID]
			// An answer given before the input changed its type stays kept, in case the type changes back.
			if !canAnswer(input, answer) || answer == "" {
				answer = nil
			}
			asked := FormInput{Type: cmp.Or(input.Type, "text")}
			if input.Type == "select" {
				asked.Options = withChosen(input.Options, answer)
			}
			kind := cmp.Or(inputKinds[input.Type], blueprint.KindText)
			out.Fields = append(out.Fields, view.Field{Name: input.ID, Label: input.Label, Kind: string(kind)})
			answers[input.ID], body.Inputs = answer, append(body.Inputs, asked)
		}
		out.Rows, out.Total, out.Body = []view.Row{answers}, 1, body
		return nil
	}
}

func (b *Builder) checkInputs(inputs []blueprint.Input) {
	if !b.within("inputs", len(inputs), MaxColumns) {
		return
	}
	for i, input := range inputs {
		at := fmt.Sprintf("inputs/%d", i)
		if slices.ContainsFunc(inputs[:i], func(earlier blueprint.Input) bool { return earlier.ID == input.ID }) {
			b.Problem(at+"/id", fmt.Sprintf("two inputs have the id %q", input.ID), "")
		}
		if (input.Type == "select") != (len(input.Options) > 0) {
			b.Problem(at+"/options", "a select needs options, and no other type takes them", "")
		}
		b.checkOptions(at+"/options", input.Options)
	}
}

// inputFor finds the input that an entry answers.
func inputFor(inputs []blueprint.Input, entry view.Entry) (blueprint.Input, bool) {
	for _, input := range inputs {
		if input.ID == entry.Key {
			return input, canAnswer(input, entry.Value)
		}
	}
	return blueprint.Input{}, false
}

// lacksCentury spots a year that was typed as 27 and sent as 0027.
func lacksCentury(input blueprint.Input, answer any) bool {
	text, _ := answer.(string)
	return input.Type == "date" && strings.HasPrefix(text, "0")
}

func canAnswer(input blueprint.Input, answer any) bool {
	switch input.Type {
	case "number":
		return is[float64](answer)
	case "toggle":
		return is[bool](answer)
	case "date":
		text, _ := answer.(string)
		_, err := time.Parse(time.DateOnly, text)
		return err == nil || answer == nil
	}
	return is[string](answer)
}
