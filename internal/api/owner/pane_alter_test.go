package owner_test

import (
	"testing"

	"graft/blueprint"
	"graft/internal/testkit/browsertest"
)

func anAlteredReviewIsListedAsReplaced(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	task := blueprint.NumberID(r.addTasks("Ship it")[0])
	r.propose("", blueprint.Change{Action: "set_description", Record: task, Values: map[string]any{"description": "In summer"}})
	r.inPane(p, "")
	p.Click(`[aria-label^="Alter: "]`)
	p.Type(".review-alter textarea", "Later")
	p.Click(`[name="alter"]`)
	p.WaitText(".review-list li:first-child", "Replaced")
	p.WaitText(".review-list li:nth-child(2)", "Awaiting review")
}
