package owner

import (
	"context"
	"errors"
	"time"

	"graft/internal/export"
	"graft/internal/service/reviewsearch"
	"graft/review"
)

const (
	// historyPage is how many past reviews one reply lists.
	historyPage = 30
	// applyStep is how long one OpApply goes on starting writes.
	applyStep = 2 * time.Second
)

// decide carries out an operation on one review.
func (h Handler) decide(ctx context.Context, r Request) (*review.Review, error) {
	switch r.Op {
	case OpConfirm:
		return h.Owner.Confirm(ctx, r.ID, r.Digest, r.Items)
	case OpTick:
		return h.Owner.Tick(ctx, r.ID, r.Items, r.On)
	case OpApply:
		return h.Owner.Apply(ctx, r.ID, applyStep)
	case OpStop:
		return h.Owner.Stop(ctx, r.ID)
	case OpReject:
		return h.Owner.Reject(ctx, r.ID)
	case OpCheck:
		return h.Owner.Check(ctx, r.ID)
	case OpDismiss:
		return h.Owner.Dismiss(ctx, r.ID, r.Items)
	case OpUndo:
		return h.Owner.Undo(ctx, r.ID, r.Items)
	case OpRenew:
		return h.Owner.Renew(ctx, r.ID)
	default:
		return h.Owner.Review(ctx, r.ID)
	}
}

func (h Handler) endedReviews(ctx context.Context, r Request) (*review.Listing, error) {
	match := reviewsearch.Matcher(r.Search, r.Language)
	return h.Owner.Reviews(ctx, review.Filter{Ended: true, Match: match, Offset: r.Offset, Limit: historyPage})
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
