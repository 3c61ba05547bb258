package review

import (
	"context"
	"errors"
	"slices"
)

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
	attempt, err := l.app.Begin(ctx, e.plan.Order)
	if err != nil {
		return l.recordUnsent(ctx, e, err)
	}
	defer attempt.End()
	stale, err := l.staleness(ctx, review, e, attempt)
	if err != nil {
		return err
	}
	if stale == nil && replanned != nil && differs(e.plan, *replanned) {
		stale = new(l.ended(Say("Another of your changes to this record was not made, or came first, so this one would not do what the review showed. Nothing was sent.")))
	}
	if stale != nil {
		return l.store.move(ctx, e, Stale, *stale)
	}
	e.result.Before = attempt.Values()
	if replanned != nil {
		e.result.Edits = replanned.Description.Edits
	}
	return l.claimAndWrite(ctx, e, attempt)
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
	why := Say("Not sent: {error}", "error", cause.Error())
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
		return Failed, l.ended(Say("Not sent: {error}", "error", reply.Detail))
	}
	seen, err := attempt.Observe(ctx)
	switch {
	case err != nil:
		return NeedsCheck, l.ended(Say("Sent, but it could not be read back: {error}", "error", err.Error()))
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
