package export

import (
	"strings"

	"graft/engine/view"
)

// terminal lays a view out as plain text, for whoever works on the feature. So it keeps two of the blueprint's own words:
// the id of a widget with no title, which commands and tools take, and the names of tones.
type terminal struct{ strings.Builder }

func (t *terminal) heading(level int, title string) {
	t.WriteString(strings.Repeat("#", level) + " " + Inert(title) + "\n")
}

func (t *terminal) paragraph(lines ...string) {
	for _, line := range lines {
		t.WriteString(Inert(line) + "\n")
	}
	t.WriteString("\n")
}

func (t *terminal) grid(g Grid) { t.WriteString(g.String() + "\n") }

func (t *terminal) verbatim(text string) {
	t.WriteString(indent(InertLines(text), "  ", "  ") + "\n\n")
}

func (t *terminal) list(items []listItem) { t.WriteString(bullets(items, Inert)) }

func (t *terminal) untitled(w view.Widget, _ bool) { t.heading(2, inTab(w, w.ID)) }

func (t *terminal) tone(tone view.Tone) string { return " [" + string(tone) + "]" }

func (t *terminal) prose(nodes []view.Node, value func(view.Node) string) {
	t.WriteString(proseWriter{escape: Inert, value: value}.blocks(nodes) + "\n\n")
}
