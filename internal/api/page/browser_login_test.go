package page_test

import (
	"strings"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

const (
	// kept counts what Graft holds in the browser, as one tab sees it.
	kept   = `[localStorage, sessionStorage].flatMap(Object.keys).filter(key => key.startsWith("graft")).length`
	search = "[data-widget=tasks] input[type=search]"
)

func logOut(browser *browsertest.Page) {
	browser.Go(browsertest.Eval[string](browser, `deep("header a[href*=logout]").href`))
	browser.Wait("#form-username")
}

func TestNothingStaysInTheBrowserAfterLogout(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	id := d.Save(example(t, "work"))
	app, browser := visit(t, d)
	browser.Go(app.Feature(id))
	browser.Type(word, "private")
	browser.Exec(`localStorage["graft:draft:any"] = "{}"; localStorage.the_apps_own = "1"; Object.defineProperty(document, "hidden", {value: true})`)
	until(browser, kept, 3)

	other := browser.NewTab()
	other.Go(app.URL)
	logOut(other)
	until(other, `[`+kept+`, localStorage.the_apps_own]`, []any{0, "1"})
	until(browser, kept, 0)

	app.LogIn(other, "sean")
	other.Exec(`localStorage["graft:draft:any"] = "{}"`)
	other.Reload()
	until(other, kept, 0)
}

func TestAnInjectedRendererAlsoForgetsAtLogout(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	app, browser := pagetest.Site{URL: d.App.URL + "/"}, browsertest.Open(t)
	keptAfterInjection := func() int {
		browser.Exec(`localStorage["graft:draft:a:work"] = localStorage["graft:draft:b:work"] = "{}"`)
		inject(browser, d)
		return browsertest.Eval[int](browser, kept)
	}
	for user, want := range map[string]int{"dana": 2, "sean": 1} {
		app.LogIn(browser, user)
		if got := keptAfterInjection(); got != want {
			t.Errorf("%d drafts are kept for %s, want %d", got, user, want)
		}
		logOut(browser)
		if got := keptAfterInjection(); got != 0 {
			t.Errorf("%d drafts are kept after logout", got)
		}
	}
}

func TestABookmarkOpensItsFeatureAfterTheLogin(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	id := d.Save(example(t, "work"))
	app, browser := d.Serve(), browsertest.Open(t)
	browser.Go(app.Feature(id))
	for _, password := range []string{"mistyped", standin.Password} {
		browser.Exec(`window.isOld = true`)
		browser.Set("#form-username", "dana")
		browser.Type("#form-password", password)
		browser.Press("\r")
		browser.Until(`!window.isOld && document.readyState === "complete"`)
	}
	browser.Wait("[data-widget=tasks] tbody a")
	until(browser, `[location.hash, `+kept+`]`, []any{"#graft=" + id, 0})
}

func TestTwoTabsKeepEachOthersChoices(t *testing.T) {
	d := standinFixture(t)
	id := d.Save(example(t, "work"))
	app, first := visit(t, d)
	first.Go(app.Feature(id))
	first.Wait(search)
	second := first.NewTab()
	second.Go(app.Feature(id))
	choose := func(tab *browsertest.Page, input, text string) {
		tab.Type(input, text)
		tab.Until(`JSON.stringify(localStorage).includes(%s)`, text)
	}
	shows := func(tab *browsertest.Page, want ...string) {
		tab.Reload()
		tab.Wait(search)
		tab.Until(`[deep(%s).value, deep(%s).value].join() === %s`, word, search, strings.Join(want, ","))
	}
	choose(first, word, "one")
	choose(second, search, "the")
	shows(first, "one", "the")
	choose(second, word, "two")
	shows(first, "one", "the")
	shows(second, "two", "the")
	third := first.NewTab()
	third.Go(app.Feature(id))
	shows(third, "two", "the")
}

func TestAnOutageIsWarnedOfOnce(t *testing.T) {
	d := standinFixture(t)
	panel := strings.Replace(example(t, "work"), `"page", "project_tab"`, `"dashboard"`, 1)
	for range 3 {
		d.Refresh(d.Save(panel))
	}
	app, browser := visit(t, d)
	const counts = `[".graft-notices .graft-alert", ".graft-content[data-stale]", ".graft-content"].map(part => deepAll(part).length)`
	until(browser, counts, []int{0, 0, 3})
	app.Stop()
	until(browser, counts, []int{1, 3, 3})
	browser.Screenshots("outage")
	app.Start()
	until(browser, counts, []int{0, 0, 3})
}

func TestAMaintenancePageIsNoLogout(t *testing.T) {
	d := standinFixture(t)
	id := d.Save(example(t, "work"))
	app, browser := visit(t, d)
	browser.Go(app.Feature(id))
	browser.Type(word, "mine")
	until(browser, kept, 2)
	browser.Exec(`window.fetch = async (path) => new Response("Back soon", {status: path.endsWith("/call") ? 401 : 200})`)
	browser.WaitText(".graft-notices", "cannot be reached")
	until(browser, kept, 2)
	browser.Exec(`window.fetch = async (path) => new Response("", {status: path.endsWith("/call") ? 401 : 200})`)
	until(browser, `[deepAll("graft-slot").length, `+kept+`]`, []int{0, 0})
}
