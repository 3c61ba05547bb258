package store

import (
	"context"

	"graft/internal/store/sqlite"
)

// SourceDraft is a manifest that waits for its owner's review.
type SourceDraft struct{ Name, Manifest string }

// SourceDrafts reads and writes one member's drafts.
type SourceDrafts struct {
	db     sqlite.Querier
	member string
}

// NewSourceDrafts uses a database from Open, or one of its transactions.
func NewSourceDrafts(db sqlite.Querier, member string) *SourceDrafts {
	return &SourceDrafts{db: db, member: member}
}

// List gives the drafts, oldest first.
func (s *SourceDrafts) List(ctx context.Context) ([]SourceDraft, error) {
	return sqlite.Collect(ctx, s.db, func(d *SourceDraft) []any { return []any{&d.Name, &d.Manifest} },
		"SELECT name, manifest FROM source_drafts WHERE member = ? ORDER BY rowid", s.member)
}

// Save adds a draft, or replaces the one of its name. It says false if there are already so many others.
func (s *SourceDrafts) Save(ctx context.Context, draft SourceDraft, limit int) (saved bool, err error) {
	done, err := s.db.ExecContext(ctx, `
		INSERT INTO source_drafts (member, name, manifest) SELECT ?1, ?2, ?3
		WHERE (SELECT count(*) FROM source_drafts WHERE member = ?1 AND name != ?2) < ?4
		ON CONFLICT DO UPDATE SET manifest = excluded.manifest`, s.member, draft.Name, draft.Manifest, limit)
	if err != nil {
		return false, err
	}
	rows, _ := done.RowsAffected() // SQLite always knows
	return rows > 0, nil
}

// Remove deletes a draft, if it is there.
func (s *SourceDrafts) Remove(ctx context.Context, name string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM source_drafts WHERE member = ? AND name = ?", s.member, name)
	return err
}
