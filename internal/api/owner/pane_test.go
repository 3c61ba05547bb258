package owner_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/fixtures/standin"
	"graft/fixtures/standin/sample"
	"graft/internal/api/owner"
	"graft/internal/store"
	"graft/internal/testkit/browsertest"
	"graft/review"
)

func onlyTheLinkLetsABrowserIn(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	p.Go(r.pane.PublicLink())
	p.WaitText(".owner-empty", "Open the owner link")

	p.Go(r.pane.Link())
	p.WaitText("h2", "Add your first feature")
	p.Until(`!location.href.includes("key=")`)

	p.Go(r.pane.PublicLink() + "#key=wrong&history")
	p.Until(`location.hash.startsWith("#history")`)
	p.Reload()
	p.WaitText("h2", "Receipts")
}

func aReviewIsCancelledConfirmedFoundAndUndone(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	tasks := r.addTasks(hostileTitle, "Renew the certificate")
	comment := blueprint.Change{Action: "comment", Record: blueprint.NumberID(tasks[1]), Values: map[string]any{"text": "Zoë has this now.\nAsk her first."}}
	due := blueprint.Change{Action: "set_due", Record: blueprint.NumberID(tasks[1]), Values: map[string]any{"date": "2027-03-10"}}
	changes := []blueprint.Change{reassign(tasks[0], sample.Zoe), due, comment, reassign(tasks[1], 0)}
	first := r.propose("Zoë has <i>room</i> this week.\u202e", changes...)
	r.inPane(p, "")

	p.WaitText(".review-reason", "own words, which Graft has not checked Zoë has <i>room</i> this week.⟨U+202E⟩")
	p.WaitText(".review-items", hostileTitle)
	p.WaitText(".review-items ins", "Mar 10, 2027, 5:00 PM GMT+9")
	p.WaitText(".review", "1 change cannot be undone.")
	p.WaitText(".graft-omitted", "1 proposed change was left out")
	p.Set(".review-wait select", "8 seconds")
	r.stretchWait("8")
	p.Until(`!deep("[name=confirm]").disabled`)
	checkAccessibility(p, "html", "review-pending")
	p.Click("[name=confirm]")
	p.WaitText(".review-status", "Starts in")
	p.Screenshot("review-waiting")
	p.ClickText("[name=stop]", "Cancel")
	p.Wait(".review[data-state=rejected]")
	r.awaitState(first.ID, review.Rejected)
	r.wantWrites(0)

	r.call(owner.Request{Op: owner.OpSetWait, Seconds: 0})
	r.propose("Second try", changes...)
	p.Click(".review-list li:nth-child(2) button")
	p.Click("[name=confirm]")
	p.WaitText(".review-status", "3 of 3 changes applied.")
	r.wantOwner(tasks[0], sample.Zoe)

	p.ClickText("nav button", "History")
	p.Type("[type=search]", "second CERTIFICATE")
	p.WaitText(".review-pages", "1 review")
	p.Click(".review-list button")
	p.Wait(".review[data-state=applied]")
	checkAccessibility(p, "html", "review-receipt")
	p.ClickText(".review-items button", "Undo")
	p.WaitText(".review-heading", "An undo that you asked for")
	p.Click("[name=confirm]")
	p.Wait(".review[data-state=applied]")
	r.wantOwner(tasks[0], 0)
	r.wantWrites(4)
}

// stretchWait waits for the confirm wait to be set, then makes it an hour, so that a slow machine can cancel in time.
func (r *rig) stretchWait(seconds string) {
	db, err := store.Open(r.t.Context(), r.Home)
	if err != nil {
		r.t.Fatal(err)
	}
	defer db.Close()
	r.until("the wait is set", func() bool {
		const stretch = `UPDATE settings SET value = '3600' WHERE name = 'confirm_wait' AND value = ? RETURNING 1`
		return db.QueryRowContext(r.t.Context(), stretch, seconds).Scan(new(int)) == nil
	})
}

func aFloodMovesNothingThatIsBeingRead(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	tasks := r.addTasks("Being read", "Noise")
	r.propose("", reassign(tasks[0], sample.Zoe))
	r.inPane(p, "")
	p.WaitText(".review-items", "Being read")
	const layout = `[".review", "[name=confirm]", ".review-list li", "nav button:last-child"].map(s => JSON.stringify(deep(s).getBoundingClientRect()))`
	before := browsertest.Eval[[]string](p, layout)

	for n := 1; n < review.MaxPending; n++ {
		r.propose("", blueprint.Change{Action: "set_score", Record: blueprint.NumberID(tasks[1]), Values: map[string]any{"score": float64(n)}})
	}
	p.Until(`deepAll(".review-list li").length === %s`, review.MaxPending)
	if after := browsertest.Eval[[]string](p, layout); !slices.Equal(before, after) {
		t.Errorf("moved from\n%s\nto\n%s", before, after)
	}
	p.Screenshots("review-flood")
	p.Click("[name=confirm]")
	p.Wait(".review-list li:first-child [data-state=applied]")
	p.WaitText(".review[data-state=applied]", "Being read")
	r.wantOwner(tasks[0], sample.Zoe)
	r.wantWrites(1)

	// The next review's Confirm appears where the last one was, and is dead when it does.
	p.Exec(`new MutationObserver(() => window.bornDisabled ??= deep("[name=confirm]")?.disabled).observe(document.body, {childList: true, subtree: true})`)
	p.Click(".review-list li:nth-child(2) button")
	p.Until(`window.bornDisabled === true`)
}

func aLongReviewIsShownWholeAndCanBeStopped(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	titles := make([]string, review.MaxChanges)
	for i := range titles {
		titles[i] = fmt.Sprint("Task ", i)
	}
	var changes []blueprint.Change
	for _, task := range r.addTasks(titles...) {
		changes = append(changes, reassign(task, sample.Zoe))
	}
	pending := r.propose("", changes...)
	sent, release := make(chan struct{}), make(chan struct{})
	r.kanboard.Standin.FailNextWrite(standin.Fault{AfterCommit: func() {
		close(sent)
		select {
		case <-release:
		case <-t.Context().Done():
		}
	}})

	r.inPane(p, "")
	p.Until(`deepAll(".review-items > li").length === %s`, review.MaxChanges)
	p.Click(".review-items > li:first-child > input")
	p.ClickText("[name=confirm]", "Confirm 499 changes")
	<-sent
	p.Wait(".review-status progress")
	p.ClickText("[name=stop]", "Stop")
	p.Wait(".review-items > li:last-child [data-state=rejected]")
	close(release)
	r.awaitState(pending.ID, review.Partial)
	p.WaitText(".review-status", "1 of 499 changes applied. You left out 1 change.")
	r.wantOwner(changes[1].Record.Number(), sample.Zoe)
	r.wantWrites(1)
}

func anUnknownOutcomeIsSettledByChecking(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.propose("", reassign(r.addTasks("Renew the certificate")[0], sample.Zoe))
	r.kanboard.Standin.FailNextWrite(standin.Fault{Kind: standin.LandLate})
	r.inPane(p, "")
	p.Click("[name=confirm]")
	p.Wait(".review[data-state=needs_check]")
	if buttons := strings.Join(p.Texts(".review-bar button"), ", "); buttons != "Dismiss, Check now" {
		t.Errorf("it offers %s", buttons)
	}
	p.Click("[name=check]")
	p.WaitText(".review-status", "not found in the app")
	p.Screenshots("review-unknown")
	if _, err := r.kanboard.Standin.LandLateWrites(); err != nil {
		t.Fatal(err)
	}
	p.Click("[name=check]")
	p.Wait(".review[data-state=applied]")
	r.wantWrites(1)
}

func aReviewIsRejectedAndAnUnknownOutcomeDismissed(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	tasks := r.addTasks("Renew the certificate", "Has no owner\u202e")
	unwanted := r.propose("", reassign(tasks[0], sample.Zoe), reassign(tasks[1], 0))
	r.inPane(p, "")
	p.WaitText(".graft-omitted", "Has no owner⟨U+202E⟩")
	p.ClickText("[name=reject]", "Reject")
	p.Wait(".review[data-state=rejected]")
	p.WaitGone(".review-bar button")
	r.awaitState(unwanted.ID, review.Rejected)
	r.wantWrites(0)

	r.kanboard.Standin.FailNextWrite(standin.Fault{Kind: standin.LandLate})
	unknown := r.propose("", reassign(tasks[0], sample.Zoe))
	p.Click(".review-list li:nth-child(2) button")
	p.Click("[name=confirm]")
	p.ClickText("[name=dismiss]", "Dismiss")
	p.Wait(".review[data-state=dismissed]")
	p.Until(`!document.title.startsWith("(")`)
	r.awaitState(unknown.ID, review.Dismissed)
	r.wantWrites(1)
}
