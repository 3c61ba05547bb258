// Package hermes_test measures the Hermes plugin in the Desktop harness:
//
//	go test ./bench/hermes -bench . -benchtime 40x
//
// With GRAFT_TEST_HERMES set, the routes run in that Hermes instead of the tests' small server.
package hermes_test

import (
	"os"
	"slices"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/hermestest"
)

const (
	tasks    = 5000
	budgetMS = 400
)

// changeControl picks a project and gives the milliseconds until a frame with other figures has been drawn.
const changeControl = `(async (turn) => {
	const select = deep('[data-control="pick"] select');
	const figures = () => textOf(deep('[data-widget="summary"]')) + textOf(deep('[data-widget="overdue"] tbody'));
	const before = figures();
	await new Promise(done => setTimeout(done, 150 + turn * 37 %% 200));
	const start = performance.now();
	select.selectedIndex = (select.selectedIndex + 1) %% select.options.length;
	select.dispatchEvent(new Event("change", {bubbles: true}));
	while (figures() === before) await new Promise(requestAnimationFrame);
	await new Promise(done => setTimeout(done));
	return performance.now() - start;
})(%s)`

// BenchmarkControlChange times the whole path: the page's queue, the pane, the Python route, one graft
// process, and back. The page's own poll runs meanwhile, as it would for a user.
func BenchmarkControlChange(b *testing.B) {
	k := kanboardtest.Standin(b, standin.Options{Data: standin.Sample(tasks)})
	profile, serve := backend(b)
	profile.Connect(hermestest.Build(b), k.Client, nil)
	profile.Tool("graft_manage", map[string]any{"action": "add_template", "template": "release-room"})
	desktop := hermestest.OpenDesktop(b, serve())
	desktop.LogIn(k)
	desktop.Attach()
	desktop.Browser.ClickText("a", "Release room")
	desktop.Browser.Wait(`[data-widget="overdue"][data-state="ready"]`)

	var times []float64
	for b.Loop() {
		times = append(times, browsertest.Eval[float64](desktop.Browser, changeControl, len(times)))
	}
	slices.Sort(times)
	p95 := times[len(times)*95/100]
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(p95, "p95-ms")
	b.ReportMetric(times[len(times)-1], "max-ms")
	b.ReportMetric(p95/budgetMS, "p95/budget")
}

func backend(b *testing.B) (*hermestest.Profile, func() hermestest.Backend) {
	if os.Getenv(hermestest.CommandVariable) == "" {
		profile := hermestest.NewProfile(b)
		return profile, profile.Serve
	}
	hermes := hermestest.Real(b)
	hermes.Install()
	return hermes.Profile, hermes.Serve
}
