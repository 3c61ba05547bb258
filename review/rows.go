package review

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"graft/blueprint"
)

// entry is an item as it is stored.
type entry struct {
	index  int
	state  State
	plan   agreed
	result result
}

// agreed is the part of an entry that the digest covers.
type agreed struct {
	Description Description `json:"description"`
	Order       Order       `json:"order"`
	Unsettled   []string    `json:"unsettled,omitempty"`
	// Source is the index of the item that this one undoes or renews.
	Source int `json:"source,omitempty"`
}

// result is the part of an entry that changes with its state.
type result struct {
	Receipt
	// Before and After are the record's values around the write.
	Before  Values            `json:"before,omitempty"`
	After   Values            `json:"after,omitempty"`
	Inverse *blueprint.Change `json:"inverse,omitempty"`
}

func (e entry) item() Item {
	return Item{Index: e.index, Change: e.plan.Order.Change, Description: e.plan.Description,
		Unsettled: e.plan.Unsettled, State: e.state, Receipt: e.result.Receipt}
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// load reads a review as it was at one instant.
func (l *Ledger) load(ctx context.Context, id string) (*Review, []entry, error) {
	tx, err := l.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, nil, err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	review, err := l.head(ctx, tx, id)
	if err != nil {
		return nil, nil, err
	}
	entries, err := readEntries(ctx, tx, `review_id = ? ORDER BY position`, id)
	for _, e := range entries {
		review.Items = append(review.Items, e.item())
	}
	return review, entries, err
}

// head reads a review without its items.
func (l *Ledger) head(ctx context.Context, q querier, id string) (*Review, error) {
	var review Review
	var confirmed, starts sql.NullInt64
	err := q.QueryRowContext(ctx, `
		SELECT heading, digest, confirmed_at, starts_at,
			(SELECT json_group_object(state, n)
			 FROM (SELECT state, count(*) AS n FROM review_items WHERE review_id = ?1 GROUP BY state))
		FROM reviews WHERE id = ?1`, id).
		Scan(fromJSON{&review.Heading}, &review.Digest, &confirmed, &starts, fromJSON{&review.Counts})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	case err != nil:
		return nil, err
	case review.Account != l.Account:
		return nil, ErrOtherAccount
	}
	review.Confirmed, review.Starts = instant(confirmed), instant(starts)
	review.State = overall(review.Counts)
	for _, n := range review.Counts {
		review.Total += n
	}
	return &review, nil
}

func readEntries(ctx context.Context, q querier, where string, args ...any) ([]entry, error) {
	return collect(ctx, q, func(e *entry) []any {
		return []any{&e.index, &e.state, fromJSON{&e.plan}, fromJSON{&e.result}}
	}, `SELECT position, state, plan, result FROM review_items WHERE `+where, args...)
}

// move takes one item to its next state, and says whether it was still in the state that e has.
func move(ctx context.Context, q querier, id string, e entry, to State, outcome result) (bool, error) {
	moved, err := moveWhere(ctx, q, id, e.state, to, outcome, `position = ?`, e.index)
	return moved == 1, err
}

// moveAll takes every item of a review that is in one state to the next, with the same receipt.
func (l *Ledger) moveAll(ctx context.Context, q querier, id string, from, to State, why Message) error {
	_, err := moveWhere(ctx, q, id, from, to, l.ended(why), `true`)
	return err
}

// moveWhere is the only statement that changes a state. Of two processes that try one move, one succeeds.
// The values before the write, once recorded, are kept through later moves.
func moveWhere(ctx context.Context, q querier, id string, from, to State, outcome result, where string, args ...any) (int64, error) {
	if !from.leadsTo(to) {
		return 0, fmt.Errorf("an item that is %s cannot become %s", from, to)
	}
	done, err := q.ExecContext(ctx, `
		UPDATE review_items SET state = ?, result = json_insert(?, '$.before', json(result -> 'before'))
		WHERE review_id = ? AND state = ? AND `+where, append([]any{to, asJSON{outcome}, id, from}, args...)...)
	if err != nil {
		return 0, err
	}
	return done.RowsAffected()
}

// ended is the result of an item that stops now, for a reason.
func (l *Ledger) ended(why Message) result {
	return result{Receipt: Receipt{Outcome: &why, Settled: new(l.now())}}
}

func instant(millis sql.NullInt64) *time.Time {
	if !millis.Valid {
		return nil
	}
	return new(time.UnixMilli(millis.Int64).UTC())
}
