package page_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"graft/fixtures/kanboardtest"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/pagetest"
)

// addCards fills the first column with A to D and the second with E to G, in that order. B and F have no score.
func addCards(project *kanboardtest.Project) map[string]int64 {
	ids := map[string]int64{}
	for i, params := range []kanboardtest.Params{
		{"score": 1, "date_due": "2020-01-01 10:00"}, {}, {"score": 8}, {"score": 3, "date_started": "2090-01-01 10:00"},
		{"score": 2}, {}, {"score": 5},
	} {
		name := string(rune('A' + i))
		params["column_id"] = project.Columns[i/4]
		ids[name] = project.AddTask("Card "+name, params)
	}
	return ids
}

func card(id int64) string { return fmt.Sprintf(`.task-board[data-task-id="%d"]`, id) }

// onScreen gives the letters of the visible cards, column by column from the top.
const onScreen = `shownAll(".task-board").map(card => [card.getBoundingClientRect(), /Card (.)/.exec(card.textContent)[1]])
	.sort(([a], [b]) => Math.round((a.left - b.left) / 20) || a.top - b.top).map(([, letter]) => letter).join("")`

// unstyledOnCards lists the selectors of Graft's whole style sheet that match on a card or a heading, and that their own sheet lacks.
const unstyledOnCards = `(() => {
	const within = (rules) => [...rules].flatMap((rule) => rule.selectorText ?? within(rule.cssRules ?? []));
	const selectorsOf = ({shadowRoot}) => within(shadowRoot.adoptedStyleSheets[0].cssRules);
	return deepAll("graft-card, graft-figures").flatMap((host) =>
		selectorsOf(deep("graft-slot")).filter((selector) => host.shadowRoot.querySelector(selector) && !selectorsOf(host).includes(selector)));
})()`

func TestCardsAreDecoratedThroughRedraws(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	ids := addCards(project)
	d.App.Call("saveTaskMetadata", kanboardtest.Params{"task_id": ids["C"], "values": map[string]string{"progress": "40"}})
	for i, title := range []string{"Draft <b>", "Check", "Send"} {
		d.App.Call("createSubtask", kanboardtest.Params{"task_id": ids["C"], "title": title, "status": 2 - i})
	}
	d.Save(example(t, "decorations"))
	d.Save(example(t, "arrangement"))
	app, browser := visit(t, d)
	browser.Go(app.Board(project.ID))

	onC := fmt.Sprintf(`shownAll(%q).map(textOf).sort()`, card(ids["C"])+" >>> [data-widget]")
	until(browser, onC, []string{"40%", "Draft <b> Check and 1 more", "In focus", "Size 8"})
	until(browser, `shownAll(".graft-figure").map(textOf)`, []string{"Points 12", "Points 7"})
	until(browser, fmt.Sprintf(`[getComputedStyle(deep(%q)).backgroundColor, getComputedStyle(deep(%q)).opacity]`, card(ids["A"]), card(ids["D"])),
		[]string{"rgb(255, 214, 102)", "0.4"})
	until(browser, fmt.Sprintf(`getComputedStyle(deep(%q)).borderLeftColor`, card(ids["A"])), "rgb(179, 38, 30)")
	browser.Screenshots("cards")
	browser.Axe("graft-slot, graft-figures, " + card(ids["C"]) + " graft-card")

	// Collapsing replaces the whole board. Lists give way there.
	browser.Press("s")
	browser.Wait(".task-board-collapsed")
	until(browser, onC, []string{"40%", "In focus", "Size 8"})
	until(browser, onScreen, "CDAGE")
	browser.Screenshots("collapsed")
	browser.Press("s")
	browser.WaitGone(".task-board-collapsed")

	// An action on a card neither opens the task nor types into the board's shortcuts.
	browser.ClickText(card(ids["G"])+" >>> button", "Set progress")
	browser.Type("dialog input", "75")
	browser.Screenshot("card-form")
	browser.Click("dialog [name=send]")
	id := awaitReview(t, d, browser)
	browser.Screenshot("card-pending")
	until(browser, unstyledOnCards, []string{})
	d.Confirm(id)
	browser.WaitText(card(ids["G"])+" >>> .graft-card-progress", "75%")

	browser.Click(card(ids["C"]) + " >>> .graft-card-badge")
	browser.WaitText("#task-summary", "Card C")
}

func TestALargeBoardIsDecoratedFromTheTopOfEachColumnAndClearedWhole(t *testing.T) {
	const cards = 80
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	positions := make([]int, cards/2)
	for i := range cards {
		project.AddTask(fmt.Sprint("Card ", i), kanboardtest.Params{"column_id": project.Columns[i%2]})
		positions[i/2] = i/2 + 1
	}
	d.Save(`{"version": 1, "title": "Ids", "app": "kanboard", "widgets": [{"id": "id", "type": "badge", "query": "open_tasks", "value": "id"}]}`)
	app, browser := visit(t, d)
	browser.Go(app.Board(project.ID))
	const decorated = `document.querySelectorAll("graft-card").length`
	until(browser, decorated, cards)
	browser.Click(".graft-switch")
	until(browser, decorated, 0)

	browser.Exec(`window.order = [], new MutationObserver((changes) => {
		for (const {target, addedNodes} of changes) if (addedNodes[0]?.localName === "graft-card") order.push(Number(target.dataset.position));
	}).observe(deep("#board"), {childList: true, subtree: true})`)
	browser.Click(".graft-switch")
	until(browser, decorated, cards)
	var want []int
	for dozen := range slices.Chunk(positions, 12) {
		want = slices.Concat(want, dozen, dozen) // of one column, then of the other
	}
	if order := browsertest.Eval[[]int](browser, `order`); !slices.Equal(order, want) {
		t.Errorf("the cards were decorated at the positions %v", order)
	}
}

func TestFiguresFollowTheLanes(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	project.AddTask("Usual", kanboardtest.Params{"score": 2})
	project.AddTask("Urgent", kanboardtest.Params{"score": 5, "swimlane_id": project.Manage("addSwimlane", kanboardtest.Params{"name": "Fast"}).Int()})
	d.Save(example(t, "lanes"))
	app, browser := visit(t, d)
	browser.Go(app.Board(project.ID))
	until(browser, `shownAll(".graft-figure").map(textOf)`, []string{"Here 2", "7 in all lanes", "Here 5", "7 in all lanes"})
	browser.Screenshots("lanes")
}

func TestAFilteredAndOrderedBoardStillDropsRight(t *testing.T) {
	d := pagetest.New(t, kanboardtest.New(t))
	project := d.App.NewProject()
	ids := addCards(project)
	d.Save(example(t, "arrangement"))
	app, browser := visit(t, d)
	browser.Go(app.Board(project.ID))
	until(browser, onScreen, "CDAGE")
	browser.WaitText(".graft-switch", "Sized only 2 cards hidden")

	// The gap for a dragged card shows beside the card under the pointer, although its other neighbour is on top.
	browser.Exec(`(card => {
		dispatchEvent(new PointerEvent("pointermove", {clientY: card.getBoundingClientRect().bottom - 1}));
		card.after(window.gap = Object.assign(document.createElement("div"), {className: "draggable-placeholder"}));
	})(deep(%s))`, card(ids["E"]))
	browser.Until(`gap.style.order === deep(%[1]s).style.order && gap.getBoundingClientRect().y > deep(%[1]s).getBoundingClientRect().y`, card(ids["E"]))
	browser.Exec(`gap.remove()`)

	// G is on top here and last in Kanboard, behind the hidden F. Dropped next to G, a card is next to G there too.
	dropOn(browser, card(ids["A"]), card(ids["G"]))
	browser.Wait(fmt.Sprintf(`%s[data-column-id="%d"]`, card(ids["A"]), project.Columns[1]))
	if got := inKanboardsOrder(d, ids); got != "BCDEFAG" && got != "BCDEFGA" {
		t.Errorf("Kanboard holds %s", got)
	}
	until(browser, onScreen, "CDGEA")

	browser.Type("[data-control=least] input", "5")
	until(browser, onScreen, "CG")
	browser.WaitText(".graft-switch", "5 cards hidden")
	browser.ClickText(".graft-switch", "Sized only")
	browser.ClickText(".graft-switch", "Largest first")
	until(browser, onScreen, inKanboardsOrder(d, ids))
	browser.Reload()
	browser.Wait(".graft-card-badge")
	until(browser, onScreen, inKanboardsOrder(d, ids))
}

// dropOn drags by a card's edge, since its middle may be a link.
func dropOn(browser *browsertest.Page, from, to string) {
	const grip = `(box => [box.right - 30, box.top + box.height / 2])(deep(%s).getBoundingClientRect())`
	start, end := browsertest.Eval[[2]float64](browser, grip, from), browsertest.Eval[[2]float64](browser, grip, to)
	browsertest.Run(browser, chromedp.DragAndDropXY(start[0], start[1], end[0], end[1], 20))
}

func inKanboardsOrder(d *pagetest.Fixture, ids map[string]int64) string {
	var tasks []kanboardtest.Value
	for _, id := range ids {
		tasks = append(tasks, d.App.Task(id))
	}
	slices.SortFunc(tasks, func(a, b kanboardtest.Value) int {
		return cmp.Or(cmp.Compare(a.Get("column_id").Int(), b.Get("column_id").Int()), cmp.Compare(a.Get("position").Int(), b.Get("position").Int()))
	})
	var letters strings.Builder
	for _, task := range tasks {
		letters.WriteString(strings.TrimPrefix(task.Get("title").String(), "Card "))
	}
	return letters.String()
}
