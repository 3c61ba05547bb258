package review

import (
	"context"
	"maps"
	"slices"

	"graft/blueprint"
)

// Undo opens a review of the inverse of the applied items: those in items, or all when it is nil.
// An item is omitted if it cannot be undone, or if a field that it set has changed since.
// Only the owner may call it.
func (l *Ledger) Undo(ctx context.Context, id string, items []int) (*Review, error) {
	entries, err := l.chosen(ctx, id, items)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.state != Applied })
	if !slices.ContainsFunc(entries, entry.undoable) {
		return nil, ErrNotUndoable
	}
	left := lastSet(entries)
	slices.Reverse(entries)
	heading := Heading{Proposer: Proposer{Kind: Owner}, Undoes: id, Omitted: irreversible(entries)}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !e.undoable() })
	changes, sources := changesOf(entries, func(e entry) blueprint.Change { return *e.result.Inverse })
	survey, err := l.survey(ctx, heading.Proposer, changes)
	if err != nil {
		return nil, err
	}
	for i, e := range entries {
		if plan := &survey.Plans[i]; plan.Refusal == nil && movedOn(e.plan.Order, plan.Order, left) {
			plan.Refusal = &Refusal{Reason: Say("“{title}” has changed since, so this is not undone.", "title", plan.Description.Subject.Title)}
		}
	}
	return l.open(ctx, heading, changes, survey, sources)
}

func (e entry) undoable() bool { return e.plan.Description.Undoable && e.result.Inverse != nil }

// irreversible names the entries that have no inverse. They are numbered after those that have.
func irreversible(entries []entry) []Omission {
	var omitted []Omission
	for _, e := range entries {
		if e.undoable() {
			continue
		}
		reason := Say("It was already so. Nothing was sent.")
		if !e.plan.Description.Undoable && e.plan.Description.UndoNote != nil {
			reason = *e.plan.Description.UndoNote
		}
		change := e.plan.Order.Change
		omitted = append(omitted, Omission{Index: len(entries) - 1 - len(omitted), Path: "/changes",
			Action: change.Action, Record: change.Record, Title: e.plan.Description.Subject.Title, Reason: reason})
	}
	return omitted
}

// lastSet gives, by subject, the values that the entries left.
func lastSet(entries []entry) map[string]Values {
	left := map[string]Values{}
	for _, e := range entries {
		order := e.plan.Order
		if left[order.Subject] == nil {
			left[order.Subject] = Values{}
		}
		maps.Copy(left[order.Subject], order.Target)
	}
	return left
}

// movedOn says whether the record that inverse found is no longer as done left it.
func movedOn(done, inverse Order, left map[string]Values) bool {
	for field := range inverse.Target {
		if value, set := left[done.Subject][field]; set && inverse.Basis[field] != value {
			return true
		}
	}
	return inverse.Subject != done.Subject
}

// Renew opens a review, with fresh values, of the items that expired, went stale or failed.
// The owner may renew any review; a page or the agent only its own, and a page only at the same revision.
// If an earlier renewal is still waiting or went ahead, Renew returns that one.
func (l *Ledger) Renew(ctx context.Context, id string, by Proposer) (*Review, error) {
	old, err := l.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if was := old.Proposer; by.Kind != Owner && (by.Kind != was.Kind || by.Feature != was.Feature || by.Revision != was.Revision) {
		return nil, ErrNotProposer
	}
	renewals, err := collect(ctx, l.db, itself[string], `SELECT id FROM reviews WHERE origin = ? AND heading ->> 'renews' = origin AND `+
		hasItem(Pending, Queued, Applying, Applied, NeedsCheck), id)
	if err != nil {
		return nil, err
	}
	if len(renewals) > 0 {
		return l.Get(ctx, renewals[0])
	}
	return l.renew(ctx, old, by)
}

func (l *Ledger) renew(ctx context.Context, old *Review, by Proposer) (*Review, error) {
	entries, err := l.chosen(ctx, old.ID, nil)
	if err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.state != Expired && e.state != Stale && e.state != Failed })
	if len(entries) == 0 || old.State.Running() {
		return nil, ErrNotRenewable
	}
	if old.Undoes != "" {
		var undone []int
		for _, e := range entries {
			undone = append(undone, e.plan.Source)
		}
		return l.Undo(ctx, old.Undoes, undone)
	}
	changes, sources := changesOf(entries, func(e entry) blueprint.Change { return e.plan.Order.Change })
	survey, err := l.survey(ctx, by, changes)
	if err != nil {
		return nil, err
	}
	return l.open(ctx, Heading{Proposer: by, Reason: old.Reason, Renews: old.ID}, changes, survey, sources)
}

// chosen reads the entries whose index is in items, or all when it is nil.
func (l *Ledger) chosen(ctx context.Context, id string, items []int) ([]entry, error) {
	_, entries, err := l.load(ctx, id)
	if err != nil || items == nil {
		return entries, err
	}
	known := make([]int, len(entries))
	for i, e := range entries {
		known[i] = e.index
	}
	return slices.DeleteFunc(entries, func(e entry) bool { return !slices.Contains(items, e.index) }), checkChosen(items, known)
}

func changesOf(entries []entry, change func(entry) blueprint.Change) (changes []blueprint.Change, sources []int) {
	for _, e := range entries {
		changes, sources = append(changes, change(e)), append(sources, e.index)
	}
	return changes, sources
}
