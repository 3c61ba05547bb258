package review

import (
	"context"
	"errors"
	"slices"
)

// applyOne takes a queued item to its outcome. The caller holds the review's lock.
func (l *Ledger) applyOne(ctx context.Context, review *Review, e entry) error {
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
	if why := departure(e.plan, replanned); stale == nil && why != nil {
		stale = new(l.ended(*why))
	}
	if stale != nil {
		_, err := move(ctx, l.db, e, Stale, *stale)
		return err
	}
	e.result.Before = attempt.Values()
	if replanned != nil {
		e.result.Edits = replanned.Description.Edits
	}
	return l.claimAndWrite(ctx, e, attempt)
}

// checkNotMade refuses an item if a dismissed write of the same change has landed after all.
func (l *Ledger) checkNotMade(ctx context.Context, e entry) error {
	line, err := readLineage(ctx, l.db, e.changeID)
	if err != nil {
		return err
	}
	found, err := l.checkAll(ctx, line.dismissed())
	if found || line.nextDepth() != e.depth {
		return &Refusal{Reason: Say("An earlier review already holds this change. Nothing was sent.")}
	}
	return err
}

func (l *Ledger) claimAndWrite(ctx context.Context, e entry, attempt Attempt) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// From the claim on, giving up could only turn a known outcome into an unknown one.
	ctx = context.WithoutCancel(ctx)
	if claimed, err := move(ctx, l.db, e, Applying, e.result); !claimed {
		return err
	}
	e.state = Applying
	state, outcome := l.write(ctx, e.plan.Order, attempt)
	_, err := move(ctx, l.db, e, state, outcome)
	return err
}

// recordUnsent ends an item that could not be begun. After several in a row the app is taken to be down,
// and the rest end too, instead of each after a timeout.
func (l *Ledger) recordUnsent(ctx context.Context, e entry, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if refusal, ok := errors.AsType[*Refusal](cause); ok {
		_, err := move(ctx, l.db, e, Stale, l.ended(refusal.Reason))
		return err
	}
	why := Say("Not sent: {error}", "error", cause.Error())
	if _, err := move(ctx, l.db, e, Failed, l.ended(why)); err != nil {
		return err
	}
	last, err := readEntries(ctx, l.db, `review_id = ? AND position <= ? AND state != ? ORDER BY position DESC LIMIT ?`,
		e.review, e.index, Rejected, maxUnread)
	wasRead := func(e entry) bool { return e.state != Failed || e.result.Before != nil }
	if err != nil || len(last) < maxUnread || slices.ContainsFunc(last, wasRead) {
		return err
	}
	return moveAll(ctx, l.db, e.review, Queued, Failed, l.ended(why))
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
