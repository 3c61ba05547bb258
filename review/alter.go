package review

import (
	"context"
	"slices"

	"graft/internal/xslices"
)

// Why a change cannot be altered.
var (
	ErrNotAlterable = Say("This change has no value that can be altered.").Err()
	ErrNotWaiting   = Say("The review is no longer waiting, so it cannot be altered.").Err()
)

// Alter opens a review in place of a pending one, in which one item has other values. digest is that of the review as it was displayed.
// The old review is closed in the same transaction, and from then on shows the outcomes of the new one.
// If the app would not allow the new values, the error is blueprint.Problems and the old review still waits. Only the owner may call it.
func (l *Ledger) Alter(ctx context.Context, id, digest string, index int, values map[string]any) (*Review, error) {
	old, all, err := l.load(ctx, id)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(all, []int{index})
	switch {
	case err != nil:
		return nil, err
	case digest != old.Digest:
		return nil, ErrDigest
	case !chosen[0].pending():
		return nil, ErrNotWaiting
	case !chosen[0].alterable():
		return nil, ErrNotAlterable
	}
	stored := xslices.Map(xslices.Filter(all, trackedItem.pending), func(t trackedItem) storedItem { return t.own })
	wanted := xslices.Map(stored, func(e storedItem) request {
		asked := request{change: e.plan.Order.Change, changeID: e.changeID, index: e.index, required: e.index == index}
		if asked.required {
			asked.change.Values = values
		}
		return asked
	})
	heading := Heading{Proposer: old.Proposer, Reason: old.Reason, Caveats: old.Caveats, Omitted: slices.Clone(old.Omitted), Alters: id}
	heading.selection, err = l.store.selection(ctx, id)
	if err != nil {
		return nil, err
	}
	return l.open(ctx, heading, wanted, func(i int, plan Plan) *Refusal { return replaced(stored[i], plan, nil) })
}

// closeAltered rejects the review that a new one replaces, if there is one. It must still have so many pending items.
func (l *Ledger) closeAltered(ctx context.Context, tx store, heading Heading, pending int) error {
	if heading.Alters == "" {
		return nil
	}
	outcome := l.ended(Say("A value was altered, which made a new review. Nothing was sent from this one."))
	outcome.AlteredTo = heading.ID
	closed, err := tx.moveWhere(ctx, heading.Alters, Pending, Rejected, outcome, `true`)
	if err == nil && closed != int64(pending) {
		return ErrNotWaiting
	}
	return err
}

// alterable leaves out an undo, which must restore what was there, and a file, which is fixed.
func (t trackedItem) alterable() bool {
	change := t.own.plan.Order.Change
	return t.pending() && t.own.depth == 0 && change.File == nil && change.Values != nil
}
