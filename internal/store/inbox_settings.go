package store

import (
	"context"
	"database/sql"
	"errors"

	"graft/internal/store/sqlite"
)

// WatchID names one watch of one feature.
type WatchID struct {
	Feature string `json:"feature_id"`
	Watch   string `json:"watch"`
}

// Muted lists the watches that raise no notice.
func (s *Notices) Muted(ctx context.Context) ([]WatchID, error) {
	return sqlite.Collect(ctx, s.db, func(id *WatchID) []any { return []any{&id.Feature, &id.Watch} },
		"SELECT feature_id, watch FROM muted_watches WHERE person = ? ORDER BY 1, 2", s.person)
}

// SetMuted silences a watch, or lets it speak again. The member is the one whose feature it is.
func (s *Notices) SetMuted(ctx context.Context, member string, id WatchID, muted bool) error {
	statement := "DELETE FROM muted_watches WHERE member = ? AND person = ? AND feature_id = ? AND watch = ?"
	if muted {
		statement = "INSERT OR IGNORE INTO muted_watches (member, person, feature_id, watch) VALUES (?, ?, ?, ?)"
	}
	_, err := s.db.ExecContext(ctx, statement, member, s.person, id.Feature, id.Watch)
	return err
}

// QuietHours is the part of each day in which nothing is announced, as HH:MM in the person's zone.
// It may span midnight. The zero value means none.
type QuietHours struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// QuietHours gives the person's.
func (s *Notices) QuietHours(ctx context.Context) (hours QuietHours, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT starts, ends FROM quiet_hours WHERE person = ?", s.person).Scan(&hours.From, &hours.To)
	if errors.Is(err, sql.ErrNoRows) {
		return hours, nil
	}
	return hours, err
}

// SetQuietHours replaces them. The caller has checked them.
func (s *Notices) SetQuietHours(ctx context.Context, hours QuietHours) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO quiet_hours (person, starts, ends) VALUES (?, ?, ?)", s.person, hours.From, hours.To)
	return err
}
