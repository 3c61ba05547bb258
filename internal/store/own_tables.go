package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"graft/engine/view"
	"graft/internal/store/sqlite"
)

// TableKey names one stored table. A table has up to two: what was entered for the own board, and what for the app's pages.
type TableKey struct {
	Name     string
	ForPages bool
}

// Tables keeps the rows of the own tables of the features that one member has, shared ones included.
type Tables struct {
	db     *sql.DB
	member string
	// decoded spares each poll the decoding of a table that has not changed. It holds a view.Table by decodedKey.
	decoded sync.Map
}

type decodedKey struct {
	author, feature string
	TableKey
}

// NewTables uses a database from Open.
func NewTables(db *sql.DB, member string) *Tables { return &Tables{db: db, member: member} }

// holder is whose rows a feature's tables are.
func (s *Tables) holder(f Feature) (author, feature string) {
	if f.Received != nil {
		return f.Received.Author, f.Received.Original
	}
	return s.member, f.ID
}

// Of gives a feature's tables, those that its current revision lacks included. Their rows are shared, and must not be changed.
func (s *Tables) Of(ctx context.Context, f Feature) (map[TableKey]view.Table, error) {
	type row struct {
		TableKey
		version int
		content []byte
	}
	author, feature := s.holder(f)
	rows, err := sqlite.Collect(ctx, s.db, func(r *row) []any { return []any{&r.Name, &r.ForPages, &r.version, &r.content} },
		"SELECT name, for_pages, version, content FROM own_tables WHERE member = ? AND feature_id = ?", author, feature)
	tables := map[TableKey]view.Table{}
	for _, r := range rows {
		key := decodedKey{author, feature, r.TableKey}
		kept, _ := s.decoded.Load(key)
		table, _ := kept.(view.Table)
		if table.Version != r.version {
			table = view.Table{Version: r.version}
			if err := json.Unmarshal(r.content, &table.Rows); err != nil {
				return nil, fmt.Errorf("the table %s of %s is damaged: %w", r.Name, f.ID, err)
			}
			s.decoded.Store(key, table)
		}
		tables[r.TableKey] = table
	}
	return tables, err
}

// ErrOvertaken means that a table was saved by someone else since it was read.
var ErrOvertaken = errors.New("the table was edited meanwhile")

// TableChange replaces a stored table whose version is still Base, which is zero if there was none.
type TableChange struct {
	TableKey
	Base int
	// Table is nil to delete it.
	Table *view.Table
}

// Save makes all the changes, or none with ErrOvertaken. An entry id that has been saved before changes nothing.
func (s *Tables) Save(ctx context.Context, f Feature, entryID string, changes ...TableChange) error {
	author, feature := s.holder(f)
	return sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		isNew, err := NewEntries(s.db, s.member).insertEntryID(ctx, tx, entryID)
		if err != nil || !isNew {
			return err
		}
		for _, c := range changes {
			var version int
			err := tx.QueryRowContext(ctx, "DELETE FROM own_tables WHERE member = ? AND feature_id = ? AND name = ? AND for_pages = ? RETURNING version",
				author, feature, c.Name, c.ForPages).Scan(&version)
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			}
			if version != c.Base {
				return ErrOvertaken
			}
			if c.Table == nil {
				continue
			}
			_, err = tx.ExecContext(ctx, "INSERT INTO own_tables VALUES (?, ?, ?, ?, ?, ?)", author, feature, c.Name, c.ForPages, c.Table.Version, sqlite.JSON(c.Table.Rows))
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Saved says whether an entry with this id has been saved.
func (s *Tables) Saved(ctx context.Context, entryID string) (saved bool, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM entry_ids WHERE member = ? AND id = ?)", s.member, entryID).Scan(&saved)
	return saved, err
}
