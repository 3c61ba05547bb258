package review_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"graft/blueprint"
	"graft/review"
)

func (d *fixture) renew(of *review.Review) *review.Review {
	d.t.Helper()
	return d.ok(d.Renew(d.ctx, of.ID, owner))
}

func (d *fixture) undo(of *review.Review, items ...int) *review.Review {
	d.t.Helper()
	return d.ok(d.Undo(d.ctx, of.ID, items))
}

// wantNext checks a review's state as it is now, and what the owner is offered.
func (d *fixture) wantNext(of *review.Review, state review.State, next ...review.Decision) *review.Review {
	d.t.Helper()
	got := d.ok(d.Get(d.ctx, of.ID))
	if got.State != state || !slices.Equal(got.Next, next) {
		d.t.Fatalf("%s, offering %v; want %s, offering %v", got.State, got.Next, state, next)
	}
	return got
}

func (d *fixture) wantProblem(words string) func(*review.Review, error) {
	return func(_ *review.Review, err error) {
		d.t.Helper()
		if !errors.As(err, new(blueprint.Problems)) || !strings.Contains(err.Error(), words) {
			d.t.Fatalf("got the error %v, want %q", err, words)
		}
	}
}

func TestAChangeIsMadeOnceHoweverOftenItIsRenewed(t *testing.T) {
	d := newFixture(t)
	d.app.unreadable = map[int64]bool{2: true}
	first := d.confirm(d.propose(set(1, "a", "+1"), set(2, "a", "+1")))
	second := d.confirm(d.renew(first))
	d.app.unreadable = nil
	d.app.record(2)["a"] = "10"

	third := d.renew(second)
	for _, earlier := range []*review.Review{first, second} {
		if got := d.ok(d.Get(d.ctx, earlier.ID)); got.State != review.Renewed || got.Awaits != third.ID || got.Allows(review.Renew) || d.renew(earlier).ID != third.ID {
			t.Errorf("while the renewal waits: %+v", got)
		}
	}
	d.confirm(third)
	for _, earlier := range []*review.Review{first, second, third} {
		d.wantNext(earlier, review.Applied, review.Undo)
		d.wantError(review.ErrNotRenewable)(d.Renew(d.ctx, earlier.ID, owner))
	}
	receipt := d.want(first, 2, review.Applied, review.Applied).Items[1]
	if receipt.Index != 1 || receipt.Edits[0].After.Text != "11" || receipt.Outcome != nil || receipt.Sequel.Review != third.ID {
		t.Errorf("the first receipt says %+v", receipt)
	}

	undo := d.confirm(d.undo(first))
	d.want(first, 4, review.Undone, review.Undone)
	d.wantNext(second, review.Undone)
	d.wantError(review.ErrNotUndoable)(d.Undo(d.ctx, third.ID, nil))
	d.confirm(d.undo(undo, 0))
	d.wantNext(first, review.PartlyUndone, review.Undo)
	d.want(first, 5, review.Undone, review.Applied)
}

func TestManyProcessesRenewOrUndoOnce(t *testing.T) {
	d := newFixture(t)
	atOnce := func(open func(*fixture) (*review.Review, error)) *review.Review {
		opened := make([]*review.Review, 6)
		var planning, all sync.WaitGroup
		planning.Add(len(opened))
		for i := range opened {
			other := fixtureOn(t, d.ctx, d.db, d.LockDir, "dana")
			other.elapsed.Store(d.elapsed.Load())
			other.app.records[1] = review.Values{"a": d.app.record(1)["a"], "b": "0"}
			// None stores its review before all have found the change free.
			other.app.onPlan = sync.OnceFunc(func() { planning.Done(); planning.Wait() })
			all.Go(func() { opened[i] = other.ok(open(other)) })
		}
		all.Wait()
		if open := d.ids(review.Filter{Open: true}); len(open) != 1 || slices.ContainsFunc(opened, func(r *review.Review) bool { return r.ID != open[0] }) {
			t.Fatalf("open: %v", open)
		}
		return opened[0]
	}
	first := d.propose(set(1, "a", "+1"))
	d.pass(review.Lifetime)
	d.confirm(atOnce(func(d *fixture) (*review.Review, error) { return d.Renew(d.ctx, first.ID, agent) }))
	d.confirm(atOnce(func(d *fixture) (*review.Review, error) { return d.Undo(d.ctx, first.ID, nil) }))
	d.want(first, 2, review.Undone)
}

func TestAnUndoThatWasRenewedIsNotOfferedAgain(t *testing.T) {
	d := newFixture(t)
	done := d.confirm(d.propose(set(1, "a", "1")))
	expired := d.undo(done)
	d.wantNext(done, review.Applied)
	d.pass(review.Lifetime)
	d.wantNext(done, review.Applied, review.Undo)
	d.confirm(d.undo(done))
	d.app.record(1)["a"] = "1"
	d.wantError(review.ErrNotRenewable)(d.Renew(d.ctx, expired.ID, owner))
	d.want(expired, 2, review.Applied)
}

func TestWhatWasStoppedCanBeRenewedAndWhatWasDroppedCannot(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(3)...)
	d.wantNext(shown, review.Pending, review.Reject, review.Confirm)
	d.queue(shown, 0, 1)
	d.wantNext(shown, review.Queued, review.Stop)
	d.ok(d.Stop(d.ctx, shown.ID))
	d.wantNext(shown, review.Rejected, review.Renew)
	d.want(d.confirm(d.renew(shown), 1), 1, review.Rejected, review.Applied)
	if got := d.wantNext(shown, review.Applied, review.Undo); got.Dropped != 2 {
		t.Errorf("%d were dropped", got.Dropped)
	}
	d.wantNext(d.ok(d.Reject(d.ctx, d.propose(set(9, "a", "1")).ID)), review.Rejected)
}

func TestADismissedChangeIsRenewedUnlessItLandedAfterAll(t *testing.T) {
	d := newFixture(t)
	dismiss := func(fate fate, record int64) *review.Review {
		d.app.fate = fate
		unknown := d.wantNext(d.confirm(d.propose(set(record, "a", "+1"))), review.NeedsCheck, review.Dismiss, review.Check)
		d.app.fate = lands
		return d.wantNext(d.ok(d.Dismiss(d.ctx, unknown.ID, nil)), review.Dismissed, review.Renew)
	}
	first := dismiss(lost, 1)
	renewal := d.renew(first)
	if !slices.Equal(renewal.Items[0].Unsettled, []string{first.ID}) {
		t.Errorf("the owner is not told of the first write: %+v", renewal.Items[0])
	}
	d.confirm(renewal)
	d.want(first, 2, review.Applied)

	beforeRenewing := dismiss(landsLate, 2)
	d.app.landLate()
	d.wantError(review.ErrNotRenewable)(d.Renew(d.ctx, beforeRenewing.ID, owner))
	d.want(beforeRenewing, 3, review.Applied)

	beforeConfirming := dismiss(landsLate, 3)
	renewal = d.renew(beforeConfirming)
	d.app.landLate()
	d.want(d.confirm(renewal), 4, review.Applied)
	d.want(beforeConfirming, 4, review.Applied)
}

func TestACheckAnswersFromAnyReviewOfTheChange(t *testing.T) {
	d := newFixture(t)
	first := d.propose(set(1, "a", "1"))
	d.pass(review.Lifetime)
	d.app.fate = landsLate
	d.confirm(d.renew(first))
	d.wantNext(first, review.NeedsCheck, review.Dismiss, review.Check)
	if checked := d.ok(d.Check(d.ctx, first.ID)).Items[0].Checked; checked == nil || !checked.At.Equal(d.Now()) || !strings.Contains(checked.Found.Text, "does not hold") {
		t.Errorf("the check answered %+v", checked)
	}
	d.app.landLate()
	if item := d.ok(d.Check(d.ctx, first.ID)).Items[0]; item.State != review.Applied || item.Checked != nil {
		t.Errorf("after it landed: %+v", item)
	}
}

func TestNothingLandsOnARecordThatOnlySharesAnID(t *testing.T) {
	for name, replace := range map[string]func(*fakeApp){
		"the record":       func(f *fakeApp) { f.generation++ },
		"a record it uses": func(f *fakeApp) { f.record(1)[review.NamePrefix+"7"] = "Bob" },
	} {
		t.Run(name, func(t *testing.T) {
			d := newFixture(t)
			d.app.record(1)[review.NamePrefix+"7"] = "Ann"
			done, expired := d.confirm(d.propose(set(1, "a", "1"))), d.propose(set(1, "b", "1"))
			d.pass(review.Lifetime)
			replace(d.app)
			d.wantProblem("deleted or renamed")(d.Renew(d.ctx, expired.ID, owner))
			d.wantProblem("deleted or renamed")(d.Undo(d.ctx, done.ID, nil))
		})
	}
	d := newFixture(t)
	d.app.record(1)[review.NamePrefix+"7"], d.app.fate = "Ann", lost
	unknown := d.confirm(d.propose(set(1, "a", "7")))
	d.app.records[1] = review.Values{"a": "7", review.NamePrefix + "7": "Bob"}
	d.want(d.ok(d.Check(d.ctx, unknown.ID)), 1, review.NeedsCheck)
}

func TestAnItemWorkedOutOnOneThatWasNotMadeIsNotSent(t *testing.T) {
	d := newFixture(t)
	dropped := d.confirm(d.propose(set(1, "a", "5"), set(1, "a", "+3"), set(1, "a", "+1"), set(1, "b", "+1")), 1, 2, 3)
	d.want(dropped, 1, review.Rejected, review.Stale, review.Stale, review.Applied)
	d.confirm(d.renew(dropped))
	if got := d.app.record(1)["a"]; got != "4" {
		t.Errorf("proposed again, it gives %s", got)
	}

	d.app.fate = refused
	d.want(d.confirm(d.propose(set(2, "a", "5"), set(2, "a", "+3"))), 4, review.Failed, review.Stale)

	d.app.fate = lands
	absolute := d.want(d.confirm(d.propose(set(3, "a", "5"), set(3, "a", "8")), 1), 5, review.Rejected, review.Applied)
	if edit := absolute.Items[1].Edits[0]; edit.Before.Text != "0" || edit.After.Text != "8" {
		t.Errorf("the receipt says %+v", edit)
	}
}

func TestTheOwnersOwnChangeToAnotherFieldIsNoReasonToStop(t *testing.T) {
	d := newFixture(t)
	first, otherField, sameField := d.propose(set(1, "a", "+1")), d.propose(set(1, "b", "1")), d.propose(set(1, "a", "+1"))
	d.confirm(first)
	d.want(d.confirm(otherField), 2, review.Applied)
	if changed := d.want(d.confirm(sameField), 2, review.Stale).Items[0].Changed; len(changed) != 1 || changed[0].Field != "a" || changed[0].After.Text != "1" {
		t.Errorf("it says that this changed: %+v", changed)
	}

	// A write from before the review does not excuse someone else who makes it again.
	d.confirm(d.propose(set(2, "a", "1")))
	d.app.record(2)["a"] = "0"
	d.pass(1e6)
	waiting := d.propose(set(2, "b", "1"))
	d.app.record(2)["a"] = "1"
	d.want(d.confirm(waiting), 3, review.Stale)
}

func TestAnApplyThatIsCutShortSaysWhatWasSent(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(4)...)
	d.queue(shown, 0, 1, 2)
	d.app.onSend = func(order review.Order) {
		if order.Change.Record.Number() == 2 {
			d.ok(nil, refuseUpdates(d.ctx, d))
		}
	}
	_, err := d.Apply(d.ctx, shown.ID, review.UntilDone)
	if err == nil || !strings.Contains(err.Error(), "disk is full") || !strings.HasSuffix(err.Error(), "Of 3 confirmed: 1 applied, 1 sent with an unknown outcome, 1 not made.") {
		t.Errorf("got %v", err)
	}
}

func refuseUpdates(ctx context.Context, d *fixture) error {
	_, err := d.db.ExecContext(ctx, `CREATE TRIGGER refuse BEFORE UPDATE ON review_items BEGIN SELECT raise(ABORT, 'the disk is full'); END`)
	return err
}

func TestAChangeDismissedTwiceAndThenFoundIsAppliedOnce(t *testing.T) {
	d := newFixture(t)
	d.app.fate = landsLate
	first := d.confirm(d.propose(set(1, "a", "1")))
	second := d.confirm(d.renew(d.ok(d.Dismiss(d.ctx, first.ID, nil))))
	d.ok(d.Dismiss(d.ctx, second.ID, nil))
	d.app.landLate()
	d.wantError(review.ErrNotRenewable)(d.Renew(d.ctx, second.ID, owner))
	d.want(first, 2, review.Applied)
	if sequel := d.want(second, 2, review.Applied).Items[0].Sequel; sequel == nil || sequel.Review != first.ID {
		t.Errorf("the second review points to %+v", sequel)
	}
}
