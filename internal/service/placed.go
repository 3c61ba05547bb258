package service

import (
	"context"
	"slices"

	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
)

func (f *Feature) appearsIn(ctx context.Context, request ViewRequest) (holds bool) {
	if !slices.Contains(f.Plan.Places(), request.Place) {
		return false
	}
	if f.Spec.When == "" {
		return true
	}
	if f.app.Unavailable != nil {
		return false
	}
	// Until it is placed nobody polls it, so nothing else would fetch what its condition reads.
	e := f.evaluation(request)
	reading, err := e.cacheStatus(ctx, e.need())
	if err == nil && (reading.Progress != nil || unchecked(reading)) {
		_ = f.app.Sync(ctx, e.need(), connectors.Poll) // what is cached then decides
	}
	err = e.answer(ctx, connectors.Poll, func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		holds, err = withPermit(ctx, input, f.Plan.Applies)
		return nil, err
	})
	return holds && err == nil
}
