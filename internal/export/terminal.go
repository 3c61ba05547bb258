package export

import (
	"strings"

	"github.com/rivo/uniseg"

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

func (t *terminal) note(text string) { t.paragraph(text) }

func (t *terminal) failure(text string) { t.paragraph(text) }

func (t *terminal) drawing(view.Widget) bool { return false }

func (t *terminal) table(rows table) {
	grid := rows.grid(func(p part) string { return p.text }, func(tone view.Tone) string { return " [" + string(tone) + "]" })
	t.WriteString(grid.String() + "\n")
}

func (t *terminal) verbatim(text string) {
	t.WriteString(indent(InertLines(text), "  ", "  ") + "\n\n")
}

func (t *terminal) list(items []listItem) { t.WriteString(bullets(items, Inert)) }

func (t *terminal) untitled(w view.Widget, _ bool) { t.heading(2, inTab(w, w.ID)) }

func (t *terminal) prose(nodes []view.Node, value func(view.Node) cell) {
	t.WriteString(proseWriter{escape: Inert, value: value}.blocks(nodes) + "\n\n")
}

// maxCellWidth keeps one long title from pushing every other column off the screen.
const maxCellWidth = 60

// Grid is a table of text. Its first row is the heading.
type Grid struct {
	Rows [][]string
	// Right marks the columns of figures.
	Right map[int]bool
}

// String aligns the columns by their width on screen, which text/tabwriter gets wrong for wide characters.
func (g Grid) String() string {
	cells := make([][]string, len(g.Rows))
	widths := map[int]int{}
	for r, row := range g.Rows {
		for c, cell := range row {
			cell = shorten(Inert(cell), maxCellWidth)
			cells[r] = append(cells[r], cell)
			widths[c] = max(widths[c], uniseg.StringWidth(cell))
		}
	}
	var out strings.Builder
	for _, row := range cells {
		for c, cell := range row {
			padding := strings.Repeat(" ", widths[c]-uniseg.StringWidth(cell))
			if g.Right[c] {
				row[c] = padding + cell
			} else {
				row[c] = cell + padding
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
	}
	return out.String()
}

func shorten(s string, width int) string {
	if uniseg.StringWidth(s) <= width {
		return s
	}
	var out strings.Builder
	for clusters := uniseg.NewGraphemes(s); clusters.Next() && clusters.Width() < width; width -= clusters.Width() {
		out.WriteString(clusters.Str())
	}
	return out.String() + "…"
}
