package review_test

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"graft/review"
)

func TestOnlyTheDisplayedDigestConfirms(t *testing.T) {
	d := newFixture(t)
	shown, twin := d.propose(setEach(2)...), d.propose(setEach(2)...)
	d.wantError(review.ErrDigest)(d.Confirm(d.ctx, shown.ID, twin.Digest, nil))
	d.wantError(review.ErrDigest)(d.Confirm(d.ctx, shown.ID, "", nil))
	d.wantError(review.ErrNoItem)(d.Confirm(d.ctx, shown.ID, shown.Digest, []int{0, 2}))
	d.wantError(review.ErrNothingKept)(d.Confirm(d.ctx, shown.ID, shown.Digest, []int{}))
	d.wantError(review.ErrNotFound)(d.Apply(d.ctx, "../x", review.UntilDone))
	d.ok(d.Apply(d.ctx, shown.ID, review.UntilDone))
	d.ok(d.Apply(d.ctx, shown.ID, time.Second))
	d.want(shown, 0, review.Pending, review.Pending)
}

func TestASecondConfirmReturnsTheFirstOutcome(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(2)...)
	d.confirm(shown, 1)
	if again := d.confirm(shown); again.State != review.Applied || again.Counts[review.Applied] != 1 || again.Dropped != 1 {
		t.Errorf("got %+v", again.Summary)
	}
	d.want(shown, 1, review.Rejected, review.Applied)
	if locks, _ := os.ReadDir(d.LockDir); len(locks) > 0 {
		t.Errorf("locks are left: %v", locks)
	}
}

func TestAReviewExpiresSoonerFromAPage(t *testing.T) {
	d := newFixture(t)
	fromPage, fromAgent := d.ok(d.try(d.page(), set(1, "a", "1"))), d.propose(set(2, "a", "1"))
	d.pass(5*time.Minute - time.Millisecond)
	d.want(fromPage, 0, review.Pending)
	d.pass(time.Millisecond)
	d.want(d.confirm(fromPage), 0, review.Expired)
	d.want(fromAgent, 0, review.Pending)
	d.pass(25 * time.Minute)
	d.want(d.confirm(fromAgent), 0, review.Expired)
}

func TestANewRevisionStopsAPagesReviewAtAnyPoint(t *testing.T) {
	d := newFixture(t)
	waiting, running := d.ok(d.try(d.page(), set(9, "a", "1"))), d.ok(d.try(d.page(), setEach(2)...))
	d.queue(running)
	d.ok(d.Apply(d.ctx, running.ID, 0))
	d.revision++
	d.want(d.confirm(waiting), 1, review.Stale)
	d.want(d.confirm(running), 1, review.Applied, review.Stale)
}

func TestAnotherAccountCannotSeeOrConfirmAReview(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(set(1, "a", "1"))
	other := fixtureOn(t, d.ctx, d.db, d.LockDir, "sean")
	d.wantError(review.ErrOtherAccount)(other.Confirm(d.ctx, shown.ID, shown.Digest, nil))
	d.queue(shown)
	d.wantError(review.ErrOtherAccount)(other.Apply(d.ctx, shown.ID, review.UntilDone))
	if listing, err := other.List(d.ctx, review.Filter{}); err != nil || listing.Total != 0 || len(other.app.sent) != 0 {
		t.Errorf("listed %+v, %v; sent %v", listing, err, other.app.sent)
	}
}

func TestNothingIsSentDuringTheWait(t *testing.T) {
	d := newFixture(t)
	if err := d.SetWait(d.ctx, 5); !errors.Is(err, review.ErrWait) {
		t.Errorf("a wait of 5 gave %v", err)
	}
	if err := d.SetWait(d.ctx, 8); err != nil {
		t.Fatal(err)
	}
	shown := d.propose(set(1, "a", "1"))
	d.ok(d.Confirm(d.ctx, shown.ID, shown.Digest, nil))
	d.pass(8*time.Second - time.Millisecond)
	d.want(d.ok(d.Apply(d.ctx, shown.ID, 0)), 0, review.Queued)
	d.pass(time.Millisecond)
	d.want(d.ok(d.Apply(d.ctx, shown.ID, 0)), 1, review.Applied)
}

func TestStoppingDuringTheWaitEndsAWaitingApply(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(2)...)
	d.ok(d.Confirm(d.ctx, shown.ID, shown.Digest, nil))
	ended := make(chan error)
	go func() {
		_, err := d.Apply(d.ctx, shown.ID, review.UntilDone)
		ended <- err
	}()
	d.ok(d.Stop(d.ctx, shown.ID))
	d.want(d.ok(shown, <-ended), 0, review.Rejected, review.Rejected)
}

func TestStoppingFinishesOnlyTheWriteOnItsWay(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(3)...)
	d.app.onSend = func(review.Order) {
		d.pass(2 * review.MaxIdle) // the lock shows that the process is alive, however slow
		d.want(shown, 1, review.Applying, review.Queued, review.Queued)
		d.ok(d.Stop(d.ctx, shown.ID))
	}
	d.want(d.confirm(shown), 1, review.Applied, review.Rejected, review.Rejected)
}

func TestQueuedItemsLastWhileStepsKeepComing(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(4)...)
	d.queue(shown)
	for range 2 {
		d.pass(review.MaxIdle)
		d.ok(d.Apply(d.ctx, shown.ID, 0))
	}
	if got := d.want(shown, 2, review.Applied, review.Applied, review.Queued, review.Queued); got.State != review.Applying {
		t.Errorf("the review is %s", got.State)
	}
	d.pass(review.MaxIdle + time.Millisecond)
	d.want(d.ok(d.Apply(d.ctx, shown.ID, time.Hour)), 2, review.Applied, review.Applied, review.Failed, review.Failed)
}

func TestAnInterruptedApplyFinishesItsWriteAndFailsTheRest(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(2)...)
	d.queue(shown)
	ctx, interrupt := context.WithCancel(d.ctx)
	d.app.onSend = func(review.Order) { interrupt() }
	d.wantError(context.Canceled)(d.Apply(ctx, shown.ID, review.UntilDone))
	d.want(shown, 1, review.Applied, review.Failed)
}

func TestAnUnreadableRecordFailsAloneButADeadAppEndsTheReview(t *testing.T) {
	d := newFixture(t)
	d.app.unreadable = map[int64]bool{1: true, 2: true, 4: true, 5: true, 6: true}
	done := d.confirm(d.propose(setEach(8)...))
	d.want(done, 1, review.Failed, review.Failed, review.Applied, review.Failed, review.Failed, review.Failed, review.Failed, review.Failed)
	if d.app.begun != 6 {
		t.Errorf("tried %d records", d.app.begun)
	}
}
