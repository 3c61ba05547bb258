package page

import (
	"context"
	"errors"
	"slices"

	"graft/blueprint"
	"graft/review"
)

var errActionGone = blueprint.Say("The feature no longer has this action. The change can still be proposed again in Graft's pane.").Err()

func (v visit) choices(ctx context.Context, request ChoicesRequest) ([]blueprint.Choice, error) {
	feature, asked, err := v.open(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	return feature.Choices(ctx, asked, request.Intent, request.Param)
}

func (v visit) propose(ctx context.Context, request ProposeRequest) (*Proposal, error) {
	feature, asked, err := v.open(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	return proposalOf(feature.Propose(ctx, asked, request.Revision, request.Intents))
}

func (v visit) renew(ctx context.Context, id string) (*Proposal, error) {
	old, feature, err := v.proposed(ctx, id)
	if err != nil {
		return nil, err
	}
	if !declaresAll(feature.Spec, old.Items) {
		return nil, errActionGone
	}
	return proposalOf(v.service.Ledger(ctx, id).Renew(ctx, id, feature.Proposer()))
}

// declaresAll says whether a feature, which may have been revised, still has the action of each item to be proposed again.
func declaresAll(spec *blueprint.Blueprint, items []review.Item) bool {
	declared := map[string]bool{}
	for _, widget := range spec.Widgets {
		for _, action := range widget.Actions {
			declared[action.Type] = true
		}
	}
	return !slices.ContainsFunc(items, func(item review.Item) bool { return item.CanRenew && !declared[item.Action] })
}

func (v visit) follow(ctx context.Context, ids []string) (proposals []Proposal, err error) {
	for _, id := range ids {
		found, _, err := v.proposed(ctx, id)
		if errors.Is(err, review.ErrNotFound) {
			continue
		}
		if err == nil && found.State == review.Renewed {
			err = v.mergeRenewal(ctx, found)
		}
		proposal, err := proposalOf(found, err)
		if err != nil {
			return nil, err
		}
		proposals = append(proposals, *proposal)
	}
	return proposals, nil
}

// mergeRenewal gives a review the states of its renewal that is under way. A page shows the two as one.
func (v visit) mergeRenewal(ctx context.Context, r *review.Review) error {
	for i, item := range r.Items {
		if item.State == review.Renewed {
			r.Items[i].State, r.Awaits = item.Sequel.State, item.Sequel.Review
		}
	}
	renewal, err := v.service.Review(ctx, r.Awaits)
	if err == nil {
		r.State, r.Omitted = renewal.State, renewal.Omitted
	}
	return err
}

func proposalOf(r *review.Review, err error) (*Proposal, error) {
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
