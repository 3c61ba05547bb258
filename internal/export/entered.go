package export

import (
	"graft/engine/view"
	"graft/engine/widget"
)

// isEntered says that a widget holds what the owner entered, which reads better as sentences and lists than as a table.
func isEntered(w view.Widget) bool {
	switch w.Body.(type) {
	case widget.NotesBody, widget.ChoiceBody, widget.FormBody:
		return true
	case widget.ChecklistBody:
		return len(w.Rows) > 0
	}
	return false
}

func layEntered(out document, w view.Widget) {
	var items []listItem
	switch body := w.Body.(type) {
	case widget.NotesBody:
		if text := onlyText(w); text != "" {
			out.verbatim(text)
		} else {
			out.paragraph("No notes yet.")
		}
		return
	case widget.ChoiceBody:
		if body.Question != "" {
			out.paragraph(body.Question)
		}
		for _, option := range body.Options {
			items = append(items, ticked(option == onlyText(w), option))
		}
	case widget.ChecklistBody:
		for _, row := range w.Rows {
			items = append(items, ticked(row["done"] == true, readable(row["item"], view.Field{})))
		}
	case widget.FormBody:
		for _, field := range w.Fields {
			items = append(items, listItem{text: field.Label + ": " + readable(w.Rows[0][field.Name], field)})
		}
	}
	out.list(items)
	layCoverage(out, w)
}

// onlyText is the one value of a widget, or empty while nothing is entered.
func onlyText(w view.Widget) string {
	if len(w.Rows) == 0 {
		return ""
	}
	return plain(w.Rows[0][w.Fields[0].Name], w.Fields[0])
}

func ticked(done bool, text string) listItem {
	if done {
		return listItem{"[x] ", text}
	}
	return listItem{"[ ] ", text}
}
