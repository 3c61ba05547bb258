package channel

import (
	"html"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	table "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	xhtml "golang.org/x/net/html"

	"graft/internal/xslices"
)

// WithDigest makes a notice hold a whole feature: as a page for mail, and as lines for the rest.
// Of its links, only the notice's own and those into some sites stay, since a task's description can hold any.
func (n Notice) WithDigest(page, markdown string, sites ...string) Notice {
	trusted := func(link string) bool {
		return link == n.Link || slices.ContainsFunc(sites, func(site string) bool {
			return site != "" && strings.HasPrefix(link, strings.TrimSuffix(site, "/")+"/")
		})
	}
	n.HTML, n.Lines = breakLinksInHTML(page, trusted), linesOf([]byte(markdown), trusted)
	return n
}

// breakLinksInHTML leaves a page no link but the trusted ones, and no text that a mail program would make into one.
func breakLinksInHTML(page string, trusted func(link string) bool) string {
	var out strings.Builder
	tokens := xhtml.NewTokenizer(strings.NewReader(page))
	inStyle := false
	for tokens.Next() != xhtml.ErrorToken {
		raw := string(tokens.Raw())
		token := tokens.Token()
		opens := token.Type == xhtml.StartTagToken
		switch {
		case token.Type == xhtml.TextToken && !inStyle:
			raw = html.EscapeString(breakLinks(token.Data))
		case opens && token.Data == "a":
			token.Attr = xslices.Filter(token.Attr, func(a xhtml.Attribute) bool { return a.Key != "href" || trusted(a.Val) })
			raw = token.String()
		}
		inStyle = opens && token.Data == "style"
		out.WriteString(raw)
	}
	return out.String()
}

var markdownParser = goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()

// linesOf gives a line for each heading, paragraph, item and table row. It drops the top heading, which the notice's title replaces.
func linesOf(source []byte, trusted func(link string) bool) (lines []Line) {
	_ = ast.Walk(markdownParser.Parse(text.NewReader(source)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		var style lineStyle
		switch node := node.(type) {
		case *ast.Heading:
			if node.Level == 1 {
				return ast.WalkSkipChildren, nil
			}
			style = headingLine
		case *table.Table:
			if entering && node.ChildCount() == 2 {
				lines = append(lines, labelledRow(node, source, trusted))
				return ast.WalkSkipChildren, nil
			}
			return ast.WalkContinue, nil
		case *ast.Paragraph, *table.TableHeader:
			style = plainLine
		case *ast.TextBlock, *table.TableRow:
			style = bulletLine
		default:
			return ast.WalkContinue, nil
		}
		if line := lineOf(node, source, trusted); entering && line.Text != "" {
			line.style = style
			lines = append(lines, line)
		}
		return ast.WalkSkipChildren, nil
	})
	return lines
}

// labelledRow writes a table of one row, such as a set of figures, with each heading beside its value.
func labelledRow(node *table.Table, source []byte, trusted func(link string) bool) Line {
	var pairs []string
	heading, value := node.FirstChild().FirstChild(), node.LastChild().FirstChild()
	for heading != nil && value != nil {
		pairs = append(pairs, lineOf(heading, source, trusted).Text+": "+lineOf(value, source, trusted).Text)
		heading, value = heading.NextSibling(), value.NextSibling()
	}
	return Line{Text: strings.Join(pairs, " · "), Link: lineOf(node.LastChild(), source, trusted).Link}
}

// lineOf gives a block's words, with a dot between cells, and its first trusted link.
func lineOf(block ast.Node, source []byte, trusted func(link string) bool) (line Line) {
	cells := []string{""}
	_ = ast.Walk(block, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *table.TableCell:
			cells = append(cells, "")
		case *ast.Text:
			cells[len(cells)-1] += string(util.UnescapePunctuations(node.Value(source)))
			if node.SoftLineBreak() || node.HardLineBreak() {
				cells[len(cells)-1] += " "
			}
		case *ast.Link:
			link := string(util.UnescapePunctuations(node.Destination))
			if line.Link == "" && trusted(link) {
				line.Link = link
			}
		}
		return ast.WalkContinue, nil
	})
	line.Text = strings.Join(xslices.Filter(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }), " · ")
	return line
}
