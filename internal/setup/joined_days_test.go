package setup_test

import (
	"fmt"
	"testing"
	"time"

	"graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/service"
	"graft/internal/setup"
)

func TestADueDateIsTheSameDayInAnAppOfAnotherZone(t *testing.T) {
	a, ctx := newTwoApps(t), t.Context()
	a.redmine.Edit(func(s *site.Site) {
		if _, err := s.Create(s.Users.Get(redmine.Dana), redmine.Website, site.Change{"subject": "Ship", "due_date": "2099-03-10"}, time.Now()); err != nil {
			t.Fatal(err)
		}
	})
	account := a.accounts["redmine"]
	account.Zone = "Pacific/Auckland"
	a.accounts["redmine"] = account
	g, err := setup.Open(ctx, setup.Options{Home: a.home, Accounts: a.accounts})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	feature, err := g.Workspace.Agent().Draft([]byte(`{"version": 1, "title": "Days", "app": "kanboard", "uses": ["redmine"],
		"queries": [{"id": "q", "from": "redmine.open_tasks", "compute": [{"as": "due_on", "expr": "day(due)"}, {"as": "last", "expr": "day(deadline)"}]}],
		"widgets": [{"id": "all", "type": "table", "query": "q", "columns": [{"field": "due_on"}, {"field": "last"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	result, err := feature.Show(ctx, service.ViewRequest{}, service.Refresh{})
	if err != nil {
		t.Fatal(err)
	}
	if row := result.Widgets[0].Rows[0]; fmt.Sprint(row["due_on"], " ", row["last"]) != "2099-03-10 2099-03-10" {
		t.Errorf("the row is %v", row)
	}
}
