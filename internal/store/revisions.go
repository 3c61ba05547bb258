package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/internal/store/sqlite"
)

// Content is what a revision holds.
type Content struct {
	Spec *blueprint.Blueprint
	// Site identifies the installation whose ids the blueprint's refs hold.
	Site string
}

// Revision is one entry of a feature's history.
type Revision struct {
	Revision int       `json:"revision"`
	Title    string    `json:"title"`
	Note     string    `json:"note"`
	Saved    time.Time `json:"saved"`
	// The service works out the next three; they are not stored.
	// Changes sums up what differs from the revision before, and Diff shows it line by line.
	Changes []string `json:"changes,omitempty"`
	Diff    string   `json:"diff,omitempty"`
	// Warnings name the owner's entries that it hides.
	Warnings []blueprint.Message `json:"warnings,omitempty"`

	Content `json:"-"`
}

// ConflictError means that someone else revised the feature first.
type ConflictError struct {
	ID            string
	Base, Current int
}

func (e *ConflictError) Error() string {
	return fmt.Sprintf("%s is at revision %d, not %d; nothing was saved", e.ID, e.Current, e.Base)
}

const revisionColumns = "r.revision, note, spec, site, saved_at"

// revisionRow is a revision as it is stored.
type revisionRow struct {
	Revision
	spec    []byte
	savedAt int64
}

func (r *revisionRow) fields() []any {
	return []any{&r.Revision.Revision, &r.Note, &r.spec, &r.Site, &r.savedAt}
}

func (r *revisionRow) decode(feature string) (Revision, error) {
	if err := json.Unmarshal(r.spec, &r.Spec); err != nil {
		return Revision{}, fmt.Errorf("revision %d of feature %s is damaged: %w", r.Revision.Revision, feature, err)
	}
	r.Title, r.Saved = r.Spec.Title, time.Unix(r.savedAt, 0).UTC()
	return r.Revision, nil
}

// Revisions gives a feature's revisions, newest first. Of another member's feature, it gives only the released one, without its note.
func (s *Features) Revisions(ctx context.Context, id string) ([]Revision, error) {
	rows, err := sqlite.Collect(ctx, s.db, (*revisionRow).fields,
		"SELECT "+revisionColumns+" FROM revisions r WHERE member = ? AND feature_id = ? ORDER BY revision DESC", s.member, id)
	if err == nil && len(rows) == 0 {
		shared, err := s.Get(ctx, id)
		if err != nil {
			return nil, err
		}
		return []Revision{{Revision: shared.Revision, Title: shared.Title, Saved: shared.Updated, Content: shared.Whole()}}, nil
	}
	revisions := make([]Revision, len(rows))
	for i, row := range rows {
		revisions[i], err = row.decode(id)
		if err != nil {
			return nil, err
		}
	}
	return revisions, err
}

// Revise saves the revision after base, or returns a ConflictError if base is no longer current.
func (s *Features) Revise(ctx context.Context, id string, base int, content Content, note string) (Feature, error) {
	current, err := s.Get(ctx, id)
	if err = cmp.Or(err, current.Unrevisable()); err != nil {
		return Feature{}, err
	}
	err = sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		var next int
		err := tx.QueryRowContext(ctx, "UPDATE features SET revision = revision + 1 WHERE member = ? AND id = ? RETURNING revision", s.member, id).Scan(&next)
		if err != nil {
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
func (s *Features) Restore(ctx context.Context, id string, revision int) (Feature, error) {
	current, err := s.Get(ctx, id)
	if err = cmp.Or(err, current.Unrevisable()); err != nil {
		return Feature{}, err
	}
	earlier, err := s.Revision(ctx, id, revision)
	if err != nil {
		return Feature{}, err
	}
	return s.Revise(ctx, id, current.Revision, earlier.Content, fmt.Sprintf("Restored revision %d", revision))
}

// Revision finds one of a feature's revisions.
func (s *Features) Revision(ctx context.Context, id string, revision int) (Revision, error) {
	history, err := s.Revisions(ctx, id)
	if err != nil {
		return Revision{}, err
	}
	i := slices.IndexFunc(history, func(r Revision) bool { return r.Revision == revision })
	if i < 0 {
		return Revision{}, fmt.Errorf("revision %d %w; %s has 1 to %d", revision, ErrNotFound, id, history[0].Revision)
	}
	return history[i], nil
}

func (s *Features) insertRevision(ctx context.Context, tx *sql.Tx, id string, revision int, content Content, note string) error {
	_, err := tx.ExecContext(ctx,
		"INSERT INTO revisions (member, feature_id, revision, spec, site, note, saved_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
		s.member, id, revision, string(content.Spec.JSON()), content.Site, note, time.Now().Unix())
	return err
}

// saved reports the revision that this caller wrote. Were it told of a later one, its next save would overwrite that unseen.
func (s *Features) saved(ctx context.Context, id string, revision int, err error) (Feature, error) {
	if err != nil {
		return Feature{}, err
	}
	feature, err := s.Get(ctx, id)
	feature.Revision = revision
	return feature, err
}
