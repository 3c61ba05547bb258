package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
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

// Of gives a feature's entries as the own board has them, those of widgets that its current revision lacks included.
func (s *Entries) Of(ctx context.Context, feature string) (view.Entries, error) {
	board, pages, err := s.Apart(ctx, feature)
	return Overlay(board, pages), err
}

// Apart gives what was entered for the own board, and what for the app's pages.
func (s *Entries) Apart(ctx context.Context, feature string) (board, pages view.Entries, err error) {
	rows, err := sqlite.Collect(ctx, s.db, func(e *view.Entry) []any { return []any{&e.Widget, &e.Key, sqlite.JSON(&e.Value), &e.ForPages} },
		"SELECT widget, key, value, for_pages FROM entries WHERE member = ? AND feature_id = ?", s.member, feature)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the entries of %s: %w", feature, err)
	}
	board, pages = view.Entries{}, view.Entries{}
	for _, e := range rows {
		entries := board
		if e.ForPages {
			entries = pages
		}
		if entries[e.Widget] == nil {
			entries[e.Widget] = map[string]any{}
		}
		entries[e.Widget][e.Key] = e.Value
	}
	return board, pages, nil
}

// Overlay gives the entries for the own board, and those for the pages wherever it has none.
func Overlay(board, pages view.Entries) view.Entries {
	all := view.Entries{}
	for _, entries := range []view.Entries{pages, board} {
		for widget, values := range entries {
			if all[widget] == nil {
				all[widget] = map[string]any{}
			}
			maps.Copy(all[widget], values)
		}
	}
	return all
}

// MoveToPages makes a text that was entered for the own board one for the pages, joined with any that is there.
func (s *Entries) MoveToPages(ctx context.Context, feature, widget, key string, join func(board, pages string) string) error {
	return sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		rows, err := sqlite.Collect(ctx, tx, func(e *view.Entry) []any { return []any{sqlite.JSON(&e.Value), &e.ForPages} },
			"DELETE FROM entries WHERE member = ? AND feature_id = ? AND widget = ? AND key = ? RETURNING value, for_pages", s.member, feature, widget, key)
		if err != nil || len(rows) == 0 {
			return err
		}
		texts := map[bool]string{}
		for _, row := range rows {
			texts[row.ForPages], _ = row.Value.(string)
		}
		return s.putEntry(ctx, tx, feature, view.Entry{Widget: widget, Key: key, Value: join(texts[false], texts[true]), ForPages: true})
	})
}

// Copy gives a new feature the entries of another.
func (s *Entries) Copy(ctx context.Context, from, to string) error {
	_, err := s.db.ExecContext(ctx, "INSERT INTO entries SELECT member, ?, widget, key, value, entered_at, for_pages FROM entries WHERE member = ? AND feature_id = ?", to, s.member, from)
	return err
}

// Update replaces an entry's value with what update makes of it, and gives the value now kept. Nil means no value.
// An entry whose ID has been saved before changes nothing.
func (s *Entries) Update(ctx context.Context, feature string, entry view.Entry, update func(kept any) (any, error)) (value any, err error) {
	err = sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		err := tx.QueryRowContext(ctx, "SELECT value FROM entries WHERE member = ? AND feature_id = ? AND widget = ? AND key = ? AND for_pages >= ? ORDER BY for_pages",
			s.member, feature, entry.Widget, entry.Key, entry.ForPages).Scan(sqlite.JSON(&value))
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
		entry.Value = value
		return s.putEntry(ctx, tx, feature, entry)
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

func (s *Entries) putEntry(ctx context.Context, tx *sql.Tx, feature string, entry view.Entry) error {
	if entry.Value == nil {
		_, err := tx.ExecContext(ctx, "DELETE FROM entries WHERE member = ? AND feature_id = ? AND widget = ? AND key = ? AND for_pages = ?",
			s.member, feature, entry.Widget, entry.Key, entry.ForPages)
		return err
	}
	_, err := tx.ExecContext(ctx, "REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?)",
		s.member, feature, entry.Widget, entry.Key, sqlite.JSON(entry.Value), time.Now().Unix(), entry.ForPages)
	if err != nil {
		return err
	}
	var count int
	err = tx.QueryRowContext(ctx, "SELECT count(*) FROM entries WHERE member = ? AND feature_id = ? AND widget = ?", s.member, feature, entry.Widget).Scan(&count)
	if err == nil && count > maxEntriesPerWidget {
		return blueprint.Say("A widget holds at most {n} entries. Remove some first.", "n", strconv.Itoa(maxEntriesPerWidget)).Err()
	}
	return err
}
