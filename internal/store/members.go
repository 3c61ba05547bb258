package store

import (
	"context"
	"errors"
	"time"

	"graft/internal/store/sqlite"
)

// Member is someone who has joined a team. Its JSON holds no secret.
type Member struct {
	// Key is random, and is never given to anyone else. UserID is the main app's, which may be.
	Key    string `json:"key"`
	UserID int64  `json:"user_id"`
	// Login is their user name in the main app, and Name is what it calls them.
	Login string `json:"login"`
	Name  string `json:"name"`
	// Administrator says that they administer the main app.
	Administrator bool      `json:"administrator"`
	Joined        time.Time `json:"joined"`

	// Account is what their reviews are bound to. It stays as it was when they joined.
	Account string `json:"-"`
	// SealedToken is their personal token, encrypted.
	SealedToken []byte `json:"-"`
}

// ErrNoMember means that nobody in the team matches.
var ErrNoMember = errors.New("there is no such member")

// Members reads and writes the list of a team's members.
type Members struct{ db sqlite.Querier }

// NewMembers uses a database from Open, or one of its transactions.
func NewMembers(db sqlite.Querier) *Members { return &Members{db: db} }

// List gives every member, in the order in which they joined.
func (s *Members) List(ctx context.Context) ([]Member, error) { return s.query(ctx, "true") }

// ByKey finds one member.
func (s *Members) ByKey(ctx context.Context, key string) (Member, error) {
	return s.one(ctx, "key = ?", key)
}

// ByUser finds the member who is a user of the main app.
func (s *Members) ByUser(ctx context.Context, id int64) (Member, error) {
	return s.one(ctx, "user_id = ?", id)
}

func (s *Members) one(ctx context.Context, condition string, args ...any) (Member, error) {
	found, err := s.query(ctx, condition, args...)
	if err != nil {
		return Member{}, err
	}
	if len(found) == 0 {
		return Member{}, ErrNoMember
	}
	return found[0], nil
}

func (s *Members) query(ctx context.Context, condition string, args ...any) ([]Member, error) {
	return sqlite.Collect(ctx, s.db, func(m *Member) []any {
		return []any{&m.Key, &m.UserID, &m.Login, &m.Name, &m.Administrator, &m.Account, &m.SealedToken, sqlite.JSON(&m.Joined)}
	}, `SELECT key, user_id, login, name, administrator, account, token, json_quote(strftime('%FT%TZ', joined_at, 'unixepoch'))
		FROM members WHERE `+condition+" ORDER BY rowid", args...)
}

// Save adds a member, or replaces what can change of the one with its key.
func (s *Members) Save(ctx context.Context, m Member) error {
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO members (key, user_id, login, name, administrator, account, token, joined_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (key) DO UPDATE SET login = excluded.login, name = excluded.name, administrator = excluded.administrator, token = excluded.token`,
		m.Key, m.UserID, m.Login, m.Name, m.Administrator, m.Account, m.SealedToken, m.Joined.Unix())
	return err
}
