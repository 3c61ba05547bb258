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
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
	"graft/review"
)

// maxRereadDetails is the most details that a query may use and still be read anew for a proposal.
// Past that, only the rows that it picks are.
const maxRereadDetails = 500

// Selected is the changes that some intents ask for, of rows that have just been read again.
// Changes that name their records outright need nothing but Changes.
type Selected struct {
	widget.Resolved
	// Caveats say why rows that belong among them may be missing.
	Caveats []review.Message
	// Setting is where the review shows their effect.
	Setting   review.Setting
	selection *review.Selection
	uses      review.Uses
}

func (s *Selected) addOutsideData(ctx context.Context, e evaluation) {
	uses, caveats := outsideData(ctx, e.app, e.plan)
	s.uses, s.Caveats = uses, append(s.Caveats, caveats...)
}

func (s Selected) proposal(by review.Proposer, reason string) review.Proposal {
	return review.Proposal{By: by, Reason: reason, Changes: s.Changes, Selection: s.selection, Caveats: s.Caveats, Setting: s.Setting, Uses: s.uses}
}

// selectionSource is all that it takes to pick a proposal's rows again: a feature with a viewer's intents or with a rule, or a query.
type selectionSource struct {
	Feature string               `json:"feature,omitempty"`
	Spec    *blueprint.Blueprint `json:"spec,omitempty"`
	Request ViewRequest          `json:"request,omitzero"`
	Intents []view.Intent        `json:"intents,omitempty"`
	// InApp says that the intents came from an app's page.
	InApp bool   `json:"in_app,omitempty"`
	Watch string `json:"watch,omitempty"`
	// Earlier are the changes of other reviews that the viewer saw as made.
	Earlier []blueprint.Change `json:"earlier,omitempty"`

	App   string                `json:"app,omitempty"`
	Query *blueprint.AdHocQuery `json:"query,omitempty"`
}

// resolver works out changes from one snapshot.
type resolver func(context.Context, engine.Input) (widget.Resolved, error)

// draftedChanges is the resolver of an evaluation that has a draft. It joins the changes of the draft's intents.
func draftedChanges(_ context.Context, input engine.Input) (all widget.Resolved, _ error) {
	if input.WhatIf.Loading {
		return all, engine.Unread(input.WhatIf.Lacks.Demand)
	}
	for _, step := range input.WhatIf.Steps {
		if step.Refusal != nil {
			return all, step.Refusal
		}
		all.Changes, all.Skipped = append(all.Changes, step.Changes...), append(all.Skipped, step.Skipped...)
		all.Demand = all.Demand.With(step.Demand.OfExisting())
	}
	return all, nil
}

func (q *Query) changes(ctx context.Context, input engine.Input) (widget.Resolved, error) {
	return withPermit(ctx, input, q.plan.Changes)
}

// into makes an evaluator that keeps the changes in resolved.
func (resolve resolver) into(resolved *widget.Resolved) evaluator {
	return func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		*resolved, err = resolve(ctx, input)
		return resolved.Demand, err
	}
}

// resolve works out changes from the cached data.
func (e evaluation) resolve(ctx context.Context, resolve resolver) (resolved widget.Resolved, err error) {
	err = e.answer(ctx, connectors.Recent, resolve.into(&resolved))
	return resolved, err
}

// Selectable gives the marks of a widget's matching rows that have an action, on all its pages.
func (f *Feature) Selectable(ctx context.Context, request ViewRequest, widget string) ([]view.Mark, error) {
	return f.evaluation(request).selectable(ctx, widget)
}

func (e evaluation) selectable(ctx context.Context, widget string) (marks []view.Mark, err error) {
	err = e.answer(ctx, connectors.Recent, func(ctx context.Context, input engine.Input, _ string) (_ table.Demand, err error) {
		marks, err = withPermit(ctx, input, func(ctx context.Context, input engine.Input) ([]view.Mark, error) {
			return e.plan.Selectable(ctx, input, widget)
		})
		return nil, err
	})
	return marks, err
}

// selectRows turns intents into changes, refusing an action that the feature lacks and skipping a row that it does not show.
func (f *Feature) selectRows(ctx context.Context, request ViewRequest, draft engine.Draft) (Selected, error) {
	draft.OnlySteps = true
	e := f.evaluation(request).withDraft(draft)
	source := selectionSource{Feature: f.ID, Spec: f.Spec, Request: request, InApp: f.inApp, Intents: draft.Intents, Earlier: slices.Concat(draft.Sent, draft.Changes)}
	selected, err := e.selectRows(ctx, time.Now(), draftedChanges, source)
	if err == nil && f.takesEveryRow(ctx, request, draft.Intents) {
		selected.Caveats, err = e.missingRows(ctx, selected.Demand)
	}
	selected.addOutsideData(ctx, e)
	return selected, err
}

// RunForProposal is Run for a query whose every row is to be changed. Where that is affordable, it reads everything anew.
func (q *Query) RunForProposal(ctx context.Context, refresh Refresh) (*ViewResult, error) {
	q.readSince = time.Now()
	e := q.evaluation(ViewRequest{Warn: true, Limit: 1})
	need, _, err := e.checkCache(ctx)
	refresh.everything = err == nil && countDetails(need.Demand) <= maxRereadDetails
	return e.show(ctx, refresh)
}

// Select gives the query's change for each row that it applies to. The query must have a change.
func (q *Query) Select(ctx context.Context) (Selected, error) {
	e := q.evaluation(ViewRequest{})
	selected, err := e.selectRows(ctx, cmp.Or(q.readSince, time.Now()), q.changes, selectionSource{App: q.app.Catalog().App, Query: &q.spec})
	if err == nil {
		selected.Caveats, err = e.missingRows(ctx, selected.Demand)
	}
	selected.addOutsideData(ctx, e)
	return selected, err
}

// selectRows works out changes, after reading again whatever picked each of their rows, unless it was read after made.
func (e evaluation) selectRows(ctx context.Context, made time.Time, resolve resolver, source selectionSource) (Selected, error) {
	cached, err := e.resolve(ctx, resolve)
	if err := cmp.Or(err, cached.Err()); err != nil {
		return Selected{}, err
	}
	fresh, err := e.reread(ctx, made, resolve, cached.Changes, cached.Demand)
	if err := cmp.Or(err, fresh.Err()); err != nil {
		return Selected{}, err
	}
	encoded, err := json.Marshal(source)
	return Selected{Resolved: fresh, selection: &review.Selection{Source: encoded, Made: made, EachWrite: len(fresh.Demand) > 0}}, err
}

// reread reads the records of some changes again, with every detail that picking them touches, and resolves on what it finds.
func (e evaluation) reread(ctx context.Context, since time.Time, resolve resolver, changes []blueprint.Change, touched table.Demand) (fresh widget.Resolved, err error) {
	again := e.need()
	again.Demand, again.Reread, again.RereadSince = touched, map[string][]blueprint.ID{}, since
	for _, change := range changes {
		if action, known := e.app.Catalog().Action(change.Action); known {
			again.Reread[action.Entity] = append(again.Reread[action.Entity], change.Record)
		}
	}
	if err := e.app.Sync(ctx, again, connectors.Reread); err != nil {
		return fresh, err
	}
	limited, cancel := context.WithTimeout(ctx, silenceLimit)
	defer cancel()
	_, err = e.repeat(ctx, resolve.into(&fresh), func(need connectors.Need, unread bool) (bool, error) {
		if unread {
			err := e.app.Sync(limited, need, connectors.Recent)
			if limited.Err() != nil {
				return false, nil //nolint:nilerr // out of time, the answer says what is unread
			}
			if err != nil {
				return false, err
			}
		}
		all := again.Demand.With(need.Demand)
		if sameDemand(again.Demand, all) {
			return true, nil
		}
		again.Demand = all
		return true, e.app.Sync(ctx, again, connectors.Reread)
	})
	return fresh, err
}

// reselect implements review.Reselect.
func (s *workspace) reselect(ctx context.Context, encoded json.RawMessage, changes []blueprint.Change) ([]bool, error) {
	began := time.Now()
	e, resolve, err := s.openSelection(ctx, encoded)
	if err != nil {
		return nil, err
	}
	cached, err := e.resolve(ctx, resolve)
	_, unread := errors.AsType[*engine.UnreadError](err)
	if err != nil && !unread {
		return nil, err
	}
	fresh, err := e.reread(ctx, began, resolve, changes, cached.Demand)
	if err != nil {
		return nil, err
	}
	selected := make([]bool, len(changes))
	for i, change := range changes {
		selected[i] = slices.ContainsFunc(fresh.Changes, func(c blueprint.Change) bool { return c.Action == change.Action && c.Record == change.Record })
	}
	return selected, nil
}

// openSelection compiles a stored selectionSource. That no row is left is no error to its resolver.
func (s *workspace) openSelection(ctx context.Context, encoded json.RawMessage) (evaluation, resolver, error) {
	var source selectionSource
	if err := json.Unmarshal(encoded, &source); err != nil {
		return evaluation{}, nil, err
	}
	if source.Query != nil {
		q, err := s.compileQuery(source.App, *source.Query)
		if err != nil {
			return evaluation{}, nil, err
		}
		return q.evaluation(source.Request), func(ctx context.Context, input engine.Input) (widget.Resolved, error) {
			return evenIfNone(q.changes(ctx, input))
		}, nil
	}
	f, err := s.compile(source.Spec)
	if err != nil {
		return evaluation{}, nil, err
	}
	saved, err := s.features.Get(ctx, source.Feature)
	if err == nil {
		f.continues(saved)
	}
	f.inApp = source.InApp
	if source.Watch != "" {
		return f.watchEvaluation(), f.selectedByRule(source.Watch), nil
	}
	draft := engine.Draft{Sent: source.Earlier, Intents: source.Intents, OnlySteps: true}
	return f.evaluation(source.Request).withDraft(draft), func(ctx context.Context, input engine.Input) (widget.Resolved, error) {
		for i, step := range input.WhatIf.Steps {
			_, input.WhatIf.Steps[i].Refusal = evenIfNone(step.Resolved, step.Refusal)
		}
		return draftedChanges(ctx, input)
	}, nil
}

func evenIfNone(resolved widget.Resolved, err error) (widget.Resolved, error) {
	if errors.Is(err, widget.ErrNoRows) {
		return resolved, nil
	}
	return resolved, err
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

// missingRows says why the cached data may lack a row that matches in the app.
func (e evaluation) missingRows(ctx context.Context, touched table.Demand) (caveats []review.Message, err error) {
	need := e.need()
	need.Demand = touched
	reading, err := e.app.Read(ctx, need)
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
