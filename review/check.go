package review

import (
	"context"
	"errors"
)

// Check reads the app for each item that needs a check, and marks as applied those that it holds. It never writes.
// The others stay as they are, since a write can land late.
func (l *Ledger) Check(ctx context.Context, id string) (*Review, error) {
	if err := l.sweep(ctx); err != nil {
		return nil, err
	}
	_, entries, err := l.load(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, e := range entries {
		if e.state != NeedsCheck {
			continue
		}
		if err := l.checkOne(ctx, id, e); err != nil {
			return nil, err
		}
	}
	return l.Get(ctx, id)
}

func (l *Ledger) checkOne(ctx context.Context, id string, e entry) error {
	seen, err := l.app.Observe(ctx, e.plan.Order, e.result.Before)
	if _, gone := errors.AsType[*Refusal](err); gone {
		return nil
	}
	if err != nil || !seen.Holds {
		return err
	}
	// Anyone may have edited the record since the write, so what else differs is not its doing.
	seen.Others, seen.Values = nil, e.result.After
	_, err = move(ctx, l.db, id, e, Applied, l.observed(seen, new(Say("Found in the app by a later check."))))
	return err
}
