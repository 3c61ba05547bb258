package review

import (
	"context"
	"errors"
	"slices"
)

// Renew opens a review, with fresh values, of the changes that were wanted and not made: those that expired,
// went stale, failed, or were stopped or dismissed. If a renewal is under way already, Renew returns that one.
// The owner may renew any review, the agent only its own, and a page only its feature's.
func (l *Ledger) Renew(ctx context.Context, id string, by Proposer) (*Review, error) {
	return l.followUp(ctx, id, func(old *Review, all []tracked) (*Review, error) {
		if was := old.Proposer; by.Kind != Owner && (by.Kind != was.Kind || by.Feature != was.Feature) {
			return nil, ErrNotProposer
		}
		if i := slices.IndexFunc(all, tracked.renewing); i >= 0 {
			return l.Get(ctx, all[i].latest.review)
		}
		if !old.Allows(Renew) {
			return nil, ErrNotRenewable
		}
		heading := Heading{Proposer: by, Reason: old.Reason, Caveats: old.Caveats, Undoes: old.Undoes, Renews: id}
		if old.Undoes != "" {
			return l.openUndo(ctx, heading, where(all, tracked.renewable))
		}
		return l.openRenewal(ctx, heading, where(all, tracked.renewable))
	})
}

func (l *Ledger) openRenewal(ctx context.Context, heading Heading, items []tracked) (*Review, error) {
	if err := l.recheckDismissed(ctx, items); err != nil {
		return nil, err
	}
	var wanted []request
	var entries []entry
	for _, t := range items {
		wanted, entries = append(wanted, request{change: t.own.plan.Order.Change, changeID: t.own.changeID}), append(entries, t.own)
	}
	var err error
	if heading.selection, err = l.selectionOf(ctx, heading.Renews); err != nil {
		return nil, err
	}
	gone, err := l.unselected(ctx, heading.selection, entries)
	if err != nil {
		return nil, err
	}
	return l.open(ctx, heading, wanted, func(i int, plan Plan) *Refusal {
		if refusal := replaced(entries[i].plan, plan); refusal != nil || !includes(gone, entries[i]) {
			return refusal
		}
		return &Refusal{Reason: noLongerSelected()}
	})
}

// errOvertaken means that a change was proposed or made elsewhere since its review was read.
var errOvertaken = errors.New("another review has taken up this change")

// followUp runs what opens a review from an earlier one, and starts again whenever that is overtaken.
func (l *Ledger) followUp(ctx context.Context, id string, open func(*Review, []tracked) (*Review, error)) (*Review, error) {
	for {
		old, items, err := l.sweepAndLoad(ctx, id)
		if err != nil {
			return nil, err
		}
		opened, err := open(old, items)
		if !errors.Is(err, errOvertaken) {
			return opened, err
		}
	}
}

// recheckDismissed gives errOvertaken if the app turns out to hold a write that the owner had given up on.
func (l *Ledger) recheckDismissed(ctx context.Context, items []tracked) error {
	var dismissed []entry
	for _, t := range items {
		dismissed = append(dismissed, t.line.dismissed()...)
	}
	found, err := l.checkAll(ctx, dismissed)
	if found && err == nil {
		return errOvertaken
	}
	return err
}
