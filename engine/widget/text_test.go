package widget_test

import (
	"fmt"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

// outline writes a tree as kind(children), with each value in its place.
func outline(w view.Widget, nodes []view.Node) (text string) {
	for _, node := range nodes {
		switch node.Kind {
		case view.NodeText:
			text += node.Text
		case view.NodeValue:
			text += fmt.Sprintf("«%v»", w.Rows[node.Row][w.Fields[node.Field].Name])
		default:
			text += fmt.Sprintf("%s(%s%s)", node.Kind, node.Href, outline(w, node.Children))
		}
	}
	return text
}

func TestPlaceholdersRepeatForEachRowAndStayText(t *testing.T) {
	for text, want := range map[string]string{
		"Top:\n\n- {title}\n\nEnd":           "paragraph(Top:)bullets(item(«<b>Push</b> & pull»)item(«App icon»))paragraph(End)",
		"# {id}\n\n*{ id | id }*":            "heading(«7»)paragraph(emphasis(«7»))heading(«8»)paragraph(emphasis(«8»))",
		"| A |\n|-|\n| {id} |":               "table(row(head_cell(A))row(cell(«7»))row(cell(«8»)))",
		"[x](https://a.example/{id}) \\{id}": "paragraph(link(https://a.example/%7Bid%7Dx) {id})",
		"www.a.example/{id} {id}":            "paragraph(link(http://www.a.example/%7Bid%7Dwww.a.example/{id}) «7»)paragraph(link(http://www.a.example/%7Bid%7Dwww.a.example/{id}) «8»)",
	} {
		w := enginetest.Widget(t, fmt.Sprintf(`"queries": [{"id": "q", "from": "tasks", "where": "id > 6"}],
			"widgets": [{"id": "w", "type": "text", "query": "q", "text": %q}]`, text), view.WidgetState{})
		if got := outline(w, w.Body.(widget.TextBody).Nodes); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}
