package export

import (
	"slices"
	"strings"

	"graft/engine/view"
	"graft/internal/xslices"
)

func (p *page) table(t table) {
	headings := each(t.headings, func(i int, heading string) markup {
		return tag(`<th scope="col" align="%s" style="font-size:13px;font-weight:600;color:%s">%s</th>`, p.side(t.right[i]), mutedColour, heading)
	})
	lines := each(t.lines, func(_ int, l line) markup { return p.line(t, l) + "\n" })
	p.scrolling(tag(`<table width="100%%" cellpadding="6" cellspacing="0" style="border-collapse:collapse;font-size:14px"><thead><tr bgcolor="%s">%s</tr></thead>`+
		"\n<tbody>%s</tbody></table>", panelColour, headings, lines))
}

// scrolling keeps what is too wide for a phone from widening the page.
func (p *page) scrolling(wide markup) {
	p.write(tag(`<div class="wide" tabindex="0" style="overflow-x:auto">%s</div>`, wide))
}

func (p *page) side(isEnd bool) string {
	if isEnd {
		return p.end
	}
	return p.start
}

const ruled = "border-top:1px solid " + string(borderColour)

func (p *page) line(t table, l line) markup {
	switch l.kind {
	case groupLine:
		return tag(`<tr><th scope="rowgroup" colspan="%d" align="%s" style="%s;padding-top:14px">%s</th></tr>`, len(t.headings), p.start, ruled, p.value(l.cells[0]))
	case childLine:
		return tag(`<tr><td colspan="%d" style="padding:0 24px 5px;font-size:13px">%s</td></tr>`, len(t.headings), p.values(l.cells))
	}
	cells := each(l.cells, func(i int, c cell) markup {
		content, attributes := p.value(c), markup("")
		if l.kind == totalLine {
			content = tag("<b>%s</b>", content)
		}
		if t.right[i] {
			attributes = tag(` align="%s"`, p.end)
		}
		if t.right[i] || c.field.Kind == "date" || c.field.Kind == "time" {
			attributes += " nowrap"
		}
		if t.shaded {
			attributes += background(tones[c.tone].soft)
		}
		return tag(`<td%s style="%s">%s</td>`, attributes, ruled, content)
	})
	return tag(`<tr valign="top"%s>%s</tr>`, background(tones[l.tone].soft), cells)
}

// value writes a cell with its links, its format and its tone.
func (p *page) value(c cell) markup {
	if c.rich != nil {
		return p.nodes(c.rich, nil)
	}
	items := xslices.Map(c.parts, func(item part) markup { return anchor(item.link, withBreaks(isolated(item.text))) })
	written := joined(items, ", ")
	share, isNumber := c.value.(float64)
	switch {
	case c.text() == emptyCell:
		return muted(written)
	case c.field.Format == "badge":
		colours := tones[view.Muted]
		if c.tone != "" {
			colours = tones[c.tone]
		}
		return each(items, func(_ int, item markup) markup {
			return tag(`<span style="padding:1px 7px;border-radius:9px;font-size:12px;white-space:nowrap;color:%s;background:%s">%s</span> `, colours.text, colours.soft, item)
		})
	case c.field.Format == "progress" && isNumber:
		return written + strip(4, trackColour, stretch{0, share, ink(0, c.tone)})
	case c.tone != "": // a link would have its own colour
		return tag(`<span style="font-weight:600;color:%s">%s</span>`, tones[c.tone].text, markup(strings.ReplaceAll(string(written),
			`" style="color:`+string(linkColour), `" style="color:`+string(tones[c.tone].text))))
	}
	return written
}

// values writes cells that have no column, each with its label if it asks for one. It leaves out those that are empty.
func (p *page) values(cells []cell) markup {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return c.text() == emptyCell })
	return joined(xslices.Map(cells, func(c cell) markup {
		if c.field.Captioned || c.field.Kind == "bool" {
			return tag("%s: %s", p.label(c.field), p.value(c))
		}
		return p.value(c)
	}), " · ")
}
