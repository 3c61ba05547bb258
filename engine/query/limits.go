package query

import (
	"fmt"

	"graft/engine/expr"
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
		{Name: "expression", Doc: fmt.Sprintf("%s characters, nested %d deep, %s steps (about one per value read), %s different texts built",
			n(expr.MaxLength), expr.MaxNesting, n(expr.MaxSteps), n(expr.MaxTexts))},
		{Name: "view", Doc: fmt.Sprintf("%s steps, %s values in memory, %d MB of text built", n(expr.MaxViewSteps), n(expr.MaxHeld), expr.MaxTextBytes/1_000_000)},
		{Name: "shown", Doc: fmt.Sprintf("%s rows, %s cells and %d MB of text in one view or export", n(expr.MaxShownRows), n(expr.MaxShownCells), expr.MaxShownBytes/1_000_000)},
		{Name: "rows", Doc: n(MaxRows) + " from a union, join, expand, follow, spread or as_of"},
		{Name: "list items", Doc: n(expr.MaxItems) + " over all rows, a many join's included"},
		{Name: "groups", Doc: n(MaxGroups) + ", filled ones included"},
		{Name: "series", Doc: n(expr.MaxSeries) + " periods in fill, as_of, forecast or dates()"},
		{Name: "search", Doc: n(expr.MaxSearchWords) + " words"},
	}
}
