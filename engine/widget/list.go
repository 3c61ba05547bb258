package widget

var listKind = Kind{
	Name: "list",
	Doc:  "A compact list: a line for each row, with details under it. Suits narrow places.",
	Keys: []Key{
		queryKey,
		{Name: "label", Doc: "The field that heads each item. Default: the record's name."},
		{Name: "columns", Doc: "[{field, label?, format?, tones?}]: the details. A label is written before its value."},
		groupKey, pageSizeKey, tonesKey, actionsKey, seenKey, emptyKey,
	},
	Example: `{"id": "mine", "type": "list", "query": "late", "columns": [{"field": "project"}, {"field": "due", "format": "relative"}], "tones": [{"when": "overdue", "tone": "danger"}]}`,
	Compile: compileList,
}

func compileList(b *Builder) Evaluator {
	b.refuseTotals("columns", b.Spec.Columns)
	label := b.Field("label", b.Spec.Label)
	if b.Spec.Label == "" {
		label = b.Naming()
	}
	if b.Spec.Label == "" && label == nil && len(b.Spec.Columns) == 0 {
		b.Problem("label", "these rows are not records, so they have no name of their own", "set label to one of their fields")
	}
	details := b.Columns("columns", b.Spec.Columns)
	for _, detail := range details {
		if label != nil && detail.Name == label.Name {
			label = nil
		}
	}
	return b.hidingSeen(b.listing(append([]*Field{label}, details...)))
}
