package page

import (
	"context"

	"graft/internal/export"
	"graft/review"
)

// ReviewCard is a review as a chat shows it. It has no digest, so nothing in a chat can confirm it.
type ReviewCard struct {
	review.Summary
	Items []review.Item `json:"items"`
	// Awaits is the id of a later review of the same changes, which has no outcome yet.
	Awaits string `json:"awaits,omitempty"`
}

func (h handler) reviewCard(ctx context.Context, id string) (*ReviewCard, error) {
	found, err := h.page.ReviewForChat(ctx, id)
	if err != nil {
		return nil, err
	}
	return export.VisibleCopy(&ReviewCard{Summary: found.Summary, Items: found.Items, Awaits: found.Awaits})
}
