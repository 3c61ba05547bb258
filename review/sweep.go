package review

import (
	"context"
	"database/sql"
	"strings"
)

// unfinished is a review that time, a new revision or a dead process may have overtaken.
type unfinished struct {
	id        string
	by        Proposer
	expiresAt int64
	confirmed bool
}

// sweep records what has happened to reviews while nobody was looking. There is no daemon to do it.
func (l *Ledger) sweep(ctx context.Context) error {
	reviews, err := collect(ctx, l.db, func(u *unfinished) []any {
		return []any{&u.id, &u.by.Feature, &u.by.Revision, &u.expiresAt, &u.confirmed}
	}, `SELECT id, feature, revision, expires_at, confirmed_at IS NOT NULL FROM reviews
		WHERE account = ? AND `+hasItem(Pending, Queued, Applying), l.Account)
	if err != nil {
		return err
	}
	for _, review := range reviews {
		if err := l.sweepOne(ctx, review); err != nil {
			return err
		}
	}
	return nil
}

func (l *Ledger) sweepOne(ctx context.Context, review unfinished) error {
	if review.confirmed {
		return l.unlessDriven(review.id, func() error { return l.closeAbandoned(ctx, review.id) })
	}
	if l.now().UnixMilli() >= review.expiresAt {
		return moveAll(ctx, l.db, review.id, Pending, Expired, l.ended(Say("Not confirmed in time. Nothing was sent.")))
	}
	if current, err := l.current(ctx, review.by); current || err != nil {
		return err
	}
	return moveAll(ctx, l.db, review.id, Pending, Stale, l.ended(featureChanged()))
}

// closeAbandoned gives an outcome to what a driver left behind. The caller holds the review's lock, so none is alive.
func (l *Ledger) closeAbandoned(ctx context.Context, id string) error {
	var interrupted, abandoned bool
	err := l.db.QueryRowContext(ctx, `SELECT `+hasItem(Applying)+`, held OR driven_at < ? FROM reviews WHERE id = ?`,
		l.now().Add(-Patience).UnixMilli(), id).Scan(&interrupted, &abandoned)
	if err != nil || !interrupted && !abandoned {
		return err
	}
	return l.transact(ctx, func(tx *sql.Tx) error {
		err := moveAll(ctx, tx, id, Applying, NeedsCheck, l.ended(Say("Graft stopped while sending this. It may have been made, or may be yet.")))
		if err != nil || !abandoned {
			return err
		}
		return moveAll(ctx, tx, id, Queued, Failed, l.ended(Say("Not sent: Graft stopped before reaching it.")))
	})
}

func featureChanged() Message {
	return Say("The feature that proposed this has changed. Nothing was sent.")
}

// hasItem is the SQL condition that a review has an item in one of the states.
func hasItem(states ...State) string {
	names := make([]string, len(states))
	for i, state := range states {
		names[i] = "'" + string(state) + "'"
	}
	return `id IN (SELECT review_id FROM review_items WHERE state IN (` + strings.Join(names, ", ") + `))`
}
