package review

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Apply waits out the pause after a confirm, applies every queued item and returns the outcome.
// If ctx ends or the process dies first, what is still queued fails unsent. A write on its way outlives ctx.
// When another process is applying the review, Apply waits for its outcome.
func (l *Ledger) Apply(ctx context.Context, id string) (*Review, error) {
	err := l.drive(ctx, ctx, id, func(review *Review) error {
		if _, err := l.db.ExecContext(ctx, `UPDATE reviews SET held = true WHERE id = ?`, id); err != nil {
			return err
		}
		if err := l.awaitStart(ctx, id); err != nil {
			return err
		}
		return l.applyQueued(ctx, review, func() bool { return true })
	})
	return l.outcome(ctx, id, err)
}

// Step applies queued items for about the time given, and at least one if the review is free and its wait is over.
// Call it again, from any process and within Patience, for as long as the review's state is Running.
func (l *Ledger) Step(ctx context.Context, id string, budget time.Duration) (*Review, error) {
	turn, cancel := context.WithTimeout(ctx, max(budget, 2*pollInterval))
	defer cancel()
	deadline := time.Now().Add(budget)
	err := l.drive(ctx, turn, id, func(review *Review) error {
		if l.now().Before(*review.Starts) {
			return nil
		}
		return l.applyQueued(ctx, review, func() bool { return time.Now().Before(deadline) })
	})
	if errors.Is(err, errBusy) && ctx.Err() == nil {
		err = nil
	}
	return l.outcome(ctx, id, err)
}

// outcome returns a review after work on it. If the work was cut short, the error says what had been sent by then.
func (l *Ledger) outcome(ctx context.Context, id string, cause error) (*Review, error) {
	var review *Review
	if cause == nil {
		review, cause = l.Get(ctx, id)
	}
	if cause == nil {
		return review, nil
	}
	// This only reads, since the cause may be that nothing can be recorded.
	review, _, err := l.load(context.WithoutCancel(ctx), id)
	if err != nil {
		return nil, cause
	}
	return nil, &CutShort{Review: review, Cause: cause}
}

var errBusy = errors.New("another process is applying the review")

// drive runs work on a running review while holding its lock, which it waits for until turn ends.
func (l *Ledger) drive(ctx, turn context.Context, id string, work func(*Review) error) error {
	review, err := l.head(ctx, l.db, id)
	if err != nil || !review.State.Running() {
		return err
	}
	lock, err := l.lock(id)
	if err != nil {
		return err
	}
	if _, err := lock.TryLockContext(turn, pollInterval); err != nil {
		if turn.Err() != nil {
			return errors.Join(errBusy, err)
		}
		return err
	}
	defer l.release(context.WithoutCancel(ctx), id, lock)
	if err := l.closeAbandoned(ctx, id); err != nil {
		return err
	}
	err = work(review)
	_, marking := l.db.ExecContext(context.WithoutCancel(ctx), `UPDATE reviews SET driven_at = max(driven_at, ?) WHERE id = ?`, l.now().UnixMilli(), id)
	return errors.Join(err, marking)
}

// awaitStart returns when the wait is over or the owner has stopped the review.
func (l *Ledger) awaitStart(ctx context.Context, id string) error {
	for {
		review, err := l.head(ctx, l.db, id)
		if err != nil || !review.State.Running() || !l.now().Before(*review.Starts) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// applyQueued takes the queued items in order, while more says that there is time.
func (l *Ledger) applyQueued(ctx context.Context, review *Review, more func() bool) error {
	check, err := l.startSelectionCheck(ctx, review.ID)
	if err != nil {
		return err
	}
	for {
		next, err := readEntries(ctx, l.db, `review_id = ? AND state = ? ORDER BY position LIMIT 1`, review.ID, Queued)
		if err != nil || len(next) == 0 {
			return err
		}
		if err := l.applyIfSelected(ctx, review, check, next[0]); err != nil || !more() {
			return err
		}
	}
}

// unlessDriven runs work if no living process is applying the review, and keeps any from starting meanwhile.
func (l *Ledger) unlessDriven(id string, work func() error) error {
	lock, err := l.lock(id)
	if err != nil {
		return err
	}
	if free, err := lock.TryRLock(); !free {
		return err
	}
	defer l.release(context.Background(), id, lock)
	return work()
}

func (l *Ledger) lock(id string) (*flock.Flock, error) {
	return flock.New(filepath.Join(l.LockDir, "review-"+id+".lock")), os.MkdirAll(l.LockDir, 0o700)
}

// release unlocks a review. Once it has ended the lock guards nothing, so its file can go.
func (l *Ledger) release(ctx context.Context, id string, lock *flock.Flock) {
	_ = lock.Unlock()
	if review, err := l.head(ctx, l.db, id); err == nil && !review.State.Running() {
		_ = os.Remove(lock.Path())
	}
}
