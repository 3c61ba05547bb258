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
	// review and serial are its review's id and place in time.
	review string
	serial int64
	index  int
	// changeID is the same in every entry that proposes one change or undoes it.
	changeID string
	// depth is 0 for the change itself, 1 for its undo, 2 for the undo of that.
	depth  int
	state  State
	plan   agreed
	result result
}

// agreed is the part of an entry that the digest covers.
type agreed struct {
	Description Description `json:"description"`
	Order       Order       `json:"order"`
	Unsettled   []string    `json:"unsettled,omitempty"`
}

// result is the part of an entry that changes with its state.
type result struct {
	Receipt
	// Before and After are the record's values around the write.
	Before  Values            `json:"before,omitempty"`
	After   Values            `json:"after,omitempty"`
	Inverse *blueprint.Change `json:"inverse,omitempty"`
	// Edits replaces those of the plan when the item was worked out again, since the write may have found other values.
	Edits []Edit `json:"edits,omitempty"`
	// Stopped says that the owner confirmed the item, and stopped it before it was sent.
	Stopped bool `json:"stopped,omitempty"`
}

func (e entry) item() Item {
	item := Item{Index: e.index, Change: e.plan.Order.Change, Description: e.plan.Description,
		Unsettled: e.plan.Unsettled, State: e.state, Receipt: e.result.Receipt}
	if e.result.Edits != nil {
		item.Edits = e.result.Edits
	}
	return item
}

// querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// load reads a review as it was at one instant, with the latest outcome of each change.
func (l *Ledger) load(ctx context.Context, id string) (*Review, []tracked, error) {
	tx, err := l.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, nil, err
	}
	defer tx.Rollback() //nolint:errcheck // it only read
	review, err := l.head(ctx, tx, id)
	if err != nil {
		return nil, nil, err
	}
	items, err := readTracked(ctx, tx, id)
	if err != nil {
		return nil, nil, err
	}
	review.fill(items)
	return review, items, nil
}

// fill gives a review its items, and all that follows from their states.
func (r *Review) fill(items []tracked) {
	r.Counts = map[State]int{}
	for _, t := range items {
		r.Counts[t.state()]++
		if t.latest.result.Dropped {
			r.Dropped++
		}
	}
	r.State = overall(r.Counts, r.Dropped)
	r.Next = nextDecisions(r.State, items)
	for _, t := range items {
		item := t.item()
		item.CanUndo = r.Allows(Undo) && t.undoable()
		item.CanRenew = r.Allows(Renew) && t.renewable()
		if item.Sequel != nil && item.Sequel.State.open() {
			r.Awaits = item.Sequel.Review
		}
		r.Items = append(r.Items, item)
	}
}

// head reads a review without its items. Its state and counts are its own, whatever later reviews did.
func (l *Ledger) head(ctx context.Context, q querier, id string) (*Review, error) {
	var review Review
	var confirmed, starts sql.NullInt64
	err := q.QueryRowContext(ctx, `
		SELECT heading, digest, confirmed_at, starts_at,
			(SELECT json_group_object(state, n)
			 FROM (SELECT state, count(*) AS n FROM review_items WHERE review_id = ?1 GROUP BY state)),
			(SELECT json_group_array(position) FROM review_items WHERE review_id = ?1 AND state = 'pending' AND result ->> 'unticked')
		FROM reviews WHERE id = ?1`, id).
		Scan(fromJSON{&review.Heading}, &review.Digest, &confirmed, &starts, fromJSON{&review.Counts}, fromJSON{&review.Unticked})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	case err != nil:
		return nil, err
	case review.Account != l.Account:
		return nil, ErrOtherAccount
	}
	review.Confirmed, review.Starts = instant(confirmed), instant(starts)
	review.State = overall(review.Counts, 0)
	for _, n := range review.Counts {
		review.Total += n
	}
	return &review, nil
}

func readEntries(ctx context.Context, q querier, condition string, args ...any) ([]entry, error) {
	return collect(ctx, q, func(e *entry) []any {
		return []any{&e.review, &e.serial, &e.index, &e.changeID, &e.depth, &e.state, fromJSON{&e.plan}, fromJSON{&e.result}}
	}, `SELECT id, serial, position, change_id, depth, state, plan, result FROM review_items JOIN reviews ON id = review_id WHERE `+condition, args...)
}

// move takes one item to its next state, and says whether it was still in the state that e has.
func move(ctx context.Context, q querier, e entry, to State, outcome result) (bool, error) {
	moved, err := moveWhere(ctx, q, e.review, e.state, to, outcome, `position = ?`, e.index)
	return moved == 1, err
}

// moveAll takes every item of a review that is in one state to the next, with the same receipt.
func moveAll(ctx context.Context, q querier, id string, from, to State, outcome result) error {
	_, err := moveWhere(ctx, q, id, from, to, outcome, `true`)
	return err
}

// moveWhere is the only statement that changes a state. Of two processes that try one move, one succeeds.
// What the write found and the owner's tick, once recorded, are kept through later moves.
func moveWhere(ctx context.Context, q querier, id string, from, to State, outcome result, condition string, args ...any) (int64, error) {
	if !from.leadsTo(to) {
		return 0, fmt.Errorf("an item that is %s cannot become %s", from, to)
	}
	done, err := q.ExecContext(ctx, `
		UPDATE review_items SET state = ?, result = json_insert(?, '$.before', json(result -> 'before'), '$.edits', json(result -> 'edits'),
			'$.unticked', json(result -> 'unticked'))
		WHERE review_id = ? AND state = ? AND `+condition, append([]any{to, asJSON{outcome}, id, from}, args...)...)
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
