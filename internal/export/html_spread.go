package export

import (
	"slices"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

func (p *page) scatter(w view.Widget, body widget.ScatterBody) {
	c := p.newChart(w, body.ChartBody)
	if c.SeriesField != nil {
		c.legend()
	}
	drawing := plot{ticks: c.Ticks, format: c.Format}
	x := w.Fields[0]
	if x.Kind == "time" { // the axis of times is marked in days
		x.Format = "date"
	}
	for _, point := range c.Points {
		if point.At != nil {
			drawing.labels = append(drawing.labels, axisLabel{*point.At, p.name(point.Value, point.Label, x)})
		}
	}
	var levels []markup
	for _, level := range body.Levels {
		name := p.label(level.Field)
		if level.Percent != nil {
			name = p.Value(*level.Percent/100, view.Field{Format: "percent"})
		}
		levels = append(levels, tag("%s <b>%s</b>", muted(tag("┄ %s", name)), p.Value(level.Value, view.Field{Format: c.Format})))
		drawing.shapes = append(drawing.shapes, guide(span{0, c.level(level.Value), c.level(level.Value)}, span{1, c.level(level.Value), c.level(level.Value)}))
	}
	p.legend(levels)
	unplaced := 0
	for _, dot := range body.Dots {
		if dot.At == nil {
			unplaced += dot.Count
			continue
		}
		place, fill := span{*dot.At, c.level(dot.Value), c.level(dot.Value)}, ink(body.Series[dot.Series].Colour, markAt(w.Marks, dot.Row).Tone)
		i := slices.IndexFunc(drawing.shapes, func(s shape) bool { return s.kind == dotShape && s.ink == fill })
		if i < 0 {
			i, drawing.shapes = len(drawing.shapes), append(drawing.shapes, shape{kind: dotShape, ink: fill})
		}
		drawing.shapes[i].spans = append(drawing.shapes[i].spans, place)
	}
	c.plot(drawing)
	if unplaced > 0 {
		p.note(p.Say("Not drawn, because {field} is missing:", "field", p.label(w.Fields[0])+" / "+p.label(w.Fields[1])) + " " + p.Plural(unplaced, "{n} row", "{n} rows"))
	}
	p.figuresOf(w)
}

// guide is a line that is there to compare with.
func guide(spans ...span) shape {
	return shape{kind: lineShape, spans: spans, ink: mutedColour, faint: true}
}

// cone shades between its forecasts, and writes out the days that the page flags.
func (p *page) cone(w view.Widget, body widget.ConeBody) {
	c := p.newChart(w, body.ChartBody)
	c.legend()
	places := xslices.Map(c.Points, func(point widget.Point) float64 { return *point.At })
	drawing := plot{ticks: c.Ticks, format: c.Format}
	for i, point := range c.Points {
		drawing.labels = append(drawing.labels, axisLabel{places[i], c.pointName(point)})
	}
	for s, series := range c.Series {
		// In mail a line is made of blocks, and four would hide the cone.
		if !p.mail || series.Role != widget.Forecast {
			drawing.shapes = append(drawing.shapes, c.curves(series, places)...)
		}
		if s == 0 || series.Role != widget.Forecast || c.Series[s-1].Role != widget.Forecast {
			continue
		}
		between := shape{kind: filledShape, ink: c.ink(series, widget.Cell{}), faint: !p.mail}
		for i, cell := range series.Cells {
			if upper := c.Series[s-1].Cells[i].Value; cell.Value != nil && upper != nil {
				between.spans = append(between.spans, span{places[i], c.level(*cell.Value), c.level(*upper)})
			}
		}
		if len(between.spans) > 1 {
			drawing.shapes = append(drawing.shapes, between)
		}
	}
	var days []markup
	for _, flag := range body.Flags {
		name := p.Say(flag.Label)
		if flag.Label == "" {
			name = p.label(fieldNamed(w, "likely_"+plain(float64(flag.Percent), view.Field{})))
		}
		days = append(days, tag("%s <b>%s</b>", muted(tag("%s:", name)), c.pointName(c.Points[flag.Point])))
	}
	c.plot(drawing)
	p.legend(days)
	p.figuresOf(w)
}

const sparklineHeight = 28

func (p *page) sparkline(w view.Widget, line widget.Sparkline) markup {
	c := p.newChart(w, line.ChartBody)
	c.Band = 0
	var shapes []shape
	places, band := c.places(p.mail)
	for s, series := range c.drawn {
		if p.mail {
			shapes = append(shapes, c.bars(s, places, band)...)
		} else {
			shapes = append(shapes, c.curves(series, places)...)
		}
	}
	return tag(`<div style="margin-top:6px">%s</div>`, p.paint(plot{shapes: shapes}, sparklineHeight))
}
