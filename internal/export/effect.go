package export

import (
	"cmp"
	"slices"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

// maxEffectLines bounds the lines about one widget.
const maxEffectLines = 20

// Effect sums up the differences in a view that has a draft. It says nothing of the rows that are not in the view.
func (w Wording) Effect(v view.View) view.Effect {
	effect := view.Effect{Title: v.Title, Parts: []view.EffectPart{}, Notes: w.caveats(v)}
	if filters := w.filters(v.Controls); filters != "" {
		effect.Notes = append(effect.Notes, filters)
	}
	for _, shown := range v.Widgets {
		title := cmp.Or(shown.Title, shown.Tab)
		if shown.State != view.Ready {
			effect.Notes = append(effect.Notes, w.Say("“{title}” could not be worked out.", "title", cmp.Or(title, shown.ID)))
		}
		if shown.Difference == nil {
			continue
		}
		lines := w.effectLines(shown)
		kept := min(len(lines), maxEffectLines)
		effect.Parts = append(effect.Parts, view.EffectPart{Title: title, Lines: lines[:kept], More: len(lines) - kept})
		if len(shown.Rows) < shown.Total && shown.PageSize > 0 {
			effect.Notes = append(effect.Notes, w.Say("Only the first rows of “{title}” are compared one by one.", "title", cmp.Or(title, shown.ID)))
		}
	}
	for _, change := range v.Draft.LeftOut {
		effect.Notes = append(effect.Notes, strings.TrimSpace(change.Record.Label()+" "+change.Title)+": "+w.Sentence(change.Reason))
	}
	effect.Notes = append(effect.Notes, xslices.Map(v.Draft.Unforeseen, w.Sentence)...)
	return effect
}

func (w Wording) effectLines(shown view.Widget) []view.EffectLine {
	lines := w.summaryLines(shown)
	for i, mark := range shown.Marks {
		name := w.effectName(shown.Fields, shown.Rows[i], mark)
		if mark.Added {
			lines = append(lines, w.wholeRow(name, shown.Fields, shown.Rows[i], mark, true)...)
		}
		lines = append(lines, w.changedValues(name, shown.Fields, shown.Rows[i], mark.Was)...)
	}
	for _, gone := range shown.Difference.Gone {
		lines = append(lines, w.wholeRow(w.effectName(shown.Fields, gone.Row, gone.Mark), shown.Fields, gone.Row, gone.Mark, false)...)
	}
	if len(lines) == 0 {
		return []view.EffectLine{{After: w.Say("It changes in order, in colour, or in rows that are not listed here.")}}
	}
	return lines
}

// summaryLines tells of a widget's count, its totals, and those of its groups.
func (w Wording) summaryLines(shown view.Widget) (lines []view.EffectLine) {
	was := shown.Difference
	counted := func(name string, now, before int) {
		if now != before {
			lines = append(lines, view.EffectLine{What: dotted(name, w.Say("Rows")), Before: w.count(before), After: w.count(now)})
		}
	}
	grouped := func(name, key string, count int, fields []view.Field, totals view.Row) {
		if before, differs := was.Groups[key]; differs {
			counted(name, count, before.Count)
			lines = append(lines, w.changedValues(name, fields, totals, before.Totals)...)
		}
	}
	switch body := shown.Body.(type) {
	case widget.TableBody:
		fields := totalFields(shown, body.TotalFields)
		counted("", shown.Total, was.Total)
		lines = append(lines, w.changedValues(w.Say("Total"), fields, body.Totals, was.Totals)...)
		for _, group := range body.Groups {
			grouped(w.name(group.Value, group.Label, *body.GroupField), group.Key, group.Count, fields, group.Totals)
		}
	case widget.BoardBody:
		for _, lane := range body.Lanes {
			grouped(w.name(lane.Value, lane.Label, body.LaneField), lane.Key, lane.Count, totalFields(shown, body.TotalFields), lane.Totals)
		}
	case widget.PivotBody:
		lines = w.changedValues(w.Say("Total"), shown.Fields, body.Totals, was.Totals)
	case nil:
		counted("", shown.Total, was.Total)
	}
	return lines
}

// totalFields gives each total its column's heading.
func totalFields(shown view.Widget, totals []widget.Total) []view.Field {
	return xslices.Map(totals, func(total widget.Total) view.Field {
		if i := slices.IndexFunc(shown.Fields, func(f view.Field) bool { return f.Name == total.Field.Name }); i >= 0 {
			total.Field.Label, total.Field.Verbatim = shown.Fields[i].Label, shown.Fields[i].Verbatim
		}
		return total.Field
	})
}

func (w Wording) changedValues(name string, fields []view.Field, row, was view.Row) (lines []view.EffectLine) {
	for _, field := range fields {
		if before, differs := was[field.Name]; differs {
			lines = append(lines, view.EffectLine{What: dotted(name, w.label(field)), Before: w.brief(before, field), After: w.brief(row[field.Name], field)})
		}
	}
	return lines
}

// wholeRow tells of a row that comes or goes: a record by its name, and a group by its figures.
func (w Wording) wholeRow(name string, fields []view.Field, row view.Row, mark view.Mark, comes bool) []view.EffectLine {
	figures, none := xslices.Filter(fields, isFigure), view.Row{}
	for _, field := range figures {
		none[field.Name] = nil
	}
	switch {
	case mark.Name == "" && len(figures) > 0 && comes:
		return w.changedValues(name, figures, row, none)
	case mark.Name == "" && len(figures) > 0:
		return w.changedValues(name, figures, none, row)
	case comes:
		return []view.EffectLine{{What: name, After: w.Say("comes in")}}
	default:
		return []view.EffectLine{{What: name, After: w.Say("drops out")}}
	}
}

func isFigure(field view.Field) bool { return field.Kind == "number" }

// effectName is that of a row's record, or else the values before its first figure.
func (w Wording) effectName(fields []view.Field, row view.Row, mark view.Mark) string {
	if mark.Name != "" {
		return shorten(mark.Name, maxCellWidth)
	}
	var parts []string
	for _, field := range fields {
		if _, changes := mark.Was[field.Name]; isFigure(field) || changes {
			break
		}
		parts = append(parts, w.name(row[field.Name], mark.Labels[field.Name], field))
	}
	return dotted(parts...)
}

func (w Wording) brief(v any, field view.Field) string {
	return shorten(cmp.Or(w.Value(v, field), emptyCell), maxCellWidth)
}

func dotted(parts ...string) string { return strings.Join(withoutEmpty(parts...), " · ") }

// EffectText writes an effect for a terminal or an agent.
func EffectText(e *view.Effect) string {
	var out terminal
	out.heading(2, strings.TrimSuffix("Effect on "+quote(e.Title), ` on ""`))
	if len(e.Parts) == 0 {
		out.paragraph("Nothing that it shows would change.")
	}
	for _, part := range e.Parts {
		lines := withoutEmpty(part.Title)
		for _, line := range part.Lines {
			change := strings.Join(withoutEmpty(line.Before, line.After), " → ")
			lines = append(lines, "- "+strings.Join(withoutEmpty(line.What, change), ": "))
		}
		if part.More > 0 {
			lines = append(lines, Wording{}.Plural(part.More, "and {n} more", "and {n} more"))
		}
		out.paragraph(lines...)
	}
	out.paragraph(e.Notes...)
	return Visible(strings.TrimSpace(out.String())) + "\n"
}
