package store

import (
	"context"
	"database/sql"
	"time"
)

// SignInTries counts, for every process, the sign-ins under each name that the app may have counted as failed.
type SignInTries struct{ db *sql.DB }

// NewSignInTries uses a database from Open.
func NewSignInTries(db *sql.DB) *SignInTries { return &SignInTries{db: db} }

// Take counts one more try, and says whether it did. It does not if the name has had as many as the limit.
func (s *SignInTries) Take(ctx context.Context, name string, limit int, now time.Time) (bool, error) {
	done, err := s.db.ExecContext(ctx, `
		INSERT INTO sign_in_tries (name, tries, tried_at) VALUES (?1, 1, ?2)
		ON CONFLICT DO UPDATE SET tries = tries + 1, tried_at = ?2 WHERE tries < ?3`, name, now.Unix(), limit)
	if err != nil {
		return false, err
	}
	taken, err := done.RowsAffected()
	return taken == 1, err
}

// GiveBack uncounts a try that the app did not count.
func (s *SignInTries) GiveBack(ctx context.Context, name string) error {
	_, err := s.db.ExecContext(ctx, "UPDATE sign_in_tries SET tries = tries - 1 WHERE name = ? AND tries > 0", name)
	return err
}

// Forget clears a name's count, unless it has been tried after a time.
func (s *SignInTries) Forget(ctx context.Context, name string, upTo time.Time) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM sign_in_tries WHERE name = ? AND tried_at <= ?", name, upTo.Unix())
	return err
}

// NamesSince counts the names that have failed after a time.
func (s *SignInTries) NamesSince(ctx context.Context, since time.Time) (n int, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT count(*) FROM sign_in_tries WHERE tried_at > ? AND tries > 0", since.Unix()).Scan(&n)
	return n, err
}
