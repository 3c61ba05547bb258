package store

import (
	"context"
	"time"

	"graft/internal/store/sqlite"
)

// Outgoing is a notice that a channel has yet to take.
type Outgoing struct {
	Notice int64
	Digest bool
	// Failures counts the tries so far. The next is due at Retry, in Unix seconds.
	Failures int
	Retry    int64
}

// Enqueue puts a notice that has just been added in the outbox of each channel that takes it.
// A digest replaces an earlier one of its watch that still waits.
func (s *Channels) Enqueue(ctx context.Context, n Notice) error {
	if n.Kind == NoticeDigest {
		_, err := s.db.ExecContext(ctx, `
			DELETE FROM outbox WHERE notice_id IN (
				SELECT id FROM notices JOIN digests ON id = notice_id WHERE person = ? AND feature_id = ? AND content ->> 'watch' = ?
					AND coalesce(content -> 'page', '{}') = (SELECT coalesce(content -> 'page', '{}') FROM notices WHERE id = ?))`,
			s.person, n.Feature, n.Watch, n.ID)
		if err != nil {
			return err
		}
	}
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO outbox (channel_id, notice_id)
		SELECT id, ? FROM channels WHERE `+ownChannel+` AND (features = '[]' OR ? IN (SELECT value FROM json_each(features)))`,
		n.ID, s.person, n.Feature)
	return err
}

// DropNeedless takes out of a channel's outbox what is no longer wanted: a review that has been seen or decided,
// and a notice of a watch that has since been muted or of a feature that the channel no longer takes.
func (s *Channels) DropNeedless(ctx context.Context, id int64) error {
	_, err := s.db.ExecContext(ctx, `
		DELETE FROM outbox WHERE channel_id = ? AND EXISTS (
			SELECT 1 FROM notices n, channels c WHERE n.id = notice_id AND c.id = channel_id AND (
				n.review_id != '' AND n.seen
				OR (n.person, n.feature_id, n.content ->> 'watch') IN (SELECT person, feature_id, watch FROM muted_watches)
				OR c.features != '[]' AND n.feature_id NOT IN (SELECT value FROM json_each(c.features))))`, id)
	return err
}

// Waiting gives what a channel has yet to take of this person's notices, but for those of some apps.
// Reviews and failures come first, so that a flood of rows cannot push them out of a message. The rest are oldest first.
func (s *Channels) Waiting(ctx context.Context, id int64, withheld []string) ([]Outgoing, error) {
	return sqlite.Collect(ctx, s.db, func(o *Outgoing) []any { return []any{&o.Notice, &o.Digest, &o.Failures, &o.Retry} }, `
		SELECT notice_id, content ->> 'kind' = ?, failures, retry_at FROM outbox JOIN notices ON id = notice_id
		WHERE channel_id = ? AND person = ? AND `+notOfApps+` ORDER BY content ->> 'kind' NOT IN (?, ?), id`,
		NoticeDigest, id, s.person, sqlite.JSON(withheld), NoticeReview, NoticeFailure)
}

// Dequeue takes notices that have been sent out of a channel's outbox.
func (s *Channels) Dequeue(ctx context.Context, id int64, notices []int64) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM outbox WHERE channel_id = ? AND notice_id IN (SELECT value FROM json_each(?))", id, sqlite.JSON(notices))
	return err
}

// Postpone records a failed try to send some notices, and when the next is due.
func (s *Channels) Postpone(ctx context.Context, id int64, notices []int64, failures int, failure *SendFailure, retry time.Time) error {
	_, err := s.db.ExecContext(ctx, `
		UPDATE outbox SET failures = ?, failure = ?, retry_at = ? WHERE channel_id = ? AND notice_id IN (SELECT value FROM json_each(?))`,
		failures, sqlite.JSON(failure), retry.Unix(), id, sqlite.JSON(notices))
	return err
}

// RetryNow makes all that waits for a channel due, as if it had never failed.
func (s *Channels) RetryNow(ctx context.Context, id int64) error {
	_, err := s.db.ExecContext(ctx, "UPDATE outbox SET failures = 0, failure = 'null', retry_at = 0 WHERE channel_id = ?", id)
	return err
}
