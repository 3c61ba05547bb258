package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"graft/internal/xslices"
)

// Confirm queues the items whose Index is in keep (all of them when keep is nil) and rejects the rest.
// digest is that of the review as it was displayed. Nothing is sent until Apply is called.
// A review that is no longer pending is returned as it stands, so a second confirm gives the first outcome.
func (l *Ledger) Confirm(ctx context.Context, id, digest string, keep []int) (*Review, error) {
	wait, err := l.Wait(ctx)
	if err != nil {
		return nil, err
	}
	return l.decide(ctx, id, func(tx store, review *Review) error {
		now := l.now()
		if digest != review.Digest {
			return ErrDigest
		}
		if review.State != Pending || !now.Before(review.Expires) {
			return nil
		}
		if keep != nil && len(keep) == 0 {
			return ErrNothingKept
		}
		queue := func(t trackedItem) error { return tx.move(ctx, t.own, Queued, result{}) }
		if err := eachChosen(ctx, tx, id, keep, trackedItem.pending, queue); err != nil {
			return err
		}
		dropped := l.ended(Say("Left out when the review was confirmed."))
		dropped.Dropped = true
		if err := tx.moveAll(ctx, id, Pending, Rejected, dropped); err != nil {
			return err
		}
		return tx.markConfirmed(ctx, id, now, now.Add(time.Duration(wait)*time.Second))
	})
}

// Tick records whether the owner means to keep some pending items, so that every pane shows the same ticks.
// Nil means all of them. It decides nothing: Confirm takes the items that were ticked on the screen.
func (l *Ledger) Tick(ctx context.Context, id string, items []int, keep bool) (*Review, error) {
	return l.decide(ctx, id, func(tx store, _ *Review) error {
		return eachChosen(ctx, tx, id, items, trackedItem.pending, func(t trackedItem) error { return tx.setTicked(ctx, t.own, keep) })
	})
}

// Reject turns down whatever has not been sent, whether it is pending or queued.
func (l *Ledger) Reject(ctx context.Context, id string) (*Review, error) {
	return l.RejectWithNote(ctx, id, "")
}

// RejectWithNote is Reject with the owner's words for the proposer. It fails if the review no longer waits, and so cannot take them.
func (l *Ledger) RejectWithNote(ctx context.Context, id, note string) (*Review, error) {
	note = strings.TrimSpace(note)
	if utf8.RuneCountInString(note) > MaxNote {
		return nil, Say("A note holds at most {limit} characters.", "limit", strconv.Itoa(MaxNote)).Err()
	}
	rejected, err := l.decide(ctx, id, func(tx store, _ *Review) error {
		outcome := l.ended(Say("Rejected. Nothing was sent."))
		outcome.Note = note
		if err := tx.moveAll(ctx, id, Pending, Rejected, outcome); err != nil {
			return err
		}
		return l.stop(ctx, tx, id)
	})
	if err == nil && note != "" && rejected.Note != note {
		return nil, Say("The review was no longer waiting, so your note was not kept.").Err()
	}
	return rejected, err
}

// Stop cancels the queued items, during the wait or after it. A write already on its way is finished.
func (l *Ledger) Stop(ctx context.Context, id string) (*Review, error) {
	return l.decide(ctx, id, func(tx store, _ *Review) error { return l.stop(ctx, tx, id) })
}

func (l *Ledger) stop(ctx context.Context, tx store, id string) error {
	stopped := l.ended(Say("Stopped before it was sent."))
	stopped.Stopped = true
	return tx.moveAll(ctx, id, Queued, Rejected, stopped)
}

// Dismiss gives up on knowing the outcome of the items that need a check: those in items, or all when it is nil.
func (l *Ledger) Dismiss(ctx context.Context, id string, items []int) (*Review, error) {
	return l.decide(ctx, id, func(tx store, _ *Review) error {
		dismissed := l.ended(Say("Dismissed with its outcome unknown."))
		return eachChosen(ctx, tx, id, items, trackedItem.unknown, func(t trackedItem) error { return tx.move(ctx, t.latest, Dismissed, dismissed) })
	})
}

// decide carries out a decision of the owner's in one transaction, and returns the review after it.
func (l *Ledger) decide(ctx context.Context, id string, decision func(store, *Review) error) (*Review, error) {
	if err := l.closeOverdue(ctx); err != nil {
		return nil, err
	}
	err := l.store.transact(ctx, nil, func(tx store) error {
		review, err := tx.header(ctx, id)
		if err != nil {
			return err
		}
		return decision(tx, review)
	})
	if err != nil {
		return nil, err
	}
	return l.Get(ctx, id)
}

// eachChosen acts on those of a review's chosen items that are eligible. Nil indexes choose all.
func eachChosen(ctx context.Context, tx store, id string, indexes []int, eligible func(trackedItem) bool, act func(trackedItem) error) error {
	all, err := tx.trackedItems(ctx, id)
	if err != nil {
		return err
	}
	chosen, err := choose(all, indexes)
	if err != nil {
		return err
	}
	for _, t := range xslices.Filter(chosen, eligible) {
		if err := act(t); err != nil {
			return err
		}
	}
	return nil
}

// choose picks the items with the indexes given. Nil picks all.
func choose(all []trackedItem, indexes []int) ([]trackedItem, error) {
	for _, index := range indexes {
		if !slices.ContainsFunc(all, func(t trackedItem) bool { return t.own.index == index }) {
			return nil, fmt.Errorf("%w: %d", ErrNoItem, index)
		}
	}
	return xslices.Filter(all, func(t trackedItem) bool { return indexes == nil || slices.Contains(indexes, t.own.index) }), nil
}

// Check reads the app for each item that needs a check, and marks as applied those that it holds. It never writes.
// The others keep their state, since a write can land late, and their receipts say what was found.
func (l *Ledger) Check(ctx context.Context, id string) (*Review, error) {
	_, items, err := l.load(ctx, id)
	if err != nil {
		return nil, err
	}
	unknown := xslices.Map(xslices.Filter(items, trackedItem.unknown), func(t trackedItem) storedItem { return t.latest })
	if _, err := l.checkAll(ctx, unknown); err != nil {
		return nil, err
	}
	return l.Get(ctx, id)
}

// checkAll looks in the app for writes of unknown outcome, and says whether it found any.
// The app cannot tell apart several writes of one change, so only the first of them becomes applied.
func (l *Ledger) checkAll(ctx context.Context, stored []storedItem) (bool, error) {
	found := map[string]bool{}
	for _, e := range stored {
		if found[e.changeID] {
			continue
		}
		held, err := l.checkOne(ctx, e)
		if err != nil {
			return len(found) > 0, err
		}
		if held {
			found[e.changeID] = true
		}
	}
	return len(found) > 0, nil
}

func (l *Ledger) checkOne(ctx context.Context, e storedItem) (held bool, err error) {
	note := func(found Message) error { return l.store.setFinding(ctx, e, Finding{At: l.now(), Found: found}) }
	seen, err := l.app.Observe(ctx, e.plan.Order, e.result.Before)
	if gone, ok := errors.AsType[*Refusal](err); ok {
		return false, note(gone.Reason)
	}
	if err != nil {
		return false, err
	}
	if name, _, found := Replaced(e.plan.Order.Names(e.result.Before), seen.Values); found {
		return false, note(replacedRecord(name).Reason)
	}
	if !seen.Holds {
		return false, note(Say("The app does not hold this change. It could still arrive late."))
	}
	// Anyone may have edited the record since the write, so what else differs is not its doing.
	seen.Others, seen.Values = nil, e.result.After
	return true, l.store.move(ctx, e, Applied, l.observed(seen, new(Say("Found in the app by a later check."))))
}
