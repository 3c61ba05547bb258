package page_test

import (
	"fmt"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"graft/fixtures/redmine"
	"graft/fixtures/redmine/site"
	"graft/internal/service"
	"graft/internal/setup"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

func TestAFeatureIsPartOfRedmine(t *testing.T) {
	app := redmine.New(redmine.Options{Data: redmine.Team, BasePath: "/redmine"})
	var blocked, blocker *site.Issue
	app.Edit(func(data *site.Site) {
		add := func(subject string) *site.Issue {
			yesterday := time.Now().AddDate(0, 0, -1)
			return data.Issues.Add(site.Issue{
				Record: site.Record{Name: subject}, Project: redmine.Website, Tracker: 1, Status: 1, Priority: 2,
				Author: redmine.Dana, Created: yesterday, Updated: yesterday,
			})
		}
		blocked, blocker = add("Launch"), add("Legal check")
		data.Relations.Add(site.Relation{From: blocker.ID, To: blocked.ID, Type: "blocks"})
	})
	server := httptest.NewServer(app)
	t.Cleanup(server.Close)
	d := pagetest.Connect(t, setup.Accounts{"redmine": {URL: server.URL + "/redmine", Token: redmine.Key}})
	for _, name := range []string{"kanban-board", "blocked-cards", "task-history"} {
		manage(t, d, service.Command{Action: service.AddTemplate, ID: name})
	}
	proxy, browser := d.Serve(), browsertest.Open(t)
	browser.Go(proxy.URL)
	browser.Type("#username", redmine.User)
	browser.Submit("#password", redmine.Password)
	browser.Wait("#top-menu " + entry)

	// The issue list has badges, and the issue's page a panel.
	browser.Go(fmt.Sprint(proxy.URL, "projects/", redmine.Website, "/issues"))
	browser.WaitText("#issue-"+strconv.FormatInt(blocked.ID, 10)+"[data-graft-edge] td.subject", "Legal check")
	browser.ClickText("td.subject > a", "Launch")
	browser.Wait("[data-widget=changes]")

	// The project's tab opens from any of its pages. A drag there is only a proposal.
	browser.ClickText("#main-menu "+entry, "Kanban board")
	browser.Wait("[data-lane='0'] li")
	until(browser, `shownAll("#main-menu .selected, #top-menu .selected").map(textOf)`, []string{"Kanban board"})
	browser.Screenshots("redmine")
	browser.Drag("[data-lane='0'] li", "[data-lane='1']")
	browser.ClickText(".graft-drafts button", "Send for review")
	d.Confirm(awaitReview(t, d, browser))
	browser.WaitText(".graft-drafts", "Applied")
	app.Edit(func(*site.Site) {
		if blocked.Status != 2 {
			t.Errorf("the status is %d", blocked.Status)
		}
	})

	// A logout in another tab takes the feature out of this one.
	browser.Exec(`fetch(%s, {method: "POST", redirect: "manual"})`, proxy.URL+"logout")
	until(browser, `deepAll("graft-slot, [data-graft-entry]").length`, 0)
}
