package widget

import (
	"cmp"

	"graft/engine/view"
	"graft/internal/xslices"
)

var choiceKind = Kind{
	Name: "choice",
	Doc:  "A question that the owner answers by picking one option.",
	Keys: []Key{
		{Name: "text", Doc: "The question."},
		{Name: "options", Doc: "What may be picked.", Required: true},
		requiredKey,
	},
	Example:  `{"id": "go", "type": "choice", "text": "Do we launch on Monday?", "options": ["Go", "Wait a week"]}`,
	OwnBoard: true,
	Compile:  compileChoice,
}

// ChoiceBody is the body of a choice. Its one row, if anything is chosen, has the field choice.
type ChoiceBody struct {
	Question string   `json:"question,omitempty"`
	Options  []string `json:"options"`
	Required bool     `json:"required,omitempty"`
}

func compileChoice(b *Builder) Evaluator {
	return compileSole(b, func(s *settled, out *view.Widget) {
		showOne(out, "choice", cmp.Or(b.Spec.Text, "Choice"), s.cells[0].value)
		options := xslices.Map(s.options, func(option view.Option) string { return option.Label })
		out.Body = ChoiceBody{Question: b.Spec.Text, Options: options, Required: b.Spec.Required}
	})
}
