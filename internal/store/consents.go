package store

import (
	"context"
	"database/sql"
	"errors"

	"graft/internal/store/sqlite"
)

// Consent is what the pages of a feature's own app may be shown of other apps and sources.
type Consent struct {
	// App and Site are those of the pages.
	App   string        `json:"app"`
	Site  string        `json:"site"`
	Reads []OutsideRead `json:"reads"`
}

// OutsideRead is one field of another app or of a source. An empty Field is the list of an entity's records.
type OutsideRead struct {
	App    string `json:"app"`
	Site   string `json:"site"`
	Entity string `json:"entity"`
	Field  string `json:"field"`
}

// Consent gives what the member has agreed to for a feature. It has no reads if that is nothing.
func (s *Features) Consent(ctx context.Context, id string) (agreed Consent, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT agreed FROM consents WHERE member = ? AND feature_id = ?", s.member, id).Scan(sqlite.JSON(&agreed))
	if errors.Is(err, sql.ErrNoRows) {
		return Consent{}, nil
	}
	return agreed, err
}

// SetConsent replaces what the member has agreed to for a feature.
func (s *Features) SetConsent(ctx context.Context, id string, agreed Consent) error {
	_, err := s.db.ExecContext(ctx, "REPLACE INTO consents (member, feature_id, agreed) VALUES (?, ?, ?)", s.member, id, sqlite.JSON(agreed))
	return err
}

// DeleteConsent withdraws it.
func (s *Features) DeleteConsent(ctx context.Context, id string) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM consents WHERE member = ? AND feature_id = ?", s.member, id)
	return err
}
