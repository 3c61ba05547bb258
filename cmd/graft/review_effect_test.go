package main

import (
	"fmt"
	"strings"
	"testing"

	"graft/fixtures/standin/sample"
)

func TestTheTerminalShowsAReviewsEffectOnAFeature(t *testing.T) {
	u, k, task := ownerWithTask(t, "Ship it")
	const unassigned = `{"spec": {"version": 1, "title": "Waiting", "app": "kanboard",
		"queries": [{"id": "count", "from": "open_tasks", "where": "id == %d && owner == null", "aggregate": [{"as": "tasks", "op": "count"}]}],
		"widgets": [{"id": "sum", "type": "metrics", "query": "count", "cards": [{"field": "tasks", "label": "Unassigned"}]}]}}`
	feature := u.parse(u.run(fmt.Sprintf(unassigned, task), "tool", "graft_publish").stdout).Get("feature_id").String()
	review := u.propose(reassign, task, sample.Zoe)

	shown := u.ok("review", "show", review, "--effect-on", feature)
	asked := u.inTerminal("review", "confirm", review, "--effect-on", feature).answer(question, "\n").end().stdout
	for _, text := range []string{shown, asked} {
		if !strings.Contains(text, "Unassigned: 1 → 0") {
			t.Errorf("no effect in:\n%s", text)
		}
	}
	if got := u.run("", "review", "show", review, "--effect-on", "nothing"); !got.failed {
		t.Errorf("a feature that does not exist: %+v", got)
	}
	wantWrites(t, k, 0)
}
