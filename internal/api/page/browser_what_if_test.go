package page_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin/sample"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
	"graft/review"
)

// With GRAFT_TEST_KANBOARD_URL, this is the Capacity planning template on a real Kanboard.
func TestAWeekIsRebalancedByDraggingAndConfirmedOnce(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project, week := d.App.NewProject(), time.Now().AddDate(0, 0, 14).Format(time.DateOnly)
	project.Manage("updateProject", kanboardtest.Params{"name": "Spring release"})
	tasks := map[string]int64{}
	for _, task := range []struct {
		title        string
		owner, hours int64
	}{
		{"Migrate the database", sample.Dana, 16}, {"Review the contract", sample.Dana, 14}, {"Write the release notes", sample.Dana, 12},
		{"Fix the login page", sample.Zoe, 20}, {"Test the checkout", sample.Zoe, 10}, {"Update the icons", sample.Zoe, 6},
		{"Plan the workshop", sample.Sean, 8}, {"Order the laptops", sample.AlexKim, 4},
	} {
		tasks[task.title] = project.AddTask(task.title, kanboardtest.Params{"owner_id": task.owner, "time_estimated": task.hours, "date_due": week + " 17:00"})
	}
	id := d.Save(strings.NewReplacer(
		`"initial": "week(add_days(today, 3))"`, fmt.Sprintf(`"default": %q`, week),
		`"field": "project"}`, fmt.Sprintf(`"field": "project", "default": [%d]}`, project.ID),
	).Replace(string(kanboard.Catalog().Templates["capacity-planning"])))
	site, browser := visit(t, d)
	browser.Resize(2000, 1230)
	browser.Go(site.Feature(id))

	const over = "[data-widget=summary] li:first-child .graft-metric-value"
	const barsOver = `deepAll("[data-widget=load] .graft-bar").filter(bar => bar.style.getPropertyValue("--ink").includes("danger")).length`
	drag := func(task, person string) {
		lane := browsertest.Eval[string](browser, `shownAll("[data-lane]", %s)[0].dataset.lane`, person)
		browser.Drag(fmt.Sprintf("li:has([data-grip='%d']) .graft-name", tasks[task]), fmt.Sprintf("[data-lane='%s'] .graft-lane-head", lane))
	}
	browser.WaitText(over, "2")
	browser.Until(barsOver + ` === 2`)
	drag("Write the release notes", "Seán O'Brien")
	browser.WaitText(over, "1 −1")
	drag("Update the icons", "Seán O'Brien")
	browser.WaitText(over, "0 −2")
	browser.WaitText("[data-widget=load]", "26h +18h")
	browser.WaitText(".graft-lane-head", "8h With the draft: 26h")
	browser.Until(barsOver + ` === 0`)
	browser.Axe(".graft-feature")
	browser.Screenshot("what-if")

	browser.Click(".graft-what-if input")
	browser.WaitGone(".graft-what-if-chip")
	browser.Until(barsOver + ` === 2`)
	browser.Reload()
	browser.WaitText(over, "0 −2")

	browser.ClickText(".graft-draft button", "Send for review")
	browser.WaitText(".graft-drafts", "2 changes await you.")
	browser.WaitText(over, "0 −2")
	open, err := d.Reviews(t.Context(), review.Filter{Open: true})
	if err != nil || len(open.Reviews) != 1 {
		t.Fatal(open, err)
	}
	d.Confirm(open.Reviews[0].ID)
	until(browser, `[deep(".graft-what-if-chip"), deep(".graft-delta"), `+barsOver+`, textOf(deep("`+over+`"))]`, []any{nil, nil, 0, "0"})
	for _, title := range []string{"Write the release notes", "Update the icons"} {
		if owner := d.App.Task(tasks[title]).Get("owner_id").Int(); owner != sample.Sean {
			t.Errorf("%s belongs to %d", title, owner)
		}
	}
}
