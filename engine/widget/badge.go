package widget

var badgeKind = Kind{
	Name: "badge",
	Doc:  "A small label on the real board's cards: one for each row. text is fixed words before the value.",
	Keys: []Key{
		cardQueryKey, cardKey,
		{Name: "value", Doc: "The field or expression to show. Missing or false shows no badge; a list shows one for each item."},
		{Name: "text", Doc: "Fixed words, alone or before the value."},
		{Name: "format", Doc: "How to write the value."},
		tonesKey, actionsKey,
	},
	Example: `{"id": "age", "type": "badge", "title": "Days in column", "query": "open_tasks", "value": "days_between(moved, today)", "format": "days", "tones": [{"when": "overdue", "tone": "danger"}]}`,
	OnCards: true,
	Compile: compileBadge,
}

func compileBadge(b *Builder) Evaluator {
	if b.Spec.Value == "" && b.Spec.Text == "" {
		b.Problem("value", "a badge needs something to show", `set value to a field, or text to fixed words such as "Blocked"`)
	}
	cards, shown := b.cards(), b.Field("value", b.Spec.Value)
	b.Format("format", b.Spec.Format, shown)
	return cards.evaluator(cards.sheet(b, shown), CardsBody{Shows: shownNames(shown), Text: b.fixedWords()})
}
