package owner

import (
	"context"

	"graft/internal/reviewsearch"
	"graft/review"
)

// decide carries out an operation on one review.
func (d *Desk) decide(ctx context.Context, r Request) (*review.Review, error) {
	ledger := d.service.Reviews()
	switch r.Op {
	case OpConfirm:
		return ledger.Confirm(ctx, r.ID, r.Digest, r.Items)
	case OpApply:
		return ledger.Step(ctx, r.ID, applyStep)
	case OpStop:
		return ledger.Stop(ctx, r.ID)
	case OpReject:
		return ledger.Reject(ctx, r.ID)
	case OpCheck:
		return ledger.Check(ctx, r.ID)
	case OpDismiss:
		return ledger.Dismiss(ctx, r.ID, r.Items)
	case OpUndo:
		return ledger.Undo(ctx, r.ID, r.Items)
	case OpRenew:
		return ledger.Renew(ctx, r.ID, review.Proposer{Kind: review.Owner})
	default:
		return ledger.Get(ctx, r.ID)
	}
}

func (d *Desk) endedReviews(ctx context.Context, r Request) (*review.Listing, error) {
	match := reviewsearch.Matcher(r.Search, r.Language)
	return d.service.Reviews().List(ctx, review.Filter{Ended: true, Match: match, Offset: r.Offset, Limit: historyPage})
}
