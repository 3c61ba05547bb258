package page

import (
	"context"
	"strings"
	"time"

	"graft/engine/view"
	"graft/internal/service"
)

// exportWait bounds the refresh before a CSV is written, or a view is printed.
const exportWait = 10 * time.Second

// byteOrderMark makes spreadsheets read a file as UTF-8.
const byteOrderMark = "\uFEFF"

func (h handler) export(ctx context.Context, request CSVRequest) (*File, error) {
	feature, asked, err := h.open(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	seen, err := feature.CSV(ctx, &text, asked, request.Widget, service.Refresh{Within: exportWait})
	if err != nil {
		return nil, err
	}
	return &File{Name: csvName(feature.ID, seen.View), Text: byteOrderMark + strings.TrimPrefix(text.String(), byteOrderMark)}, nil
}

// csvName carries what a plain table has no room for, wherever the file goes: when its data was read,
// and whether that was too long ago or left something out.
func csvName(feature string, seen view.View) string {
	parts := []string{feature, strings.ReplaceAll(seen.Widgets[0].ID, "/", "-"), seen.Today}
	if seen.AsOf != nil {
		parts[2] = seen.AsOf.Format("2006-01-02-1504")
	}
	if seen.Stale || seen.Trouble != "" {
		parts = append(parts, "outdated")
	}
	if len(seen.Gaps) > 0 || len(seen.Unreadable) > 0 || seen.Dropped != (view.Dropped{}) {
		parts = append(parts, "incomplete")
	}
	return strings.Join(parts, "-") + ".csv"
}
