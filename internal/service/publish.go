package service

import (
	"cmp"
	"context"

	"graft/blueprint"
	"graft/internal/store"
)

// Publication is a blueprint to save: a new feature, or the revision after Base of the feature ID.
type Publication struct {
	// Document is the whole blueprint. Without it, Edits are made to revision Base.
	Document []byte
	Edits    []Edit
	ID       string
	Base     int
	Note     string
	DryRun   bool
	// ViewRequest and Refresh say how to try it out.
	ViewRequest ViewRequest
	Refresh     Refresh
}

// Publish checks a blueprint, tries it on the app's data and, unless that fails, saves it.
func (s Agent) Publish(ctx context.Context, p Publication) (*Feature, *ViewResult, error) {
	var previous store.Feature
	if p.ID != "" {
		current, err := s.features.Get(ctx, p.ID)
		if err != nil {
			return nil, nil, err
		}
		if current.Revision != p.Base {
			return nil, nil, &store.ConflictError{ID: p.ID, Base: p.Base, Current: current.Revision}
		}
		previous = current
	}
	feature, err := s.draftOf(p, previous.Spec)
	if err != nil {
		return nil, nil, err
	}
	feature.refGuard.inherit(previous)
	p.Refresh = p.Refresh.started()
	if err := feature.checkRefs(ctx, previous.Content, p.Refresh); err != nil {
		return nil, nil, err
	}
	result, err := feature.try(ctx, p.ViewRequest, p.Refresh)
	if err != nil {
		return feature, result, err
	}
	hidden, err := s.entryWarnings(ctx, p, previous.Spec, feature.Spec)
	result.BlueprintWarnings = append(hidden, result.BlueprintWarnings...)
	if err != nil || p.DryRun {
		return feature, result, err
	}
	if p.ID == "" {
		feature.Feature, err = s.features.Create(ctx, FeatureID(feature.Spec.Title), feature.Content, cmp.Or(p.Note, "Published"))
	} else {
		feature.Feature, err = s.features.Revise(ctx, p.ID, p.Base, feature.Content, cmp.Or(p.Note, "Revised"))
	}
	if err == nil {
		feature.refGuard.adopt(ctx, feature.Feature)
	}
	return feature, result, err
}

func (s Agent) draftOf(p Publication, previous *blueprint.Blueprint) (*Feature, error) {
	if p.Document != nil {
		return s.Draft(p.Document)
	}
	edited, err := applyEdits(previous, p.Edits)
	if err != nil {
		return nil, err
	}
	return s.Draft(edited)
}
