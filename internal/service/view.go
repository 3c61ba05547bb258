package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/view"
)

// ViewRequest is who looks at a feature, where, and at how much of it. Its fields are engine.Input's.
type ViewRequest struct {
	Place  string
	Page   view.Page
	Viewer view.Viewer
	Cards  []int64
	Hidden []int64
	Only   string
	Limit  int
	Strict bool
	Warn   bool
}

// AllRows is the Limit that leaves nothing out.
const AllRows = -1

// ViewResult is the answer to a request.
type ViewResult struct {
	view.View
	// BlueprintWarnings are what is probably a mistake in the blueprint, if the request asked to be warned.
	BlueprintWarnings blueprint.Problems `json:"-"`
	// Errors are the widgets that fail, likewise.
	Errors  blueprint.Problems `json:"-"`
	Timings Timings            `json:"timings"`

	need connectors.Need
}

// Timings is where a request's time went. It is not part of the view.
type Timings struct {
	SyncMS     float64 `json:"sync_ms"`
	EvaluateMS float64 `json:"evaluate_ms"`
}

// Whole says that no widget is waiting for data.
func (s *ViewResult) Whole() bool {
	return !slices.ContainsFunc(s.Widgets, func(w view.Widget) bool { return w.State == view.Loading })
}

// View answers at once from the cache, without calling the app.
// It reads again for as long as evaluating reveals details that the reading lacked.
func (f *Feature) View(ctx context.Context, request ViewRequest) (*ViewResult, error) {
	input, err := f.input(ctx, request)
	if err != nil {
		return nil, err
	}
	result := &ViewResult{need: f.need(request)}
	for round, version := 0, ""; ; round++ {
		reading, err := f.app.Read(ctx, result.need)
		if err != nil {
			return nil, err
		}
		asked := result.need.Demand
		if round == 0 || reading.Version != version {
			input.Snapshot = reading.Snapshot
			if err := result.evaluate(ctx, f.Plan, input); err != nil {
				return nil, err
			}
		}
		if version = reading.Version; sameDemand(asked, result.need.Demand) || round == maxDemandRounds {
			result.date(reading)
			return result, nil
		}
	}
}

func (f *Feature) input(ctx context.Context, request ViewRequest) (engine.Input, error) {
	if f.app.Unavailable != nil {
		return engine.Input{}, f.app.Unavailable
	}
	entered, err := f.service.entries.Of(ctx, f.ID)
	return engine.Input{
		Now: f.service.viewTime(), Place: request.Place, Page: request.Page, Viewer: request.Viewer, Cards: request.Cards, Hidden: request.Hidden,
		Only: request.Only, Limit: request.Limit, Strict: request.Strict, Warn: request.Warn, Entries: entered,
	}, err
}

func (s *ViewResult) evaluate(ctx context.Context, plan *engine.Plan, input engine.Input) error {
	started := time.Now()
	output, err := withPermit(ctx, input, plan.Evaluate)
	s.View, s.BlueprintWarnings, s.Errors, s.need.Demand = output.View, output.Warnings, output.Errors, output.Demand
	s.Timings.EvaluateMS = milliseconds(time.Since(started))
	return err
}

func (s *ViewResult) date(reading *connectors.Reading) {
	zone := cmp.Or(reading.Snapshot.Zone, time.UTC)
	s.AsOf, s.Trouble, s.Progress = instant(reading.AsOf, zone), reading.Trouble, reading.Progress
	s.Stale = s.AsOf != nil && unchecked(reading)
}

// unchecked says that the app has not been asked for changes as lately as it is for an open view.
func unchecked(reading *connectors.Reading) bool {
	return time.Since(cmp.Or(reading.Checked, reading.AsOf)) > staleAfter
}

func instant(t time.Time, zone *time.Location) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.Truncate(time.Second).In(zone))
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
