package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// layWidget writes any widget from its fields and rows, so a new type has a text form from the start.
func layWidget(out document, w view.Widget) {
	if w.Supplied != "" {
		out.paragraph("Rows supplied by the agent, as of " + w.Supplied + ".")
	}
	body, isProse := w.Body.(widget.TextBody)
	switch {
	case w.State == view.Loading:
		out.paragraph("Still being read.")
	case w.State == view.Failed:
		out.paragraph("Error: " + w.Message)
	case isEntered(w):
		layEntered(out, w)
	case isProse && len(w.Fields) == 0:
		out.prose(body.Nodes, nil)
	case isProse && len(w.Rows) > 0:
		out.prose(body.Nodes, func(n view.Node) string {
			return cells(w.Fields, w.Rows[n.Row], markAt(w.Marks, n.Row), readable)[n.Field]
		})
		layCoverage(out, w)
	case len(w.Rows) == 0 && w.Total > 0:
		out.paragraph(coverage(w))
	case len(w.Rows) == 0:
		out.paragraph(cmp.Or(w.Message, "Nothing to show."))
	default:
		out.grid(gridOf(out, w))
		layCoverage(out, w)
		if board, ok := w.Body.(widget.BoardBody); ok {
			out.grid(lanesOf(board))
		}
	}
}

func layCoverage(out document, w view.Widget) {
	if len(w.Rows) < w.Total {
		out.paragraph(coverage(w))
	}
}

func lanesOf(board widget.BoardBody) Grid {
	grid := Grid{Rows: [][]string{{board.LaneField.Label, "Cards"}}, Right: map[int]bool{1: true}}
	for i, total := range board.TotalFields {
		grid.Rows[0], grid.Right[2+i] = append(grid.Rows[0], total.Field.Label+" ("+total.Op+")"), true
	}
	for _, lane := range board.Lanes {
		row := []string{cmp.Or(lane.Label, readable(lane.Value, board.LaneField)), fmt.Sprint(lane.Count)}
		for _, total := range board.TotalFields {
			row = append(row, readable(lane.Totals[total.Field.Name], total.Field))
		}
		grid.Rows = append(grid.Rows, row)
	}
	return grid
}

// toned marks what the page shows in colour. A row's own tone goes with the first cell that is not its id.
func toned(out document, row []string, fields []view.Field, mark view.Mark) []string {
	leading := max(slices.IndexFunc(fields, func(field view.Field) bool { return field.Format != "id" }), 0)
	for i, field := range fields {
		tone := mark.Tones[field.Name]
		if i == leading {
			tone = cmp.Or(tone, mark.Tone)
		}
		if tone != "" {
			row[i] += out.tone(tone)
		}
	}
	return row
}

func gridOf(out document, w view.Widget) Grid {
	fields := recordFields(w)
	grid := Grid{Rows: [][]string{labels(fields)}, Right: map[int]bool{}}
	for i, field := range fields {
		grid.Right[i] = field.Kind == "number"
	}
	table, _ := w.Body.(widget.TableBody)
	groupEnds := map[int]widget.Group{}
	end := 0
	for _, group := range table.Groups {
		end += group.Shown
		groupEnds[end] = group
	}
	for i, row := range w.Rows {
		mark := markAt(w.Marks, i)
		grid.Rows = append(grid.Rows, toned(out, readableCells(fields, row, mark), fields, mark))
		if table.Children != nil {
			grid.addChildren(table.Children, i, len(fields)-len(w.Fields))
		}
		if group, ends := groupEnds[i+1]; ends {
			grid.addTotals(subtotalLabel(group), fields, group.Totals, table.TotalFields)
		}
	}
	grid.addTotals("Total", fields, table.Totals, table.TotalFields)
	if pivot, ok := w.Body.(widget.PivotBody); ok {
		grid.addTotals("Total", fields, pivot.Totals, nil)
	}
	return grid
}

// subtotalLabel says when a subtotal covers more rows than stand above it.
func subtotalLabel(group widget.Group) string {
	if group.Shown < group.Count {
		return fmt.Sprintf("Subtotal of all %d", group.Count)
	}
	return "Subtotal"
}

func (g *Grid) addChildren(children *widget.Children, parent, column int) {
	add := func(text string) {
		row := make([]string, len(g.Rows[0]))
		row[column] = "↳ " + text
		g.Rows = append(g.Rows, row)
	}
	childRows := children.Of[parent]
	for i, row := range childRows.Rows {
		add(strings.Join(readableCells(children.Fields, row, markAt(childRows.Marks, i)), " · "))
	}
	if left := childRows.Total - len(childRows.Rows); left > 0 && len(childRows.Rows) > 0 {
		add(fmt.Sprintf("and %d more", left))
	}
}

func (g *Grid) addTotals(label string, fields []view.Field, totals view.Row, described []widget.Total) {
	if len(totals) == 0 {
		return
	}
	row := make([]string, len(fields))
	for i, field := range fields {
		value, totalled := totals[field.Name]
		at := slices.IndexFunc(described, func(total widget.Total) bool { return total.Field.Name == field.Name })
		switch {
		case !totalled:
		case at < 0:
			row[i] = readable(value, field)
		case described[at].Op == "sum":
			row[i] = readable(value, described[at].Field)
		default:
			row[i] = described[at].Op + " " + readable(value, described[at].Field)
		}
	}
	row[0] = strings.TrimSpace(label + " " + row[0])
	g.Rows = append(g.Rows, row)
}

// coverage says which of a widget's rows were listed, when those are not all of them.
func coverage(w view.Widget) string {
	some := fmt.Sprintf("%d of %d rows", len(w.Rows), w.Total)
	switch body := w.Body.(type) {
	case widget.BoardBody:
		return some + ": a page of each lane. " + laneCounts(body)
	case widget.CalendarBody:
		return fmt.Sprintf("%s, from %s to %s.", some, body.Window.From, body.Window.To)
	case widget.GraphBody:
		return some + ": no dependency touches the others."
	}
	if len(w.Rows) == 0 {
		return some + "."
	}
	return fmt.Sprintf("Rows %d to %d of %d.", w.Offset+1, w.Offset+len(w.Rows), w.Total)
}

func laneCounts(body widget.BoardBody) string {
	counts := xslices.Map(body.Lanes, func(lane widget.Lane) string {
		return fmt.Sprintf("%s (%d)", cmp.Or(lane.Label, readable(lane.Value, body.LaneField)), lane.Count)
	})
	return "Lanes: " + strings.Join(counts, ", ") + "."
}

// isEntered says that a widget holds what the owner entered, which reads better as sentences and lists than as a table.
func isEntered(w view.Widget) bool {
	switch w.Body.(type) {
	case widget.NotesBody, widget.ChoiceBody, widget.FormBody:
		return true
	case widget.ChecklistBody:
		return len(w.Rows) > 0
	}
	return false
}

func layEntered(out document, w view.Widget) {
	var items []listItem
	switch body := w.Body.(type) {
	case widget.NotesBody:
		if text := onlyText(w); text != "" {
			out.verbatim(text)
		} else {
			out.paragraph("No notes yet.")
		}
		return
	case widget.ChoiceBody:
		if body.Question != "" {
			out.paragraph(body.Question)
		}
		for _, option := range body.Options {
			items = append(items, ticked(option == onlyText(w), option))
		}
	case widget.ChecklistBody:
		for _, row := range w.Rows {
			items = append(items, ticked(row["done"] == true, readable(row["item"], view.Field{})))
		}
	case widget.FormBody:
		for _, field := range w.Fields {
			items = append(items, listItem{text: field.Label + ": " + readable(w.Rows[0][field.Name], field)})
		}
	}
	out.list(items)
	layCoverage(out, w)
}

// onlyText is the one value of a widget, or empty while nothing is entered.
func onlyText(w view.Widget) string {
	if len(w.Rows) == 0 {
		return ""
	}
	return plain(w.Rows[0][w.Fields[0].Name], w.Fields[0])
}

func ticked(done bool, text string) listItem {
	if done {
		return listItem{"[x] ", text}
	}
	return listItem{"[ ] ", text}
}
