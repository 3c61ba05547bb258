package widget

import (
	"slices"

	"graft/blueprint"
	"graft/engine/view"
)

var cardOrderKind = Kind{
	Name: "card_order",
	Doc: "Shows each column of the real board in the query's order; other cards follow. " +
		"The app's own order is not changed, and one click returns to it.",
	Keys:    []Key{cardQueryKey, cardKey},
	Example: `{"id": "by_delay", "type": "card_order", "title": "Latest first", "query": "late"}`,
	OnCards: true,
	Compile: compileCardOrder,
}

func compileCardOrder(b *Builder) Evaluator {
	if !slices.ContainsFunc(b.lineage(), func(q blueprint.Query) bool { return len(q.Sort) > 0 || q.Where != "" }) {
		b.Problem("query", "these rows are in no order of their own", `use a query with a sort, such as ["due"]`)
	}
	if b.Catalog.Cards != nil && b.Catalog.Cards.IsList {
		b.Problem("type", "this app's cards are the rows of a list, which only the app can sort", "use a table with a sorted query")
	}
	cards := b.cards()
	sheet := cards.sheet(b)
	return func(c *Context, out *view.Widget) error {
		rows, ids, err := cards.onBoard(c, firstOfEach())
		if err != nil {
			return err
		}
		return fillCards(c, sheet, rows, ids, CardsBody{}, out)
	}
}
