package store

import (
	"context"
	"errors"

	"graft/internal/store/sqlite"
)

// Source is a declared source that the owner has granted.
type Source struct {
	Name, GrantID string
	// Granted is the grant, and Given the manifest as the owner gave it. Both are JSON.
	Granted, Given string
	// Sealed holds the secrets, encrypted.
	Sealed []byte
	// PublicOnly keeps it from the server's own network.
	PublicOnly bool
	// Everyone says that every member may read it. Otherwise Readers has the keys of those who may.
	Everyone bool
	Readers  []string
}

// Sources reads and writes a home's declared sources.
type Sources struct{ db sqlite.Querier }

// NewSources uses a database from Open, or one of its transactions.
func NewSources(db sqlite.Querier) *Sources { return &Sources{db: db} }

// List gives every source, in order of name.
func (s *Sources) List(ctx context.Context) ([]Source, error) {
	return sqlite.Collect(ctx, s.db, func(r *Source) []any {
		return []any{&r.Name, &r.GrantID, &r.Granted, &r.Given, &r.Sealed, &r.PublicOnly, &r.Everyone, sqlite.JSON(&r.Readers)}
	}, `SELECT name, grant_id, granted, given, sealed, public_only, everyone,
			(SELECT json_group_array(member) FROM source_readers WHERE source = name)
		FROM sources ORDER BY name`)
}

// Save adds a source with its readers, or replaces the one of its name. Call it in a transaction.
func (s *Sources) Save(ctx context.Context, source Source) error {
	if err := s.Remove(ctx, source.Name); err != nil {
		return err
	}
	_, err := s.db.ExecContext(ctx, "INSERT INTO sources (name, grant_id, granted, given, sealed, public_only, everyone) VALUES (?, ?, ?, ?, ?, ?, ?)",
		source.Name, source.GrantID, source.Granted, source.Given, source.Sealed, source.PublicOnly, source.Everyone)
	if err != nil {
		return err
	}
	return s.SetReaders(ctx, source)
}

// SetReaders saves only who may read a source. Call it in a transaction.
func (s *Sources) SetReaders(ctx context.Context, source Source) error {
	_, opening := s.db.ExecContext(ctx, "UPDATE sources SET everyone = ? WHERE name = ?", source.Everyone, source.Name)
	_, clearing := s.db.ExecContext(ctx, "DELETE FROM source_readers WHERE source = ?", source.Name)
	_, adding := s.db.ExecContext(ctx, "INSERT INTO source_readers (source, member) SELECT DISTINCT ?, value FROM json_each(?)",
		source.Name, sqlite.JSON(append([]string{}, source.Readers...)))
	return errors.Join(opening, clearing, adding)
}

// Remove deletes a source with its secrets and its readers.
func (s *Sources) Remove(ctx context.Context, name string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM sources WHERE name = ?", name)
	return err
}
