package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"graft/engine/view"
	"graft/internal/store/sqlite"
)

// NoticeKind says what a notice tells of.
type NoticeKind string

// The kinds of notice.
const (
	NoticeRow     NoticeKind = "row"     // a row has appeared in a watch's query
	NoticeMore    NoticeKind = "more"    // more rows appeared at once than get a notice each
	NoticeDigest  NoticeKind = "digest"  // a feature as it was at a scheduled time
	NoticeReview  NoticeKind = "review"  // a rule or an agent has opened a review
	NoticeFailure NoticeKind = "failure" // a watch cannot be evaluated
)

// Notice is one item of the inbox. Title and Text are plain text in the person's language, and hold the app's untrusted words.
type Notice struct {
	ID   int64      `json:"id"`
	Kind NoticeKind `json:"kind"`
	// At is when it was raised, in the person's zone. Due is the time that a schedule named.
	At  time.Time  `json:"at"`
	Due *time.Time `json:"due,omitempty"`
	App string     `json:"app"`
	// Feature, FeatureTitle and Watch are empty for an agent's proposal.
	Feature      string `json:"feature_id,omitempty"`
	FeatureTitle string `json:"feature_title,omitempty"`
	Watch        string `json:"watch,omitempty"`
	// Title is the watch's, and Text says what happened, in one line.
	Title string `json:"title"`
	Text  string `json:"text"`
	// URL is the record's address in the app, if the notice is of one record.
	URL string `json:"url,omitempty"`
	// Page is where the row belongs, for a link to a feature that appears only in a project's or a task's page.
	Page   view.Page `json:"page,omitempty"`
	Review string    `json:"review_id,omitempty"`
	// OwnBoard says that its feature stood only on the own board when it was raised, or waited for consent. No page of an app ever gets it.
	OwnBoard bool `json:"own_board,omitempty"`
	// Used has the other apps and the sources whose data it may hold, each with its Projects.
	Used map[string][]int64 `json:"used,omitempty"`

	Seen         bool       `json:"seen"`
	SnoozedUntil *time.Time `json:"snoozed_until,omitempty"`

	// Projects are those whose data it holds. It is deleted once the person has lost one of them.
	Projects []int64 `json:"-"`
	// Content is set while a digest is being raised. Afterwards, Notices.Digest reads it.
	Content *Digest `json:"-"`
}

// Digest is a feature as it was at one time.
type Digest struct {
	// HTML is a whole document that needs no script.
	HTML     string `json:"html"`
	Markdown string `json:"markdown"`
}

// Notices reads and writes one person's inbox.
type Notices struct {
	db     *sql.DB
	person string
	// withheld names the apps whose notices are left out of all that is read.
	withheld []string
}

// NewNotices uses a database from Open.
func NewNotices(db *sql.DB, person string) *Notices { return &Notices{db: db, person: person} }

// Withholding gives the same inbox without the notices of some apps, which stay stored.
func (s *Notices) Withholding(apps []string) *Notices {
	return &Notices{db: s.db, person: s.person, withheld: apps}
}

// notOfApps is the condition that a notice is of none of the apps in a JSON list.
const notOfApps = "NOT EXISTS (SELECT 1 FROM json_each(?) WHERE value = content ->> 'app' OR content -> 'used' -> value NOTNULL)"

// Add stores notices as part of a transaction, and gives each its ID. One that tells of a review holds that review's projects too.
func (s *Notices) Add(ctx context.Context, tx *sql.Tx, notices []Notice) error {
	for i := range notices {
		n := &notices[i]
		id, err := idAfterRestore(ctx, tx)
		if err != nil {
			return err
		}
		err = tx.QueryRowContext(ctx, `
			INSERT INTO notices (id, person, feature_id, review_id, content, projects, stored_at)
			SELECT ?7, ?1, ?2, ?3, ?4, json_group_array(value), ?6
			FROM (SELECT value FROM json_each(?5) UNION SELECT value FROM reviews, json_each(projects) WHERE reviews.id = ?3) RETURNING id`,
			s.person, n.Feature, n.Review, sqlite.JSON(n), sqlite.JSON(append([]int64{}, n.Projects...)), time.Now().Unix(), id).Scan(&n.ID)
		if err == nil && n.Content != nil {
			_, err = tx.ExecContext(ctx, "INSERT INTO digests (notice_id, html, markdown) VALUES (?, ?, ?)", n.ID, n.Content.HTML, n.Content.Markdown)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// idAfterRestore is null, except for the first notice of a restored backup. The ids that were given out since it was made
// are not known, so the count goes on from the clock, which runs ahead of any count of notices.
func idAfterRestore(ctx context.Context, tx *sql.Tx) (id sql.NullInt64, err error) {
	err = tx.QueryRowContext(ctx, `
		DELETE FROM settings WHERE name = ?
		RETURNING max(?, 1 + coalesce((SELECT seq FROM sqlite_sequence WHERE name = 'notices'), 0))`, restoredSetting, time.Now().UnixMilli()).Scan(&id)
	if errors.Is(err, sql.ErrNoRows) {
		return id, nil
	}
	return id, err
}

// NoticeFilter picks notices. The zero value picks all but the snoozed ones.
type NoticeFilter struct {
	IDs     []int64
	Feature string
	Unseen  bool
	// Snoozed takes in the snoozed ones too, and OnlySnoozed then leaves out the others.
	Snoozed, OnlySnoozed bool
	// OfReviews keeps those that tell of a review.
	OfReviews bool
	// Unprinted keeps those that no `graft tick` has printed.
	Unprinted bool
	// Before keeps those with a lower id, for the next page.
	Before int64
	// Limit keeps the newest so many, unless it is zero.
	Limit int
	// Within, if set, keeps what an app's pages may show.
	Within *NoticeScope
}

// NoticeScope is the notices of some features, and those of one app that belong to no feature.
type NoticeScope struct {
	App      string
	Features []string
}

// where gives the filter as a condition with its arguments.
func (s *Notices) where(f NoticeFilter, now time.Time) (string, []any) {
	condition, args := "person = ?", []any{s.person}
	and := func(applies bool, clause string, values ...any) {
		if applies {
			condition, args = condition+" AND "+clause, append(args, values...)
		}
	}
	and(len(s.withheld) > 0, notOfApps, sqlite.JSON(s.withheld))
	and(f.IDs != nil, "id IN (SELECT value FROM json_each(?))", sqlite.JSON(f.IDs))
	and(f.Feature != "", "feature_id = ?", f.Feature)
	and(f.Unseen, "seen = 0")
	and(f.OnlySnoozed, "snoozed_until > ?", now.Unix())
	and(!f.Snoozed, "coalesce(snoozed_until, 0) <= ?", now.Unix())
	and(f.OfReviews, "review_id != ''")
	and(f.Unprinted, "printed = 0")
	and(f.Before > 0, "id < ?", f.Before)
	if f.Within != nil {
		and(true, "(feature_id IN (SELECT value FROM json_each(?)) AND content ->> 'own_board' IS NULL OR feature_id = '' AND content ->> 'app' = ?)", sqlite.JSON(f.Within.Features), f.Within.App)
	}
	return " WHERE " + condition, args
}

// List gives the notices that a filter picks at a time, newest first.
func (s *Notices) List(ctx context.Context, filter NoticeFilter, now time.Time) ([]Notice, error) {
	type row struct {
		Notice
		snoozed int64
	}
	where, args := s.where(filter, now)
	if filter.Limit <= 0 {
		filter.Limit = -1
	}
	// The content is read first, so that the columns that change replace what it holds.
	rows, err := sqlite.Collect(ctx, s.db, func(r *row) []any {
		return []any{sqlite.JSON(&r.Notice), &r.ID, &r.Seen, sqlite.JSON(&r.Projects), &r.snoozed}
	}, "SELECT content, id, seen, projects, coalesce(snoozed_until, 0) FROM notices"+where+" ORDER BY id DESC LIMIT ?", append(args, filter.Limit)...)
	notices := make([]Notice, len(rows))
	for i, r := range rows {
		if r.snoozed > now.Unix() {
			r.SnoozedUntil = new(time.Unix(r.snoozed, 0).In(r.At.Location()))
		}
		notices[i] = r.Notice
	}
	return notices, err
}

// Count gives, by feature, how many notices a filter picks at a time.
func (s *Notices) Count(ctx context.Context, filter NoticeFilter, now time.Time) (counts map[string]int, err error) {
	where, args := s.where(filter, now)
	err = s.db.QueryRowContext(ctx, "SELECT json_group_object(feature_id, n) FROM (SELECT feature_id, count(*) AS n FROM notices"+where+" GROUP BY feature_id)", args...).
		Scan(sqlite.JSON(&counts))
	return counts, err
}

// Stamp changes whenever a notice comes or goes, or is marked.
func (s *Notices) Stamp(ctx context.Context) (stamp string, err error) {
	where, args := s.where(NoticeFilter{Snoozed: true}, time.Time{})
	err = s.db.QueryRowContext(ctx, "SELECT concat_ws('/', count(*), max(id), total(id * seen)) FROM notices"+where, args...).Scan(&stamp)
	return stamp, err
}

// Digest gives what a notice of that kind holds.
func (s *Notices) Digest(ctx context.Context, id int64) (digest Digest, err error) {
	err = s.db.QueryRowContext(ctx, "SELECT html, markdown FROM digests JOIN notices ON id = notice_id WHERE person = ? AND id = ? AND "+notOfApps, s.person, id, sqlite.JSON(s.withheld)).
		Scan(&digest.HTML, &digest.Markdown)
	if errors.Is(err, sql.ErrNoRows) {
		return digest, fmt.Errorf("digest %d %w", id, ErrNotFound)
	}
	return digest, err
}

// SetSeen marks the notices that a filter picks at a time. One that is marked is no longer snoozed.
func (s *Notices) SetSeen(ctx context.Context, filter NoticeFilter, now time.Time, seen bool) error {
	return s.update(ctx, filter, now, "seen = ?, snoozed_until = NULL", seen)
}

// Snooze hides some notices until a time, when they come back unseen.
func (s *Notices) Snooze(ctx context.Context, ids []int64, until time.Time) error {
	return s.update(ctx, NoticeFilter{IDs: append([]int64{}, ids...), Snoozed: true}, until, "seen = 0, snoozed_until = ?", until.Unix())
}

// SetPrinted records that `graft tick` has printed some notices.
func (s *Notices) SetPrinted(ctx context.Context, ids []int64) error {
	return s.update(ctx, NoticeFilter{IDs: append([]int64{}, ids...), Snoozed: true}, time.Time{}, "printed = ?", true)
}

func (s *Notices) update(ctx context.Context, filter NoticeFilter, now time.Time, assignments string, value any) error {
	where, args := s.where(filter, now)
	_, err := s.db.ExecContext(ctx, "UPDATE notices SET "+assignments+where, append([]any{value}, args...)...)
	return err
}
