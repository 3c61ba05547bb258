package export

import (
	"fmt"
	"strings"

	"graft/internal/store"
)

// Features writes a line for each feature.
func Features(list []store.Feature) string {
	if len(list) == 0 {
		return ""
	}
	grid := Grid{Rows: [][]string{{"ID", "Title", "App", "Revision", "Updated", ""}}, Right: map[int]bool{3: true}}
	for _, f := range list {
		var state []string
		if f.Hidden {
			state = append(state, "hidden")
		}
		if f.SharedBy != "" {
			state = append(state, "shared by "+f.SharedBy)
		}
		grid.Rows = append(grid.Rows, []string{f.ID, f.Title, f.App, fmt.Sprint(f.Revision), f.Updated.Local().Format(zonedLayout), strings.Join(state, ", ")})
	}
	return grid.String()
}

// History writes each revision with a summary of its changes, then their diff.
func History(revisions []store.Revision) string {
	var out terminal
	for _, r := range revisions {
		out.heading(1, fmt.Sprintf("Revision %d, %s: %s", r.Revision, r.Saved.Local().Format(zonedLayout), r.Note))
		out.paragraph(r.Changes...)
		if r.Diff != "" {
			out.WriteString(InertLines(r.Diff) + "\n")
		}
	}
	return strings.TrimSpace(out.String()) + "\n"
}
