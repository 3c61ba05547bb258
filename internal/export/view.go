package export

import (
	"slices"
	"strings"

	"graft/engine/view"
)

// document is a way to lay out a widget's parts.
type document interface {
	paragraph(lines ...string)
	// note says what a widget leaves out, or where its rows came from.
	note(text string)
	failure(text string)
	// drawing draws a widget in a way of its own, if the document has one for it. Otherwise its rows are listed.
	drawing(w view.Widget) (drawn bool)
	table(table)
	prose(nodes []view.Node, value func(view.Node) cell)
	// verbatim writes a text with its line breaks.
	verbatim(text string)
	list(items []listItem)
}

// listItem is a line of a list. Its mark, such as a tick box, is not the user's text.
type listItem struct{ mark, text string }

// textDocument is a document of plain lines.
type textDocument interface {
	document
	heading(level int, title string)
	// untitled opens a widget that has no title. isFirst says that nothing but the view's own heading stands above it.
	untitled(w view.Widget, isFirst bool)
	String() string
}

// View writes a view for a terminal or a chat. Where its data is old or incomplete, it leads with that.
func View(v view.View) string { return layText(&terminal{}, Wording{}, v) }

// Markdown writes a view as a standalone report, in the view's language. In English its dates are ISO, which every reader takes the same way.
func Markdown(v view.View) string {
	words := WordingOf(v.Locale)
	if words.messages == nil {
		words = Wording{}
	}
	return layText(&markdown{}, words, v)
}

func layText(out textDocument, words Wording, v view.View) string {
	out.paragraph(words.caveats(v)...)
	out.heading(1, v.Title)
	out.paragraph(withoutEmpty(v.Description, words.dateLine(v), words.filters(v.Controls))...)
	lay := layout{out: out, Wording: words, asks: v.Card != nil}
	for i, w := range shownWidgets(v) {
		switch {
		case w.Title != "":
			out.heading(2, inTab(w, w.Title))
		case v.Card == nil:
			out.untitled(w, i == 0)
		case w.Tab != "": // a card is read by the person, to whom its ids say nothing
			out.heading(2, w.Tab)
		}
		lay.widget(w)
	}
	lay.card(v.Card)
	return strings.TrimSpace(out.String()) + "\n"
}

func withoutEmpty(texts ...string) []string {
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

func inTab(w view.Widget, name string) string {
	if w.Tab == "" {
		return name
	}
	return w.Tab + ": " + name
}
