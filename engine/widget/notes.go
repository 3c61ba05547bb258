package widget

import "graft/engine/view"

var notesKind = Kind{
	Name: "notes",
	Doc: "A text that the owner writes. Like a checklist, choice or form, it keeps what is entered for as long as " +
		"its id stays the same, and graft_data reads it. It may stand in the app's pages too, if places says so.",
	Keys:      []Key{{Name: "text", Doc: "A hint, shown while nothing is written."}},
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
	b.Accept(func(entry view.Entry) bool { return entry.Key == "text" && is[string](entry.Value) })
	return func(c *Context, out *view.Widget) error {
		showOne(out, "text", "Notes", c.Entries[b.Spec.ID]["text"])
		out.Body = NotesBody{Placeholder: b.Spec.Text}
		return nil
	}
}
