package features

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
)

// Store reads and writes the features of one home.
type Store struct {
	db  *sql.DB
	now func() time.Time
}

// NewStore uses a database from store.Open.
func NewStore(db *sql.DB, now func() time.Time) *Store { return &Store{db: db, now: now} }

// List gives every feature in the owner's order, hidden and archived ones too.
func (s *Store) List(ctx context.Context) ([]Feature, error) { return s.query(ctx, "") }

// Get finds one feature. The error for an unknown id names the nearest.
func (s *Store) Get(ctx context.Context, id string) (Feature, error) {
	found, err := s.query(ctx, "WHERE id = ?", id)
	if err != nil {
		return Feature{}, err
	}
	if len(found) == 0 {
		return Feature{}, s.notFound(ctx, id)
	}
	return found[0], nil
}

func (s *Store) notFound(ctx context.Context, id string) error {
	ids, err := orderedIDs(ctx, s.db)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		return fmt.Errorf("feature %q %w; none is saved yet", id, ErrNotFound)
	}
	return fmt.Errorf("feature %q %w; %s", id, ErrNotFound, blueprint.Suggest(id, ids))
}

func (s *Store) query(ctx context.Context, where string, args ...any) ([]Feature, error) {
	rows, err := s.db.QueryContext(ctx, `
		SELECT id, f.revision, hidden, archived, spec, site, saved_at,
			(SELECT note FROM revisions WHERE feature_id = f.id AND revision = 1)
		FROM features f JOIN revisions r ON r.feature_id = f.id AND r.revision = f.revision `+where+`
		ORDER BY position`, args...)
	return collect(rows, err, func(f *Feature) error {
		var spec []byte
		var saved int64
		var firstNote string
		if err := rows.Scan(&f.ID, &f.Revision, &f.Hidden, &f.Archived, &spec, &f.Site, &saved, &firstNote); err != nil {
			return err
		}
		if err := json.Unmarshal(spec, &f.Spec); err != nil {
			return fmt.Errorf("feature %s is damaged: %w", f.ID, err)
		}
		f.Template = templateOf(f.ID, firstNote)
		f.Title, f.Description, f.App, f.Updated = f.Spec.Title, f.Spec.Description, f.Spec.App, time.Unix(saved, 0).UTC()
		return nil
	})
}

// History gives a feature's revisions, newest first.
func (s *Store) History(ctx context.Context, id string) ([]Revision, error) {
	rows, err := s.db.QueryContext(ctx,
		"SELECT revision, note, spec, site, saved_at FROM revisions WHERE feature_id = ? ORDER BY revision", id)
	var previous *blueprint.Blueprint
	history, err := collect(rows, err, func(r *Revision) error {
		var spec []byte
		var saved int64
		if err := rows.Scan(&r.Revision, &r.Note, &spec, &r.Site, &saved); err != nil {
			return err
		}
		if err := json.Unmarshal(spec, &r.Spec); err != nil {
			return fmt.Errorf("revision %d of %s is damaged: %w", r.Revision, id, err)
		}
		r.Title, r.Saved = r.Spec.Title, time.Unix(saved, 0).UTC()
		if previous != nil {
			r.Changes, r.Diff = summarize(previous, r.Spec), diff(previous, r.Spec, r.Revision)
		}
		previous = r.Spec
		return nil
	})
	if err == nil && len(history) == 0 {
		return nil, s.notFound(ctx, id)
	}
	slices.Reverse(history)
	return history, err
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func orderedIDs(ctx context.Context, db querier) ([]string, error) {
	rows, err := db.QueryContext(ctx, "SELECT id FROM features ORDER BY position")
	return collect(rows, err, func(id *string) error { return rows.Scan(id) })
}

func collect[T any](rows *sql.Rows, queryErr error, scan func(*T) error) ([]T, error) {
	if queryErr != nil {
		return nil, queryErr
	}
	defer rows.Close()
	items := []T{}
	for rows.Next() {
		var item T
		if err := scan(&item); err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}
