package service

import (
	"cmp"
	"context"
	"fmt"
	"strconv"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/review"
)

// ErrRevised refuses a proposal made on a revision that is no longer the feature's.
var ErrRevised = blueprint.Say("The feature was revised meanwhile. Check the changes and send them again.").Err()

// Propose opens a review of what a viewer asked for on the revision they saw. It writes nothing to the app.
func (f *Feature) Propose(ctx context.Context, request ViewRequest, revision int, intents []view.Intent) (*review.Review, error) {
	if revision != f.Revision || f.Archived {
		return nil, ErrRevised
	}
	if len(intents) > maxIntents {
		return nil, blueprint.Say("A draft holds at most {limit} edits, and this one has {count}.", "limit", strconv.Itoa(maxIntents), "count", strconv.Itoa(len(intents))).Err()
	}
	selected, err := f.Select(ctx, request, intents...)
	if err != nil {
		return nil, err
	}
	return f.app.proposeAllowed(ctx, selected.proposal(f.Proposer(), ""), selected.Skipped)
}

// Proposer is the feature as the origin of a review.
func (f *Feature) Proposer() review.Proposer {
	return review.Proposer{Kind: review.Page, Feature: f.ID, Revision: f.Revision, Title: f.Title, OwnBoard: !f.inApp}
}

// resolver is a plan's way to turn one intent into changes.
type resolver func(context.Context, engine.Input, view.Intent) (widget.Resolved, error)

// changes resolves intents on kept data, refusing an action that the feature lacks and skipping a row that it does not show.
func (f *Feature) changes(ctx context.Context, request ViewRequest, intents []view.Intent, resolve resolver) (resolved widget.Resolved, err error) {
	err = f.ask(ctx, request, connectors.Recent, func(input engine.Input) (err error) {
		resolved, err = changesOn(ctx, input, intents, resolve)
		return err
	})
	return resolved, err
}

func changesOn(ctx context.Context, input engine.Input, intents []view.Intent, resolve resolver) (all widget.Resolved, err error) {
	for _, intent := range intents {
		more, err := withPermit(ctx, input, func(ctx context.Context, input engine.Input) (widget.Resolved, error) {
			return resolve(ctx, input, intent)
		})
		if err != nil {
			return all, err
		}
		all.Changes, all.Skipped = append(all.Changes, more.Changes...), append(all.Skipped, more.Skipped...)
		all.Demand = all.Demand.With(more.Demand)
		if count := len(all.Changes) + len(all.Skipped); count > review.MaxChanges {
			return all, widget.TooMany(count)
		}
	}
	return all, nil
}

// ProposeChanges opens a review of the agent's changes to the main app. It writes nothing to the app.
func (s *Service) ProposeChanges(ctx context.Context, changes []blueprint.Change, reason string) (*review.Review, error) {
	return s.ProposeSelected(ctx, "", Selected{Resolved: widget.Resolved{Changes: changes}}, reason)
}

// ProposeSelected is ProposeChanges for any app, and for changes that a query picked.
func (s *Service) ProposeSelected(ctx context.Context, appName string, selected Selected, reason string) (*review.Review, error) {
	app, err := s.App(appName)
	if err != nil {
		return nil, err
	}
	return app.propose(ctx, selected.proposal(review.Proposer{Kind: review.Agent}, reason))
}

func (a App) propose(ctx context.Context, proposal review.Proposal) (*review.Review, error) {
	if err := a.checkWritable(); err != nil {
		return nil, err
	}
	return a.ledger.Propose(ctx, proposal)
}

func (a App) checkWritable() error {
	if a.Unavailable == nil && a.Writer == nil {
		return blueprint.Problems{{Path: "/app", Message: fmt.Sprintf("the app %q can only be read", a.Catalog().App)}}
	}
	return a.Unavailable
}

// Choices asks the app which values it allows for a parameter, on every row of an intent.
func (f *Feature) Choices(ctx context.Context, request ViewRequest, intent view.Intent, param string) ([]blueprint.Choice, error) {
	targets, err := f.changes(ctx, request, []view.Intent{intent}, f.Plan.Targets)
	if err := cmp.Or(err, targets.Err(), f.app.checkWritable()); err != nil {
		return nil, err
	}
	changes := targets.Changes
	records := make([]blueprint.ID, len(changes))
	for i, change := range changes {
		records[i] = change.Record
	}
	return f.app.Writer.Choices(ctx, changes[0].Action, param, records)
}
