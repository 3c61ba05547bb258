package widget

import (
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/internal/xslices"
)

// Band is a stretch of a chart's axis, from 0 to 1.
type Band struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// markUnknown takes back the zeros of periods that history does not wholly know, and marks those of which it knows nothing.
func (ch *chart) markUnknown(c *Context, body *ChartBody) error {
	if ch.x.Expr.Type.Kind != blueprint.KindDate {
		return nil
	}
	known, err := c.Run.Known(ch.query, ch.x.Expr, xslices.Map(body.Points, dayOf))
	for i, degree := range known {
		if degree == query.Wholly || body.Points[i].At == nil {
			continue
		}
		for _, series := range body.Series {
			if series.Role == Figures && series.Cells[i].Key == "" {
				series.Cells[i].Value = nil
			}
		}
		hasFigure := func(series Series) bool { return series.Role == Figures && series.Cells[i].Value != nil }
		body.Points[i].Unknown = degree != query.NotYet && !slices.ContainsFunc(body.Series, hasFigure)
	}
	if !body.Horizontal {
		body.Unknown = unknownBands(body.Points, body.Band)
	}
	return err
}

func dayOf(point Point) int32 {
	if date, isDate := point.Value.(string); isDate {
		day, _ := value.Day(date) // the engine wrote it
		return day
	}
	return table.NoDate
}

// unknownBands covers each run of unknown points: the bars' own room, or on a line, all that lies between the known points beside them.
func unknownBands(points []Point, width float64) (bands []Band) {
	for first := 0; first < len(points); first++ {
		if !points[first].Unknown {
			continue
		}
		last := first
		for last+1 < len(points) && points[last+1].Unknown {
			last++
		}
		from, to := *points[first].At, *points[last].At
		if width == 0 && first > 0 && points[first-1].At != nil {
			from = *points[first-1].At
		}
		if width == 0 && last+1 < len(points) && points[last+1].At != nil {
			to = *points[last+1].At
		}
		bands, first = append(bands, Band{max(min(from, to)-width/2, 0), min(max(from, to)+width/2, 1)}), last
	}
	return bands
}
