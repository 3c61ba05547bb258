package review

import (
	"context"
	"errors"
)

// applyOne takes a queued item to its outcome. The caller holds the review's lock.
func (l *Ledger) applyOne(ctx context.Context, review *Review, e entry) error {
	attempt, err := l.app.Begin(ctx, e.plan.Order)
	if err != nil {
		return l.recordUnsent(ctx, review.ID, e, err)
	}
	defer attempt.End()
	why, err := l.staleness(ctx, review, e, attempt.Values())
	if err != nil {
		return err
	}
	if why != nil {
		_, err := move(ctx, l.db, review.ID, e, Stale, l.ended(*why))
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	// From the claim on, giving up could only turn a known outcome into an unknown one.
	ctx = context.WithoutCancel(ctx)
	if claimed, err := move(ctx, l.db, review.ID, e, Applying, result{Before: attempt.Values()}); !claimed {
		return err
	}
	e.state = Applying
	state, outcome := l.write(ctx, e.plan.Order, attempt)
	_, err = move(ctx, l.db, review.ID, e, state, outcome)
	return err
}

// recordUnsent ends an item that could not be begun. An app that cannot be read would fail
// the others too, each after a timeout, so they end with it.
func (l *Ledger) recordUnsent(ctx context.Context, id string, e entry, cause error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if refusal, ok := errors.AsType[*Refusal](cause); ok {
		_, err := move(ctx, l.db, id, e, Stale, l.ended(refusal.Reason))
		return err
	}
	return l.moveAll(ctx, l.db, id, Queued, Failed, Say("Not sent: {error}", "error", cause.Error()))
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

// Check reads the app for each item that needs a check, and marks as applied those that it holds. It never writes.
// The others stay as they are, since a write can land late.
func (l *Ledger) Check(ctx context.Context, id string) (*Review, error) {
	if err := l.sweep(ctx); err != nil {
		return nil, err
	}
	_, entries, err := l.load(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if e.state != NeedsCheck {
			continue
		}
		if err := l.checkOne(ctx, id, e); err != nil {
			return nil, err
		}
	}
	return l.Get(ctx, id)
}

func (l *Ledger) checkOne(ctx context.Context, id string, e entry) error {
	seen, err := l.app.Observe(ctx, e.plan.Order, e.result.Before)
	if _, gone := errors.AsType[*Refusal](err); gone {
		return nil
	}
	if err != nil || !seen.Holds {
		return err
	}
	// Anyone may have edited the record since the write, so what else differs is not its doing.
	seen.Others, seen.Values = nil, e.result.After
	_, err = move(ctx, l.db, id, e, Applied, l.observed(seen, new(Say("Found in the app by a later check."))))
	return err
}
