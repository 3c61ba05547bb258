package past_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/api/agent/guide"
	"graft/internal/xslices"
)

func (h *home) warnings(queries string) string {
	var widgets []string
	for _, id := range regexp.MustCompile(`"id": "(\w+)"`).FindAllStringSubmatch(queries, -1) {
		widgets = append(widgets, fmt.Sprintf(`{"id": "w%d", "type": "table", "query": %q, "columns": [{"field": "1"}]}`, len(widgets), id[1]))
	}
	out := h.evaluate(`"queries": [`+queries+`], "widgets": [`+strings.Join(widgets, ",")+`]`, view.Viewer{})
	out.Warnings = xslices.Filter(out.Warnings, func(p blueprint.Problem) bool { return strings.HasPrefix(p.Path, "/queries") })
	return strings.Join(xslices.Map(out.Warnings, func(p blueprint.Problem) string { return p.Message + ": " + p.Hint }), "\n")
}

func TestLikelyMistakesAreWarnedOf(t *testing.T) {
	h := record(t, week())
	const stays = `"as_of": {"start": "entered", "end": "left", "as": "day"}, ` + counted
	for steps, want := range map[string]string{
		`"from": "tasks", "as_of": {"start": "created", "end": "finished", "as": "day"}, "group": ["day", "stage"], ` + counted: "read from stays",
		`"from": "stays", "group": ["day", "task.swimlane"], ` + stays:                                                          "task.swimlane is today's",
		`"from": "stays", "where": "task.open", "group": ["day", "stage"], ` + stays:                                            "has not ended by today",
		`"from": "stays", "as_of": {"start": "entered", "as": "day"}, "group": ["day", "stage"], ` + counted:                    `add "end": "left"`,
		`"from": "stays", "limit": 9}, {"id": "r", "from": "q", "group": ["day", "swimlane.name", "open"], ` + stays:            "open is the last of each stay",
		`"from": "tasks", "at": "today", "where": "due < now"`:                                                                  "now and today are the present",
		`"from": "tasks", "where": "was(owner, today) != owner"`:                                                                "takes that for a change",
		`"from": "events", "where": "field == 'colum'"`:                                                                         `"column"`,

		`"from": "tasks", "where": "was(owner, today) != owner && was(created, today) != null"`: "",
		`"from": "tasks", "at": "today", "where": "task.due < now || overdue"`:                  "",
		`"from": "events", "where": "kind == 'reopened' || field in ['color', 'description']"`:  "",
		`"from": "stays", "where": "open", "group": ["day", "project", "swimlane"], ` + stays:   "",
	} {
		if got := h.warnings(`{"id": "q", ` + steps + `}`); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\n got %s\nwant %s", steps, got, want)
		}
	}
}

func TestTheGuidesExamplesGetNoWarning(t *testing.T) {
	h := simulated(t, 5)
	page, _ := guide.Page("history", catalog)
	examples := regexp.MustCompile("(?s)```json queries\n(.*?)```").FindAllStringSubmatch(page, -1)
	for _, example := range examples {
		if got := h.warnings(example[1]); got != "" {
			t.Errorf("%s%s", example[1], got)
		}
	}
	if len(examples) == 0 {
		t.Error("the guide has no examples")
	}
}
