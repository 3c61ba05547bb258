package export

import (
	"regexp"
	"strings"

	"graft/engine/view"
)

// markdown lays a view out as GitHub-flavoured Markdown.
type markdown struct{ strings.Builder }

var (
	// inlineMarkup matches what Markdown would read as formatting, HTML or an entity.
	// It also matches an underscore within a word, which is not that, so as to pass over it.
	inlineMarkup = regexp.MustCompile("[\\pL\\d](?:_+[\\pL\\d]+)+|[\\\\`*_\\[\\]<|~]|&#?\\w+;")
	// blockStart matches the opening of a heading, a list, a rule or a quote, with the sign to escape in a group.
	blockStart = regexp.MustCompile(`^ *(?:(#+|[-+=]+)(?: |$)|\d+([.)])(?: |$)|(>))`)
)

// escapeMarkdown is for text that begins a line.
func escapeMarkdown(s string) string { return escapeBlockStart(escapeInline(s)) }

// escapeInline escapes no more than it must, since Markdown is often read as it is.
func escapeInline(s string) string {
	s = inlineMarkup.ReplaceAllStringFunc(Inert(s), func(match string) string {
		if strings.ContainsAny(match[:1], "\\`*_[]<|~&") {
			return `\` + match
		}
		return match
	})
	if strings.Count(s, "$") > 1 { // GitHub reads a formula between two
		s = strings.ReplaceAll(s, "$", `\$`)
	}
	return s
}

func escapeBlockStart(s string) string {
	groups := blockStart.FindStringSubmatchIndex(s)
	if groups == nil {
		return s
	}
	sign := max(groups[2], groups[4], groups[6])
	return s[:sign] + `\` + s[sign:]
}

func (m *markdown) heading(level int, title string) {
	m.WriteString(strings.Repeat("#", level) + " " + escapeInline(title) + "\n\n")
}

func (m *markdown) paragraph(lines ...string) {
	for _, line := range lines {
		m.WriteString(escapeMarkdown(line) + "\n\n")
	}
}

func (m *markdown) note(text string) { m.paragraph(text) }

func (m *markdown) failure(text string) { m.paragraph(text) }

func (m *markdown) drawing(view.Widget) bool { return false }

func (m *markdown) table(rows table) {
	grid := rows.grid(markdownPart, func(tone view.Tone) string { return toneDots[tone] })
	m.WriteString(markdownTable(grid.Rows, grid.Right) + "\n\n")
}

func markdownPart(p part) string {
	if p.link == "" {
		return escapeInline(p.text)
	}
	return markdownLink(escapeInline(p.text), p.link)
}

// hrefEscapes leaves nothing that would end an address, or a table's cell.
var hrefEscapes = strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C", "(", "%28", ")", "%29", " ", "%20", "|", "%7C", "`", "%60")

func markdownLink(words, href string) string {
	return "[" + words + "](" + hrefEscapes.Replace(Inert(href)) + ")"
}

func (m *markdown) verbatim(text string) {
	for paragraph := range strings.SplitSeq(InertLines(text), "\n\n") {
		var lines []string
		for line := range strings.Lines(strings.TrimSpace(paragraph)) {
			lines = append(lines, escapeMarkdown(strings.TrimSpace(line)))
		}
		if lines != nil {
			m.WriteString(strings.Join(lines, "  \n") + "\n\n")
		}
	}
}

func (m *markdown) list(items []listItem) { m.WriteString(bullets(items, escapeMarkdown)) }

// untitled has no heading, as on the page. A rule keeps the widget from reading as part of the one before.
func (m *markdown) untitled(w view.Widget, isFirst bool) {
	switch {
	case w.Tab != "":
		m.heading(2, w.Tab)
	case !isFirst:
		m.WriteString("---\n\n")
	}
}

// toneDots stand for the page's colours. What is muted there is plain here.
var toneDots = map[view.Tone]string{view.Danger: " 🔴", view.Warning: " 🟠", view.Success: " 🟢", view.Info: " 🔵", view.Accent: " 🟣"}

func (m *markdown) prose(nodes []view.Node, value func(view.Node) cell) {
	m.WriteString(proseWriter{escape: escapeInline, value: value, rendered: true, links: true}.blocks(nodes) + "\n\n")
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
