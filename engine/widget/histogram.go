package widget

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"graft/blueprint"
	"graft/engine/decimal"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// usualBuckets is about how many buckets a histogram has when the blueprint gives no width.
const usualBuckets = 20

var histogramKind = Kind{
	Name: "histogram",
	Doc:  "Counts ungrouped rows in ranges of the number x, each bucket wide.",
	Keys: []Key{
		queryKey,
		{Name: "x", Doc: "The number field whose values are counted.", Required: true},
		{Name: "bucket", Doc: "The width of each range, which includes its lower end and not its upper. Default: a round width that gives at most about 20."},
		{Name: "format", Doc: "How to write the ends of the ranges."},
		drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "sizes", "type": "histogram", "query": "open_tasks", "x": "estimated", "bucket": 4}`,
	Compile: compileHistogram,
}

type histogram struct {
	x            *Field
	width        float64 // zero to choose one
	ranges, size view.Field
}

func compileHistogram(b *Builder) Evaluator {
	h := &histogram{x: b.Field("x", b.Spec.X, blueprint.KindNumber)}
	b.Format("format", b.Spec.Format, h.x)
	if b.Spec.Bucket != nil {
		h.width = *b.Spec.Bucket
		if h.width < smallestFigure || h.width > largestFigure {
			b.Problem("bucket", "a bucket's width must be above zero", "leave it out, and a round width is chosen")
		}
	}
	if h.x == nil {
		return nil
	}
	h.ranges = view.Field{Name: "range", Label: h.x.Label, Kind: string(blueprint.KindText)}
	h.size = view.Field{Name: "count", Label: "Count", Kind: string(blueprint.KindNumber)}
	b.drillInto([]string{b.Spec.X}, h.behind)
	return h.evaluate
}

// buckets is a run of ranges of one width. The first begins at first times that width.
type buckets struct {
	values       table.Numbers
	width, first float64
	count        int
	whole        bool // every value and the width are whole numbers
}

func (h *histogram) buckets(c *Context) (*buckets, error) {
	column, err := c.Rows.Eval(h.x.Expr)
	if err != nil {
		return nil, err
	}
	b := &buckets{values: column.(table.Numbers), width: h.width, whole: h.x.Format != "percent" && h.x.Format != "progress"}
	low, high := math.Inf(1), math.Inf(-1)
	for _, x := range b.values {
		if !math.IsNaN(x) {
			low, high, b.whole = min(low, x), max(high, x), b.whole && x == math.Trunc(x)
		}
	}
	if low > high {
		return b, nil
	}
	if max(high, -low) > largestFigure {
		return nil, errTooLarge
	}
	if b.width == 0 {
		b.width = h.roundWidth(cmp.Or(decimal.Sub(high, low), math.Abs(high), 1), b.whole)
	}
	b.first, b.whole = b.number(low), b.whole && b.width == math.Trunc(b.width)
	count := b.number(high) - b.first + 1
	if count > MaxBuckets {
		return nil, fmt.Errorf("%q runs from %s to %s, and a histogram has at most %d buckets; widen bucket, or narrow the rows",
			h.x.Name, decimal.Text(low), decimal.Text(high), MaxBuckets)
	}
	b.count = int(count)
	return b, nil
}

func (h *histogram) roundWidth(length float64, whole bool) float64 {
	unit := tickUnit(h.x.Format, length/usualBuckets*2)
	width := roundStep(max(decimal.Div(length, unit*usualBuckets), smallestFigure))
	if whole || unit > 1 {
		width = max(width, 1)
	}
	return width * unit
}

func (b *buckets) number(x float64) float64 { return math.Floor(decimal.Div(x, b.width)) }

// of gives the bucket of a value. Missing values have one of their own, after the others.
func (b *buckets) of(x float64) int {
	if math.IsNaN(x) {
		return b.count
	}
	return int(b.number(x) - b.first)
}

// point names a bucket. A range of whole numbers ends at the last that it holds, as in 0–4 and 5–9.
func (b *buckets) point(bucket int) Point {
	if bucket == b.count {
		return Point{}
	}
	from := decimal.Mul(b.first+float64(bucket), b.width)
	until := decimal.Add(from, b.width)
	if b.whole {
		until--
	}
	point := Point{Value: from, At: new((float64(bucket) + 0.5) / float64(b.count))}
	if until > from {
		point.Until = &until
	}
	return point
}

// rangeText is nil for the missing values.
func rangeText(point Point) any {
	switch {
	case point.Value == nil:
		return nil
	case point.Until == nil:
		return value.Text(point.Value)
	case point.Value.(float64) < 0:
		return value.Text(point.Value) + " – " + decimal.Text(*point.Until)
	}
	return value.Text(point.Value) + "–" + decimal.Text(*point.Until)
}

func (h *histogram) evaluate(c *Context, out *view.Widget) error {
	b, err := h.buckets(c)
	if err != nil {
		return err
	}
	sizes := make([]float64, b.count+1)
	for _, x := range b.values {
		sizes[b.of(x)]++
	}
	if sizes[b.count] == 0 {
		sizes = sizes[:b.count]
	}
	body := ChartBody{Points: []Point{}, Lines: len(sizes), Band: 1 / float64(max(b.count, 1)), RangeField: &h.x.Field}
	series := Series{Key: h.size.Name, Role: Figures, Field: h.size, Cells: []Cell{}}
	for bucket, size := range sizes {
		point := b.point(bucket)
		key := value.Key(point.Value)
		body.Points, series.Cells = append(body.Points, point), append(series.Cells, Cell{Value: &size, Key: key})
		out.Rows, out.Marks = append(out.Rows, view.Row{h.ranges.Name: rangeText(point), h.size.Name: size}), append(out.Marks, view.Mark{Key: key})
	}
	out.Fields, out.Total, body.Series = []view.Field{h.ranges, h.size}, len(sizes), []Series{series}
	if err := cmp.Or(scale(&body), c.Run.Show(expr.Shown{Rows: len(sizes), Cells: 2 * len(sizes)})); err != nil {
		return err
	}
	c.draw(body, out)
	return nil
}

func (h *histogram) behind(c *Context, _ string, keys []string) (*query.Rows, string, error) {
	b, err := h.buckets(c)
	if err != nil {
		return nil, "", err
	}
	for bucket := range b.count + 1 {
		if point := b.point(bucket); slices.Equal(keys, []string{value.Key(point.Value)}) {
			rows := rowsWhere(c.Rows, func(row int) bool { return b.of(b.values[row]) == bucket })
			return rows, h.x.Label + " · " + groupName(h.ranges, rangeText(point)), nil
		}
	}
	return nil, "", errFigureGone
}
