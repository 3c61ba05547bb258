package text

import (
	"strings"

	"graft/engine/view"
)

// terminal lays a view out as plain text.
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

func (t *terminal) prose(nodes []view.Node, value func(view.Node) string) {
	t.WriteString(proseWriter{Inert, value}.blocks(nodes) + "\n\n")
}
