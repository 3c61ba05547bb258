package store

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"graft/internal/store/sqlite"
)

// Member is someone who has joined a team. Its JSON holds no secret.
type Member struct {
	// Key is random, and is never given to anyone else. UserID is the main app's, and is zero once that has been.
	Key    string `json:"key"`
	UserID int64  `json:"user_id"`
	// Login is their user name in the main app, and Name is what it calls them.
	Login string `json:"login"`
	Name  string `json:"name"`
	// Administrator says that they administer the main app.
	Administrator bool `json:"administrator"`
	// Suspended says that their token does not work. Nothing is done for them until they sign in with one that does.
	Suspended bool      `json:"suspended"`
	Joined    time.Time `json:"joined"`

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

// ByLogin lists those who last had a user name, the latest first. There can be several, since the app may give a name to someone else.
func (s *Members) ByLogin(ctx context.Context, login string) ([]Member, error) {
	found, err := s.query(ctx, "login IN (?, ?, ?)", login, norm.NFC.String(login), norm.NFD.String(login))
	slices.Reverse(found)
	return found, err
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
		return []any{&m.Key, &m.UserID, &m.Login, &m.Name, &m.Administrator, &m.Suspended, &m.SealedToken, sqlite.JSON(&m.Joined)}
	}, `SELECT key, coalesce(user_id, 0), login, name, administrator, suspended, token, `+asJSONTime("joined_at")+`
		FROM members WHERE `+condition+" ORDER BY rowid", args...)
}

// asJSONTime reads a column of Unix seconds for sqlite.JSON.
func asJSONTime(column string) string {
	return "json_quote(strftime('%FT%TZ', " + column + ", 'unixepoch'))"
}

// Save adds a member, or replaces what can change of the one with its key.
func (s *Members) Save(ctx context.Context, m Member) error {
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO members (key, user_id, login, name, administrator, suspended, token, joined_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (key) DO UPDATE SET login = excluded.login, name = excluded.name, administrator = excluded.administrator,
			suspended = excluded.suspended, token = excluded.token`,
		m.Key, m.UserID, m.Login, m.Name, m.Administrator, m.Suspended, m.SealedToken, m.Joined.Unix())
	return err
}

// SetStanding records what the app last said of a member, unless their token has been replaced since they were read.
func (s *Members) SetStanding(ctx context.Context, m Member) error {
	_, err := s.db.ExecContext(ctx, "UPDATE members SET name = ?, administrator = ?, suspended = ? WHERE key = ? AND token = ?",
		m.Name, m.Administrator, m.Suspended, m.Key, m.SealedToken)
	return err
}

// ReleaseUser suspends for good the member whose user id the app has given to someone else.
func (s *Members) ReleaseUser(ctx context.Context, key string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE members SET user_id = NULL, suspended = 1, token = x'' WHERE key = ?", key)
	return err
}

// RebindReviews gives a member's reviews the name that their account has now.
func (s *Members) RebindReviews(ctx context.Context, key, from, to string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE reviews SET account = ? WHERE member = ? AND account = ?", to, key, from)
	return err
}

// Count says how many members there are. A home with none is one person's.
func (s *Members) Count(ctx context.Context) (n int, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM members").Scan(&n)
	return n, err
}
