package past_test

import (
	"strings"
	"testing"

	"graft/engine/view"
	"graft/internal/export"
)

func TestAComputedEarlierValueIsWarnedOfToo(t *testing.T) {
	h := record(t, week())
	const old = `{"id": "q", "from": "tasks", "compute": [{"as": "old", "expr": "was(owner, today)"}, {"as": "same", "expr": "old"}]`
	for rest, warned := range map[string]bool{
		`, "where": "old != owner"`:                                true,
		`}, {"id": "r", "from": "q", "where": "owner != same"`:     true,
		`, "where": "old != owner && was(created, today) != null"`: false,
		`, "where": "old != owner && old != null"`:                 false,
		`, "where": "old == owner || owner != me"`:                 false,
	} {
		if got := h.warnings(old + rest + "}"); strings.Contains(got, "takes that for a change") != warned {
			t.Errorf("%s: %q", rest, got)
		}
	}
}

func TestTextHeadsEachColumnByWhatItHolds(t *testing.T) {
	h := record(t, week())
	for rest, want := range map[string]string{
		tableOf(`"from": "tasks"`, "title"):                                             "ID Title",
		tableOf(`"from": "tasks", "at": "today"`, "title"):                              "ID Title",
		tableOf(`"from": "stays", "group": ["task.project.name"]`, "task.project.name"): "Project",
	} {
		text := export.View(h.evaluate(rest, view.Viewer{}).View)
		found := false
		for line := range strings.Lines(text) {
			found = found || strings.Join(strings.Fields(line), " ") == want
		}
		if !found {
			t.Errorf("%s has no heading %q:\n%s", rest, want, text)
		}
	}
}

func TestAFieldOfTheTaskIsPointedTo(t *testing.T) {
	_, err := compile(tableOf(`"from": "stays"`, "priority"))
	if err == nil || !strings.Contains(err.Error(), "read task.priority, or use one of") {
		t.Error(err)
	}
}
