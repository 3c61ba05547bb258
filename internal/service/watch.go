package service

import (
	"context"
	"sync"

	"graft/connectors"
)

// Watched is a feature that is open on someone's screen.
type Watched struct {
	Feature     *Feature
	ViewRequest ViewRequest
}

// Watch spends one bounded beat on keeping open views fresh. A failure shows in their Trouble.
func Watch(ctx context.Context, open ...Watched) {
	var beats sync.WaitGroup
	for _, watched := range open {
		beats.Go(func() { _ = watched.Feature.watch(ctx, watched.ViewRequest) })
	}
	beats.Wait()
}

func (f *Feature) watch(ctx context.Context, look ViewRequest) error {
	if f.app.Unavailable != nil {
		return f.app.Unavailable
	}
	need, err := f.needNow(ctx, look)
	if err != nil {
		return err
	}
	return f.app.Sync(ctx, need, connectors.Watch)
}
