package agent

import (
	"context"
	"fmt"

	"graft/blueprint"
	"graft/internal/export"
	"graft/internal/service"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// maxWhatIf bounds an effect and a view, each, so that a review's own changes still fit beside them.
	maxWhatIf  = MaxResult / 5
	notWritten = "This is how it would be after the changes. Nothing is written, and no review is open."
)

// showable is a feature or a query, with or without changes applied.
type showable func(context.Context, service.ViewRequest, service.Refresh) (*service.ViewResult, error)

// afterChanges has the app check graft_data's changes. It gives what to show, which without changes is the present,
// and what the reply says about that.
func afterChanges(ctx context.Context, s service.Agent, app string, a dataArguments, present showable, after func([]review.Item) *service.WhatIf) (showable, reply, error) {
	if a.Changes == nil {
		return present, nil, nil
	}
	catalog, err := s.Catalog(app)
	if err != nil {
		return nil, nil, err
	}
	preview, err := s.Preview(ctx, app, listedChanges(catalog, a.Changes))
	if err != nil {
		return nil, nil, err
	}
	whatIf := after(preview.Items)
	effect, err := whatIf.Effect(ctx, a.viewRequest(), inTime, "")
	if err != nil {
		return nil, nil, err
	}
	about := reply{"what_if": notWritten, "effect": clip(export.EffectText(effect), maxWhatIf)}
	if len(preview.Omitted) > 0 {
		about["left_out"] = clip(omissionLines(preview.Omitted), maxText)
	}
	return whatIf.Show, about, nil
}

func omissionLines(omitted []review.Omission) (lines string) {
	for _, omission := range omitted {
		lines += export.Omission(omission) + "\n"
	}
	return lines
}

// addEffect says in a proposal's reply what a feature would show after its changes.
func addEffect(ctx context.Context, feature *service.Feature, items []review.Item, page onPage, extra reply) error {
	whatIf, request := feature.After(items), page.viewRequest()
	effect, err := whatIf.Effect(ctx, request, inTime, "")
	if err != nil {
		return err
	}
	request.Limit = defaultSample
	result, err := whatIf.Show(ctx, request, inTime)
	if err != nil {
		return err
	}
	extra["effect"], extra["would_show"] = clip(export.EffectText(effect), maxWhatIf), clip(export.View(result.View), maxWhatIf)
	return nil
}

// dryRun answers a proposal that is not to open a review.
func dryRun(ctx context.Context, s service.Agent, feature *service.Feature, changes []blueprint.Change, a proposeArguments, extra reply) (reply, error) {
	preview, err := s.Preview(ctx, a.App, changes)
	if err == nil && feature != nil {
		err = addEffect(ctx, feature, preview.Items, a.onPage, extra)
	}
	if err != nil {
		return nil, err
	}
	extra["next"], extra["total"] = notWritten+" Call again without dry_run to propose them.", len(preview.Items)
	if len(preview.Omitted) > 0 {
		extra["left_out"] = clip(omissionLines(preview.Omitted), maxText)
	}
	return fitted(len(preview.Items), func(kept int) reply {
		extra["items"] = xslices.Map(preview.Items[:kept], func(item review.Item) string { return clip(export.Item(item, preview.Zone), maxText) })
		return extra.untrusted()
	}), nil
}

// featureToShow gives the feature that a proposal's effect is to be shown on, or nil if it names none.
func featureToShow(ctx context.Context, s service.Agent, catalog *blueprint.Catalog, a proposeArguments) (*service.Feature, error) {
	if a.FeatureID == "" {
		if len(a.viewRequest().Page) > 0 || a.Controls != nil {
			return nil, refusal("/feature_id", "project, task and controls say how to see a feature, so they need feature_id", "name a change's record within the change")
		}
		return nil, nil
	}
	feature, err := s.Feature(ctx, a.FeatureID)
	if err == nil && feature.App != catalog.App {
		err = refusal("/feature_id", fmt.Sprintf("that feature shows %s, but these changes are for %s", feature.App, catalog.App),
			`name the app that the records are in under "app", or leave feature_id out`)
	}
	return feature, err
}
