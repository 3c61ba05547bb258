package review

import (
	"context"
	"slices"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Recheck ends the pending items that could no longer be made as they were shown, so that a review which waits for days stays true.
// It reads afresh the records that may have changed, and takes it on trust that others have left the selection.
// It passes over any record that the owner has changed since: only the check before a write can judge those.
func (l *Ledger) Recheck(ctx context.Context, id string, changed, unselected []blueprint.ID) error {
	review, items, err := l.load(ctx, id)
	if err != nil {
		return err
	}
	written, err := l.store.subjectsWrittenSince(ctx, review.Created)
	if err != nil {
		return err
	}
	pendingOf := func(records []blueprint.ID) []storedItem {
		return xslices.Filter(xslices.Map(items, func(t trackedItem) storedItem { return t.own }), func(e storedItem) bool {
			return e.state == Pending && slices.Contains(records, e.plan.Order.Change.Record) && !slices.Contains(written, e.plan.Order.Subject)
		})
	}
	for _, e := range pendingOf(unselected) {
		if err := l.store.move(ctx, e, Stale, l.ended(noLongerSelected())); err != nil {
			return err
		}
	}
	return l.endChanged(ctx, pendingOf(changed))
}

func (l *Ledger) endChanged(ctx context.Context, stored []storedItem) error {
	if len(stored) == 0 {
		return nil
	}
	planned, err := l.app.Plan(ctx, xslices.Map(stored, func(e storedItem) blueprint.Change { return e.plan.Order.Change }))
	if err != nil {
		return err
	}
	for i, fresh := range planned.Plans {
		shown := stored[i].plan.Order
		if fresh.Refusal == nil && fresh.Order.Subject == shown.Subject && fresh.Order.Basis.Has(shown.Basis) {
			continue
		}
		if err := l.store.move(ctx, stored[i], Stale, l.ended(recordChanged())); err != nil {
			return err
		}
	}
	return nil
}
