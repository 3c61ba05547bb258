package redmine_test

import (
	"testing"
	"time"

	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
)

func TestPointsInAKeyValueListAreTheNamesOfItsItems(t *testing.T) {
	for _, mayEdit := range []bool{true, false} {
		r := newReader(t, standin.Team)
		r.server.Edit(func(s *site.Site) {
			points := s.CustomFields.Get(standin.Points)
			points.Format, points.Possible = "enumeration", []string{"?", "3", "8", "13"}
			if !mayEdit {
				s.Projects.Get(standin.Website).Members[standin.Dana] = standin.Reporter
			}
		})
		r.create(standin.Website, site.Change{"subject": "Not sized", "cf_1": "1"})
		sized := r.create(standin.Website, site.Change{"subject": "Sized", "cf_1": "2"})
		r.expect("0; 3", `"from": "open_tasks", "sort": ["id"]`, "score")
		r.update(sized, site.Change{"cf_1": "4"})
		r.expect("0; 13", `"from": "open_tasks", "sort": ["id"]`, "score")
		r.expect("3", `"from": "tasks", "where": "id == 2", "compute": [{"as": "first", "expr": "was(score, created)"}]`, "first")
	}
}

func TestLoggedMinutesAddUpAsInRedmine(t *testing.T) {
	r := newReader(t, plainIssues(2))
	log := func(issue int64, hours float64, times int) {
		r.server.Edit(func(s *site.Site) {
			for range times {
				s.TimeEntries.Add(site.TimeEntry{Project: s.Issues.Get(issue).Project, Issue: issue, User: standin.Dana, Activity: 1, Hours: hours, SpentOn: "2027-03-10",
					Created: readerStart, Updated: readerStart})
			}
		})
	}
	const totals = `"from": "time_entries", "group": ["task_id"], "aggregate": [{"as": "total", "op": "sum", "field": "hours"}], "sort": ["task_id"]`
	log(1, 1.0/6, 6)
	r.expect("1", totals, "total")
	log(2, 0.17, 6)
	r.wait(2 * time.Minute)
	r.expect("1; 1.02", totals, "total")
}
