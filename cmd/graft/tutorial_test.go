package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"graft/internal/testkit"
	"graft/internal/testkit/browsertest"
)

// The test follows docs/tutorial.md. It takes the blueprints and the command from the page, and looks there for what it sees.
func TestTutorialSaysWhatThePreviewShows(t *testing.T) {
	const topRow = "[data-widget=list] tbody tr:first-child "
	browser, u := browsertest.Open(t), newUser(t, nil)
	page, err := os.ReadFile(testkit.Repository("docs/tutorial.md"))
	if err != nil {
		t.Fatal(err)
	}
	tutorial := string(page)
	steps := regexp.MustCompile("(?s)```json\n(.*?)```").FindAllStringSubmatch(tutorial, -1)
	flags := regexp.MustCompile(`graft preview late.json (.*)`).FindStringSubmatch(tutorial)
	if len(steps) != 4 || flags == nil {
		t.Fatalf("the tutorial has %d blueprints, and the flags %q", len(steps), flags)
	}
	file := filepath.Join(t.TempDir(), "late.json")
	save := func(blueprint string) {
		if err := os.WriteFile(file, []byte(blueprint), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	says := func(format string, seen ...any) {
		t.Helper()
		if sentence := fmt.Sprintf(format, seen...); !strings.Contains(tutorial, sentence) {
			t.Errorf("the tutorial does not say: %s", sentence)
		}
	}
	count := func() string { return regexp.MustCompile(`\d+ rows`).FindString(browser.Text("[data-widget=list]")) }
	figures := func() []string { return browser.Texts("[data-widget=summary] .graft-metric-value") }

	save(steps[0][1])
	app, paneLink := u.serving(append([]string{"preview", file}, strings.Fields(flags[1])...)...)
	browser.Go(app)
	browser.Wait(topRow)
	says("The table has %s, and the first is %q.", count(), browser.Text(topRow+"a"))

	save(strings.Replace(steps[0][1], "overdue", "overdeu", 1))
	says("```text\n%s```", strings.TrimPrefix(u.run("", "--sample", "show", file).stderr, "graft: "))

	save(steps[1][1])
	browser.Set("[data-control=pick] select", "Website Relaunch")
	browser.WaitText(topRow, "Website Relaunch")
	says("Choose **Website Relaunch**. The table now has %s.", count())

	save(steps[2][1])
	browser.Wait("[data-widget=summary] .graft-metric-value")
	before := figures()
	says("Overdue is %s and Mine is %s.", before[0], before[1])

	save(steps[3][1])
	browser.ClickText(topRow+"button", "Reassign")
	task, summary := browser.Text(topRow+"a"), browsertest.Eval[string](browser, `deep(%s).textContent`, "[data-widget=summary]")
	says("Press it on the first row, %q.", task)
	browser.Set(".graft-popup select", "Dana Whitfield")
	browser.ClickText(".graft-popup button", "Send for review")

	pane := browser.NewTab()
	pane.Go(paneLink)
	pane.WaitText(".review-items", task)
	pane.ClickText("[name=confirm]", "Confirm")
	pane.WaitText("body", "Undo")
	// The what-if view shows the new figure first, with its difference.
	browser.Until(`deep(%s).textContent !== %s && !deep(".graft-delta")`, "[data-widget=summary]", summary)
	says("Mine is now %s.", figures()[1])
}
