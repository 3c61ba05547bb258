package export

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strings"

	"graft/engine/view"
	"graft/internal/xslices"
)

// CSV writes a widget that was evaluated with all its rows. It refuses one that is not whole.
func CSV(out io.Writer, w view.Widget) error {
	switch {
	case w.State == view.Loading:
		return fmt.Errorf("%s is still being read; try again when it shows", w.ID)
	case w.State == view.Failed:
		return fmt.Errorf("%s: %s", w.ID, w.Message)
	case len(w.Rows) < w.Total:
		return fmt.Errorf("%s gave %d of its %d rows", w.ID, len(w.Rows), w.Total)
	}
	records := [][]string{xslices.Map(w.Fields, func(field view.Field) string { return field.Label })}
	for i, row := range w.Rows {
		namesakes := markAt(w.Marks, i).Labels
		records = append(records, xslices.Map(w.Fields, func(field view.Field) string {
			return cmp.Or(namesakes[field.Name], plain(row[field.Name], field))
		}))
	}
	for r, record := range records {
		for c, cell := range record {
			if r > 0 && w.Fields[c].Kind == "number" {
				continue
			}
			record[c] = asSpreadsheetText(cell)
		}
	}
	return csv.NewWriter(out).WriteAll(records)
}

// asSpreadsheetText keeps a cell from being run as a formula, and the file from driving a terminal.
func asSpreadsheetText(cell string) string {
	cell = InertLines(cell)
	if start := strings.TrimSpace(cell); start != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(start)[0]) {
		return "'" + cell
	}
	return cell
}
