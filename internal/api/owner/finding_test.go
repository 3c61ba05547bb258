package owner_test

import (
	"testing"

	"github.com/chromedp/chromedp/kb"

	"graft/internal/api/owner"
	"graft/internal/testkit/browsertest"
)

func theBoardsFeaturesAreGroupedAndFoundByKey(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	for _, name := range []string{"release-room", "my-day", "throughput", "stand-up", "workload", "timesheet", "weekly-status"} {
		r.call(owner.Request{Op: owner.OpAddTemplate, ID: name})
	}
	r.inPane(p, "&features")
	p.Click(`[aria-label="Group: Workload"]`)
	p.Type(".feature-rename input", "Mondays"+kb.Enter)
	p.WaitText(`[data-feature="workload"] .owner-meta`, "Mondays")
	p.Screenshot("features-grouped")

	p.ClickText("nav button", "Board")
	p.WaitText(`.board-group[aria-label="Mondays"] button`, "Workload")
	p.Wait("[data-widget=overdue]")
	checkAccessibility(p, ".board-features", "board-groups")
	p.Exec(`focused().blur()`) // Press would send its Enter on to the button that gets the focus back
	p.PressShortcut("g")
	p.Press("daily" + kb.ArrowDown + kb.Enter)
	p.WaitText(".board-group [aria-current]", "Stand-up")
	p.WaitGone(".graft-switcher")
}
