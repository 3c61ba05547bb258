package service

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/view"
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
		if err = cmp.Or(err, current.Unrevisable()); err != nil {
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
	if feature.Spec.Entered != nil {
		return nil, nil, blueprint.Problems{{Path: "/entered", Message: "only an import takes the rows of an export", Hint: "import it, or leave entered out"}}
	}
	feature.continues(previous)
	p.Refresh = p.Refresh.started()
	if err := feature.checkRefs(ctx, previous.Content, p.Refresh); err != nil {
		return nil, nil, err
	}
	trial, err := feature.tryWatches(ctx, p.ID, p.Refresh, p.DryRun)
	if err != nil {
		return nil, nil, err
	}
	result, err := feature.try(ctx, p.ViewRequest, p.Refresh)
	if err != nil {
		return feature, result, err
	}
	var doubts blueprint.Problems
	if result.Watches, doubts, err = feature.previewWatches(ctx, trial); err != nil {
		return feature, result, err
	}
	hidden, err := s.entryWarnings(ctx, previous, feature)
	result.BlueprintWarnings = slices.Concat(hidden, doubts, result.BlueprintWarnings)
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
	if err == nil && !feature.Unlisted {
		_ = s.beginWatches(ctx, feature.ID, trial) // the feature is saved, and the next pass makes up for this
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

// triedPages is how many records' pages a feature is tried on when its author names none.
const triedPages = 3

// PageKey names the record in whose page the feature appears, such as project. It is empty if the feature also appears elsewhere.
func (f *Feature) PageKey() (key string) {
	places := f.Catalog().Places
	for _, name := range f.Plan.Places() {
		at := slices.IndexFunc(places, func(place blueprint.Place) bool { return place.Name == name })
		if at < 0 || len(places[at].Page) == 0 {
			return ""
		}
		key = places[at].Page[len(places[at].Page)-1]
	}
	return key
}

// try shows a feature that is about to be saved, and refuses one with a widget that shows an error.
func (f *Feature) try(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	request.Strict, request.Warn = true, true
	result, err := f.Show(ctx, request, refresh)
	if err != nil {
		return nil, err
	}
	key := f.PageKey()
	if len(result.Errors) == 0 || key == "" || len(request.Page) > 0 {
		return result, result.Errors.Err()
	}
	// Without its page it has the rows of every page, which no viewer will see together.
	records, err := f.service.findRows(ctx, f.App, blueprint.Query{From: f.Catalog().Page[key], Limit: triedPages}, []string{"id"}, nil, refresh)
	if err != nil {
		return nil, err
	}
	for _, record := range records {
		id, _ := record["id"].(float64)
		request.Page = view.Page{key: int64(id)}
		onPage, err := f.Show(ctx, request, refresh)
		if err != nil {
			return nil, err
		}
		for i := range onPage.Errors {
			onPage.Errors[i].Message = fmt.Sprintf("in the page of %s %d, %s", key, int64(id), onPage.Errors[i].Message)
		}
		if len(onPage.Errors) > 0 {
			return nil, onPage.Errors
		}
	}
	return result, nil
}
