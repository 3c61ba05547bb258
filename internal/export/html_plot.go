package export

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"graft/engine/view"
)

// plot is any drawing with two axes. A report paints its shapes in SVG, and mail in coloured table cells.
// Places and levels run from 0 to 1, from the start of a line and from the bottom.
type plot struct {
	shapes []shape
	// ticks are evenly apart, from the bottom to the top, and are written in format.
	ticks  []float64
	format string
	// labels name places on the horizontal axis, and captions give their figures.
	labels, captions []axisLabel
}

type shapeKind int

const (
	// filledShape covers what is between its spans, lineShape joins their tops, and dotShape marks each.
	filledShape shapeKind = iota
	lineShape
	dotShape
)

type shape struct {
	kind  shapeKind
	spans []span
	ink   colour
	// faint makes a fill pale and a line dashed.
	faint bool
}

// span is how far a shape reaches at one place.
type span struct{ at, low, high float64 }

func box(from, to, low, high float64, ink colour) shape {
	return shape{kind: filledShape, spans: []span{{from, low, high}, {to, low, high}}, ink: ink}
}

type axisLabel struct {
	at   float64
	text string
}

// plotHeight is in pixels. It divides evenly by any number of steps between ticks, up to six.
const plotHeight = 180

func (p *page) plot(drawing plot) {
	format := drawing.format
	if format == "" && math.Max(-drawing.ticks[0], drawing.ticks[len(drawing.ticks)-1]) >= 10_000 {
		format = "compact"
	}
	// Each tick stands on its line, so the top one needs a row above the drawing.
	var ticks markup
	height := 16
	for _, tick := range slices.Backward(drawing.ticks) {
		ticks += tag(`<tr><td height="%d" valign="bottom" nowrap style="box-sizing:border-box;padding:0 4px;border-bottom:1px solid %s">%s</td></tr>`,
			height, borderColour, p.Value(tick, view.Field{Format: format}))
		height = plotHeight / (len(drawing.ticks) - 1)
	}
	below := p.axis(drawing.labels, 7)
	if drawing.captions != nil {
		below = tag(`<div style="font-weight:600;color:%s">%s</div>%s`, textColour, p.axis(drawing.captions, mostCaptions), below)
	}
	p.write(tag(`<figure style="margin:0 0 6px">%s</figure>`, arrangement(fmt.Sprintf("font-size:11px;line-height:14px;color:%s", mutedColour),
		tag(`<tr><td width="1%%" valign="bottom">%s</td><td valign="bottom" style="border-bottom:1px solid %s">%s</td></tr><tr><td></td><td style="padding-top:3px">%s</td></tr>`,
			arrangement("", ticks), borderColour, p.paint(drawing, plotHeight), below))))
}

func (p *page) paint(drawing plot, height int) markup {
	if p.mail {
		return paintCells(drawing.shapes, height)
	}
	return p.svg(drawing, height)
}

func (p *page) legend(entries []markup) {
	if len(entries) > 0 {
		p.write(tag(`<p style="margin:0 0 4px;font-size:13px">%s</p>`, each(entries, func(_ int, entry markup) markup {
			return tag(`<span style="display:inline-block">%s&nbsp;&nbsp;&nbsp;</span> `, entry)
		})))
	}
}

// axis writes labels under their places. Where more than so many would not fit, it leaves some out.
func (p *page) axis(labels []axisLabel, most int) markup {
	labels = slices.SortedFunc(slices.Values(labels), func(a, b axisLabel) int { return cmp.Compare(a.at, b.at) })
	half := 0.5 / float64(min(max(len(labels), 1), most)) * 0.98
	var cells markup
	reached := 0.0
	for _, label := range labels {
		// Near an end a label has less room, and at the very end it keeps to that side.
		room := min(half, label.at, 1-label.at)
		from, side := label.at-room, "center"
		if room < half/2 && label.at < 0.5 {
			room, from, side = half, max(label.at, 0), p.start
		} else if room < half/2 {
			room, from, side = half, label.at-2*half, p.end
		}
		if from < reached-0.001 {
			continue
		}
		if from-reached > 0.001 {
			cells += tag(`<td width="%s"></td>`, percent(from-reached))
		}
		cells += tag(`<td width="%s" align="%s" valign="top">%s</td>`, percent(2*room), side, isolated(label.text))
		reached = from + 2*room
	}
	return arrangement("table-layout:fixed;font-size:11px;line-height:14px", tag("<tr>%s<td></td></tr>", cells))
}

// svg stretches to any width, while its strokes keep theirs.
func (p *page) svg(drawing plot, height int) markup {
	place := func(at, level float64) string {
		if p.start == "right" {
			at = 1 - at
		}
		return fmt.Sprintf("%.1f %.1f", at*1000, (1-level)*float64(height))
	}
	const stroke = `<path d="%s" fill="none" stroke="%s" stroke-width="%d" vector-effect="non-scaling-stroke" stroke-linejoin="round" %s/>`
	lines := each(drawing.ticks[min(len(drawing.ticks), 1):], func(_ int, tick float64) markup {
		level := levelOn(drawing.ticks, tick)
		return tag(stroke, "M"+place(0, level)+" "+place(1, level), borderColour, 1, "")
	})
	shapes := each(drawing.shapes, func(_ int, s shape) markup {
		var tops, bottoms []string
		for _, span := range s.spans {
			tops, bottoms = append(tops, place(span.at, span.high)), append(bottoms, place(span.at, span.low))
		}
		switch s.kind {
		case dotShape:
			return tag(stroke, "M"+strings.Join(tops, "h0M")+"h0", s.ink, 7, markup(`stroke-linecap="round" opacity=".75"`))
		case lineShape:
			return tag(stroke, "M"+strings.Join(tops, " "), s.ink, 2, map[bool]markup{true: `stroke-dasharray="5 4"`}[s.faint])
		}
		slices.Reverse(bottoms)
		return tag(`<path d="M%sZ" fill="%s"%s/>`, strings.Join(append(tops, bottoms...), " "), s.ink, map[bool]markup{true: ` opacity=".18"`}[s.faint])
	})
	return tag(`<svg width="100%%" height="%d" viewBox="0 0 1000 %[1]d" preserveAspectRatio="none" aria-hidden="true" style="display:block;overflow:visible">%s%s</svg>`,
		height, lines, shapes)
}
