package widget

import (
	"cmp"

	"graft/engine/view"
)

var choiceKind = Kind{
	Name: "choice",
	Doc:  "A question that the owner answers by picking one option.",
	Keys: []Key{
		{Name: "text", Doc: "The question."},
		{Name: "options", Doc: "What may be picked.", Required: true},
	},
	Example:  `{"id": "go", "type": "choice", "text": "Do we launch on Monday?", "options": ["Go", "Wait a week"]}`,
	OwnBoard: true,
	Compile:  compileChoice,
}

// ChoiceBody is the body of a choice. Its one row, if anything is chosen, has the field choice.
type ChoiceBody struct {
	Question string   `json:"question,omitempty"`
	Options  []string `json:"options"`
}

func compileChoice(b *Builder) Evaluator {
	b.checkOptions("options", b.Spec.Options)
	b.Accept(func(entry view.Entry) bool { return entry.Key == "choice" && among(b.Spec.Options, entry.Value) })
	b.widget.shows = func(entry view.Entry) bool { return entry.Key == "choice" && is[string](entry.Value) }
	return func(c *Context, out *view.Widget) error {
		chosen := c.Entries[b.Spec.ID]["choice"]
		showOne(out, "choice", cmp.Or(b.Spec.Text, "Choice"), chosen)
		out.Body = ChoiceBody{Question: b.Spec.Text, Options: withChosen(b.Spec.Options, chosen)}
		return nil
	}
}
