package store

import (
	"context"
	"database/sql"
	"time"

	"graft/blueprint"
	"graft/internal/store/sqlite"
)

// Channel is a place to which a person's notices are sent. Its JSON holds no secret.
type Channel struct {
	ID   int64  `json:"-"`
	Name string `json:"name"`
	Kind string `json:"kind"`
	// Target says where it sends, and Settings has those that are no secret.
	Target   string            `json:"target"`
	Settings map[string]string `json:"settings"`
	// Features are those whose notices it takes. None means all notices.
	Features []string `json:"features"`
	// Sealed holds all the settings, encrypted.
	Sealed []byte `json:"-"`

	// Waiting counts its notices in the outbox, and Sent is when it last took a message.
	Waiting int        `json:"waiting"`
	Sent    *time.Time `json:"sent,omitempty"`
	// Failure is why what waits was not sent, or else why the last test failed. Retry is when the next try is due.
	Failure *SendFailure `json:"failure,omitempty"`
	Retry   *time.Time   `json:"retry,omitempty"`
}

// SendFailure is why a channel did not take a message. Detail is in the service's or the system's own words.
type SendFailure struct {
	Sentence blueprint.Message `json:"sentence"`
	Detail   string            `json:"detail,omitempty"`
}

func (f *SendFailure) String() string {
	if f.Detail == "" {
		return f.Sentence.Text
	}
	return f.Sentence.Text + " (" + f.Detail + ")"
}

// Channels reads and writes one person's channels and their outbox.
type Channels struct {
	db     sqlite.Querier
	person string
}

// NewChannels uses a database from Open, or one of its transactions.
func NewChannels(db sqlite.Querier, person string) *Channels {
	return &Channels{db: db, person: person}
}

// ownChannel is the condition for a person's channel. One that was added before any account belongs to whoever connects, but never to a team.
const ownChannel = "(channels.person = ? OR channels.person = '' AND NOT EXISTS (SELECT 1 FROM members))"

// List gives the channels, oldest first.
func (s *Channels) List(ctx context.Context) ([]Channel, error) {
	type row struct {
		Channel
		sent, retry sql.NullInt64
	}
	rows, err := sqlite.Collect(ctx, s.db, func(r *row) []any {
		return []any{&r.ID, &r.Name, &r.Kind, &r.Target, sqlite.JSON(&r.Settings), sqlite.JSON(&r.Features), &r.Sealed, &r.sent, &r.Waiting, sqlite.JSON(&r.Failure), &r.retry}
	}, `SELECT id, name, kind, target, settings, features, sealed, sent_at,
			(SELECT count(*) FROM outbox WHERE channel_id = id),
			coalesce((SELECT outbox.failure FROM outbox WHERE channel_id = id AND failures > 0 ORDER BY retry_at LIMIT 1), failure),
			(SELECT min(retry_at) FROM outbox WHERE channel_id = id AND failures > 0)
		FROM channels WHERE `+ownChannel+" ORDER BY id", s.person)
	channels := make([]Channel, len(rows))
	for i, r := range rows {
		channels[i] = r.Channel
		channels[i].Sent, channels[i].Retry = timeOrNil(r.sent), timeOrNil(r.retry)
	}
	return channels, err
}

func timeOrNil(seconds sql.NullInt64) *time.Time {
	if !seconds.Valid {
		return nil
	}
	return new(time.Unix(seconds.Int64, 0).UTC())
}

// Save adds a channel, or replaces the one with its ID. What waits for that one is then due at once.
func (s *Channels) Save(ctx context.Context, c Channel) error {
	_, err := s.db.ExecContext(ctx, `
		INSERT INTO channels (id, person, name, kind, target, settings, features, sealed) VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET kind = excluded.kind, target = excluded.target, settings = excluded.settings,
			features = excluded.features, sealed = excluded.sealed, failure = 'null'`,
		c.ID, s.person, c.Name, c.Kind, c.Target, sqlite.JSON(c.Settings), sqlite.JSON(append([]string{}, c.Features...)), c.Sealed)
	if err != nil {
		return err
	}
	return s.RetryNow(ctx, c.ID)
}

// Remove deletes a channel, with its secret and whatever waits for it.
func (s *Channels) Remove(ctx context.Context, id int64) error {
	_, err := s.db.ExecContext(ctx, "DELETE FROM channels WHERE id = ?", id)
	return err
}

// SetSent records that a channel has taken a message.
func (s *Channels) SetSent(ctx context.Context, id int64, at time.Time) error {
	_, err := s.db.ExecContext(ctx, "UPDATE channels SET sent_at = ?, failure = 'null' WHERE id = ?", at.Unix(), id)
	return err
}

// SetFailedTest records why a test of a channel failed.
func (s *Channels) SetFailedTest(ctx context.Context, id int64, failure *SendFailure) error {
	_, err := s.db.ExecContext(ctx, "UPDATE channels SET failure = ? WHERE id = ?", sqlite.JSON(failure), id)
	return err
}
