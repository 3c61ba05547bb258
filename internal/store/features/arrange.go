package features

import (
	"context"
	"database/sql"
	"slices"

	"graft/internal/store"
)

// SetHidden takes a feature out of every page, or puts it back.
func (s *Store) SetHidden(ctx context.Context, id string, hidden bool) error {
	return s.set(ctx, "UPDATE features SET hidden = ? WHERE id = ?", hidden, id)
}

// SetArchived puts a feature away with its history, or brings it back.
func (s *Store) SetArchived(ctx context.Context, id string, archived bool) error {
	return s.set(ctx, "UPDATE features SET archived = ? WHERE id = ?", archived, id)
}

func (s *Store) set(ctx context.Context, statement string, value bool, id string) error {
	if _, err := s.Get(ctx, id); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, statement, value, id)
	return err
}

// Reorder puts the named features first, in that order. The others follow as they stood.
func (s *Store) Reorder(ctx context.Context, first []string) error {
	for _, id := range first {
		if _, err := s.Get(ctx, id); err != nil {
			return err
		}
	}
	rank := func(id string) int {
		if i := slices.Index(first, id); i >= 0 {
			return i
		}
		return len(first)
	}
	return store.Transact(ctx, s.db, func(tx *sql.Tx) error {
		ids, err := orderedIDs(ctx, tx)
		if err != nil {
			return err
		}
		slices.SortStableFunc(ids, func(a, b string) int { return rank(a) - rank(b) })
		for position, id := range ids {
			if _, err := tx.ExecContext(ctx, "UPDATE features SET position = ? WHERE id = ?", position, id); err != nil {
				return err
			}
		}
		return nil
	})
}
