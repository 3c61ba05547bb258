// Package team keeps the people who share one Graft: who they are, how they prove it, and the workspace of each.
package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"strings"
	"sync"
	"time"

	"graft/internal/setup"
	"graft/internal/store"
	"graft/internal/store/sqlite"
)

// Member is someone who has joined.
type Member = store.Member

// ErrNoMember means that nobody in the team matches.
var ErrNoMember = store.ErrNoMember

// Seat is a member with their open workspace. Do not close its Graft, whose home is the team's.
type Seat struct {
	Member Member
	Graft  *setup.Graft
}

// Team is the members of one home. It is safe for any number of goroutines, and other processes may add and remove members.
type Team struct {
	server  *setup.Server
	members *store.Members

	mu    sync.Mutex
	seats map[string]Seat // by key
}

// Open opens a team's home. The options' account names the main app, and needs no user.
func Open(ctx context.Context, options setup.Options) (*Team, error) {
	server, err := setup.OpenServer(ctx, options)
	if err != nil {
		return nil, err
	}
	return &Team{server: server, members: store.NewMembers(server.Home.DB), seats: map[string]Seat{}}, nil
}

// Server is what the members have in common.
func (t *Team) Server() *setup.Server { return t.server }

// Close releases the home, once all that was read is recorded.
func (t *Team) Close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, seat := range t.seats {
		seat.Graft.Settle()
	}
	return t.server.Close()
}

// Members lists everyone who has joined, the earliest first.
func (t *Team) Members(ctx context.Context) ([]Member, error) { return t.members.List(ctx) }

// ByKey gives the seat of the member with a key, or ErrNoMember.
func (t *Team) ByKey(ctx context.Context, key string) (Seat, error) {
	member, err := t.members.ByKey(ctx, key)
	if err != nil {
		return Seat{}, err
	}
	return t.seat(ctx, member)
}

// ByUser gives the seat of the member who is a user of the main app, or ErrNoMember.
func (t *Team) ByUser(ctx context.Context, id int64) (Seat, error) {
	member, err := t.members.ByUser(ctx, id)
	if err != nil {
		return Seat{}, err
	}
	return t.seat(ctx, member)
}

// ByAgentKey gives the seat of the member whose agent has a key, or ErrNoMember.
func (t *Team) ByAgentKey(ctx context.Context, key string) (Seat, error) {
	member, err := t.members.ByAgentKey(ctx, key)
	if err != nil {
		return Seat{}, err
	}
	return t.seat(ctx, member)
}

// seat opens a member's workspace the first time, and again when their login or token has changed.
func (t *Team) seat(ctx context.Context, member Member) (Seat, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	seat, isOpen := t.seats[member.Key]
	if !isOpen || seat.Member.Login != member.Login || string(seat.Member.SealedToken) != string(member.SealedToken) {
		opening := setup.Member{Key: member.Key, Login: member.Login}
		if err := store.Unseal(t.server.Home.Dir, member.SealedToken, &opening.Token); err != nil {
			return Seat{}, err
		}
		seat.Graft = t.server.Open(ctx, opening)
	}
	seat.Member = member
	t.seats[member.Key] = seat
	return seat, nil
}

// Enrol makes a member of a user whose token is known to be theirs. It asks the app nothing.
func (t *Team) Enrol(ctx context.Context, member Member, token string) (Seat, error) {
	member.Key, member.Joined = strings.ToLower(rand.Text()[:16]), time.Now()
	err := sqlite.Transact(ctx, t.server.Home.DB, nil, func(tx *sql.Tx) (err error) {
		member.SealedToken, err = store.Seal(t.server.Home.Dir, token)
		if err != nil {
			return err
		}
		return store.NewMembers(tx).Save(ctx, member)
	})
	if err != nil {
		return Seat{}, err
	}
	return t.ByKey(ctx, member.Key)
}
