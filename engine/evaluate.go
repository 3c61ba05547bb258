package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"graft/blueprint"
	"graft/engine/control"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/engine/widget"
)

// evaluation is one run of a plan.
type evaluation struct {
	widget.Env
	choices *control.Choices
	clock   *expr.Clock // nil unless it is tracked
	// present is the same run without the draft, if this one has a draft.
	present *evaluation
}

func (p *Plan) start(ctx context.Context, in Input, scratch *table.Scratch) *evaluation {
	in = p.filled(in)
	answers := p.questions.Answers(in.pressed())
	snapshot := *cmp.Or(in.Snapshot, &table.Snapshot{Me: table.NoRow})
	snapshot.Zone, snapshot.Locale = cmp.Or(snapshot.Zone, time.UTC), cmp.Or(snapshot.Locale, "en")
	choices := p.controls.Choose(in.Viewer.Controls, !in.Strict)
	var clock *expr.Clock
	if in.TrackClock {
		clock = expr.NewClock(in.Now.Unix())
	}
	run := p.program.Run(ctx, query.Input{
		Snapshot: &snapshot, Now: in.Now, Page: in.Page, Cards: in.shownCards(), Tables: in.Tables, SharedBy: in.SharedBy,
		Scratch: scratch, Outgrown: in.Outgrown, Clock: clock, Control: choices.Column, Answers: answers,
	})
	choices.Reader = value.Reader{Run: run, Snapshot: &snapshot, Zone: snapshot.Zone}
	env := widget.Env{Reader: choices.Reader, Now: in.Now.In(snapshot.Zone), States: in.Viewer.Widgets, Entries: in.Entries, Reviews: in.Reviews, Cards: in.Cards, Limit: in.Limit}
	env.Answers, answers.Env = answers, &env
	return &evaluation{Env: env, choices: choices, clock: clock}
}

// Applies says whether the blueprint's condition holds on the page. It does not where there is an error, such as an UnreadError.
func (p *Plan) Applies(ctx context.Context, in Input) (bool, error) {
	e := p.start(ctx, in, nil)
	holds, err := widget.Holds(e.Run, p.when)
	return holds, e.withDemand(err)
}

// Evaluate gives the view. A widget that fails or waits for data says so itself, and the others are shown.
// An error means that the input does not fit the plan, or that ctx has ended.
func (p *Plan) Evaluate(ctx context.Context, in Input) (Output, error) {
	scratch := table.BorrowScratch()
	defer scratch.Return() // the output holds copies, never columns
	e := p.start(ctx, in.drafted(), scratch)
	if in.showsDraft() {
		e.present = p.start(ctx, in, scratch)
	}
	if err := p.check(e, in); err != nil {
		return Output{}, err
	}
	out := Output{View: view.View{
		Title: p.doc.Title, Description: p.doc.Description, SharedBy: in.SharedBy,
		Zone: e.Zone.String(), Locale: e.Snapshot.Locale, Today: e.Now.Format(time.DateOnly),
		Controls: e.choices.Views(), Widgets: p.evaluateWidgets(e, in), Warnings: []string{}, Steps: hasSteps(p.doc),
	}}
	p.addCard(e, in, &out.View)
	if p.result != nil && e.present != nil {
		out.Rows = p.result.Compare(e.Env, e.present.Env, in.Offset)
	} else if p.result != nil {
		out.Rows = p.result.Rows(e.Env, in.Offset)
	}
	if in.WhatIf != nil {
		out.View.Draft = &in.WhatIf.Draft
	}
	for _, gap := range e.Snapshot.Gaps {
		out.View.Gaps = append(out.View.Gaps, view.Gap(gap))
	}
	tellDropped(&out.View, e.Run.Dropped())
	tellLittleHistory(&out.View, e.Run)
	unreadable := e.noteUnreadable(&out.View)
	absent := p.absentHere(e, in)
	out.Demand = e.Run.Demand()
	if e.present != nil {
		out.Demand = out.Demand.OfExisting().With(e.present.Run.Demand())
	}
	if in.Warn {
		out.Warnings = slices.Concat(absent, unreadable, e.choices.Problems(), p.emptyWidgets(out.View.Widgets), p.uneditedTables(), e.Run.Warnings())
		out.Errors = p.failedWidgets(e, in, out.View.Widgets)
	}
	if p.result != nil {
		out.Warnings = aboutQueries(out.Warnings)
	}
	if in.TrackClock {
		out.Expires = e.expires()
	}
	if err := ctx.Err(); err != nil {
		return Output{}, err
	}
	return out, nil
}

func (e *evaluation) expires() time.Time {
	for _, state := range e.States {
		if state.Search != "" { // it may match a text such as "2 minutes ago"
			return e.Now.Add(time.Second)
		}
	}
	at, changes := e.clock.NextChange()
	if e.present != nil {
		if other, also := e.present.clock.NextChange(); also && (!changes || other < at) {
			at, changes = other, true
		}
	}
	if changes {
		return time.Unix(at, 0)
	}
	return time.Time{}
}

func (e *evaluation) show(w *widget.Widget) (view.Widget, bool) {
	if e.present != nil {
		return w.Compare(e.Env, e.present.Env)
	}
	return w.Evaluate(e.Env)
}

func (p *Plan) evaluateWidgets(e *evaluation, in Input) []view.Widget {
	widgets := []view.Widget{}
	for _, w := range p.widgets {
		if !p.belongs(w, in.Place) || in.Only != "" && !w.Answers(in.Only) {
			continue
		}
		out, shown := e.show(w)
		if in.Only != "" && in.Only != out.ID && out.State == view.Ready {
			shown = out.Drill != nil
			if shown {
				out = *out.Drill
			}
		}
		if shown {
			out.Supplied, out.Audience = p.supplied(w.Spec.Query), in.Audiences[w.Keeps()]
			if out.Drill != nil {
				out.Drill.Supplied = out.Supplied
			}
			widgets = append(widgets, out)
		}
	}
	return widgets
}

// absentHere warns of a page on which the feature does not appear. What the condition reads so becomes part of the demand.
func (p *Plan) absentHere(e *evaluation, in Input) (warnings blueprint.Problems) {
	holds, err := widget.Holds(e.Run, p.when)
	if !holds && len(in.Page) > 0 && !errors.Is(err, query.ErrLoading) {
		warnings.Add("/when", "the condition does not hold on this page, so the feature does not appear there", "")
	}
	return warnings
}

func (p *Plan) failedWidgets(e *evaluation, in Input, shown []view.Widget) (problems blueprint.Problems) {
	for _, w := range p.widgets {
		var out view.Widget
		if i := slices.IndexFunc(shown, func(out view.Widget) bool { return out.ID == w.Spec.ID }); i >= 0 {
			out = shown[i]
		} else if p.belongs(w, in.Place) && in.Only == "" {
			out, _ = w.Trial(e.Env)
		}
		if out.State == view.Failed {
			problems.Add(w.Path, "the widget shows only an error: "+out.Message, "mend the widget or its query, or remove it")
		}
	}
	return problems
}

func (p *Plan) emptyWidgets(widgets []view.Widget) (warnings blueprint.Problems) {
	for _, out := range widgets {
		w, _ := p.widget(out.ID) // it was evaluated, so it exists
		if out.State == view.Ready && out.Total == 0 && w.Spec.Query != "" && !widget.IsSubmit(out.Type) {
			warnings.Add(w.Path, fmt.Sprintf("the widget %q has no rows now", out.ID), fmt.Sprintf("if it should have, check the conditions of %q", w.Spec.Query))
		}
	}
	return warnings
}
