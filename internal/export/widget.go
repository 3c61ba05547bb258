package export

import (
	"cmp"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// layout decides what every document says of a widget.
type layout struct {
	out document
	Wording
	// asks says that the inputs are those of a card, which is answered by typing.
	asks bool
}

// widget writes any widget from its fields and rows, so a new type is in every document from the start.
func (l layout) widget(w view.Widget) {
	if w.Supplied != "" {
		l.out.note(l.Say("Rows supplied by the agent, as of {date}.", "date", l.date(w.Supplied)))
	}
	if w.Search != "" {
		l.out.note(l.Say("Only the rows that match “{search}”.", "search", w.Search))
	}
	for _, sentence := range w.Unknown {
		l.out.note(l.Sentence(sentence))
	}
	l.content(w)
	if w.Seen != nil && len(w.Seen.Hidden) > 0 {
		l.out.note(l.Plural(len(w.Seen.Hidden), "{n} seen row is hidden.", "{n} seen rows are hidden."))
	}
}

func (l layout) content(w view.Widget) {
	body, isProse := w.Body.(widget.TextBody)
	switch {
	case w.State == view.Loading:
		l.out.note(l.Say("Still being read."))
	case w.State == view.Failed:
		l.out.failure(l.failure(w))
	case l.asks && l.question(w):
	case isEntered(w):
		l.entered(w)
	case isProse && (len(w.Fields) == 0 || len(w.Rows) > 0):
		l.out.prose(body.Nodes, func(n view.Node) cell { return l.cell(w.Fields[n.Field], w.Rows[n.Row], markAt(w.Marks, n.Row)) })
	case w.Total == 0 && len(w.Rows) == 0:
		l.out.note(cmp.Or(w.Message, l.Say("Nothing to show.")))
	case len(w.Rows) > 0 && !l.out.drawing(w):
		l.rows(w)
	}
	if len(w.Rows) < w.Total {
		l.out.note(l.coverage(w))
	}
}

func (l layout) rows(w view.Widget) {
	if cards, compare := l.comparedCards(w); compare {
		l.out.table(cards)
		return
	}
	l.out.table(l.table(w, recordFields(w)))
	if board, isBoard := w.Body.(widget.BoardBody); isBoard {
		l.out.table(l.lanes(board))
	}
}

func (l layout) failure(w view.Widget) string {
	switch {
	case l.formats == nil:
		return "Error: " + w.Message
	case w.Sentence != nil:
		return l.Say("This cannot be shown.") + " " + l.Sentence(*w.Sentence)
	}
	return l.Say("This cannot be shown.") + " " + w.Message
}

// coverage says which of a widget's rows were listed, when those are not all of them.
func (l layout) coverage(w view.Widget) string {
	shown, total := l.count(len(w.Rows)), l.count(w.Total)
	switch body := w.Body.(type) {
	case widget.BoardBody:
		counts := xslices.Map(body.Lanes, func(lane widget.Lane) string {
			return l.name(lane.Value, lane.Label, body.LaneField) + " (" + l.count(lane.Count) + ")"
		})
		return l.Say("{shown} of {total} rows: a page of each lane. Lanes: {lanes}.", "shown", shown, "total", total, "lanes", strings.Join(counts, ", "))
	case widget.CalendarBody:
		return l.Say("{shown} of {total} rows, from {from} to {to}.", "shown", shown, "total", total, "from", l.date(body.Window.From), "to", l.date(body.Window.To))
	case widget.GraphBody:
		return l.Say("{shown} of {total} rows: no dependency touches the others.", "shown", shown, "total", total)
	}
	if len(w.Rows) == 0 {
		return l.Say("{shown} of {total} rows.", "shown", shown, "total", total)
	}
	return l.Say("Rows {from} to {to} of {total}.", "from", l.count(w.Offset+1), "to", l.count(w.Offset+len(w.Rows)), "total", total)
}

// isEntered says that a widget holds what the owner entered, which reads better as sentences and lists than as a table.
func isEntered(w view.Widget) bool {
	switch body := w.Body.(type) {
	case widget.NotesBody, widget.ChoiceBody:
		return true
	case widget.FormBody:
		return !body.PerRow
	case widget.ChecklistBody:
		return len(w.Rows) > 0
	}
	return false
}

func (l layout) entered(w view.Widget) {
	var items []listItem
	switch body := w.Body.(type) {
	case widget.NotesBody:
		if text := onlyText(w); text != "" {
			l.out.verbatim(text)
		} else {
			l.out.note(l.Say("No notes yet."))
		}
		return
	case widget.ChoiceBody:
		if body.Question != "" {
			l.out.paragraph(body.Question)
		}
		for _, option := range body.Options {
			items = append(items, ticked(option == onlyText(w), option))
		}
	case widget.ChecklistBody:
		for _, row := range w.Rows {
			items = append(items, ticked(row["done"] == true, l.Value(row["item"], view.Field{})))
		}
	case widget.FormBody:
		for _, field := range w.Fields {
			items = append(items, listItem{text: field.Label + ": " + l.Value(w.Rows[0][field.Name], field)})
		}
	}
	l.out.list(items)
}

// onlyText is the one value of a widget, or empty while nothing is entered.
func onlyText(w view.Widget) string {
	if len(w.Rows) == 0 {
		return ""
	}
	return plain(w.Rows[0][w.Fields[0].Name], w.Fields[0])
}

const tickedBox, emptyBox = "[x] ", "[ ] "

func ticked(done bool, text string) listItem {
	if done {
		return listItem{tickedBox, text}
	}
	return listItem{emptyBox, text}
}
