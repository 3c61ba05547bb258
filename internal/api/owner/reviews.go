package owner

import (
	"context"
	"errors"

	"graft/internal/export"
	"graft/internal/service/reviewsearch"
	"graft/review"
)

// decide carries out an operation on one review.
func (d *Handler) decide(ctx context.Context, r Request) (*review.Review, error) {
	ledger := d.service.Ledger(ctx, r.ID)
	switch r.Op {
	case OpConfirm:
		return ledger.Confirm(ctx, r.ID, r.Digest, r.Items)
	case OpTick:
		return ledger.Tick(ctx, r.ID, r.Items, r.On)
	case OpApply:
		return ledger.Apply(ctx, r.ID, applyStep)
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

func (d *Handler) endedReviews(ctx context.Context, r Request) (*review.Listing, error) {
	match := reviewsearch.Matcher(r.Search, r.Language)
	return d.service.Reviews(ctx, review.Filter{Ended: true, Match: match, Offset: r.Offset, Limit: historyPage})
}

// spellOutReviews makes the hidden characters in a reply's reviews visible, so that no pane has to.
func (r *Reply) spellOutReviews() error {
	var one, listed, open error
	r.Review, one = export.VisibleCopy(r.Review)
	r.Reviews, listed = export.VisibleCopy(r.Reviews)
	if r.Overview != nil {
		r.Overview.Open, open = export.VisibleCopy(r.Overview.Open)
	}
	return errors.Join(one, listed, open)
}
