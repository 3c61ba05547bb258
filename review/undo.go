package review

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"graft/internal/xslices"
)

// Undo opens a review of the inverse of the applied items: those in items, or all when it is nil.
// An item is omitted if it cannot be undone, or if a field that it set has changed since.
// If all that is left has an undo under way already, Undo returns that review. Only the owner may call it.
func (l *Ledger) Undo(ctx context.Context, id string, items []int) (*Review, error) {
	return l.followUp(ctx, id, func(old *Review, all []trackedItem) (*Review, error) {
		chosen, err := choose(all, items)
		if err != nil {
			return nil, err
		}
		if old.Allows(Undo) && slices.ContainsFunc(chosen, trackedItem.undoable) {
			return l.openUndo(ctx, Heading{Proposer: Proposer{Kind: Owner}, Undoes: id}, xslices.Filter(chosen, trackedItem.inEffect))
		}
		for _, t := range chosen {
			sequel := t.sequel()
			if sequel != nil && sequel.Undo && sequel.State.open() {
				return l.Get(ctx, sequel.Review)
			}
		}
		return nil, ErrNotUndoable
	})
}

// openUndo reverses the last write of each item's change, the newest first.
func (l *Ledger) openUndo(ctx context.Context, heading Heading, items []trackedItem) (*Review, error) {
	if err := l.recheckDismissed(ctx, items); err != nil {
		return nil, err
	}
	writes := xslices.Map(items, func(t trackedItem) storedItem { return t.line.lastWrite() })
	slices.SortFunc(writes, func(a, b storedItem) int {
		return cmp.Or(cmp.Compare(a.serial, b.serial), cmp.Compare(a.index, b.index))
	})
	left := lastSet(writes)
	slices.Reverse(writes)
	heading.Omitted = irreversible(writes)
	writes = xslices.Filter(writes, storedItem.hasInverse)
	var wanted []request
	for _, e := range writes {
		wanted = append(wanted, request{change: *e.result.Inverse, changeID: e.changeID, depth: e.depth + 1})
	}
	return l.open(ctx, heading, wanted, func(i int, inverse Plan) *Refusal {
		refusal := replaced(writes[i].plan, inverse)
		if refusal != nil || !changedSince(writes[i].plan.Order, inverse.Order, left) {
			return refusal
		}
		return &Refusal{Reason: Say("“{title}” has changed since, so this is not undone.", "title", inverse.Description.Subject.Title)}
	})
}

func (e storedItem) hasInverse() bool { return e.plan.Description.Undoable && e.result.Inverse != nil }

// irreversible names the items that have no inverse. They are numbered after those that have.
func irreversible(stored []storedItem) []Omission {
	var omitted []Omission
	for _, e := range stored {
		if e.hasInverse() {
			continue
		}
		reason := Say("It was already so. Nothing was sent.")
		if !e.plan.Description.Undoable && e.plan.Description.UndoNote != nil {
			reason = *e.plan.Description.UndoNote
		}
		change := e.plan.Order.Change
		omitted = append(omitted, Omission{Index: len(stored) - 1 - len(omitted), Path: "/changes",
			Action: change.Action, Record: change.Record, Title: e.plan.Description.Subject.Title, Reason: reason})
	}
	return omitted
}

// lastSet gives, by subject, the values that the items left.
func lastSet(stored []storedItem) map[string]Values {
	left := map[string]Values{}
	for _, e := range stored {
		order := e.plan.Order
		if left[order.Subject] == nil {
			left[order.Subject] = Values{}
		}
		maps.Copy(left[order.Subject], order.Target)
	}
	return left
}

// changedSince says whether the record that inverse found is no longer as done left it.
func changedSince(done, inverse Order, left map[string]Values) bool {
	for field := range inverse.Target {
		if value, set := left[done.Subject][field]; set && inverse.Basis[field] != value {
			return true
		}
	}
	return false
}
