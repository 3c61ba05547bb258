// Package team keeps the people who share one Graft: who they are, how they prove it, and the workspace of each.
package team

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"graft/internal/setup"
	"graft/internal/store"
)

// Member is someone who has joined.
type Member = store.Member

// Credentials are what someone signs in with.
type Credentials = setup.Credentials

var (
	// ErrNoMember means that nobody in the team matches.
	ErrNoMember = store.ErrNoMember
	// ErrSuspended also matches ErrNoMember, since nothing may be done for such a member.
	ErrSuspended = fmt.Errorf("%w whose token works", ErrNoMember)
)

// Seat is a member with their open workspace. Do not close its Graft, whose home is the team's.
type Seat struct {
	Member Member
	Graft  *setup.Graft
}

// Team is the members of one home. It is safe for any number of goroutines, and other processes may add and remove members.
type Team struct {
	// Now is the clock of sessions, limits and checks.
	Now func() time.Time

	server  *setup.Server
	members *store.Members
	tries   *store.SignInTries
	// signingIn lets one set of unknown credentials be tried at a time.
	signingIn *semaphore.Weighted
	// unknownTokens limits how often an app that locks no account is asked about a token that no member has.
	unknownTokens *rate.Limiter

	mu   sync.Mutex
	open map[string]*workspace // by key
}

// Open opens a team's home. The options' accounts name its apps, and need no user.
func Open(ctx context.Context, options setup.Options) (*Team, error) {
	server, err := setup.OpenServer(ctx, options)
	if err != nil {
		return nil, err
	}
	members := store.NewMembers(server.Home.DB)
	if err := members.DropRevokedKeys(ctx, server.Home.Dir); err != nil {
		return nil, errors.Join(err, server.Close())
	}
	return &Team{
		Now: time.Now, server: server, members: members, tries: store.NewSignInTries(server.Home.DB),
		signingIn: semaphore.NewWeighted(1), unknownTokens: rate.NewLimiter(rate.Every(time.Minute/namesPerMinute), namesPerMinute),
		open: map[string]*workspace{},
	}, nil
}

// Server is what the members have in common.
func (t *Team) Server() *setup.Server { return t.server }

// Close releases the home, once all that was read is recorded.
func (t *Team) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, w := range t.open {
		w.whole.Settle()
	}
	return t.server.Close()
}

// Members lists everyone who has joined, the earliest first.
func (t *Team) Members(ctx context.Context) ([]Member, error) { return t.members.List(ctx) }

// Find gives the member with a key, or else those who have had a user name.
func (t *Team) Find(ctx context.Context, keyOrLogin string) ([]Member, error) {
	return t.members.Find(ctx, keyOrLogin)
}

// ByKey gives the seat of the member with a key. Like the other ways to a seat, it fails with ErrNoMember or ErrSuspended.
func (t *Team) ByKey(ctx context.Context, key string) (Seat, error) {
	member, err := t.members.ByKey(ctx, key)
	return t.seat(ctx, member, err)
}

// ByUser gives the seat of the member who is a user of an app, for that app's pages. It waits for no other app.
func (t *Team) ByUser(ctx context.Context, app string, id int64) (Seat, error) {
	member, err := t.members.ByUser(ctx, app, id)
	if err != nil {
		return Seat{}, err
	}
	w := t.workspaceOf(ctx, member)
	return requireApp(w.seat(t.prove(ctx, member, w, app)), app)
}

// ByAgentKey gives the seat of the member whose agent has a key.
func (t *Team) ByAgentKey(ctx context.Context, key string) (Seat, error) {
	member, err := t.members.ByAgentKey(ctx, key, t.Now())
	return t.seat(ctx, member, err)
}

// BySession gives the seat of the member whom a browser is signed in as.
// The token that it signed in with must still work, since it may have been revoked because someone else had it.
func (t *Team) BySession(ctx context.Context, session string) (Seat, error) {
	member, app, err := t.members.BySession(ctx, session, t.Now())
	seat, err := t.seat(ctx, member, err)
	if err != nil {
		return Seat{}, err
	}
	return requireApp(seat, app)
}

// seat takes the result of looking a member up.
func (t *Team) seat(ctx context.Context, member Member, err error) (Seat, error) {
	if err != nil {
		return Seat{}, err
	}
	w := t.workspaceOf(ctx, member)
	member = t.prove(ctx, member, w, "")
	if member.Suspended {
		return Seat{}, ErrSuspended
	}
	return w.seat(member), nil
}

func requireApp(seat Seat, app string) (Seat, error) {
	if !seat.Member.Uses(app) {
		return Seat{}, ErrSuspended
	}
	return seat, nil
}
