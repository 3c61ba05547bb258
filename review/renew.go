package review

import (
	"context"
	"errors"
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
		refusal := replaced(stored[i].plan, plan)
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
