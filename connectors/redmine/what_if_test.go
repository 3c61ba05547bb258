package redmine_test

import (
	"cmp"
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	standin "graft/fixtures/redmine"
	clocks "graft/fixtures/standin"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/testkit/storetest"
	"graft/internal/xslices"
	"graft/review"
)

// The conformance suite checks each draft on a snapshot of everything. Here a view reads one field, so the draft must ask for the rest.
func TestADraftReadsWhatItsViewDoesNot(t *testing.T) {
	clock := clocks.NewClock(time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC))
	server := httptest.NewServer(standin.New(standin.Options{Now: clock.Now, Data: relatedIssues}))
	defer server.Close()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, _ := storetest.Home(t)
	ctx := t.Context()
	graft, err := setup.Open(ctx, setup.Options{Home: home, Now: clock.Now, Accounts: setup.Accounts{"redmine": {URL: server.URL, Token: standin.Key}}})
	check(err)
	defer graft.Close()
	check(graft.SetWait(ctx, 0))

	shown := map[string]string{
		"reassign": "owner.name", "set_priority": "priority_name", "set_version": "swimlane.name", "set_estimated": "progress", "set_score": "score",
		"set_due": "started", "shift_dates": "due", "close": "progress", "move_stage": "priority", "reopen": "stage", "comment": "comment_count", "log_time": "spent",
		"add_link": "due", "remove_link": "link_count", "set_parent": "due", "create_subtask": "subtask_count", "create_task": "priority_name",
	}
	for _, change := range everyAction() {
		clock.Advance(time.Second)
		agent := graft.Workspace.At(clock.Now()).Agent()
		var selected service.Selected
		selected.Changes = []blueprint.Change{change}
		opened, err := agent.ProposeSelected(ctx, "redmine", selected, "")
		check(err)
		feature, err := agent.Draft(fmt.Appendf(nil, `{"version": 1, "title": "One field", "app": "redmine",
			"queries": [{"id": "q", "from": "open_tasks", "compute": [{"as": "shown", "expr": %q}]}],
			"widgets": [{"id": "all", "type": "table", "query": "q", "columns": [{"field": "shown"}]}]}`, cmp.Or(shown[change.Action], "title")))
		check(err)
		foreseen, err := feature.After(opened.Items).Show(ctx, service.ViewRequest{}, service.Refresh{})
		check(err)

		pending, err := graft.Review(ctx, opened.ID)
		check(err)
		_, err = graft.Confirm(ctx, opened.ID, pending.Digest, nil)
		check(err)
		_, err = graft.Apply(ctx, opened.ID, review.UntilDone)
		check(err)
		actual, err := feature.Show(ctx, service.ViewRequest{}, service.Refresh{})
		check(err)
		if got, want := shownIn(foreseen), shownIn(actual); got != want || !foreseen.Whole() {
			t.Errorf("a draft of %s %v shows\n%s, and Redmine then\n%s", change.Action, change.Values, got, want)
		}
	}
}

func shownIn(result *service.ViewResult) string {
	return fmt.Sprint(xslices.Map(result.Widgets[0].Rows, func(row view.Row) any { return row["shown"] }))
}
