package preview_test

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/fixtures/standin"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/setup/preview"
)

func openRedmine(t *testing.T) *setup.Graft {
	t.Helper()
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Sample: &setup.Sample{App: "redmine"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = g.Close() })
	return g
}

func TestEveryTemplateRunsInRedmine(t *testing.T) {
	g := openRedmine(t)
	if _, err := preview.AddExamples(t.Context(), g.Workspace.Agent()); err != nil {
		t.Fatal(err)
	}
	for name := range g.Main().Catalog().Templates {
		feature, err := g.Feature(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		for _, place := range feature.Plan.Places() {
			showWhole(t, feature, service.ViewRequest{Place: place, Page: pageOf(place)})
		}
	}
	overview, err := g.Draft(g.Main().Catalog().Overview)
	if err != nil {
		t.Fatal(err)
	}
	showWhole(t, overview, service.ViewRequest{})
}

// showWhole fails on a widget that is not ready, and on data that could not be read.
func showWhole(t *testing.T, feature *service.Feature, request service.ViewRequest) []view.Widget {
	t.Helper()
	request.Strict = true
	result, err := feature.Show(t.Context(), request, service.Refresh{})
	if err != nil || len(result.Warnings) > 0 {
		t.Fatalf("%s: %+v, %v", feature.Spec.Title, result, err)
	}
	for _, w := range result.Widgets {
		if w.State != view.Ready {
			t.Errorf("%s: %s is in state %s: %s", feature.Spec.Title, w.ID, w.State, w.Message)
		}
	}
	return result.Widgets
}

func TestASprintCountsAnIssueThatHadNoVersionAsAdded(t *testing.T) {
	app, now := redmine.New(redmine.Options{Data: redmine.Team}), time.Now()
	app.Edit(func(data *site.Site) {
		version := data.Versions.Add(site.Version{Record: site.Record{Name: "Next"}, Project: redmine.Website, Status: "open"})
		issue := site.Issue{Project: redmine.Website, Tracker: 1, Status: 1, Priority: 2, Author: redmine.Dana, Version: version.ID}
		issue.Name, issue.Created, issue.Updated = "Planned", now.AddDate(0, 0, -30), now.Add(-time.Hour)
		data.Issues.Add(issue)
		given := site.Detail{Property: "attr", Name: "fixed_version_id", New: fmt.Sprint(version.ID)}
		issue.Name, issue.Journals = "Added", []*site.Journal{{ID: 1, User: redmine.Dana, Created: issue.Updated, Details: []site.Detail{given}}}
		data.Issues.Add(issue)
	})
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Accounts: setup.Accounts{"redmine": {URL: serve(t, app), Token: redmine.Key}}})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	sprint, err := g.Draft(g.Main().Catalog().Templates["sprint"])
	if err != nil {
		t.Fatal(err)
	}
	chosen := view.Viewer{Controls: map[string]any{"lane": "Next", "start": now.AddDate(0, 0, -7).Format(time.DateOnly)}}
	totals := showWhole(t, sprint, service.ViewRequest{Viewer: chosen})[0].Rows[0]
	if totals["committed"] != 1.0 || totals["added"] != 1.0 {
		t.Errorf("the totals are %v", totals)
	}
}

func TestAPageNamesItsProjectByIdentifier(t *testing.T) {
	page := openRedmine(t).Workspace.Page("redmine")
	data := redmine.Team(time.Now())
	for _, project := range data.Projects.All() {
		found, err := page.Identify(t.Context(), map[string]string{"project": project.Identifier, "task": "1"})
		want := view.Page{}
		if data.SeesProject(data.UserByLogin(redmine.User), project) {
			want["project"] = project.ID
		}
		if err != nil || !maps.Equal(found, want) {
			t.Errorf("%s: %v, %v", project.Identifier, found, err)
		}
	}
}

func TestTheIssueListTakesNoWidgetThatNeedsColumns(t *testing.T) {
	g := openRedmine(t)
	for _, widget := range []string{`"card_order", "query": "late"`, `"column_figure", "query": "counts", "value": "tasks"`} {
		_, err := g.Draft([]byte(`{"version": 1, "title": "T", "app": "redmine", "queries": [
			{"id": "late", "from": "open_tasks", "sort": ["due"]},
			{"id": "counts", "from": "late", "group": ["column"], "aggregate": [{"as": "tasks", "op": "count"}]}],
			"widgets": [{"id": "w", "type": ` + widget + `}]}`))
		if err == nil || !strings.Contains(err.Error(), "rows of a list") {
			t.Errorf("%s: %v", widget, err)
		}
	}
}

func TestBothAppsCopiesOfATemplateCanBeAdded(t *testing.T) {
	g, err := setup.Open(t.Context(), setup.Options{Home: t.TempDir(), Accounts: setup.Accounts{
		"kanboard": {URL: kanboardtest.New(t).URL, User: standin.User, Token: standin.Token},
		"redmine":  {URL: serve(t, redmine.New(redmine.Options{Data: redmine.Team})), User: redmine.User, Token: redmine.Key},
	}})
	if err != nil {
		t.Fatal(err)
	}
	defer g.Close()
	var added []string
	for _, name := range []string{"redmine/my-day", "my-day", "kanboard/my-day", "roadmap", "redmine/roadmap"} {
		result, err := g.Workspace.Agent().Manage(t.Context(), service.Command{Action: service.AddTemplate, ID: name})
		if err != nil {
			t.Fatal(err)
		}
		added = append(added, result.App+" "+result.Template)
	}
	if want := []string{"redmine my-day", "kanboard my-day", "kanboard my-day", "redmine roadmap", "redmine roadmap"}; !slices.Equal(added, want) {
		t.Errorf("added %q", added)
	}
}

func serve(t *testing.T, app http.Handler) string {
	server := httptest.NewServer(app)
	t.Cleanup(server.Close)
	return server.URL
}
