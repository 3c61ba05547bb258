package page_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/fixtures/standin/sample"
	"graft/internal/api/page"
	"graft/internal/service"
	"graft/internal/store"
	"graft/internal/testkit/pagetest"
)

// watched tells of each new task of a project, whose rows can be marked as seen.
func watched(t *testing.T, d *pagetest.Fixture, title, place string, project int64) string {
	feature, _, err := d.Publish(t.Context(), service.Publication{Document: fmt.Appendf(nil, `{"version": 1, "title": %q, "app": "kanboard", "places": [%q],
		"queries": [{"id": "q", "from": "open_tasks", "where": "project.id == %d"}], "watches": [{"id": "new", "title": "New task", "query": "q"}],
		"widgets": [{"id": "tasks", "type": "table", "query": "q", "seen": "title", "columns": [{"field": "title"}]}, {"id": "waiting", "type": "reviews"}]}`,
		title, place, project)})
	if err != nil {
		t.Fatal(err)
	}
	return feature.ID
}

func notice(t *testing.T, d *pagetest.Fixture, feature string) {
	d.Refresh(feature)
	if err := d.RunPass(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func proposeComment(t *testing.T, d *pagetest.Fixture, task int64) string {
	changes := []blueprint.Change{
		{Action: "comment", Record: blueprint.NumberID(task), Values: map[string]any{"text": "private words"}},
		{Action: "reassign", Record: blueprint.NumberID(task), Values: map[string]any{"owner": float64(sample.Dana)}},
	}
	opened, err := d.ProposeSelected(t.Context(), "", service.Selected{Resolved: widget.Resolved{Changes: changes}}, "private reason")
	if err != nil {
		t.Fatal(err)
	}
	return opened.ID
}

func TestAPageIsToldOnlyOfItsOwnNewsAndOfNoValues(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	shown, private := watched(t, d, "Shown", "page", project.ID), watched(t, d, "Private", "own_board", project.ID)
	task := project.AddTask("Arrived", nil)
	notice(t, d, shown)
	id := proposeComment(t, d, task)

	locate := page.Request{Locations: []page.Location{{App: inKanboard, Place: "page"}}}
	reply := d.Ask(inKanboard, locate)
	encoded, _ := json.Marshal(reply)
	entry := reply.Placed[0][0]
	if len(reply.Placed[0]) != 1 || entry.Unseen != 1 || !strings.Contains(entry.News[0].Text, "Arrived") {
		t.Fatalf("the news is %s", encoded)
	}
	if len(reply.Pending) != 1 || reply.Pending[0].ID != id || reply.Pending[0].Changes[1].Page["task"] != task {
		t.Errorf("the pending reviews are %s", encoded)
	}
	if text := strings.ToLower(string(encoded)); strings.Contains(text, "private") || strings.Contains(text, "digest") {
		t.Errorf("the page was told too much: %s", encoded)
	}

	d.Ask(inKanboard, page.Request{Seen: []int64{1, 2}})
	if left := d.Ask(pagetest.OwnBoard, page.Request{Enter: &page.EnterRequest{Feature: private, Entry: view.Entry{Widget: "tasks", Key: "text", Value: "x"}}}); left.Error == "" {
		t.Error("a page entered a text")
	}
	if inbox, err := d.Inbox(t.Context(), store.NoticeFilter{}); err != nil || inbox.Counts[shown] != 0 || inbox.Counts[private] != 1 {
		t.Errorf("marking left %+v, %v", inbox, err)
	}
	seen := view.Entry{Widget: "tasks", Key: view.SeenKey, Value: []any{"a"}}
	if d.Ask(inKanboard, page.Request{Enter: &page.EnterRequest{Feature: private, Entry: seen}}).Error == "" {
		t.Error("the app's page hid a row of the own board")
	}
}

func TestTheAppsPagesShowWhatWaits(t *testing.T) {
	d := standinFixture(t)
	project := d.App.NewProject()
	project.AddTask("Untouched", nil)
	id := watched(t, d, "Arrivals", "page", project.ID)
	task := project.AddTask("Arrived", nil)
	notice(t, d, id)
	link := pagetest.Pane + "#review=" + proposeComment(t, d, task)
	app, browser := visit(t, d)

	const menu = `shownAll("[data-graft-entry]").map(textOf)`
	until(browser, menu, []string{"Arrivals 1", "Reviews 1"})
	browser.ClickText(entry, "Arrivals")
	browser.WaitText("[data-widget=waiting]", "Arrived")
	browser.ClickText(".graft-news button", "Mark as seen")
	until(browser, menu, []string{"Arrivals", "Reviews 1"})
	browser.Click(`[aria-label="Seen: Arrived"]`)
	until(browser, titles, []string{"Untouched"})

	browser.Go(app.Board(project.ID))
	until(browser, `deepAll(".task-board[data-task-id] >>> .graft-card-pending").map(mark => [mark.href, +mark.getRootNode().host.parentNode.dataset.taskId])`, [][]any{{link, task}})
	browser.Go(app.Task(task))
	browser.WaitText(".graft-pending", "2 changes · Proposed by the agent")
}
