package agent_test

import (
	"io"
	"testing"

	"graft/internal/service"
	"graft/internal/setup/preview"
)

func TestEveryExampleWidgetCanBePagedAndExportedWhole(t *testing.T) {
	a := newAgent(t)
	if _, err := preview.AddExamples(t.Context(), a.graft.Workspace.Agent()); err != nil {
		t.Fatal(err)
	}
	for _, listed := range a.ok("list", "").Get("features").List() {
		feature, err := a.graft.Feature(t.Context(), listed.Get("feature_id").String())
		if err != nil {
			t.Fatal(err)
		}
		for _, w := range feature.Spec.Widgets {
			if w.When != "" {
				continue
			}
			a.pageThrough(feature.ID, w.ID)
			if _, err := feature.CSV(t.Context(), io.Discard, service.ViewRequest{}, w.ID, service.Refresh{}); err != nil {
				t.Errorf("%s: %v", feature.ID, err)
			}
		}
	}
}

// pageThrough checks that every page of a widget moves on, and that together they hold its total.
func (a *client) pageThrough(feature, widget string) {
	for seen := int64(0); ; {
		page := a.ok("data", `{"feature_id": %q, "widget": %q, "offset": %d}`, feature, widget, seen)
		rows, next := int64(len(page.Get("rows").List())), page.Get("next_offset")
		if seen += rows; next.Raw == nil && seen == page.Get("total").Int() {
			return
		}
		if rows == 0 || next.Raw == nil || next.Int() != seen {
			a.Fatalf("%s of %s, after %d rows: %.200v", widget, feature, seen, page.Raw)
		}
	}
}
