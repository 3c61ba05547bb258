package edit_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/connectors/redmine"
	"graft/connectors/redmine/edit"
	"graft/connectors/redmine/rest"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	faults "graft/fixtures/standin"
	"graft/internal/testkit/faulttest"
)

// example is one change to a new issue, and all that it must change in rig.everything. An empty value is one that goes.
type example struct {
	action string
	values []any
	sets   []string
	// stage, if set, prepares the issue and may complete the change.
	stage func(issue int64, c *blueprint.Change)
}

func (r *rig) examples() []example {
	me := must(r.client.CurrentUser(r.Context()))
	versions := slices.DeleteFunc(must(rest.List[rest.Version](r.Context(), r.client, fmt.Sprintf("projects/%d/versions.json", r.project.ID), "versions", nil)),
		func(v rest.Version) bool { return v.Status != "open" })
	category, activity := r.project.Categories[0], r.project.Activities[0]
	other := func(param string) func(int64, *blueprint.Change) {
		return func(_ int64, c *blueprint.Change) { c.Values[param] = r.addIssue("subject", "The other") }
	}
	// undoOf stages the inverse of a change.
	undoOf := func(action string, values ...any) func(int64, *blueprint.Change) {
		return func(issue int64, c *blueprint.Change) {
			made := change(action, issue, values...)
			if action == "add_link" {
				other("other")(issue, &made)
			}
			undo := r.ok(r.ledger.Undo(r.Context(), r.apply(made).ID, nil))
			*c = undo.Items[0].Change
		}
	}
	type v = []any
	type s = []string
	return []example{
		{"reassign", v{"owner", me.Login}, s{"owner", me.Name()}, nil},
		{"set_title", v{"title", `<b>"Größe"</b> & 🚀`}, s{"title", `<b>"Größe"</b> & 🚀`}, nil},
		{"set_description", v{"description", "One\nTwo "}, s{"description", "One\r\nTwo "}, nil},
		{"set_priority", v{"priority", 4}, s{"priority", "Urgent"}, nil},
		{"set_version", v{"version", versions[0].ID}, s{"version", versions[0].Name}, nil},
		{"move_swimlane", v{"swimlane", strings.ToUpper(versions[1].Name)}, s{"version", versions[1].Name}, nil},
		{"set_tracker", v{"tracker", "feature"}, s{"tracker", "Feature"}, nil},
		{"set_category", v{"category", category.Name}, s{"category", category.Name}, nil},
		{"set_estimated", v{"hours", 2.254}, s{"estimate", "2.25"}, nil},
		{"set_progress", v{"progress", 0.57}, s{"done", "57"}, nil},
		{"set_score", v{"score", 8}, s{"Points", "8"}, nil},
		{"set_parent", nil, s{"parent", "The other"}, other("parent")},
		{"set_custom", v{"name", "customer", "value", "none"}, s{"Customer", "none"}, nil},
		{"set_due", v{"date", "2027-03-14T11:30:00Z"}, s{"due", "2027-03-15"}, nil}, // in Auckland
		{"shift_due", v{"days", 22}, s{"due", "2027-04-01"}, nil},
		{"clear_due", nil, s{"due", ""}, nil},
		{"set_start", v{"date", "2027-03-10 23:59"}, s{"start", "2027-03-10"}, nil},
		{"shift_start", v{"days", -1}, s{"start", "2027-02-28"}, nil},
		{"clear_start", nil, s{"start", ""}, nil},
		{"shift_dates", v{"days", 30}, s{"start", "2027-03-31", "due", "2027-04-09"}, nil},
		{"set_dates", v{"start", nil, "due", "2027-01-05"}, s{"start", "", "due", "2027-01-05"}, nil},
		{"move_column", v{"column", 2}, s{"status", "In Progress"}, nil},
		{"move_stage", v{"stage", "resolved"}, s{"status", "Resolved"}, nil},
		{"close", nil, s{"status", "Closed"}, nil},
		{"reopen", nil, s{"status", "New"}, func(issue int64, _ *blueprint.Change) { r.update(issue, "status_id", 5) }},
		{"comment", v{"text", "Seen\non staging"}, s{"notes", "Seen\non staging"}, nil},
		{"comment", v{"text", "Quiet", "private", true}, s{"notes", "Quiet (private)"}, nil},
		{"log_time", v{"hours", 1.5, "activity", activity.Name, "date", "2026-12-01", "comment", "Pairing"}, s{"time", "1.5 " + activity.Name + " 2026-12-01 Pairing"}, nil},
		{"add_link", v{"label", "Is blocked by"}, s{"links", "blocks to it"}, other("other")},
		{"remove_link", nil, s{"links", ""}, func(issue int64, c *blueprint.Change) {
			c.Record = blueprint.NumberID(2*r.relate(r.addIssue(), "duplicates", issue) + 1)
		}},
		{"create_subtask", v{"title", "A step", "estimated", 3}, s{"children", "An earlier oneA step"}, func(issue int64, _ *blueprint.Change) {
			r.addIssue("parent_issue_id", issue, "subject", "An earlier one", "start_date", "2020-01-01")
		}},
		{"unlink", nil, s{"links", ""}, undoOf("add_link", "label", "copied from")},
		{"remove_comment", nil, s{"notes", ""}, undoOf("comment", "text", "Oops")},
		{"remove_time_entry", nil, s{"time", ""}, undoOf("log_time", "hours", 0.25, "activity", activity.ID)},
	}
}

// staged is an example on an issue of its own, with all that the issue holds before and after.
type staged struct {
	issue         int64
	change        blueprint.Change
	before, after map[string]string
}

func (r *rig) stage(e example) staged {
	s := staged{issue: r.addIssue()}
	s.change = change(e.action, s.issue, e.values...)
	if e.stage != nil {
		e.stage(s.issue, &s.change)
	}
	s.before = r.everything(s.issue)
	s.after = maps.Clone(s.before)
	for pair := range slices.Chunk(e.sets, 2) {
		s.after[pair[0]] = pair[1]
	}
	maps.DeleteFunc(s.after, func(_, value string) bool { return value == "" })
	return s
}

func (r *rig) wantEverything(issue int64, want map[string]string) {
	r.Helper()
	if got := r.everything(issue); !maps.Equal(got, want) {
		r.Errorf("issue %d holds\n%q, want\n%q", issue, got, want)
	}
}

func TestEachActionDoesWhatItShowsAndIsUndone(t *testing.T) {
	r := onEither(t)
	tried := []string{"create_task"}
	for _, e := range r.examples() {
		tried = append(tried, e.action)
		s := r.stage(e)
		done := r.apply(s.change)
		t.Log(e.action, "|", told(done.Items[0]))
		r.wantEverything(s.issue, s.after)
		item, lasting := done.Items[0], slices.Contains([]string{"create_subtask", "remove_comment", "remove_time_entry"}, e.action)
		if len(item.Edits) == 0 || item.Undoable == lasting || len(item.Others) > 0 && e.action != "create_subtask" {
			t.Errorf("%s (undoable: %v) tells: %s", e.action, item.Undoable, told(item))
		}
		if !lasting {
			r.undo(done)
			r.wantEverything(s.issue, s.before)
		}
	}
	for _, action := range slices.Concat(redmine.Catalog().Actions, edit.Rules.UndoOnly) {
		if !slices.Contains(tried, action.Name) {
			t.Errorf("%s has no example", action.Name)
		}
	}
}

func TestANewTaskHasAllThatWasShown(t *testing.T) {
	r := onEither(t)
	me, category := must(r.client.CurrentUser(t.Context())), r.project.Categories[0]
	item := r.apply(change("create_task", r.project.ID, "title", "Brand new", "description", "none", "tracker", "Support", "owner", me.ID,
		"start", "2027-03-01", "due", "2027-03-02", "column", "New", "category", category.ID, "priority", 3, "estimated", 4)).Items[0]
	r.wantTold(item, "Title: none → Brand new", "Tracker: none → Support", "Priority: none → High", "Due: none → 2027-03-02", "cannot delete")
	r.wantEverything(item.Made.ID.Number(), map[string]string{"title": "Brand new", "description": "none", "tracker": "Support", "owner": me.Name(), "status": "New",
		"start": "2027-03-01", "due": "2027-03-02", "category": category.Name, "priority": "High", "estimate": "4", "done": "0"})
	parent := r.addIssue()
	done := r.apply(change("create_subtask", parent, "title", "One\n\nTwo"))
	r.wantTold(done.Items[0], "lose its own dates", "also Due: 2027-03-10 → none")
	if len(done.Items) != 2 || r.everything(parent)["children"] != "OneTwo" {
		t.Errorf("a list made %d changes and %q", len(done.Items), r.everything(parent)["children"])
	}
}

func TestFaultMatrix(t *testing.T) {
	faulttest.Matrix(t, len(onStandin(t, "sean").examples())+1, func(t *testing.T) faulttest.Scene {
		r := onStandin(t, "sean")
		return faulttest.Scene{
			Home: r.home, DB: r.db, Ledger: r.ledger, Server: r.server, Trial: r.trial, ResetLog: r.server.ResetLog,
			LandLate: func() { r.server.LandLateWrites() },
			SetFaults: func(decide func(bool) faults.Fault) {
				r.server.SetFaults(func(request standin.Request) faults.Fault { return decide(request.Writes()) })
			},
			Permit: func(may bool) {
				role := map[bool]int64{true: standin.Manager, false: site.Anonymous}[may]
				r.server.Edit(func(s *site.Site) {
					s.Roles.Get(site.Anonymous).Permissions = []string{"view_issues", "view_time_entries"}
					s.Projects.Get(r.project.ID).Members[standin.Sean] = role
				})
			},
		}
	})
}

// trial stages the nth example, or after the last of them a new task.
func (r *rig) trial(n int) faulttest.Trial {
	examples := r.examples()
	if n == len(examples) {
		title := fmt.Sprint("New after ", r.addIssue())
		return faulttest.Trial{Change: change("create_task", r.project.ID, "title", title), Sent: r.counter(`"` + title + `"`), Holds: func() (made bool) {
			r.server.Edit(func(s *site.Site) { made = s.Issues.Find(func(i *site.Issue) bool { return i.Name == title }) != nil })
			return made
		}}
	}
	s := r.stage(examples[n])
	marks := []string{fmt.Sprintf("/issues/%d.", s.issue), fmt.Sprintf("/issues/%d/", s.issue), fmt.Sprintf(`"issue_id":%d,`, s.issue)}
	switch s.change.Action {
	case "remove_link", "unlink":
		marks = []string{fmt.Sprintf("/relations/%d.", r.issue(s.issue).Relations[0].ID)}
	case "remove_comment":
		marks = []string{fmt.Sprintf("/journals/%v.", s.change.Values["id"])}
	case "remove_time_entry":
		marks = []string{fmt.Sprintf("%s /time_entries/%v.", http.MethodDelete, s.change.Values["id"])}
	case "create_subtask":
		marks = []string{fmt.Sprintf(`"parent_issue_id":"%d"`, s.issue)}
	}
	return faulttest.Trial{Change: s.change, Sent: r.counter(marks...), Holds: func() bool {
		if maps.Equal(r.everything(s.issue), s.before) {
			return false
		}
		r.wantEverything(s.issue, s.after)
		return true
	}}
}

// counter counts the writes that hold one of the marks.
func (r *rig) counter(marks ...string) func() int {
	return func() int {
		return len(slices.DeleteFunc(r.server.WritesSent(), func(w standin.Request) bool {
			return !slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(w.Method+" "+w.Path+" "+string(w.Body), mark) })
		}))
	}
}
