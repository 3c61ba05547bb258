package query

import (
	"fmt"

	"graft/engine/expr"
	"graft/engine/owntable"
	"graft/engine/simulate"
)

// The limits of one query. Those of an expression and of a view are in package expr.
const (
	MaxRows   = 2_000_000 // that a step may produce
	MaxGroups = 1_000_000
)

func checkRows(count int, step string) {
	expr.Limit(count, MaxRows, step+" gives", "rows", "narrow the rows in an earlier query")
}

func checkGroups(count int) {
	expr.Limit(count, MaxGroups, "the query has", "groups", "group by fewer fields, or by longer periods")
}

func checkSeries(count int) {
	expr.Limit(count, expr.MaxSeries, "a series of dates has", "periods", "shorten the range, leave out far-off dates with where, or use longer periods")
}

// Doc describes a function or a limit.
type Doc struct {
	Name    string // a function's is its signature
	Doc     string
	Example string // a function's: an expression that is true
}

// Functions describes what expressions may call.
func Functions() []Doc {
	var docs []Doc
	for _, f := range expr.Functions() {
		docs = append(docs, Doc{Name: f.Usage, Doc: f.Doc, Example: f.Example})
	}
	return docs
}

// Limits describes what is refused.
func Limits() []Doc {
	n := expr.Grouped
	return []Doc{
		{Name: "expression", Doc: fmt.Sprintf("An expression has at most %s characters and nests %d deep. It may take %s steps, about one for each value read, and build %s different texts.",
			n(expr.MaxLength), expr.MaxNesting, n(expr.MaxSteps), n(expr.MaxTexts))},
		{Name: "view", Doc: fmt.Sprintf("A view may take %s steps, hold %s values in memory and build %d MB of text.",
			n(expr.MaxViewSteps), n(expr.MaxHeld), expr.MaxTextBytes/1_000_000)},
		{Name: "shown", Doc: fmt.Sprintf("One view or export shows at most %s rows, %s cells and %d MB of text.",
			n(expr.MaxShownRows), n(expr.MaxShownCells), expr.MaxShownBytes/1_000_000)},
		{Name: "rows", Doc: "A union, join, expand, follow, spread or as_of gives at most " + n(MaxRows) + " rows."},
		{Name: "list items", Doc: "Lists hold at most " + n(expr.MaxItems) + " items over all rows, including those of a join with many."},
		{Name: "groups", Doc: "A query has at most " + n(MaxGroups) + " groups, including filled ones."},
		{Name: "series", Doc: "A fill, as_of, forecast or dates() gives at most " + n(expr.MaxSeries) + " periods."},
		{Name: "simulate", Doc: fmt.Sprintf("A simulation goes by at most %d weeks of history, and gives no date more than ten years ahead. It takes %s steps for each group.",
			maxWeeks, n(simulate.Trials*trialSteps))},
		{Name: "tables", Doc: fmt.Sprintf("A blueprint has at most %d own tables, each of %d columns, %s rows and %d MB. A cell holds at most %d characters.",
			owntable.MaxTables, owntable.MaxColumns, n(owntable.MaxRows), owntable.MaxBytes>>20, owntable.MaxCharacters)},
		{Name: "search", Doc: "A search takes at most " + n(expr.MaxSearchWords) + " words."},
	}
}
