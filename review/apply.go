package review

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"graft/internal/filelock"
)

// UntilDone is the budget with which Apply returns only when the review has ended.
const UntilDone time.Duration = math.MaxInt64

// pollInterval paces the waits for a lock and for a review's start.
const pollInterval = 25 * time.Millisecond

// Apply works on a confirmed review for about as long as budget, and returns the review as it then stands.
// It waits for any other process that is applying it and for the pause after the confirm. If those end in time,
// it applies queued items in order, and at least one. While the review's state is Running, call it again,
// from any process and within MaxIdle.
//
// If it fails, ctx ends or the process dies part of the way, what is still queued fails unsent. A write on its way outlives ctx.
func (l *Ledger) Apply(ctx context.Context, id string, budget time.Duration) (*Review, error) {
	var review *Review
	cause := l.applyUntil(ctx, id, time.Now().Add(budget))
	if cause == nil {
		review, cause = l.Get(ctx, id)
	}
	if cause == nil {
		return review, nil
	}
	// This only reads, since the cause may be that nothing can be recorded.
	review, _, err := l.store.review(context.WithoutCancel(ctx), id)
	if err != nil {
		return nil, cause
	}
	return nil, &CutShort{Review: review, Cause: cause}
}

// CutShort is an error that ended an Apply, with the review as it stood then.
type CutShort struct {
	Review *Review
	Cause  error
}

func (e *CutShort) Error() string { return e.Cause.Error() + ". " + e.Review.Tally() }

func (e *CutShort) Unwrap() error { return e.Cause }

func (l *Ledger) applyUntil(ctx context.Context, id string, deadline time.Time) error {
	review, err := l.store.header(ctx, id)
	if err != nil || !review.State.Running() {
		return err
	}
	var unlock func()
	locked, err := poll(ctx, deadline, func() (_ bool, err error) {
		unlock, err = filelock.Try(l.lockOf(id))
		return unlock != nil, err
	})
	if !locked {
		return err
	}
	defer l.release(ctx, id, unlock)
	if err := l.failIfAbandoned(ctx, id); err != nil {
		return err
	}
	if err := l.store.markBusy(ctx, id); err != nil {
		return err
	}
	if err := l.applyQueued(ctx, review, deadline); err != nil {
		return err
	}
	return l.store.markIdle(context.WithoutCancel(ctx), id, l.now())
}

// applyQueued takes the queued items in order, once the wait is over. The caller holds the review's lock.
func (l *Ledger) applyQueued(ctx context.Context, review *Review, deadline time.Time) error {
	waitIsOver, err := poll(ctx, deadline, func() (bool, error) {
		current, err := l.store.header(ctx, review.ID)
		return err == nil && (!current.State.Running() || !l.now().Before(*current.Starts)), err
	})
	if !waitIsOver {
		return err
	}
	check, err := l.startSelectionCheck(ctx, review.ID)
	if err != nil {
		return err
	}
	for {
		next, err := l.store.queuedItems(ctx, review.ID, 1)
		if err != nil || len(next) == 0 {
			return err
		}
		err = l.applyIfSelected(ctx, review, check, next[0])
		if err != nil || !time.Now().Before(deadline) {
			return err
		}
	}
}

// poll calls try, at least once, until it succeeds, fails or the deadline has passed.
func poll(ctx context.Context, deadline time.Time, try func() (bool, error)) (bool, error) {
	for {
		done, err := try()
		if done || err != nil || !time.Now().Before(deadline) {
			return done, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// failUnlessApplying is failIfAbandoned for a review that a living process may be applying.
func (l *Ledger) failUnlessApplying(ctx context.Context, id string) error {
	unlock, err := filelock.TryShared(l.lockOf(id))
	if unlock == nil {
		return err
	}
	defer l.release(ctx, id, unlock)
	return l.failIfAbandoned(ctx, id)
}

// failIfAbandoned gives an outcome to the items of a review whose Apply was cut short, or was not called again in time.
// The caller holds the review's lock, so no Apply is under way.
func (l *Ledger) failIfAbandoned(ctx context.Context, id string) error {
	abandoned, err := l.store.isAbandoned(ctx, id, l.now().Add(-MaxIdle))
	if err != nil || !abandoned {
		return err
	}
	return l.store.transact(ctx, nil, func(tx store) error {
		err := tx.moveAll(ctx, id, Applying, NeedsCheck, l.ended(Say("Graft stopped while sending this. It may have been made, or may be yet.")))
		if err != nil {
			return err
		}
		return tx.moveAll(ctx, id, Queued, Failed, l.ended(Say("Not sent: Graft stopped before reaching it.")))
	})
}

// lockOf is the file that a process locks while it applies a review.
func (l *Ledger) lockOf(id string) string { return filepath.Join(l.LockDir, "review-"+id+".lock") }

// release unlocks a review. It also removes the file of one that has ended, since its lock then guards nothing.
func (l *Ledger) release(ctx context.Context, id string, unlock func()) {
	unlock()
	review, err := l.store.header(context.WithoutCancel(ctx), id)
	if err == nil && !review.State.Running() {
		_ = os.Remove(l.lockOf(id))
	}
}

// maxUnreadable is how many records in a row may be unreadable before the rest of a review is given up.
const maxUnreadable = 3

// applyOne takes a queued item to its outcome. The caller holds the review's lock.
func (l *Ledger) applyOne(ctx context.Context, review *Review, e storedItem) error {
	if err := l.checkNotMade(ctx, e); err != nil {
		return l.recordUnsent(ctx, e, err)
	}
	replanned, err := l.replan(ctx, review, e)
	if err != nil {
		return l.recordUnsent(ctx, e, err)
	}
	return l.unlessStale(ctx, review, e, func(attempt Attempt) error {
		if replanned != nil && differs(e.plan, *replanned) {
			why := Say("Another of your changes to this record was not made, or came first, so this one would not do what the review showed. Nothing was sent.")
			return l.store.move(ctx, e, Stale, l.ended(why))
		}
		e.result.Before = attempt.Values()
		if replanned != nil {
			e.result.Edits = replanned.Description.Edits
		}
		return l.claimAndWrite(ctx, e, attempt)
	})
}

// unlessStale reads an item's record afresh, and ends the item if it cannot be read or is stale.
// Otherwise it runs work, with other writers kept away.
func (l *Ledger) unlessStale(ctx context.Context, review *Review, e storedItem, work func(Attempt) error) error {
	// This comes first since it may call the app, which an attempt keeps everyone else from doing.
	current, err := l.current(ctx, review.Proposer)
	if err != nil {
		return l.recordUnsent(ctx, e, err)
	}
	if !current {
		return l.store.move(ctx, e, Stale, l.ended(featureChanged()))
	}
	attempt, err := l.app.Begin(ctx, e.plan.Order)
	if err != nil {
		return l.recordUnsent(ctx, e, err)
	}
	defer attempt.End()
	stale, err := l.staleness(ctx, review, e, attempt)
	if err != nil {
		return err
	}
	if stale != nil {
		return l.store.move(ctx, e, Stale, *stale)
	}
	return work(attempt)
}

// checkNotMade refuses an item if a dismissed write of the same change has landed after all.
func (l *Ledger) checkNotMade(ctx context.Context, e storedItem) error {
	line, err := l.store.lineage(ctx, e.changeID)
	if err != nil {
		return err
	}
	found, err := l.checkAll(ctx, line.dismissed())
	if found || line.nextDepth() != e.depth {
		return &Refusal{Reason: Say("An earlier review already holds this change. Nothing was sent.")}
	}
	return err
}

func (l *Ledger) claimAndWrite(ctx context.Context, e storedItem, attempt Attempt) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// From the claim on, giving up could only turn a known outcome into an unknown one.
	ctx = context.WithoutCancel(ctx)
	claimed, err := l.store.tryMove(ctx, e, Applying, e.result)
	if !claimed {
		return err
	}
	e.state = Applying
	state, outcome := l.write(ctx, e.plan.Order, attempt)
	return l.store.move(ctx, e, state, outcome)
}

// recordUnsent ends an item that could not be begun. After several in a row the app is taken to be down,
// and the rest end too, instead of each after a timeout.
func (l *Ledger) recordUnsent(ctx context.Context, e storedItem, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if refusal, ok := errors.AsType[*Refusal](cause); ok {
		return l.store.move(ctx, e, Stale, l.ended(refusal.Reason))
	}
	why := Say("Not sent: {error}", "error", l.Explain(cause).Error())
	if err := l.store.move(ctx, e, Failed, l.ended(why)); err != nil {
		return err
	}
	last, err := l.store.keptItemsUpTo(ctx, e, maxUnreadable)
	wasRead := func(e storedItem) bool { return e.state != Failed || e.result.Before != nil }
	if err != nil || len(last) < maxUnreadable || slices.ContainsFunc(last, wasRead) {
		return err
	}
	return l.store.moveAll(ctx, e.review, Queued, Failed, l.ended(why))
}

// write sends a claimed order once, and judges it by what the app then holds.
func (l *Ledger) write(ctx context.Context, order Order, attempt Attempt) (State, result) {
	if attempt.Values().Has(order.Target) {
		return Applied, l.ended(Say("It was already so. Nothing was sent."))
	}
	reply := attempt.Send(ctx)
	if reply.Verdict == NotSent {
		return Failed, l.ended(Say("Not sent: {error}", "error", l.Explain(errors.New(reply.Detail)).Error()))
	}
	seen, err := attempt.Observe(ctx)
	switch {
	case err != nil:
		return NeedsCheck, l.ended(Say("Sent, but it could not be read back: {error}", "error", l.Explain(err).Error()))
	case seen.Holds:
		return Applied, l.observed(seen, nil)
	case reply.Verdict == Refused:
		return Failed, l.observed(seen, new(Say("Refused: {reason}", "reason", reply.Detail)))
	case reply.Verdict == Accepted:
		return NeedsCheck, l.observed(seen, new(Say("Accepted, but the app does not hold the new value. An automatic action may have changed it.")))
	default:
		return NeedsCheck, l.observed(seen, new(Say("Sent, but not seen yet. It may still be made. {error}", "error", reply.Detail)))
	}
}

func (l *Ledger) observed(seen *Observation, why *Message) result {
	return result{
		Receipt: Receipt{Outcome: why, Settled: new(l.now()), Others: seen.Others, Made: seen.Made},
		After:   seen.Values, Inverse: seen.Inverse,
	}
}
