package service

import (
	"cmp"
	"context"
	"errors"
	"time"

	"graft/connectors"
	"graft/engine/view"
)

// Refresh is how a caller wants to wait for data.
type Refresh struct {
	// Within bounds the wait for data that is not kept yet. Zero waits until it is whole.
	Within time.Duration
	// Progress, if set, hears how far the reading is.
	Progress func(view.Progress)

	deadline   time.Time
	everything bool
}

// begun starts the clock unless it runs already, so that all the views of one call share its time.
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

// Show refreshes what a request uses, then views it. Where the app fails or is slow, kept data is
// given with its age and the Trouble; with nothing kept, the failure is the error.
func (f *Feature) Show(ctx context.Context, request ViewRequest, refresh Refresh) (_ *ViewResult, err error) {
	if refresh = refresh.started(); request.Strict {
		if request.Page, err = f.wholePage(ctx, request.Page, refresh); err != nil {
			return nil, err
		}
	}
	// Names in the viewer's choices can be judged only against fresh data.
	lenient := request
	lenient.Strict, lenient.Warn = false, false
	if !f.readsDetails() {
		lenient.Limit = 0 // a page of the rows needs the same data as all of them
	}
	need, whole, err := f.kept(ctx, lenient)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	syncErr := f.syncUntilWhole(ctx, lenient, need, whole, refresh)
	waited := time.Since(started)

	result, err := f.View(ctx, request)
	if err != nil {
		return nil, cmp.Or(ctx.Err(), syncErr, err)
	}
	result.Timings.SyncMS = milliseconds(waited)
	switch {
	case syncErr == nil:
	case result.Whole() && errors.Is(syncErr, errSlow):
		result.Trouble, result.Stale = cmp.Or(result.Trouble, f.slowness(ctx)), true
	case result.Whole():
		result.Trouble, result.Stale = f.service.Explain(syncErr).Error(), true
	case !errors.Is(syncErr, errSlow) || result.AsOf == nil && result.Progress == nil:
		return nil, syncErr
	}
	return result, nil
}

// slowness says why a refresh ran out of time.
func (f *Feature) slowness(ctx context.Context) string {
	if f.silence(ctx) < silenceLimit/3 {
		return "there was not time to read everything again; the next refresh goes on with the oldest part"
	}
	return errSlow.Error()
}

// syncUntilWhole gives up early only while the cache can answer the whole request.
func (f *Feature) syncUntilWhole(ctx context.Context, request ViewRequest, need connectors.Need, whole bool, refresh Refresh) error {
	if !refresh.deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadlineCause(ctx, refresh.deadline, errSlow)
		defer cancel()
	}
	if f.service.config.Anew || refresh.everything {
		return f.syncDemands(ctx, request, need, connectors.Anew, refresh)
	}
	if whole {
		limited, cancel := f.whileAnswering(ctx)
		defer cancel()
		err := f.syncDemands(limited, request, need, connectors.Recent, refresh)
		if !errors.Is(err, errSlow) {
			return err
		}
		if need, whole, err = f.kept(ctx, request); err != nil || whole {
			return errSlow
		}
	}
	return f.syncDemands(ctx, request, need, connectors.Recent, refresh)
}

// whileAnswering ends with errSlow once the app has been silent for as long as silenceLimit lasts, or at refreshLimit.
func (f *Feature) whileAnswering(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithTimeoutCause(ctx, refreshLimit, errSlow)
	ctx, giveUp := context.WithCancelCause(ctx)
	go func() {
		defer giveUp(errSlow)
		for wait := silenceLimit; wait > 0; wait = min(silenceLimit-f.silence(ctx), silenceLimit) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
		}
	}()
	return ctx, cancel
}

// silence is how long ago the app last answered.
func (f *Feature) silence(ctx context.Context) time.Duration {
	reading, err := f.cacheStatus(ctx, connectors.Need{})
	if err != nil {
		return silenceLimit
	}
	return time.Since(reading.Answered)
}

// syncDemands reads what a request needs, then the details that the new data leads it to, until there are no more.
func (f *Feature) syncDemands(ctx context.Context, request ViewRequest, need connectors.Need, freshness connectors.Freshness, refresh Refresh) error {
	for ; ; freshness = connectors.Recent {
		if err := f.sync(ctx, need, freshness, refresh.Progress); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		next, err := f.needNow(ctx, request)
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if sameDemand(need.Demand, next.Demand) {
			return nil
		}
		need = next
	}
}

func (f *Feature) sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness, report func(view.Progress)) error {
	if report == nil {
		return f.app.Sync(ctx, need, freshness)
	}
	done := make(chan error, 1)
	go func() { done <- f.app.Sync(ctx, need, freshness) }()
	for ticks := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			return err
		case <-ticks:
			if reading, err := f.cacheStatus(ctx, need); err == nil && reading.Progress != nil {
				report(*reading.Progress)
			}
		}
	}
}
