package review

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"encoding/json"
)

// insert stores a pending review, if its proposer still has room and no other review has taken up one of its changes.
func (l *Ledger) insert(ctx context.Context, tx *sql.Tx, heading Heading, entries []entry) error {
	for i := range entries {
		if err := l.admit(ctx, tx, &entries[i]); err != nil {
			return err
		}
	}
	if err := l.checkRoom(ctx, tx, heading.Proposer); err != nil {
		return err
	}
	by := heading.Proposer
	if _, err := tx.ExecContext(ctx, `
		INSERT INTO reviews (id, account, proposer, feature, revision, heading, digest, expires_at, selection)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		heading.ID, l.Account, by.Kind, by.Feature, by.Revision,
		asJSON{heading}, digestOf(heading, entries), heading.Expires.UnixMilli(), asJSON{heading.selection}); err != nil {
		return err
	}
	for _, e := range entries {
		if _, err := tx.ExecContext(ctx, `
			INSERT INTO review_items (review_id, position, change_id, depth, state, subject, plan) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			heading.ID, e.index, e.changeID, e.depth, Pending, e.plan.Order.Subject, asJSON{e.plan}); err != nil {
			return err
		}
	}
	if err := inheritTicks(ctx, tx, heading, len(entries)); err != nil {
		return err
	}
	return l.prune(ctx, tx, by)
}

// admit checks that an entry's change is free to be proposed, and notes the earlier writes that may still land.
func (l *Ledger) admit(ctx context.Context, tx *sql.Tx, e *entry) error {
	line, err := readLineage(ctx, tx, e.changeID)
	if err != nil {
		return err
	}
	if !line.admits(e.depth) {
		return errOvertaken
	}
	e.plan.Unsettled, err = l.unsettled(ctx, tx, e.plan.Order)
	for _, earlier := range line.dismissed() {
		e.plan.Unsettled = append(e.plan.Unsettled, earlier.review)
	}
	return err
}

// digestOf covers all that the owner is shown and all that would be sent.
func digestOf(heading Heading, entries []entry) string {
	hash := sha256.New()
	// What cannot be encoded cannot be stored either, and fails there.
	encoder := json.NewEncoder(hash)
	_ = encoder.Encode(heading)
	for _, e := range entries {
		_ = encoder.Encode([]any{e.index, e.plan})
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// prune keeps a proposer who is never heeded from filling the disk.
func (l *Ledger) prune(ctx context.Context, tx *sql.Tx, by Proposer) error {
	_, err := tx.ExecContext(ctx, `
		DELETE FROM reviews WHERE serial IN (
			SELECT serial FROM reviews WHERE account = ? AND proposer = ? AND confirmed_at ISNULL AND NOT `+hasItem(Pending)+`
			ORDER BY serial DESC LIMIT -1 OFFSET ?)`, l.Account, by.Kind, maxUnconfirmed)
	return err
}
