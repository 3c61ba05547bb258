package redmine_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/redmine"
	"graft/engine/view"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/store"
)

// withPast has one issue that was worked on before Graft first read it, from 12:00 in Berlin on, an edit a minute.
func withPast(t *testing.T) *reader {
	r := newReader(t, standin.Team)
	r.create(standin.Website, site.Change{"subject": "Draft", "due_date": "2027-03-20", "cf_1": "3", "fixed_version_id": "2"})
	r.update(1, site.Change{"status_id": "2", "assigned_to_id": "2", "subject": "Launch"})
	r.update(1, site.Change{"due_date": "2027-03-27", "cf_1": "5", "fixed_version_id": "3", "notes": "Words of a note"})
	r.update(1, site.Change{"status_id": "1", "description": "Words of a description"})
	r.update(1, site.Change{"status_id": "5"})
	r.wait(time.Hour)
	return r
}

func (r *reader) storedHistory() (all []byte) {
	if err := r.db.QueryRow("SELECT coalesce(group_concat(data), '') FROM history_tasks").Scan(&all); err != nil {
		r.t.Fatal(err)
	}
	return all
}

func TestJournalsFillTheHistory(t *testing.T) {
	r := withPast(t)
	r.expect("created|-|-|-; changed|column|New|In Progress; changed|owner|-|Dana Whitfield; changed|title|Draft|Launch; "+
		"changed|due|2027-03-20|2027-03-27; changed|score|3|5; changed|version|1.1|2.0; commented|-|-|-; "+
		"changed|column|In Progress|New; changed|description|-|-; changed|column|New|Closed; closed|open|true|false",
		`"from": "events", "where": "exact && by.name == \"Seán O'Brien\"", "sort": ["at", "kind", "field"]`, "kind", "field", "before", "after")
	r.expect("New|1.1|1; In Progress|2.0|2; New|2.0|1; Closed|2.0|0",
		`"from": "stays", "where": "exact && swimlane == version", "compute": [{"as": "minutes", "expr": "round(hours * 60)"}]`, "stage", "version", "minutes")
	r.expect("2027-03-10T12:01:00+01:00|1|1", `"from": "tasks"`, "began", "times_back", "times_slipped")
	r.expect("Launch|In Progress|3|2027-03-20T00:00:00+01:00", `"from": "tasks", "at": "add_hours(now, -62.5 / 60)", "where": "!done && '1.1' in tags"`, "title", "stage", "score", "due")
	r.expect("Draft", `"from": "tasks", "compute": [{"as": "first", "expr": "was(title, created)"}]`, "first")
	if stored := r.storedHistory(); !bytes.Contains(stored, []byte("Draft")) || bytes.Contains(stored, []byte("Words of")) {
		t.Errorf("history holds %q", stored)
	}
}

func TestWasEqualsWhatAnIssueHeld(t *testing.T) {
	r := newReader(t, standin.Team)
	dice := rand.New(rand.NewPCG(4, 2))
	for range 4 {
		r.create(standin.Website, site.Change{"subject": "New"})
	}
	const fields = "title project stage owner due score priority progress estimated open"
	held := map[int64]string{}
	for step := range 30 {
		r.update(1+dice.Int64N(4), []site.Change{
			{"subject": fmt.Sprint("Title ", step)}, {"status_id": fmt.Sprint(1 + dice.IntN(6))}, {"assigned_to_id": []string{"", "2", "3"}[dice.IntN(3)]},
			{"due_date": []string{"", "2027-04-01", "2027-05-01"}[dice.IntN(3)], "cf_1": fmt.Sprint(step)}, {"project_id": fmt.Sprint(1 + dice.IntN(3))},
			{"priority_id": fmt.Sprint(1 + dice.IntN(5)), "done_ratio": "50", "estimated_hours": fmt.Sprint(step, ".5")},
		}[dice.IntN(6)])
		held[r.now().Unix()] = strings.Join(r.rows(`"from": "tasks", "sort": ["id"]`, strings.Fields(fields)...), "; ")
		if step%7 == 3 {
			r.rows(`"from": "events"`, "id")
		}
	}
	r.wait(time.Minute)
	for at, want := range held {
		r.expect(want, fmt.Sprintf(`"from": "tasks", "at": "add_hours(now, %d / 3600)", "sort": ["id"]`, at+20-r.now().Unix()), strings.Fields(fields)...)
	}
}

func TestADeletedIssueKeepsItsPastAndAHiddenOneLosesIt(t *testing.T) {
	r := withPast(t)
	hidden := r.create(standin.Website, site.Change{"subject": "Soon secret"})
	r.expect("Launch; Soon secret", `"from": "events", "where": "kind == 'created'"`, "title")
	r.delete(1)
	r.update(hidden, site.Change{"is_private": "1"})
	r.rows(`"from": "tasks"`, "id") // another view finds it out
	need := r.need(r.table(`"from": "events"`, "title"))
	if titles := fmt.Sprint(r.read(need).Snapshot.Tables["events"].Columns["title"]); strings.Contains(titles, "secret") || bytes.Contains(r.storedHistory(), []byte("secret")) {
		t.Errorf("the hidden issue is still in history: %s", titles)
	}
	if err := os.RemoveAll(r.options.CacheDir); err != nil {
		t.Fatal(err)
	}
	r = r.reopened(func(*redmine.Options) {})
	r.expect("Launch|created|-; Launch|deleted|-", `"from": "events", "where": "kind in ['created', 'deleted']"`, "title", "kind", "task")
	r.expect("Launch", `"from": "tasks", "at": "add_hours(now, -0.5)"`, "title")
}

func TestAChangeWithNoJournalIsNoticedOnce(t *testing.T) {
	r := newReader(t, standin.Team)
	r.create(standin.Website, site.Change{"subject": "Parent"})
	child := r.create(standin.Website, site.Change{"subject": "Child", "parent_issue_id": "1", "due_date": "2027-03-20"})
	r.wait(time.Hour)
	r.rows(`"from": "events"`, "id")
	r.update(child, site.Change{"due_date": "2027-03-25"})
	const slips = `"from": "events", "where": "slipped", "sort": ["task_id"]`
	r.expect("Parent|false|-; Child|true|Seán O'Brien", slips, "title", "exact", "by")
	r.update(1, site.Change{"notes": "Later"})
	r.expect("Parent|2027-03-10T13:01:00+01:00; Child|2027-03-10T13:01:00+01:00", slips, "title", "at")

	moved := r.reopened(func(o *redmine.Options) { o.Account.Zone = "Asia/Tokyo" })
	moved.expect("Child|2027-03-25", `"from": "events", "where": "field == 'due'"`, "title", "after")
}

func TestANoteThatIsMadePrivateLeavesTheHistory(t *testing.T) {
	r := withPast(t)
	r.page = view.Page{"project": standin.Website, "task": 1}
	r.expect("Words of a note", `"from": "comments"`, "text")
	r.expect("Launch", `"from": "events", "where": "kind == 'commented'"`, "title")
	r.server.Edit(func(s *site.Site) { s.Issues.Get(1).Journals[1].Private = true })
	r.wait(time.Minute)
	r.expect("", `"from": "comments"`, "text")
	r.expect("", `"from": "events", "where": "kind == 'commented'"`, "title")
}

func TestWhatIsForgottenOrUnrecordedDoesNotComeBackFromTheJournals(t *testing.T) {
	r := withPast(t)
	history := r.App().History
	moves := func(want string) {
		t.Helper()
		if rows, doubts := r.rowsAndDoubts(`"from": "events", "where": "field == 'column'"`, "after"); strings.Join(rows, "; ") != want || len(doubts) == 0 {
			t.Errorf("got %v with the doubts %v, want %s", rows, doubts, want)
		}
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(history.Refresh(t.Context(), connectors.Need{}, connectors.Recent))
	if status, err := history.Status(t.Context()); err != nil || status.Tasks != 1 || status.Events != 12 || !status.Recording {
		t.Errorf("%+v, %v", status, err)
	}
	_, err := history.Forget(t.Context(), connectors.Forgetting{Before: readerStart.Add(150 * time.Second)})
	must(err)
	r.update(1, site.Change{"status_id": "4"})
	moves("New; Closed; Feedback")

	r.wait(time.Minute)
	must(history.SetRecording(t.Context(), false))
	r.update(1, site.Change{"status_id": "3"})
	r.wait(time.Hour)
	must(history.SetRecording(t.Context(), true))
	r.update(1, site.Change{"status_id": "2"})
	moves("New; Closed; Feedback; In Progress")

	_, err = history.Forget(t.Context(), connectors.Forgetting{})
	must(err)
	r.update(1, site.Change{"status_id": "5"})
	moves("Closed")
	if bytes.Contains(r.storedHistory(), []byte("Draft")) {
		t.Error("a forgotten title is stored again")
	}
}

func TestAMembersHistoryIsTheirOwnAndLeavesWithThem(t *testing.T) {
	r := withPast(t)
	member := func(login string) *reader {
		return r.reopened(func(o *redmine.Options) { o.Member, o.Account.Token = login, standin.KeyOf(login) })
	}
	dana, sean := member("dana"), member("sean")
	r.create(standin.Hidden, site.Change{"subject": "Only Sean's"})
	if sent := r.requestsOf(func() { _ = dana.App().History.Refresh(t.Context(), connectors.Need{}, connectors.Recent) }); len(sent) > 0 {
		t.Errorf("a member who has opened no history costs %v", sent)
	}
	sean.expect("Launch; Only Sean's", `"from": "events", "where": "kind == 'created'"`, "title")
	dana.expect("Launch", `"from": "events", "where": "kind == 'created'"`, "title")
	if _, err := dana.App().History.Forget(t.Context(), connectors.Forgetting{}); err != nil || !bytes.Contains(r.storedHistory(), []byte("Only Sean's")) {
		t.Errorf("one member forgot another's history (%v)", err)
	}
	if err := store.EraseMember(t.Context(), r.db, "sean", r.now()); err != nil || bytes.Contains(r.storedHistory(), []byte("Only Sean's")) {
		t.Errorf("a member's history outlives them (%v)", err)
	}
}
