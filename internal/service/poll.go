package service

import (
	"context"
	"sync"

	"graft/connectors"
)

// OpenView is a feature that is open on someone's screen.
type OpenView struct {
	Feature     *Feature
	ViewRequest ViewRequest
}

// Poll reads a bounded amount of what is due for the open views. A failure shows in their Trouble.
func Poll(ctx context.Context, open ...OpenView) {
	var polls sync.WaitGroup
	for _, shown := range open {
		polls.Go(func() { _ = shown.Feature.poll(ctx, shown.ViewRequest) })
	}
	polls.Wait()
}

func (f *Feature) poll(ctx context.Context, request ViewRequest) error {
	if f.app.Unavailable != nil {
		return f.app.Unavailable
	}
	e := f.evaluation(request)
	need := e.need()
	if e.readsDetails() {
		result, err := f.View(ctx, request)
		if err != nil {
			return err
		}
		need.Demand = result.output.Demand
	}
	return f.app.Sync(ctx, need, connectors.Poll)
}
