package renderer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
)

const (
	launchRow = `tr:has([data-grip="4"])`
	launchBar = launchRow + ` .graft-span`
)

// submitted sends the draft for review, and checks the action, record and values of each change.
func submitted(t *testing.T, s *viewtest.Stage, want string) {
	t.Helper()
	s.Click(`.graft-drafts .graft-primary`)
	s.Wait(`.graft-drafts [data-state=pending]`)
	var changes [][]any
	for _, change := range s.Proposed() {
		changes = append(changes, []any{change.Action, change.Record, change.Values})
	}
	enginetest.Equal(t, changes, want)
}

func pressOnGrip(s *viewtest.Stage, key, keys string, modifiers ...chromedp.Modifier) {
	s.Exec(`shownAll(%s)[0].focus()`, fmt.Sprintf(`[data-grip=%q]`, key))
	browsertest.Run(s.Page, chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// dragDays drags a part of a timeline at the zoom of days to the right by some columns.
func dragDays(s *viewtest.Stage, selector string, columns float64) {
	x, y := s.Centre(selector, "")
	day := browsertest.Eval[float64](s.Page, `deep(".graft-ruler").clientWidth / 28`)
	browsertest.Run(s.Page, chromedp.DragAndDropXY(x, y, x+columns*day, y))
}

func cardsMoveBetweenLanes(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.ClickText(`[role=tab]`, "Work")
	waitTexts(s, `.graft-lane-head`, "Backlog (Website) (2) Points: 8", "Doing (2) Points: 9", "Backlog (Mobile) (3) Points: 13")
	s.Click(`[data-lane="2"] [aria-label="Next page"]`)
	waitTexts(s, `[data-lane="2"] .graft-name`, "App icon")

	// The link is what most people take a card by, and must not be followed.
	s.Drag(`[data-lane="0"] li:last-child a`, `[data-lane="1"] .graft-lane-head`)
	s.WaitText(`[data-lane="1"] .graft-lane-head`, "Doing (3) +1")
	waitTexts(s, `[data-lane="1"] .graft-name`, "Write the changelog", "Résumé upload")

	pressOnGrip(s, "2", kb.ArrowLeft)
	s.Until(`focused().matches('[data-lane="0"] [data-grip="2"]')`)
	s.WaitText(`[data-widget=board] [role=status]`, "Write the changelog: Backlog (Website)")
	s.Press(kb.ArrowLeft)
	s.Screenshot("drawings-drafted")
	submitted(t, s, `[["move", 3, {"column": 2}], ["move", 2, {"column": 1}]]`)
	waitTexts(s, `[data-lane="0"] .graft-name`, "Fix the login form", "Write the changelog")
}

func aRowPutBackLeavesNoDraft(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	for _, move := range []struct{ tab, widget, key, away, back string }{
		{"Work", "board", "2", kb.ArrowLeft, kb.ArrowRight},
		{"Calendar", "calendar", "3", kb.ArrowDown, kb.ArrowUp},
		{"Timeline", "timeline", "4", kb.ArrowRight, kb.ArrowLeft},
	} {
		s.ClickText(`[role=tab]`, move.tab)
		s.Wait(`[data-widget=` + move.widget + `]`)
		pressOnGrip(s, move.key, move.away)
		s.Wait(`.graft-drafts .graft-primary`)
		pressOnGrip(s, move.key, move.back)
		s.WaitGone(`.graft-drafts .graft-primary`)
	}

	// Once a move awaits review, going back is a change again.
	pressOnGrip(s, "4", kb.ArrowRight)
	submitted(t, s, `[["set_start", 4, {"date": "2027-03-11 09:00"}], ["set_due", 4, {"date": "2027-03-20 17:00"}]]`)
	pressOnGrip(s, "4", kb.ArrowLeft)
	s.Wait(`.graft-drafts .graft-primary`)
}

func anUntitledCalendarHasNoHeader(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.Update(enginetest.Plan(t, `"widgets": [{"id": "days", "type": "calendar", "query": "tasks", "start": "started", "end": "due"}]`), enginetest.Input())
	s.Wait(`[data-widget=days] .graft-window-bar`)
	s.WaitGone(`.graft-widget-head`)
	s.ClickText(`.graft-window-bar button`, "Day")
	s.Wait(`[data-zoom=day]`)
	s.Click(`.graft-widget-corner button`)
	s.Until(`window.downloaded === "days"`)
}

func aCalendarTurnsAndCounts(t *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	records := enginetest.Records()
	for id := 9; id < 18; id++ {
		records["tasks"] = append(records["tasks"], enginetest.Record{"id": id, "title": fmt.Sprint("Chore ", id), "due": "2027-03-25 10:00", "open": true})
	}
	crowded := engine.Input{Snapshot: enginetest.Snapshot(records), Now: enginetest.Now}
	s.ClickText(`[role=tab]`, "Calendar")
	waitTexts(s, `.graft-weekdays > :first-child`, "Sun")
	crowded.Snapshot.Locale = "en-GB"
	s.Update(plan, crowded)
	waitTexts(s, `.graft-weekdays > :first-child`, "Mon")
	s.WaitText(`.graft-calendar .graft-note`, "1 with no date is not shown.")

	s.ClickText(`.graft-day-more`, "+5 more")
	s.Until(`shownAll(".graft-agenda .graft-name").length === 9`)
	s.ClickText(`.graft-window-bar button`, "Week")
	s.WaitText(`.graft-window-bar strong`, "22 Mar – 28 Mar")
	s.Until(`shownAll(".graft-event").length === 9`)
	s.Screenshot("drawings-week")
	s.Click(`[aria-label=Later]`)
	s.WaitText(`.graft-window-bar strong`, "29 Mar – 4 Apr")
	s.Click(`[aria-label=Later]`)
	s.ClickText(`.graft-calendar .graft-note button`, "Go to 2 Apr 2027")
	waitTexts(s, `.graft-event .graft-name`, "App icon")
	enginetest.Equal(t, s.Texts(`.graft-event .graft-details`), `["17:00"]`)
}

func dayCell(day int) string {
	return fmt.Sprintf(`[data-day="%d"]`, time.Date(2027, time.March, day, 0, 0, 0, 0, time.UTC).Unix()/(24*60*60))
}

func eventsMoveAndKeepTheirTime(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.ClickText(`[role=tab]`, "Calendar")
	s.Drag(`.graft-event:has([data-grip="3"]) a`, dayCell(18))
	s.WaitText(`.graft-week:has(`+dayCell(18)+`) [data-moved=true]`, "Résumé upload")
	s.Drag(`.graft-event:has([data-grip="1"]) [data-part=end]`, dayCell(3))
	s.WaitText(`.graft-calendar [role=status]`, "Fix the login form: Mar 1 – Mar 3")
	pressOnGrip(s, "3", kb.ArrowDown)
	s.Until(`focused().matches(%s)`, `.graft-week:has(`+dayCell(25)+`) [data-grip="3"]`)
	submitted(t, s, `[["set_due", 1, {"date": "2027-03-03 17:00"}], ["set_due", 3, {"date": "2027-03-25 12:30"}]]`)
}

func barsMoveAndResize(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.ClickText(`[role=tab]`, "Timeline")
	s.WaitText(launchRow, "Mar 10 – Mar 19")
	// The window is the 28 days from 3 March.
	enginetest.Equal(t, browsertest.Eval[any](s.Page, shares, launchBar), `[[25, 36]]`)
	enginetest.Equal(t, browsertest.Eval[any](s.Page, `deepAll(".graft-arrow").map((e) => e.dataset.early)`), `["true", "false", "false"]`)

	escapeADrag(s, launchBar)
	dragDays(s, launchBar, 2)
	s.WaitText(launchRow, "Mar 12 – Mar 21")
	dragDays(s, launchBar+` [data-part=start]`, 14)
	s.WaitText(launchRow+` .graft-details`, "Mar 21")
	pressOnGrip(s, "4", kb.ArrowRight, chromedp.ModifierShift)
	s.WaitText(launchRow, "Mar 21 – Mar 22")
	submitted(t, s, `[["set_start", 4, {"date": "2027-03-21 09:00"}], ["set_due", 4, {"date": "2027-03-22 17:00"}]]`)

	s.Click(`[aria-label="Go to Apr 2, 2027"]`)
	s.WaitText(`.graft-window-bar strong`, "Mar 26, 2027 – Apr 22, 2027")
	s.ClickText(`.graft-window-bar button`, "All")
	s.WaitGone(`.graft-beyond`)
}

// escapeADrag sees a bar follow the pointer, and then go back.
func aDragBuildsOnTheLastWhileItsViewArrives(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.ClickText(`[role=tab]`, "Timeline")
	s.WaitText(launchRow, "Mar 10 – Mar 19")
	release := s.Hold()
	dragDays(s, launchBar, 2)
	s.WaitText(launchRow, "Mar 12 – Mar 21")

	x, y := s.Centre(launchBar, "")
	day := browsertest.Eval[float64](s.Page, `deep(".graft-ruler").clientWidth / 28`)
	browsertest.Run(s.Page, chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft))
	release()
	s.WaitText(`.graft-feature`, "What if: not saved yet")
	browsertest.Run(s.Page, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+day, y, chromedp.ButtonLeft))
	browsertest.Run(s.Page, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x+day, y, chromedp.ButtonLeft))
	s.WaitText(launchRow, "Mar 13 – Mar 22")
	submitted(t, s, `[["set_start", 4, {"date": "2027-03-13 09:00"}], ["set_due", 4, {"date": "2027-03-22 17:00"}]]`)
}

func escapeADrag(s *viewtest.Stage, bar string) {
	x, y := s.Centre(bar, "")
	left := chromedp.ButtonLeft
	browsertest.Run(s.Page, chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, left))
	browsertest.Run(s.Page, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+100, y, left))
	s.Wait(bar + `[data-moved=true]`)
	s.Press(kb.Escape)
	browsertest.Run(s.Page, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x+100, y, left))
	s.Wait(bar + `[data-moved=false]`)
}
