package service

import (
	"cmp"
	"context"
	"errors"
	"sync"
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
}

// errSlow stands for a refresh that ran out of time.
var errSlow = errors.New("the app did not answer in time")

// Show refreshes what a look uses, then views it. Where the app fails or is slow, kept data is
// given with its age and the Trouble; with nothing kept, the failure is the error.
func (f *Feature) Show(ctx context.Context, look Look, refresh Refresh) (*Sight, error) {
	// Names in the viewer's choices can be judged only against fresh data.
	lenient := look
	lenient.Strict, lenient.Warn, lenient.Limit = false, false, 0
	sight, err := f.evaluate(ctx, lenient)
	if err != nil {
		return nil, err
	}
	started := time.Now()
	syncErr := f.syncUntilWhole(ctx, lenient, sight, refresh)
	waited := time.Since(started)

	if sight, err = f.evaluate(ctx, look); err != nil {
		return nil, cmp.Or(ctx.Err(), syncErr, err)
	}
	sight.Timings.SyncMS = milliseconds(waited)
	switch {
	case syncErr == nil:
	case sight.Whole():
		sight.Trouble, sight.Stale = syncErr.Error(), true
	case !errors.Is(syncErr, errSlow) || sight.AsOf == nil && sight.Progress == nil:
		return nil, syncErr
	}
	return sight, nil
}

func (f *Feature) syncUntilWhole(ctx context.Context, look Look, sight *Sight, refresh Refresh) error {
	freshness, limit := connectors.Recent, refresh.Within
	if f.service.config.Anew {
		freshness = connectors.Anew
	} else if sight.Whole() {
		limit = min(patience, cmp.Or(limit, patience))
	}
	if limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, errSlow)
		defer cancel()
	}
	for ; ; freshness = connectors.Recent {
		need := sight.need
		err := f.sync(ctx, need, freshness, refresh.Progress)
		if err == nil && f.readsDetails() {
			sight, err = f.evaluate(ctx, look)
		}
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		if sameDemand(need.Demand, sight.need.Demand) {
			return nil
		}
	}
}

func (f *Feature) sync(ctx context.Context, need connectors.Need, freshness connectors.Freshness, report func(view.Progress)) error {
	done := make(chan error, 1)
	go func() { done <- f.app.Sync(ctx, need, freshness) }()
	for ticks := time.Tick(progressEvery); ; {
		select {
		case err := <-done:
			return err
		case <-ticks:
			if report == nil {
				continue
			}
			if reading, err := f.app.Read(ctx, need); err == nil && reading.Progress != nil {
				report(*reading.Progress)
			}
		}
	}
}

// readsDetails says whether what must be fetched depends on the rows that a view touches.
func (f *Feature) readsDetails() bool {
	for _, name := range f.Plan.Fields() {
		entity, ok := f.Catalog().Stored(name.Entity)
		if !ok {
			continue
		}
		if field, ok := entity.Field(name.Field); entity.Owned != nil || ok && field.OnDemand {
			return true
		}
	}
	return false
}

// Watched is a feature that is open on someone's screen.
type Watched struct {
	Feature *Feature
	Look    Look
}

// Watch spends one bounded beat on keeping open views fresh. A failure shows in their Trouble.
func Watch(ctx context.Context, open ...Watched) {
	var beats sync.WaitGroup
	for _, watched := range open {
		beats.Go(func() { _ = watched.Feature.watch(ctx, watched.Look) })
	}
	beats.Wait()
}

func (f *Feature) watch(ctx context.Context, look Look) error {
	if f.app.Unavailable != nil {
		return f.app.Unavailable
	}
	need := f.need(look)
	if f.readsDetails() {
		sight, err := f.evaluate(ctx, look)
		if err != nil {
			return err
		}
		need = sight.need
	}
	return f.app.Sync(ctx, need, connectors.Watch)
}
