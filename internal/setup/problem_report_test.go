package setup_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"graft/connectors/declared"
	"graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/service"
	"graft/internal/setup"
)

func TestAProblemReportNamesNoSourceAndNoClosedIssue(t *testing.T) {
	a, ctx := newTwoApps(t), t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	a.redmine.Edit(func(s *site.Site) {
		issue, err := s.Create(s.Users.Get(redmine.Sean), redmine.Website, site.Change{"subject": "Acquire Initech"}, time.Now())
		check(err)
		issue.Status = redmine.StatusClosed
	})
	options := setup.Options{Home: a.home, Accounts: setup.Accounts{"redmine": a.accounts["redmine"]}}
	g, err := setup.Open(ctx, options)
	check(err)
	defer g.Close()
	file := filepath.Join(t.TempDir(), "pay.csv")
	check(os.WriteFile(file, []byte("Name,Pay\nMilton Waddams,1\n"), 0o600))
	_, err = g.AddSource(ctx, service.NewSource{Name: "severance", Manifest: declared.Manifest{File: file}})
	check(err)
	feature, err := g.Workspace.Agent().Draft([]byte(`{"version": 1, "title": "All", "app": "redmine",
		"queries": [{"id": "q", "from": "tasks"}], "widgets": [{"id": "all", "type": "table", "query": "q"}]}`))
	check(err)
	_, err = feature.Show(ctx, service.ViewRequest{}, service.Refresh{})
	check(err)

	report, err := g.ProblemReport(ctx, options, "Milton Waddams of severance is not on Acquire Initech")
	check(err)
	if !strings.Contains(report, "[removed] of [removed] is not on [removed]\n") {
		t.Error(report)
	}
}
