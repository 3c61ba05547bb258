package widget

import (
	"fmt"

	"graft/engine/query"
)

const (
	// DefaultPageSize is the rows on a page when the blueprint does not say.
	DefaultPageSize = 25
	// MaxColumns bounds the columns or cards that a widget lists.
	MaxColumns = 40
	// MaxActions bounds the actions of one widget.
	MaxActions = 20
	// MaxToneRules bounds one list of tone rules.
	MaxToneRules = 20
	// MaxSearchCharacters bounds what is typed into a search box.
	MaxSearchCharacters = 200
	// MaxChanges bounds the changes that one intent may ask for.
	MaxChanges = 500
	// MaxChildren bounds the records shown under one row. The rest are counted.
	MaxChildren = 100
	// MaxMetricRows bounds the groups that a metrics widget gives cards to.
	MaxMetricRows = 100
	// MaxOptions bounds the items of a checklist, and the options of a choice or of a form's select.
	MaxOptions = 200
	// MaxSeen is how many marks of "seen" a widget remembers.
	MaxSeen = 500
	// MaxPivotColumns bounds the values that run across a pivot.
	MaxPivotColumns = 120
	// MaxCardRows bounds what one widget draws on the app's own board.
	MaxCardRows = 10_000
	// MaxChartRows bounds the rows of a chart.
	MaxChartRows = 20_000
	// MaxPoints bounds the values along a chart's axis.
	MaxPoints = 2000
	// MaxSeries bounds the series of a chart: three shades of each colour.
	MaxSeries = 3 * paletteSize
	// MaxLanes bounds the lanes of a board.
	MaxLanes = 60
	// MaxNodes bounds the rows that a graph draws.
	MaxNodes = 300
	// MaxEdges bounds the dependencies that a graph draws.
	MaxEdges = 1000

	// paletteSize is how many colours the renderer has for series.
	paletteSize = 8
	// defaultCardLines is how many lines of a list a card shows when the blueprint does not say.
	defaultCardLines = 10
	// mentionedRows is how many rows a refusal names.
	mentionedRows = 5
	// briefColumns is how many fields stand for a record whose entity has no Brief.
	briefColumns = 5
)

// Limits describes what widgets refuse.
func Limits() []query.Doc {
	return []query.Doc{
		{Name: "columns", Doc: fmt.Sprintf("A widget lists at most %d columns or cards, and %d actions.", MaxColumns, MaxActions)},
		{Name: "pivot", Doc: fmt.Sprintf("A pivot has at most %d columns.", MaxPivotColumns)},
		{Name: "charts", Doc: fmt.Sprintf("A chart takes at most %d rows, %d values along an axis and %d series.", MaxChartRows, MaxPoints, MaxSeries)},
		{Name: "board", Doc: fmt.Sprintf("A board has at most %d lanes; empty ones are left out to fit.", MaxLanes)},
		{Name: "graph", Doc: fmt.Sprintf("A graph draws at most %d rows and %d dependencies.", MaxNodes, MaxEdges)},
		{Name: "children", Doc: fmt.Sprintf("An opened row shows its first %d children and counts the rest. A printout and a report hold them all.", MaxChildren)},
	}
}
