package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/engine"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/review"
)

// maxRereadDetails is the most details that a query may use and still be read everything for a proposal.
// Past that, only the rows that it picks are.
const maxRereadDetails = 500

// Selected is the changes that some intents ask for, of rows that have just been read again.
// Changes that name their records outright need nothing but Changes.
type Selected struct {
	widget.Resolved
	// Caveats say why rows that belong among them may be missing.
	Caveats   []review.Message
	selection *review.Selection
}

func (s Selected) proposal(by review.Proposer, reason string) review.Proposal {
	return review.Proposal{By: by, Reason: reason, Changes: s.Changes, Selection: s.selection, Caveats: s.Caveats}
}

// selectionSource is all that it takes to pick a proposal's rows again.
type selectionSource struct {
	Feature     string               `json:"feature,omitempty"`
	Spec        *blueprint.Blueprint `json:"spec"`
	ViewRequest ViewRequest          `json:"look"`
	Intents     []view.Intent        `json:"intents"`
}

// Select turns intents into changes, after reading again whatever picked each of their rows.
func (f *Feature) Select(ctx context.Context, request ViewRequest, intents ...view.Intent) (Selected, error) {
	made := time.Now()
	kept, err := f.changes(ctx, request, intents, f.Plan.Changes)
	if err := cmp.Or(err, kept.Err()); err != nil {
		return Selected{}, err
	}
	fresh, err := f.reread(ctx, request, intents, f.Plan.Changes, kept)
	if err := cmp.Or(err, fresh.Err()); err != nil {
		return Selected{}, err
	}
	source, err := json.Marshal(selectionSource{Feature: f.ID, Spec: f.Spec, ViewRequest: request, Intents: intents})
	selected := Selected{Resolved: fresh, selection: &review.Selection{Source: source, Made: made, EachWrite: len(fresh.Demand) > 0}}
	if err == nil && f.takesEveryRow(ctx, request, intents) {
		selected.Caveats, err = f.missingRows(ctx, request, fresh)
	}
	return selected, err
}

// ShowForProposal is Show for a query whose every row is to be changed. Where that is affordable, it reads everything anew.
func (f *Feature) ShowForProposal(ctx context.Context, request ViewRequest, refresh Refresh) (*ViewResult, error) {
	need, _, err := f.kept(ctx, request)
	details := 0
	for _, ids := range need.Demand {
		details += ids.Len()
	}
	refresh.everything = err == nil && details <= maxRereadDetails
	return f.Show(ctx, request, refresh)
}

// reread reads the records of some changes again, and resolves the intents on what it finds.
func (f *Feature) reread(ctx context.Context, request ViewRequest, intents []view.Intent, resolve resolver, kept widget.Resolved) (fresh widget.Resolved, err error) {
	need := f.need(request)
	need.Reread = map[string][]blueprint.ID{}
	add := func(name string, record blueprint.ID) {
		if action, known := f.Catalog().Action(name); known {
			need.Reread[action.Entity] = append(need.Reread[action.Entity], record)
		}
	}
	for _, change := range kept.Changes {
		add(change.Action, change.Record)
	}
	fresh = kept
	for range maxDemandRounds {
		need.Demand = fresh.Demand
		if err := f.app.Sync(ctx, need, connectors.Reread); err != nil {
			return fresh, err
		}
		if fresh, err = f.changes(ctx, request, intents, resolve); err != nil || sameDemand(need.Demand, need.Demand.With(fresh.Demand)) {
			break
		}
	}
	return fresh, err
}

// reselect implements review.Reselect.
func (s *Service) reselect(ctx context.Context, encoded json.RawMessage, changes []blueprint.Change) ([]bool, error) {
	var source selectionSource
	if err := json.Unmarshal(encoded, &source); err != nil {
		return nil, err
	}
	f, err := s.Compile(source.Spec)
	if err != nil {
		return nil, err
	}
	if saved, err := s.features.Get(ctx, source.Feature); err == nil {
		f.refGuard.inherit(saved)
	}
	targets := func(ctx context.Context, input engine.Input, intent view.Intent) (widget.Resolved, error) {
		resolved, err := f.Plan.Targets(ctx, input, intent)
		if errors.Is(err, widget.ErrNoRows) {
			err = nil
		}
		return resolved, err
	}
	kept, err := f.changes(ctx, source.ViewRequest, source.Intents, targets)
	if _, unread := errors.AsType[*engine.UnreadError](err); err != nil && !unread {
		return nil, err
	}
	kept.Changes = changes
	fresh, err := f.reread(ctx, source.ViewRequest, source.Intents, targets, kept)
	if err != nil {
		return nil, err
	}
	selected := make([]bool, len(changes))
	for i, change := range changes {
		selected[i] = slices.ContainsFunc(fresh.Changes, func(c blueprint.Change) bool { return c.Action == change.Action && c.Record == change.Record })
	}
	return selected, nil
}

// takesEveryRow says whether the intents mean all the rows that match, rather than some that were picked by hand.
func (f *Feature) takesEveryRow(ctx context.Context, request ViewRequest, intents []view.Intent) bool {
	chosen := map[string]bool{}
	for _, intent := range intents {
		if intent.All {
			return true
		}
		for _, key := range intent.Keys {
			chosen[key] = true
		}
	}
	if len(chosen) < 2 {
		return false
	}
	request.Viewer = intents[0].Viewer
	matching, err := f.Selectable(ctx, request, intents[0].Widget)
	return err == nil && len(matching) <= len(chosen)
}

// missingRows says why the kept data may lack a row that matches in the app.
func (f *Feature) missingRows(ctx context.Context, request ViewRequest, resolved widget.Resolved) (caveats []review.Message, err error) {
	need := f.need(request)
	need.Demand = resolved.Demand
	reading, err := f.app.Read(ctx, need)
	if err != nil {
		return nil, err
	}
	for _, gap := range reading.Snapshot.Gaps {
		caveats = append(caveats, review.Say("Other rows may be missing, since “{name}” could not be read.", "name", gap.Name))
	}
	if age := time.Since(reading.AsOf); age > time.Minute {
		minutes := strconv.Itoa(int(math.Ceil(age.Minutes())))
		caveats = append(caveats, review.Say("Other rows may be missing. These were read again for the proposal, but the rest were up to {minutes} min old.", "minutes", minutes))
	}
	return caveats, nil
}
