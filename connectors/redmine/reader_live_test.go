package redmine_test

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/connectors/redmine"
	"graft/connectors/redmine/rest"
	"graft/engine/view"
	"graft/internal/xslices"
)

// liveReader reads the real Redmine at GRAFT_TEST_REDMINE_URL, whose days must be those of UTC, with the key in GRAFT_TEST_REDMINE_TOKEN.
func liveReader(t *testing.T) *reader {
	address, key := os.Getenv("GRAFT_TEST_REDMINE_URL"), os.Getenv("GRAFT_TEST_REDMINE_TOKEN")
	if address == "" || key == "" {
		t.Skip("needs a real Redmine in GRAFT_TEST_REDMINE_URL, and a member's API key in GRAFT_TEST_REDMINE_TOKEN")
	}
	r := &reader{t: t, clock: new(atomic.Int64)}
	r.clock.Store(time.Now().Unix())
	return r.connect(redmine.Options{Account: redmine.Account{URL: address, Token: key, Zone: "UTC"}})
}

// expectFilter compares a query's ids with those that one of Redmine's own filters finds.
func (r *reader) expectFilter(from, where, path, filter string) {
	r.t.Helper()
	query, err := url.ParseQuery(filter)
	if err != nil {
		r.t.Fatal(err)
	}
	found, err := rest.List[rest.Ref](r.t.Context(), r.Client(), path+".json", path[strings.LastIndex(path, "/")+1:], query)
	if err != nil {
		r.t.Fatalf("%s: %v", filter, err)
	}
	want := xslices.Map(found, func(ref rest.Ref) string { return fmt.Sprint(ref.ID) })
	got := r.rows(fmt.Sprintf(`"from": %q, "where": %q`, from, where), "id")
	slices.Sort(got)
	slices.Sort(want)
	r.t.Logf("%d of %s where %s", len(got), from, where)
	if !slices.Equal(got, want) {
		r.t.Errorf("%s where %s gives %v, but Redmine's %s gives %v", from, where, got, filter, want)
	}
}

func TestFiguresEqualARealRedminesOwnFilters(t *testing.T) {
	r := liveReader(t)
	for _, c := range [][3]string{
		{"open_tasks", "true", ""},
		{"tasks", "true", "status_id=*"},
		{"tasks", "done", "status_id=c"},
		{"open_tasks", "project.active", "project.status=1"},
		{"open_tasks", "overdue", "due_date=<t-1"},
		{"open_tasks", "due == today", "due_date=t"},
		{"open_tasks", "due >= today && due <= add_days(today, 7)", "due_date=><t%2B7"},
		{"open_tasks", "started == null", "start_date=!*"},
		{"open_tasks", "owner == null", "assigned_to_id=!*"},
		{"tasks", "creator == me", "status_id=*&author_id=me"},
		{"tasks", "private", "status_id=*&is_private=1"},
		{"tasks", "progress >= 0.5", "status_id=*&done_ratio=>=50"},
		{"tasks", "estimated >= 5", "status_id=*&estimated_hours=>=5"},
		{"tasks", "spent >= 2", "status_id=*&spent_time=>=2"},
		{"tasks", "closed >= add_days(today, -30)", "status_id=c&closed_on=>t-30"},
		{"tasks", "modified >= add_days(today, -7)", "status_id=*&updated_on=>t-7"},
		{"tasks", "version == null", "status_id=*&fixed_version_id=!*"},
		{"tasks", "version.status == 'closed'", "status_id=*&fixed_version.status=closed"},
		{"subtasks", "true", "status_id=*&parent_id=*"},
		{"tasks", "subtask_count > 0", "status_id=*&child_id=*"},
	} {
		if c[1] != "private" || r.rows(`"from": "projects", "where": "role == 'Manager'"`, "id") != nil { // others lack that filter
			r.expectFilter(c[0], c[1], "issues", c[2])
		}
	}
	for entity, fieldAndFilter := range map[string][2]string{"columns": {"column", "status_id"}, "trackers": {"tracker", "tracker_id"}, "users": {"owner", "assigned_to_id"}} {
		for _, id := range r.rows(fmt.Sprintf(`"from": %q`, entity), "id") {
			filter := url.Values{"status_id": {"*"}}
			filter.Set(fieldAndFilter[1], id)
			r.expectFilter("tasks", fieldAndFilter[0]+".id == "+id, "issues", filter.Encode())
		}
	}
	// Redmine's filters of relations count those to hidden issues too, so its lists are the measure.
	issues, err := rest.List[rest.Issue](t.Context(), r.Client(), "issues.json", "issues", url.Values{"status_id": {"*"}, "sort": {"id"}, "include": {"relations"}})
	if err != nil {
		t.Fatal(err)
	}
	links := xslices.Map(issues, func(issue rest.Issue) string { return fmt.Sprint(issue.ID, "|", len(issue.Relations)) })
	r.expect(strings.Join(links, "; "), `"from": "tasks", "sort": ["id"]`, "id", "link_count")
	r.expectFilter("time_entries", "true", "time_entries", "")
	r.expectFilter("time_entries", "user == me && at >= add_days(today, -30)", "time_entries", "user_id=me&spent_on=>t-30")

	directory, err := r.Directory(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, project := range directory.Projects {
		r.page = view.Page{"project": project.ID}
		r.expectFilter("open_tasks", "true", "projects/"+project.Identifier+"/issues", "")
		r.expectFilter("time_entries", "true", "projects/"+project.Identifier+"/time_entries", "")
	}
}

func TestARealRedminesJournalsAreItsHistory(t *testing.T) {
	r := liveReader(t)
	var moves, notes int
	for _, id := range r.rows(`"from": "tasks"`, "id") {
		var answer struct{ Issue rest.Issue }
		if err := r.Client().Get(t.Context(), "issues/"+id+".json", url.Values{"include": {"journals"}}, &answer); err != nil {
			t.Fatal(err)
		}
		for _, journal := range answer.Issue.Journals {
			moves += len(xslices.Filter(journal.Details, func(d rest.Detail) bool { return d.Name == "status_id" }))
			notes += min(len(journal.Notes), 1)
		}
	}
	const count = `"aggregate": [{"as": "n", "op": "count"}]`
	r.expect(fmt.Sprint(moves), `"from": "events", "where": "field == 'column' && exact && by != null", `+count, "n")
	if got := r.rows(`"from": "events", "where": "kind == 'commented'", `+count, "n"); got[0] != fmt.Sprint(notes) {
		t.Errorf("history has %s notes, and Redmine %d", got[0], notes)
	}
	r.expect(fmt.Sprint(notes), `"from": "comments", `+count, "n")
	r.expect("", `"from": "tasks", "where": "was(column, now) != column || was(due, now) != due || was(closed, now) != closed"`, "id")
}
