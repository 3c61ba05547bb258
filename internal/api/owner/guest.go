package owner

import (
	"context"
	"slices"
	"time"

	"graft/blueprint"
	"graft/internal/api/page"
	"graft/internal/store"
	"graft/review"
)

// OperatorsOnly is the answer to whatever else a guest asks for.
var OperatorsOnly = blueprint.Say("Only an operator can do this.")

// guestOps only read, and give nothing that the agent could not learn.
var guestOps = []Op{OpOverview, OpReviews, OpReview, OpEffect, OpInbox, OpDigest, OpWatches}

// Guest answers someone whom the host has signed in, but who may not act as the owner. They can look, and propose as a page can.
type Guest struct {
	Handler Handler
	// Name is how the host knows them.
	Name string
}

// Handle carries out one request, if a guest may make it.
func (g Guest) Handle(ctx context.Context, request Request) Reply {
	allowed := slices.Contains(guestOps, request.Op) || request.Op == OpPage && page.IsForGuests(request.Page)
	if !allowed {
		return Reply{Error: OperatorsOnly.Text, Sentence: &OperatorsOnly, Now: time.Now().UTC()}
	}
	reply := g.Handler.Handle(ctx, request)
	if reply.Overview != nil {
		reply.Overview.Guest, reply.Overview.Channels, reply.Overview.SourceDrafts = g.Name, []store.Channel{}, nil
	}
	if reply.Review != nil {
		withoutDecisions(reply.Review)
	}
	return reply
}

// withoutDecisions takes away the digest, and all that a pane would offer to do.
func withoutDecisions(r *review.Review) {
	r.Digest, r.Next = "", []review.Decision{}
	for i := range r.Items {
		item := &r.Items[i]
		item.CanUndo, item.CanRenew, item.CanAlter = false, false, false
	}
}
