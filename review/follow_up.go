package review

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"graft/internal/xslices"
)

// Renew opens a review, with fresh values, of the changes that were wanted and not made: those that expired,
// went stale, failed, or were stopped or dismissed. If a renewal is under way already, Renew returns that one.
// The owner may renew any review, the agent only its own, and a page only its feature's.
func (l *Ledger) Renew(ctx context.Context, id string, by Proposer) (*Review, error) {
	return l.followUp(ctx, id, func(old *Review, all []trackedItem) (*Review, error) {
		was := old.Proposer
		if by.Kind != Owner && (by.Kind != was.Kind || by.Feature != was.Feature) {
			return nil, ErrNotProposer
		}
		if i := slices.IndexFunc(all, trackedItem.renewing); i >= 0 {
			return l.Get(ctx, all[i].latest.review)
		}
		if !old.Allows(Renew) {
			return nil, ErrNotRenewable
		}
		heading := Heading{Proposer: by, Reason: old.Reason, Caveats: old.Caveats, Undoes: old.Undoes, Renews: id}
		if old.Undoes != "" {
			return l.openUndo(ctx, heading, xslices.Filter(all, trackedItem.renewable))
		}
		return l.openRenewal(ctx, heading, xslices.Filter(all, trackedItem.renewable))
	})
}

func (l *Ledger) openRenewal(ctx context.Context, heading Heading, items []trackedItem) (*Review, error) {
	if err := l.recheckDismissed(ctx, items); err != nil {
		return nil, err
	}
	stored := xslices.Map(items, func(t trackedItem) storedItem { return t.own })
	wanted := xslices.Map(stored, func(e storedItem) request { return request{change: e.plan.Order.Change, changeID: e.changeID} })
	selection, err := l.store.selection(ctx, heading.Renews)
	if err != nil {
		return nil, err
	}
	heading.selection = selection
	gone, err := l.unselected(ctx, heading.selection, stored)
	if err != nil {
		return nil, err
	}
	return l.open(ctx, heading, wanted, func(i int, plan Plan) *Refusal {
		refusal := replaced(stored[i], plan, nil)
		if refusal != nil || !includes(gone, stored[i]) {
			return refusal
		}
		return &Refusal{Reason: noLongerSelected()}
	})
}

// errProposedElsewhere means that a change was proposed or made elsewhere since its review was read.
var errProposedElsewhere = errors.New("another review has taken up this change")

// followUp runs what opens a review from an earlier one, and starts again whenever another review was quicker.
func (l *Ledger) followUp(ctx context.Context, id string, open func(*Review, []trackedItem) (*Review, error)) (*Review, error) {
	for {
		old, items, err := l.load(ctx, id)
		if err != nil {
			return nil, err
		}
		opened, err := open(old, items)
		if !errors.Is(err, errProposedElsewhere) {
			return opened, err
		}
	}
}

// recheckDismissed gives errProposedElsewhere if the app turns out to hold a write that the owner had given up on.
func (l *Ledger) recheckDismissed(ctx context.Context, items []trackedItem) error {
	var dismissed []storedItem
	for _, t := range items {
		dismissed = append(dismissed, t.line.dismissed()...)
	}
	found, err := l.checkAll(ctx, dismissed)
	if found && err == nil {
		return errProposedElsewhere
	}
	return err
}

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
		inverse := *e.result.Inverse
		inverse.Undoing = true
		wanted = append(wanted, request{change: inverse, changeID: e.changeID, depth: e.depth + 1})
	}
	return l.open(ctx, heading, wanted, func(i int, inverse Plan) *Refusal {
		refusal := replaced(writes[i], inverse, left[writes[i].plan.Order.Subject])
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
