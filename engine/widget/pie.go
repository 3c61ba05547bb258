package widget

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/value"
	"graft/engine/view"
)

// paletteSize is how many colours the renderer has for series.
const paletteSize = 8

var pieKind = Kind{
	Name: "pie",
	Doc:  "A slice for each x; y lists one field.",
	Keys: []Key{
		queryKey,
		{Name: "x", Doc: "The field that names each slice. Group the query by it.", Required: true},
		{Name: "y", Doc: "A list of one number field, never negative.", Required: true},
		figureFormatKey, tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "shares", "type": "pie", "query": "by_owner", "x": "owner", "y": ["tasks"]}`,
	Compile: compilePie,
}

var donutKind = Kind{
	Name:    "donut",
	Doc:     "A pie around its total.",
	Keys:    pieKind.Keys,
	Example: `{"id": "shares", "type": "donut", "query": "by_owner", "x": "owner", "y": ["tasks"]}`,
	Compile: compilePie,
}

// PieBody is the body of a pie or a donut. Its fields are the name and the figure.
type PieBody struct {
	// Slices runs beside the widget's rows.
	Slices []Slice `json:"slices"`
	// Sum is that of the slices that are not off, and Rest that of those among them that are Minor.
	Sum  float64 `json:"sum"`
	Rest float64 `json:"rest"`
	// Cut says that the query reached its limit, so the slices may not be the whole.
	Cut bool `json:"cut,omitempty"`
}

// Slice is one row of a pie.
type Slice struct {
	Share  float64 `json:"share"`
	Colour int     `json:"colour"`
	Off    bool    `json:"off,omitempty"`
	// Minor says that it is too small for a colour of its own, and is drawn as one with the others that are.
	Minor bool `json:"minor,omitempty"`
}

type pie struct {
	spec  blueprint.Widget
	sheet *Sheet
	x     *Field
	limit int // the query's; zero when it has none
}

func compilePie(b *Builder) Evaluator {
	if len(b.Spec.Y) > 1 {
		b.Problem("y", fmt.Sprintf("a %s divides one figure, and y lists several", b.Spec.Type), "group the query by what tells them apart, or use a bar")
	}
	p := &pie{spec: b.Spec, x: b.Field("x", b.Spec.X, singleKinds...)}
	p.sheet = b.Figures(append([]*Field{p.x}, b.chartFigures()...)...)
	if queries := b.lineage(); len(queries) > 0 {
		p.limit = queries[0].Limit
	}
	return p.evaluate
}

func (p *pie) evaluate(c *Context, out *view.Widget) error {
	if err := checkChartRows(c, p.spec); err != nil {
		return err
	}
	if err := p.sheet.Fill(c, c.Rows, out); err != nil {
		return err
	}
	sizes, err := p.sizes(c, out)
	if err != nil {
		return err
	}
	body := PieBody{Slices: colourSlices(sizes), Cut: p.limit > 0 && len(sizes) >= p.limit}
	var sum, rest decimal.Sum
	for i, size := range sizes {
		slice := &body.Slices[i]
		slice.Off = !slice.Minor && slices.Contains(c.State.Toggled, out.Marks[i].Key)
		if !slice.Off {
			sum.Add(size)
		}
		if slice.Minor {
			rest.Add(size)
		}
	}
	body.Sum, body.Rest = sum.Value(), rest.Value()
	for i, size := range sizes {
		if !body.Slices[i].Off && size > 0 {
			body.Slices[i].Share = decimal.Div(size, body.Sum)
		}
	}
	c.draw(body, out)
	return nil
}

// sizes gives each row's figure, and refuses rows that are not parts of a whole.
func (p *pie) sizes(c *Context, out *view.Widget) ([]float64, error) {
	keys, err := p.x.identities(c, c.Rows)
	if err != nil {
		return nil, err
	}
	_, places := distinct(keys)
	sizes := make([]float64, len(out.Rows))
	for i, row := range out.Rows {
		sizes[i], _ = row[p.spec.Y[0]].(float64)
		switch {
		case places[i] != i:
			return nil, repeated(p.spec, row[p.x.Name])
		case sizes[i] < 0:
			return nil, fmt.Errorf("%s is negative for %q, and a slice cannot be; use a bar", p.spec.Y[0], value.Text(row[p.x.Name]))
		case sizes[i] > largestFigure:
			return nil, errTooLarge
		}
	}
	return sizes, nil
}

// colourSlices gives the palette to the largest slices, in the rows' order. The others are minor.
func colourSlices(sizes []float64) []Slice {
	all, largest := make([]Slice, len(sizes)), make([]int, len(sizes))
	for i := range all {
		all[i].Minor, largest[i] = true, i
	}
	if len(sizes) > paletteSize {
		slices.SortStableFunc(largest, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
		largest = slices.Sorted(slices.Values(largest[:paletteSize-1]))
	}
	for colour, row := range largest {
		all[row] = Slice{Colour: colour}
	}
	return all
}
