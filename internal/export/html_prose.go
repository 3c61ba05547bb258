package export

import "graft/engine/view"

// elements holds the HTML of each kind of node that only wraps its content.
var elements = map[view.NodeKind]string{
	view.NodeParagraph: `<p dir="auto" style="margin:0 0 6px">%s</p>`,
	view.NodeQuote:     `<blockquote style="margin:0 0 6px;padding:0 12px;color:` + string(mutedColour) + `">%s</blockquote>`,
	view.NodeBullets:   `<ul dir="auto" style="margin:0 0 6px;padding:0 22px">%s</ul>`,
	view.NodeItem:      `<li>%s</li>`,
	view.NodeCodeBlock: `<pre style="margin:0 0 6px;padding:8px;white-space:pre-wrap;background:` + string(panelColour) + `">%s</pre>`,
	view.NodeRule:      `<hr style="border:0;` + ruled + `">%s`,
	view.NodeBreak:     `<br>%s`,
	view.NodeEmphasis:  `<em>%s</em>`,
	view.NodeStrong:    `<strong>%s</strong>`,
	view.NodeStrike:    `<s>%s</s>`,
	view.NodeCode:      `<code style="background:` + string(panelColour) + `">%s</code>`,
	view.NodeTable:     `<table cellpadding="6" cellspacing="0" style="margin-bottom:6px;border-collapse:collapse">%s</table>`,
	view.NodeRow:       `<tr>%s</tr>`,
	view.NodeHeadCell:  `<th style="text-align:start">%s</th>`,
	view.NodeCell:      `<td style="` + ruled + `">%s</td>`,
}

func (p *page) prose(nodes []view.Node, value func(view.Node) cell) { p.write(p.nodes(nodes, value)) }

func (p *page) nodes(nodes []view.Node, value func(view.Node) cell) markup {
	return each(nodes, func(_ int, n view.Node) markup { return p.node(n, value) })
}

func (p *page) node(n view.Node, value func(view.Node) cell) markup {
	switch n.Kind {
	case view.NodeValue:
		return p.value(value(n))
	case view.NodeLink:
		unlinked := func(n view.Node) cell { return textCell(value(n).text()) }
		return anchor(linked("", n.Href).link, tag("<u>%s%s</u>", n.Text, p.nodes(n.Children, unlinked)))
	}
	inner := tag("%s%s", n.Text, p.nodes(n.Children, value))
	switch n.Kind {
	case view.NodeHeading:
		return tag(`<h%d dir="auto" style="margin:10px 0 4px;font-size:15px">%s</h%[1]d>`, p.level+1, inner)
	case view.NodeNumbers:
		return tag(`<ol dir="auto" start="%d" style="margin:0 0 6px;padding:0 26px">%s</ol>`, n.Level, inner)
	}
	if element, wraps := elements[n.Kind]; wraps {
		return tag(element, inner)
	}
	return inner
}
