package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"graft/engine/view"
	"graft/internal/export"
)

func (u *user) layout(file string, states map[string]view.WidgetState, rows int) map[string]export.LayoutWidget {
	u.Helper()
	viewer, _ := json.Marshal(view.Viewer{Widgets: states})
	got := u.run(string(viewer), "--sample", "show", file, "--layout", "--viewer=-", fmt.Sprint("--rows=", rows))
	var layout export.Layout
	if err := json.Unmarshal([]byte(got.stdout), &layout); err != nil || got.failed {
		u.Fatalf("%s: %v %s", file, err, got.stderr)
	}
	widgets := map[string]export.LayoutWidget{}
	for _, w := range layout.Widgets {
		widgets[w.ID] = w
	}
	return widgets
}

// firstTable gives a widget's columns, and those of its lines that are rows.
func firstTable(w export.LayoutWidget) (columns []export.LayoutColumn, rows []export.LayoutRow) {
	for _, block := range w.Blocks {
		if block.Kind == "table" {
			return block.Columns, slices.DeleteFunc(slices.Clone(block.Rows), func(row export.LayoutRow) bool { return row.Kind != "row" })
		}
	}
	return nil, nil
}

func TestLayoutSortsAndDrillsEveryWidget(t *testing.T) {
	u := newUser(t, nil)
	files, _ := filepath.Glob("../../fixtures/blueprints/gallery/*.json")
	sorts, drills := 0, 0
	for _, file := range files {
		states, sortedBy := map[string]view.WidgetState{}, map[string]int{}
		for id, w := range u.layout(file, nil, 0) {
			if len(w.Blocks) == 0 {
				t.Errorf("%s %s shows nothing", file, id)
			}
			var state view.WidgetState
			columns, rows := firstTable(w)
			for i, column := range columns {
				if column.Sort != "" {
					state.Sort, sortedBy[id] = "-"+column.Sort, i
				}
			}
			for _, row := range rows {
				for _, cell := range row.Cells {
					if cell.Drill != "" {
						state.Drill = cell.Drill
					}
				}
			}
			states[id] = state
		}
		whole := u.layout(file, states, -1)
		for id, w := range u.layout(file, states, 2) {
			if states[id].Drill != "" {
				drills++
				if w.Drill == nil {
					t.Errorf("%s %s: nothing is behind %s", file, id, states[id].Drill)
				}
			}
			if states[id].Sort != "" {
				sorts++
				checkSorted(t, file+" "+id, w, whole[id], sortedBy[id])
			}
		}
	}
	if sorts < 30 || drills < 15 {
		t.Errorf("only %d widgets were sorted, and %d drilled", sorts, drills)
	}
}

// checkSorted wants the few rows to be the first of all, and all of them to run downward.
func checkSorted(t *testing.T, name string, few, whole export.LayoutWidget, column int) {
	_, first := firstTable(few)
	_, all := firstTable(whole)
	if !slices.EqualFunc(first, all[:min(len(first), len(all))], func(a, b export.LayoutRow) bool { return a.Key == b.Key }) {
		t.Errorf("%s: the first rows are not those of the whole order", name)
	}
	var figures []float64
	for _, row := range all {
		if n, err := strconv.ParseFloat(row.Cells[column].Text, 64); err == nil {
			figures = append(figures, -n)
		}
	}
	text, _ := json.Marshal(whole)
	if !slices.IsSorted(figures) && !strings.Contains(string(text), `"kind":"group"`) {
		t.Errorf("%s: %v do not run downward", name, figures)
	}
	if text, _ := json.Marshal(few); len(first) < len(all) && !strings.Contains(string(text), " of "+strconv.Itoa(len(all))) {
		t.Errorf("%s does not say that it has %d rows: %s", name, len(all), text)
	}
}

func TestProposingFromTheCommandLineRefusesBadInput(t *testing.T) {
	u := newUser(t, nil)
	u.ok("--sample", "features", "add", "release-room")
	for input, want := range map[string]string{
		`{"revision": 2, "widget": "overdue", "action": "reassign", "keys": ["9"], "values": {"owner": 3}}`: "revised",
		`{"revision": 1, "widget": "overdue", "action": "close", "keys": ["9"]}`:                            `no action "close"`,
		`{"revision": 1, "widget": "overdue", "action": "reassign", "key": "9"}`:                            `unknown field "key"`,
	} {
		if got := u.run(input, "--sample", "review", "propose", "release-room"); !got.failed || !strings.Contains(got.stderr, want) {
			t.Errorf("%s: want %q, got %+v", input, want, got)
		}
	}
}
