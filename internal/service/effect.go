package service

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/export"
	"graft/internal/xslices"
	"graft/review"
)

const (
	// maxComparedRows is the most rows of one widget that an effect compares one by one, beyond its first page.
	maxComparedRows = 2_000
	// effectWait is how long a review's effect waits for data. The review itself never waits for it.
	effectWait = 10 * time.Second
)

var errEffectUnread = blueprint.Say("The rows are still loading. Try again in a moment.").Err()

// Preview has an app check some changes as it would for a review, without opening one.
func (s Agent) Preview(ctx context.Context, appName string, changes []blueprint.Change) (*review.Preview, error) {
	app, err := s.findApp(appName)
	if err := cmp.Or(err, app.checkWritable()); err != nil {
		return nil, err
	}
	changes, err = s.writeReports(ctx, app, changes, reportSource{})
	if err != nil {
		return nil, err
	}
	return app.ledger.Preview(ctx, changes)
}

// Effect sums up how the changes would alter the view, in a language or, with none, in the terminal's English.
func (w *WhatIf) Effect(ctx context.Context, request ViewRequest, refresh Refresh, language string) (*view.Effect, error) {
	refresh = refresh.started()
	result, err := w.current(ctx, request, refresh)
	if err != nil {
		return nil, err
	}
	if result.Draft.Loading {
		return nil, errEffectUnread
	}
	compared := result.View
	compared.Widgets = slices.Clone(result.Widgets)
	if result.Rows.State != "" { // it is a query
		compared.Widgets = []view.Widget{result.Rows}
	}
	for i, shown := range compared.Widgets {
		if len(shown.Rows) < shown.Total && shown.Total <= maxComparedRows {
			request.Only, request.Limit = shown.ID, AllRows
			compared.Widgets[i] = w.withAllRows(ctx, request, refresh, shown)
		}
	}
	words := export.Wording{}
	if language != "" {
		words = export.WordingOf(language)
	}
	return new(words.Effect(compared)), nil
}

// current asks the app only if the cache cannot answer, or if the request names records that must be looked up.
func (w *WhatIf) current(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	if !request.Strict {
		result, err := w.View(ctx, request)
		if err == nil && result.Whole() && !result.Stale {
			return result, nil
		}
	}
	return w.Show(ctx, request, refresh)
}

// withAllRows keeps the page if the other rows cannot be had in time.
func (w *WhatIf) withAllRows(ctx context.Context, request ViewRequest, refresh Refresh, page view.Widget) view.Widget {
	result, err := w.current(ctx, request, refresh)
	if err != nil || !result.Whole() {
		return page
	}
	if whole := append(slices.Clone(result.Widgets), result.Rows)[0]; whole.State == view.Ready {
		return whole
	}
	return page
}

// EffectRequest asks how a review's pending changes would alter a feature.
type EffectRequest struct {
	Review string
	// Feature is an id. Without it, that of the review is taken, on the page and with the choices that its proposer had.
	Feature string
	// Items holds the indexes of the changes to take in; nil means those that are ticked.
	Items    []int
	Language string
}

// ReviewEffect gives nil when there is no feature to show the effect on, or no change left to make.
func (s Owner) ReviewEffect(ctx context.Context, asked EffectRequest) (*view.Effect, error) {
	r, err := s.Review(ctx, asked.Review)
	if err != nil {
		return nil, err
	}
	setting := s.settingOf(ctx, r.Heading)
	if asked.Feature != "" && asked.Feature != setting.Feature {
		setting = review.Setting{Feature: asked.Feature}
	}
	items := xslices.Filter(r.Items, func(item review.Item) bool {
		kept := slices.Contains(asked.Items, item.Index) || asked.Items == nil && !slices.Contains(r.Unticked, item.Index)
		return kept && item.State == review.Pending
	})
	if setting.Feature == "" || len(items) == 0 {
		return nil, nil
	}
	f, err := s.Feature(ctx, setting.Feature)
	if err != nil {
		return nil, err
	}
	if f.app.ledger != s.appOfReview(ctx, r.ID).ledger {
		return nil, errors.New("that feature shows another app than the review changes")
	}
	request := ViewRequest{Page: setting.Page, Viewer: view.Viewer{Controls: setting.Controls}, Strict: r.Proposer.Kind == review.Agent}
	effect, err := f.After(items).Effect(ctx, request, Refresh{Within: effectWait}, asked.Language)
	if err == nil {
		effect.Feature = f.ID
	}
	return effect, err
}

// settingOf goes back through the reviews that one came from, to the first that names a feature.
func (s Owner) settingOf(ctx context.Context, heading review.Heading) review.Setting {
	for heading.Setting.Feature == "" {
		earlier, err := s.Review(ctx, cmp.Or(heading.Alters, heading.Renews, heading.Undoes))
		if err != nil {
			return review.Setting{Feature: heading.Proposer.Feature}
		}
		heading = earlier.Heading
	}
	return heading.Setting
}
