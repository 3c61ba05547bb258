package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store/sqlite"
)

const (
	// maxEntriesPerWidget bounds the ticks, added items or answers of one widget.
	maxEntriesPerWidget = 10_000
	// keptEntryIDs is how many entries may be saved between one and its repetition: hours of typing.
	keptEntryIDs = 50_000
)

// Entries keeps what the owner enters in the notes, checklists, choices and forms of one member's features.
type Entries struct {
	db     *sql.DB
	member string
}

// NewEntries uses a database from Open.
func NewEntries(db *sql.DB, member string) *Entries { return &Entries{db: db, member: member} }

// Of gives a feature's entries, those of widgets that its current revision lacks included.
func (s *Entries) Of(ctx context.Context, feature string) (view.Entries, error) {
	rows, err := sqlite.Collect(ctx, s.db, func(e *view.Entry) []any { return []any{&e.Widget, &e.Key, sqlite.JSON(&e.Value)} },
		"SELECT widget, key, value FROM entries WHERE member = ? AND feature_id = ?", s.member, feature)
	if err != nil {
		return nil, fmt.Errorf("cannot read the entries of %s: %w", feature, err)
	}
	entries := view.Entries{}
	for _, e := range rows {
		if entries[e.Widget] == nil {
			entries[e.Widget] = map[string]any{}
		}
		entries[e.Widget][e.Key] = e.Value
	}
	return entries, nil
}

// Update replaces an entry's value with what update makes of it, and gives the value now kept. Nil means no value.
// An entry whose ID has been saved before changes nothing.
func (s *Entries) Update(ctx context.Context, feature string, entry view.Entry, update func(kept any) (any, error)) (value any, err error) {
	err = sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "SELECT value FROM entries WHERE member = ? AND feature_id = ? AND widget = ? AND key = ?",
			s.member, feature, entry.Widget, entry.Key).Scan(sqlite.JSON(&value))
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		isNew, err := s.insertEntryID(ctx, tx, entry.ID)
		if err != nil || !isNew {
			return err
		}
		value, err = update(value)
		if err != nil {
			return err
		}
		return s.putEntry(ctx, tx, feature, entry.Widget, entry.Key, value)
	})
	return value, err
}

// insertEntryID remembers an entry's id, and says whether it is new. An entry without one always is.
func (s *Entries) insertEntryID(ctx context.Context, tx *sql.Tx, id string) (isNew bool, err error) {
	if id == "" {
		return true, nil
	}
	var position int64
	err = tx.QueryRowContext(ctx, "INSERT INTO entry_ids (member, id) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING position", s.member, id).Scan(&position)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM entry_ids WHERE position <= ?", position-keptEntryIDs)
	return true, err
}

func (s *Entries) putEntry(ctx context.Context, tx *sql.Tx, feature, widget, key string, value any) error {
	if value == nil {
		_, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE member = ? AND feature_id = ? AND widget = ? AND key = ?", s.member, feature, widget, key)
		return err
	}
	_, err := tx.ExecContext(ctx, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", s.member, feature, widget, key, sqlite.JSON(value), time.Now().Unix())
	if err != nil {
		return err
	}
	var count int
	err = tx.QueryRowContext(ctx, "SELECT count(*) FROM entries WHERE member = ? AND feature_id = ? AND widget = ?", s.member, feature, widget).Scan(&count)
	if err == nil && count > maxEntriesPerWidget {
		return blueprint.Say("A widget holds at most {n} entries. Remove some first.", "n", strconv.Itoa(maxEntriesPerWidget)).Err()
	}
	return err
}
