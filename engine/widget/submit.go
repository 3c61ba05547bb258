package widget

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
)

const (
	submitType = "submit"
	maxButtons = 6
	// StepKey is the submit widget's entry, which holds the step that a draft has come to.
	StepKey = "step"
	// DefaultButton is the label of a button that the blueprint does not name, before it is translated.
	DefaultButton = "Send"
)

var submitKind = Kind{
	Name: submitType,
	Doc: "The button that makes a feature a card: it sends what was entered as one answer, and locks the card. " +
		"'answers.ID' is the label that was pressed, and null until then.",
	Keys: []Key{
		{Name: "text", Doc: "The button's label. Default: 'Send'."},
		{Name: "options", Doc: "Several buttons instead. The first stands out."},
		{Name: "consequential", Doc: "The answer waits as long as a confirmed review does, and can be cancelled meanwhile."},
		{Name: "columns", Doc: "Values that are worked out and sent with the answer, as 'results'."},
		{Name: "query", Doc: "The rows for columns and actions, such as a form's."},
		{Name: "actions", Doc: "[{type, when?, on?, set?, compute?}]: changes that the answer proposes for all those rows, in one review."},
	},
	Example:  `{"id": "send", "type": "submit", "text": "Send my answer"}`,
	OwnBoard: true,
	Compile:  compileSubmit,
}

func compileSubmit(b *Builder) Evaluator {
	b.checkSubmit()
	b.Accept(func(entry view.Entry) bool { return entry.Key == StepKey && is[string](entry.Value) })
	b.widget.shows = func(view.Entry) bool { return false } // nobody misses their place
	rows := b.Query
	if rows == nil {
		rows = b.Compiler.Rowless()
	}
	on := b.Over(rows)
	sheet := on.Sheet(on.Columns("columns", b.Spec.Columns)...)
	for i, a := range sheet.actions {
		if len(a.Asks) > 0 {
			b.Problem(fmt.Sprintf("actions/%d", i), fmt.Sprintf("nobody is asked for %q when a card is sent", a.Asks[0].Param), `give it in "set" or "compute"`)
		}
	}
	return func(c *Context, out *view.Widget) error {
		all, err := c.Run.Rows(rows)
		if err != nil {
			return err
		}
		if all.Len() > MaxChanges {
			return fmt.Errorf("the query gives %d rows, and an answer takes %d; narrow it or give it a limit", all.Len(), MaxChanges)
		}
		err = sheet.Fill(c, all, out)
		if c.Answers.Pressed == nil { // the rows were read only so that their data is at hand, and a fault shows early
			out.Rows, out.Marks, out.Total = []view.Row{}, nil, 0
		}
		return err
	}
}

func (b *Builder) checkSubmit() {
	spec := b.Spec
	b.checkOptions(spec.Options)
	b.within("options", len(spec.Options), maxButtons)
	if spec.ID != b.Questions.submit {
		b.Problem("type", "a card has one submit widget", `for several buttons, list them in "options"`)
	}
	if spec.Text != "" && spec.Options != nil {
		b.Problem("text", "a submit widget has either one button or several", `keep "text" or "options"`)
	}
	if spec.Query == "" && spec.Actions != nil {
		b.Problem("query", "actions need the rows to change", "name a query, or a form that has rows")
	}
	for i, action := range spec.Actions {
		if len(spec.Options) > 1 && action.When == "" {
			b.Problem(fmt.Sprintf("actions/%d/when", i), "every button would propose this change", fmt.Sprintf("write answers.%s == %q", spec.ID, spec.Options[0]))
		}
	}
	b.checkAnswerKeys()
}

// checkAnswerKeys requires that each part of the answer has a key of its own.
func (b *Builder) checkAnswerKeys() {
	taken := map[string]bool{}
	take := func(path, id string) {
		if taken[id] {
			b.Problems.Add(path+"/id", fmt.Sprintf("two parts of the card's answer would be called %q", id), "rename one")
		}
		taken[id] = true
	}
	for i, spec := range b.Doc.Widgets {
		path := fmt.Sprintf("/widgets/%d", i)
		if spec.Type == "form" && spec.Query == "" && spec.Options == nil {
			for n, in := range spec.Inputs {
				take(fmt.Sprintf("%s/inputs/%d", path, n), in.ID)
			}
		} else if IsQuestion(spec.Type) || spec.Type == submitType {
			take(path, spec.ID)
		}
	}
}

// IsQuestion says whether what is entered in a type of widget is part of a card's answer.
func IsQuestion(widgetType string) bool {
	return slices.Contains([]string{"form", "choice", "notes", "checklist"}, widgetType)
}

// IsSubmit says whether a type of widget is the one that sends a card.
func IsSubmit(widgetType string) bool { return widgetType == submitType }

// Buttons lists the labels of a submit widget's buttons.
func Buttons(spec blueprint.Widget) []string {
	if len(spec.Options) > 0 {
		return spec.Options
	}
	return []string{cmp.Or(strings.TrimSpace(spec.Text), DefaultButton)}
}

// AddAnswer adds what a question widget holds to a card's answer.
func AddAnswer(values map[string]any, w view.Widget) {
	switch body := w.Body.(type) {
	case ChecklistBody:
		values[w.ID] = w.Rows
	case FormBody:
		rows := []view.Row{}
		for i := range w.Rows {
			rows = append(rows, body.answerOf(w, i))
		}
		if body.PerRow {
			values[w.ID] = rows
			return
		}
		for id, v := range rows[0] {
			values[id] = v
		}
	default:
		values[w.ID] = nil
		if len(w.Rows) > 0 {
			values[w.ID] = w.Rows[0][w.Fields[0].Name]
		}
	}
}

func (body FormBody) answerOf(w view.Widget, row int) view.Row {
	answer := view.Row{}
	if body.PerRow {
		answer[itemField] = w.Rows[row][w.Fields[0].Name]
		if id := w.Rows[row]["id"]; id != nil {
			answer["id"] = id
		}
	}
	for n, field := range body.Asked(w) {
		if body.Inputs[n].Type != inputReveal && !body.Rows[row].Cells[n].Hidden {
			answer[field.Name] = w.Rows[row][field.Name]
		}
	}
	return answer
}
