package service

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
	"graft/internal/store"
	"graft/review"
)

// Page may read the features that are placed in one app's pages, and propose the actions that they declare.
type Page struct {
	*workspace
	app string
	// ownBoard opens every feature whole.
	ownBoard bool
	// chat opens whole the features that the agent has shown, and no other.
	chat bool
}

// OwnBoardPage is for Graft's own board, which no app's script can reach.
func (s Owner) OwnBoardPage() Page { return Page{workspace: s.workspace, ownBoard: true} }

// errNoFeature is the same for a feature that does not exist and one that the page may not see.
var errNoFeature = errors.New("there is no such feature here")

var errActionGone = blueprint.Say("The feature no longer has this action. The change can still be proposed again in Graft's pane.").Err()

// Feature loads a feature as far as the page may see it. An app's page must name one of the feature's places, or none.
func (s Page) Feature(ctx context.Context, id, place string) (*Feature, error) {
	saved, err := s.features.Get(ctx, id)
	missing := errors.Is(err, store.ErrNotFound)
	if s.chat && (missing || err == nil && !saved.Shown) {
		return nil, errNotInChat
	}
	if missing {
		return nil, errNoFeature
	}
	if err != nil {
		return nil, err
	}
	saved = s.forReader(ctx, saved)
	if s.ownBoard || s.chat {
		feature, err := s.load(saved)
		if err == nil {
			feature.inChat = s.chat
		}
		return feature, err
	}
	feature, shown := s.inApp(ctx, saved)
	if !shown || place != "" && !slices.Contains(feature.Plan.Places(), place) {
		return nil, errNoFeature
	}
	if feature.withheld != nil {
		return nil, feature.withheld
	}
	return feature, nil
}

// Features lists, in the owner's order, those that have a place in the app's pages.
func (s Page) Features(ctx context.Context) ([]*Feature, error) {
	all, err := s.features.List(ctx)
	var listed []*Feature
	for _, saved := range s.allForReader(ctx, all) {
		if feature, shown := s.inApp(ctx, saved); shown {
			listed = append(listed, feature)
		}
	}
	return listed, err
}

// Placed lists, in the owner's order, the features that appear in one place of one page.
func (s Page) Placed(ctx context.Context, app, place string, page view.Page) ([]*Feature, error) {
	if app != s.app {
		return nil, fmt.Errorf("this page may not see the features of %.40q", app)
	}
	all, err := s.Features(ctx)
	return slices.DeleteFunc(all, func(f *Feature) bool { return !f.appearsIn(ctx, ViewRequest{Place: place, Page: page}) }), err
}

// inApp keeps only the widgets that are placed in the app's pages.
func (s Page) inApp(ctx context.Context, saved store.Feature) (feature *Feature, shown bool) {
	if saved.Hidden || saved.Archived || saved.Unlisted || saved.App != s.app {
		return nil, false
	}
	feature, err := s.loadForPages(ctx, saved)
	if err != nil { // the owner's list still has it, and says why it cannot be shown
		return nil, false
	}
	feature.Plan, feature.inApp = feature.Plan.InApp(), true
	return feature, len(feature.Plan.Places()) > 0
}

// Propose opens a review of what a viewer asked of a feature, on the revision that they saw. It writes nothing to the app.
func (s Page) Propose(ctx context.Context, id string, request ViewRequest, asked Draft) (*ReviewStatus, error) {
	feature, err := s.Feature(ctx, id, request.Place)
	if err != nil {
		return nil, err
	}
	draft, err := s.underReview(ctx, feature, asked.Reviews)
	if err != nil {
		return nil, err
	}
	draft.Intents = asked.Intents
	return statusOf(feature.propose(ctx, request, asked.Revision, draft))
}

// Renew proposes again, with fresh values, the changes of a review that were not made.
func (s Page) Renew(ctx context.Context, id string) (*ReviewStatus, error) {
	old, feature, err := s.proposed(ctx, id)
	if err != nil {
		return nil, err
	}
	if !declaresAll(feature.Spec, old.Items) {
		return nil, errActionGone
	}
	return statusOf(s.ledgerOf(ctx, id).Renew(ctx, id, feature.proposer()))
}

// declaresAll says whether a feature, which may have been revised, still has the action of each item to be proposed again.
func declaresAll(spec *blueprint.Blueprint, items []review.Item) bool {
	declared := map[string]bool{}
	for _, widget := range spec.Widgets {
		for _, action := range widget.Actions {
			declared[action.Type] = true
			for _, step := range action.Then {
				declared[step.Type] = true
			}
		}
	}
	return !slices.ContainsFunc(items, func(item review.Item) bool { return item.CanRenew && !declared[item.Action] })
}

// ReviewStatus says how a review stands now. One that is being renewed has the states of its renewal, since a page shows the two as one.
func (s Page) ReviewStatus(ctx context.Context, id string) (*ReviewStatus, error) {
	r, _, err := s.proposed(ctx, id)
	if err != nil || r.State != review.Renewed {
		return statusOf(r, err)
	}
	for i, item := range r.Items {
		if item.State == review.Renewed {
			r.Items[i].State, r.Awaits = item.Sequel.State, item.Sequel.Review
		}
	}
	renewal, err := s.ledgerOf(ctx, id).Get(ctx, r.Awaits)
	if err == nil {
		r.State, r.Omitted = renewal.State, renewal.Omitted
	}
	return statusOf(r, err)
}

// proposed finds a review that came from a feature which the page may see. To a page, no other exists,
// and to an app's page none that was proposed on the own board.
func (s Page) proposed(ctx context.Context, id string) (*review.Review, *Feature, error) {
	found, err := s.ledgerOf(ctx, id).Get(ctx, id)
	if errors.Is(err, review.ErrNotFound) || errors.Is(err, review.ErrOtherAccount) {
		return nil, nil, review.ErrNotFound
	}
	if err != nil {
		return nil, nil, err
	}
	by := found.Proposer
	if by.Kind != review.Page || by.OwnBoard && !s.ownBoard && !s.chat {
		return nil, nil, review.ErrNotFound
	}
	feature, err := s.Feature(ctx, by.Feature, "")
	if _, withheld := errors.AsType[withheldError](err); withheld || errors.Is(err, errNoFeature) || errors.Is(err, errNotInChat) {
		return nil, nil, review.ErrNotFound
	}
	return found, feature, err
}

func (f *Feature) appearsIn(ctx context.Context, request ViewRequest) (holds bool) {
	if !slices.Contains(f.Plan.Places(), request.Place) {
		return false
	}
	project, inProject := request.Page[f.Catalog().OuterPage()]
	if inProject && f.Received != nil && f.Received.Projects != nil && !slices.Contains(f.Received.Projects, project) {
		return false // a project's manager has no say over another project's pages
	}
	if f.Spec.When == "" {
		return true
	}
	if f.app.Unavailable != nil {
		return false
	}
	// Until it is placed nobody polls it, so nothing else would fetch what its condition reads.
	e := f.evaluation(request)
	reading, err := e.cacheStatus(ctx, e.need())
	if err == nil && (reading.Progress != nil || unchecked(reading)) {
		_ = f.app.Sync(ctx, e.need(), connectors.Poll) // what is cached then decides
	}
	err = e.answer(ctx, connectors.Poll, func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		holds, err = withPermit(ctx, input, f.Plan.Applies)
		return nil, err
	})
	return holds && err == nil
}
