package page_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

type drained struct {
	User     string
	Requests []struct {
		ID      int
		Request json.RawMessage
	}
}

func inject(browser *browsertest.Page, d *pagetest.Fixture) {
	browser.Exec(page.Injection(page.Boot{App: "kanboard", Address: d.App.URL + "/", User: sample.Dana, Account: "a", Slots: kanboard.Slots}))
}

// relayUntil is a controller: it drains the page's queue and answers it until a selector is visible.
func relayUntil(t *testing.T, browser *browsertest.Page, d *pagetest.Fixture, selector string) {
	t.Helper()
	answers := []map[string]any{}
	for deadline := time.Now().Add(time.Minute); len(answers) > 0 || len(browser.Texts(selector)) == 0; {
		if time.Now().After(deadline) {
			t.Fatalf("%s never showed", selector)
		}
		taken := browsertest.Eval[drained](browser, `__graft.exchange(%s, 50)`, answers)
		answers = answers[:0]
		for _, waiting := range taken.Requests {
			answers = append(answers, map[string]any{"id": waiting.ID, "reply": page.Handle(t.Context(), d.Workspace.Page(inKanboard), waiting.Request)})
		}
	}
}

func TestAnInjectedRendererLastsOnlyAsLongAsItsController(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	addCards(project)
	for _, name := range []string{"work", "decorations", "arrangement"} {
		d.Save(example(t, name))
	}
	app, browser := pagetest.Site{URL: d.App.URL + "/"}, browsertest.Open(t)
	assertIdle := func(user string) {
		t.Helper()
		inject(browser, d)
		if got := browsertest.Eval[drained](browser, `__graft.exchange([], 100)`); got.User != user || len(got.Requests) > 0 {
			t.Errorf("for the user %q: %+v", user, got)
		}
	}
	browser.Go(app.URL)
	assertIdle("none")
	app.LogIn(browser, "sean")
	assertIdle("other")
	browser.Go(browsertest.Eval[string](browser, `deep("header a[href*=logout]").href`))
	app.LogIn(browser, "dana")

	browser.Go(app.Board(project.ID))
	// The app's own scripts add classes and heights of their own meanwhile.
	const state = `[document.title, document.adoptedStyleSheets.length, ...[...deep("section.page").querySelectorAll("*")]
		.map(e => [e.tagName, e.matches(".active"), e.style.order, e.getAttributeNames().filter(name => name.includes("graft"))])].map(String)`
	before := browsertest.Eval[[]string](browser, state)
	inject(browser, d)
	inject(browser, d)
	relayUntil(t, browser, d, ".graft-card-badge")
	relayUntil(t, browser, d, "[data-graft-ordered]")
	if entries := browser.Texts(entry); len(entries) != 1 {
		t.Errorf("after two injections the tabs are %q", entries)
	}
	browser.Click(entry)
	relayUntil(t, browser, d, "[data-widget=tasks] tbody a")
	browser.Exec(`history.back()`)
	relayUntil(t, browser, d, ".graft-card-badge")

	// The last exchange's lease is shortened a hundredfold.
	browser.Exec(`{ const real = setTimeout; window.setTimeout = (work, delay) => real(work, delay / 100); __graft.exchange([], 0); }`)
	browser.Until(`!window.__graft`)
	if diff := cmp.Diff(before, browsertest.Eval[[]string](browser, state)); diff != "" {
		t.Errorf("the page is not as it was: %s", diff)
	}
}

func TestTheQueueIsBoundedAndALateAnswerIsDropped(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	project.AddTask("First", nil)
	project.AddTask("Second", nil)
	id := d.Save(example(t, "work"))
	app, browser := pagetest.Site{URL: d.App.URL + "/"}, browsertest.Open(t)
	app.LogIn(browser, "dana")
	browser.Go(page.Link(app.Board(project.ID), id))
	inject(browser, d)
	// The lease must not run out while this test holds answers back.
	browser.Exec(`{ const real = setTimeout; window.setTimeout = (work, delay) => delay > 10000 ? 0 : real(work, delay); }`)
	relayUntil(t, browser, d, "[data-widget=tasks] tbody a")

	// A poll for the old choice is answered in full, and only after the new choice has been.
	browser.Until(`__graft.exchange([], 500).then(({requests}) => window.poll = requests.find(({request}) => request.looks.length))`)
	poll := browsertest.Eval[page.Request](browser, `poll.request`)
	poll.Views[0].Version = ""
	late := d.Ask(inKanboard, poll)
	browser.Set(word, "First")
	relayUntil(t, browser, d, "[data-widget=tasks] tbody tr:only-child")
	browser.Exec(`__graft.exchange([{id: poll.id, reply: %s}], 0).then(() => new Promise(requestAnimationFrame))`, late)
	if got := browser.Texts("[data-widget=tasks] tbody a"); !cmp.Equal(got, []string{"Second"}) {
		t.Errorf("after a late answer the rows are %q", got)
	}

	browser.Exec(`for (let i = 0; i < 100; i++) deep("button[aria-label*=CSV]").click()`)
	browser.WaitText("[role=alert]", "Graft is busy")
	if waiting := len(browsertest.Eval[drained](browser, `__graft.exchange([], 0)`).Requests); waiting > 16 {
		t.Errorf("%d requests were waiting", waiting)
	}
}
