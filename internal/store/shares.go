package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"graft/internal/store/sqlite"
)

// Share is how an author shares one feature.
type Share struct {
	Feature string
	// Released is the revision that the others get.
	Released int
	// Editable lets them edit its tables.
	Editable   bool
	Recipients []Recipient
}

// Recipient is one member, the members of one project, or with neither, everyone.
type Recipient struct {
	Member string
	// App is the one whose project it is, or whose administrator may share with everyone.
	App         string
	Project     int64
	ProjectName string
	Added       time.Time
	// Doubted says that the app could not prove the author's right when it was last asked.
	Doubted bool
}

// Same says whether two recipients stand for the same people.
func (r Recipient) Same(other Recipient) bool {
	return r.Member == other.Member && r.App == other.App && r.Project == other.Project
}

// Shares reads and writes what one member shares.
type Shares struct {
	db     *sql.DB
	member string
}

// NewShares uses a database from Open.
func NewShares(db *sql.DB, member string) *Shares { return &Shares{db: db, member: member} }

// List gives the member's shares that reach anyone.
func (s *Shares) List(ctx context.Context) ([]Share, error) {
	type row struct {
		Share
		Recipient
		added int64
	}
	rows, err := sqlite.Collect(ctx, s.db, func(r *row) []any {
		return []any{&r.Feature, &r.Released, &r.Editable, &r.Member, &r.App, &r.Project, &r.ProjectName, &r.added, &r.Doubted}
	}, `SELECT feature_id, released, editable, coalesce(viewer, ''), app, coalesce(project_id, 0), project_name, added_at, doubted_since IS NOT NULL
		FROM shares JOIN share_recipients r USING (member, feature_id) WHERE member = ? ORDER BY feature_id, r.rowid`, s.member)
	var shares []Share
	for _, r := range rows {
		if len(shares) == 0 || shares[len(shares)-1].Feature != r.Feature {
			shares = append(shares, r.Share)
		}
		r.Added = time.Unix(r.added, 0)
		last := &shares[len(shares)-1]
		last.Recipients = append(last.Recipients, r.Recipient)
	}
	return shares, err
}

// Of gives a feature's share, which has no recipients if it is not shared.
func (s *Shares) Of(ctx context.Context, feature string) (Share, error) {
	all, err := s.List(ctx)
	if at := slices.IndexFunc(all, func(share Share) bool { return share.Feature == feature }); at >= 0 {
		return all[at], nil
	}
	return Share{Feature: feature}, err
}

// Save replaces a feature's share. With no recipients, that ends it.
func (s *Shares) Save(ctx context.Context, share Share) error {
	return sqlite.Transact(ctx, s.db, nil, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, "DELETE FROM shares WHERE member = ? AND feature_id = ?", s.member, share.Feature)
		if err != nil || len(share.Recipients) == 0 {
			return err
		}
		if _, err := tx.ExecContext(ctx, "INSERT INTO shares VALUES (?, ?, ?, ?)", s.member, share.Feature, share.Released, share.Editable); err != nil {
			return err
		}
		for _, r := range share.Recipients {
			_, err := tx.ExecContext(ctx, "INSERT INTO share_recipients VALUES (?, ?, nullif(?, ''), nullif(?, 0), ?, ?, NULL, ?)",
				s.member, share.Feature, r.Member, r.Project, r.ProjectName, r.Added.Unix(), r.App)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// Release gives the others a later revision.
func (s *Shares) Release(ctx context.Context, feature string, revision int) error {
	_, err := s.db.ExecContext(ctx, "UPDATE shares SET released = max(released, ?) WHERE member = ? AND feature_id = ?", revision, s.member, feature)
	return err
}

// oneRight picks the recipient that is a project, or everyone.
const oneRight = " WHERE member = ? AND feature_id = ? AND viewer IS NULL AND project_id IS nullif(?, 0)"

// End stops sharing a feature with a project, or with everyone.
func (s *Shares) End(ctx context.Context, feature string, r Recipient) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM share_recipients"+oneRight, s.member, feature, r.Project)
	return err
}

// Update notes a project's new name, and whether the author's right is in doubt.
func (s *Shares) Update(ctx context.Context, feature string, r Recipient) error {
	_, err := s.db.ExecContext(ctx, "UPDATE share_recipients SET project_name = ?, doubted_since = iif(?, coalesce(doubted_since, ?), NULL)"+oneRight,
		r.ProjectName, r.Doubted, time.Now().Unix(), s.member, feature, r.Project)
	return err
}
