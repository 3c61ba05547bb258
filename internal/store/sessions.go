package store

import (
	"cmp"
	"context"
	"time"

	"graft/internal/store/sqlite"
)

const (
	// SessionLifetime is how long a browser stays signed in without using the pane.
	SessionLifetime = 30 * 24 * time.Hour
	// maxSessions is how many browsers one member can be signed in with. A further one ends the session that was used longest ago.
	maxSessions = 20
)

// BySession finds the member whom a browser is signed in as, and the app whose token it gave. It notes that the session was used.
func (s *Members) BySession(ctx context.Context, secret string, now time.Time) (member Member, app string, err error) {
	if member, err = s.bySecret(ctx, "sessions", secret, now.Add(-SessionLifetime), now); err != nil {
		return member, "", err
	}
	apps, err := sqlite.Strings(ctx, s.db, "SELECT app FROM sessions WHERE hash = ?", hashOf(secret))
	if len(apps) == 0 { // it has just ended
		return Member{}, "", cmp.Or(err, ErrNoMember)
	}
	return member, apps[0], nil
}

// AddSession signs a browser in that has given a member's token for an app.
func (s *Members) AddSession(ctx context.Context, member, app, secret string, now time.Time) error {
	_, err := s.db.ExecContext(ctx, `
		DELETE FROM sessions WHERE hash IN (SELECT hash FROM sessions WHERE member = ? ORDER BY used_at DESC, rowid DESC LIMIT -1 OFFSET ?)`, member, maxSessions-1)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, "INSERT INTO sessions (hash, member, app, used_at) VALUES (?, ?, ?, ?)", hashOf(secret), member, app, now.Unix())
	return err
}

// EndSession signs one browser out.
func (s *Members) EndSession(ctx context.Context, secret string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM sessions WHERE hash = ?", hashOf(secret))
	return err
}

// EndSessions signs all of a member's browsers out.
func (s *Members) EndSessions(ctx context.Context, member string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM sessions WHERE member = ?", member)
	return err
}
