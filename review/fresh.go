package review

import (
	"context"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
)

// staleness says why a queued item must not be sent to the record as an attempt found it; nil when it may be.
func (l *Ledger) staleness(ctx context.Context, review *Review, e entry, attempt Attempt) (*result, error) {
	if current, err := l.current(ctx, review.Proposer); !current {
		return new(l.ended(featureChanged())), err
	}
	order := e.plan.Order
	unsettled, err := l.unsettled(ctx, l.db, order)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(unsettled, func(id string) bool { return !slices.Contains(e.plan.Unsettled, id) }) {
		return new(l.ended(Say("Another write to this field has an unknown outcome. Nothing was sent."))), nil
	}
	neighbours, err := l.neighbours(ctx, review, e)
	if err != nil {
		return nil, err
	}
	changed := Values{}
	for field := range order.Basis {
		if values := expected(e, field, neighbours); !slices.Contains(values, attempt.Values()[field]) {
			changed[field] = values[len(values)-1]
		}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	stale := l.ended(Say("It has changed since the review was made. Nothing was sent."))
	stale.Changed = attempt.Since(changed)
	return &stale, nil
}

// neighbours lists the owner's own doings on an item's record, in the order of their outcomes:
// the earlier items of its review, and the items that other reviews have applied since it was made.
func (l *Ledger) neighbours(ctx context.Context, review *Review, e entry) ([]entry, error) {
	return readEntries(ctx, l.db, `subject = ?1 AND account = ?2 AND (review_id = ?3 AND position < ?4
		OR review_id != ?3 AND state = ?5 AND unixepoch(result ->> 'settled', 'subsec') >= unixepoch(?6 ->> '$', 'subsec'))
		ORDER BY unixepoch(result ->> 'settled', 'subsec'), serial, position`,
		e.plan.Order.Subject, l.Account, e.review, e.index, Applied, asJSON{review.Created})
}

// expected lists the values of a field that leave an item fresh.
// What its review's earlier items set is expected. So is whatever else its neighbours changed, even by an automatic action,
// unless the item would overwrite it: the owner never saw that value.
func expected(item entry, field string, neighbours []entry) []string {
	target, overwrites := item.plan.Order.Target[field]
	values := []string{item.plan.Order.Basis[field]}
	for _, e := range neighbours {
		left, changed := e.changed(field)
		if e.review != item.review {
			if changed && !overwrites && !strings.HasPrefix(field, NamePrefix) && slices.Contains(values, e.result.Before[field]) {
				values = append(values, left)
			}
			continue
		}
		set, sets := e.plan.Order.Target[field]
		switch {
		case sets && e.state == Applied:
			values = []string{set}
		case changed && (!overwrites || left == target):
			values = []string{left}
		}
		if sets && (e.state == NeedsCheck || e.state == Dismissed) {
			values = append(values, set)
		}
	}
	return values
}

// changed gives the value that an entry's write left in a field, and whether it had found another there.
func (e entry) changed(field string) (string, bool) {
	before, after := e.result.Before, e.result.After
	if set, sets := e.plan.Order.Target[field]; sets && e.state == Applied {
		return set, set != before[field]
	}
	return after[field], after != nil && after[field] != before[field]
}

// replan works an item out again if the owner has changed what it was worked out on: an earlier item of its review
// was not made, or another review was. It gives nil when there is no need.
func (l *Ledger) replan(ctx context.Context, review *Review, e entry) (*Plan, error) {
	neighbours, err := l.neighbours(ctx, review, e)
	if err != nil {
		return nil, err
	}
	unforeseen := func(other entry) bool {
		if other.review == e.review {
			return other.state != Applied && overlap(other.plan.Order.Target, e.plan.Order.Basis)
		}
		return true
	}
	if !slices.ContainsFunc(neighbours, unforeseen) {
		return nil, nil
	}
	survey, err := l.app.Plan(ctx, []blueprint.Change{e.plan.Order.Change})
	if err != nil {
		return nil, err
	}
	return &survey.Plans[0], nil
}

// departure says why an item that was worked out again is not what the owner confirmed; nil when it is.
// A shift by three days gives another date without the change before it, while setting a date does not.
func departure(shown agreed, fresh *Plan) *Message {
	if fresh == nil || fresh.Refusal != nil && fresh.Refusal.Unchanged {
		return nil
	}
	if fresh.Refusal == nil && maps.Equal(fresh.Order.Target, shown.Order.Target) && !harderToUndo(shown.Description, fresh.Description) {
		return nil
	}
	return new(Say("Another of your changes to this record was not made, or came first, so this one would not do what the review showed. Nothing was sent."))
}

// harderToUndo says that a change would now do something lasting, of which the owner was not told.
func harderToUndo(shown, fresh Description) bool {
	return fresh.UndoNote != nil && (shown.UndoNote == nil || shown.UndoNote.Template != fresh.UndoNote.Template)
}

// unsettled lists the reviews that have a write of unknown outcome to a field that order sets.
func (l *Ledger) unsettled(ctx context.Context, q querier, order Order) ([]string, error) {
	writes, err := readEntries(ctx, q, `subject = ? AND state IN (?, ?) AND account = ? ORDER BY serial`,
		order.Subject, NeedsCheck, Applying, l.Account)
	var ids []string
	for _, e := range writes {
		if overlap(e.plan.Order.Target, order.Target) {
			ids = append(ids, e.review)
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
