package engine_test

import (
	"strings"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
	"graft/engine/widget"
)

const offers = `
	"controls": [
		{"id": "who", "type": "select", "label": "Who", "from": "late", "field": "owner"},
		{"id": "more", "type": "toggle", "label": "More"}],
	"queries": [
		{"id": "late", "from": "tasks", "where": "overdue"},
		{"id": "shown", "from": "tasks", "where": "id != 8 && selected(controls.who, owner)"},
		{"id": "by_project", "from": "shown", "group": ["project"], "aggregate": [{"as": "late", "op": "count", "where": "overdue"}]},
		{"id": "waits", "from": "tasks", "expand": {"list": "depends_on", "as": "first"}}],
	"widgets": [
		{"id": "all", "type": "table", "query": "shown", "page_size": 2, "columns": [{"field": "title"}], "actions": [
			{"type": "reassign"},
			{"type": "reassign", "label": "Take", "compute": {"owner": "me"}, "when": "owner != me"},
			{"type": "set_due", "compute": {"date": "add_days(due, 7)"}},
			{"type": "set_score", "set": {"score": 0}}]},
		{"id": "sums", "type": "metrics", "query": "by_project", "cards": [{"field": "late"}], "actions": [{"type": "close"}]},
		{"id": "waits", "type": "table", "query": "waits", "columns": [{"field": "title"}], "actions": [
			{"type": "close", "on": "first"}, {"type": "set_score", "compute": {"score": "first.score"}}]},
		{"id": "hidden", "type": "table", "query": "shown", "when": "controls.more", "actions": [{"type": "close"}]}]`

func keys(keys ...string) []string { return keys }

func withState(id string, state view.WidgetState) view.Viewer {
	return view.Viewer{Widgets: map[string]view.WidgetState{id: state}}
}

func TestIntentsBecomeChanges(t *testing.T) {
	plan := enginetest.Plan(t, offers)
	for name, test := range map[string]struct {
		intent view.Intent
		want   string
	}{
		"asked, on a later page": {
			view.Intent{Widget: "all", Action: "reassign", Keys: keys("6", "6"), Values: map[string]any{"owner": nil}},
			`[{"action": "reassign", "record": 6, "values": {"owner": null}}]`,
		},
		"computed for each row": {
			view.Intent{Widget: "all", Action: "set_due", Keys: keys("1", "3")},
			`[{"action": "set_due", "record": 1, "values": {"date": "2027-03-12T17:00:00+09:00"}},
			  {"action": "set_due", "record": 3, "values": {"date": "2027-03-16T12:30:00+09:00"}}]`,
		},
		"all that match the search and offer the action": {
			view.Intent{Widget: "all", Action: "reassign-2", All: true, Viewer: withState("all", view.WidgetState{Search: "the"})},
			`[{"action": "reassign", "record": 1, "values": {"owner": 1}}, {"action": "reassign", "record": 2, "values": {"owner": 1}}]`,
		},
		"behind a figure": {
			view.Intent{Widget: "sums/drill", Action: "close", All: true, Viewer: withState("sums", view.WidgetState{Drill: `["late", "2"]`})},
			`[{"action": "close", "record": 6}]`,
		},
		"along a path, once for each record": {
			view.Intent{Widget: "waits", Action: "close", Keys: keys("2,1", "4,1")},
			`[{"action": "close", "record": 1}]`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			resolved, err := plan.Changes(t.Context(), enginetest.Input(), test.intent)
			if err != nil {
				t.Fatal(err)
			}
			enginetest.Equal(t, resolved.Changes, test.want)
		})
	}
}

func TestWhatTheFeatureDoesNotOfferIsRefused(t *testing.T) {
	plan := enginetest.Plan(t, offers)
	score := func(rows ...string) view.Intent { return view.Intent{Widget: "all", Action: "set_score", Keys: rows} }
	for _, test := range []struct {
		intent view.Intent
		want   string
	}{
		{view.Intent{Widget: "other", Action: "close", Keys: keys("1")}, "no widget"},
		{view.Intent{Widget: "hidden", Action: "close", All: true}, "not shown"},
		{view.Intent{Widget: "all", Action: "close", Keys: keys("1")}, "no action"},
		{view.Intent{Widget: "sums", Action: "close", All: true}, "no action"},
		{view.Intent{Widget: "sums/drill", Action: "close", All: true}, "no longer shown"},
		{view.Intent{Widget: "all/drill", Action: "set_score", All: true}, "no widget"},
		{score(), "no row"},
		{view.Intent{Widget: "all", Action: "set_score", Keys: keys("1"), All: true}, "not both"},
		{view.Intent{Widget: "all", Action: "set_score", Keys: keys("1"), Values: map[string]any{"score": 9}}, "does not ask"},
		{view.Intent{Widget: "all", Action: "reassign", Keys: keys("1")}, "needs a value"},
		{view.Intent{Widget: "waits", Action: "set_score", All: true}, "different values"},
	} {
		resolved, err := plan.Changes(t.Context(), enginetest.Input(), test.intent)
		if resolved.Changes != nil || err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%+v: got %v, %v; want %q", test.intent, resolved, err, test.want)
		}
	}
}

func TestARowOutsideThePageIsRefused(t *testing.T) {
	input := enginetest.Input()
	input.Page = view.Page{"project": 2}
	resolved, _ := enginetest.Plan(t, offers).Changes(t.Context(), input, view.Intent{Widget: "all", Action: "set_score", Keys: keys("1")})
	if err := resolved.Err(); err == nil || !strings.Contains(err.Error(), "no longer offers this change for #1") {
		t.Errorf("got %+v", resolved)
	}
}

func TestTargetsNeedNoValues(t *testing.T) {
	targets, _ := enginetest.Plan(t, offers).Targets(t.Context(), enginetest.Input(), view.Intent{Widget: "all", Action: "reassign", Keys: keys("2")})
	enginetest.Equal(t, targets.Changes, `[{"action": "reassign", "record": 2}]`)
}

func TestMoreChangesThanAReviewHoldsAreRefused(t *testing.T) {
	records := enginetest.Records()
	for id := 100; id <= 100+widget.MaxChanges; id++ {
		records["tasks"] = append(records["tasks"], enginetest.Record{"id": id, "open": true})
	}
	input := enginetest.Input()
	input.Snapshot = enginetest.Snapshot(records)
	_, err := enginetest.Plan(t, offers).Changes(t.Context(), input, view.Intent{Widget: "all", Action: "set_score", All: true})
	if err == nil || !strings.Contains(err.Error(), "at most 500") {
		t.Errorf("got %v", err)
	}
}
