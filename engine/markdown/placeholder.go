package markdown

import (
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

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
