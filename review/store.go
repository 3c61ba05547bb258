package review

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"graft/internal/store/sqlite"
	"graft/internal/xslices"
)

// store holds all of the ledger's SQL, for one account. Times in columns are Unix milliseconds.
type store struct {
	db *sql.DB
	// q is db, or a transaction on it.
	q sqlite.Querier
	// transaction is q, within one.
	transaction     *sql.Tx
	member, account string
	closedApps      []string
}

// transact runs work in one transaction, which commits only if work succeeds.
func (s store) transact(ctx context.Context, options *sql.TxOptions, work func(tx store) error) error {
	return sqlite.Transact(ctx, s.db, options, func(tx *sql.Tx) error {
		return work(store{q: tx, transaction: tx, member: s.member, account: s.account, closedApps: s.closedApps})
	})
}

func (s store) exec(ctx context.Context, statement string, args ...any) error {
	_, err := s.q.ExecContext(ctx, statement, args...)
	return err
}

// hasItem is the condition that a review has an item in one of the states.
func hasItem(states ...State) string {
	names := xslices.Map(states, func(state State) string { return "'" + string(state) + "'" })
	return `id IN (SELECT review_id FROM review_items WHERE state IN (` + strings.Join(names, ", ") + `))`
}

// Reading reviews.

// header reads a review without its items. Its state and counts are its own, whatever later reviews did.
func (s store) header(ctx context.Context, id string) (*Review, error) {
	var review Review
	var confirmed, starts sql.NullInt64
	var account string
	var withheld bool
	err := s.q.QueryRowContext(ctx, `
		SELECT account, `+s.isWithheld()+`, heading, digest, confirmed_at, starts_at,
			(SELECT json_group_object(state, n)
			 FROM (SELECT state, count(*) AS n FROM review_items WHERE review_id = ?1 GROUP BY state)),
			(SELECT json_group_array(position) FROM review_items WHERE review_id = ?1 AND state = 'pending' AND result ->> 'unticked')
		FROM reviews WHERE id = ?1 AND member = ?2`, id, s.member).
		Scan(&account, &withheld, sqlite.JSON(&review.Heading), &review.Digest, &confirmed, &starts, sqlite.JSON(&review.Counts), sqlite.JSON(&review.Unticked))
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, fmt.Errorf("%w: %q", ErrNotFound, id)
	case err != nil:
		return nil, err
	case withheld:
		return nil, errWithheld
	case account != s.account:
		return nil, ErrOtherAccount
	}
	review.Confirmed, review.Starts = optionalTime(confirmed), optionalTime(starts)
	review.State = overall(review.Counts, 0)
	for _, n := range review.Counts {
		review.Total += n
	}
	return &review, nil
}

func optionalTime(millis sql.NullInt64) *time.Time {
	if !millis.Valid {
		return nil
	}
	return new(time.UnixMilli(millis.Int64).UTC())
}

// review reads a review as it was at one instant, with the latest outcome of each change.
func (s store) review(ctx context.Context, id string) (review *Review, items []trackedItem, err error) {
	err = s.transact(ctx, &sql.TxOptions{ReadOnly: true}, func(tx store) error {
		review, err = tx.header(ctx, id)
		if err == nil {
			items, err = tx.trackedItems(ctx, id)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	review.setItems(items)
	return review, items, nil
}

func (s store) selection(ctx context.Context, id string) (selection *Selection, err error) {
	err = s.q.QueryRowContext(ctx, `SELECT selection FROM reviews WHERE id = ?`, id).Scan(sqlite.JSON(&selection))
	return selection, err
}

// reviewRow is what picks and orders a review without reading it whole.
type reviewRow struct {
	id string
	// serial is the review's place in the order in which all were opened.
	serial    int64
	by        Proposer
	expiresAt int64
	confirmed bool
}

func (s store) reviewRows(ctx context.Context, condition string, args ...any) ([]reviewRow, error) {
	return sqlite.Collect(ctx, s.q, func(r *reviewRow) []any {
		return []any{&r.id, &r.serial, &r.by.Feature, &r.by.Revision, &r.by.Watch, &r.expiresAt, &r.confirmed}
	}, `SELECT id, serial, feature, revision, iif(proposer = 'rule', heading ->> '$.proposer.watch', ''), expires_at, confirmed_at NOTNULL
		FROM reviews WHERE member = ? AND account = ? AND `+condition,
		append([]any{s.member, s.account}, args...)...)
}

// findReviews applies a filter's Feature, Open and Ended.
func (s store) findReviews(ctx context.Context, filter Filter) ([]reviewRow, error) {
	condition, open := `NOT `+s.isWithheld()+` AND ? IN ('', feature)`, hasItem(Pending, Queued, Applying, NeedsCheck)
	if filter.Open {
		condition += ` AND ` + open
	}
	if filter.Ended {
		condition += ` AND NOT ` + open
	}
	return s.reviewRows(ctx, condition, filter.Feature)
}

func (s store) unfinishedReviews(ctx context.Context) ([]reviewRow, error) {
	return s.reviewRows(ctx, hasItem(Pending, Queued, Applying))
}

func (s store) pendingReviews(ctx context.Context, by ProposerKind) ([]reviewRow, error) {
	return s.reviewRows(ctx, `NOT `+s.isWithheld()+` AND proposer = ? AND `+hasItem(Pending), by)
}

func (s store) stamp(ctx context.Context) (stamp string, err error) {
	err = s.q.QueryRowContext(ctx, `
		WITH own AS NOT MATERIALIZED (SELECT review_items.rowid AS item, state, result FROM review_items JOIN reviews ON id = review_id WHERE member = ?1)
		SELECT concat((SELECT max(serial) || '/' || sum(`+s.isWithheld()+`) FROM reviews WHERE member = ?1), json_group_object(state, n),
			(SELECT group_concat(item) FROM own WHERE state = 'pending' AND result ->> 'unticked'))
		FROM (SELECT state, count(*) AS n FROM own GROUP BY state)`, s.member).Scan(&stamp)
	return stamp, err
}

// isAbandoned says whether a confirmed review was left in the middle of an Apply, or has been idle since before a time.
// It makes sense only while no process is applying the review.
func (s store) isAbandoned(ctx context.Context, id string, idleBefore time.Time) (abandoned bool, err error) {
	err = s.q.QueryRowContext(ctx, `SELECT idle_since ISNULL OR idle_since < ? FROM reviews WHERE id = ?`,
		idleBefore.UnixMilli(), id).Scan(&abandoned)
	return abandoned, err
}

// Writing reviews.

func (s store) insertReview(ctx context.Context, heading Heading, items []storedItem) error {
	by := heading.Proposer
	err := s.exec(ctx, `
		INSERT INTO reviews (id, member, account, proposer, feature, revision, heading, digest, expires_at, selection, projects)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		heading.ID, s.member, s.account, by.Kind, by.Feature, by.Revision,
		sqlite.JSON(heading), digestOf(heading, items), heading.Expires.UnixMilli(), sqlite.JSON(heading.selection), sqlite.JSON(append([]int64{}, heading.projects...)))
	if err == nil {
		err = s.insertUses(ctx, heading)
	}
	if err != nil {
		return err
	}
	for _, item := range items {
		err := s.exec(ctx, `
			INSERT INTO review_items (review_id, position, change_id, depth, state, subject, plan) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			heading.ID, item.index, item.changeID, item.depth, Pending, item.plan.Order.Subject, sqlite.JSON(item.plan))
		if err != nil {
			return err
		}
	}
	return nil
}

// pruneUnconfirmed deletes all but the newest of a proposer's reviews that ended without a confirm.
func (s store) pruneUnconfirmed(ctx context.Context, by ProposerKind, keep int) error {
	return s.exec(ctx, `
		DELETE FROM reviews WHERE serial IN (
			SELECT serial FROM reviews WHERE member = ? AND account = ? AND proposer = ? AND confirmed_at ISNULL AND NOT `+hasItem(Pending)+`
			ORDER BY serial DESC LIMIT -1 OFFSET ?)`, s.member, s.account, by, keep)
}

func (s store) markConfirmed(ctx context.Context, id string, now, starts time.Time) error {
	return s.exec(ctx, `UPDATE reviews SET confirmed_at = ?1, starts_at = ?2, idle_since = ?2 WHERE id = ?3`, now.UnixMilli(), starts.UnixMilli(), id)
}

// markBusy records that an Apply has begun, and markIdle that it has ended in good order.
func (s store) markBusy(ctx context.Context, id string) error {
	return s.exec(ctx, `UPDATE reviews SET idle_since = NULL WHERE id = ?`, id)
}

func (s store) markIdle(ctx context.Context, id string, now time.Time) error {
	return s.exec(ctx, `UPDATE reviews SET idle_since = max(starts_at, ?) WHERE id = ?`, now.UnixMilli(), id)
}

// Reading items.

func (s store) items(ctx context.Context, condition string, args ...any) ([]storedItem, error) {
	return sqlite.Collect(ctx, s.q, func(i *storedItem) []any {
		return []any{&i.review, &i.serial, &i.index, &i.changeID, &i.depth, &i.state, sqlite.JSON(&i.plan), sqlite.JSON(&i.result)}
	}, `SELECT id, serial, position, change_id, depth, state, plan, result FROM review_items JOIN reviews ON id = review_id WHERE `+condition, args...)
}

func (s store) firstItems(ctx context.Context, id string, limit int) ([]storedItem, error) {
	return s.items(ctx, `review_id = ? ORDER BY position LIMIT ?`, id, limit)
}

func (s store) queuedItems(ctx context.Context, id string, limit int) ([]storedItem, error) {
	return s.items(ctx, `review_id = ? AND state = ? ORDER BY position LIMIT ?`, id, Queued, limit)
}

// keptItemsUpTo reads backwards from an item, passing over those of its review that were rejected.
func (s store) keptItemsUpTo(ctx context.Context, last storedItem, limit int) ([]storedItem, error) {
	return s.items(ctx, `review_id = ? AND position <= ? AND state != ? ORDER BY position DESC LIMIT ?`, last.review, last.index, Rejected, limit)
}

// hasBegunWriting says whether any item of a review has been moved to Applying.
func (s store) hasBegunWriting(ctx context.Context, id string) (bool, error) {
	begun, err := s.items(ctx, `review_id = ? AND result ->> 'before' NOTNULL LIMIT 1`, id)
	return len(begun) > 0, err
}

func (s store) lineage(ctx context.Context, changeID string) (lineage, error) {
	return s.items(ctx, `change_id = ? ORDER BY serial`, changeID)
}

// trackedItems reads the items of a review, in order, each with its lineage.
func (s store) trackedItems(ctx context.Context, id string) ([]trackedItem, error) {
	all, err := s.items(ctx, `change_id IN (SELECT change_id FROM review_items WHERE review_id = ?) ORDER BY serial, position`, id)
	return track(id, all), err
}

// relatedItems lists the owner's other changes to an item's record, in the order of their outcomes:
// the earlier items of its review, and the items that other reviews have applied since a time.
func (s store) relatedItems(ctx context.Context, item storedItem, since time.Time) ([]storedItem, error) {
	return s.items(ctx, `subject = ?1 AND account = ?2 AND member = ?7 AND (review_id = ?3 AND position < ?4
		OR review_id != ?3 AND state = ?5 AND unixepoch(result ->> 'settled', 'subsec') >= unixepoch(?6 ->> '$', 'subsec'))
		ORDER BY unixepoch(result ->> 'settled', 'subsec'), serial, position`,
		item.plan.Order.Subject, s.account, item.review, item.index, Applied, sqlite.JSON(since), s.member)
}

// unknownWrites lists the writes to a record whose outcome is not known.
func (s store) unknownWrites(ctx context.Context, subject string) ([]storedItem, error) {
	return s.items(ctx, `subject = ? AND state IN (?, ?) AND member = ? AND account = ? ORDER BY serial`, subject, NeedsCheck, Applying, s.member, s.account)
}

// subjectsWrittenSince lists the records that a write has, or may have, changed since a time.
func (s store) subjectsWrittenSince(ctx context.Context, since time.Time) ([]string, error) {
	return sqlite.Strings(ctx, s.q, `
		SELECT subject FROM review_items JOIN reviews ON id = review_id WHERE member = ? AND account = ? AND state IN (?, ?, ?)
		AND unixepoch(result ->> 'settled', 'subsec') >= unixepoch(? ->> '$', 'subsec')`,
		s.member, s.account, Applied, NeedsCheck, Dismissed, sqlite.JSON(since))
}

// Writing items.

// tryMove takes one item to its next state, and says whether it was still in the state that it was read in.
func (s store) tryMove(ctx context.Context, item storedItem, to State, outcome result) (bool, error) {
	moved, err := s.moveWhere(ctx, item.review, item.state, to, outcome, `position = ?`, item.index)
	return moved == 1, err
}

// move is tryMove for a caller to whom it is the same if another process moved the item first.
func (s store) move(ctx context.Context, item storedItem, to State, outcome result) error {
	_, err := s.tryMove(ctx, item, to, outcome)
	return err
}

// moveAll takes every item of a review that is in one state to the next, with the same receipt.
func (s store) moveAll(ctx context.Context, id string, from, to State, outcome result) error {
	_, err := s.moveWhere(ctx, id, from, to, outcome, `true`)
	return err
}

// moveWhere is the only statement that changes a state. Of two processes that try one move, one succeeds.
// What the write found and the owner's tick, once recorded, are kept through later moves.
func (s store) moveWhere(ctx context.Context, id string, from, to State, outcome result, condition string, args ...any) (int64, error) {
	if !from.leadsTo(to) {
		return 0, fmt.Errorf("an item that is %s cannot become %s", from, to)
	}
	done, err := s.q.ExecContext(ctx, `
		UPDATE review_items SET state = ?, result = json_insert(?, '$.before', json(result -> 'before'), '$.edits', json(result -> 'edits'),
			'$.unticked', json(result -> 'unticked'))
		WHERE review_id = ? AND state = ? AND `+condition, append([]any{to, sqlite.JSON(outcome), id, from}, args...)...)
	if err != nil {
		return 0, err
	}
	return done.RowsAffected()
}

// setResultKey sets one key of an item's result, if the item is still in the state that it was read in.
func (s store) setResultKey(ctx context.Context, item storedItem, key string, value any) error {
	return s.exec(ctx, `UPDATE review_items SET result = json_set(result, ?, json(?)) WHERE review_id = ? AND position = ? AND state = ?`,
		"$."+key, sqlite.JSON(value), item.review, item.index, item.state)
}

func (s store) setFinding(ctx context.Context, item storedItem, finding Finding) error {
	return s.setResultKey(ctx, item, "checked", finding)
}

func (s store) setTicked(ctx context.Context, item storedItem, ticked bool) error {
	return s.setResultKey(ctx, item, "unticked", !ticked)
}

// inheritTicks unticks the items of a review that were unticked where they were last proposed.
func (s store) inheritTicks(ctx context.Context, id string) error {
	return s.exec(ctx, `
		UPDATE review_items AS new SET result = json_set(result, '$.unticked', json('true'))
		WHERE review_id = ?1 AND (
			SELECT old.result ->> 'unticked' FROM review_items AS old JOIN reviews ON id = old.review_id
			WHERE old.change_id = new.change_id AND old.depth = new.depth AND id != ?1 ORDER BY serial DESC LIMIT 1)`, id)
}

// Settings.

func (s store) confirmWait(ctx context.Context) (seconds int, err error) {
	err = s.q.QueryRowContext(ctx, `SELECT coalesce((SELECT value FROM settings WHERE member = ? AND name = 'confirm_wait'), ?)`, s.member, DefaultWait).Scan(&seconds)
	return seconds, err
}

func (s store) setConfirmWait(ctx context.Context, seconds int) error {
	return s.exec(ctx, `REPLACE INTO settings (member, name, value) VALUES (?, 'confirm_wait', ?)`, s.member, strconv.Itoa(seconds))
}
