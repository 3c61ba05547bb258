package export

import (
	"cmp"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// rowName gives the values that name a row.
func (w Wording) rowName(shown view.Widget, row int, fields []view.Field) []string {
	return xslices.Map(fields, func(field view.Field) string {
		return w.name(shown.Rows[row][field.Name], markAt(shown.Marks, row).Labels[field.Name], field)
	})
}

func (w Wording) cardName(shown view.Widget, body widget.MetricsBody, row int, figure view.Field) string {
	names := w.rowName(shown, row, shown.Fields[:body.Keys])
	if body.Keys == 0 || len(body.Cards) > 1 {
		names = append(names, w.label(figure))
	}
	return strings.Join(names, " · ")
}

// comparison gives a card's change, if it is known, and then its earlier value.
func (w Wording) comparison(shown view.Widget, row int, comparison widget.Comparison) []cell {
	compared := w.cells([]view.Field{shown.Fields[comparison.Change], shown.Fields[comparison.Earlier]}, shown.Rows[row], markAt(shown.Marks, row))
	change, earlier := compared[0], textCell(cmp.Or(comparison.Label, w.Say("Before"))+": "+compared[1].text())
	by, isKnown := change.value.(float64)
	if !isKnown {
		return []cell{earlier}
	}
	sign := map[int]string{-1: "−", 0: "±", 1: "+"}[cmp.Compare(by, 0)]
	change.parts = []part{{text: sign + w.Value(max(by, -by), change.field)}}
	return []cell{change, earlier}
}

// comparedCards gives a line for each card, if some compare. As one table, those would be too wide to read.
func (w Wording) comparedCards(shown view.Widget) (lines table, compare bool) {
	body, _ := shown.Body.(widget.MetricsBody)
	if !slices.ContainsFunc(body.Cards, func(card widget.MetricCard) bool { return card.Comparison != nil }) {
		return lines, false
	}
	lines = table{headings: []string{"", w.Say("Value"), w.Say("Change")}, right: map[int]bool{1: true}}
	for i, row := range shown.Rows {
		for _, card := range body.Cards {
			field, change := shown.Fields[card.Field], textCell("")
			if card.Comparison != nil {
				compared := w.comparison(shown, i, *card.Comparison)
				change = textCell(strings.Join(xslices.Map(compared, cell.text), " · "))
				change.tone = compared[0].tone
			}
			mark := markAt(shown.Marks, i)
			lines.lines = append(lines.lines, line{rowLine, []cell{textCell(w.cardName(shown, body, i, field)), w.cell(field, row, mark), change}, mark.Tone, mark})
		}
	}
	return lines, true
}
