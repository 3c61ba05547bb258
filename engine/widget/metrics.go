package widget

import (
	"fmt"

	"graft/engine/view"
)

// MaxMetricRows bounds the groups that a metrics widget gives cards to.
const MaxMetricRows = 100

var metricsKind = Kind{
	Name: "metrics",
	Doc:  "Large figures from a query of one row. A grouped query gives a set for each group.",
	Keys: []Key{
		queryKey,
		{Name: "cards", Doc: "[{field, label?, format?, tones?}]: one for each figure.", Required: true},
		tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "summary", "type": "metrics", "query": "totals", "cards": [{"field": "late", "label": "Overdue", "tones": [{"when": "late > 0", "tone": "danger"}]}]}`,
	Compile: compileMetrics,
}

// MetricsBody is the body of a metrics widget.
type MetricsBody struct {
	// Keys counts the leading fields that name a row instead of being a figure.
	Keys int `json:"keys"`
}

func compileMetrics(b *Builder) Evaluator {
	b.refuseTotals("cards", b.Spec.Cards)
	keys := b.groupNames().Fields
	sheet := b.Figures(append(keys, b.Columns("cards", b.Spec.Cards)...)...)
	return func(c *Context, out *view.Widget) error {
		if len(keys) == 0 && c.Rows.Len() > 1 {
			return fmt.Errorf("metrics shows one row, but %q has %d; aggregate them, or set a limit of 1", b.Spec.Query, c.Rows.Len())
		}
		out.Body = MetricsBody{Keys: len(keys)}
		return sheet.FillPage(c, c.Rows, MaxMetricRows, out)
	}
}
