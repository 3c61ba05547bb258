package review

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"
)

// Confirm queues the items whose Index is in keep (all of them when keep is nil) and rejects the rest.
// digest is that of the review as it was displayed. Nothing is sent until Apply or Step is called.
// A review that is no longer pending is returned as it stands, so a second confirm gives the first outcome.
func (l *Ledger) Confirm(ctx context.Context, id, digest string, keep []int) (*Review, error) {
	wait, err := l.Wait(ctx)
	if err != nil {
		return nil, err
	}
	return l.decide(ctx, id, func(tx *sql.Tx, review *Review) error {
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
		if err := queue(ctx, tx, id, keep); err != nil {
			return err
		}
		dropped := l.ended(Say("Left out when the review was confirmed."))
		dropped.Dropped = true
		if err := moveAll(ctx, tx, id, Pending, Rejected, dropped); err != nil {
			return err
		}
		starts := now.Add(time.Duration(wait) * time.Second).UnixMilli()
		_, err := tx.ExecContext(ctx, `UPDATE reviews SET confirmed_at = ?, starts_at = ?, driven_at = ? WHERE id = ?`,
			now.UnixMilli(), starts, starts, id)
		return err
	})
}

// Reject turns down whatever has not been sent, whether it is pending or queued.
func (l *Ledger) Reject(ctx context.Context, id string) (*Review, error) {
	return l.decide(ctx, id, func(tx *sql.Tx, _ *Review) error {
		if err := moveAll(ctx, tx, id, Pending, Rejected, l.ended(Say("Rejected. Nothing was sent."))); err != nil {
			return err
		}
		return l.stop(ctx, tx, id)
	})
}

// Stop cancels the queued items, during the wait or after it. A write already on its way is finished.
func (l *Ledger) Stop(ctx context.Context, id string) (*Review, error) {
	return l.decide(ctx, id, func(tx *sql.Tx, _ *Review) error { return l.stop(ctx, tx, id) })
}

func (l *Ledger) stop(ctx context.Context, tx *sql.Tx, id string) error {
	stopped := l.ended(Say("Stopped before it was sent."))
	stopped.Stopped = true
	return moveAll(ctx, tx, id, Queued, Rejected, stopped)
}

// Dismiss gives up on knowing the outcome of the items that need a check: those in items, or all when it is nil.
func (l *Ledger) Dismiss(ctx context.Context, id string, items []int) (*Review, error) {
	return l.decide(ctx, id, func(tx *sql.Tx, _ *Review) error {
		chosen, err := readChosen(ctx, tx, id, items)
		if err != nil {
			return err
		}
		for _, t := range where(chosen, tracked.unknown) {
			if _, err := move(ctx, tx, t.latest, Dismissed, l.ended(Say("Dismissed with its outcome unknown."))); err != nil {
				return err
			}
		}
		return nil
	})
}

// decide carries out a decision of the owner's in one transaction, and returns the review after it.
func (l *Ledger) decide(ctx context.Context, id string, decision func(*sql.Tx, *Review) error) (*Review, error) {
	if err := l.sweep(ctx); err != nil {
		return nil, err
	}
	err := l.transact(ctx, func(tx *sql.Tx) error {
		review, err := l.head(ctx, tx, id)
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

// queue moves the pending items in keep to Queued. Nil keeps all.
func queue(ctx context.Context, tx *sql.Tx, id string, keep []int) error {
	kept, err := readChosen(ctx, tx, id, keep)
	if err != nil {
		return err
	}
	for _, t := range kept {
		if _, err := moveWhere(ctx, tx, id, Pending, Queued, result{}, `position = ?`, t.own.index); err != nil {
			return err
		}
	}
	return nil
}

func readChosen(ctx context.Context, q querier, id string, indexes []int) ([]tracked, error) {
	all, err := readTracked(ctx, q, id)
	if err != nil {
		return nil, err
	}
	return choose(all, indexes)
}

// choose picks the items with the indexes given. Nil picks all.
func choose(all []tracked, indexes []int) ([]tracked, error) {
	for _, index := range indexes {
		if !slices.ContainsFunc(all, func(t tracked) bool { return t.own.index == index }) {
			return nil, fmt.Errorf("%w: %d", ErrNoItem, index)
		}
	}
	return where(all, func(t tracked) bool { return indexes == nil || slices.Contains(indexes, t.own.index) }), nil
}

// where copies the elements that pass a test.
func where[T any](all []T, passes func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !passes(one) })
}
