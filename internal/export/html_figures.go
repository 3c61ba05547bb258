package export

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
)

// drawing goes by a widget's body, so every type that has the same body is drawn alike. Any other becomes a table.
func (p *page) drawing(w view.Widget) bool {
	switch body := w.Body.(type) {
	case widget.TableBody:
		p.table(p.Wording.table(w, w.Fields[:cmp.Or(body.Columns, len(w.Fields))]))
	case widget.MetricsBody:
		p.metrics(w, body)
	case widget.ProgressBody:
		p.progress(w, body)
	case widget.PieBody:
		p.pie(w, body)
	case widget.ChartBody:
		p.chart(w, body)
	case widget.ScatterBody:
		p.scatter(w, body)
	case widget.ConeBody:
		p.cone(w, body)
	case widget.BoardBody:
		p.board(w, body)
	case widget.TimelineBody:
		p.timeline(w, body)
	case widget.CalendarBody:
		p.calendar(w, body)
		return false // the table also has the rows that are outside its days
	case widget.GraphBody:
		p.graph(w, body)
		return false
	default:
		return false
	}
	return true
}

func (p *page) metrics(w view.Widget, body widget.MetricsBody) {
	var cards []markup
	for i, row := range w.Rows {
		mark := markAt(w.Marks, i)
		for _, card := range body.Cards {
			field := w.Fields[card.Field]
			figure := p.cell(field, row, mark)
			figure.tone = cmp.Or(figure.tone, mark.Tone)
			size := 26
			if len([]rune(figure.text())) > 9 {
				size = 17
			}
			var trend markup
			if card.Comparison != nil {
				trend = tag(`<div style="font-size:12px;color:%s">%s</div>`, mutedColour, p.values(p.comparison(w, i, *card.Comparison)))
			}
			if i < len(card.Sparklines) {
				trend += p.sparkline(w, card.Sparklines[i])
			}
			cards = append(cards, tag(`<td valign="top" bgcolor="%s" style="padding:10px 12px;border-radius:4px"><div style="font-size:13px;color:%s">%s</div>`+
				`<div style="font-size:%dpx;line-height:34px;font-weight:600">%s</div>%s</td>`,
				cmp.Or(tones[figure.tone].soft, panelColour), mutedColour, isolated(p.cardName(w, body, i, field)), size, p.value(figure), trend))
		}
	}
	p.write(sideBySide(cards, 4))
}

// sideBySide puts table cells in rows of equal length, with at most so many in a row.
func sideBySide(cells []markup, most int) markup {
	if len(cells) == 0 {
		return ""
	}
	rows := (len(cells) + most - 1) / most
	across := (len(cells) + rows - 1) / rows
	cells = append(cells, slices.Repeat([]markup{"<td></td>"}, rows*across-len(cells))...)
	var lines []markup
	for row := range slices.Chunk(cells, across) {
		lines = append(lines, tag("<tr>%s</tr>", joined(row, `<td width="8"></td>`)))
	}
	return arrangement("table-layout:fixed;overflow-wrap:anywhere", joined(lines, tag(`<tr><td height="8" style="%s"></td></tr>`, noText)))
}

// barRow is a name, a bar and what the bar stands for, as a row of an arrangement.
func (p *page) barRow(name, bar, figure markup) markup {
	return tag(`<tr><td width="30%%" style="padding:3px 0;overflow-wrap:anywhere">%s</td><td style="padding:3px 10px">%s</td>`+
		`<td width="1%%" align="%s" nowrap>%s</td></tr>`+"\n", name, bar, p.end, figure)
}

func (p *page) progress(w view.Widget, body widget.ProgressBody) {
	p.write(arrangement("", each(w.Rows, func(i int, row view.Row) markup {
		mark := markAt(w.Marks, i)
		written := func(name string) string { return p.Value(row[name], fieldNamed(w, name)) }
		share, isKnown := row[body.Share].(float64)
		figure := tag("<b>%s</b>", written(body.Share))
		if body.Max != "" {
			if isKnown {
				figure = tag("<b>%s</b>", p.Value(share, view.Field{Format: "progress"}))
			}
			figure = muted(tag("%s ", p.Say("{value} of {max}", "value", written(body.Value), "max", written(body.Max)))) + figure
		}
		name := linked(strings.Join(p.rowName(w, i, w.Fields[:body.Names]), " · "), mark.Links[w.Fields[0].Name])
		return p.barRow(anchor(name.link, isolated(name.text)), strip(8, trackColour, stretch{0, share, ink(0, mark.Tone)}), figure)
	})))
}

func fieldNamed(w view.Widget, name string) view.Field {
	if i := slices.IndexFunc(w.Fields, func(field view.Field) bool { return field.Name == name }); i >= 0 {
		return w.Fields[i]
	}
	return view.Field{Name: name}
}

// pie is a ring, or in mail one bar. Its legend has every figure.
func (p *page) pie(w view.Widget, body widget.PieBody) {
	var stretches []stretch
	var legend markup
	reached := 0.0
	add := func(name markup, size any, share float64, fill colour) {
		stretches, reached = append(stretches, stretch{reached, reached + share, fill}), reached+share
		legend += tag(`<tr><td style="padding:2px 0">%s%s</td><td align="%s" nowrap><b>%s</b></td><td width="60" align="%[3]s" nowrap>%[5]s</td></tr>`,
			swatch(fill), name, p.end, p.Value(size, w.Fields[1]), muted(tag("%s", p.Value(share, view.Field{Format: "percent"}))))
	}
	minor, rest := 0, 0.0
	for i, slice := range body.Slices {
		if slice.Minor {
			minor, rest = minor+1, rest+slice.Share
		} else if !slice.Off {
			add(isolated(p.rowName(w, i, w.Fields[:1])[0]), w.Rows[i][w.Fields[1].Name], slice.Share, ink(slice.Colour, markAt(w.Marks, i).Tone))
		}
	}
	if minor > 0 {
		add(tag("%s", p.Plural(minor, "{n} other", "{n} others")), body.Rest, rest, tones[view.Muted].fill)
	}
	legend += tag(`<tr><td style="%s;padding:2px 0">%s</td><td align="%s" style="%[1]s"><b>%[4]s</b></td><td style="%[1]s"></td></tr>`,
		ruled, p.Say("Total"), p.end, p.Value(body.Sum, w.Fields[1]))
	if p.mail {
		p.write(strip(22, trackColour, stretches...) + arrangement("margin-top:8px", legend))
	} else {
		p.write(tag(`<figure style="margin:0;display:flex;flex-wrap:wrap;gap:12px 24px;align-items:center;justify-content:center">%s`+
			`<div style="flex:1 1 190px">%s</div></figure>`, ring(stretches, w.Type == "donut"), arrangement("", legend)))
	}
	if body.Cut {
		p.note(p.Say("Shares are of these {n} only.", "n", p.count(w.Total)))
	}
	if minor > 0 {
		p.figuresOf(w)
	}
}

// ring draws each stretch as a dash on a circle. A pie is a ring as wide as its radius.
func ring(stretches []stretch, hollow bool) markup {
	radius, width := 25.0, 50.0
	if hollow {
		radius, width = 39, 22
	}
	length := 2 * math.Pi * radius
	return tag(`<svg width="150" height="150" viewBox="-50 -50 100 100" aria-hidden="true"><g transform="rotate(-90)" fill="none" stroke-width="%g">%s</g></svg>`,
		width, each(stretches, func(_ int, s stretch) markup {
			return tag(`<circle r="%g" stroke="%s" stroke-dasharray="%.2f %.2f" stroke-dashoffset="%.2f"/>`, radius, s.fill, (s.to-s.from)*length, length, -s.from*length)
		}))
}

// mostMailedFigures bounds the table under a chart in mail, where it cannot be folded away.
const mostMailedFigures = 14

// figuresOf lists the rows that a drawing does not spell out.
func (p *page) figuresOf(w view.Widget) {
	switch {
	case !p.mail:
		p.write(tag(`<details style="margin-top:6px"><summary style="font-size:13px;color:%s">%s</summary>`, mutedColour, p.Say("Details")))
		p.table(p.Wording.table(w, w.Fields))
		p.write("</details>")
	case len(w.Rows) <= mostMailedFigures:
		p.table(p.Wording.table(w, w.Fields))
	}
}
