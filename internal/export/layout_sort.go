package export

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"graft/engine/value"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/internal/xslices"
)

func sortable(w view.Widget, field view.Field) bool {
	return field.Kind != "list" && field.Kind != "map" && slices.Contains(w.Fields, field)
}

// SortField gives the field by which SortRows would order a widget. It is false where the engine has done the sorting.
func SortField(w view.Widget, sort string) (view.Field, bool) {
	_, isProse := w.Body.(widget.TextBody)
	at := slices.IndexFunc(w.Fields, func(field view.Field) bool { return field.Name == strings.TrimPrefix(sort, "-") })
	if at < 0 || isProse || widget.Sorts(w.Type) {
		return view.Field{}, false
	}
	return w.Fields[at], true
}

// SortRows orders a widget that a page draws and a layout lists, such as a chart, and keeps its first rows.
// The widget must have all its rows. Missing values go last, as in a table.
func SortRows(w view.Widget, sort string, keep int) view.Widget {
	field, ok := SortField(w, sort)
	if !ok {
		return w
	}
	type sorted struct {
		row    view.Row
		mark   view.Mark
		number float64
		text   string
	}
	collator := collate.New(language.Und, collate.IgnoreCase, collate.Numeric)
	var present, missing []sorted
	for i, row := range w.Rows {
		line := sorted{row: row, mark: markAt(w.Marks, i)}
		if row[field.Name] == nil {
			missing = append(missing, line)
			continue
		}
		line.number, _ = row[field.Name].(float64)
		text := value.Text(row[field.Name])
		if at, err := time.Parse(time.RFC3339, text); err == nil && field.Kind == "time" {
			line.number = float64(at.Unix())
		}
		line.text = string(collator.KeyFromString(&collate.Buffer{}, text))
		present = append(present, line)
	}
	slices.SortStableFunc(present, func(a, b sorted) int {
		if strings.HasPrefix(sort, "-") {
			a, b = b, a
		}
		return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
	})
	kept := append(present, missing...)[:min(keep, len(w.Rows))]
	w.Rows = xslices.Map(kept, func(line sorted) view.Row { return line.row })
	w.Marks = xslices.Map(kept, func(line sorted) view.Mark { return line.mark })
	switch w.Body.(type) {
	case widget.BoardBody, widget.CalendarBody, widget.GraphBody: // these would say that the rows are those of a lane, a month or a network
		if len(kept) < w.Total {
			w.Body = nil
		}
	}
	return w
}
