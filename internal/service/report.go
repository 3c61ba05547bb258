package service

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/export"
)

// Report is a feature as a file.
type Report struct {
	Name string
	Text string
	// Of is the view that it holds.
	Of *ViewResult
}

// ReportRequest asks for a report in a format, "html" or "markdown".
type ReportRequest struct {
	ViewRequest
	Format string
	// Language is that of the page which asks, if the app may not tell it through its API.
	Language string
}

var reportEndings = map[string]string{"html": ".html", "markdown": ".md"}

// Report writes every row of a feature, after a refresh, with the viewer's controls, searches and sort orders.
func (f *Feature) Report(ctx context.Context, request ReportRequest, refresh Refresh) (*Report, error) {
	extension, known := reportEndings[request.Format]
	if !known {
		return nil, fmt.Errorf("a report is html or markdown, not %.40q", request.Format)
	}
	request.Limit, request.Viewer.Widgets = AllRows, unfolded(request.Viewer.Widgets)
	result, err := f.Show(ctx, request.ViewRequest, refresh)
	if err != nil {
		return nil, err
	}
	if !result.Whole() {
		return nil, blueprint.Say("The rows are still loading. Try again in a moment.").Err()
	}
	shown := result.View
	if !strings.HasPrefix(shown.Locale, request.Language) { // the view's own tag may name a region as well
		shown.Locale = request.Language
	}
	var text strings.Builder
	if request.Format == "html" {
		err = export.HTML(&text, shown)
	} else {
		text.WriteString(export.Markdown(shown))
	}
	return &Report{Name: export.FileName(f.ID, shown) + extension, Text: text.String(), Of: result}, err
}

// unfolded forgets pages, closed groups and series that are switched off, since a report has no way to bring them back.
func unfolded(states map[string]view.WidgetState) map[string]view.WidgetState {
	kept := map[string]view.WidgetState{}
	for id, state := range states {
		state.Offset, state.Offsets, state.Toggled, state.Drill = 0, nil, nil, ""
		kept[id] = state
	}
	return kept
}

// keepReports is how long a saved report stays in the home, which should not gather copies of the app's data.
const keepReports = 24 * time.Hour

// SaveReport puts a report where the agent can pick it up, and gives its path. It deletes the old ones.
func (s Agent) SaveReport(report *Report) (string, error) {
	folder := filepath.Join(s.home.MemberDir(s.config.Member), "reports")
	earlier, _ := os.ReadDir(folder) // there may be none yet
	for _, entry := range earlier {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepReports {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name())) // another process may have been quicker
		}
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	// Two reports of one minute have one name, even with different controls.
	own, err := os.MkdirTemp(folder, "")
	if err != nil {
		return "", err
	}
	path := filepath.Join(own, report.Name)
	return path, atomic.WriteFile(path, strings.NewReader(report.Text))
}
