package review

import (
	"context"
	"database/sql"
)

// Tick records whether the owner means to keep some pending items, so that every pane shows the same ticks.
// Nil means all of them. It decides nothing: Confirm takes the items that were ticked on the screen.
func (l *Ledger) Tick(ctx context.Context, id string, items []int, keep bool) (*Review, error) {
	return l.decide(ctx, id, func(tx *sql.Tx, _ *Review) error {
		chosen, err := readChosen(ctx, tx, id, items)
		if err != nil {
			return err
		}
		for _, t := range chosen {
			if _, err := tx.ExecContext(ctx, `
				UPDATE review_items SET result = json_set(result, '$.unticked', json(?))
				WHERE review_id = ? AND position = ? AND state = ?`, asJSON{!keep}, id, t.own.index, Pending); err != nil {
				return err
			}
		}
		return nil
	})
}

// inheritTicks unticks the items of a renewal that were unticked where they were last proposed.
// A review of one item has no tick: confirming it is the whole choice.
func inheritTicks(ctx context.Context, tx *sql.Tx, heading Heading, items int) error {
	if heading.Renews == "" || items == 1 {
		return nil
	}
	_, err := tx.ExecContext(ctx, `
		UPDATE review_items AS new SET result = json_set(result, '$.unticked', json('true'))
		WHERE review_id = ?1 AND (
			SELECT old.result ->> 'unticked' FROM review_items AS old JOIN reviews ON id = old.review_id
			WHERE old.change_id = new.change_id AND old.depth = new.depth AND id != ?1 ORDER BY serial DESC LIMIT 1)`, heading.ID)
	return err
}
