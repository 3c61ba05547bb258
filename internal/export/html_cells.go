package export

import (
	"math"
	"slices"
)

const (
	// slicesOfACurve is how many columns of cells a line, an area or a cloud of dots is cut into. Each adds to a mail's size.
	slicesOfACurve = 48
	// mostEdges is how many edges of boxes may each begin a column of their own.
	mostEdges = 150
)

// pixels holds the colours of one column, from the bottom. An empty one is the paper.
type pixels []colour

// paintCells paints shapes as a row of narrow tables, each a pile of coloured cells.
func paintCells(shapes []shape, height int) markup {
	// Fills go beneath lines, and faint ones beneath the others.
	layer := func(s shape) int { return 2*int(s.kind) + map[bool]int{false: 1}[s.faint] }
	shapes = slices.SortedStableFunc(slices.Values(shapes), func(a, b shape) int { return layer(a) - layer(b) })
	edges := columnEdges(shapes)
	var cells markup
	var last pixels
	from := 0.0
	for i := 1; i < len(edges); i++ {
		column := make(pixels, height)
		for _, s := range shapes {
			s.paint(column, edges[i-1], edges[i])
		}
		if i > 1 && !slices.Equal(column, last) {
			cells, from = cells+last.cell(edges[i-1]-from), edges[i-1]
		}
		last = column
	}
	return arrangement("table-layout:fixed", tag(`<tr valign="bottom">%s</tr>`, cells+last.cell(1-from)))
}

// columnEdges keeps the edges of boxes sharp, and cuts anything else into even slices.
func columnEdges(shapes []shape) []float64 {
	edges, curved := []float64{0, 1}, false
	for _, s := range shapes {
		level := func(other span) bool { return other.low == s.spans[0].low && other.high == s.spans[0].high }
		if s.kind != dotShape && !slices.ContainsFunc(s.spans, func(other span) bool { return !level(other) }) {
			edges = append(edges, s.spans[0].at, s.spans[len(s.spans)-1].at)
		} else {
			curved = true
		}
	}
	if edges = distinctPlaces(edges); len(edges) > mostEdges {
		edges, curved = nil, true
	}
	for i := 0; curved && i <= slicesOfACurve; i++ {
		edges = append(edges, float64(i)/slicesOfACurve)
	}
	return distinctPlaces(edges)
}

func distinctPlaces(places []float64) []float64 {
	for i, at := range places {
		places[i] = math.Round(min(max(at, 0), 1)*1000) / 1000
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// paint covers all that a shape touches between two places, so that no peak is lost in a slice.
func (s shape) paint(column pixels, from, to float64) {
	ink := s.ink
	if s.faint && s.kind == filledShape {
		ink = ink.paler(0.8)
	}
	cover := func(low, high float64, margin int) {
		height := float64(len(column))
		bottom, top := max(int(math.Round(low*height))-margin, 0), min(int(math.Round(high*height))+margin, len(column))
		for y := bottom; y < top; y++ {
			column[y] = ink
		}
	}
	if s.kind == dotShape {
		for _, dot := range s.spans {
			if from <= dot.at && (dot.at < to || to == 1) {
				cover(dot.high, dot.high, 4)
			}
		}
		return
	}
	const rounding = 0.0006 // the edges of columns are in thousandths
	for i := 1; i < len(s.spans); i++ {
		a, b := s.spans[i-1], s.spans[i]
		if a.at > b.at {
			a, b = b, a
		}
		start, end := max(a.at, from), min(b.at, to)
		if end-start < min(rounding, (b.at-a.at)/2) || a.at == b.at {
			continue
		}
		left, right := a.towards(b, start), a.towards(b, end)
		if s.kind == lineShape {
			cover(min(left.high, right.high), max(left.high, right.high), 1)
		} else {
			cover((left.low+right.low)/2, (left.high+right.high)/2, 0)
		}
	}
}

// towards gives the span at a place between two.
func (a span) towards(b span, at float64) span {
	share := (at - a.at) / (b.at - a.at)
	return span{at, a.low + share*(b.low-a.low), a.high + share*(b.high-a.high)}
}

// cell writes a column from its top, and leaves out the paper above it.
func (column pixels) cell(width float64) markup {
	var runs markup
	for top := len(column); top > 0; {
		bottom := top - 1
		for bottom > 0 && column[bottom-1] == column[top-1] {
			bottom--
		}
		if top < len(column) || column[bottom] != "" {
			runs += tag(`<tr><td height="%d"%s style="%s">`, top-bottom, background(column[bottom]), noText)
		}
		top = bottom
	}
	if runs != "" {
		runs = tag(`<table width="100%%" cellpadding="0" cellspacing="0">%s</table>`, runs)
	}
	return tag(`<td width="%s" height="%d">%s</td>`, percent(width), len(column), runs)
}
