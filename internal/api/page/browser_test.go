package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
	"graft/review"
)

const (
	entry  = "[data-graft-entry] a"
	titles = `shownAll("[data-widget=tasks] tbody a").map(textOf)`
	word   = "[data-control=word] input"
)

func TestAFeatureIsPartOfTheApp(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	const odd = `<img src=x onerror=alert(1)>`
	first := project.AddTask("First", kanboardtest.Params{"score": 8})
	project.AddTask(odd, nil)
	app, browser := visit(t, d)

	// With nothing saved, the sidebar leads to the owner's page. A new feature's link then opens at once.
	browser.Until(`deep(%s).href === %s`, entry, pagetest.Pane)
	id := d.Save(example(t, "work"))
	browser.Exec(`addEventListener("hashchange", () => window.denied ||= textOf(document.body).includes("no longer shown"))`)
	browser.Exec(`location.hash = new URL(%s).hash`, app.Feature(id))
	browser.Wait("[data-widget=tasks] tbody a")
	until(browser, `[denied, ...shownAll("[data-graft-entry]").map(textOf)]`, []any{false, "Work"})
	browser.WaitGone("#dashboard .filter-box")
	until(browser, `[document.title, ...shownAll(".sidebar li.active").map(textOf)]`, []string{"Work", "Work"})
	browser.Screenshots("page")

	browser.Exec(`history.back()`)
	browser.Wait("#dashboard .filter-box")
	browser.Until(`!deep("graft-slot") && deepAll(".sidebar li.active:not([data-graft-entry])").length === 1`)
	browser.Exec(`history.forward()`)
	browser.Wait("[data-widget=tasks] tbody a")

	// A project's tab holds that project's tasks, and typing in it is not taken for shortcuts.
	browser.Go(app.Board(project.ID))
	browser.ClickText(".views "+entry, "Work")
	until(browser, titles, []string{"First", odd})
	browser.WaitGone("#board, .project-header .filter-box-component")
	browser.Type(word, "acsn?")
	browser.Screenshots("tab")

	// New data and a new revision arrive in place, around the focus and the typed text.
	browser.Exec(`window.sameDocument = true`)
	project.AddTask("Third", nil)
	d.Refresh(id)
	d.Revise(id, strings.Replace(example(t, "work"), `"Work"`, `"Toil"`, 1))
	until(browser, titles, []string{"First", odd, "Third"})
	until(browser, `[window.sameDocument, focused().value, textOf(deep(".views li.active"))]`, []any{true, "acsn?", "Toil"})

	// The viewer's choices outlast a reload.
	browser.Type(word, "Third")
	until(browser, titles, []string{"First", odd})
	browser.Reload()
	until(browser, titles, []string{"First", odd})

	// The CSV has the rows on screen. The file is caught on its way to the disk.
	browser.Exec(`HTMLAnchorElement.prototype.click = function () { window.saved = this.download };
		URL.createObjectURL = (blob) => (blob.text().then(text => window.csv = text), "blob:")`)
	browser.Click("[data-widget=tasks] button[aria-label*=CSV]")
	browser.Until(`saved.endsWith(".csv") && csv.includes("First") && !csv.includes("Third")`)

	// A change is only proposed here, and shows once the owner has confirmed it.
	browser.ClickText("[data-widget=tasks] tbody button", "Reassign")
	browser.Set("dialog select", "Zoë Müller-Ødegård")
	browser.Click("dialog [name=send]")
	browser.WaitGone("dialog")
	d.Confirm(awaitReview(t, d, browser))
	if owner := d.App.Task(first).Get("owner_id").Int(); owner != sample.Zoe {
		t.Errorf("the owner is %d", owner)
	}
	browser.WaitText(".graft-drafts", "Applied")
	browser.Axe("graft-slot")

	browsertest.Call(browser, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	browser.WaitGone("body > header, .project-header")
	browser.Wait("[data-widget=tasks]")
	browser.Prefer("light")

	browser.ClickText("[data-widget=tasks] a", "First")
	browser.WaitText("#task-summary", "First")
	browser.Until(`location.href.startsWith(%s)`, app.URL)

	// Many long titles wrap, instead of running off the page.
	for i := range 7 {
		d.Save(strings.Replace(example(t, "work"), `"Work"`, fmt.Sprintf("%q", strings.Repeat("A long title ", 1+i%5)), 1))
	}
	until(browser, `shownAll("[data-graft-entry]").filter(tab => tab.getBoundingClientRect().right <= innerWidth).length`, 8)
	until(browser, `deep("#task-view").offsetWidth > innerWidth * 0.9`, true)
	browser.Screenshots("many-tabs")

	browser.Go(app.Feature("since-archived"))
	browser.WaitText("graft-slot", "no longer shown")
	browser.Wait("#dashboard .filter-box")
}

func awaitReview(t *testing.T, d *pagetest.Fixture, browser *browsertest.Page) string {
	t.Helper()
	browser.Wait(".graft-drafts [data-state=pending]")
	listing, err := d.Reviews(t.Context(), review.Filter{Open: true})
	if err != nil || listing.Total != 1 {
		t.Fatalf("open reviews: %+v, %v", listing, err)
	}
	return listing.Reviews[0].ID
}

func TestPanelsKnowTheirPage(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	task := project.AddTask("First", kanboardtest.Params{"score": 8})
	project.AddTask("Second", kanboardtest.Params{"score": 3})
	d.Save(example(t, "panels"))
	app, browser := visit(t, d)

	browser.Wait("graft-slot[data-place=dashboard] >>> [data-widget=figures][data-state=ready]")
	browser.Screenshots("dashboard")
	for _, panel := range []struct{ place, address, want string }{
		{"project_overview", app.Overview(project.ID), "Tasks 2 Points 0"},
		{"board", app.Board(project.ID), "Tasks 2 Points 0"},
		{"task_page", app.Task(task), "Tasks 2 Points 8"},
	} {
		browser.Go(panel.address)
		until(browser, `shownAll("graft-slot").map(slot => slot.dataset.place)`, []string{panel.place})
		browser.WaitText("[data-widget=figures]", panel.want)
		browser.Screenshots(panel.place)
	}
}

// A sub-path, however it is spelt, stays in every address, form and link (cases B05, B06 and B19).
func TestUnderASubPathWithRewrittenAddresses(t *testing.T) {
	target := kanboardtest.Standin(t, standin.Options{BasePath: "/kanboard", RewriteURLs: true})
	project := target.NewProject()
	task := project.AddTask("Größe & more", nil)
	browser := browsertest.Open(t)
	for _, spelling := range []string{"", "/", "/jsonrpc.php", "/?controller=BoardViewController&action=show&project_id=1", "/board/1"} {
		d := pagetest.NewAt(t, target, target.URL+spelling)
		d.Save(example(t, "work"))
		app := d.Serve()
		app.LogIn(browser, "dana")
		browser.Go(fmt.Sprint(app.URL, "board/", project.ID))
		browser.Click(".views " + entry)
		until(browser, titles, []string{"Größe & more"})
		until(browser, `performance.getEntriesByType("resource").filter(({name, responseStatus}) =>
			!name.includes("favicon") && (!name.startsWith(location.origin + "/kanboard/") || responseStatus === 404))`, []any{})
		browser.Click("[data-widget=tasks] tbody a")
		browser.WaitText("#task-summary", "Größe & more")
		address := browsertest.Eval[string](browser, `location.href`)
		if !strings.HasPrefix(address, app.URL) || !strings.HasSuffix(app.URL, "/kanboard/") || !strings.HasSuffix(address, fmt.Sprint(task)) {
			t.Errorf("given %q, the task opened at %s", spelling, address)
		}
	}
}

func TestARightToLeftPageTurnsTheFeatureRound(t *testing.T) {
	d := standinFixture(t)
	id := d.Save(example(t, "work"))
	d.Refresh(id)
	// Graft has read the profile as English, as it does where the language is the installation's.
	d.App.Standin.Edit(func(s *site.Site) { s.User("dana").Language = "ar_SY" })
	app, browser := visit(t, d)
	browser.Go(app.Feature(id))
	browser.Until(`getComputedStyle(deep("[data-widget=tasks] table")).direction === "rtl"`)
	browser.Screenshots("right-to-left")
}
