package renderer_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
)

//go:embed testdata/drawings.json
var drawings string

var drawingTabs = []string{"Charts", "Work", "Calendar", "Timeline"}

// TestDrawings shares one browser among its parts. Each starts with no choices made and nothing drafted.
func TestDrawings(t *testing.T) {
	plan := enginetest.Plan(t, strings.Trim(drawings, "{}\n"))
	s := viewtest.Show(t, plan, enginetest.Input())
	for _, part := range []func(*testing.T, *viewtest.Stage, *engine.Plan){
		drawingsAreAccessibleInEveryLook,
		barsAreAsLongAsTheirFigures,
		chartsAreReadByKeyboard,
		spreadsAndForecastsAreReadByKeyboard,
		linesBreakWhereAValueIsMissing,
		aPieSwitchesFoldsAndOpens,
		cardsMoveBetweenLanes,
		aRowPutBackLeavesNoDraft,
		anUntitledCalendarHasNoHeader,
		aCalendarTurnsAndCounts,
		eventsMoveAndKeepTheirTime,
		barsMoveAndResize,
		aDragBuildsOnTheLastWhileItsViewArrives,
		drawingsRunRightToLeft,
		someRowsAreListedAndNotDrawn,
	} {
		s.Replace(plan, enginetest.Input())
		part(t, s, plan)
	}
}

func drawingsAreAccessibleInEveryLook(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	for _, tab := range drawingTabs {
		s.ClickText(`[role=tab]`, tab)
		s.EachLayout(func(layout string) {
			s.Until(fits)
			s.Axe("main")
			s.Screenshot("drawings-" + tab + "-" + layout)
		})
	}
	enginetest.Equal(t, s.Texts(`.graft-failure`), `[]`)
	browsertest.Call(s.Page, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	defer browsertest.Call(s.Page, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	s.WaitGone(`.graft-window-bar button, .graft-grip`)
	s.Wait(`.graft-span`)
	s.Screenshot("drawings-print")
}

// shares gives where each element starts and how long it is, in hundredths of its parent's width from the left.
const shares = `deepAll(%s).map((e) => [e, e.parentElement].map((e) => e.getBoundingClientRect()))
	.map(([box, all]) => [box.left - all.left, box.width].map((px) => Math.round(100 * px / all.width)))`

func barsAreAsLongAsTheirFigures(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	const firstBars = `[data-widget=load] .graft-probe + .graft-bar-row .graft-bar`
	enginetest.Equal(t, browsertest.Eval[any](s.Page, shares, firstBars), `[[0, 65], [65, 15]]`)
	enginetest.Equal(t, browsertest.Eval[any](s.Page, shares, `[data-widget=signed] .graft-bar`), `[[27, 7], [13, 20], [33, 7], [33, 27]]`)
	s.WaitText(`[data-widget=signed] .graft-pager`, "1–4 of 7")

	s.Click(firstBars + `[data-series="1"]`)
	waitTexts(s, `[data-drill] tbody a[href*=task]`, "Fix the login form")
	s.WaitText(`[data-widget=load] .graft-tooltip`, "Alex Kim (akim) Mobile 13 Website 3 Target 10 Total 16")

	s.ClickText(`[data-widget=load] .graft-legend button`, "Mobile")
	s.Wait(`[data-widget=load] [aria-pressed=false]`)
	enginetest.Equal(t, browsertest.Eval[any](s.Page, shares, firstBars), `[[0, 30]]`)
}

func chartsAreReadByKeyboard(_ *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	says := func(text string) { s.Until(`focused().ariaValueText === %s`, text) }
	s.WaitText(`[data-widget=weekly] .graft-note`, "Not drawn, because Week is missing: Tasks: 1")
	s.Exec(`deep("[data-widget=weekly] [role=slider]").focus()`)
	says("Feb 22, 2027, Tasks: 1")
	s.Press(kb.ArrowRight + kb.ArrowRight + kb.ArrowUp)
	says("Mar 8, 2027, Points: 6")
	s.Press(kb.Enter)
	waitTexts(s, `[data-drill] tbody a[href*=task]`, "Write the changelog", "Résumé upload")
	s.Click(`[data-drill] [aria-label=Close]`)
	s.WaitGone(`[data-drill]`)
	says("Mar 8, 2027, Points: 6")
}

func linesBreakWhereAValueIsMissing(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	enginetest.Equal(t, browsertest.Eval[any](s.Page, `deep("[data-widget=levels] .graft-line").getAttribute("d").match(/[ML][\d.]+/g)`),
		`["M0", "L0.25", "M0.75", "L1"]`)
	waitTexts(s, `[data-widget=levels] .graft-scale > *`, "-2", "0", "2", "4")
	waitTexts(s, `[data-widget=levels] .graft-axis > *`, "Dec 30 2026", "Dec 31", "Jan 1 2027", "Jan 2", "Jan 3")
	enginetest.Equal(t, browsertest.Eval[any](s.Page, `deepAll("[data-widget=trend] .graft-line").map((e) => getComputedStyle(e).strokeDasharray !== "none")`),
		`[false, true, true]`)
}

func aPieSwitchesFoldsAndOpens(_ *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	waitTexts(s, `[data-widget=projects] li`, "Mobile 3 37.5%", "Website 5 62.5%")
	s.Click(`[aria-label="Include Mobile"]`)
	waitTexts(s, `[data-widget=projects] li`, "Mobile 3 –", "Website 5 100.0%")
	s.ClickText(`[data-widget=letters] button`, "2 others 3 6.0%")
	waitTexts(s, `[data-widget=letters] li:nth-child(n+7)`, "<i>I</i> 14 28.0%", "2 others 3 6.0%", "A 1 2.0%", "B 2 4.0%")
	s.ClickText(`[data-widget=late] button`, "Website 3 of 5 60%")
	waitTexts(s, `[data-drill] tbody a[href*=task]`, "Fix the login form", "Write the changelog", "Résumé upload")
}

func drawingsRunRightToLeft(t *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	input := enginetest.Input()
	input.Snapshot.Locale = "ar-EG"
	s.Update(plan, input)
	s.Wait(`.graft-feature[dir=rtl]`)
	enginetest.Equal(t, browsertest.Eval[any](s.Page, shares, `[data-widget=load] .graft-probe + .graft-bar-row .graft-bar`), `[[35, 65], [20, 15]]`)
	for _, tab := range drawingTabs {
		s.ClickText(`[role=tab]`, tab)
		s.Until(fits)
		s.Screenshot("drawings-" + tab + "-rtl")
	}
	dragDays(s, launchBar, -2)
	pressOnGrip(s, "4", kb.ArrowLeft)
	submitted(t, s, `[["set_start", 4, {"date": "2027-03-13 09:00"}], ["set_due", 4, {"date": "2027-03-22 17:00"}]]`)
}

func someRowsAreListedAndNotDrawn(_ *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	input := enginetest.Input()
	input.Limit = 2
	s.Update(plan, input)
	waitTexts(s, `[data-widget=letters] tbody tr`, "A 1", "B 2")
	s.WaitText(`[data-widget=letters] .graft-pager`, "1–2 of 9")
}
