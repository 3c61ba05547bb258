// Package entries keeps what the owner enters in the notes, checklists, choices and forms of a feature.
package entries

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"
	"unicode/utf8"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store"
)

// Store reads and writes the entries of one home.
type Store struct {
	db  *sql.DB
	now func() time.Time
}

// NewStore uses a database from store.Open.
func NewStore(db *sql.DB, now func() time.Time) *Store { return &Store{db: db, now: now} }

// Of gives a feature's entries, those of widgets that its current revision lacks included.
func (s *Store) Of(ctx context.Context, feature string) (view.Entries, error) {
	rows, err := s.db.QueryContext(ctx, "SELECT widget, key, value FROM entries WHERE feature_id = ?", feature)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	entries := view.Entries{}
	for rows.Next() {
		var widget, key string
		var value jsonValue
		if err := rows.Scan(&widget, &key, &value); err != nil {
			return nil, fmt.Errorf("cannot read the entries of %s: %w", feature, err)
		}
		if entries[widget] == nil {
			entries[widget] = map[string]any{}
		}
		entries[widget][key] = value.any
	}
	return entries, rows.Err()
}

// Enter saves one entry, which the caller has checked against its widget. It gives the value now kept,
// which differs from the one given when another tab's edits were merged in.
func (s *Store) Enter(ctx context.Context, feature string, entry view.Entry) (any, error) {
	if entry.Key == "" || max(len(entry.Key), len(entry.ID)) > maxKeyBytes {
		return nil, fmt.Errorf("an entry's key has 1 to %d bytes, and its id no more", maxKeyBytes)
	}
	err := store.Transact(ctx, s.db, func(tx *sql.Tx) error {
		kept, err := keptValue(ctx, tx, feature, entry)
		if err != nil {
			return err
		}
		isNew, err := noteID(ctx, tx, entry.ID)
		if err != nil || !isNew {
			entry.Value = kept
			return err
		}
		if mine, isText := entry.Value.(string); isText && entry.Base != nil {
			theirs, _ := kept.(string)
			entry.Value = merge(*entry.Base, theirs, mine)
		}
		return s.put(ctx, tx, feature, entry)
	})
	return entry.Value, err
}

// noteID remembers an entry's id, and says whether it is new. An entry without one always is.
func noteID(ctx context.Context, tx *sql.Tx, id string) (isNew bool, err error) {
	if id == "" {
		return true, nil
	}
	var position int64
	err = tx.QueryRowContext(ctx, "INSERT INTO entry_ids (id) VALUES (?) ON CONFLICT DO NOTHING RETURNING position", id).Scan(&position)
	if errors.Is(err, sql.ErrNoRows) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	_, err = tx.ExecContext(ctx, "DELETE FROM entry_ids WHERE position <= ?", position-keptIDs)
	return true, err
}

func keptValue(ctx context.Context, tx *sql.Tx, feature string, entry view.Entry) (any, error) {
	var kept jsonValue
	err := tx.QueryRowContext(ctx, "SELECT value FROM entries WHERE feature_id = ? AND widget = ? AND key = ?",
		feature, entry.Widget, entry.Key).Scan(&kept)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return kept.any, err
}

func (s *Store) put(ctx context.Context, tx *sql.Tx, feature string, entry view.Entry) error {
	if entry.Value == nil {
		_, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE feature_id = ? AND widget = ? AND key = ?", feature, entry.Widget, entry.Key)
		return err
	}
	value, err := json.Marshal(entry.Value)
	if err != nil {
		return err
	}
	text, isText := entry.Value.(string)
	if !isText {
		text = string(value)
	}
	if utf8.RuneCountInString(text) > MaxCharacters {
		return blueprint.Say("An entry holds at most {n} characters. Shorten this one.", "n", strconv.Itoa(MaxCharacters)).Err()
	}
	if _, err := tx.ExecContext(ctx, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?)",
		feature, entry.Widget, entry.Key, string(value), s.now().Unix()); err != nil {
		return err
	}
	return checkCount(ctx, tx, feature, entry.Widget)
}

func checkCount(ctx context.Context, tx *sql.Tx, feature, widget string) error {
	var count int
	err := tx.QueryRowContext(ctx, "SELECT count(*) FROM entries WHERE feature_id = ? AND widget = ?", feature, widget).Scan(&count)
	if err == nil && count > MaxPerWidget {
		return blueprint.Say("A widget holds at most {n} entries. Remove some first.", "n", strconv.Itoa(MaxPerWidget)).Err()
	}
	return err
}

// jsonValue scans a column of JSON.
type jsonValue struct{ any }

func (v *jsonValue) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), &v.any)
}
