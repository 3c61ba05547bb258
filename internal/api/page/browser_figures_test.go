package page_test

import (
	"net/url"
	"testing"

	"graft/fixtures/kanboardtest"
	"graft/internal/testkit/pagetest"
)

const figures = `shownAll(".graft-figure").map(textOf)`

func TestFiguresDescribeTheCardsOnTheBoard(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	ids := addCards(project)
	unused := project.Manage("addSwimlane", kanboardtest.Params{"name": "Unused"}).Int()
	project.AddTask("Out of sight", kanboardtest.Params{"score": 40, "swimlane_id": unused})
	project.Manage("disableSwimlane", kanboardtest.Params{"swimlane_id": unused})
	d.Save(example(t, "decorations"))
	d.Save(example(t, "arrangement"))
	app, browser := visit(t, d)
	browser.Go(app.Board(project.ID))
	until(browser, figures, []string{"Points 12", "Points 7"})

	until(browser, onScreen, "CDAGE")

	dropOn(browser, card(ids["A"]), card(ids["G"]))
	until(browser, figures, []string{"Points 11", "Points 8"})
	browser.WaitText(".graft-drop-notice", "“Largest first” decides the order")
	browser.Screenshots("drop-notice")
	browser.ClickText(".graft-drop-notice button", "Turn off")
	browser.WaitGone(".graft-drop-notice")

	// Another feature hides the small cards.
	browser.Type("[data-control=least] input", "5")
	until(browser, figures, []string{"Points 8", "Points 5"})
	browser.ClickText(".graft-switch", "Sized only")
	until(browser, figures, []string{"Points 11", "Points 8"})
	until(browser, onScreen, inKanboardsOrder(d, ids))

	browser.Go(app.Board(project.ID) + "&search=" + url.QueryEscape("Card D"))
	until(browser, figures, []string{"Points 3"})
}
