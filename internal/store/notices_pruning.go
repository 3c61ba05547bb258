package store

import (
	"context"
	"strconv"
	"time"

	"graft/internal/store/sqlite"
)

// How much of an inbox is kept. Ages are by the real clock.
const (
	keepSeen    = 90 * 24 * time.Hour
	keepUnseen  = 365 * 24 * time.Hour
	keptNotices = 10_000
	keptDigests = 500
)

// Prune deletes the notices that are too old or too many, the seen ones first, and the content of the oldest digests.
func (s *Notices) Prune(ctx context.Context, now time.Time) error {
	_, err := s.db.ExecContext(ctx, `
		DELETE FROM notices WHERE person = ?1 AND (max(stored_at, coalesce(snoozed_until, 0)) < iif(seen, ?2, ?3)
			OR id IN (SELECT id FROM notices WHERE person = ?1 ORDER BY seen, id DESC LIMIT -1 OFFSET ?4))`,
		s.person, now.Add(-keepSeen).Unix(), now.Add(-keepUnseen).Unix(), keptNotices)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, `
		DELETE FROM digests WHERE notice_id IN (
			SELECT id FROM digests JOIN notices ON id = notice_id WHERE person = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, s.person, keptDigests)
	return err
}

// For a notice and the app ?2, holdsApp says that it has data of that app, and projectsOfApp lists the projects which that came from.
const (
	holdsApp      = "(content ->> 'app' = ?2 OR content -> 'used' -> ?2 NOTNULL)"
	projectsOfApp = "json_each(iif(content ->> 'app' = ?2, projects, content -> 'used' -> ?2))"
)

// Projects lists those of an app whose data some notice holds.
func (s *Notices) Projects(ctx context.Context, app string) ([]int64, error) {
	return sqlite.Collect(ctx, s.db, func(id *int64) []any { return []any{id} },
		"SELECT DISTINCT value FROM notices, "+projectsOfApp+" WHERE person = ?1", s.person, app)
}

// Forget deletes the notices that hold data of some of an app's projects.
func (s *Notices) Forget(ctx context.Context, app string, projects []int64) error {
	_, err := s.db.ExecContext(ctx, `
		DELETE FROM notices WHERE person = ?1
		AND EXISTS (SELECT 1 FROM `+projectsOfApp+` WHERE value IN (SELECT value FROM json_each(?3)))`, s.person, app, sqlite.JSON(projects))
	return err
}

// ForgetUnusable deletes the notices that hold data of any used app or source but these.
func (s *Notices) ForgetUnusable(ctx context.Context, usable []string) error {
	_, err := s.db.ExecContext(ctx, `
		DELETE FROM notices WHERE person = ?
		AND EXISTS (SELECT 1 FROM json_each(content, '$.used') WHERE key NOT IN (SELECT value FROM json_each(?)))`, s.person, sqlite.JSON(usable))
	return err
}

// SetClearance records how much the person may read in an app. If that is less than before, it deletes the app's notices.
func (s *Notices) SetClearance(ctx context.Context, member, app string, clearance int) error {
	name := "clearance/" + app
	_, err := s.db.ExecContext(ctx, `
		DELETE FROM notices WHERE person = ?1 AND `+holdsApp+`
		AND ?3 < (SELECT CAST(value AS INTEGER) FROM settings WHERE member = ?4 AND name = ?5)`, s.person, app, clearance, member, name)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, "REPLACE INTO settings (member, name, value) VALUES (?, ?, ?)", member, name, strconv.Itoa(clearance))
	return err
}
