package review

import (
	"context"
	"slices"
)

// staleness says why a queued item must not be sent to a record that now holds values; nil when it may be.
func (l *Ledger) staleness(ctx context.Context, review *Review, e entry, values Values) (*Message, error) {
	if current, err := l.current(ctx, review.Proposer); !current {
		return new(featureChanged()), err
	}
	order := e.plan.Order
	unsettled, err := l.unsettled(ctx, l.db, order)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(unsettled, func(id string) bool { return !slices.Contains(e.plan.Unsettled, id) }) {
		return new(Say("Another write to this field has an unknown outcome. Nothing was sent.")), nil
	}
	earlier, err := readEntries(ctx, l.db, `review_id = ? AND subject = ? AND position < ? ORDER BY position`,
		review.ID, order.Subject, e.index)
	if err != nil {
		return nil, err
	}
	for field := range order.Basis {
		if !slices.Contains(expected(order, field, earlier), values[field]) {
			return new(Say("It has changed since the review was made. Nothing was sent.")), nil
		}
	}
	return nil, nil
}

// expected lists the values of a field that leave an order fresh, given the review's earlier items on its record.
// What those items set is expected. So is what changed alongside them, as by an automatic action,
// unless the order would overwrite it: the owner never saw that value.
func expected(order Order, field string, earlier []entry) []string {
	target, overwrites := order.Target[field]
	values := []string{order.Basis[field]}
	for _, e := range earlier {
		before, after := e.result.Before, e.result.After
		if after != nil && after[field] != before[field] && (!overwrites || after[field] == target) {
			values = []string{after[field]}
		}
		set, sets := e.plan.Order.Target[field]
		switch {
		case sets && e.state == Applied:
			values = []string{set}
		case sets && (e.state == NeedsCheck || e.state == Dismissed):
			values = append(values, set)
		}
	}
	return values
}

// unsettled lists the reviews that have a write of unknown outcome to a field that order sets.
func (l *Ledger) unsettled(ctx context.Context, q querier, order Order) ([]string, error) {
	type write struct {
		review string
		plan   agreed
	}
	writes, err := collect(ctx, q, func(w *write) []any { return []any{&w.review, fromJSON{&w.plan}} }, `
		SELECT id, plan FROM review_items JOIN reviews ON id = review_id
		WHERE subject = ? AND state IN (?, ?) AND account = ? ORDER BY serial`, order.Subject, NeedsCheck, Applying, l.Account)
	var ids []string
	for _, w := range writes {
		if overlap(w.plan.Order.Target, order.Target) {
			ids = append(ids, w.review)
		}
	}
	return slices.Compact(ids), err
}

func overlap(a, b Values) bool {
	for field := range a {
		if _, ok := b[field]; ok {
			return true
		}
	}
	return false
}
