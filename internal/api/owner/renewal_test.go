package owner_test

import (
	"fmt"
	"testing"

	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/internal/api/owner"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
	"graft/review"
)

func aChangeIsMadeOnceThroughRenewalsInThePaneAndThePage(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.addTasks("Fix login", "Fix search", "Fix export")
	r.inApp(p, r.publish(service.Publication{Document: r.triage()}))
	for n := 1; n <= 3; n++ {
		p.ClickText(row(n)+"button", "Reassign")
		p.Set(".graft-popup select", "Zoë Müller-Ødegård")
		p.ClickText(".graft-popup button", "Add to draft")
	}
	p.ClickText(".graft-drafts button", "Send for review")
	pane := openReview(p)
	first := r.onlyOpen().ID

	// Kanboard goes down once the first write has been read back.
	r.kanboard.Standin.SetFaults(func(api.Request) standin.Fault {
		if got, _ := r.Review(t.Context(), first); got != nil && got.Counts[review.Applied] > 0 {
			return standin.Fault{Kind: standin.StatusBeforeCommit}
		}
		return standin.Fault{}
	})
	pane.Click("[name=confirm]")
	pane.Wait(".review[data-state=partial]")
	p.WaitText(".graft-drafts", "1 of 3 changes applied.")
	r.kanboard.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{} })

	// A renewal in the pane shows on the page. The page renews it again after a rename.
	pane.ClickText("[name=renew]", "Propose again")
	pane.Wait(".review[data-state=pending]")
	p.WaitText(".graft-drafts", "2 changes await you.")
	r.call(owner.Request{Op: owner.OpRename, ID: "triage", Title: "Renamed"})
	pane.ClickText("[name=reject]", "Reject")
	p.ClickText(".graft-drafts button", "Propose again")
	p.Wait(row(2) + "[data-state=pending]")

	pane.Go(fmt.Sprint(r.pane.Link(), "&history=", first))
	pane.Wait(".review[data-state=renewed]")
	pane.Screenshots("review-renewed")
	pane.ClickText("[name=review]", "Open the later review")
	pane.ClickText("[name=confirm]", "Confirm 2 changes")
	p.WaitText(".graft-drafts", "3 of 3 changes applied.")
	r.wantWrites(3)

	// The first receipt follows an undo that is made elsewhere.
	pane.Go(fmt.Sprint(r.pane.Link(), "&history=", first))
	pane.WaitText(".review-status", "3 of 3 changes applied.")
	pane.WaitGone("[name=renew]")
	r.call(owner.Request{Op: owner.OpUndo, ID: first, Items: []int{2}})
	r.confirmOnly()
	pane.Wait(".review[data-state=partly_undone]")
	p.WaitText(".graft-drafts", "2 of 3 changes applied. 1 change was undone.")
	p.Wait(row(3) + "[data-state=undone]")
	pane.Type("[type=search]", "partly undone zoe")
	pane.WaitText(".review-pages", "3 reviews")
	checkAccessibility(pane, ".owner-split", "review-undone")
	p.Screenshots("editing-undone")
	r.wantWrites(4)
}
