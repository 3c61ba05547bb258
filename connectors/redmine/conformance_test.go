package redmine_test

import (
	"slices"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/connectors/redmine"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/testkit/conformance"
)

func TestConformance(t *testing.T) {
	for _, action := range redmine.Catalog().Actions {
		if !slices.ContainsFunc(everyAction(), func(c blueprint.Change) bool { return c.Action == action.Name }) {
			t.Errorf("add %s to everyAction, so that its draft is checked", action.Name)
		}
	}
	conformance.Run(t, func(t testing.TB, now func() time.Time) conformance.Subject {
		server := standin.New(standin.Options{Now: now, Data: relatedIssues})
		return conformance.Subject{
			Server: server, Secrets: []string{standin.Key},
			Open: func(env connectors.Environment, address string) connectors.App {
				account := redmine.Account{URL: address, Token: standin.Key, Zone: "America/Los_Angeles"}
				connector, err := redmine.Open(redmine.Options{Account: account, DB: env.DB, CacheDir: env.CacheDir, LockDir: env.LockDir, Now: now})
				if err != nil {
					t.Fatal(err)
				}
				return connector.App()
			},
			Change: func() {
				server.Edit(func(s *site.Site) {
					if err := s.Update(s.Users.Get(standin.Sean), s.Issues.Get(2), site.Change{"subject": now().String()}, now()); err != nil {
						t.Error(err)
					}
				})
			},
			Writes: func() int { return len(server.WritesSent()) }, Changes: everyAction(),
			Unforeseen: []string{"tasks.url", "comments.url"}, // those of new records hold their ids
		}
	})
}

// relatedIssues has 2 and 3 below 1, and 1 below 7. 4 follows 2, 5 follows 4, and 6 duplicates 3.
func relatedIssues(now time.Time) *site.Site {
	s, earlier := standin.Team(now), now.AddDate(0, 0, -7)
	sean := s.Users.Get(standin.Sean)
	for _, parent := range []string{"", "1", "1", "", "", "", "", ""} {
		_, _ = s.Create(sean, standin.Website, site.Change{"subject": "Issue", "parent_issue_id": parent, "start_date": "2027-03-01", "due_date": "2027-03-04", "cf_1": "3"}, earlier)
	}
	_ = s.Update(sean, s.Issues.Get(1), site.Change{"parent_issue_id": "7", "notes": "Ask @dana"}, earlier)
	for _, relation := range []site.Relation{{From: 2, To: 4, Type: "precedes", Delay: 1}, {From: 4, To: 5, Type: "precedes"}, {From: 6, To: 3, Type: "duplicates"}} {
		_, _ = s.Relate(sean, relation, earlier)
	}
	s.TimeEntries.Add(site.TimeEntry{Project: standin.Website, Issue: 2, User: standin.Sean, Activity: 1, Hours: 2, SpentOn: "2027-03-02", Created: earlier, Updated: earlier})
	return s
}

func everyAction() (changes []blueprint.Change) {
	add := func(action string, record int64, pairs ...any) {
		values := map[string]any{}
		for pair := range slices.Chunk(pairs, 2) {
			values[pair[0].(string)] = pair[1]
		}
		changes = append(changes, blueprint.Change{Action: action, Record: blueprint.NumberID(record), Values: values})
	}
	add("set_title", 2, "title", "Renamed")
	add("reassign", 2, "owner", "zoe")
	add("set_description", 2, "description", "One\nTwo")
	add("set_priority", 2, "priority", 4)
	add("set_version", 2, "version", "1.1")
	add("move_swimlane", 2, "swimlane", nil)
	add("set_tracker", 2, "tracker", "Feature")
	add("set_category", 2, "category", 2)
	add("set_progress", 2, "progress", 0.7)
	add("set_estimated", 3, "hours", 3)
	add("set_estimated", 2, "hours", 9)
	add("set_score", 2, "score", 5)
	add("set_custom", 2, "name", "Customer", "value", "Contoso")
	add("set_custom", 3, "name", "points", "value", nil)
	add("set_due", 2, "date", "2027-03-12")
	add("shift_due", 2, "days", 1)
	add("shift_start", 3, "days", -3)
	add("shift_dates", 2, "days", -9)
	add("clear_due", 2)
	add("set_start", 2, "date", "2027-04-02")
	add("clear_start", 3)
	add("set_dates", 3, "start", "2027-05-01", "due", "2027-05-20")
	add("move_column", 2, "column", standin.StatusInProgress)
	add("close", 3)
	add("move_stage", 2, "stage", "closed")
	add("reopen", 3)
	add("comment", 2, "text", "Thanks, @alex.")
	add("log_time", 2, "hours", 1.25, "activity", "Design")
	add("add_link", 8, "label", "follows", "other", 5, "delay", 3)
	add("add_link", 8, "label", "relates to", "other", 6)
	add("remove_link", 3)
	add("set_parent", 3, "parent", 8)
	add("create_subtask", 4, "title", "A step", "owner", "dana", "estimated", 2)
	add("create_task", standin.Billing, "title", "Brand new", "due", "2027-06-01", "version", "2.0")
	return changes
}
