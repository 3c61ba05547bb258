package page

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/memory"
	"github.com/chromedp/cdproto/page"
	script "github.com/chromedp/cdproto/runtime"

	"graft/fixtures/kanboardtest"
	"graft/internal/browsertest"
	"graft/internal/pagetest"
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

	// The gaps between a timer's turns are the lengths of the tasks between them, short ones included.
	window.longestTask = async (work) => {
		await pause(500);
		let longest = 0, last = performance.now();
		const ticks = setInterval(() => { const now = performance.now(); longest = Math.max(longest, now - last); last = now; });
		await work();
		await pause(500);
		clearInterval(ticks);
		return longest;
	};
	window.beat = () => document.dispatchEvent(new Event("visibilitychange"));
	window.dressed = () => document.getElementsByTagName("graft-card").length;
	window.redraw = async () => {
		const old = document.getElementById("board-container");
		dispatchKey("s");
		await until(() => !old.isConnected);
	};
	const dispatchKey = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));

	// When hurried, beats follow at once, and none may be answered "unchanged".
	window.beats = 0;
	window.setTimeout = (work, delay) => realTimeout(work, window.hurried && delay <= 5000 ? 0 : delay);
	window.fetch = (path, options) => {
		if (!window.hurried || !String(path).endsWith("/call")) return realFetch(path, options);
		beats++;
		return realFetch(path, {...options, body: options.body.replaceAll(/"version":"\w+"/g, '"version":""')});
	};
}`

func openBoard(b *testing.B, cards int) (*pagetest.Desk, *browsertest.Page) {
	desk := pagetest.NewDesk(b, kanboardtest.New(b))
	project := desk.App.NewProject()
	for i := range cards {
		project.AddTask(fmt.Sprint("Card number ", i), kanboardtest.Params{"score": 1 + i%13, "column_id": project.Columns[i%4]})
	}
	site, browser := desk.Serve(), browsertest.Open(b)
	site.LogIn(browser, desk.App.User)
	browsertest.Call(browser, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: probes})
	browser.Go(site.Board(project.ID))
	return desk, browser
}

// BenchmarkBadges has the target of no task over 50 ms while 500 cards are dressed.
// The app's own redraw is timed with and without them.
func BenchmarkBadges(b *testing.B) {
	const cards, repeats = 500, 5
	desk, browser := openBoard(b, cards)
	redraw := func() float64 {
		var times []float64
		for range repeats {
			times = append(times, browsertest.Eval[float64](browser, `longestTask(() => redraw().then(redraw))`))
		}
		return median(times)
	}
	bare := redraw()

	id := desk.Save(badges)
	desk.Refresh(id)
	var dressing []float64
	for range repeats {
		hide(b, desk, id, true)
		browser.Exec(`beat(), until(() => dressed() === 0)`)
		hide(b, desk, id, false)
		dressing = append(dressing, browsertest.Eval[float64](browser, `longestTask(() => (beat(), until(() => dressed() === %s)))`, cards))
	}
	b.ReportMetric(median(dressing), "dressing-longest-task-median-ms")
	b.ReportMetric(slices.Max(dressing), "dressing-longest-task-worst-ms")
	b.ReportMetric(bare, "bare-redraw-ms")
	b.ReportMetric(redraw()/bare, "dressed-redraw-ratio")
	b.ReportMetric(0, "ns/op")
}

func hide(b *testing.B, desk *pagetest.Desk, id string, hidden bool) {
	if err := desk.Features().SetHidden(b.Context(), id, hidden); err != nil {
		b.Fatal(err)
	}
}

// BenchmarkAnHour runs an hour's beats, each with a new view, over a table and a board that keeps being redrawn.
// It reports what has grown since the first tenth of them.
func BenchmarkAnHour(b *testing.B) {
	const beats, redraws = 1800, 60
	desk, browser := openBoard(b, 40)
	desk.Refresh(desk.Save(badges))
	desk.Refresh(desk.Save(`{"version": 1, "title": "Table", "app": "kanboard", "places": ["board"], "widgets": [
	  {"id": "all", "type": "table", "query": "open_tasks", "columns": [{"field": "title"}, {"field": "due"}], "actions": [{"type": "set_due"}]}]}`))
	var early map[string]float64
	for i := 1; i <= redraws; i++ {
		browser.Exec(`hurried = true, beat(), until(() => beats >= %s).then(redraw)`, i*beats/redraws)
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
	browser.Exec(`hurried = false, longestTask(() => {})`)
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
