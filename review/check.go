package review

import (
	"context"
	"errors"

	"graft/internal/xslices"
)

// Check reads the app for each item that needs a check, and marks as applied those that it holds. It never writes.
// The others keep their state, since a write can land late, and their receipts say what was found.
func (l *Ledger) Check(ctx context.Context, id string) (*Review, error) {
	_, items, err := l.load(ctx, id)
	if err != nil {
		return nil, err
	}
	unknown := xslices.Map(xslices.Filter(items, trackedItem.unknown), func(t trackedItem) storedItem { return t.latest })
	if _, err := l.checkAll(ctx, unknown); err != nil {
		return nil, err
	}
	return l.Get(ctx, id)
}

// checkAll looks in the app for writes of unknown outcome, and says whether it found any.
// The app cannot tell apart several writes of one change, so only the first of them becomes applied.
func (l *Ledger) checkAll(ctx context.Context, stored []storedItem) (bool, error) {
	found := map[string]bool{}
	for _, e := range stored {
		if found[e.changeID] {
			continue
		}
		held, err := l.checkOne(ctx, e)
		if err != nil {
			return len(found) > 0, err
		}
		if held {
			found[e.changeID] = true
		}
	}
	return len(found) > 0, nil
}

func (l *Ledger) checkOne(ctx context.Context, e storedItem) (held bool, err error) {
	seen, err := l.app.Observe(ctx, e.plan.Order, e.result.Before)
	if gone, ok := errors.AsType[*Refusal](err); ok {
		return false, l.recordFinding(ctx, e, gone.Reason)
	}
	if err != nil {
		return false, err
	}
	if name, _, found := Replaced(e.plan.Order.Basis, seen.Values); found {
		return false, l.recordFinding(ctx, e, replacedRecord(name).Reason)
	}
	if !seen.Holds {
		return false, l.recordFinding(ctx, e, Say("The app does not hold this change. It could still arrive late."))
	}
	// Anyone may have edited the record since the write, so what else differs is not its doing.
	seen.Others, seen.Values = nil, e.result.After
	return true, l.store.move(ctx, e, Applied, l.observed(seen, new(Say("Found in the app by a later check."))))
}

func (l *Ledger) recordFinding(ctx context.Context, e storedItem, found Message) error {
	return l.store.setFinding(ctx, e, Finding{At: l.now(), Found: found})
}
