package service

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
)

// evaluation is a request to a plan, with the app whose data answers it.
type evaluation struct {
	service *workspace
	app     wiredApp
	plan    *engine.Plan
	// feature is nil for a query.
	feature *Feature
	// card is that feature, if it can be answered.
	card    *Feature
	request ViewRequest
	// inApp says that the answer goes to an app's page.
	inApp bool
	// pagesOnly leaves out what was entered for the own board.
	pagesOnly bool
	// cacheName, if set, stands for the plan in the cache of views.
	cacheName string
	// draft is nil unless the request is about the data after some changes. It is then the app's source too.
	draft *draftSource
}

func (f *Feature) evaluation(request ViewRequest) evaluation {
	e := evaluation{service: f.service, app: f.app, plan: f.Plan, feature: f, request: request, inApp: f.inApp, pagesOnly: f.inApp}
	if f.ID != "" && f.Plan.IsCard() {
		e.card = f
	}
	return e
}

// cachedEvaluation is evaluation for a view that is polled.
func (f *Feature) cachedEvaluation(request ViewRequest) evaluation {
	e := f.evaluation(request)
	if f.ID != "" {
		e.cacheName = fmt.Sprintln(f.ID, f.Revision, f.Language, f.inApp)
	}
	return e
}

// evaluator runs a plan once, on the snapshot of that version, and keeps the answer for its caller.
// It gives the details (the fields that are read on demand) that it touched, or an engine.UnreadError that names them.
type evaluator func(ctx context.Context, input engine.Input, version string) (table.Demand, error)

// fetcher gets what an evaluation turned out to need, and says whether to go on. unread says that it could give no answer.
type fetcher func(need connectors.Need, unread bool) (again bool, err error)

// repeat evaluates on the cached data, fetches the details that this touched, and evaluates again,
// until no other details are touched or fetch has had enough. It gives the last reading and the last evaluation's error.
func (e evaluation) repeat(ctx context.Context, evaluate evaluator, fetch fetcher) (*connectors.Reading, error) {
	input, err := e.input(ctx)
	if err != nil {
		return nil, err
	}
	need := e.need()
	var last *connectors.Reading
	var outcome error
	for {
		reading, err := e.app.Read(ctx, need)
		if err != nil {
			return nil, err
		}
		if last != nil && last.Version == reading.Version {
			return reading, outcome
		}
		last, input.Snapshot = reading, reading.Snapshot
		if e.draft != nil {
			input.WhatIf = e.draft.last()
		}

		var demand table.Demand
		demand, outcome = evaluate(ctx, input, reading.Version)
		lacking, unread := errors.AsType[*engine.UnreadError](outcome)
		if unread {
			demand = lacking.Demand
		}
		if outcome != nil && !unread || sameDemand(need.Demand, demand) {
			return reading, outcome
		}
		need.Demand = demand
		again, err := fetch(need, unread)
		if err != nil {
			return nil, err
		}
		if !again {
			return reading, outcome
		}
	}
}

// answer evaluates on the cached data, which may lack details that no view has shown, such as those
// of the rows on later pages. It fetches them, for at most silenceLimit.
func (e evaluation) answer(ctx context.Context, freshness connectors.Freshness, evaluate evaluator) error {
	limited, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	if err := e.syncIfLoading(limited, freshness); err != nil && limited.Err() == nil {
		return err
	}
	_, err := e.repeat(ctx, evaluate, func(need connectors.Need, unread bool) (bool, error) {
		if !unread || limited.Err() != nil {
			return false, nil //nolint:nilerr // out of time, the answer says what is unread
		}
		err := e.app.Sync(limited, need, freshness)
		if limited.Err() != nil {
			return true, nil //nolint:nilerr // what has come by now may be enough
		}
		return true, err
	})
	return err
}

// syncIfLoading is for a cache that lacks more than details. An app may hold it all back until it has checked the person's access.
func (e evaluation) syncIfLoading(ctx context.Context, freshness connectors.Freshness) error {
	if e.app.Unavailable != nil {
		return e.app.Unavailable
	}
	reading, err := e.cacheStatus(ctx, e.need())
	if err != nil || len(reading.Snapshot.Loading) == 0 {
		return err
	}
	return e.app.Sync(ctx, e.need(), freshness)
}

func (e evaluation) input(ctx context.Context) (engine.Input, error) {
	if e.app.Unavailable != nil {
		return engine.Input{}, e.app.Unavailable
	}
	reviews, err := e.pendingRows(ctx)
	if err != nil {
		return engine.Input{}, err
	}
	r := e.request
	input := engine.Input{
		Now: e.service.viewTime(), Place: r.Place, Page: r.Page, Viewer: r.Viewer, Cards: r.Cards, Hidden: r.Hidden,
		Only: r.Only, Limit: r.Limit, Offset: r.Offset, Strict: r.Strict, Warn: r.Warn, Reviews: reviews,
		Unsaved: r.Unsaved, Locked: r.Locked, Asker: e.service.config.Member,
	}
	if e.feature != nil {
		if err := e.feature.addEntered(ctx, &input, e.pagesOnly); err != nil {
			return input, err
		}
	}
	err = e.lockIfAnswered(ctx, &input)
	return input, err
}

// need is the data that the request depends on, but for the details, which only evaluating can name.
func (e evaluation) need() connectors.Need {
	return connectors.Need{Fields: e.plan.Fields(), Page: e.request.Page, PageOnly: e.plan.PageOnly(), ForOthers: e.request.ForOthers}
}

// cacheStatus tells how old and how whole the cached data is, without building its tables.
func (e evaluation) cacheStatus(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	need.StatusOnly = true
	return e.app.Read(ctx, need)
}

// readsDetails says whether what must be fetched depends on the rows that a view touches.
func (e evaluation) readsDetails() bool {
	for _, name := range e.plan.Fields() {
		entity, ok := e.app.Catalog().Stored(name.Entity)
		if !ok {
			continue
		}
		field, ok := entity.Field(name.Field)
		if entity.Owned != nil || ok && field.OnDemand {
			return true
		}
	}
	return false
}

func sameDemand(a, b table.Demand) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }

func countDetails(demand table.Demand) (count int) {
	for _, ids := range demand {
		count += ids.Len()
	}
	return count
}
