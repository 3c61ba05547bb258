package service_test

import (
	"fmt"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin/sample"
	"graft/internal/service"
	"graft/internal/store"
	"graft/review"
)

const assignToZoe = `{"id": "w", "title": "Triage", "query": "q", "change": {"action": "reassign", "owner": 5}}`

func (r *watchRig) review(notice store.Notice) *review.Review {
	r.Helper()
	found, err := r.Review(r.Context(), notice.Review)
	r.must(err)
	return found
}

// confirm applies some items of a notice's review, or all.
func (r *watchRig) confirm(notice store.Notice, keep ...int) {
	r.Helper()
	r.must(r.SetWait(r.Context(), 0))
	_, err := r.Confirm(r.Context(), notice.Review, r.review(notice).Digest, keep)
	r.must(err)
	applied, err := r.Apply(r.Context(), notice.Review, review.UntilDone)
	if r.must(err); applied.Made() == 0 {
		r.Fatalf("the review is %+v", applied)
	}
}

func (r *watchRig) wantStates(notice store.Notice, want string) {
	r.Helper()
	var states []review.State
	for _, item := range r.review(notice).Items {
		states = append(states, item.State)
	}
	if fmt.Sprint(states) != want {
		r.Errorf("the items are %v, not %s", states, want)
	}
}

func TestARuleOpensOneReviewAndNotAgainForRejectedRows(t *testing.T) {
	r := newWatchRig(t)
	r.web.AddTask("Old", urgent)
	if changes := r.publish(watched(urgentTasks, assignToZoe)).Watches[0].Changes; len(changes) != 1 || !strings.Contains(changes[0].Edits[0].After.Text, "Zoë") {
		t.Errorf("the preview is %+v", changes)
	}
	kept, dropped := r.web.AddTask("Kept", urgent), r.app.AddTask("Dropped", urgent)
	r.Standin.ResetLog()
	notice := r.tick(fmt.Sprintf("review: Waiting for you to confirm: Reassign · #%d Kept (+1)", kept))[0]
	r.tick()
	if opened := r.review(notice); len(r.Standin.WritesSent()) > 0 || opened.Expires.Sub(opened.Created) < 7*day || opened.Proposer.Kind != review.Rule {
		t.Errorf("the review is %+v, after %d writes", opened.Heading, len(r.Standin.WritesSent()))
	}
	r.confirm(notice, 0)
	if owner := r.Task(kept).Get("owner_id").Int(); owner != sample.Zoe || r.inbox(store.NoticeFilter{}).Unseen != 0 {
		t.Errorf("the owner is %d, or the notice is still unseen", owner)
	}

	r.update(kept, params{"priority": 1, "owner_id": sample.Dana})
	r.update(dropped, params{"priority": 1})
	r.tick()
	r.update(kept, urgent)
	r.update(dropped, urgent)
	r.web.AddTask("As asked already", params{"priority": 3, "owner_id": sample.Zoe})
	r.wantStates(r.tick("Kept")[0], "[pending]")
	r.web.AddTask("As asked too", params{"priority": 3, "owner_id": sample.Zoe})
	r.tick()
}

func TestARulesReviewWaitsUntilItsTaskOrTheRuleChanges(t *testing.T) {
	r := newWatchRig(t)
	const rule = `{"id": "w", "title": "Triage", "query": "q", "change": {"action": "reassign", "compute": {"owner": "creator"}}}`
	r.publish(watched(urgentTasks, rule))
	edited, left := r.web.AddTask("Edited", urgent), r.web.AddTask("Left", urgent)
	r.web.AddTask("Untouched", urgent)
	notice := r.tick("review")[0]
	r.update(edited, params{"title": "Something else"})
	r.update(left, params{"priority": 1})
	r.manage(service.Command{Action: service.Rename, Title: "Another name"})
	r.tick()
	r.wantStates(notice, "[stale stale pending]")
	r.confirm(notice)

	r.web.AddTask("Later", urgent)
	notice = r.tick("Later")[0]
	r.publish(watched(urgentTasks, assignToZoe))
	r.wantStates(notice, "[stale]")
}

func TestRulesDoNotFeedEachOtherWithoutEnd(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(urgentTasks+`, {"id": "minor", "from": "open_tasks", "where": "priority == 1"}`, `
		{"id": "down", "title": "Down", "query": "q", "change": {"action": "set_priority", "priority": 1}},
		{"id": "up", "title": "Up", "query": "minor", "change": {"action": "set_priority", "priority": 3}}`))
	r.web.AddTask("Seesaw", urgent)
	r.confirm(r.tick("review")[0])
	r.confirm(r.tick("review")[0])
	r.tick("row: #")
	r.tick()
}

func TestARuleDoesNotFeedOnTheTasksThatItCreates(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(`{"id": "q", "from": "open_tasks"}`,
		`{"id": "w", "title": "Follow up", "query": "q", "change": {"action": "create_task", "on": "project", "title": "Follow-up"}}`))
	r.web.AddTask("First", nil)
	r.confirm(r.tick("review")[0])
	r.tick("Follow-up")
}

func TestRulesHaveAQuotaOfTheirOwn(t *testing.T) {
	r := newWatchRig(t)
	var rules []string
	for i := range review.MaxPending + 1 {
		rules = append(rules, fmt.Sprintf(`{"id": "w%d", "title": "Triage", "query": "q", "change": {"action": "close"}}`, i))
	}
	r.publish(watched(urgentTasks, strings.Join(rules, ",")))
	task := r.web.AddTask("Popular", urgent)
	news := r.tick(append(strings.Fields(strings.Repeat("review ", review.MaxPending)), "Too many reviews")...)

	var byAgent service.Selected
	byAgent.Changes = []blueprint.Change{{Action: "close", Record: blueprint.NumberID(task)}}
	_, err := r.ProposeSelected(r.Context(), "", byAgent, "")
	r.must(err)
	_, err = r.Reject(r.Context(), news[0].Review)
	r.must(err)
	if news := r.tick("review", "review"); news[0].Title != "Proposed by the agent" || news[1].Watch != "w20" {
		t.Errorf("the news is %+v", news)
	}
}

func TestARuleWithAScheduleLooksOnlyAtItsTimes(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(urgentTasks, strings.Replace(assignToZoe, `"query"`, `"schedule": "@daily", "query"`, 1)))
	r.web.AddTask("One", urgent)
	r.tick()
	r.web.AddTask("Two", urgent)
	r.after(day).tick("One (+1)")
	r.after(day).tick()
}

func TestARuleSaysWhenTheAppRefusesItsChange(t *testing.T) {
	r := newWatchRig(t)
	r.publish(watched(urgentTasks, strings.Replace(assignToZoe, "5", fmt.Sprint(sample.Former), 1)))
	r.web.AddTask("One", urgent)
	r.tick("failure: Nothing could be proposed for #")
	r.tick()
}
