package engine

import (
	"fmt"

	"graft/engine/query"
	"graft/engine/view"
)

// tellDropped says in a view how many rows its steps left out, since no figure shows that.
func tellDropped(v *view.View, dropped query.Dropped) {
	v.Dropped = view.Dropped(dropped)
	if dropped.Backwards > 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("Rows left out because they end before they start: %d.", dropped.Backwards))
	}
	if dropped.Undated > 0 {
		v.Warnings = append(v.Warnings, fmt.Sprintf("Rows left out because they have no start or no end: %d.", dropped.Undated))
	}
}
