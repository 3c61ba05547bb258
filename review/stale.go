package review

import (
	"context"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
)

// staleness says why a queued item must not be sent to the record as an attempt found it; nil when it may be.
func (l *Ledger) staleness(ctx context.Context, review *Review, e storedItem, attempt Attempt) (*result, error) {
	order := e.plan.Order
	unsettled, err := unsettledReviews(ctx, l.store, order)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(unsettled, func(id string) bool { return !slices.Contains(e.plan.Unsettled, id) }) {
		return new(l.ended(Say("Another write to this field has an unknown outcome. Nothing was sent."))), nil
	}
	related, err := l.store.relatedItems(ctx, e, review.Created)
	if err != nil {
		return nil, err
	}
	changed := Values{}
	for field := range order.Basis {
		values := expected(e, field, related)
		if !slices.Contains(values, attempt.Values()[field]) {
			changed[field] = values[len(values)-1]
		}
	}
	if len(changed) == 0 {
		return nil, nil
	}
	stale := l.ended(recordChanged())
	stale.Changed = attempt.Since(changed)
	return &stale, nil
}

func recordChanged() Message {
	return Say("It has changed since the review was made. Nothing was sent.")
}

// expected lists the values of a field that leave an item fresh.
// What its review's earlier items set is expected. So is whatever else the related items changed, even by an automatic action,
// unless the item would overwrite it: the owner never saw that value.
func expected(item storedItem, field string, related []storedItem) []string {
	target, overwrites := item.plan.Order.Target[field]
	values := []string{item.plan.Order.Basis[field]}
	for _, e := range related {
		left, changed := e.changed(field)
		if e.review != item.review {
			if changed && !overwrites && !strings.HasPrefix(field, NamePrefix) && slices.Contains(values, e.result.Before[field]) {
				values = append(values, left)
			}
			continue
		}
		set, sets := e.plan.Order.Target[field]
		foreseen, foresees := e.plan.Order.Foreseen[field]
		switch {
		case sets && e.state == Applied:
			values = []string{set}
		case changed && (!overwrites || left == target || foresees && left == foreseen):
			values = []string{left}
		}
		if sets && (e.state == NeedsCheck || e.state == Dismissed) {
			values = append(values, set)
		}
	}
	return values
}

// changed gives the value that an item's write left in a field, and whether it had found another there.
func (e storedItem) changed(field string) (string, bool) {
	before, after := e.result.Before, e.result.After
	if set, sets := e.plan.Order.Target[field]; sets && e.state == Applied {
		return set, set != before[field]
	}
	return after[field], after != nil && after[field] != before[field]
}

// replan works an item out again if the owner has changed what it was worked out on: an earlier item of its review
// was not made, or another review was. It gives nil when there is no need.
func (l *Ledger) replan(ctx context.Context, review *Review, e storedItem) (*Plan, error) {
	related, err := l.store.relatedItems(ctx, e, review.Created)
	if err != nil {
		return nil, err
	}
	unforeseen := func(other storedItem) bool {
		return other.review != e.review || other.state != Applied && overlap(other.plan.Order.Target, e.plan.Order.Basis)
	}
	if !slices.ContainsFunc(related, unforeseen) {
		return nil, nil
	}
	planned, err := l.app.Plan(ctx, []blueprint.Change{e.plan.Order.Change})
	if err != nil {
		return nil, err
	}
	return &planned.Plans[0], nil
}

// differs says whether an item that was worked out again is no longer what the owner confirmed.
// A shift by three days gives another date without the change before it, while setting a date does not.
func differs(shown itemPlan, fresh Plan) bool {
	if fresh.Refusal != nil {
		return !fresh.Refusal.Unchanged
	}
	return !maps.Equal(fresh.Order.Target, shown.Order.Target) || harderToUndo(shown.Description, fresh.Description)
}

// harderToUndo says that a change would now do something lasting, of which the owner was not told.
func harderToUndo(shown, fresh Description) bool {
	return fresh.UndoNote != nil && (shown.UndoNote == nil || shown.UndoNote.Template != fresh.UndoNote.Template)
}

// unsettledReviews lists the reviews that have a write of unknown outcome to a field that order sets.
func unsettledReviews(ctx context.Context, s store, order Order) ([]string, error) {
	writes, err := s.unknownWrites(ctx, order.Subject)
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

// NamePrefix begins the keys of Values that hold the name of a record that is referred to by id.
// An app may give a deleted record's id to another, and the name tells the two apart.
const NamePrefix = "name:"

// Replaced finds an id that stood for one record then and stands for another now, and gives the two names.
func Replaced(then, now Values) (was, is string, found bool) {
	for _, key := range slices.Sorted(maps.Keys(then)) {
		was, is = then[key], now[key]
		if strings.HasPrefix(key, NamePrefix) && was != "" && is != "" && was != is {
			return was, is, true
		}
	}
	return "", "", false
}

// replaced refuses a new plan for a change if an id in it no longer stands for the record that the owner saw.
// renamed holds the names that the owner's own changes have given since.
func replaced(e storedItem, fresh Plan, renamed Values) *Refusal {
	seen, names := e.plan, e.plan.Order.Names(e.result.Before)
	maps.Copy(names, renamed)
	if fresh.Order.Subject != seen.Order.Subject {
		return replacedRecord(seen.Description.Subject.Title)
	}
	if name, found := replacedRef(seen.Description.Edits, fresh.Description.Edits); found {
		return replacedRecord(name)
	}
	if name, _, found := Replaced(names, fresh.Order.Basis); found {
		return replacedRecord(name)
	}
	return nil
}

func replacedRecord(name string) *Refusal {
	return &Refusal{Reason: Say("“{name}” has been deleted or renamed, and its id may now be another's.", "name", name)}
}

// replacedRef does what Replaced does by the values that the owner read, for an order that holds no name for them.
func replacedRef(seen, fresh []Edit) (name string, found bool) {
	for _, was := range seen {
		for _, now := range fresh {
			for _, ref := range []Value{was.Before, was.After} {
				if was.Field == now.Field && ref.sharesOnlyID(now.After) {
					return ref.Text, true
				}
			}
		}
	}
	return "", false
}

// sharesOnlyID compares names without the bracket that tells namesakes apart, which comes and goes with the namesake.
func (v Value) sharesOnlyID(other Value) bool {
	if v.Kind != KindRef || other.Kind != KindRef || v.Raw != other.Raw {
		return false
	}
	name, _, _ := strings.Cut(v.Text, " (")
	otherName, _, _ := strings.Cut(other.Text, " (")
	return name != otherName
}
