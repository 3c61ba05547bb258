package service

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
	"graft/engine/view"
)

const (
	// silenceLimit is how long a silent app may hold back a view that the cache could already give,
	// and refreshLimit how long an app may that keeps answering.
	silenceLimit = 15 * time.Second
	refreshLimit = time.Minute
	// progressEvery is how often a refresh reports how far it is.
	progressEvery = 500 * time.Millisecond
)

// Refresh is how a caller wants to wait for data.
type Refresh struct {
	// Within bounds the wait for data that is not cached yet. Zero waits until it is whole.
	Within time.Duration
	// Progress, if set, hears how far the reading is.
	Progress func(view.Progress)

	deadline time.Time
	// everything reads all the data again, however recent.
	everything bool
	// justRead says that a workspace which reads anew has done so already.
	justRead bool
}

// started starts the clock unless it runs already, so that all the views of one call share its time.
func (r Refresh) started() Refresh {
	if r.Within > 0 && r.deadline.IsZero() {
		r.deadline = time.Now().Add(r.Within)
	}
	return r
}

// errSlow stands for a refresh that ran out of time.
var errSlow error = slowError{}

// slowError is a deadline to the connector, which so tells it from a caller who has left.
type slowError struct{}

func (slowError) Error() string { return "the app did not answer in time" }

func (slowError) Unwrap() error { return context.DeadlineExceeded }

// Show refreshes what a request uses, then views it. Where the app fails or is slow, cached data is
// given with its age and the Trouble; with nothing cached, the failure is the error.
func (f *Feature) Show(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	return f.evaluation(request).show(ctx, refresh)
}

func (e evaluation) show(ctx context.Context, refresh Refresh) (_ *ViewResult, err error) {
	refresh = refresh.started()
	if e.request.Strict {
		e.request.Page, err = e.wholePage(ctx, refresh)
		if err != nil {
			return nil, err
		}
	}
	// Names in the viewer's choices can be judged only against fresh data.
	lenient := e
	lenient.request.Strict, lenient.request.Warn = false, false
	if !e.readsDetails() {
		lenient.request.Limit = 0 // a page of the rows needs the same data as all of them
	}
	need, whole, err := lenient.checkCache(ctx)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	syncErr := lenient.syncUntilWhole(ctx, need, whole, refresh)
	waited := time.Since(started)

	result, err := e.view(ctx)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), syncErr, err)
	}
	result.Timings.SyncMS = milliseconds(waited)
	switch {
	case syncErr == nil:
	case result.Whole() && errors.Is(syncErr, errSlow):
		result.Trouble, result.Stale = cmp.Or(result.Trouble, e.slowness(ctx)), true
	case result.Whole():
		result.Trouble, result.Stale = e.service.Explain(syncErr).Error(), true
	case !errors.Is(syncErr, errSlow) || result.AsOf == nil && result.Progress == nil:
		return nil, syncErr
	}
	return result, nil
}

// checkCache gives what the request needs, with the details that it touches in the cached data,
// and says whether that data can answer all of it. It evaluates only where nothing else can tell.
func (e evaluation) checkCache(ctx context.Context) (need connectors.Need, whole bool, err error) {
	need = e.need()
	if e.app.Unavailable == nil && !e.readsDetails() {
		reading, err := e.cacheStatus(ctx, need)
		if err == nil && len(reading.Snapshot.Loading) == 0 {
			return need, true, nil
		}
	}
	result, err := e.view(ctx)
	if err != nil {
		return need, false, err
	}
	need.Demand = result.output.Demand
	return need, result.Whole(), nil
}

// slowness says why a refresh ran out of time.
func (e evaluation) slowness(ctx context.Context) string {
	if e.silence(ctx) < silenceLimit/3 {
		return "there was not time to read everything again; the next refresh goes on with the oldest part"
	}
	return errSlow.Error()
}

// syncUntilWhole gives up early only while the cache can answer the whole request.
func (e evaluation) syncUntilWhole(ctx context.Context, need connectors.Need, whole bool, refresh Refresh) error {
	if !refresh.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, refresh.deadline, errSlow)
		defer cancel()
	}
	if e.service.config.Anew && !refresh.justRead || refresh.everything {
		return e.syncWithDetails(ctx, need, connectors.Anew, refresh)
	}
	if whole {
		limited, cancel := context.WithTimeoutCause(ctx, refreshLimit, errSlow)
		defer cancel()
		limited, giveUp := e.whileAnswering(limited)
		defer giveUp()
		err := e.syncWithDetails(limited, need, connectors.Recent, refresh)
		if !errors.Is(err, errSlow) {
			return err
		}
		need, whole, err = e.checkCache(ctx)
		if err != nil || whole {
			return errSlow
		}
	}
	return e.syncWithDetails(ctx, need, connectors.Recent, refresh)
}

// whileAnswering ends with errSlow once the app has been silent for silenceLimit.
func (e evaluation) whileAnswering(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, giveUp := context.WithCancelCause(ctx)
	go func() {
		defer giveUp(errSlow)
		wait := silenceLimit
		for wait > 0 {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
				wait = min(silenceLimit-e.silence(ctx), silenceLimit)
			}
		}
	}()
	return ctx, func() { giveUp(context.Canceled) }
}

// silence is how long ago the app last answered.
func (e evaluation) silence(ctx context.Context) time.Duration {
	reading, err := e.cacheStatus(ctx, connectors.Need{})
	if err != nil {
		return silenceLimit
	}
	return time.Since(reading.Answered)
}

// syncWithDetails reads what is needed, then the details that the new data leads to, until there are no more.
func (e evaluation) syncWithDetails(ctx context.Context, need connectors.Need, freshness connectors.Freshness, refresh Refresh) error {
	err := e.sync(ctx, need, freshness, refresh.Progress)
	if err == nil && e.readsDetails() {
		evaluate := func(ctx context.Context, input engine.Input, _ string) (table.Demand, error) {
			out, err := evaluateView(ctx, e.plan, input)
			return out.Demand, err
		}
		_, err = e.repeat(ctx, evaluate, func(next connectors.Need, _ bool) (bool, error) {
			if sameDemand(need.Demand, next.Demand) {
				return true, nil
			}
			need = next
			return true, e.sync(ctx, need, connectors.Recent, refresh.Progress)
		})
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (e evaluation) sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness, report func(view.Progress)) error {
	if report == nil {
		return e.app.Sync(ctx, need, freshness)
	}
	done := make(chan error, 1)
	go func() { done <- e.app.Sync(ctx, need, freshness) }()
	ticks := time.Tick(progressEvery)
	for {
		select {
		case err := <-done:
			return err
		case <-ticks:
			reading, err := e.cacheStatus(ctx, need)
			if err == nil && reading.Progress != nil {
				report(*reading.Progress)
			}
		}
	}
}

// OpenView is a feature that is open on someone's screen.
type OpenView struct {
	Feature     *Feature
	ViewRequest ViewRequest
	// WhatIf, if set, is shown in the feature's place.
	WhatIf *WhatIf
}

// Poll reads a bounded amount of what is due for the open views. A failure shows in their Trouble.
func Poll(ctx context.Context, open ...OpenView) {
	var polls sync.WaitGroup
	for _, shown := range open {
		start := shown.Feature.cachedEvaluation
		if shown.WhatIf != nil {
			start = shown.WhatIf.evaluation
		}
		polls.Go(func() { _ = start(shown.ViewRequest).poll(ctx) })
	}
	polls.Wait()
}

func (e evaluation) poll(ctx context.Context) error {
	if e.app.Unavailable != nil {
		return e.app.Unavailable
	}
	need := e.need()
	if e.readsDetails() {
		result, err := e.view(ctx)
		if err != nil {
			return err
		}
		need.Demand = result.output.Demand
	}
	return e.app.Sync(ctx, need, connectors.Poll)
}
