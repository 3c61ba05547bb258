package widget

import (
	"graft/engine/table"
	"graft/engine/view"
)

var cardFilterKind = Kind{
	Name:    "card_filter",
	Doc:     "Hides the real board's cards that are not among the rows. The board says how many, and one click shows them again.",
	Keys:    []Key{cardQueryKey, cardKey},
	Example: `{"id": "only_late", "type": "card_filter", "title": "Overdue only", "query": "late"}`,
	OnCards: true,
	Compile: compileCardFilter,
}

func compileCardFilter(b *Builder) Evaluator {
	cards := b.cards()
	sheet := cards.sheet(b)
	return func(c *Context, out *view.Widget) error {
		rows, ids, err := cards.onBoard(c, firstOfEach())
		if err != nil {
			return err
		}
		hidden, err := knownBut(c, b.Catalog.Cards.Entity, setOf(ids))
		if err != nil {
			return err
		}
		return fillCards(c, sheet, rows, ids, CardsBody{Hidden: hidden}, out)
	}
}

// knownBut lists the board's cards that are not kept. A card too new to have been read cannot be judged, and stays.
func knownBut(c *Context, entity string, kept map[int64]bool) (others []int64, err error) {
	for _, id := range c.Cards {
		if kept[id] {
			continue
		}
		row, err := c.Run.Find(entity, float64(id))
		if err != nil {
			return nil, err
		}
		if row != table.NoRow {
			others = append(others, id)
		}
	}
	return others, nil
}

// firstOfEach accepts a card once.
func firstOfEach() func(card int64) bool {
	seen := map[int64]bool{}
	return func(card int64) bool {
		first := !seen[card]
		seen[card] = true
		return first
	}
}
