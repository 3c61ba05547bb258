package team

import (
	"context"
	"errors"
	"fmt"
	"time"

	"graft/internal/store"
)

// departureLength outlasts any work that a process had begun for someone when they left.
const departureLength = 25 * time.Minute

// Remove erases a member and all that was theirs, from the database's file too.
func (t *Team) Remove(ctx context.Context, member Member) error {
	ctx = context.WithoutCancel(ctx)
	if err := store.EraseMember(ctx, t.server.Home.DB, member.Key, t.Now()); err != nil {
		return err
	}
	if err := t.eraseTraces(ctx, member.Key); err != nil {
		return fmt.Errorf("%w: %w", ErrTracesLeft, err)
	}
	return nil
}

// ErrTracesLeft means that a member is gone, and that the next pass will finish erasing them.
var ErrTracesLeft = errors.New("the member is removed, but traces are left on disk until Graft next runs")

func (t *Team) eraseTraces(ctx context.Context, key string) error {
	t.mu.Lock()
	delete(t.open, key)
	t.mu.Unlock()
	return errors.Join(t.server.Home.ForgetMember(key), t.server.Tidy(ctx), store.CompactDeparture(ctx, t.server.Home.DB, key))
}

// finishDepartures erases again those who have just left, in case work that was under way has stored something of theirs.
func (t *Team) finishDepartures(ctx context.Context) error {
	db := t.server.Home.DB
	departures, err := store.Departures(ctx, db)
	if err != nil || len(departures) == 0 {
		return err
	}
	for _, departure := range departures {
		if err := errors.Join(store.EraseMember(ctx, db, departure.Key, t.Now()), t.eraseTraces(ctx, departure.Key)); err != nil {
			return err
		}
	}
	return store.EndDepartures(ctx, db, t.Now().Add(-departureLength))
}
