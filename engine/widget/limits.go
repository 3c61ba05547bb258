package widget

import (
	"fmt"

	"graft/engine/query"
)

const (
	// MaxColumns bounds the columns or cards that a widget lists.
	MaxColumns = 40
	// MaxActions bounds the actions of one widget.
	MaxActions = 20
	// MaxChildren bounds the records shown under one row. The rest are counted.
	MaxChildren = 100
	// MaxPivotColumns bounds the values that run across a pivot.
	MaxPivotColumns = 120
	// MaxChartRows bounds the rows of a chart.
	MaxChartRows = 20_000
	// MaxPoints bounds the values along a chart's axis.
	MaxPoints = 2000
	// MaxSeries bounds the series of a chart: three shades of each colour.
	MaxSeries = 3 * paletteSize
	// MaxPanels bounds the charts that one line or area is divided into.
	MaxPanels = 24
	// MaxBuckets bounds the ranges of a histogram.
	MaxBuckets = 500
	// MaxLevels bounds the percentiles of a scatter chart, and its other lines.
	MaxLevels = 8
	// MaxLanes bounds the lanes of a board.
	MaxLanes = 60
	// MaxNodes bounds the rows that a graph draws.
	MaxNodes = 300
	// MaxEdges bounds the dependencies that a graph draws.
	MaxEdges = 1000
)

// Limits describes what widgets refuse.
func Limits() []query.Doc {
	return []query.Doc{
		{Name: "columns", Doc: fmt.Sprintf("A widget lists at most %d columns or cards, and %d actions.", MaxColumns, MaxActions)},
		{Name: "pivot", Doc: fmt.Sprintf("A pivot has at most %d columns.", MaxPivotColumns)},
		{Name: "charts", Doc: fmt.Sprintf("A chart takes at most %d rows, %d values along an axis, %d series and %d panels.", MaxChartRows, MaxPoints, MaxSeries, MaxPanels)},
		{Name: "histogram", Doc: fmt.Sprintf("A histogram has at most %d buckets.", MaxBuckets)},
		{Name: "scatter", Doc: fmt.Sprintf("A scatter chart has at most %d percentiles and %[1]d other lines.", MaxLevels)},
		{Name: "board", Doc: fmt.Sprintf("A board has at most %d lanes; empty ones are left out to fit.", MaxLanes)},
		{Name: "graph", Doc: fmt.Sprintf("A graph draws at most %d rows and %d dependencies.", MaxNodes, MaxEdges)},
		{Name: "children", Doc: fmt.Sprintf("An opened row shows its first %d children and counts the rest. A printout and a report hold them all.", MaxChildren)},
	}
}
