package team_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/testkit/teamtest"
)

func TestButtonsGoAsSoonAsALoweredRoleRefusesOne(t *testing.T) {
	for _, withReader := range []bool{false, true} {
		t.Run(fmt.Sprint("reader token ", withReader), func(t *testing.T) {
			r := newRig(t, teamtest.Options{ReaderToken: withReader})
			zoe := r.Join("zoe")
			id := zoe.Publish(`{"version": 1, "app": "kanboard", "title": "One", "queries": [{"id": "one", "from": "open_tasks", "where": "id == 1"}],
				"widgets": [{"id": "list", "type": "table", "query": "one", "actions": [{"type": "set_title"}]}]}`)
			hasButton := func() bool {
				return strings.Contains(jsonText(zoe.Ask(page.Request{Watch: true, Views: []page.ViewRequest{{Feature: id}}})), `"targets"`)
			}
			if !hasButton() {
				t.Fatal("there is no button to begin with")
			}
			r.App.As("sean").Call("changeProjectUserRole", kanboardtest.Params{"project_id": sample.Website, "user_id": sample.Zoe, "role": "project-viewer"})
			r.wantText(zoe.Tool("graft_propose", map[string]any{"changes": []any{map[string]any{"task": 1, "action": "set_title", "title": "New"}}}), "can only view")
			for polls := 0; hasButton(); polls++ {
				if r.Advance(2 * time.Second); polls == 3 {
					t.Fatal("the button is still offered")
				}
			}
		})
	}
}
