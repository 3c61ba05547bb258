package service

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"graft/blueprint"
	"graft/engine"
	"graft/engine/view"
	"graft/internal/xslices"
	"graft/review"
)

// justApplied is how long a change that the app has taken may still be missing from the cached data.
const justApplied = 5 * time.Second

// Draft is what a viewer has asked of a feature, and the app does not hold yet. Only their page keeps it.
type Draft struct {
	// Revision is the feature's when the intents were drafted.
	Revision int           `json:"revision"`
	Intents  []view.Intent `json:"intents,omitempty"`
	// Reviews are the ids of those that the page has sent. Their changes count until they are made or refused.
	Reviews []string `json:"reviews,omitempty"`
}

// WhatIf is a feature or a query as it would be after some changes. It can be looked at, but it has
// no method that exports it, and no watch or report takes one.
type WhatIf struct {
	// evaluation starts one request.
	evaluation func(ViewRequest) evaluation
}

func whatIfOf(present func(ViewRequest) evaluation, catalog *blueprint.Catalog, items []review.Item) *WhatIf {
	draft := engine.Draft{Changes: xslices.Map(items, func(item review.Item) blueprint.Change { return changeOf(catalog, item) })}
	return &WhatIf{func(request ViewRequest) evaluation { return present(request).withDraft(draft) }}
}

// After gives the feature as it would be after some changes that the app has checked.
func (f *Feature) After(items []review.Item) *WhatIf {
	return whatIfOf(f.evaluation, f.Catalog(), items)
}

// After gives the query as it would be after some changes that the app has checked.
func (q *Query) After(items []review.Item) *WhatIf {
	return whatIfOf(q.evaluation, q.app.Catalog(), items)
}

// WithDraft gives a feature as it would be after a viewer's draft. That can change only the rows which the feature offers to.
func (s Page) WithDraft(ctx context.Context, f *Feature, asked Draft) (*WhatIf, error) {
	if err := checkIntents(asked.Intents); err != nil {
		return nil, err
	}
	draft, err := s.underReview(ctx, f, asked.Reviews)
	if asked.Revision == f.Revision { // or the same ids may mean other actions
		draft.Intents = asked.Intents
	}
	return &WhatIf{func(request ViewRequest) evaluation {
		e := f.cachedEvaluation(request).withDraft(draft)
		e.draft.remember(&s.drafts, e.cacheName)
		return e
	}}, err
}

// underReview gives the changes on their way to the app, of some reviews that a feature's page proposed.
func (s Page) underReview(ctx context.Context, f *Feature, ids []string) (draft engine.Draft, _ error) {
	if len(ids) > review.MaxPending {
		return draft, fmt.Errorf("a draft takes in at most %d reviews", review.MaxPending)
	}
	for _, id := range ids {
		status, err := s.ReviewStatus(ctx, id)
		if errors.Is(err, review.ErrNotFound) || err == nil && status.Proposer.Feature != f.ID {
			continue
		}
		if err != nil {
			return draft, err
		}
		for _, item := range status.Items {
			switch {
			case item.State == review.Pending || item.State == review.Queued:
				draft.Changes = append(draft.Changes, changeOf(f.Catalog(), item))
			case item.State == review.Applying || item.State == review.Applied && item.Settled != nil && time.Since(*item.Settled) < justApplied:
				draft.Sent = append(draft.Sent, changeOf(f.Catalog(), item))
			}
		}
	}
	return draft, nil
}

// View is Feature.View with the draft applied. Until all that this takes has been read, it shows the present and says so.
func (w *WhatIf) View(ctx context.Context, request ViewRequest) (*ViewResult, error) {
	return w.evaluation(request).view(ctx)
}

// Show is Feature.Show with the draft applied.
func (w *WhatIf) Show(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	return w.evaluation(request).show(ctx, refresh)
}

// Selectable is Feature.Selectable with the draft applied.
func (w *WhatIf) Selectable(ctx context.Context, request ViewRequest, widget string) ([]view.Mark, error) {
	return w.evaluation(request).selectable(ctx, widget)
}

// Choices is Feature.Choices for rows that the draft may have brought into view.
func (w *WhatIf) Choices(ctx context.Context, request ViewRequest, intent view.Intent, param string) ([]blueprint.Choice, error) {
	return w.evaluation(request).choices(ctx, intent, param)
}

// changeOf gives a reviewed change with the id of each record that its proposer gave by name.
func changeOf(catalog *blueprint.Catalog, item review.Item) blueprint.Change {
	change := item.Change
	action, known := catalog.Action(change.Action)
	if !known {
		return change
	}
	change.Values = maps.Clone(change.Values)
	for _, param := range action.Params {
		_, named := change.Values[param.Name].(string)
		for _, edit := range item.Edits {
			if named && param.Type.Kind == blueprint.KindRef && edit.After.Kind == review.KindRef && edit.Field == cmp.Or(param.Edits, param.Name) {
				change.Values[param.Name] = edit.After.Raw
			}
		}
	}
	return change
}
