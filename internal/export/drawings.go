package export

import (
	"cmp"
	"fmt"
	"strings"

	"graft/engine/view"
	"graft/engine/widget"
)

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
	counts := make([]string, len(body.Lanes))
	for i, lane := range body.Lanes {
		counts[i] = fmt.Sprintf("%s (%d)", cmp.Or(lane.Label, readable(lane.Value, body.LaneField)), lane.Count)
	}
	return "Lanes: " + strings.Join(counts, ", ") + "."
}
