package features

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"graft/internal/store"
)

// Create saves revision 1 of a new feature, last in the order. The caller has checked the blueprint.
func (s *Store) Create(ctx context.Context, content Content, note string) (Feature, error) {
	return s.CreateAs(ctx, content.Spec.Title, content, note)
}

// CreateAs is Create with an id that is made from name instead of the title.
func (s *Store) CreateAs(ctx context.Context, name string, content Content, note string) (Feature, error) {
	var id string
	err := store.Transact(ctx, s.db, func(tx *sql.Tx) error {
		taken, err := orderedIDs(ctx, tx)
		if err != nil {
			return err
		}
		id = freeID(name, taken)
		if _, err := tx.ExecContext(ctx, "INSERT INTO features (id, revision, position) VALUES (?, 1, ?)", id, len(taken)); err != nil {
			return err
		}
		return s.insertRevision(ctx, tx, id, 1, content, note)
	})
	return s.saved(ctx, id, 1, err)
}

// Revise saves the revision after base, or returns a ConflictError if base is no longer current.
func (s *Store) Revise(ctx context.Context, id string, base int, content Content, note string) (Feature, error) {
	if _, err := s.Get(ctx, id); err != nil {
		return Feature{}, err
	}
	err := store.Transact(ctx, s.db, func(tx *sql.Tx) error {
		var next int
		if err := tx.QueryRowContext(ctx, "UPDATE features SET revision = revision + 1 WHERE id = ? RETURNING revision", id).Scan(&next); err != nil {
			return err
		}
		if next != base+1 {
			return &ConflictError{ID: id, Base: base, Current: next - 1}
		}
		return s.insertRevision(ctx, tx, id, next, content, note)
	})
	return s.saved(ctx, id, base+1, err)
}

// Restore saves an earlier revision again as the newest, so that history only grows.
func (s *Store) Restore(ctx context.Context, id string, revision int) (Feature, error) {
	history, err := s.History(ctx, id)
	if err != nil {
		return Feature{}, err
	}
	current := history[0].Revision
	i := slices.IndexFunc(history, func(r Revision) bool { return r.Revision == revision })
	if i < 0 {
		return Feature{}, fmt.Errorf("revision %d %w; %s has 1 to %d", revision, ErrNotFound, id, current)
	}
	return s.Revise(ctx, id, current, history[i].Content, fmt.Sprintf("Restored revision %d", revision))
}

func (s *Store) insertRevision(ctx context.Context, tx *sql.Tx, id string, revision int, content Content, note string) error {
	_, err := tx.ExecContext(ctx,
		"INSERT INTO revisions (feature_id, revision, spec, site, note, saved_at) VALUES (?, ?, ?, ?, ?, ?)",
		id, revision, string(content.Spec.JSON()), content.Site, note, s.now().Unix())
	return err
}

// saved reports the revision that this caller wrote. Were it told of a later one, its next save would overwrite that unseen.
func (s *Store) saved(ctx context.Context, id string, revision int, err error) (Feature, error) {
	if err != nil {
		return Feature{}, err
	}
	feature, err := s.Get(ctx, id)
	feature.Revision = revision
	return feature, err
}
