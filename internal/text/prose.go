package text

import (
	"fmt"
	"strings"

	"graft/engine/view"
)

// proseWriter writes a text widget's tree back as Markdown, which also reads well unrendered.
type proseWriter struct {
	escape func(string) string
	value  func(view.Node) string
}

var (
	inlineMarks = map[view.NodeKind]string{view.NodeEmphasis: "*", view.NodeStrong: "**", view.NodeStrike: "~~"}
	hrefEscapes = strings.NewReplacer("<", "%3C", ">", "%3E", `\`, "%5C")
)

func (p proseWriter) blocks(nodes []view.Node) string {
	var out strings.Builder
	for _, node := range nodes {
		out.WriteString(p.node(node))
	}
	return strings.Trim(out.String(), "\n")
}

func (p proseWriter) node(n view.Node) string {
	inner := p.escape(n.Text) + p.blocks(n.Children)
	switch n.Kind {
	case view.NodeValue:
		return p.escape(p.value(n))
	case view.NodeParagraph:
		return inner + "\n\n"
	case view.NodeHeading:
		return "### " + inner + "\n\n"
	case view.NodeQuote:
		return indent(inner, "> ", "> ") + "\n\n"
	case view.NodeBullets, view.NodeNumbers:
		return "\n" + p.list(n) + "\n"
	case view.NodeCodeBlock:
		verbatim := proseWriter{InertLines, p.value}
		return indent(InertLines(n.Text)+verbatim.blocks(n.Children), "    ", "    ") + "\n\n"
	case view.NodeRule:
		return "---\n\n"
	case view.NodeBreak:
		return "  \n"
	case view.NodeLink:
		return "[" + inner + "](<" + hrefEscapes.Replace(Inert(n.Href)) + ">)"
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
	rows := make([][]string, len(n.Children))
	for r, row := range n.Children {
		for _, cell := range row.Children {
			rows[r] = append(rows[r], p.blocks(cell.Children))
		}
	}
	return markdownTable(rows, nil)
}

func indent(s, first, rest string) string {
	return first + strings.ReplaceAll(strings.TrimRight(s, "\n"), "\n", "\n"+rest)
}
