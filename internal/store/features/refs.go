package features

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"graft/blueprint"
	"graft/connectors"
)

// RefRecord is the record that a ref stood for when it was last seen.
type RefRecord struct {
	// Lineage is the record itself, then what it belongs to, if anything.
	Lineage []Named   `json:"lineage"`
	Seen    time.Time `json:"seen"`
	// Replaced says that another record has been found under its id.
	Replaced bool `json:"replaced,omitempty"`
}

// Named is one record. An ID of zero and an empty Handle are not known.
type Named struct {
	Entity    string               `json:"entity"`
	ID        int64                `json:"id"`
	Name      string               `json:"name"`
	Handle    string               `json:"handle,omitempty"`
	Witnesses []connectors.Witness `json:"witnesses"`
}

// RefRecord gives what a feature's ref last stood for, or nil if that was never noted.
func (s *Store) RefRecord(ctx context.Context, feature Feature, ref blueprint.Ref) (record *RefRecord, err error) {
	var encoded []byte
	err = s.db.QueryRowContext(ctx, "SELECT record FROM ref_records WHERE feature_id = ? AND site = ? AND ref = ?",
		feature.ID, feature.Site, asJSON(ref)).Scan(&encoded)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(encoded, &record)
	return record, err
}

// SetRefRecord notes what a feature's ref stands for.
func (s *Store) SetRefRecord(ctx context.Context, feature Feature, ref blueprint.Ref, record RefRecord) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO ref_records (feature_id, site, ref, record) VALUES (?, ?, ?, ?)",
		feature.ID, feature.Site, asJSON(ref), asJSON(record))
	return err
}

// asJSON is for values that always encode.
func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return string(encoded)
}
