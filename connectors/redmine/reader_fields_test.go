package redmine_test

import (
	"strings"
	"testing"
	"time"

	"graft/connectors"
	"graft/connectors/redmine"
	"graft/engine/view"
	standin "graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/export"
)

func TestAnIssueHasKanboardsFields(t *testing.T) {
	r := newReader(t, standin.Team)
	parent := r.create(standin.Website, site.Change{"subject": "Parent"})
	r.create(standin.Website, site.Change{
		"subject": "<b>Child</b>", "assigned_to_id": "2", "start_date": "2027-03-01", "due_date": "2027-03-09", "priority_id": "3", "estimated_hours": "2.5",
		"done_ratio": "30", "fixed_version_id": "2", "category_id": "1", "parent_issue_id": "1", "cf_1": "8", "cf_3": "Web" + site.Separator + "iOS",
	})
	r.create(standin.Billing, site.Change{"subject": "Due today", "due_date": "2027-03-10"})
	r.create(standin.Billing, site.Change{"subject": "Reopened", "due_date": "2027-03-01"})
	r.update(4, site.Change{"status_id": "5"})
	r.expect("4|2027-03-10T12:01:00+01:00|2027-03-10T12:01:00+01:00", `"from": "tasks", "where": "done && !open && !overdue"`, "id", "closed", "finished")
	r.update(4, site.Change{"status_id": "2"})

	r.expect("<b>Child</b>|Dana Whitfield|Seán O'Brien|New|Bug|1.1|1.1|Design|3|High|8|0.3|2.5|Parent|https://redmine.example.org/tracker/issues/2",
		`"from": "open_tasks", "where": "owner == me"`,
		"title", "owner", "creator", "stage", "tracker", "version", "swimlane", "category", "priority", "priority_name", "score", "progress", "estimated", "parent", "url")
	r.expect("Web, iOS|-", `"from": "subtasks", "compute": [{"as": "a", "expr": "custom['Platforms']"}, {"as": "b", "expr": "custom['Customer']"}]`, "a", "b")
	r.expect("1|0", `"from": "tasks", "where": "id == 1"`, "subtask_count", "subtasks_done")
	r.expect("2027-03-09T00:00:00+01:00|2027-03-09T23:59:59+01:00", `"from": "tasks", "where": "id == 2"`, "due", "deadline")
	r.expect("1; 2; 4", `"from": "open_tasks", "where": "overdue", "sort": ["id"]`, "id")
	r.expect("-|-|2027-03-10T12:02:00+01:00", `"from": "tasks", "where": "id == 4"`, "closed", "finished", "moved")

	r.page = view.Page{"project": standin.Website, "task": parent}
	r.expect("Parent", `"from": "tasks", "where": "self == page.task"`, "title")
}

func TestADayBeginsInTheAccountsZone(t *testing.T) {
	r := newReader(t, standin.Team)
	r.create(standin.Website, site.Change{"subject": "Due today in Berlin", "due_date": "2027-03-10"})
	r.create(standin.Website, site.Change{"subject": "No midnight in Santiago", "due_date": "2027-09-05"})
	in := func(zone string) *reader { return r.reopened(func(o *redmine.Options) { o.Account.Zone = zone }) }
	r.expect("", `"from": "tasks", "where": "overdue"`, "id")
	in("Pacific/Kiritimati").expect("1", `"from": "tasks", "where": "overdue"`, "id")
	in("America/Santiago").expect("2027-03-10; 2027-09-05", `"from": "tasks", "compute": [{"as": "day", "expr": "day(due)"}]`, "day")
}

func TestRelationsAreLinksFromBothEnds(t *testing.T) {
	r := newReader(t, plainIssues(12))
	relate := func(from, to int64, kind string) {
		r.server.Edit(func(s *site.Site) { s.Relations.Add(site.Relation{From: from, To: to, Type: kind, Delay: 2}) })
	}
	hidden := r.create(standin.Hidden, site.Change{"subject": "Secret"})
	relate(1, 2, "blocks")
	relate(4, 3, "blocks") // 4 is closed
	relate(hidden, 7, "blocks")
	relate(8, 9, "precedes")
	r.expect("2", `"from": "open_tasks", "where": "blocked"`, "id")
	r.expect("Issue 1|blocks|Issue 2|-; Issue 2|is blocked by|Issue 1|-; Issue 8|precedes|Issue 9|2; Issue 9|follows|Issue 8|2",
		`"from": "links", "where": "task.open && open", "sort": ["id"]`, "task", "label", "other", "delay")

	// Neither adding nor removing a relation moves an issue's time of update.
	r.server.Edit(func(s *site.Site) { s.Relations.Remove(1) })
	relate(2, 9, "blocks")
	r.wait(time.Minute)
	r.expect("9|2", `"from": "open_tasks", "where": "blocked", "compute": [{"as": "n", "expr": "size(depends_on)"}]`, "id", "n")
}

func TestAProjectsPageCoversItsSubprojectsAsRedmineIsSet(t *testing.T) {
	r := newReader(t, plainIssues(3))
	r.page = view.Page{"project": standin.Website}
	r.expect("Website; Mobile app", `"from": "tasks"`, "project")
	r.forOthers = true
	r.expect("Website", `"from": "tasks"`, "project")
	r.forOthers = false
	r.server.Edit(func(s *site.Site) { s.SubprojectsApart = true })
	r.wait(time.Minute)
	r.expect("Website", `"from": "tasks"`, "project")
}

func TestProjectsVersionsAndPeople(t *testing.T) {
	r := newReader(t, plainIssues(3))
	r.server.Edit(func(s *site.Site) {
		s.Projects.Get(standin.Billing).Status = 5
		s.Users.Get(standin.Alex).Locked = true
	})
	r.expect("Website|-|Developer; Mobile app|Website|Developer", `"from": "projects", "where": "active && editable", "sort": ["id"]`, "name", "parent", "role")
	r.expect("Billing", `"from": "open_tasks", "where": "!project.active"`, "project")
	r.expect("dana; zoe; li; sean", `"from": "users", "where": "assignable", "sort": ["id"]`, "username")
	r.page = view.Page{"project": standin.Mobile}
	r.expect("1.0|closed; 1.1|open; 2.0|open", `"from": "versions", "sort": ["due"]`, "name", "status")

	for project, want := range map[int64]connectors.Role{standin.Website: connectors.Editor, standin.Hidden: connectors.NoRole} {
		if role, err := r.App().Access.Role(t.Context(), project); role != want || err != nil {
			t.Errorf("the role in project %d is %v (%v), not %v", project, role, err, want)
		}
	}
}

func TestTheOwnerCanCountAnOpenStatusAsDone(t *testing.T) {
	r := newReader(t, standin.Team)
	id := r.create(standin.Website, site.Change{"subject": "Late", "due_date": "2027-03-01"})
	r.update(id, site.Change{"status_id": "3"})
	r.expect("1", `"from": "tasks", "where": "overdue"`, "id")
	if err := r.ChooseDone(t.Context(), 0, []string{"Shipped"}); err == nil || !strings.Contains(err.Error(), `"Shipped"`) {
		t.Errorf("an unknown status gave %v", err)
	}
	if err := r.ChooseDone(t.Context(), 0, []string{"Resolved"}); err != nil {
		t.Fatal(err)
	}
	r.expect("2027-03-10T12:01:00+01:00", `"from": "open_tasks", "where": "done && !overdue"`, "finished")
	r.update(id, site.Change{"status_id": "5"})
	r.expect("2027-03-10T12:01:00+01:00|2027-03-10T12:02:00+01:00", `"from": "tasks"`, "finished", "closed")
}

func TestEveryTemplateShowsWithoutGapsOrDoubts(t *testing.T) {
	r := newReader(t, standin.Sample(40))
	for name, document := range r.Catalog().Templates {
		plan := r.compile(document)
		r.page = view.Page{"project": standin.Website}
		if plan.Places()[0] == "task_page" {
			r.page["task"] = 2
		}
		out := r.show(plan, connectors.Recent)
		for _, w := range out.View.Widgets {
			if doubts := export.Unknown(w); len(doubts)+len(out.View.Gaps) > 0 {
				t.Errorf("%s, %s: %v %v", name, w.ID, doubts, out.View.Gaps)
			}
		}
	}
}
