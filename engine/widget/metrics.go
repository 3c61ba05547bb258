package widget

import (
	"cmp"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/view"
	"graft/internal/xslices"
)

// MaxMetricRows bounds the groups that a metrics widget gives cards to.
const MaxMetricRows = 100

var metricsKind = Kind{
	Name: "metrics",
	Doc: "Large figures from a query of one row. A grouped query gives a set for each group. " +
		"A card also takes compare: {field: the earlier value, label?, better?: up|down} and sparkline: {query, x, y}.",
	Keys: []Key{
		queryKey,
		{Name: "cards", Doc: "[{field, label?, format?, tones?, compare?, sparkline?}]: one for each figure.", Required: true},
		tonesKey, drillColumnsKey, drillActionsKey, emptyKey,
	},
	Example: `{"id": "summary", "type": "metrics", "query": "totals", "cards": [{"field": "late", "label": "Overdue", "tones": [{"when": "late > 0", "tone": "danger"}]}]}`,
	Compile: compileMetrics,
}

// MetricsBody is the body of a metrics widget.
type MetricsBody struct {
	// Keys counts the leading fields that name a row instead of being a figure.
	Keys  int          `json:"keys"`
	Cards []MetricCard `json:"cards"`
}

// MetricCard is one figure of each row. It names fields by their positions.
type MetricCard struct {
	Field      int         `json:"field"`
	Comparison *Comparison `json:"comparison,omitempty"`
	// Sparklines runs beside the rows, if the card has any.
	Sparklines []Sparkline `json:"sparklines,omitempty"`
}

// Comparison names the fields that hold a card's earlier value and the change since then.
type Comparison struct {
	Earlier int `json:"earlier"`
	Change  int `json:"change"`
	// Label is the blueprint's name for the earlier value, if it gave one.
	Label string `json:"label,omitempty"`
}

type metrics struct {
	spec  blueprint.Widget
	names *Sheet
	sheet *Sheet
	cards []card
}

type card struct {
	figure, earlier, change *Field
	earlierLabel            string
	sparkline               *sparkline
}

func compileMetrics(b *Builder) Evaluator {
	columns := cardColumns(b.Spec.Cards)
	b.refuseTotals("cards", columns)
	m := &metrics{spec: b.Spec, names: b.groupNames()}
	figures := b.Columns("cards", columns)
	fields := slices.Clone(m.names.Fields)
	for i, figure := range figures {
		c := card{figure: figure}
		if len(figures) == len(columns) { // otherwise one had a problem, and the positions are off
			key := fmt.Sprintf("cards/%d", i)
			b.compare(key+"/compare", b.Spec.Cards[i].Compare, &c)
			c.sparkline = b.sparkline(key+"/sparkline", b.Spec.Cards[i].Sparkline, figure)
		}
		m.cards, fields = append(m.cards, c), append(fields, c.figure, c.earlier, c.change)
	}
	m.sheet = b.Figures(fields...)
	for _, c := range m.cards {
		c.sparkline.joinDrill(b.widget.drill)
	}
	return m.evaluate
}

func cardColumns(cards []blueprint.Card) []blueprint.Column {
	return xslices.Map(cards, func(card blueprint.Card) blueprint.Column { return card.Column })
}

// compare gives a card its earlier value, and the change: a difference of numbers, or the days between dates.
func (b *Builder) compare(key string, spec *blueprint.Compare, c *card) {
	if spec == nil {
		return
	}
	kinds, difference, format := []blueprint.Kind{blueprint.KindNumber}, "(%[2]s) - (%[1]s)", c.figure.Format
	if expr.IsMoment(c.figure.Expr.Type) {
		kinds, difference, format = []blueprint.Kind{blueprint.KindDate, blueprint.KindTime}, "days_between(%s, %s)", "days"
	} else if c.figure.Expr.Type.Kind != blueprint.KindNumber {
		b.Problem(key, fmt.Sprintf("%q is %s, and only numbers, dates and times can be compared", c.figure.Name, c.figure.Expr.Type), "leave compare out")
		return
	}
	c.earlier = b.Field(key+"/field", spec.Field, kinds...)
	if c.earlier == nil {
		return
	}
	source := fmt.Sprintf(difference, spec.Field, c.figure.Name)
	c.change = b.Field(key, source)
	if c.change == nil {
		return
	}
	c.earlier.Label, c.earlier.Format, c.earlierLabel = c.figure.Label+" · "+cmp.Or(spec.Label, "Before"), c.figure.Format, spec.Label
	c.change.Label, c.change.Format = c.figure.Label+" · Change", format
	if format == "progress" {
		c.earlier.Format, c.change.Format = "percent", "percent"
	}
	if spec.Better != "" {
		good, bad := " > 0", " < 0"
		if spec.Better == "down" {
			good, bad = bad, good
		}
		c.change.tones = b.toneRules(key, []blueprint.ToneRule{{When: source + good, Tone: string(view.Success)}, {When: source + bad, Tone: string(view.Danger)}})
	}
}

func (m *metrics) evaluate(c *Context, out *view.Widget) error {
	if len(m.names.Fields) == 0 && c.Rows.Len() > 1 {
		return fmt.Errorf("metrics shows one row, but %q has %d; aggregate them, or set a limit of 1", m.spec.Query, c.Rows.Len())
	}
	if err := m.sheet.FillPage(c, c.Rows, MaxMetricRows, out); err != nil {
		return err
	}
	body := MetricsBody{Keys: len(m.names.Fields)}
	for _, card := range m.cards {
		shown := MetricCard{Field: slices.Index(out.Fields, card.figure.Field)}
		if card.change != nil {
			shown.Comparison = &Comparison{slices.Index(out.Fields, card.earlier.Field), slices.Index(out.Fields, card.change.Field), card.earlierLabel}
		}
		if card.sparkline != nil {
			lines, err := card.sparkline.evaluate(c, out)
			if err != nil {
				return err
			}
			shown.Sparklines = lines
		}
		body.Cards = append(body.Cards, shown)
	}
	out.Body = body
	return nil
}
