package export

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// table is a widget's rows, worded for the reader and ready for any document.
type table struct {
	headings []string
	// fields runs beside headings, where those are a widget's own.
	fields []view.Field
	// right marks the columns of figures.
	right map[int]bool
	// shaded says that the tones of cells form a pattern, so each colours its whole cell.
	shaded bool
	lines  []line
}

type lineKind int

const (
	rowLine lineKind = iota
	// groupLine heads a group. It has one cell.
	groupLine
	// childLine stands under a row. Its cells are not in the table's columns.
	childLine
	totalLine
)

type line struct {
	kind  lineKind
	cells []cell
	tone  view.Tone
	mark  view.Mark
}

// cell is one value. A list has a part for each item.
type cell struct {
	parts []part
	tone  view.Tone
	field view.Field
	value any
	rich  []view.Node
}

type part struct{ text, link string }

func textCell(text string) cell { return cell{parts: []part{{text: text}}} }

// join writes each part in a document's own way.
func (c cell) join(write func(part) string) string {
	return strings.Join(xslices.Map(c.parts, write), ", ")
}

func (c cell) text() string { return c.join(func(p part) string { return p.text }) }

// safeAddress matches a link that works outside the app's page, and runs nothing.
var safeAddress = regexp.MustCompile(`(?i)^(https?://|mailto:)`)

func linked(text, link string) part {
	if !safeAddress.MatchString(link) {
		link = ""
	}
	return part{text, link}
}

// cell tells apart records that share a name, and gives a formatted text without its marks.
func (w Wording) cell(field view.Field, row view.Row, mark view.Mark) cell {
	c := cell{tone: mark.Tones[field.Name], field: field, value: row[field.Name], rich: mark.Rich[field.Name]}
	if items, isList := c.value.([]any); isList && len(items) > 0 && mark.Labels[field.Name] == "" {
		for i, item := range items {
			c.parts = append(c.parts, linked(w.Value(item, view.Field{}), mark.Links[fmt.Sprint(field.Name, "/", i)]))
		}
		return c
	}
	text := cmp.Or(mark.Labels[field.Name], w.Value(c.value, field))
	if c.rich != nil {
		text = strings.Join(strings.Fields(words(c.rich)), " ")
	}
	c.parts = []part{linked(cmp.Or(text, emptyCell), mark.Links[field.Name])}
	return c
}

func (w Wording) cells(fields []view.Field, row view.Row, mark view.Mark) []cell {
	return xslices.Map(fields, func(field view.Field) cell { return w.cell(field, row, mark) })
}

// table lists some of a widget's fields, with its groups, children and totals.
func (w Wording) table(shown view.Widget, fields []view.Field) table {
	t := table{headings: xslices.Map(fields, w.label), fields: fields, right: map[int]bool{}}
	for i, field := range fields {
		t.right[i] = field.Kind == "number"
	}
	body, _ := shown.Body.(widget.TableBody)
	addRows := func(from, to int) {
		for i := from; i < to; i++ {
			mark := markAt(shown.Marks, i)
			t.lines = append(t.lines, line{rowLine, w.cells(fields, shown.Rows[i], mark), mark.Tone, mark})
			t.lines = append(t.lines, w.children(body.Children, i)...)
		}
	}
	next := 0
	for _, group := range body.Groups {
		if body.GroupField != nil {
			name := w.name(group.Value, group.Label, *body.GroupField) + " (" + w.count(group.Count) + ")"
			t.lines = append(t.lines, line{kind: groupLine, cells: []cell{textCell(name)}})
		}
		addRows(next, next+group.Shown)
		next += group.Shown
		t.lines = append(t.lines, w.totals(w.subtotalLabel(group), fields, group.Totals, body.TotalFields)...)
	}
	addRows(next, len(shown.Rows))
	if pivot, isPivot := shown.Body.(widget.PivotBody); isPivot {
		body.Totals, t.shaded = pivot.Totals, true
		for _, row := range t.lines {
			at := len(fields) - 2 - len(pivot.Columns)
			if row.cells[at].value == nil {
				row.cells[at] = textCell(w.Say(fields[at].Missing()))
			}
		}
		for i, column := range pivot.Columns {
			t.headings[len(fields)-1-len(pivot.Columns)+i] = w.name(column.Value, column.Label, pivot.ColumnField)
		}
	}
	t.lines = append(t.lines, w.totals(w.Say("Total"), fields, body.Totals, body.TotalFields)...)
	return t
}

// subtotalLabel says when a subtotal covers more rows than stand above it.
func (w Wording) subtotalLabel(group widget.Group) string {
	if group.Shown < group.Count {
		return w.Say("Subtotal of all {count}", "count", w.count(group.Count))
	}
	return w.Say("Subtotal")
}

func (w Wording) children(children *widget.Children, parent int) (lines []line) {
	if children == nil {
		return nil
	}
	of := children.Of[parent]
	for i, row := range of.Rows {
		mark := markAt(of.Marks, i)
		lines = append(lines, line{kind: childLine, cells: w.cells(children.Fields, row, mark), mark: mark})
	}
	if left := of.Total - len(of.Rows); left > 0 && len(of.Rows) > 0 {
		lines = append(lines, line{kind: childLine, cells: []cell{textCell(w.Plural(left, "and {n} more", "and {n} more"))}})
	}
	return lines
}

// totals gives a line of them, if there are any.
func (w Wording) totals(label string, fields []view.Field, totals view.Row, described []widget.Total) []line {
	if len(totals) == 0 {
		return nil
	}
	texts := make([]string, len(fields))
	for i, field := range fields {
		total := widget.Total{Op: "sum", Field: field}
		if at := slices.IndexFunc(described, func(total widget.Total) bool { return total.Field.Name == field.Name }); at >= 0 {
			total = described[at]
		}
		if _, totalled := totals[field.Name]; totalled {
			texts[i] = w.total(total, totals)
		}
	}
	texts[0] = strings.TrimSpace(label + " " + texts[0])
	return []line{{kind: totalLine, cells: xslices.Map(texts, textCell)}}
}

// total names any aggregate but a sum.
func (w Wording) total(total widget.Total, totals view.Row) string {
	figure := w.Value(totals[total.Field.Name], total.Field)
	if total.Op == "sum" {
		return figure
	}
	return w.aggregate(total.Op) + " " + figure
}

func (w Wording) lanes(board widget.BoardBody) table {
	t := table{headings: []string{w.label(board.LaneField), w.Say("Cards")}, right: map[int]bool{1: true}}
	for i, total := range board.TotalFields {
		t.headings, t.right[2+i] = append(t.headings, w.label(total.Field)+" ("+w.aggregate(total.Op)+")"), true
	}
	for _, lane := range board.Lanes {
		texts := []string{w.name(lane.Value, lane.Label, board.LaneField), w.count(lane.Count)}
		for _, total := range board.TotalFields {
			texts = append(texts, w.Value(lane.Totals[total.Field.Name], total.Field))
		}
		t.lines = append(t.lines, line{cells: xslices.Map(texts, textCell)})
	}
	return t
}

// grid gives a table as plain lines, which have a column for a row's group and so need no heading for it.
// A row's own tone, and its children, go with the first cell that is not its id.
func (t table) grid(write func(part) string, tone func(view.Tone) string) Grid {
	grid := Grid{Rows: [][]string{xslices.Map(t.headings, func(heading string) string { return write(part{text: heading}) })}, Right: t.right}
	leading := 0
	for _, line := range t.lines {
		texts := xslices.Map(line.cells, func(c cell) string { return c.join(write) })
		switch line.kind {
		case groupLine:
			continue
		case childLine:
			child := "↳ " + strings.Join(texts, " · ")
			texts = make([]string, len(t.headings))
			texts[leading] = child
		case rowLine:
			leading = max(slices.IndexFunc(line.cells, func(c cell) bool { return c.field.Format != "id" }), 0)
			for i, c := range line.cells {
				if i == leading {
					c.tone = cmp.Or(c.tone, line.tone)
				}
				if c.tone != "" {
					texts[i] += tone(c.tone)
				}
			}
		}
		grid.Rows = append(grid.Rows, texts)
	}
	return grid
}
