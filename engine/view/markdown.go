package view

// NodeKind is what a piece of Markdown is. There is no kind for HTML or an image.
type NodeKind string

// The kinds of node.
const (
	NodeText      NodeKind = "text"
	NodeValue     NodeKind = "value"
	NodeParagraph NodeKind = "paragraph"
	NodeHeading   NodeKind = "heading"
	NodeQuote     NodeKind = "quote"
	NodeBullets   NodeKind = "bullets"
	NodeNumbers   NodeKind = "numbers"
	NodeItem      NodeKind = "item"
	NodeCodeBlock NodeKind = "code_block"
	NodeRule      NodeKind = "rule"
	NodeBreak     NodeKind = "break"
	NodeEmphasis  NodeKind = "emphasis"
	NodeStrong    NodeKind = "strong"
	NodeStrike    NodeKind = "strike"
	NodeCode      NodeKind = "code"
	NodeLink      NodeKind = "link"
	NodeTable     NodeKind = "table"
	NodeRow       NodeKind = "row"
	NodeHeadCell  NodeKind = "head_cell"
	NodeCell      NodeKind = "cell"
)

// Node is a piece of parsed Markdown.
type Node struct {
	Kind NodeKind `json:"kind"`
	Text string   `json:"text,omitempty"`
	// Href is a link's address: http, https or mailto.
	Href string `json:"href,omitempty"`
	// Level is a heading's, or the first number of a numbered list.
	Level int `json:"level,omitempty"`
	// Row and Field place a value among the widget's rows and fields.
	Row      int    `json:"row,omitempty"`
	Field    int    `json:"field,omitempty"`
	Children []Node `json:"children,omitempty"`
}
