package service

import (
	"context"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/review"
)

// Chat is for what is drawn in a chat. It sees only the features that the agent has shown there.
func (w Workspace) Chat() Page { return Page{workspace: w.shared, chat: true} }

// errNotInChat is the same for a feature that does not exist and one that was never shown.
var errNotInChat = blueprint.Say("Graft no longer has this. Ask your agent to show it again.").Err()

// ShowSaved views a saved feature, and lets a chat read it from now on.
func (s Agent) ShowSaved(ctx context.Context, id string, request ViewRequest, refresh Refresh) (*Feature, *ViewResult, error) {
	feature, err := s.Feature(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	if feature.Archived {
		return nil, nil, fmt.Errorf("%s is archived; graft_manage brings it back", id)
	}
	result, err := feature.Show(ctx, request, refresh)
	if err != nil {
		return nil, nil, err
	}
	return feature, result, s.features.MarkShown(ctx, id)
}

// ShowDraft checks and tries a blueprint as Publish does, and keeps it for a chat to read. It joins no list and no page of an app.
func (s Agent) ShowDraft(ctx context.Context, document []byte, request ViewRequest, refresh Refresh) (*Feature, *ViewResult, error) {
	feature, result, err := s.Publish(ctx, Publication{Document: document, DryRun: true, ViewRequest: request, Refresh: refresh})
	if err != nil {
		return nil, nil, err
	}
	saved, deleted, err := s.features.CreateUnlisted(ctx, feature.Content)
	if err != nil {
		return nil, nil, err
	}
	for _, id := range deleted {
		s.home.plans.Delete(planKey{member: s.config.Member, feature: id})
	}
	feature.Feature = saved
	feature.refGuard.adopt(ctx, saved)
	result.BlueprintWarnings = slices.Concat(unlistedWarnings(feature), result.BlueprintWarnings)
	return feature, result, nil
}

func unlistedWarnings(feature *Feature) (warnings blueprint.Problems) {
	if len(feature.Spec.Watches) > 0 {
		warnings.Add("/watches", "a blueprint that is only shown runs no watch", "save it with graft_publish")
	}
	return warnings
}

// Pane gives a chat the address of the owner's pane, which holds no secret. It is empty while no server runs, and for any other page.
func (s Page) Pane() string {
	if !s.chat {
		return ""
	}
	return s.Links().Pane
}

// ReviewForChat gives a chat what the agent may know of a review. An app's page gets no values, so to it no review exists.
func (s Page) ReviewForChat(ctx context.Context, id string) (*ReviewStatus, error) {
	if !s.chat {
		return nil, review.ErrNotFound
	}
	return statusOf(s.ledgerOf(ctx, id).Get(ctx, id))
}
