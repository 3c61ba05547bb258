// Package entries keeps what the owner enters in the notes, checklists, choices and forms of a feature.
package entries

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"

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
	if entry.Key == "" || len(entry.Key) > maxKeyBytes {
		return nil, fmt.Errorf("an entry's key has 1 to %d bytes", maxKeyBytes)
	}
	err := store.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if mine, isText := entry.Value.(string); isText && entry.Base != nil {
			theirs, err := keptText(ctx, tx, feature, entry)
			if err != nil {
				return err
			}
			entry.Value = merge(*entry.Base, theirs, mine)
		}
		return s.put(ctx, tx, feature, entry)
	})
	return entry.Value, err
}

func keptText(ctx context.Context, tx *sql.Tx, feature string, entry view.Entry) (string, error) {
	var kept jsonValue
	err := tx.QueryRowContext(ctx, "SELECT value FROM entries WHERE feature_id = ? AND widget = ? AND key = ?",
		feature, entry.Widget, entry.Key).Scan(&kept)
	if errors.Is(err, sql.ErrNoRows) {
		return "", nil
	}
	text, _ := kept.any.(string)
	return text, err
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
		return fmt.Errorf("an entry holds at most %d characters; shorten this one", MaxCharacters)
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
		return fmt.Errorf("a widget holds at most %d entries; remove some first", MaxPerWidget)
	}
	return err
}

// jsonValue scans a column of JSON.
type jsonValue struct{ any }

func (v *jsonValue) Scan(column any) error {
	text, _ := column.(string)
	return json.Unmarshal([]byte(text), &v.any)
}
