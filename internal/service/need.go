package service

import (
	"context"
	"errors"
	"reflect"

	"graft/connectors"
	"graft/engine"
	"graft/engine/table"
)

// need is the data that a request depends on, but for the details that only an evaluation can name.
func (f *Feature) need(request ViewRequest) connectors.Need {
	return connectors.Need{Fields: f.Plan.Fields(), Page: request.Page, PageOnly: f.Plan.PageOnly()}
}

// needNow is need with the details that the request touches in the kept data.
func (f *Feature) needNow(ctx context.Context, request ViewRequest) (connectors.Need, error) {
	if !f.readsDetails() {
		return f.need(request), nil
	}
	result, err := f.View(ctx, request)
	if err != nil {
		return connectors.Need{}, err
	}
	return result.need, nil
}

// kept is needNow, and says whether the kept data can answer the whole request. It evaluates only where nothing else can tell.
func (f *Feature) kept(ctx context.Context, request ViewRequest) (need connectors.Need, whole bool, err error) {
	if need = f.need(request); f.app.Unavailable == nil && !f.readsDetails() {
		if reading, err := f.cacheStatus(ctx, need); err == nil && len(reading.Snapshot.Loading) == 0 {
			return need, true, nil
		}
	}
	result, err := f.View(ctx, request)
	if err != nil {
		return need, false, err
	}
	return result.need, result.Whole(), nil
}

// cacheStatus tells how old and how whole the kept data is, without laying it out.
func (f *Feature) cacheStatus(ctx context.Context, need connectors.Need) (*connectors.Reading, error) {
	need.StatusOnly = true
	return f.app.Read(ctx, need)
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

// ask puts a question to the plan on kept data. It can touch details that no view has shown, such as those
// of the rows on later pages. They are fetched, for as long as silenceLimit lasts, and the question is put again.
func (f *Feature) ask(ctx context.Context, request ViewRequest, freshness connectors.Freshness, question func(engine.Input) error) error {
	input, err := f.input(ctx, request)
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	for need := f.need(request); ; {
		reading, err := f.app.Read(ctx, need)
		if err != nil {
			return err
		}
		input.Snapshot = reading.Snapshot
		err = question(input)
		unread, ok := errors.AsType[*engine.UnreadError](err)
		if !ok || limited.Err() != nil || sameDemand(need.Demand, unread.Demand) {
			return err
		}
		need.Demand = unread.Demand
		if err := f.app.Sync(limited, need, freshness); err != nil && limited.Err() == nil {
			return err
		}
	}
}

func sameDemand(a, b table.Demand) bool { return len(a)+len(b) == 0 || reflect.DeepEqual(a, b) }
