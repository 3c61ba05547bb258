package export

import (
	"cmp"
	"math"
	"slices"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// chart turns the body of a bar, line or area chart into shapes.
type chart struct {
	*page
	widget.ChartBody
	w view.Widget
	// drawn holds the series that are on, but for the target.
	drawn []widget.Series
}

func (p *page) newChart(w view.Widget, body widget.ChartBody) chart {
	body.Series = slices.DeleteFunc(slices.Clone(body.Series), func(s widget.Series) bool { return s.Off })
	return chart{p, body, w, slices.DeleteFunc(slices.Clone(body.Series), func(s widget.Series) bool { return s.Role == widget.Target })}
}

func (p *page) chart(w view.Widget, body widget.ChartBody) {
	if len(body.Panels) == 0 {
		c := p.newChart(w, body)
		c.legend()
		if spelt := c.draw(); !spelt {
			p.figuresOf(w)
		}
		return
	}
	for i, panel := range body.Panels {
		part := body
		part.Series = xslices.Filter(body.Series, func(s widget.Series) bool { return s.Panel == i })
		c := p.newChart(w, part)
		if i == 0 { // every panel has the same series
			c.legend()
		}
		p.write(tag(`<p style="margin:8px 0 0;font-weight:600">%s</p>`, isolated(p.name(panel.Value, panel.Label, *body.PanelField))))
		c.draw()
	}
	p.figuresOf(w)
}

// draw says whether the drawing spells out its figures.
func (c chart) draw() bool {
	if c.Horizontal {
		c.rows()
		return !c.Stacked
	}
	return c.columns()
}

func (c chart) level(figure float64) float64 { return levelOn(c.Ticks, figure) }

// levelOn gives where a figure lies on a scale, from 0 to 1.
func levelOn(ticks []float64, figure float64) float64 {
	return (figure - ticks[0]) / (ticks[len(ticks)-1] - ticks[0])
}

// reach gives the levels between which a bar lies, the lower first.
func (c chart) reach(cell widget.Cell) (low, high float64) {
	base, end := c.level(cell.Base), c.level(cell.Base+*cell.Value)
	return min(base, end), max(base, end)
}

func (c chart) ink(series widget.Series, cell widget.Cell) colour {
	tone := series.Tone
	if len(c.drawn) == 1 {
		tone = cmp.Or(tone, cell.Tone)
	}
	switch series.Role {
	case widget.Figures:
		return ink(series.Colour, tone)
	case widget.Target:
		return mutedColour
	}
	return ink(series.Colour, tone).paler(0.45)
}

func (c chart) figure(series widget.Series, figure *float64) string {
	if figure == nil {
		return emptyCell
	}
	return c.Value(*figure, series.Field)
}

func (c chart) pointName(point widget.Point) string {
	if c.RangeField == nil {
		return c.name(point.Value, point.Label, c.w.Fields[0])
	}
	if point.Until == nil {
		return c.name(point.Value, point.Label, *c.RangeField)
	}
	start := *c.RangeField
	if start.Format == "days" || start.Format == "hours" { // a unit is written once, at the end
		start.Format = ""
	}
	return c.Value(point.Value, start) + " – " + c.Value(*point.Until, *c.RangeField)
}

func (c chart) legend() {
	if len(c.Unknown) > 0 {
		defer c.page.legend([]markup{swatch(borderColour) + isolated(c.Say("No history"))})
	}
	if len(c.Series) == 1 && c.SeriesField == nil && c.w.Title != "" {
		return
	}
	c.page.legend(xslices.Map(c.Series, func(series widget.Series) markup {
		name := c.label(series.Field)
		if c.SeriesField != nil && series.Role != widget.Target {
			name = c.name(series.Value, series.Label, *c.SeriesField)
		}
		return swatch(c.ink(series, widget.Cell{})) + isolated(name)
	}))
}

// rows gives each point a row, with its bars and their figures.
func (c chart) rows() {
	c.write(arrangement("", each(c.Points, func(i int, point widget.Point) markup {
		var bars, figures []markup
		var pile []stretch
		for _, series := range c.Series {
			cell := series.Cells[i]
			piled := c.Stacked && series.Role == widget.Figures
			var bar []stretch
			if cell.Value != nil {
				low, high := c.reach(cell)
				bar = []stretch{{low, high, c.ink(series, cell)}}
			}
			switch {
			case piled:
				pile = append(pile, bar...)
			case series.Role == widget.Target:
				bars, figures = append(bars, strip(2, "", bar...)), append(figures, muted(tag("%s", c.figure(series, cell.Value))))
			default:
				bars, figures = append(bars, strip(max(16/len(c.drawn), 7), "", bar...)), append(figures, tag("<b>%s</b>", c.figure(series, cell.Value)))
			}
		}
		if c.Stacked && len(c.drawn) > 0 {
			slices.SortFunc(pile, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
			bars = slices.Insert(bars, 0, strip(16, "", pile...))
			figures = slices.Insert(figures, 0, tag("<b>%s</b>", c.figure(c.drawn[0], point.Total)))
		}
		return c.barRow(anchor(linked("", point.Link).link, isolated(c.pointName(point))), joined(bars, ""), joined(figures, muted(" / ")))
	})))
}

const (
	// mostCaptions is how many figures fit side by side under a chart.
	mostCaptions = 14
	// mostMailedBars is how many figures of a line chart mail draws as bars, which look better there than a line of cells.
	mostMailedBars = 60
)

// columns draws the points along an axis. One with no place on it is named beneath.
func (c chart) columns() (spelt bool) {
	drawing := plot{ticks: c.Ticks, format: c.Format}
	asBars := c.w.Type != "line" && c.w.Type != "area" || c.mail && len(c.Points)*len(c.drawn) <= mostMailedBars
	places, band := c.places(asBars)
	drawing.shapes = c.unknown(places, band)
	for s, series := range c.drawn {
		if asBars {
			drawing.shapes = append(drawing.shapes, c.bars(s, places, band)...)
		} else {
			drawing.shapes = append(drawing.shapes, c.curves(series, places)...)
		}
	}
	for _, series := range c.Series {
		if series.Role == widget.Target && asBars && c.mail {
			drawing.shapes = append(drawing.shapes, c.steps(series, places, band)...)
		} else if series.Role == widget.Target {
			drawing.shapes = append(drawing.shapes, c.curves(series, places)...)
		}
	}
	captioned := len(c.drawn) > 0 && (len(c.drawn) == 1 || c.Stacked) && band >= 0.99/mostCaptions
	for i, point := range c.Points {
		if point.At == nil {
			continue
		}
		drawing.labels = append(drawing.labels, axisLabel{places[i], c.pointName(point)})
		if captioned {
			drawing.captions = append(drawing.captions, axisLabel{places[i], c.figure(c.drawn[0], cmp.Or(point.Total, c.drawn[0].Cells[i].Value))})
		}
	}
	c.plot(drawing)
	for i, point := range c.Points {
		if point.At == nil {
			figures := xslices.Map(c.drawn, func(series widget.Series) part { return part{text: c.figure(series, series.Cells[i].Value)} })
			c.note(c.label(c.w.Fields[0]) + " – " + c.pointName(point) + ": " + cell{parts: figures}.text())
		}
	}
	return captioned && (!c.Stacked || c.mail)
}

// unknown shades each run of points for which there is no history.
func (c chart) unknown(places []float64, band float64) (shapes []shape) {
	for i, point := range c.Points {
		switch to := min(places[i]+band/2, 1); {
		case point.Unknown && i > 0 && c.Points[i-1].Unknown:
			shapes[len(shapes)-1].spans[1].at = to
		case point.Unknown:
			shapes = append(shapes, box(max(places[i]-band/2, 0), to, 0, 1, borderColour))
		}
	}
	return shapes
}

// places gives each point's place on the axis, and the share of the axis that the two nearest leave to each.
// A line's points reach from edge to edge, so they are moved in where they become bars or have figures beneath.
func (c chart) places(asBars bool) (places []float64, band float64) {
	places = xslices.Map(c.Points, func(point widget.Point) float64 { return *cmp.Or(point.At, new(math.NaN())) })
	if c.Band > 0 {
		return places, c.Band
	}
	gap := 1.0
	sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(places), math.IsNaN)))
	for i := 1; i < len(sorted); i++ {
		gap = min(gap, sorted[i]-sorted[i-1])
	}
	band = gap / (1 + gap)
	if !asBars && band < 0.99/mostCaptions {
		return places, band
	}
	return xslices.Map(places, func(at float64) float64 { return band/2 + at*(1-band) }), band
}

// bars gives a box for each figure of one series. A forecast stands in only where there is no figure.
func (c chart) bars(position int, places []float64, band float64) (shapes []shape) {
	series := c.drawn[position]
	isFigures := func(s widget.Series) bool { return s.Role == widget.Figures }
	slots, slot := 1, 0
	if !c.Stacked {
		figures := slices.DeleteFunc(slices.Clone(c.drawn), func(s widget.Series) bool { return !isFigures(s) })
		slots, slot = max(len(figures), 1), max(slices.IndexFunc(figures, func(s widget.Series) bool { return s.Colour == series.Colour }), 0)
	}
	filled := 0.78 * band
	if band < 1.0/mostMailedBars {
		filled = band
	}
	for i, cell := range series.Cells {
		known := func(s widget.Series) bool {
			return isFigures(s) && s.Colour == series.Colour && s.Cells[i].Value != nil
		}
		if cell.Value == nil || math.IsNaN(places[i]) || !isFigures(series) && slices.ContainsFunc(c.drawn, known) {
			continue
		}
		left := places[i] - filled/2 + filled*float64(slot)/float64(slots)
		low, high := c.reach(cell)
		shapes = append(shapes, box(left, left+filled/float64(slots), low, high, c.ink(series, cell)))
	}
	return shapes
}

// curves gives a line, and for an area its fill, for each run of points that have a figure.
func (c chart) curves(series widget.Series, places []float64) (shapes []shape) {
	var line, fill []span
	finish := func() {
		if len(line) > 0 && (c.w.Type == "area" || c.Stacked) && series.Role == widget.Figures {
			shapes = append(shapes, shape{kind: filledShape, spans: fill, ink: c.ink(series, widget.Cell{}), faint: !c.Stacked})
		}
		if len(line) == 1 {
			shapes = append(shapes, shape{kind: dotShape, spans: line, ink: c.ink(series, widget.Cell{})})
		} else if len(line) > 1 && (!c.Stacked || series.Role != widget.Figures) {
			shapes = append(shapes, shape{kind: lineShape, spans: line, ink: c.ink(series, widget.Cell{}), faint: series.Role != widget.Figures})
		}
		line, fill = nil, nil
	}
	for i, cell := range series.Cells {
		if cell.Value == nil || math.IsNaN(places[i]) {
			finish()
			continue
		}
		level := c.level(cell.Base + *cell.Value)
		low, high := c.reach(cell)
		line, fill = append(line, span{places[i], level, level}), append(fill, span{places[i], low, high})
	}
	finish()
	return shapes
}

// steps gives a level line across each point, which cells can draw more cleanly than a slope.
func (c chart) steps(series widget.Series, places []float64, band float64) (shapes []shape) {
	for i, cell := range series.Cells {
		if cell.Value != nil && !math.IsNaN(places[i]) {
			level := c.level(*cell.Value)
			shapes = append(shapes, guide(span{places[i] - band/2, level, level}, span{places[i] + band/2, level, level}))
		}
	}
	return shapes
}
