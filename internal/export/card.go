package export

import (
	"slices"
	"strconv"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
)

// shownWidgets leaves out a card's button, and the questions that its receipt answers.
func shownWidgets(v view.View) []view.Widget {
	return slices.DeleteFunc(slices.Clone(v.Widgets), func(w view.Widget) bool {
		isButton := widget.IsSubmit(w.Type) && w.State != view.Failed
		return isButton || v.Card != nil && v.Card.Receipt != nil && widget.IsQuestion(w.Type)
	})
}

// card ends a card's text with its receipt, or else with how to answer where there is nothing to click.
func (l layout) card(card *view.Card) {
	if card == nil {
		return
	}
	if card.Receipt != nil {
		l.receipt(card.Receipt)
		return
	}
	if len(card.Buttons) > 1 {
		l.out.paragraph(slices.Concat([]string{"(" + l.Say("choose one") + ")"}, numbered(card.Buttons))...)
	}
	l.out.note(l.Say("To answer, type your reply in the chat."))
}

func (l layout) receipt(receipt *view.Receipt) {
	if receipt.SecondsLeft > 0 {
		l.out.note(l.Say("An answer is on its way, and can still be cancelled."))
		return
	}
	l.out.paragraph(l.Say("Answered on {time}", "time", l.time(receipt.At)))
	var items []listItem
	for _, line := range receipt.Lines {
		items = append(items, listItem{text: lineText(line)})
	}
	l.out.list(items)
}

func numbered(texts []string) []string {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = strconv.Itoa(i+1) + ". " + text
	}
	return lines
}

// question writes a widget so that it can be answered by typing. It returns false for one that asks nothing.
func (l layout) question(w view.Widget) bool {
	switch body := w.Body.(type) {
	case widget.ChoiceBody:
		l.out.paragraph(slices.Concat([]string{strings.TrimSpace(body.Question + " (" + l.Say("choose one") + ")")}, numbered(body.Options))...)
	case widget.ChecklistBody:
		var items []string
		for _, row := range w.Rows {
			item := ticked(row["done"] == true, l.Value(row["item"], view.Field{}))
			items = append(items, item.mark+item.text)
		}
		l.out.paragraph(slices.Concat([]string{"(" + l.Say("choose any") + ")"}, numbered(items))...)
	case widget.NotesBody:
		l.out.paragraph(withoutEmpty(body.Placeholder, "("+l.Say("in your own words")+")", onlyText(w))...)
	case widget.FormBody:
		l.formQuestions(w, body)
	default:
		return false
	}
	return true
}

func (l layout) formQuestions(w view.Widget, body widget.FormBody) {
	asked := body.Asked(w)
	if body.PerRow {
		l.out.paragraph(numbered(l.rowTexts(w, w.Fields[1:len(w.Fields)-len(asked)]))...)
	}
	for n, field := range asked {
		input := body.Inputs[n]
		if input.Type == "reveal" || !body.PerRow && body.Rows[0].Cells[n].Hidden {
			continue
		}
		notes := []string{l.expected(input)}
		if slices.ContainsFunc(body.Rows, func(row widget.FormRow) bool { return row.Cells[n].Hidden }) {
			notes = append(notes, l.Say("for the rows where it applies"))
		} else if body.PerRow && !input.AmongRows {
			notes = append(notes, l.Say("for each row"))
		}
		if body.PerRow && input.Options != nil { // the numbers stand for the rows
			notes[0], input.Options = strings.Join(input.Options, " / "), nil
		}
		if input.Required {
			notes = append(notes, l.Say("required"))
		}
		if !body.PerRow && input.Type != "rank" && w.Rows[0][field.Name] != false {
			if now := l.answerText(w.Rows[0], field, input); now != "" {
				notes = append(notes, l.Say("now {value}", "value", now))
			}
		}
		heading := field.Label + " (" + strings.Join(notes, "; ") + ")"
		l.out.paragraph(slices.Concat(withoutEmpty(heading, input.Hint), numbered(input.Options))...)
	}
}

// rowTexts names each row of a form, with its record's id and its columns.
func (l layout) rowTexts(w view.Widget, columns []view.Field) (texts []string) {
	for i, row := range w.Rows {
		text := l.rowLabel(w, i)
		if id, isNumbered := row["id"].(float64); isNumbered && markAt(w.Marks, i).Name != "" {
			text = l.Value(id, view.Field{Format: "id"}) + " " + text
		}
		var details []string
		for _, field := range columns {
			details = append(details, l.label(field)+": "+l.Value(row[field.Name], field))
		}
		if details != nil {
			text += " (" + strings.Join(details, ", ") + ")"
		}
		texts = append(texts, text)
	}
	return texts
}

// expected says what kind of answer an input takes.
func (l layout) expected(input widget.FormInput) string {
	switch {
	case input.Type == "rank":
		return l.Say("put the numbers in order")
	case input.Many:
		return l.Say("choose any")
	case input.Type == "choice" || input.Type == "select":
		return l.Say("choose one")
	case input.Min != nil && input.Max != nil:
		return l.Say("{from} to {to}", "from", l.Value(*input.Min, view.Field{}), "to", l.Value(*input.Max, view.Field{}))
	case input.Type == "number":
		return l.Say("a number")
	case input.Type == "date":
		return l.Say("a date")
	case input.Type == "toggle":
		return l.Say("yes or no")
	}
	return l.Say("in your own words")
}
