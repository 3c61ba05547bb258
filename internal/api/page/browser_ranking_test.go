package page_test

import (
	"fmt"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/internal/testkit/pagetest"
	"graft/review"
)

func TestAColumnIsPutInOrderWithTheKeyboard(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	a, b, c := project.AddTask("A", nil), project.AddTask("B", nil), project.AddTask("C", nil)
	id := d.Save(fmt.Sprintf(`{"version": 1, "title": "Order", "app": "kanboard", "queries": [{"id": "ranked", "from": "open_tasks", "where": "project.id == %d", "sort": ["position"]}],
		"widgets": [{"id": "ranked", "type": "list", "query": "ranked", "actions": [{"type": "reorder"}]}]}`, project.ID))
	site, browser := visit(t, d)
	browser.Go(site.Feature(id))
	move := func(task int64, key, want string) {
		grip := fmt.Sprintf(`[data-grip="%d"]`, task)
		browser.Wait(grip)
		browser.Exec(`deep(%s).dispatchEvent(new KeyboardEvent("keydown", {key: %s, bubbles: true}))`, grip, key)
		until(browser, `deepAll(".graft-list-head").map(textOf).join("")`, want)
	}
	move(a, "ArrowDown", "BAC")
	move(a, "ArrowDown", "BCA")
	browser.WaitText(".graft-draft", "1 change")
	move(a, "Home", "ABC")
	browser.WaitGone(".graft-draft")

	move(c, "Home", "CAB")
	move(b, "ArrowUp", "CBA")
	move(c, "End", "BAC")
	browser.Axe(".graft-feature")
	browser.ClickText(".graft-draft button", "Send for review")
	browser.WaitText(".graft-drafts", "await")
	open, err := d.Reviews(t.Context(), review.Filter{Open: true})
	if err != nil || open.Reviews[0].Total != 1 {
		t.Fatal("three drags should be one move:", open, err)
	}
	d.Confirm(open.Reviews[0].ID)
	if first, last := d.App.Task(b).Get("position").Int(), d.App.Task(c).Get("position").Int(); first != 1 || last != 3 {
		t.Errorf("B is at %d, and C at %d", first, last)
	}
}
