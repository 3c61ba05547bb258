package agent_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/internal/setup"
	"graft/review"
)

// approvals is a project whose tasks have the custom field approved, seen by an agent whose cache ages as it does by default.
type approvals struct {
	*client
	project *kanboardtest.Project
	tasks   []int64
}

func newApprovals(t *testing.T, values ...string) *approvals {
	t.Parallel()
	k := kanboardtest.New(t)
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Accounts: setup.Accounts{"kanboard": {URL: k.URL, User: k.User, Token: k.Token}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { g.Close() })
	a := &approvals{client: &client{t, k, g}, project: k.NewProject()}
	for i := range values {
		a.tasks = append(a.tasks, a.project.AddTask(fmt.Sprint("Task ", i), nil))
	}
	a.set(values...)
	if err := g.SetWait(t.Context(), 0); err != nil {
		t.Fatal(err)
	}
	return a
}

func (a *approvals) set(values ...string) {
	for i, approved := range values {
		a.Call("saveTaskMetadata", params{"task_id": a.tasks[i], "values": params{"approved": approved}})
	}
}

func (a *approvals) query(where string) string {
	return fmt.Sprintf(`"queries": [{"id": "here", "from": "open_tasks", "where": "project.id == %d"}, {"from": "here", "where": %q}]`, a.project.ID, where)
}

func (a *approvals) propose(where, change string) *review.Review {
	a.Helper()
	return a.must(a.graft.Review(a.Context(), a.ok("propose", `{%s, "change": %s}`, a.query(where), change).Get("review_id").String()))
}

func (a *approvals) must(r *review.Review, err error) *review.Review {
	a.Helper()
	if err != nil {
		a.Fatal(err)
	}
	return r
}

func (a *approvals) apply(r *review.Review) *review.Review {
	a.Helper()
	a.must(a.graft.Confirm(a.Context(), r.ID, r.Digest, nil))
	return a.must(a.graft.Apply(a.Context(), r.ID, review.UntilDone))
}

func (a *approvals) wantOpen(want ...bool) {
	a.Helper()
	for i, open := range want {
		if got := a.Task(a.tasks[i]).Get("is_active").Int() == 1; got != open {
			a.Errorf("task %d: open is %t", i, got)
		}
	}
}

const (
	approved = `custom["approved"] == "yes"`
	closeIt  = `{"action": "close"}`
)

func TestAQueryPicksItsRowsFromFreshDetails(t *testing.T) {
	a := newApprovals(t, "yes", "no")
	a.ok("data", `{%s}`, a.query(approved))
	a.set("no", "yes")
	a.apply(a.propose(approved, closeIt))
	a.wantOpen(true, false)
}

func TestARowThatStopsMatchingIsNeitherWrittenNorProposedAgain(t *testing.T) {
	a := newApprovals(t, "yes", "yes", "no")
	proposed := a.propose(approved, closeIt)
	a.set("yes", "no", "yes")
	if outcome := a.apply(proposed).Items[1]; outcome.State != review.Stale || outcome.Outcome.Template != "It no longer matches the query or the view that it was picked from. Nothing was sent." {
		t.Errorf("%+v", outcome)
	}
	a.wantOpen(false, true, true)
	if renewed, err := a.graft.Renew(a.Context(), proposed.ID); err == nil {
		t.Errorf("it is proposed again: %+v", renewed.Items)
	}
	a.set("yes", "yes")
	a.apply(a.must(a.graft.Renew(a.Context(), proposed.ID)))
	a.wantOpen(false, false, true)
}

func TestEachKindOfDetailIsReadAgainBeforeTheWrite(t *testing.T) {
	for where, change := range map[string]func(a *approvals) (edit func()){
		`comments.exists(c, c.text == "ship it")`: func(a *approvals) func() {
			id := a.Call("createComment", params{"task_id": a.tasks[0], "user_id": 2, "content": "ship it"}).Int()
			return func() { a.Call("updateComment", params{"id": id, "content": "hold on"}) }
		},
		`subtasks.exists(s, s.title == "signed")`: func(a *approvals) func() {
			id := a.Call("createSubtask", params{"task_id": a.tasks[0], "title": "signed"}).Int()
			return func() { a.Call("updateSubtask", params{"id": id, "task_id": a.tasks[0], "title": "unsigned"}) }
		},
		`"old" in tags`: func(a *approvals) func() {
			tag := func(name string) {
				a.Call("setTaskTags", params{"project_id": a.project.ID, "task_id": a.tasks[0], "tags": []string{name}})
			}
			tag("old")
			return func() { tag("keep") }
		},
		`reference == "X-1"`: func(a *approvals) func() {
			a.Call("updateTask", params{"id": a.tasks[0], "reference": "X-1"})
			return func() { a.Call("updateTask", params{"id": a.tasks[0], "reference": "X-2"}) }
		},
	} {
		t.Run(where, func(t *testing.T) {
			a := newApprovals(t, "no")
			edit := change(a)
			proposed := a.propose(where, closeIt)
			edit()
			if state := a.apply(proposed).State; state != review.Stale {
				t.Errorf("it is %s", state)
			}
			a.wantOpen(true)
		})
	}
}

func TestARowThatStopsMatchingMidwayIsNotWritten(t *testing.T) {
	a := newApprovals(t, "yes", "yes")
	proposed := a.propose(approved, closeIt)
	a.must(a.graft.Confirm(t.Context(), proposed.ID, proposed.Digest, nil))
	a.must(a.graft.Apply(t.Context(), proposed.ID, 0))
	a.set("yes", "no")
	a.must(a.graft.Apply(t.Context(), proposed.ID, review.UntilDone))
	a.wantOpen(false, true)
}

func TestTheOwnersOwnChangeDoesNotUnselectARow(t *testing.T) {
	a := newApprovals(t, "no")
	assign, date := a.propose(`owner == null`, `{"action": "reassign", "owner": 2}`), a.propose(`owner == null`, `{"action": "set_due", "date": "2031-03-10"}`)
	if first, second := a.apply(assign).State, a.apply(date).State; first != review.Applied || second != review.Applied {
		t.Errorf("they are %s and %s", first, second)
	}
}

func TestAProposalSaysWhenOtherRowsMayBeMissing(t *testing.T) {
	a := newAgent(t)
	a.Standin.SetFaults(func(r api.Request) standin.Fault {
		if slices.ContainsFunc(r.Calls(), func(c api.Call) bool { return fmt.Sprint(c.Params["project_id"]) == "2" }) {
			return standin.Fault{Kind: standin.StatusBeforeCommit, Status: http.StatusInternalServerError}
		}
		return standin.Fault{}
	})
	reply := a.ok("propose", `{"queries": [{"from": "open_tasks", "where": "subtask_count >= 0", "limit": 2}], "change": {"action": "close"}}`)
	a.holds(reply.Get("caveats"), "Other rows may be missing", "Mobile App")
}
