package export

import (
	"cmp"
	"slices"
	"time"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// face writes a row's name, with its details beneath.
func (p *page) face(w view.Widget, row int, face widget.Face) markup {
	fields := xslices.Map(append([]string{face.Label}, face.Details...), func(name string) view.Field { return fieldNamed(w, name) })
	cells := p.cells(fields, w.Rows[row], markAt(w.Marks, row))
	return tag(`%s<div style="font-size:12px;color:%s">%s</div>`, p.value(cells[0]), mutedColour, p.values(cells[1:]))
}

func (p *page) board(w view.Widget, body widget.BoardBody) {
	p.write(sideBySide(xslices.Map(body.Lanes, func(lane widget.Lane) markup {
		totals := each(body.TotalFields, func(_ int, total widget.Total) markup {
			return tag(" · %s: %s", p.label(fieldNamed(w, total.Field.Name)), p.total(total, lane.Totals))
		})
		cards := each(lane.Rows, func(_, row int) markup {
			return tag(`<tr><td bgcolor="%s" style="%s;padding:6px 8px;font-size:13px">%s</td></tr>`,
				cmp.Or(tones[markAt(w.Marks, row).Tone].soft, paperColour), ruled, p.face(w, row, body.Face))
		})
		return tag(`<td valign="top" bgcolor="%s" style="padding:6px;border-radius:4px"><div style="padding:0 2px 6px"><b>%s</b> %s</div>%s</td>`,
			panelColour, isolated(p.name(lane.Value, lane.Label, body.LaneField)), muted(tag("(%s)%s", p.count(lane.Count), totals)), arrangement("", cards))
	}), map[bool]int{false: 6, true: 3}[p.mail]))
}

const oneDay = 24 * time.Hour

// daysOf gives the days that some dates or times lie on, in order. It leaves out what is missing.
func daysOf(moments ...any) (days []time.Time) {
	for _, moment := range moments {
		if at, isMoment := parseMoment(moment); isMoment {
			days = append(days, time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.UTC))
		}
	}
	slices.SortFunc(days, time.Time.Compare)
	return days
}

// timeline writes each row's dates beside its bar, so a row outside the window is still whole.
func (p *page) timeline(w view.Widget, body widget.TimelineBody) {
	window := daysOf(body.Window.From, body.Window.To)
	at := func(day time.Time) float64 {
		return float64(day.Unix()-window[0].Unix()) / float64(window[1].Add(oneDay).Unix()-window[0].Unix())
	}
	if body.After != "" && !slices.Contains(body.Face.Details, body.After) { // in place of the page's arrows
		body.Face.Details, w.Fields = append(slices.Clone(body.Face.Details), body.After), slices.Clone(w.Fields)
		for i, field := range w.Fields {
			w.Fields[i].Captioned = field.Captioned || field.Name == body.After
		}
	}
	groupAt, next := map[int]markup{}, 0
	for _, group := range body.Table.Groups {
		groupAt[next] += tag(`<tr><td colspan="2" style="%s;padding:12px 0 4px"><b>%s</b> (%s)</td></tr>`,
			ruled, isolated(p.name(group.Value, group.Label, *body.Table.GroupField)), p.count(group.Count))
		next += group.Shown
	}
	rows := each(w.Rows, func(i int, row view.Row) markup {
		bar, dates := markup(""), p.Say("No dates")
		if days := daysOf(row[body.Span.Start], row[body.Span.End]); len(days) > 0 {
			first, last := days[0], days[len(days)-1]
			from := min(at(first), 0.99)
			if at(first) < 1 && at(last) >= 0 {
				bar = strip(10, trackColour, stretch{from, max(at(last.Add(oneDay)), from+0.01), ink(0, markAt(w.Marks, i).Tone)})
			}
			written := xslices.Map(slices.Compact([]time.Time{first, last}), func(day time.Time) string { return p.formats.Date(day, "") })
			dates = written[0]
			if len(written) > 1 {
				dates = p.Say("{from} to {to}", "from", written[0], "to", written[1])
			}
		}
		return groupAt[i] + tag(`<tr><td style="%s;padding:4px 0">%s</td><td style="%[1]s;padding:4px 0 4px 10px;font-size:11px;color:%[3]s">%s%s</td></tr>`+"\n",
			ruled, p.face(w, i, body.Face), mutedColour, bar, dates)
	})
	scale := p.axis(xslices.Map(daysOf(xslices.Map(body.Ticks, func(tick string) any { return tick })...), func(day time.Time) axisLabel {
		return axisLabel{at(day), p.Value(day.Format(time.DateOnly), view.Field{Kind: "date", Unit: body.Unit})}
	}), 5)
	p.write(arrangement("table-layout:fixed", tag(`<tr><td width="40%%"></td><td style="padding:0 0 2px 10px">%s</td></tr>%s`, scale, rows)))
}

// calendar draws the month or the week of its anchor, from Monday. Mail has too little room for seven columns.
func (p *page) calendar(w view.Widget, body widget.CalendarBody) {
	if p.mail || body.Window.Zoom == "day" {
		return
	}
	first := daysOf(body.Window.Anchor)[0]
	last := first
	if body.Window.Zoom == "month" {
		first = first.AddDate(0, 0, 1-first.Day())
		last = first.AddDate(0, 1, -1)
	}
	p.paragraph(p.formats.Date(first, "month"))
	spans := xslices.Map(w.Rows, func(row view.Row) []time.Time { return daysOf(row[body.Span.Start], row[body.Span.End]) })
	var headings, weeks markup
	for monday := first.AddDate(0, 0, -(int(first.Weekday())+6)%7); !monday.After(last); monday = monday.AddDate(0, 0, 7) {
		var days markup
		headings = ""
		for i := range 7 {
			day := monday.AddDate(0, 0, i)
			headings += tag(`<td style="padding:2px 4px;color:%s">%s</td>`, mutedColour, p.formats.Weekday(day))
			days += tag(`<td valign="top" height="52" style="padding:2px 4px;border:1px solid %s">%s%s</td>`, borderColour, muted(tag("%d", day.Day())), p.onDay(w, body, spans, day))
		}
		weeks += tag("<tr>%s</tr>\n", days)
	}
	p.write(arrangement("table-layout:fixed;border-collapse:collapse;margin-bottom:12px;font-size:12px", tag("<tr>%s</tr>%s", headings, weeks)))
}

// mostOnADay is how many rows a day names. It counts the others.
const mostOnADay = 4

func (p *page) onDay(w view.Widget, body widget.CalendarBody, spans [][]time.Time, day time.Time) (names markup) {
	count := 0
	for i, span := range spans {
		if len(span) == 0 || day.Before(span[0]) || day.After(span[len(span)-1]) {
			continue
		}
		if count++; count <= mostOnADay {
			mark := markAt(w.Marks, i)
			names += tag(`<div style="margin-top:1px;padding:0 3px;overflow:hidden;white-space:nowrap;text-overflow:ellipsis;background:%s">%s</div>`,
				cmp.Or(tones[mark.Tone].soft, panelColour), p.value(p.cell(fieldNamed(w, body.Face.Label), w.Rows[i], mark)))
		}
	}
	if more := max(count-mostOnADay, 0) + body.Unsent[day.Format(time.DateOnly)]; more > 0 {
		names += tag("<div>%s</div>", p.Say("+{n} more", "n", p.count(more)))
	}
	return names
}

// graph has no form in mail, where the table of its rows says what each depends on.
func (p *page) graph(w view.Widget, body widget.GraphBody) {
	if p.mail {
		return
	}
	edges := each(body.Edges, func(_ int, edge widget.GraphEdge) markup {
		return tag(`<path d="%s" fill="none" stroke="%s" stroke-width="1.3"/>`, edge.Path, map[bool]colour{false: mutedColour, true: tones[view.Danger].text}[edge.Cyclic])
	})
	nodes := each(body.Nodes, func(_ int, node widget.GraphNode) markup {
		name := isolated(node.Name)
		if node.Done {
			name = tag(`<s>%s</s>`, name)
		}
		face, fill := muted(tag(`%s<br>%s`, name, isolated(node.Place))), panelColour
		if node.Row != nil {
			face, fill = p.face(w, *node.Row, body.Face), cmp.Or(tones[markAt(w.Marks, *node.Row).Tone].soft, fill)
		}
		return tag(`<foreignObject x="%d" y="%d" width="%d" height="%d"><div style="height:100%%;overflow:hidden;padding:5px 8px;font-size:13px;line-height:1.3;`+
			`border:1px solid %s;border-radius:4px;background:%s">%s</div></foreignObject>`, node.X, node.Y, body.NodeWidth, body.NodeHeight, borderColour, fill, face)
	})
	p.scrolling(tag(`<svg width="%d" height="%d" viewBox="0 0 %[1]d %[2]d">%s%s</svg>`, body.Width, body.Height, edges, nodes))
}
