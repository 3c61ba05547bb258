package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// maxLineWidth bounds the line for the person. The JSON beside it is whole.
const maxLineWidth = 300

// ReceiptLines puts into words what a card was answered with: a button, and the questions and results in v.
func (w Wording) ReceiptLines(v view.View, button string) []view.ReceiptLine {
	lines := []view.ReceiptLine{}
	for _, c := range v.Controls {
		lines = append(lines, view.ReceiptLine{Label: c.Label, Text: w.chosen(c, c.Value)})
	}
	for _, asked := range v.Widgets {
		lines = append(lines, w.answerLines(asked)...)
	}
	lines = slices.DeleteFunc(lines, func(line view.ReceiptLine) bool { return line.Text == "" })
	if len(v.Card.Buttons) > 1 || len(lines) == 0 {
		lines = slices.Insert(lines, 0, view.ReceiptLine{Text: w.button(button)})
	}
	return lines
}

func (w Wording) button(label string) string {
	if label == widget.DefaultButton {
		return w.Say("Send")
	}
	return label
}

func (w Wording) answerLines(asked view.Widget) (lines []view.ReceiptLine) {
	switch body := asked.Body.(type) {
	case widget.FormBody:
		return w.formLines(asked, body)
	case widget.ChecklistBody:
		var done []string
		for _, row := range asked.Rows {
			if row["done"] == true {
				done = append(done, plain(row["item"], view.Field{}))
			}
		}
		return []view.ReceiptLine{{Label: cmp.Or(asked.Title, w.Say("Done")), Text: cmp.Or(strings.Join(done, ", "), w.Say("None"))}}
	case widget.ChoiceBody:
		return []view.ReceiptLine{{Label: cmp.Or(body.Question, asked.Title), Text: onlyText(asked)}}
	case widget.NotesBody:
		return []view.ReceiptLine{{Label: cmp.Or(asked.Title, w.Say("Notes")), Text: onlyText(asked)}}
	}
	if len(asked.Rows) == 1 { // a submit widget's results, unless they are a table
		for _, field := range asked.Fields {
			lines = append(lines, view.ReceiptLine{Label: w.label(field), Text: w.answerText(asked.Rows[0], field, widget.FormInput{})})
		}
	}
	return lines
}

// formLines has a line for each input. In a form with rows, that is so only for those that pick or rank them, and each row has a line for the rest.
func (w Wording) formLines(form view.Widget, body widget.FormBody) (lines []view.ReceiptLine) {
	ofRows := make([][]string, len(form.Rows))
	for n, field := range body.Asked(form) {
		input := body.Inputs[n]
		switch {
		case input.Type == "reveal":
		case input.AmongRows:
			lines = append(lines, view.ReceiptLine{Label: field.Label, Text: w.pickedRows(form, field)})
		case !body.PerRow && !body.Rows[0].Cells[n].Hidden:
			lines = append(lines, view.ReceiptLine{Label: field.Label, Text: w.answerText(form.Rows[0], field, input)})
		case body.PerRow:
			for i, row := range form.Rows {
				ofRows[i] = append(ofRows[i], w.cellText(row, field, input, body.Rows[i].Cells[n]))
			}
		}
	}
	for i, texts := range ofRows {
		if body.PerRow {
			lines = append(lines, view.ReceiptLine{Label: w.rowLabel(form, i), Text: strings.Join(withoutEmpty(texts...), ", ")})
		}
	}
	return lines
}

func (w Wording) rowLabel(form view.Widget, row int) string {
	return w.Value(form.Rows[row][form.Fields[0].Name], form.Fields[0])
}

func (w Wording) pickedRows(form view.Widget, field view.Field) string {
	var picked []string
	for i, row := range form.Rows {
		switch v := row[field.Name].(type) {
		case float64:
			picked = append(picked, w.count(int(v))+". "+w.rowLabel(form, i))
		case bool:
			if v {
				picked = append(picked, w.rowLabel(form, i))
			}
		}
	}
	return strings.Join(picked, ", ")
}

// cellText names the input where its value alone would say nothing.
func (w Wording) cellText(row view.Row, field view.Field, input widget.FormInput, cell widget.FormCell) string {
	text := w.answerText(row, field, input)
	switch {
	case text == "" || cell.Hidden:
		return ""
	case input.Options != nil && field.Kind == "text":
		return text
	}
	return field.Label + ": " + text
}

// answerText is empty for no answer.
func (w Wording) answerText(row view.Row, field view.Field, input widget.FormInput) string {
	v := row[field.Name]
	items, isList := v.([]any)
	switch {
	case v == nil:
		return ""
	case input.Type == "rating":
		return w.Value(v, field) + "/" + w.Value(*input.Max, field)
	case input.Type == "rank":
		return strings.Join(numbered(xslices.Map(items, func(item any) string { return w.Value(item, view.Field{}) })), ", ")
	case isList && len(items) == 0:
		return ""
	}
	return w.Value(v, field)
}

// AnswerMessage is what a chat is sent: a line for the person, and then exact JSON for the model.
// It arrives as the person's own words, so nothing in it may be taken for a command, a mention or a file to attach.
func (w Wording) AnswerMessage(title string, lines []view.ReceiptLine, answer *view.Answer) (string, error) {
	summary := shorten(Inert(strings.Join(xslices.Map(lines, lineText), "; ")), maxLineWidth)
	line := w.Say("My answer to “{title}”: {answer}", "title", Inert(title), "answer", summary)
	if answer.Outdated {
		line = w.Say("My answer to an outdated version of “{title}”: {answer}", "title", Inert(title), "answer", summary)
	}
	encoded, err := JSON(answer, "")
	return Relayed(plainLine.Replace(line)) + "\n\n```json\n" + mediaTag.ReplaceAllString(plainJSON.Replace(encoded), `$1\u003a`) + "\n```", err
}

// Hermes attaches what follows an @, as in @file:PATH, or a MEDIA: tag. A chat would also draw Markdown's images and links, and end the block at a backtick.
// In JSON these characters occur only within texts, where their escapes mean the same.
var (
	plainLine = strings.NewReplacer("@", "@\u200b", "`", "'", "](", "]\u200b(", "<", "<\u200b")
	mediaTag  = regexp.MustCompile(`(?i)(media):`)
	plainJSON = strings.NewReplacer("@", `\u0040`, "`", `\u0060`, "<", `\u003c`)
)

func lineText(line view.ReceiptLine) string {
	if line.Label == "" || strings.ContainsAny(line.Label[len(line.Label)-1:], "?:") {
		return strings.TrimSpace(line.Label + " " + line.Text)
	}
	return line.Label + ": " + line.Text
}
