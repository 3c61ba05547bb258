package edit_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/connectors/redmine/rest"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	faults "graft/fixtures/standin"
	"graft/internal/xslices"
	"graft/review"
)

func TestAnEditBetweenTheLastReadAndTheWriteIsKept(t *testing.T) {
	r := onEither(t)
	issue := r.addIssue()
	plan := must(r.writer.Plan(t.Context(), []blueprint.Change{change("set_title", issue, "title", "Mine")})).Plans[0]
	attempt := must(r.writer.Begin(t.Context(), plan.Order))
	defer attempt.End()
	r.update(issue, "subject", "Theirs")
	if reply := attempt.Send(t.Context()); reply.Verdict != review.Refused || !strings.Contains(reply.Detail, "Someone else") || r.issue(issue).Subject != "Theirs" {
		t.Errorf("the reply is %+v, and the title %q", reply, r.issue(issue).Subject)
	}
}

func TestAWriteThatLandsLateOverwritesNothing(t *testing.T) {
	r := onStandin(t, "dana")
	issue := r.addIssue()
	r.server.FailNextWrite(faults.Fault{Kind: faults.LandLate})
	r.confirm(r.ok(r.try(change("set_title", issue, "title", "Mine"))), review.NeedsCheck)
	r.update(issue, "subject", "Theirs")
	if r.server.LandLateWrites() != 1 || r.issue(issue).Subject != "Theirs" {
		t.Errorf("the title is %q", r.issue(issue).Subject)
	}
}

func TestWithoutTheIssuesPage(t *testing.T) {
	for status, want := range map[int]review.State{http.StatusFound: review.Applied, http.StatusForbidden: review.Applied, http.StatusBadGateway: review.Failed} {
		r := onStandin(t, "dana")
		shown := r.ok(r.try(change("set_title", r.addIssue(), "title", "Mine")))
		r.server.SetFaults(func(request standin.Request) faults.Fault {
			return map[bool]faults.Fault{false: {Kind: faults.StatusBeforeCommit, Status: status}}[strings.HasSuffix(request.Path, ".json")]
		})
		r.confirm(shown, want)
	}
}

func TestWhatRedmineWouldIgnoreOrRefuseIsNotOffered(t *testing.T) {
	r := onEither(t)
	issue, parent, blocker, closed := r.addIssue(), r.addIssue(), r.addIssue("subject", "A blocker, 100% sure"), r.addIssue()
	child := r.addIssue("parent_issue_id", parent)
	r.relate(blocker, "blocks", issue)
	r.update(closed, "status_id", 5)
	for words, c := range map[string]blueprint.Change{
		"open subtask or blocker":       change("close", issue),
		"cannot become “Closed”":        change("move_stage", parent, "stage", "Closed"),
		"from the subtasks":             change("shift_due", parent, "days", 1),
		"after the due date":            change("set_start", issue, "date", "2027-03-11"),
		"not a real date":               change("set_due", issue, "date", "2027-02-30"),
		"the word “none”":               change("set_description", issue, "description", "none"),
		"longer than 255":               change("set_title", issue, "title", strings.Repeat("é", 256)),
		"from 0 to 1":                   change("set_progress", issue, "progress", 50),
		"4 (Urgent)":                    change("set_priority", issue, "priority", 40),
		"cannot be given tasks":         change("reassign", issue, "owner", 9999),
		"no open version":               change("set_version", issue, "version", "0.0"),
		"no custom field “Colour”":      change("set_custom", issue, "name", "Colour", "value", "red"),
		"of one of its own subtasks":    change("set_parent", parent, "parent", child),
		"cannot have an open subtask":   change("set_parent", issue, "parent", closed),
		"linked already":                change("add_link", issue, "label", "blocks", "other", blocker),
		"linked to one of its own":      change("add_link", child, "label", "relates to", "other", parent),
		"no kind of link":               change("add_link", issue, "label", "fixes", "other", parent),
		"no open task called":           change("add_link", issue, "label", "blocks", "other", "A blocker"),
		"Choose an activity":            change("log_time", issue, "hours", 1),
		"is gone":                       change("comment", 99999999, "text", "Hello"),
		"Nothing would change":          change("reopen", issue),
		"there is no action \"unlink\"": change("unlink", issue, "label", "blocks", "other", blocker),
	} {
		r.wantRefusal(words, c)
	}
}

func TestRolesAndTheWorkflowDecide(t *testing.T) {
	r := onStandin(t, "dana")
	issue, closed := r.addIssue(), r.addIssue("fixed_version_id", 2)
	r.update(closed, "status_id", standin.StatusClosed)
	shown := r.ok(r.try(change("move_column", issue, "column", standin.StatusResolved), change("set_estimated", issue, "hours", 2)))
	r.server.Edit(func(s *site.Site) {
		developer := s.Roles.Get(standin.Developer)
		developer.ReadOnly = []string{"estimated_hours"}
		developer.Workflow[standin.StatusNew] = []int64{standin.StatusInProgress}
		developer.Permissions = slices.DeleteFunc(developer.Permissions, func(p string) bool { return strings.HasPrefix(p, "edit_own") })
		s.Versions.Get(2).Status = "closed"
	})
	r.server.ResetLog()
	r.confirm(shown, review.Stale, review.Stale)
	r.wantRefusal("from “New” to “Resolved”. It can become: In Progress.", change("move_stage", issue, "stage", "Resolved"))
	r.wantRefusal("does not let you edit this field", change("set_estimated", issue, "hours", 2))
	r.wantRefusal("its version “1.1” is closed", change("reopen", closed))
	r.wantRefusal("Not permitted", change("comment", issue, "text", "Secret", "private", true))
	r.wantRefusal("no custom field “Budget”", change("set_custom", issue, "name", "Budget", "value", 1))
	r.wantRefusal("Project #4 is gone", change("create_task", standin.Hidden, "title", "Mine"))
	for _, item := range r.ok(r.try(change("comment", issue, "text", "Hi"), change("log_time", issue, "hours", 1, "activity", 1), change("set_version", closed, "version", nil))).Items {
		if item.Undoable || item.UndoNote == nil {
			t.Errorf("%s promises an undo: %s", item.Action, told(item))
		}
	}
	r.server.Edit(func(s *site.Site) { s.Projects.Get(r.project.ID).Members[standin.Dana] = standin.Reporter })
	r.wantRefusal("Not permitted", change("set_title", issue, "title", "Mine"))
	r.server.Edit(func(s *site.Site) { s.Projects.Get(r.project.ID).Status = site.Closed })
	r.wantRefusal("Not permitted", change("comment", issue, "text", "Hi"))
	if sent := r.server.WritesSent(); len(sent) > 0 {
		t.Errorf("it sent %+v", sent)
	}
}

func TestSideEffectsAreToldFirst(t *testing.T) {
	r := onEither(t)
	parent := r.addIssue()
	issue, duplicate, follower := r.addIssue("parent_issue_id", parent), r.addIssue(), r.addIssue()
	r.relate(duplicate, "duplicates", issue)
	r.wantTold(r.apply(change("add_link", follower, "label", "follows", "other", issue, "delay", 2)).Items[0], fmt.Sprintf("move #%d", follower), "also Start: 2027-03-01 → 2027-03-15")

	shown := r.ok(r.try(change("shift_due", issue, "days", 7), change("shift_dates", follower, "days", 7), change("close", issue), change("close", duplicate), change("close", parent)))
	if len(shown.Omitted) != 2 || !strings.Contains(shown.Omitted[0].Reason.Text, "Redmine itself") {
		t.Errorf("the review omits %+v", shown.Omitted)
	}
	r.wantTold(shown.Items[0], fmt.Sprintf("move #%d", follower), fmt.Sprintf("parent #%d", parent), "may not give the following tasks")
	r.wantTold(shown.Items[1], fmt.Sprintf("close its duplicates, unless it is set not to: #%d", duplicate), "does not reopen")
	done := r.confirm(shown)
	if got := fmt.Sprint(r.issue(follower).StartDate, " ", r.issue(parent).DueDate, " ", r.issue(duplicate).Status.Name); got != "2027-03-22 2027-03-17 Closed" {
		t.Errorf("the others hold %s", got)
	}
	r.undo(done)

	shown = r.ok(r.try(change("close", follower)))
	r.relate(r.addIssue(), "duplicates", follower)
	r.wantTold(r.confirm(shown, review.Stale).Items[0], "changed Links: none → #")
}

func TestATrackerThatLacksFields(t *testing.T) {
	r := onStandin(t, "dana")
	r.server.Edit(func(s *site.Site) {
		s.Trackers.Get(3).Disabled, s.Trackers.Get(3).DefaultStatus = []string{"due_date"}, standin.StatusFeedback
	})
	issue := r.addIssue()
	r.apply(change("set_custom", issue, "name", "Platforms", "value", "web, iOS"))
	r.wantTold(r.apply(change("set_tracker", issue, "tracker", "Support")).Items[0],
		"Status: New → Feedback", "Due: 2027-03-10 → none", "deletes the values of any custom fields", "does not bring back")
}

func TestEachKindOfCustomFieldTakesItsChoices(t *testing.T) {
	r := onEither(t)
	issue := r.addIssue()
	form := must(r.client.IssueForm(t.Context(), issue))
	for _, field := range r.issue(issue).CustomFields {
		options := form[fmt.Sprintf("issue[custom_field_values][%d]", field.ID)].Options
		if len(options) < 2 {
			continue
		}
		options = options[len(options)-map[bool]int{true: 2, false: 1}[field.Multiple]:]
		before := r.everything(issue)
		done := r.apply(change("set_custom", issue, "name", field.Name, "value", strings.Join(xslices.Map(options, func(o rest.Option) string { return o.Label }), ", ")))
		t.Log(told(done.Items[0]))
		r.wantTold(done.Items[0], options[0].Label)
		r.undo(r.apply(change("set_custom", issue, "name", field.Name, "value", nil)))
		r.undo(done)
		r.wantEverything(issue, before)
		r.wantRefusal("is not one of these", change("set_custom", issue, "name", field.Name, "value", "Nonsense"))
	}
	r.wantTold(r.confirm(r.ok(r.try(change("set_score", issue, "score", 0.5))), review.Failed).Items[0], "is not a number")
}

func TestAnEditedNoteIsNotDeleted(t *testing.T) {
	r := onEither(t)
	issue := r.addIssue()
	done := r.apply(change("comment", issue, "text", "First thought"))
	r.send(http.MethodPut, fmt.Sprintf("journals/%d.json", r.issue(issue).Journals[0].ID), "journal", object{"notes": "Second thought"})
	if _, err := r.ledger.Undo(t.Context(), done.ID, nil); err == nil || !strings.Contains(err.Error(), "has changed since") {
		t.Errorf("the undo gave %v", err)
	}
}

func TestChoicesAreWhatEveryRecordAllows(t *testing.T) {
	r := onStandin(t, "dana")
	free, blocked, elsewhere := r.addIssue("subject", "Free"), r.addIssue(), r.addIssue("project_id", standin.Billing)
	r.relate(free, "blocks", blocked)
	for _, c := range []struct {
		action, param, want string
		records             []int64
	}{
		{"move_stage", "stage", "New In Progress Resolved Feedback Closed", []int64{free}},
		{"move_column", "column", "1 2 3 4", []int64{free, blocked}},
		{"reassign", "owner", "3 2 5 6 4", []int64{free, elsewhere}},
		{"set_version", "version", "2 3", []int64{free}},
		{"set_version", "version", "1.1 2.0", []int64{free, elsewhere}},
		{"set_custom", "name", "Points Customer Platforms", []int64{free}},
		{"set_parent", "parent", fmt.Sprint(free), []int64{blocked}},
		{"create_task", "priority", "1 2 3 4 5", []int64{standin.Website}},
	} {
		choices := must(r.writer.Choices(t.Context(), c.action, c.param, xslices.Map(c.records, blueprint.NumberID)))
		if got := strings.Join(xslices.Map(choices, func(c blueprint.Choice) string { return fmt.Sprint(c.Value) }), " "); got != c.want {
			t.Errorf("%s offers %s, want %s", c.action, got, c.want)
		}
	}
	r.wantTold(r.ok(r.try(change("add_link", elsewhere, "label", "relates to", "other", free), change("set_parent", blocked, "parent", "free"))).Items[1], "“Free”")
}

func TestTasksAreFoundByTitleAndReadInBulk(t *testing.T) {
	r := onEither(t)
	title := fmt.Sprint("*Größe* | 100% > ", r.addIssue())
	parent, child := r.addIssue("subject", title), r.addIssue()
	r.wantTold(r.apply(change("set_parent", child, "parent", title)).Items[0], fmt.Sprintf("#%d", parent))
	changes := []blueprint.Change{change("shift_due", parent, "days", 1), change("shift_due", 99999999, "days", 1)}
	for range 4 {
		changes = append(changes, change("shift_due", r.addIssue(), "days", 1))
	}
	if shown := r.ok(r.try(changes...)); len(shown.Items) != 4 || !strings.Contains(shown.Omitted[0].Reason.Text, "from the subtasks") {
		t.Errorf("the review has %d items, and omits %+v", len(shown.Items), shown.Omitted)
	}
}

func TestALargeProposalTakesFewRequests(t *testing.T) {
	r := onStandin(t, "dana")
	var changes []blueprint.Change
	for range 150 {
		changes = append(changes, change("reassign", r.addIssue(), "owner", "Zoe"))
	}
	r.server.ResetLog()
	if shown := r.ok(r.try(changes...)); len(shown.Items) != 150 || len(r.server.Requests()) > 15 {
		t.Errorf("%d items took %d requests", len(shown.Items), len(r.server.Requests()))
	}
}
