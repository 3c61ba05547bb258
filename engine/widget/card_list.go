package widget

import (
	"cmp"

	"graft/engine/view"
)

// defaultCardLines is how many lines of a list a card shows when the blueprint does not say.
const defaultCardLines = 10

var cardListKind = Kind{
	Name: "card_list",
	Doc:  "Lines on the real board's cards, such as their subtasks or blockers: one for each row, in the query's order.",
	Keys: []Key{
		cardQueryKey, cardKey,
		{Name: "label", Doc: "The field that heads each line. Default: the row's name."},
		{Name: "columns", Doc: "[{field, format?, tones?}]: details after the label."},
		{Name: "text", Doc: `Fixed words above each card's lines, such as "Blocked by".`},
		{Name: "page_size", Doc: "Lines on a card. The rest are counted. Default: 10."},
		tonesKey, actionsKey,
	},
	Example: `{"id": "steps", "type": "card_list", "title": "Subtasks", "query": "subtasks", "columns": [{"field": "status"}]}`,
	OnCards: true,
	Compile: compileCardList,
}

func compileCardList(b *Builder) Evaluator {
	b.refuseTotals("columns", b.Spec.Columns)
	cards, lines := b.cards(), b.cardLine()
	sheet, room := cards.sheet(b, lines...), cmp.Or(b.Spec.PageSize, defaultCardLines)
	words := b.fixedWords()
	return func(c *Context, out *view.Widget) error {
		body, counts := CardsBody{Shows: shownNames(lines...), Text: words, More: map[int64]int{}}, map[int64]int{}
		rows, ids, err := cards.onBoard(c, func(card int64) bool {
			counts[card]++
			fits := counts[card] <= room || c.Cards == nil || c.Limit < 0
			if !fits {
				body.More[card]++
			}
			return fits
		})
		if err != nil {
			return err
		}
		return fillCards(c, sheet, rows, ids, body, out)
	}
}

// cardLine lists what a line shows. A card's own name would only repeat the card.
func (b *Builder) cardLine() []*Field {
	label := b.Field("label", b.Spec.Label)
	own, isRecord := b.entity()
	if isRecord && b.Spec.Label == "" && (b.Catalog.Cards == nil || own.Name != b.Catalog.Cards.Entity || b.Spec.Card != "") {
		label = b.Naming()
	}
	if label == nil && b.Spec.Label == "" && len(b.Spec.Columns) == 0 {
		b.Problem("label", "these lines have nothing to show", "set label to a field, or query the items themselves, such as subtasks")
	}
	details := b.Columns("columns", b.Spec.Columns)
	for _, detail := range details {
		if label != nil && detail.Name == label.Name {
			label = nil
		}
	}
	return append([]*Field{label}, details...)
}
