package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store/sqlite"
)

// ErrHasReview says that another window has opened the answer's review first.
var ErrHasReview = errors.New("the answer has its review already")

// AnswerKey names one revision of a card, which has at most one answer.
type AnswerKey struct {
	Feature  string
	Revision int
}

// Answer is what a card was answered with, and what has become of that.
type Answer struct {
	AnswerKey
	// Latest is the feature's newest revision at the time of the answer.
	Latest  int
	ID      string
	Content json.RawMessage
	// Due is the time until which it can be cancelled. It is zero once the answer is final.
	Due      time.Time
	Delivery view.Delivery
	Review   string
	Trouble  *blueprint.Message
}

// Answers keeps the answers to one member's cards. Each change is one conditional statement, so only one of any number of callers makes it.
type Answers struct {
	db     *sql.DB
	member string
}

// NewAnswers uses a database from Open.
func NewAnswers(db *sql.DB, member string) *Answers { return &Answers{db: db, member: member} }

const answerKey = " WHERE member = ?1 AND feature_id = ?2 AND revision = ?3"

// Add stores an answer, unless the card has one.
func (s *Answers) Add(ctx context.Context, a Answer) error {
	_, err := s.db.ExecContext(ctx, `INSERT INTO answers (member, feature_id, revision, latest, id, content, due_at, delivery)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		s.member, a.Feature, a.Revision, a.Latest, a.ID, string(a.Content), a.Due.UnixMilli(), view.Unsent)
	return err
}

// Get gives a card's answer, or nil. One whose wait is over is first made final, so that no cancelling can overtake its reader.
func (s *Answers) Get(ctx context.Context, key AnswerKey, now time.Time) (*Answer, error) {
	a := &Answer{AnswerKey: key}
	var due int64
	err := s.db.QueryRowContext(ctx, "SELECT latest, id, content, due_at, delivery, review_id, trouble FROM answers"+answerKey, s.member, key.Feature, key.Revision).
		Scan(&a.Latest, &a.ID, sqlite.JSON(&a.Content), &due, &a.Delivery, &a.Review, sqlite.JSON(&a.Trouble))
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("cannot read the answer to %s: %w", key.Feature, err)
	case due == 0:
		return a, nil
	case due > now.UnixMilli():
		a.Due = time.UnixMilli(due)
		return a, nil
	}
	if _, err := s.change(ctx, s.db, "UPDATE answers SET due_at = 0"+answerKey+" AND id = ?4", key, a.ID); err != nil {
		return nil, err
	}
	return s.Get(ctx, key, now)
}

// Newest lists a feature's answered revisions, starting with the one whose answer matters most now.
func (s *Answers) Newest(ctx context.Context, feature string) ([]AnswerKey, error) {
	return sqlite.Collect(ctx, s.db, func(key *AnswerKey) []any { return []any{&key.Feature, &key.Revision} },
		"SELECT feature_id, revision FROM answers WHERE member = ? AND feature_id = ? ORDER BY latest DESC, revision DESC", s.member, feature)
}

// Cancel removes an answer that is still waiting.
func (s *Answers) Cancel(ctx context.Context, key AnswerKey, id string, now time.Time) error {
	_, err := s.change(ctx, s.db, "DELETE FROM answers"+answerKey+" AND id = ?4 AND due_at > ?5", key, id, now.UnixMilli())
	return err
}

// MoveDelivery changes the state of a final answer's message, and says whether this caller was the one to do so.
func (s *Answers) MoveDelivery(ctx context.Context, key AnswerKey, from, to view.Delivery) (bool, error) {
	return s.change(ctx, s.db, "UPDATE answers SET delivery = ?5"+answerKey+" AND due_at = 0 AND delivery = ?4", key, from, to)
}

// SetReview records the answer's review, within the transaction that stores that review.
func (s *Answers) SetReview(ctx context.Context, tx *sql.Tx, key AnswerKey, review string) error {
	isFirst, err := s.change(ctx, tx, "UPDATE answers SET review_id = ?4, trouble = 'null'"+answerKey+" AND review_id = ''", key, review)
	if err == nil && !isFirst {
		return ErrHasReview
	}
	return err
}

// SetTrouble records why the answer has no review.
func (s *Answers) SetTrouble(ctx context.Context, key AnswerKey, trouble blueprint.Message) error {
	_, err := s.change(ctx, s.db, "UPDATE answers SET trouble = ?4"+answerKey+" AND review_id = ''", key, sqlite.JSON(trouble))
	return err
}

type executor interface {
	ExecContext(ctx context.Context, statement string, args ...any) (sql.Result, error)
}

// change runs a statement whose first three arguments are the key, and says whether it changed the answer.
func (s *Answers) change(ctx context.Context, on executor, statement string, key AnswerKey, args ...any) (bool, error) {
	result, err := on.ExecContext(ctx, statement, append([]any{s.member, key.Feature, key.Revision}, args...)...)
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed > 0, err
}
