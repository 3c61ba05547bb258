package widget

import "graft/engine/view"

// The widget that holds one text, and the key of that entry.
const (
	NotesType = "notes"
	NotesKey  = "text"
)

var notesKind = Kind{
	Name: NotesType,
	Doc: "A text that the owner writes. Like a checklist, choice or form, it keeps what is entered for as long as " +
		"its id stays the same, and graft_data reads it. It may stand in the app's pages too, if places says so.",
	Keys:      []Key{{Name: "text", Doc: "A hint, shown while nothing is written."}, requiredKey},
	Example:   `{"id": "log", "type": "notes", "title": "Decisions", "text": "What was decided, and why"}`,
	OwnBoard:  true,
	AlsoInApp: true,
	Compile:   compileNotes,
}

// NotesBody is the body of a notes widget. Its one row, if anything is written, has the field text.
type NotesBody struct {
	Placeholder string `json:"placeholder,omitempty"`
}

func compileNotes(b *Builder) Evaluator {
	return compileSole(b, func(s *settled, out *view.Widget) {
		showOne(out, "text", "Notes", s.cells[0].value)
		out.Body = NotesBody{Placeholder: b.Spec.Text}
	})
}
