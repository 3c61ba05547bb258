package team

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"graft/blueprint"
	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/xslices"
)

// departureLength outlasts any work that a process had begun for someone when they left.
const departureLength = 25 * time.Minute

// Remove erases a member and all that was theirs, from the database's file too.
func (t *Team) Remove(ctx context.Context, member Member) error {
	ctx = context.WithoutCancel(ctx)
	if err := t.members.RevokeAgentKeys(ctx, t.server.Home.Dir, member.Key, ""); err != nil {
		return err
	}
	if err := store.EraseMember(ctx, t.server.Home.DB, member.Key, t.Now()); err != nil {
		return err
	}
	if err := t.eraseTraces(ctx, member.Key); err != nil {
		return fmt.Errorf("%w: %w", ErrTracesLeft, err)
	}
	return nil
}

// RemoveAccount erases a member's token for one app, with their reviews, notices and own history there. They must have another.
func (t *Team) RemoveAccount(ctx context.Context, member Member, name string) error {
	app, err := t.server.App(name)
	account, exists := member.Account(name)
	if err != nil || !exists {
		return err
	}
	erased, err := t.server.EraseAccount(context.WithoutCancel(ctx), member.Key, app, account.Login)
	if err == nil && !erased {
		return blueprint.Say("That is your only account. To remove it, leave Graft.").Err()
	}
	return err
}

// Drop takes an app from the team, with every member's account in it. It refuses while that would leave someone with none.
func (t *Team) Drop(ctx context.Context, name string) (*setup.App, error) {
	app, err := t.server.App(name)
	if err != nil {
		return nil, err
	}
	if app == t.server.Apps()[0] {
		return nil, fmt.Errorf("%s is the team's main app, whose administrators are the team's, so it cannot be dropped", app.Title)
	}
	members, err := t.Members(ctx)
	if err != nil {
		return nil, err
	}
	stranded := xslices.Filter(members, func(m Member) bool { return len(m.Accounts) == 1 && m.Accounts[0].App == app.Name })
	if len(stranded) > 0 {
		logins := xslices.Map(stranded, func(m Member) string { return m.Login })
		return nil, fmt.Errorf("these members have an account only in %s: %s; have each add another, or remove them", app.Title, strings.Join(logins, ", "))
	}
	for _, member := range members {
		if err := t.RemoveAccount(ctx, member, app.Name); err != nil {
			return nil, err
		}
	}
	return app, t.server.Drop(ctx, app)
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
