package page_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

const credential = `JSON.parse(deep("script[data-graft]").dataset.graft).credential`

// statusWith asks for a view directly, with whatever cookies the browser has.
func statusWith(browser *browsertest.Page, app *pagetest.Proxy, credential string) int {
	return browsertest.Eval[int](browser, `fetch(%s, {method: "POST", headers: {"Graft-Credential": %s}, body: "{}"}).then(r => r.status)`,
		app.URL+"__graft/call", credential)
}

func TestOnlyTheConfiguredUserSeesAnything(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	id := d.Save(example(t, "work"))
	app, browser := visit(t, d)
	browser.Go(app.Feature(id))
	browser.Wait("[data-widget=tasks] tbody a")
	danas := browsertest.Eval[string](browser, credential)
	kept := browsertest.Eval[string](browser, `JSON.stringify([document.documentElement.outerHTML, localStorage, document.cookie])`)
	if statusWith(browser, app, danas) != http.StatusOK || strings.Contains(kept, d.App.Token) {
		t.Fatal("the page should hold a credential, and not the token")
	}

	other := browser.NewTab()
	other.Go(app.URL)
	other.Go(browsertest.Eval[string](other, `deep("header a[href*=logout]").href`))
	assertBare := func(who string) {
		t.Helper()
		if browsertest.Eval[bool](other, `/data-graft|__graft/.test(document.documentElement.outerHTML)`) || statusWith(other, app, danas) != http.StatusUnauthorized {
			t.Errorf("Graft is there for %s", who)
		}
	}
	other.Wait("#form-username")
	assertBare("a logged-out visitor")
	until(browser, `deepAll("graft-slot, [data-graft-entry]").length`, 0)

	app.LogIn(other, "sean")
	assertBare("another user")
	other.Go(fmt.Sprint(app.URL, "?controller=UserViewController&action=profile&user_id=", sample.Dana))
	assertBare("another user on the configured one's profile")
}

// countCalls counts the page's requests to Graft, and lets a test hide the tab and skip time.
const countCalls = `{
	const realFetch = fetch, realTimeout = setTimeout;
	window.calls = 0;
	window.fetch = (path, options) => (calls += String(path).endsWith("/call"), realFetch(path, options));
	window.setTimeout = (work, delay) => realTimeout(work, window.hurried ? delay / 100 : delay);
	Object.defineProperty(document, "hidden", {get: () => Boolean(window.away)});
	window.pause = (ms) => new Promise(done => realTimeout(done, ms));
}`

func TestATabRestsWhileHiddenAndOutlivesARestart(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	id := d.Save(example(t, "work"))
	app, browser := visit(t, d)
	browsertest.Call(browser, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: countCalls})
	browser.Go(app.Feature(id))
	browser.Reload()
	browser.Wait("[data-widget=tasks] tbody a")

	// Polls are now 20 ms apart, so a quiet quarter of a second is many missed ones.
	browser.Exec(`hurried = true; document.dispatchEvent(new Event("visibilitychange"))`)
	browser.Until(`calls > 10`)
	browser.Exec(`away = true`)
	browser.Until(`(before => pause(250).then(() => calls === before))(calls)`)
	browser.Exec(`away = false; document.dispatchEvent(new Event("visibilitychange"))`)

	app.Stop()
	browser.WaitText(".graft-notices", "graft serve")
	browser.Wait("[data-widget=tasks] tbody a")
	browser.Screenshots("stopped")
	d.Revise(id, strings.Replace(example(t, "work"), `"Work"`, `"Toil"`, 1))
	app.Start()
	browser.WaitText(".graft-title", "Toil")
	browser.WaitGone(".graft-notices .graft-alert")
}

func TestAFaultInOneFeatureLeavesThePageWorking(t *testing.T) {
	d := standinFixture(t)
	id := d.Save(example(t, "work"))
	app, browser := visit(t, d)
	key, _ := json.Marshal(fmt.Sprintf("graft:viewer:%s:%s:page:", d.Main().Account, id))
	browser.Exec(`localStorage[` + string(key) + `] = '{"from_a_later_release": 1}'`)
	browser.Go(app.Feature(id))
	browser.ClickText("graft-slot >>> button", "Reset my choices")
	browser.Wait("[data-widget=tasks] tbody a")

	browser.Exec(`{
		const parse = Response.prototype.json;
		Response.prototype.json = async function () {
			const reply = await parse.call(this);
			for (const {view} of reply.sights ?? []) if (view) view.controls = null;
			return reply;
		};
	}`)
	browser.Type(word, "x")
	browser.WaitText("graft-slot", "Work cannot be shown")
	browser.ClickText(".sidebar a", "Overview")
	browser.Wait("#dashboard .filter-box")
	if logged := browser.Errors(); len(logged) == 0 {
		t.Error("the fault was not logged")
	}
}
