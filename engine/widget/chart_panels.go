package widget

import (
	"fmt"
	"slices"

	"graft/engine/query"
	"graft/engine/view"
)

var panelKey = Key{Name: "panel", Doc: "A field whose values each get a chart of their own, on one scale. Group the query by it too."}

// Panel is one of the charts that a line or an area is divided into.
type Panel struct {
	Value any    `json:"value"`
	Label string `json:"label,omitempty"`
}

// divide repeats each series for every panel, with the rows that belong there. The copies share a key, and so are switched together.
func (ch *chart) divide(c *Context, rows *query.Rows, out *view.Widget, body *ChartBody, members [][]int) ([][]int, error) {
	keys, err := ch.panel.identities(c, rows)
	if err != nil {
		return nil, err
	}
	order, err := ch.valuesInOrder(c, rows, ch.panel, false)
	if len(order) > MaxPanels {
		return nil, fmt.Errorf("%q has %d values, and a chart has at most %d panels; narrow the rows", ch.panel.Name, len(order), MaxPanels)
	}
	whole, divided := body.Series, [][]int{}
	body.Series, body.PanelField = []Series{}, &ch.panel.Field
	for panel, key := range order {
		first := slices.Index(keys, key)
		body.Panels = append(body.Panels, Panel{Value: out.Rows[first][ch.panel.Name], Label: out.Marks[first].Labels[ch.panel.Name]})
		for i, series := range whole {
			series.Panel = panel
			body.Series = append(body.Series, series)
			divided = append(divided, slices.DeleteFunc(slices.Clone(members[i]), func(row int) bool { return keys[row] != key }))
		}
	}
	return divided, err
}
