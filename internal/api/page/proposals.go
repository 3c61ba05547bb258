package page

import (
	"context"
	"errors"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/service"
	"graft/review"
)

func (h handler) choices(ctx context.Context, request ChoicesRequest) ([]blueprint.Choice, error) {
	shown, open, err := h.openOnScreen(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	return shown.Choices(ctx, open.ViewRequest, request.Intent, request.Param)
}

func (h handler) selectAll(ctx context.Context, request SelectRequest) ([]view.Mark, error) {
	shown, open, err := h.openOnScreen(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	return shown.Selectable(ctx, open.ViewRequest, request.Widget)
}

func (h handler) propose(ctx context.Context, request ProposeRequest) (*Proposal, error) {
	asked, err := request.ViewRequest.checked()
	if err != nil {
		return nil, err
	}
	draft := service.Draft{Revision: request.Revision, Intents: request.Intents}
	if request.ViewRequest.Draft != nil {
		draft.Reviews = request.ViewRequest.Draft.Reviews
	}
	return proposalOf(h.page.Propose(ctx, request.ViewRequest.Feature, asked, draft))
}

func (h handler) follow(ctx context.Context, ids []string) (proposals []Proposal, err error) {
	for _, id := range ids {
		proposal, err := proposalOf(h.page.ReviewStatus(ctx, id))
		if errors.Is(err, review.ErrNotFound) {
			continue
		}
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, *proposal)
	}
	return proposals, nil
}

func proposalOf(r *service.ReviewStatus, err error) (*Proposal, error) {
	if err != nil {
		return nil, err
	}
	proposal := &Proposal{
		ID: r.ID, State: string(r.State), Items: []ProposalItem{}, Omitted: r.Omitted,
		Awaits: r.Awaits, CanRenew: r.Allows(review.Renew), Dropped: r.Dropped,
	}
	if r.Awaits == "" && (r.Allows(review.Confirm) || r.Allows(review.Check)) {
		proposal.Awaits = r.ID
	}
	for _, item := range r.Items {
		told := ProposalItem{Action: item.Action, Record: item.Record, State: string(item.State), Outcome: item.Outcome}
		for _, edit := range item.Changed {
			told.Changed = append(told.Changed, edit.Label)
		}
		proposal.Items = append(proposal.Items, told)
	}
	return proposal, nil
}
