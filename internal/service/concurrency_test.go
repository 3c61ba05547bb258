package service

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/engine"
)

// holdLargePermit starts an evaluation that lasts until it is ended.
func holdLargePermit(t *testing.T) (end func()) {
	started, ended := make(chan struct{}), make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		_, _ = withPermit(t.Context(), engine.Input{}, func(context.Context, engine.Input) (bool, error) {
			close(started)
			<-ended
			return true, nil
		})
	})
	<-started
	return func() { close(ended); running.Wait() }
}

func TestASmallEvaluationDoesNotWaitForACostlyOne(t *testing.T) {
	defer holdLargePermit(t)()
	got, err := withPermit(t.Context(), engine.Input{}, func(context.Context, engine.Input) (string, error) { return "view", nil })
	if got != "view" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestCostlyEvaluationsRunOneAtATimeAndInFull(t *testing.T) {
	const tabs = 8
	end := holdLargePermit(t)
	var costly atomic.Int32
	var running sync.WaitGroup
	cutShort := make(chan struct{}, tabs)
	for range tabs {
		running.Go(func() {
			got, err := withPermit(t.Context(), engine.Input{}, func(ctx context.Context, input engine.Input) (string, error) {
				if input.Outgrown != nil {
					input.Outgrown()
				}
				if ctx.Err() != nil {
					cutShort <- struct{}{}
					return "part", nil
				}
				defer costly.Add(-1)
				if costly.Add(1) > 1 {
					return "crowded", nil
				}
				time.Sleep(time.Millisecond)
				return "whole", nil
			})
			if got != "whole" || err != nil {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
	for range tabs {
		<-cutShort
	}
	end()
	running.Wait()
}

func TestAClosedTabStopsWaitingForAPermit(t *testing.T) {
	defer holdLargePermit(t)()
	ctx, closeTab := context.WithCancel(t.Context())
	_, err := withPermit(ctx, engine.Input{}, func(_ context.Context, input engine.Input) (bool, error) {
		input.Outgrown()
		closeTab()
		return true, nil
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
