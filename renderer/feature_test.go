package renderer_test

import (
	_ "embed"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp/kb"

	"graft/engine"
	"graft/engine/enginetest"
	"graft/engine/table"
	"graft/internal/testkit/browsertest"
	"graft/internal/testkit/viewtest"
)

//go:embed testdata/gallery.json
var gallery string

func galleryInput() engine.Input {
	input := enginetest.Input()
	input.Snapshot.Loading = []table.FieldName{{Entity: "tasks", Field: "started"}}
	return input
}

// TestFeature shares one browser among its parts. Each starts on the gallery with no choices made.
func TestFeature(t *testing.T) {
	plan := enginetest.Plan(t, strings.Trim(gallery, "{}\n"))
	s := viewtest.Show(t, plan, galleryInput())
	for _, part := range []func(*testing.T, *viewtest.Stage, *engine.Plan){
		everyStateIsAccessibleInEveryLayout,
		everyTypeIsLoadingEmptyAndFailed,
		aLongReadShowsItsProgress,
		tableSortsPagesAndOpensByKeyboard,
		typingSurvivesNewViews,
		controlsFilter,
		aVanishedChoiceCanBeReplaced,
		figuresOpenTheirRows,
		editsReachThePlan,
		aLongTextIsFolded,
		paperHoldsEveryTabAndNoTools,
		rightToLeft,
		valuesFollowTheViewsLocaleAndZone,
	} {
		s.Replace(plan, galleryInput())
		part(t, s, plan)
	}
}

// waitTexts waits until the visible elements selected hold exactly these texts.
func waitTexts(s *viewtest.Stage, selector string, want ...string) {
	s.Until(`shownAll(%s).map(textOf).join("|") === %s`, selector, strings.Join(want, "|"))
}

const (
	workIDs   = `[data-widget=work] td[data-kind=label]`
	taskCount = `[data-widget=figures] li:first-child .graft-metric-value`
	fits      = `document.documentElement.scrollWidth <= innerWidth`
)

func everyStateIsAccessibleInEveryLayout(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.Click(`.graft-expand`)
	s.WaitText(`.graft-children`, "Reproduce it")
	s.WaitText(`[data-widget=digest]`, "<img src=x> is text.")
	for _, tab := range []string{"Work", "Totals", "States"} {
		s.ClickText(`[role=tab]`, tab)
		s.EachLayout(func(layout string) {
			s.Axe("main")
			s.Screenshot("feature-" + tab + "-" + layout)
			if !browsertest.Eval[bool](s.Page, fits) {
				t.Errorf("%s is wider than the window in %s", tab, layout)
			}
		})
	}
	s.WaitText(`[data-widget=empty]`, "None is that large.")
	s.WaitText(`[data-widget=failed]`, "Kit Moss")
	s.WaitText(`[data-widget=waiting]`, "Loading")
}

func tableSortsPagesAndOpensByKeyboard(_ *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	waitTexts(s, `[data-widget=work] td[data-kind=time]`, "Mar 5, 2027, 5:00 PM", "Mar 8, 2027", "Mar 9, 2027, 12:30 PM")
	s.ClickText(`[data-widget=work] th button`, "Points")
	waitTexts(s, workIDs, "#8", "#2", "#1")
	s.Press(kb.Enter)
	waitTexts(s, workIDs, "#6", "#4", "#3")
	s.WaitText(`[aria-sort=descending]`, "Points")

	s.Click(`[aria-label="Next page"]`)
	s.WaitText(`.graft-pager`, "4–6 of 7")
	s.Press(kb.Enter)
	waitTexts(s, workIDs, "#7")
	s.Until(`focused().ariaLabel === "Next page"`)
	waitTexts(s, `[data-widget=work] tfoot`, "Total 30")
	s.Click(`[data-widget=work] [title="Download as CSV"]`)
	s.Until(`window.downloaded === "work"`)

	s.ClickText(`[role=tab]`, "Work")
	s.Press(kb.ArrowRight)
	s.ClickText(`[data-widget=grouped] th button`, "Backlog (Website)")
	s.Until(`!textOf(deep("[data-widget=grouped]")).includes("login")`)
	s.WaitText(`[data-widget=grouped] tfoot`, "€10,200.00")
}

func typingSurvivesNewViews(_ *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	s.Type(`[data-widget=work] [type=search]`, "res")
	waitTexts(s, workIDs, "#3")
	loading := galleryInput()
	loading.Snapshot.Loading = []table.FieldName{{Entity: "tasks"}}
	s.Update(plan, loading)
	s.Wait(`[data-widget=work][data-state=loading]`)
	s.Press("um")
	s.Update(plan, galleryInput())
	waitTexts(s, workIDs, "#3")
	s.Press("x")
	s.WaitText(`[data-widget=work]`, "Nothing matches the search.")
	s.Until(`focused().value === "resumx"`)
}

func controlsFilter(_ *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.Click(`[data-control=closed] input`)
	waitTexts(s, taskCount, "8")
	s.Set(`[data-control=pick] select`, "Website")
	waitTexts(s, taskCount, "5")
	s.Click(`[data-control=people] button`)
	s.ClickText(`.graft-multi-list label`, "Dana Reyes")
	s.ClickText(`.graft-multi-list label`, "Alex Kim (alex)")
	waitTexts(s, taskCount, "3")
	s.Axe("main")
	s.Screenshot("feature-controls")
	s.Press(kb.Escape)
	s.WaitGone(`.graft-multi-list`)
	s.Set(`[aria-label="Due: from"]`, "2027-03-01")
	waitTexts(s, taskCount, "2")
	s.Type(`[data-control=least] input`, "1.5")
	waitTexts(s, workIDs, "#4")
	s.Type(`[data-control=least] input`, "21")
	s.WaitText(`[data-control=least] [role=alert]`, "at most 20")
	s.ClickText(`.graft-controls button`, "Reset")
	waitTexts(s, taskCount, "7")
}

func aVanishedChoiceCanBeReplaced(_ *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	s.Set(`[data-control=pick] select`, "Mobile")
	waitTexts(s, taskCount, "3")
	records := enginetest.Records()
	records["projects"], records["tasks"], records["columns"] = records["projects"][:1], records["tasks"][:5], records["columns"][:2]
	s.Update(plan, engine.Input{Snapshot: enginetest.Snapshot(records), Now: enginetest.Now})
	s.WaitText(`[data-control=pick] [role=alert]`, "no longer available")
	s.Wait(`[data-widget=figures][data-state=error]`)
	s.Screenshot("feature-vanished")
	s.Set(`[data-control=pick] select`, "All")
	waitTexts(s, taskCount, "4")
}

func figuresOpenTheirRows(_ *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.ClickText(`.graft-metric`, "Overdue")
	waitTexts(s, `[data-drill] td[data-kind=text]`, "Fix the login form", "Write the changelog", "Résumé upload", "Offline mode")
	s.Axe("main")
	s.Screenshot("feature-drill")
	s.Click(`[data-drill] th button`)
	s.Press(kb.Escape)
	s.WaitGone(`[data-drill]`)
	s.Until(`textOf(focused()) === "Overdue 4"`)

	s.ClickText(`[role=tab]`, "Totals")
	s.ClickText(`[data-widget=grid] td button`, "13")
	waitTexts(s, `[data-drill] .graft-widget-title`, "Alex Kim (akim) · Mobile")
	s.WaitText(`[data-drill]`, "Offline mode")
}

func editsReachThePlan(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	s.ClickText(`.graft-metric`, "Overdue")
	s.ClickText(`[data-drill] tbody tr:last-child button`, "Close")
	s.Click(`.graft-drafts .graft-primary`)
	s.Wait(`[data-drill] tbody tr:last-child [data-state=pending]`)
	enginetest.Equal(t, s.Proposed(), `[{"action": "close", "record": 6}]`)
}

func aLongTextIsFolded(_ *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	records := enginetest.Records()
	records["tasks"][0]["description"] = strings.Repeat("A line.\n", 60)
	s.Update(plan, engine.Input{Snapshot: enginetest.Snapshot(records), Now: enginetest.Now})
	s.Until(`deep(".graft-folded").offsetHeight < 150`)
	s.Screenshot("feature-folded")
	s.ClickText(`.graft-folded button`, "Show more")
	s.Until(`deep(".graft-folded").offsetHeight > 900`)
}

func paperHoldsEveryTabAndNoTools(t *testing.T, s *viewtest.Stage, _ *engine.Plan) {
	browsertest.Call(s.Page, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	defer browsertest.Call(s.Page, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	waitTexts(s, `.graft-tab-title`, "Work", "Totals", "States")
	s.WaitText(`.graft-filters`, "Closed too No")
	s.WaitText(`.graft-pager`, "1–3 of 7")
	enginetest.Equal(t, s.Texts(`input, select, .graft-tool, .graft-edit, [role=tab]`), `[]`)
}

func rightToLeft(t *testing.T, s *viewtest.Stage, plan *engine.Plan) {
	input := galleryInput()
	input.Snapshot.Locale = "ar-EG"
	s.Update(plan, input)
	s.Wait(`.graft-feature[dir=rtl]`)
	waitTexts(s, taskCount, "٧")
	s.Screenshot("feature-rtl")
	s.ClickText(`[role=tab]`, "Work")
	s.Press(kb.ArrowLeft)
	s.WaitText(`[aria-selected=true]`, "Totals")
	if !browsertest.Eval[bool](s.Page, fits) {
		t.Error("the feature is wider than the window")
	}
}
