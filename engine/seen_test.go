package engine_test

import (
	"slices"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
)

func seenTable(stamp string) string {
	return `"widgets": [{"id": "w", "type": "table", "query": "open_tasks", "seen": "` + stamp + `",
		"columns": [{"field": "title", "total": "count"}], "actions": [{"type": "set_score", "set": {"score": 99}}]}]`
}

func TestASeenRowIsLeftOutEverywhereUntilItsStampChanges(t *testing.T) {
	input := enginetest.Input()
	all := enginetest.Evaluate(t, seenTable("1"), input).Widgets[0]
	first := all.Marks[0]
	input.Entries = view.Entries{"w": {view.SeenKey: []any{"of a row that is gone", first.Seen}}}

	rest := enginetest.Evaluate(t, seenTable("1"), input).Widgets[0]
	if rest.Total != all.Total-1 || rest.Marks[0].Key == first.Key || !slices.Equal(rest.Seen.Hidden, []string{first.Seen}) {
		t.Errorf("%d of %d rows are left, and %q hidden", rest.Total, all.Total, rest.Seen.Hidden)
	}
	resolved, err := enginetest.Plan(t, seenTable("1")).Changes(t.Context(), input, view.Intent{Widget: "w", Action: all.Actions[0].ID, All: true})
	if err != nil || len(resolved.Changes) != rest.Total {
		t.Errorf("selecting all of %d rows gave %d changes: %v", rest.Total, len(resolved.Changes), err)
	}
	if changed := enginetest.Evaluate(t, seenTable("2"), input).Widgets[0]; changed.Total != all.Total || len(changed.Seen.Hidden) > 0 {
		t.Errorf("with new stamps, %d of %d rows show", changed.Total, all.Total)
	}
}

func TestSeenTakesOnlyAListOfTokens(t *testing.T) {
	plan := enginetest.Plan(t, seenTable("title"))
	for _, c := range []struct {
		value any
		fits  bool
	}{{[]any{"a"}, true}, {nil, true}, {"a", false}, {[]any{1.0}, false}, {slices.Repeat([]any{"a"}, 501), false}} {
		if err := plan.CheckEntry(view.Entry{Widget: "w", Key: view.SeenKey, Value: c.value}); (err == nil) != c.fits {
			t.Errorf("%.20v gave %v", c.value, err)
		}
	}
}
