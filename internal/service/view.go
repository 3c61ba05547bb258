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

// ViewResult is the answer to a look.
type ViewResult struct {
	view.View
	// BlueprintWarnings are what is probably a mistake in the blueprint, if the look asked to be warned.
	BlueprintWarnings blueprint.Problems `json:"-"`
	// Errors are the widgets that fail, likewise.
	Errors  blueprint.Problems `json:"-"`
	Timings Timings            `json:"timings"`

	need connectors.Need
}

// Timings is where a look's time went. It is not part of the view.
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
func (f *Feature) View(ctx context.Context, look ViewRequest) (*ViewResult, error) {
	input, err := f.input(ctx, look)
	if err != nil {
		return nil, err
	}
	sight := &ViewResult{need: f.need(look)}
	for round, version := 0, ""; ; round++ {
		reading, err := f.app.Read(ctx, sight.need)
		if err != nil {
			return nil, err
		}
		asked := sight.need.Demand
		if round == 0 || reading.Version != version {
			input.Snapshot = reading.Snapshot
			if err := sight.evaluate(ctx, f.Plan, input); err != nil {
				return nil, err
			}
		}
		if version = reading.Version; sameDemand(asked, sight.need.Demand) || round == maxDemandRounds {
			sight.date(reading)
			return sight, nil
		}
	}
}

func (f *Feature) input(ctx context.Context, look ViewRequest) (engine.Input, error) {
	if f.app.Unavailable != nil {
		return engine.Input{}, f.app.Unavailable
	}
	entered, err := f.service.entries.Of(ctx, f.ID)
	return engine.Input{
		Now: f.service.viewTime(), Place: look.Place, Page: look.Page, Viewer: look.Viewer, Cards: look.Cards, Hidden: look.Hidden,
		Only: look.Only, Limit: look.Limit, Strict: look.Strict, Warn: look.Warn, Entries: entered,
	}, err
}

func (s *ViewResult) evaluate(ctx context.Context, plan *engine.Plan, input engine.Input) error {
	started := time.Now()
	output, err := inTurn(ctx, input, plan.Evaluate)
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
