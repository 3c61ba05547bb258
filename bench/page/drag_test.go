package page

import (
	"strconv"
	"testing"

	"graft/engine/view"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

// planning has every task on its board, and in each of its figures.
const planning = `{"version": 1, "title": "Planning", "app": "kanboard",
  "queries": [
    {"id": "totals", "from": "tasks", "aggregate": [{"as": "left", "op": "sum", "field": "estimated", "where": "!done"}, {"as": "late", "op": "count", "where": "overdue"}]},
    {"id": "by_stage", "from": "tasks", "group": ["stage"], "aggregate": [{"as": "tasks", "op": "count"}]}],
  "widgets": [
    {"id": "summary", "type": "metrics", "query": "totals", "cards": [{"field": "left"}, {"field": "late"}]},
    {"id": "stages", "type": "bar", "query": "by_stage", "x": "stage", "y": ["tasks"]},
    {"id": "board", "type": "board", "query": "tasks", "lane": "stage", "actions": [{"type": "move_stage"}],
     "columns": [{"field": "owner"}, {"field": "estimated", "total": "sum"}]}]}`

// dragOnce drags the first card of the first lane that may be moved to the second. It gives the time from the drop to the end of
// the frame in which the chart has changed, which only Graft's reply can bring about.
const dragOnce = `window.dragOnce = async () => {
	const card = deep("[data-lane='0'] [data-movable=true]"), chart = deep("[data-widget=stages]"), before = chart.textContent;
	card.scrollIntoView({block: "center"});
	const send = (type, to) => {
		const {x, y} = to.getBoundingClientRect();
		card.dispatchEvent(new PointerEvent(type, {bubbles: true, composed: true, clientX: x + 9, clientY: y + 9}));
	};
	send("pointerdown", card);
	send("pointermove", deep("[data-lane='1']"));
	await new Promise((rested) => setTimeout(rested, 200));
	return new Promise((done) => {
		const changes = new MutationObserver(() => {
			if (chart.textContent === before) return;
			changes.disconnect();
			requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
		});
		changes.observe(chart, {subtree: true, childList: true, characterData: true});
		const start = performance.now();
		send("pointerup", card);
	});
}`

func planningFixture(b *testing.B) (*pagetest.Fixture, string) {
	fixture := pagetest.New(b, kanboardtest.Standin(b, standin.Options{Data: standin.Sample(tasks)}))
	id := fixture.Save(planning)
	fixture.Refresh(id)
	return fixture, id
}

// BenchmarkDrag has the target of 100 ms. The draft grows by one edit with each drag.
func BenchmarkDrag(b *testing.B) {
	fixture, id := planningFixture(b)
	site, browser := fixture.Serve(), browsertest.Open(b)
	site.LogIn(browser, standin.User)
	browser.Go(site.Feature(id))
	browser.Wait("[data-lane='0'] [data-movable=true]")
	browser.Exec(dragOnce)
	var times []float64
	for range rounds {
		times = append(times, browsertest.Eval[float64](browser, `dragOnce()`))
	}
	b.Log(times)
	report(b, "drag", times)
	b.ReportMetric(0, "ns/op")
}

// BenchmarkDraftReply is Graft's own share of a drag, with no browser.
func BenchmarkDraftReply(b *testing.B) {
	fixture, id := planningFixture(b)
	request := page.ViewRequest{Feature: id, Draft: &service.Draft{Revision: 1}}
	for round := 0; b.Loop(); round++ {
		intent := view.Intent{Widget: "board", Action: "move_stage", Keys: []string{strconv.Itoa(round + 1)}, Values: map[string]any{"stage": "Ready"}}
		request.Draft.Intents = append(request.Draft.Intents[:round%rounds:round%rounds], intent)
		reply := fixture.Ask("kanboard", page.Request{Views: []page.ViewRequest{request}})
		if len(reply.Results) == 0 || reply.Results[0].View == nil || reply.Results[0].View.Draft.Loading {
			b.Fatalf("%+v", reply)
		}
	}
}
