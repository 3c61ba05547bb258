package page

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/page"
	script "github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp/kb"

	"graft/fixtures/kanboardtest"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

const badges = `{"version": 1, "title": "Badges", "app": "kanboard", "widgets": [
  {"id": "size", "type": "badge", "query": "open_tasks", "text": "Size", "value": "score", "tones": [{"when": "score > 8", "tone": "danger"}]},
  {"id": "share", "type": "card_progress", "query": "open_tasks", "value": "score", "max": "13", "actions": [{"type": "set_due"}]},
  {"id": "large", "type": "highlight", "query": "open_tasks", "tones": [{"when": "score > 11", "tone": "warning"}]}]}`

// probes watches the page without walking it, which would itself be a long task.
const probes = `{
	const realFetch = fetch, realTimeout = setTimeout;
	const pause = (ms) => new Promise((done) => realTimeout(done, ms));
	window.until = async (holds) => { while (!holds()) await pause(20); };
	window.rest = () => pause(500);
	window.poll = () => document.dispatchEvent(new Event("visibilitychange"));
	window.decorated = () => document.getElementsByTagName("graft-card").length;
	window.lastBadge = () => document.getElementsByTagName("graft-card")[decorated() - 1].shadowRoot.textContent;
	window.shift = () => document.getElementById("board-container").before(Object.assign(document.createElement("p"), {textContent: "A line"}));
	window.redraw = async () => {
		const old = document.getElementById("board-container");
		dispatchKey("s");
		await until(() => !old.isConnected);
	};
	const dispatchKey = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));

	// When hurried, polls follow at once, and none may be answered "unchanged".
	window.polls = 0;
	window.setTimeout = (work, delay) => realTimeout(work, window.hurried && delay <= 5000 ? 0 : delay);
	window.fetch = (path, options) => {
		if (!window.hurried || !String(path).endsWith("/call")) return realFetch(path, options);
		polls++;
		return realFetch(path, {...options, body: options.body.replaceAll(/"version":"\w+"/g, '"version":""')});
	};
}`

// board is a project's own board, open in a browser.
type board struct {
	*pagetest.Fixture
	*browsertest.Page
}

func openBoard(b *testing.B, cards int) board {
	open := board{Fixture: pagetest.New(b, kanboardtest.New(b)), Page: browsertest.Open(b)}
	project := open.App.NewProject()
	for i := range cards {
		project.AddTask(fmt.Sprint("Card number ", i), kanboardtest.Params{"score": 1 + i%13, "column_id": project.Columns[i%4]})
	}
	site := open.Serve()
	site.LogIn(open.Page, open.App.User)
	browsertest.Call(open.Page, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probes})
	open.Go(site.Board(project.ID))
	return open
}

// BenchmarkBadges has the target of no task over 50 ms for 500 cards: as they are decorated, as all their badges change,
// and as a menu opens. The app's own loading and redrawing take longer than that, so they are timed with and without badges.
// The least that any addition costs is that of one plain line above the bare board.
func BenchmarkBadges(b *testing.B) {
	const cards, repeats = 500, 7
	open := openBoard(b, cards)
	repeated := func(prepare, work func()) (times []float64) {
		for range repeats {
			prepare()
			times = append(times, longestTask(b, open.Page, work))
		}
		return times
	}
	running := func(source string) func() { return func() { open.Exec(source) } }
	nothing, allDecorated := func() {}, fmt.Sprintf(`until(() => decorated() === %d)`, cards)
	report(b, "bare-shift", repeated(nothing, running(`shift()`)))
	bareRedraw, bareLoad := median(repeated(nothing, running(`redraw().then(redraw)`))), median(repeated(nothing, open.Reload))

	id := open.Save(badges)
	open.Refresh(id)
	report(b, "decorate", repeated(func() {
		hide(b, open.Fixture, id, true)
		open.Exec(`poll(), until(() => decorated() === 0)`)
	}, func() {
		hide(b, open.Fixture, id, false)
		open.Exec(`poll(), ` + allDecorated)
	}))
	// An edit in the app would set off its own redraw, so a revision changes every badge instead.
	revision := 0
	report(b, "change", repeated(func() { revision++ }, func() {
		text := fmt.Sprint("Take ", revision, ":")
		open.Revise(id, strings.Replace(badges, "Size", text, 1))
		open.Exec(`poll(), until(() => lastBadge().includes(%s))`, text)
	}))
	report(b, "menu", repeated(func() { open.Press(kb.Escape) }, running(`document.querySelector("graft-card").shadowRoot.querySelector("button").click()`)))
	open.Press(kb.Escape)

	b.ReportMetric(bareRedraw, "bare-redraw-ms")
	b.ReportMetric(median(repeated(nothing, running(`redraw().then(redraw)`)))/bareRedraw, "decorated-redraw-ratio")
	b.ReportMetric(bareLoad, "bare-load-ms")
	b.ReportMetric(median(repeated(nothing, func() { open.Reload(); open.Exec(allDecorated) }))/bareLoad, "decorated-load-ratio")
	b.ReportMetric(0, "ns/op")
}

func hide(b *testing.B, fixture *pagetest.Fixture, id string, hidden bool) {
	if err := fixture.Store.SetHidden(b.Context(), id, hidden); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkAnHour runs an hour's polls, each with a new view, over a table and a board that keeps being redrawn.
// It reports what has grown since the first tenth of them.
func BenchmarkAnHour(b *testing.B) {
	const polls, redraws = 1800, 60
	open := openBoard(b, 40)
	fixture, browser := open.Fixture, open.Page
	fixture.Refresh(fixture.Save(badges))
	fixture.Refresh(fixture.Save(`{"version": 1, "title": "Table", "app": "kanboard", "places": ["board"], "widgets": [
	  {"id": "all", "type": "table", "query": "open_tasks", "columns": [{"field": "title"}, {"field": "due"}], "actions": [{"type": "set_due"}]}]}`))
	var early map[string]float64
	for i := 1; i <= redraws; i++ {
		browser.Exec(`hurried = true, poll(), until(() => polls >= %s).then(redraw)`, i*polls/redraws)
		if i == redraws/10 {
			early = held(browser)
		}
	}
	for name, late := range held(browser) {
		b.ReportMetric(late-early[name], name+"-growth")
	}
	b.ReportMetric(0, "ns/op")
}

// held measures what the page and the server keep once at rest.
func held(browser *browsertest.Page) map[string]float64 {
	browser.Exec(`hurried = false, rest()`)
	browsertest.Call(browser, heapprofiler.CollectGarbage, cdp.Empty{})
	heap, dom := browsertest.Call(browser, script.GetHeapUsage, cdp.Empty{}), browsertest.Call(browser, memory.GetDOMCounters, cdp.Empty{})
	runtime.GC()
	var server runtime.MemStats
	runtime.ReadMemStats(&server)
	return map[string]float64{
		"page-kB": heap.UsedSize / 1e3, "nodes": float64(dom.Nodes), "listeners": float64(dom.JsEventListeners),
		"server-kB": float64(server.HeapAlloc) / 1e3, "goroutines": float64(runtime.NumGoroutine()),
	}
}
