package widget

import (
	"slices"

	"graft/blueprint"
)

var listKind = Kind{
	Name: "list",
	Doc:  "A compact list: a line for each row, with details under it. Suits narrow places. In the app's own order, with the action that changes it, its rows can be dragged.",
	Keys: []Key{
		queryKey,
		{Name: "label", Doc: "The field that heads each item. Default: the name of the record or group."},
		{Name: "columns", Doc: "[{field, label?, format?, tones?}]: the details. Numbers, dates and labelled ones show their label."},
		groupKey, pageSizeKey, tonesKey, actionsKey, seenKey, emptyKey,
	},
	Example: `{"id": "mine", "type": "list", "query": "late", "columns": [{"field": "project"}, {"field": "due", "format": "relative"}], "tones": [{"when": "overdue", "tone": "danger"}]}`,
	Compile: compileList,
}

func compileList(b *Builder) Evaluator {
	b.refuseTotals("columns", b.Spec.Columns)
	label := b.Field("label", b.Spec.Label)
	if keys := b.Query.Keys(); b.Spec.Label == "" && len(keys) > 0 {
		label = b.Field("label", keys[0])
	} else if b.Spec.Label == "" {
		label = b.Naming()
	}
	if b.Spec.Label == "" && label == nil && len(b.Spec.Columns) == 0 {
		b.Problem("label", "these rows are not records, so they have no name of their own", "set label to one of their fields")
	}
	details := b.details()
	if i := slices.IndexFunc(details, func(detail *Field) bool { return label != nil && detail.Name == label.Name }); i >= 0 {
		label = details[i] // it is shown once, as the head, with the column's format and tones
	}
	l := b.listing(append([]*Field{label}, details...))
	l.ranking = b.ranking(l.sheet)
	return b.hidingSeen(l)
}

// details compiles the columns as values that stand under a name, with no heading above them.
func (b *Builder) details() []*Field {
	details := b.Columns("columns", b.Spec.Columns)
	for _, detail := range details {
		labelled := func(column blueprint.Column) bool { return column.Field == detail.Name && column.Label != "" }
		detail.Captioned = !detail.speaksForItself() || slices.ContainsFunc(b.Spec.Columns, labelled)
	}
	return details
}

// speaksForItself holds for a name or a text. A date or a number needs its label.
func (f *Field) speaksForItself() bool {
	kinds := []blueprint.Kind{blueprint.KindRef, blueprint.KindText, blueprint.KindList}
	return slices.Contains(kinds, f.Expr.Type.Kind) || f.Format == "id" || f.Format == "progress"
}
