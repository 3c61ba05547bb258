package store

import (
	"context"
	"database/sql"

	"graft/internal/store/sqlite"
)

// WatchState is what one watch keeps from run to run. Only the service reads its JSON.
type WatchState struct {
	WatchID
	// Run counts how often it has been saved.
	Run  int64
	JSON string
}

// WatchStates reads and writes the states of one person's watches.
type WatchStates struct {
	db             *sql.DB
	member, person string
}

// NewWatchStates uses a database from Open.
func NewWatchStates(db *sql.DB, member, person string) *WatchStates {
	return &WatchStates{db: db, member: member, person: person}
}

// Of lists the states of a feature's watches, those of its earlier revisions too.
func (s *WatchStates) Of(ctx context.Context, feature string) ([]WatchState, error) {
	return sqlite.Collect(ctx, s.db, func(w *WatchState) []any { return []any{&w.Feature, &w.Watch, &w.Run, &w.JSON} },
		"SELECT feature_id, watch, run, state FROM watch_states WHERE member = ? AND person = ? AND feature_id = ?", s.member, s.person, feature)
}

// Save records a state as part of a transaction, and says whether it did. It does not if another was saved since this one was read.
func (s *WatchStates) Save(ctx context.Context, tx *sql.Tx, state WatchState) (bool, error) {
	done, err := tx.ExecContext(ctx, `
		INSERT INTO watch_states (member, person, feature_id, watch, run, state) VALUES (?6, ?1, ?2, ?3, ?4 + 1, ?5)
		ON CONFLICT DO UPDATE SET run = ?4 + 1, state = ?5 WHERE run = ?4`, s.person, state.Feature, state.Watch, state.Run, state.JSON, s.member)
	if err != nil {
		return false, err
	}
	saved, err := done.RowsAffected()
	return saved == 1, err
}
