package page

import (
	"slices"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

const (
	tasks  = 50_000
	rounds = 21
)

const everyTask = `{"version": 1, "title": "Every task", "app": "kanboard",
  "controls": [{"id": "pick", "type": "select", "label": "Project", "from": "tasks", "field": "project"}],
  "queries": [
    {"id": "scope", "from": "tasks", "where": "selected(controls.pick, project)"},
    {"id": "totals", "from": "scope", "aggregate": [{"as": "tasks", "op": "count"}, {"as": "late", "op": "count", "where": "overdue"}]},
    {"id": "by_owner", "from": "scope", "where": "overdue", "group": ["owner"], "aggregate": [{"as": "tasks", "op": "count"}], "sort": ["-tasks"], "limit": 12}],
  "widgets": [
    {"id": "summary", "type": "metrics", "query": "totals", "cards": [{"field": "tasks"}, {"field": "late"}]},
    {"id": "owners", "type": "bar", "query": "by_owner", "x": "owner", "y": ["tasks"]},
    {"id": "all", "type": "table", "query": "scope", "actions": [{"type": "reassign"}, {"type": "set_due"}],
     "columns": [{"field": "title"}, {"field": "project"}, {"field": "owner"}, {"field": "due"}]}]}`

// untilPainted gives the time from an input to the end of the frame that shows the table's new rows.
const untilPainted = `window.untilPainted = (input, act) => new Promise((done) => {
	const table = deep("[data-widget=all]"), rows = () => table.querySelector("tbody")?.textContent, before = rows();
	const changes = new MutationObserver(() => {
		if (rows() === before) return;
		changes.disconnect();
		requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
	});
	changes.observe(table, {subtree: true, childList: true, characterData: true});
	const start = performance.now();
	act(input);
});
window.choose = (input, change) => {
	Object.assign(input, change);
	for (const type of ["input", "change"]) input.dispatchEvent(new Event(type, {bubbles: true}));
}`

// BenchmarkPaint has the target of 100 ms. Each action leaves the table with all its rows for the next.
func BenchmarkPaint(b *testing.B) {
	fixture := pagetest.New(b, kanboardtest.Standin(b, standin.Options{Data: standin.Sample(tasks)}))
	id := fixture.Save(everyTask)
	fixture.Refresh(id)
	site, browser := fixture.Serve(), browsertest.Open(b)
	site.LogIn(browser, standin.User)
	browser.Go(site.Feature(id))
	browser.Wait("[data-widget=all] tbody a")
	browser.Exec(untilPainted)

	for _, action := range []struct{ name, input, act string }{
		{"control", `deep("[data-control=pick] select")`, `choose(input, {selectedIndex: (round + 1) %% rounds})`},
		{"search", `deep("[data-widget=all] input[type=search]")`, `choose(input, {value: round + 1 === rounds ? "" : ["fix", "test", "design", "review"][round %% 4]})`},
		{"sort", `deepAll("[data-widget=all] th button").filter(textOf)[round %% 4]`, `input.click()`},
	} {
		var times []float64
		for round := range rounds {
			script := `((round, rounds) => untilPainted(` + action.input + `, (input) => ` + action.act + `))(%s, %s)`
			times = append(times, browsertest.Eval[float64](browser, script, round, rounds))
		}
		report(b, action.name, times)
	}
	b.ReportMetric(0, "ns/op")
}

func report(b *testing.B, name string, times []float64) {
	b.ReportMetric(median(times), name+"-median-ms")
	b.ReportMetric(slices.Max(times), name+"-worst-ms")
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
