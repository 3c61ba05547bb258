package review

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"graft/blueprint"
	"graft/internal/xslices"
)

// Selection is how a proposal's records were picked, by a query or from a view. The ledger has it
// made again before it writes, since a record can stop matching through values that no fingerprint covers.
type Selection struct {
	// Source is what Options.Reselect needs to make it again.
	Source json.RawMessage `json:"source"`
	Made   time.Time       `json:"made"`
	// EachWrite asks for a check before each write, and not only before the first.
	EachWrite bool `json:"each_write,omitempty"`
}

// Reselect reads the records of some changes afresh, and says for each whether the selection still holds it.
type Reselect func(ctx context.Context, source json.RawMessage, changes []blueprint.Change) ([]bool, error)

func noLongerSelected() Message {
	return Say("It no longer matches the query or the view that it was picked from. Nothing was sent.")
}

// unselected lists the items whose record has left a selection. It passes over any record that
// the owner has changed since, because their own change is then the likeliest cause.
func (l *Ledger) unselected(ctx context.Context, selection *Selection, stored []storedItem) ([]storedItem, error) {
	if selection == nil {
		return nil, nil
	}
	written, err := l.store.subjectsWrittenSince(ctx, selection.Made)
	stored = xslices.Filter(stored, func(e storedItem) bool { return !slices.Contains(written, e.plan.Order.Subject) })
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	changes := xslices.Map(stored, func(e storedItem) blueprint.Change { return e.plan.Order.Change })
	selected, err := l.Reselect(ctx, selection.Source, changes)
	var gone []storedItem
	for i := range selected {
		if !selected[i] {
			gone = append(gone, stored[i])
		}
	}
	return gone, err
}

// selectionCheck is the checking of one review's selection while it is applied.
type selectionCheck struct {
	selection *Selection
	// whole says that all the queued items have been checked together, as they are before the first write.
	whole bool
}

func (l *Ledger) startSelectionCheck(ctx context.Context, id string) (*selectionCheck, error) {
	selection, err := l.store.selection(ctx, id)
	if err != nil {
		return nil, err
	}
	begun, err := l.store.hasBegunWriting(ctx, id)
	return &selectionCheck{selection: selection, whole: begun}, err
}

// unselectedBefore gives the items that have left the selection, of those that must be checked before next is written.
func (l *Ledger) unselectedBefore(ctx context.Context, check *selectionCheck, next storedItem) ([]storedItem, error) {
	switch {
	case check.selection == nil || check.whole && !check.selection.EachWrite:
		return nil, nil
	case check.whole:
		// What one button makes is picked once. Its first change may be the very reason that the row has left.
		last, err := l.store.keptItemsUpTo(ctx, next, 2)
		if err != nil || next.plan.Order.Change.Follows && len(last) == 2 && last[1].state == Applied {
			return nil, err
		}
		return l.unselected(ctx, check.selection, []storedItem{next})
	}
	queued, err := l.store.queuedItems(ctx, next.review, MaxChanges)
	if err != nil {
		return nil, err
	}
	gone, err := l.unselected(ctx, check.selection, queued)
	check.whole = err == nil
	return gone, err
}

// applyIfSelected is applyOne, after ending the items that have left the selection.
func (l *Ledger) applyIfSelected(ctx context.Context, review *Review, check *selectionCheck, next storedItem) error {
	gone, err := l.unselectedBefore(ctx, check, next)
	if err != nil {
		return l.recordUnsent(ctx, next, err)
	}
	for _, e := range gone {
		if err := l.endUnselected(ctx, review, e); err != nil {
			return err
		}
	}
	if includes(gone, next) {
		return nil
	}
	return l.applyOne(ctx, review, next)
}

func includes(stored []storedItem, wanted storedItem) bool {
	return slices.ContainsFunc(stored, func(e storedItem) bool { return e.index == wanted.index })
}

// endUnselected ends an item as stale. Where its record's fingerprint has changed too, the receipt says what did.
func (l *Ledger) endUnselected(ctx context.Context, review *Review, e storedItem) error {
	return l.unlessStale(ctx, review, e, func(Attempt) error {
		return l.store.move(ctx, e, Stale, l.ended(noLongerSelected()))
	})
}
