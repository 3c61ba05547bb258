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
func (w Wording) CSV(out io.Writer, widget view.Widget) error {
	switch {
	case widget.State == view.Loading:
		return fmt.Errorf("%s is still being read; try again when it shows", widget.ID)
	case widget.State == view.Failed:
		return fmt.Errorf("%s: %s", widget.ID, widget.Message)
	case len(widget.Rows) < widget.Total:
		return fmt.Errorf("%s gave %d of its %d rows", widget.ID, len(widget.Rows), widget.Total)
	}
	records := [][]string{xslices.Map(widget.Fields, w.label)}
	for i, row := range widget.Rows {
		namesakes := markAt(widget.Marks, i).Labels
		records = append(records, xslices.Map(widget.Fields, func(field view.Field) string {
			return cmp.Or(namesakes[field.Name], plain(row[field.Name], field))
		}))
	}
	for r, record := range records {
		for c, cell := range record {
			if r > 0 && widget.Fields[c].Kind == "number" {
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
