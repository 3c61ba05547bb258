// Package markdown parses untrusted Markdown into a tree that is safe to draw: raw HTML stays text,
// an image is only its description, and a link leads only to http, https or mailto.
package markdown

import (
	"bufio"
	"bytes"
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	east "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	markup "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"graft/engine/view"
)

// Options says what a text may hold.
type Options struct {
	// Links keeps links. Otherwise only their words remain.
	Links bool
	// Placeholders reads {name} as a view.NodeValue whose Text is name. None is read in code or in an address.
	Placeholders bool
}

var (
	extensions        = goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Linkify)
	plainParser       = goldmark.New(extensions).Parser()
	placeholderParser = goldmark.New(extensions, goldmark.WithParserOptions(
		parser.WithInlineParsers(util.Prioritized(placeholders{}, 0)))).Parser()
)

// containers are the kinds that need nothing but their children.
var containers = map[ast.NodeKind]view.NodeKind{
	ast.KindParagraph: view.NodeParagraph, ast.KindBlockquote: view.NodeQuote, ast.KindListItem: view.NodeItem,
	ast.KindThematicBreak: view.NodeRule, east.KindStrikethrough: view.NodeStrike,
	east.KindTable: view.NodeTable, east.KindTableHeader: view.NodeRow, east.KindTableRow: view.NodeRow,
}

// Parse never fails: what it cannot read as Markdown stays text.
func Parse(source string, options Options) []view.Node {
	if !Fits(source) {
		return []view.Node{{Kind: view.NodeParagraph, Children: words(source)}}
	}
	reader := plainParser
	if options.Placeholders {
		reader = placeholderParser
	}
	c := converter{[]byte(source), options}
	return c.children(reader.Parse(text.NewReader(c.source)), 0)
}

type converter struct {
	source []byte
	Options
}

func (c converter) children(parent ast.Node, depth int) []view.Node {
	if depth > MaxDepth {
		return words(c.textOf(parent))
	}
	var nodes []view.Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		for _, node := range c.convert(child, depth+1) {
			if last := len(nodes) - 1; last >= 0 && node.Kind == view.NodeText && nodes[last].Kind == view.NodeText {
				nodes[last].Text += node.Text
			} else {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

func (c converter) convert(node ast.Node, depth int) []view.Node {
	if leaf, isLeaf := c.leaf(node); isLeaf {
		return leaf
	}
	out := view.Node{Kind: containers[node.Kind()], Children: c.children(node, depth)}
	switch node := node.(type) {
	case *ast.Heading:
		out.Kind, out.Level = view.NodeHeading, node.Level
	case *ast.List:
		out.Kind, out.Level = choose(node.IsOrdered(), view.NodeNumbers, view.NodeBullets), node.Start
	case *ast.Emphasis:
		out.Kind = choose(node.Level > 1, view.NodeStrong, view.NodeEmphasis)
	case *east.TableCell:
		out.Kind = choose(node.Parent().Kind() == east.KindTableHeader, view.NodeHeadCell, view.NodeCell)
	case *ast.Link:
		return c.link(unescape(node.Destination), out.Children)
	}
	if out.Kind == "" {
		return out.Children
	}
	return []view.Node{out}
}

func (c converter) leaf(node ast.Node) ([]view.Node, bool) {
	switch node := node.(type) {
	case *ast.Text:
		nodes := words(unescape(node.Value(c.source)))
		if node.SoftLineBreak() || node.HardLineBreak() {
			nodes = append(nodes, view.Node{Kind: view.NodeBreak})
		}
		return nodes, true
	case *placeholder:
		return []view.Node{{Kind: view.NodeValue, Text: node.name}}, true
	case *ast.AutoLink:
		address := string(node.URL(c.source))
		if node.AutoLinkType == ast.AutoLinkEmail {
			address = "mailto:" + strings.TrimPrefix(address, "mailto:")
		}
		return c.link(address, words(string(node.Label(c.source)))), true
	case *ast.CodeSpan:
		return []view.Node{{Kind: view.NodeCode, Text: c.textOf(node)}}, true
	case *ast.CodeBlock, *ast.FencedCodeBlock:
		return []view.Node{{Kind: view.NodeCodeBlock, Text: string(node.Lines().Value(c.source))}}, true
	case *ast.RawHTML:
		return words(string(node.Segments.Value(c.source))), true
	case *ast.HTMLBlock:
		raw := string(node.Lines().Value(c.source))
		if node.HasClosure() {
			raw += string(node.ClosureLine.Value(c.source))
		}
		return []view.Node{{Kind: view.NodeParagraph, Children: words(strings.TrimSpace(raw))}}, true
	}
	return nil, false
}

func (c converter) link(address string, label []view.Node) []view.Node {
	parsed, err := url.Parse(address)
	if !c.Links || err != nil || !slices.Contains([]string{"http", "https", "mailto"}, parsed.Scheme) {
		return label
	}
	return []view.Node{{Kind: view.NodeLink, Href: parsed.String(), Children: label}}
}

func (c converter) textOf(parent ast.Node) string {
	var all strings.Builder
	_ = ast.Walk(parent, func(node ast.Node, entering bool) (ast.WalkStatus, error) { // the walker returns no error
		if part, isText := node.(*ast.Text); isText && entering {
			all.Write(part.Value(c.source))
		}
		return ast.WalkContinue, nil
	})
	return all.String()
}

func words(text string) []view.Node {
	if text == "" {
		return nil
	}
	return []view.Node{{Kind: view.NodeText, Text: text}}
}

// unescape resolves backslashes and entities. Only goldmark's HTML writer does both in one pass, so its escaping is undone.
func unescape(raw []byte) string {
	var escaped bytes.Buffer
	writer := bufio.NewWriterSize(&escaped, len(raw)+1)
	markup.DefaultWriter.Write(writer, raw)
	_ = writer.Flush() // a buffer takes everything
	return html.UnescapeString(escaped.String())
}

func choose(first bool, a, b view.NodeKind) view.NodeKind {
	if first {
		return a
	}
	return b
}

// Parsing can cost the square of a text's marks, and anyone may write a description. Beyond these limits a text stays plain.
const (
	// MaxBytes bounds the text.
	MaxBytes = 32_000
	// MaxMarks bounds the characters that open a link, a quote or emphasis.
	MaxMarks = 1000
	// MaxCells bounds the lines times the widest row of a table, since short rows are padded.
	MaxCells = 5000
	// MaxDepth bounds nesting. Only what lies deeper stays plain.
	MaxDepth = 16
)

// Fits says whether a text is within the limits, and so would be parsed.
func Fits(source string) bool {
	if len(source) > MaxBytes {
		return false
	}
	marks, lines, widest := 0, 0, 0
	for _, mark := range []string{"[", ">", "*", "_", "~"} {
		marks += strings.Count(source, mark)
	}
	for line := range strings.Lines(source) {
		lines, widest = lines+1, max(widest, strings.Count(line, "|"))
	}
	return marks <= MaxMarks && lines*widest <= MaxCells
}

var (
	placeholderKind    = ast.NewNodeKind("Placeholder")
	placeholderPattern = regexp.MustCompile(`^\{ *([A-Za-z_][\w.]*(?: *\\?\| *[\w:]+)?) *\}`)
)

// placeholder is {name} or {name|format} in the text.
type placeholder struct {
	ast.BaseInline
	name string
}

func (p *placeholder) Kind() ast.NodeKind { return placeholderKind }

func (p *placeholder) Dump(source []byte, level int) { ast.DumpHelper(p, source, level, nil, nil) }

// placeholders is the parser of placeholders.
type placeholders struct{}

func (placeholders) Trigger() []byte { return []byte{'{'} }

func (placeholders) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	match := placeholderPattern.FindSubmatch(line)
	if match == nil {
		return nil
	}
	block.Advance(len(match[0]))
	return &placeholder{name: unescape(match[1])}
}
