package service

import (
	"context"
	"errors"
	"fmt"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/view"
	"graft/review"
)

// ErrRevised refuses a proposal made on a revision that is no longer the feature's.
var ErrRevised = errors.New("the feature was revised meanwhile; check the changes and submit them again")

// Propose opens a review of what a viewer asked for on the revision they saw. It writes nothing to the app.
func (f *Feature) Propose(ctx context.Context, look Look, revision int, intents []view.Intent) (*review.Review, error) {
	if revision != f.Revision || f.Archived {
		return nil, ErrRevised
	}
	if len(intents) > maxIntents {
		return nil, fmt.Errorf("a draft holds at most %d edits, not %d", maxIntents, len(intents))
	}
	changes, err := f.Changes(ctx, look, intents...)
	if err != nil {
		return nil, err
	}
	by := review.Proposer{Kind: review.Page, Feature: f.ID, Revision: f.Revision, Title: f.Title}
	return f.service.reviews.Propose(ctx, review.Proposal{By: by, Changes: changes})
}

// Changes turns intents into changes, refusing an action that the feature lacks and a row that it does not show.
func (f *Feature) Changes(ctx context.Context, look Look, intents ...view.Intent) (changes []blueprint.Change, err error) {
	err = f.ask(ctx, look, connectors.Recent, func(input engine.Input) (err error) {
		changes, err = f.changesOn(ctx, input, intents)
		return err
	})
	return changes, err
}

func (f *Feature) changesOn(ctx context.Context, input engine.Input, intents []view.Intent) ([]blueprint.Change, error) {
	var changes []blueprint.Change
	for _, intent := range intents {
		more, err := inTurn(ctx, input, func(ctx context.Context, input engine.Input) ([]blueprint.Change, error) {
			return f.Plan.Changes(ctx, input, intent)
		})
		if err != nil {
			return nil, err
		}
		if changes = append(changes, more...); len(changes) > review.MaxChanges {
			return nil, fmt.Errorf("one review holds at most %d changes, and these are %d or more; narrow the rows", review.MaxChanges, len(changes))
		}
	}
	return changes, nil
}

// ProposeChanges opens a review of the agent's changes. It writes nothing to the app.
func (s *Service) ProposeChanges(ctx context.Context, changes []blueprint.Change, reason string) (*review.Review, error) {
	if err := s.config.Apps[0].Unavailable; err != nil {
		return nil, err
	}
	return s.reviews.Propose(ctx, review.Proposal{By: review.Proposer{Kind: review.Agent}, Reason: reason, Changes: changes})
}

// Choices asks the app which values it allows for a parameter, on every row of an intent.
func (f *Feature) Choices(ctx context.Context, look Look, intent view.Intent, param string) ([]blueprint.Choice, error) {
	var changes []blueprint.Change
	err := f.ask(ctx, look, connectors.Recent, func(input engine.Input) (err error) {
		changes, err = inTurn(ctx, input, func(ctx context.Context, input engine.Input) ([]blueprint.Change, error) {
			return f.Plan.Targets(ctx, input, intent)
		})
		return err
	})
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	records := make([]int64, len(changes))
	for i, change := range changes {
		records[i] = change.Record
	}
	return f.service.config.Writer.Choices(ctx, changes[0].Action, param, records)
}
