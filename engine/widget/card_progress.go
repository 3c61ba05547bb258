package widget

import (
	"cmp"

	"graft/blueprint"
)

var cardProgressKind = Kind{
	Name: "card_progress",
	Doc:  "A progress bar on the real board's cards. A card whose value is missing shows only the actions.",
	Keys: []Key{
		cardQueryKey, cardKey,
		{Name: "value", Doc: "The field or expression that says how much is done.", Required: true},
		{Name: "max", Doc: `The field or expression for the whole, such as "100". Without it, value runs from 0 to 1.`},
		tonesKey, actionsKey,
	},
	Example: `{"id": "hours", "type": "card_progress", "title": "Time used", "query": "open_tasks", "value": "spent", "max": "estimated", "tones": [{"when": "spent > estimated", "tone": "danger"}]}`,
	OnCards: true,
	Compile: compileCardProgress,
}

func compileCardProgress(b *Builder) Evaluator {
	cards := b.cards()
	done := b.Field("value", b.Spec.Value, blueprint.KindNumber)
	whole := b.Field("max", b.Spec.Max, blueprint.KindNumber)
	var share *Field
	if done != nil && (whole != nil || b.Spec.Max == "") {
		share = b.Field("value", "("+b.Spec.Value+") / ("+cmp.Or(b.Spec.Max, "1")+")")
	}
	if share != nil {
		share.Name, share.Label, share.Format = "share", "Progress", "percent"
	}
	return cards.evaluator(cards.sheet(b, done, share), CardsBody{Shows: shownNames(share)})
}
