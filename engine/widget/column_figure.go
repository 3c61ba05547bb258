package widget

import (
	"fmt"
	"slices"

	"graft/engine/view"
)

var columnFigureKind = Kind{
	Name: "column_figure",
	Doc: "Figures in each column heading of the real board. Group the query by column, and by lane too for a figure in each lane. " +
		`It takes only the cards that the board shows, unless the query itself sets "scope": "all".`,
	Keys: []Key{
		queryKey,
		{Name: "value", Doc: "The field to show."},
		{Name: "text", Doc: "Fixed words before the figure."},
		{Name: "format", Doc: "How to write the figure."},
		{Name: "columns", Doc: "[{field, label?, format?, tones?}]: several figures, each after its label, beside value or in its place."},
		{Name: "column", Doc: "The field that holds the column, if the rows have several."},
		tonesKey,
	},
	Example: `{"id": "load", "type": "column_figure", "title": "Hours planned", "query": "by_column", "value": "hours", "format": "hours"}`,
	OnCards: true,
	Compile: compileColumnFigure,
}

// ColumnsBody is the body of a widget that adds figures to the column headings of the app's own board.
type ColumnsBody struct {
	// Columns runs beside the rows, and so does Lanes when the figures are for one lane each.
	Columns []int64 `json:"columns"`
	Lanes   []int64 `json:"lanes,omitempty"`
	// Value names the field that holds the main figure, and Labelled those of the others.
	Value    string   `json:"value,omitempty"`
	Text     string   `json:"text,omitempty"`
	Labelled []string `json:"labelled,omitempty"`
}

func compileColumnFigure(b *Builder) Evaluator {
	b.Query = b.Compiler.CardsTable(b.At("query"), b.Spec.Query)
	b.widget.query = b.Query
	figure := b.Field("value", b.Spec.Value)
	b.Format("format", b.Spec.Format, figure)
	b.refuseTotals("columns", b.Spec.Columns)
	labelled := b.Columns("columns", b.Spec.Columns)
	if b.Spec.Value == "" && len(b.Spec.Columns) == 0 {
		b.Problem("value", "a heading needs a figure to show", "set value to a field, or list several in columns")
	}
	if b.Catalog.Cards == nil { // reported with the places
		return nil
	}
	if b.Catalog.Cards.IsList {
		b.Problem("type", "this app's cards are the rows of a list, which has no column headings", "use metrics, or a board widget with totals")
		return nil
	}
	column, lane := b.headingFields()
	sheet := b.Sheet(append([]*Field{column, lane, figure}, labelled...)...)
	words := b.fixedWords()
	return func(c *Context, out *view.Widget) (err error) {
		body := ColumnsBody{Value: b.Spec.Value, Text: words, Labelled: shownNames(labelled...)}
		body.Columns, err = idsOf(c, c.Rows, column.Expr)
		if err != nil {
			return err
		}
		if lane != nil {
			body.Lanes, err = idsOf(c, c.Rows, lane.Expr)
			if err != nil {
				return err
			}
		}
		if !oneEach(body) {
			return fmt.Errorf("%q has several rows for one heading; group it by %s alone, or by that and the lane", b.Spec.Query, column.Name)
		}
		out.Body = body
		return sheet.Fill(c, c.Rows, out)
	}
}

// headingFields finds what places a row among the headings. Only a grouped query has a lane.
func (b *Builder) headingFields() (column, lane *Field) {
	board := b.Catalog.Cards
	card, _ := b.Catalog.Stored(board.Entity)
	ofColumns, _ := card.Field(board.Column)
	own, isRecord := b.entity()
	switch {
	case isRecord && own.Name == ofColumns.Type.Entity:
		column = b.Field("column", "self")
	case isRecord && own.Name == board.Entity && b.Spec.Column == "":
		b.Problem("query", fmt.Sprintf("%q has a row for each card, not for each column", b.Spec.Query), "group it by "+board.Column+" and aggregate")
	default:
		column = b.reference("column", b.Spec.Column, ofColumns.Type.Entity)
	}
	if ofLanes, ok := card.Field(board.Lane); ok {
		for _, name := range b.referencesTo(ofLanes.Type.Entity) {
			if slices.Contains(b.Query.Keys(), name) {
				lane = b.Field("query", name)
			}
		}
	}
	return column, lane
}

func oneEach(body ColumnsBody) bool {
	seen := map[[2]int64]bool{}
	for i, column := range body.Columns {
		heading := [2]int64{column}
		if body.Lanes != nil {
			heading[1] = body.Lanes[i]
		}
		if seen[heading] {
			return false
		}
		seen[heading] = true
	}
	return true
}
