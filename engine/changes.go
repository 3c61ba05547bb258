package engine

import (
	"context"
	"errors"
	"fmt"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
	"graft/engine/widget"
)

// Changes turns a viewer's intent into changes. It refuses an action that the feature lacks, and skips a row that it does not show.
// An UnreadError says what to fetch before asking again.
func (p *Plan) Changes(ctx context.Context, in Input, intent view.Intent) (widget.Resolved, error) {
	return p.onEitherRows(ctx, in, intent, (*widget.Widget).Changes)
}

// Targets is Changes without the values that the viewer supplies, for listing the choices of those.
func (p *Plan) Targets(ctx context.Context, in Input, intent view.Intent) (widget.Resolved, error) {
	return p.onEitherRows(ctx, in, intent, (*widget.Widget).Targets)
}

// Selectable gives the marks of a widget's matching rows that have an action, on all its pages.
func (p *Plan) Selectable(ctx context.Context, in Input, id string) ([]view.Mark, error) {
	return resolve(ctx, p, in.drafted(), view.Intent{Widget: id, All: true, Viewer: in.Viewer}, (*widget.Widget).Selectable)
}

// onEitherRows looks for an intent's rows in the draft's view, and for those that the draft has moved out, in the present.
func (p *Plan) onEitherRows(ctx context.Context, in Input, intent view.Intent, by func(*widget.Widget, widget.Env, view.Intent) (widget.Resolved, error)) (widget.Resolved, error) {
	drafted, err := resolve(ctx, p, in.drafted(), intent, by)
	if !in.showsDraft() || err != nil || len(drafted.Skipped) == 0 {
		return drafted, err
	}
	present, err := resolve(ctx, p, in, intent, by)
	return drafted.OrElse(present), err
}

func resolve[T any](ctx context.Context, p *Plan, in Input, intent view.Intent, by func(*widget.Widget, widget.Env, view.Intent) (T, error)) (none T, err error) {
	w, err := p.widget(intent.Widget)
	if err != nil {
		return none, err
	}
	in.Viewer, in.Strict = intent.Viewer, false
	e := p.start(ctx, in, nil)
	if err := p.check(e, in); err != nil {
		return none, err
	}
	applies, err := widget.Holds(e.Run, p.when)
	if err != nil {
		return none, e.withDemand(err)
	}
	if !applies || !p.belongs(w, in.Place) {
		return none, blueprint.Explain(fmt.Errorf("the widget %q is not shown on this page", intent.Widget), widget.NotShownHere)
	}
	answer, err := by(w, e.Env, intent)
	return answer, e.withDemand(err)
}

// UnreadError says that an answer depends on data that the snapshot lacks.
type UnreadError struct {
	// Demand is what was touched of the fields that are read on demand.
	Demand table.Demand
}

func (*UnreadError) Error() string { return "the rows are still loading; try again in a moment" }

// withDemand turns the error of an evaluation that met unread data into one that says what to fetch.
func (e *evaluation) withDemand(err error) error {
	if errors.Is(err, query.ErrLoading) {
		return Unread(e.Run.Demand())
	}
	return err
}

// Unread is an UnreadError with its sentence for a person.
func Unread(demand table.Demand) error {
	return blueprint.Explain(&UnreadError{Demand: demand}, blueprint.Say("The rows are still loading. Try again in a moment."))
}
