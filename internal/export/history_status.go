package export

import (
	"fmt"
	"time"

	"graft/connectors"
)

// HistoryStatus writes whether history is being recorded, and a line for each project.
func HistoryStatus(status connectors.HistoryStatus) string {
	text := "Recording is on.\n"
	if !status.Recording {
		text = fmt.Sprintf("Recording is off since %s. `graft history on` turns it on.\n", localTime(status.OffSince))
	}
	if len(status.Projects) == 0 {
		text += "Nothing is recorded yet.\n"
	} else {
		grid := Grid{
			Rows:  [][]string{{"ID", "Project", "Tasks", "Events", "Not exact", "Oldest event", "Recorded since", "Last read"}},
			Right: map[int]bool{0: true, 2: true, 3: true, 4: true},
		}
		for _, p := range status.Projects {
			grid.Rows = append(grid.Rows, historyRow(p.ID.String(), p.Name, p.HistoryCounts))
		}
		grid.Rows = append(grid.Rows, historyRow("", "All", status.HistoryCounts))
		text += "\n" + grid.String() + fmt.Sprintf("\nTime entries: %d. Size: %s.\n", status.TimeEntries, Size(status.Bytes))
	}
	if status.Hidden > 0 {
		text += fmt.Sprintf("Projects with history that this account cannot read, and is not shown: %d.\n", status.Hidden)
	}
	return text
}

func historyRow(id, name string, c connectors.HistoryCounts) []string {
	return []string{id, name, fmt.Sprint(c.Tasks), fmt.Sprint(c.Events), fmt.Sprint(c.Inexact), localTime(c.Oldest), localTime(c.Since), localTime(c.LastRead)}
}

func localTime(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.Local().Format(zonedLayout)
}

// Size writes a number of bytes for a person.
func Size(bytes int64) string {
	if bytes < 1e6 {
		return fmt.Sprintf("%d kB", (bytes+999)/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
}
