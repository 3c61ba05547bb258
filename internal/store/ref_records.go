package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store/sqlite"
)

// RefRecord is the record that a ref stood for when it was last seen.
type RefRecord struct {
	// Lineage is the record itself, then what it belongs to, if anything.
	Lineage []NamedRecord `json:"lineage"`
	Seen    time.Time     `json:"seen"`
	// Replaced says that another record has been found under its id.
	Replaced bool `json:"replaced,omitempty"`
}

// NamedRecord is one record. An ID of zero and an empty Handle are not known.
type NamedRecord struct {
	Entity    string               `json:"entity"`
	ID        int64                `json:"id"`
	Name      string               `json:"name"`
	Handle    string               `json:"handle,omitempty"`
	Witnesses []connectors.Witness `json:"witnesses"`
}

// RefRecord gives what a feature's ref last stood for, or nil if that was never noted.
func (s *Features) RefRecord(ctx context.Context, feature Feature, ref blueprint.Ref) (record *RefRecord, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT record FROM ref_records WHERE member = ? AND feature_id = ? AND site = ? AND ref = ?",
		s.member, feature.ID, feature.Site, sqlite.JSON(ref)).Scan(sqlite.JSON(&record))
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	return record, err
}

// SetRefRecord notes what a feature's ref stands for.
func (s *Features) SetRefRecord(ctx context.Context, feature Feature, ref blueprint.Ref, record RefRecord) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO ref_records (member, feature_id, site, ref, record) VALUES (?, ?, ?, ?, ?)",
		s.member, feature.ID, feature.Site, sqlite.JSON(ref), sqlite.JSON(record))
	return err
}
