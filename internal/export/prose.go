package export

import (
	"fmt"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/internal/xslices"
)

// proseWriter writes a text widget's tree back as Markdown, which also reads well unrendered.
type proseWriter struct {
	escape func(string) string
	value  func(view.Node) cell
	// rendered says that the text will be read as Markdown, so a line must not begin like a heading or a list.
	rendered bool
	// links says that a value leads to its record.
	links bool
}

var (
	inlineMarks = map[view.NodeKind]string{view.NodeEmphasis: "*", view.NodeStrong: "**", view.NodeStrike: "~~"}
	inlineKinds = []view.NodeKind{view.NodeText, view.NodeEmphasis, view.NodeStrong, view.NodeStrike, view.NodeCode, view.NodeLink}
)

func (p proseWriter) blocks(nodes []view.Node) string {
	var out strings.Builder
	for _, node := range nodes {
		written := p.node(node)
		line := out.String()[strings.LastIndexByte(out.String(), '\n')+1:]
		if p.rendered && strings.TrimSpace(line) == "" && (node.Kind == view.NodeText || node.Kind == view.NodeValue) {
			written = escapeBlockStart(written)
		}
		// An exclamation mark before a link would make it an image.
		if before := out.String(); p.rendered && strings.HasSuffix(before, "!") && strings.HasPrefix(written, "[") {
			out.Reset()
			out.WriteString(strings.TrimSuffix(before, "!") + `\!`)
		}
		out.WriteString(written)
	}
	return strings.Trim(out.String(), "\n")
}

func (p proseWriter) node(n view.Node) string {
	p.links = p.links && n.Kind != view.NodeLink
	inner := p.escape(n.Text) + p.blocks(n.Children)
	switch n.Kind {
	case view.NodeValue:
		if p.links {
			return p.value(n).join(markdownPart)
		}
		return p.escape(p.value(n).text())
	case view.NodeParagraph:
		return inner + "\n\n"
	case view.NodeHeading:
		return "### " + inner + "\n\n"
	case view.NodeQuote:
		return indent(inner, "> ", "> ") + "\n\n"
	case view.NodeBullets, view.NodeNumbers:
		return "\n" + p.list(n) + "\n"
	case view.NodeCodeBlock:
		verbatim := proseWriter{escape: InertLines, value: p.value}
		return indent(InertLines(n.Text)+verbatim.blocks(n.Children), "    ", "    ") + "\n\n"
	case view.NodeCode:
		code := Inert(n.Text) + proseWriter{escape: Inert, value: p.value}.blocks(n.Children)
		if code == "" || strings.ContainsAny(code, "`|") { // it would end the span, or a table's cell
			return inner
		}
		return "`" + code + "`"
	case view.NodeRule:
		return "---\n\n"
	case view.NodeBreak:
		return "  \n"
	case view.NodeLink:
		return markdownLink(inner, n.Href)
	case view.NodeTable:
		return p.table(n) + "\n\n"
	default:
		return inlineMarks[n.Kind] + inner + inlineMarks[n.Kind]
	}
}

func (p proseWriter) list(n view.Node) string {
	var out strings.Builder
	for i, item := range n.Children {
		bullet := "- "
		if n.Kind == view.NodeNumbers {
			bullet = fmt.Sprintf("%d. ", n.Level+i)
		}
		out.WriteString(indent(p.blocks(item.Children), bullet, strings.Repeat(" ", len(bullet))) + "\n")
	}
	return out.String()
}

func (p proseWriter) table(n view.Node) string {
	cell := func(cell view.Node) string { return p.blocks(cell.Children) }
	rows := xslices.Map(n.Children, func(row view.Node) []string { return xslices.Map(row.Children, cell) })
	return markdownTable(rows, nil)
}

func bullets(items []listItem, escape func(string) string) string {
	var out strings.Builder
	for _, item := range items {
		out.WriteString("- " + item.mark + escape(item.text) + "\n")
	}
	return out.String() + "\n"
}

// words gives the text of parsed Markdown without its formatting.
func words(nodes []view.Node) string {
	var out strings.Builder
	for _, n := range nodes {
		out.WriteString(n.Text + words(n.Children))
		if !slices.Contains(inlineKinds, n.Kind) {
			out.WriteString(" ")
		}
	}
	return out.String()
}

func indent(s, first, rest string) string {
	return first + strings.ReplaceAll(strings.TrimRight(s, "\n"), "\n", "\n"+rest)
}
