package text

import (
	"regexp"
	"strings"

	"graft/engine/view"
)

// markdown lays a view out as GitHub-flavoured Markdown.
type markdown struct{ strings.Builder }

// markup matches what Markdown would read as formatting, HTML, an image or the start of a block.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~$]|^ *[#+=-]")

func escapeMarkdown(s string) string {
	return markup.ReplaceAllStringFunc(Inert(s), func(match string) string {
		return match[:len(match)-1] + `\` + match[len(match)-1:]
	})
}

func (m *markdown) heading(level int, title string) {
	m.WriteString(strings.Repeat("#", level) + " " + escapeMarkdown(title) + "\n\n")
}

func (m *markdown) paragraph(lines ...string) {
	for _, line := range lines {
		m.WriteString(escapeMarkdown(line) + "\n\n")
	}
}

func (m *markdown) grid(g Grid) {
	rows := make([][]string, len(g.Rows))
	for r, row := range g.Rows {
		for _, cell := range row {
			rows[r] = append(rows[r], escapeMarkdown(cell))
		}
	}
	m.WriteString(markdownTable(rows, g.Right) + "\n\n")
}

func (m *markdown) prose(nodes []view.Node, value func(view.Node) string) {
	m.WriteString(proseWriter{escapeMarkdown, value}.blocks(nodes) + "\n\n")
}

func markdownTable(rows [][]string, right map[int]bool) string {
	var lines []string
	for r, row := range rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
		if r == 0 {
			rule := "|"
			for c := range row {
				rule += map[bool]string{false: " --- |", true: " --: |"}[right[c]]
			}
			lines = append(lines, rule)
		}
	}
	return strings.Join(lines, "\n")
}
