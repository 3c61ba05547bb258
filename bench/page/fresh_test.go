package page

import (
	"slices"
	"strings"
	"testing"
	"time"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

const watched = `{"version": 1, "title": "Watched", "app": "kanboard", "places": ["project_tab"], "scope": "all",
  "queries": [{"id": "rows", "from": "open_tasks", "where": "title.startsWith('Watched')",
    "compute": [{"as": "line", "expr": "'[' + title + ' ' + text(score) + ' ' + text(comment_count) + ' ' + text(tags) + ']'"}]}],
  "widgets": [{"id": "all", "type": "table", "query": "rows", "columns": [{"field": "line"}]}]}`

// BenchmarkFreshness times, on a real Kanboard and the real clock, how long an edit takes to show in a view of all projects
// that is open in one of them. Each edit follows at once on the read that showed the one before, which is the worst moment.
// The targets are 10 s for a field; for a tag, a comment or a deletion, 60 s in that project and 360 s elsewhere at 30 projects.
func BenchmarkFreshness(b *testing.B) {
	app := kanboardtest.Real(b)
	here, elsewhere := app.NewProject(), app.NewProject()
	near, far := here.AddTask("Watched near", nil), elsewhere.AddTask("Watched far", nil)
	fixture := pagetest.New(b, app)
	id, site, browser := fixture.Save(watched), fixture.Serve(), browsertest.Open(b)
	site.LogIn(browser, app.User)
	browser.Go(page.Link(site.Board(here.ID), id))

	secondsUntil := func(text string, shown bool) float64 {
		const patience = 15 * time.Minute
		start := time.Now()
		for strings.Contains(strings.Join(browser.Texts("[data-widget=all] td"), ""), text) != shown {
			if time.Sleep(100 * time.Millisecond); time.Since(start) > patience {
				b.Fatalf("%q is not yet as the edit left it", text)
			}
		}
		return time.Since(start).Seconds()
	}
	secondsUntil("[Watched far 0 0 ]", true)

	var fields []float64
	for _, score := range []string{"1", "2", "3", "4", "5", "6", "0"} {
		app.Call("updateTask", kanboardtest.Params{"id": near, "score": score})
		fields = append(fields, secondsUntil("[Watched near "+score+" 0 ]", true))
	}
	b.ReportMetric(slices.Max(fields), "field-s")

	for _, place := range []struct {
		name, title   string
		project, task int64
	}{{"focus", "[Watched near", here.ID, near}, {"elsewhere", "[Watched far", elsewhere.ID, far}} {
		app.Call("setTaskTags", kanboardtest.Params{"project_id": place.project, "task_id": place.task, "tags": []string{"new"}})
		b.ReportMetric(secondsUntil(place.title+" 0 0 new]", true), place.name+"-tag-s")
		app.Call("createComment", kanboardtest.Params{"task_id": place.task, "user_id": sample.Dana, "content": "Seen?"})
		b.ReportMetric(secondsUntil(place.title+" 0 1 new]", true), place.name+"-comment-s")
		app.Call("removeTask", kanboardtest.Params{"task_id": place.task})
		b.ReportMetric(secondsUntil(place.title, false), place.name+"-deletion-s")
	}
	b.ReportMetric(0, "ns/op")
}
