package page_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	cdppage "github.com/chromedp/cdproto/page"

	"graft/fixtures/kanboardtest"
	"graft/internal/testkit"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

// printed gives the text of each page that the browser's own Print makes.
func printed(t *testing.T, browser *browsertest.Page) []string {
	t.Helper()
	read := exec.CommandContext(t.Context(), "pdftotext", "-raw", "-", "-")
	if read.Err != nil {
		testkit.Missing(t, "pdftotext")
	}
	read.Stdin = strings.NewReader(string(browsertest.Call(browser, cdppage.PrintToPDF, cdppage.PrintToPDFParams{}).Data))
	text, err := read.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(string(text), "\f"), "\f")
}

func TestPaperHoldsEveryRow(t *testing.T) {
	const tasks, widgets = 51, 7
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	for i := range tasks {
		params := kanboardtest.Params{}
		if i > 0 { // half are due on one day, the others over months, and one never
			params["date_due"] = time.Now().AddDate(0, 0, i%2*i*3).Format("2006-01-02 15:04")
		}
		project.AddTask(fmt.Sprintf("Row%02dx", i), params)
	}
	id := d.Save(fmt.Sprintf(`{"version": 1, "title": "Everything", "app": "kanboard",
		"queries": [{"id": "q", "from": "open_tasks", "where": "project.id == %d"}],
		"widgets": [
			{"id": "table", "type": "table", "query": "q", "columns": [{"field": "title", "label": "Heading"}, {"field": "subtasks"}]},
			{"id": "list", "type": "list", "query": "q", "tab": "One"},
			{"id": "lanes", "type": "board", "query": "q", "lane": "column", "tab": "Two"},
			{"id": "timeline", "type": "timeline", "query": "q", "start": "due", "tab": "Two"},
			{"id": "calendar", "type": "calendar", "query": "q", "date": "due", "tab": "Two"},
			{"id": "pivot", "type": "pivot", "query": "q", "row": "title", "column": "stage", "tab": "Two"},
			{"id": "graph", "type": "graph", "query": "q", "after": "depends_on", "tab": "Two"}]}`, project.ID))
	app, browser := visit(t, d)
	browser.Go(app.Feature(id))
	browser.WaitText("[data-widget=table] .graft-pager", "1–25 of 51")
	browser.WaitGone(".graft-loading")

	pages := printed(t, browser)
	paper := strings.Join(pages, "")
	for i := range tasks {
		if count := strings.Count(paper, fmt.Sprintf("Row%02dx", i)); count != widgets {
			t.Errorf("row %d is on the paper %d times", i, count)
		}
	}
	if !strings.Contains(pages[1], "Heading") || strings.Contains(paper, "Not every row") {
		t.Errorf("the second page holds %q", pages[1])
	}
	until(browser, `deepAll(".graft-printout > *").length`, 0)

	app.Stop()
	if paper := strings.Join(printed(t, browser), ""); !strings.Contains(paper, "Not every row") || !strings.Contains(paper, "1–25 of 51") {
		t.Errorf("without Graft, the paper holds %.500q", paper)
	}
}

// A queue cannot be waited for once printing has begun, so there the shortcut fetches the rows first.
func TestAnInjectedRendererTakesThePrintShortcut(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	addCards(project)
	d.Save(`{"version": 1, "title": "Cards", "app": "kanboard", "places": ["project_overview"],
		"widgets": [{"id": "table", "type": "table", "query": "open_tasks", "columns": [{"field": "title"}], "page_size": 2}]}`)
	app, browser := pagetest.Site{URL: d.App.URL + "/"}, browsertest.Open(t)
	app.LogIn(browser, "dana")
	browser.Go(app.Overview(project.ID))
	inject(browser, d)
	relayUntil(t, browser, d, ".graft-pager")
	if paper := strings.Join(printed(t, browser), ""); !strings.Contains(paper, "Not every row") {
		t.Errorf("printed from the menu, the paper holds %.500q", paper)
	}

	browser.Exec(`(window.print = () => {
		dispatchEvent(new Event("beforeprint"));
		document.body.append(Object.assign(document.createElement("output"), {textContent: deepAll(".graft-printout tbody tr").length}));
	}, dispatchEvent(new KeyboardEvent("keydown", {key: "p", ctrlKey: true})))`)
	relayUntil(t, browser, d, "body > output")
	browser.WaitText("body > output", "7")
}
