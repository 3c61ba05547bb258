package widget

import (
	"slices"
	"strings"

	"graft/engine/markdown"
	"graft/engine/view"
)

var textKind = Kind{
	Name: "text",
	Doc: "Markdown. With a query, {field} or {field|format} shows a value; the part from the first such placeholder " +
		"to the last repeats for each row, as the items of a list or the rows of a table if they lie in one.",
	Keys: []Key{
		{Name: "text", Doc: "The Markdown. HTML shows as text, and images are left out.", Required: true},
		{Name: "query", Doc: "The rows that fill the placeholders."},
		pageSizeKey, emptyKey,
	},
	Example: `{"id": "digest", "type": "text", "query": "late", "text": "Overdue:\n\n- {title}, due {due|relative}"}`,
	Compile: compileText,
}

// TextBody is the body of a text widget.
type TextBody struct {
	Nodes []view.Node `json:"nodes"`
}

func compileText(b *Builder) Evaluator {
	if !markdown.Fits(b.Spec.Text) {
		b.Problem("text", "the text has too much markup to be read as Markdown", "split it among several text widgets")
	}
	nodes := markdown.Parse(b.Spec.Text, markdown.Options{Links: true, Placeholders: true})
	if b.Query == nil {
		if slices.ContainsFunc(nodes, holdsValue) {
			b.Problem("query", "the text has a {placeholder} but no query to fill it", `name a query, or write \{ for a plain brace`)
		}
		return func(_ *Context, out *view.Widget) error {
			out.Body = TextBody{Nodes: nodes}
			return nil
		}
	}
	sheet := b.Sheet(b.placeholders(nodes, nil, map[string]int{})...)
	return func(c *Context, out *view.Widget) error {
		err := sheet.FillPage(c, c.Rows, b.Spec.PageSize, out)
		out.Body = TextBody{Nodes: repeat(nodes, len(out.Rows))}
		return err
	}
}

// placeholders appends a field for each distinct placeholder, and points the nodes at theirs.
func (b *Builder) placeholders(nodes []view.Node, fields []*Field, seen map[string]int) []*Field {
	for i := range nodes {
		node := &nodes[i]
		fields = b.placeholders(node.Children, fields, seen)
		if node.Kind != view.NodeValue {
			continue
		}
		if _, repeated := seen[node.Text]; !repeated {
			source, format, _ := strings.Cut(strings.ReplaceAll(node.Text, " ", ""), "|")
			f := b.Field("text", source)
			b.Format("text", format, f)
			index := slices.IndexFunc(fields, func(other *Field) bool { return f != nil && other != nil && other.Field == f.Field })
			if index < 0 {
				index, fields = len(fields), append(fields, f)
			}
			seen[node.Text] = index
		}
		node.Field, node.Text = seen[node.Text], ""
	}
	return fields
}

func holdsValue(node view.Node) bool {
	return node.Kind == view.NodeValue || slices.ContainsFunc(node.Children, holdsValue)
}

// repeat copies, for each row, the nodes from the first that holds a value to the last.
func repeat(nodes []view.Node, rows int) []view.Node {
	first, last := slices.IndexFunc(nodes, holdsValue), len(nodes)-1
	if first < 0 {
		return nodes
	}
	for !holdsValue(nodes[last]) {
		last--
	}
	out := slices.Clone(nodes[:first])
	if node := nodes[first]; first == last && slices.Contains([]view.NodeKind{view.NodeBullets, view.NodeNumbers, view.NodeTable}, node.Kind) {
		node.Children = repeat(node.Children, rows)
		return slices.Concat(out, []view.Node{node}, nodes[last+1:])
	}
	for row := range rows {
		out = append(out, ofRow(nodes[first:last+1], row)...)
	}
	return append(out, nodes[last+1:]...)
}

func ofRow(nodes []view.Node, row int) []view.Node {
	nodes = slices.Clone(nodes)
	for i := range nodes {
		nodes[i].Children = ofRow(nodes[i].Children, row)
		if nodes[i].Kind == view.NodeValue {
			nodes[i].Row = row
		}
	}
	return nodes
}
