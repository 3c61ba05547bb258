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
		if err := moveChosen(ctx, tx, id, keep, Pending, Queued, result{}); err != nil {
			return err
		}
		if err := l.moveAll(ctx, tx, id, Pending, Rejected, Say("Left out when the review was confirmed.")); err != nil {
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
		if err := l.moveAll(ctx, tx, id, Pending, Rejected, Say("Rejected. Nothing was sent.")); err != nil {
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
	return l.moveAll(ctx, tx, id, Queued, Rejected, Say("Stopped before it was sent."))
}

// Dismiss gives up on knowing the outcome of the items that need a check: those in items, or all when it is nil.
func (l *Ledger) Dismiss(ctx context.Context, id string, items []int) (*Review, error) {
	return l.decide(ctx, id, func(tx *sql.Tx, _ *Review) error {
		return moveChosen(ctx, tx, id, items, NeedsCheck, Dismissed, l.ended(Say("Dismissed with its outcome unknown.")))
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

// moveChosen moves those of the chosen items that are in the state from. Nil chooses all.
func moveChosen(ctx context.Context, tx *sql.Tx, id string, chosen []int, from, to State, outcome result) error {
	known, err := collect(ctx, tx, itself[int], `SELECT position FROM review_items WHERE review_id = ?`, id)
	if err != nil {
		return err
	}
	if chosen == nil {
		chosen = known
	}
	if err := checkChosen(chosen, known); err != nil {
		return err
	}
	_, err = moveWhere(ctx, tx, id, from, to, outcome, `position IN (SELECT value FROM json_each(?))`, asJSON{chosen})
	return err
}

func checkChosen(chosen, known []int) error {
	for _, index := range chosen {
		if !slices.Contains(known, index) {
			return fmt.Errorf("%w: %d", ErrNoItem, index)
		}
	}
	return nil
}
