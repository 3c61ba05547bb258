package engine

import (
	"context"
	"fmt"

	"graft/blueprint"
	"graft/engine/view"
	"graft/engine/widget"
)

// Changes turns a viewer's intent into changes. It refuses an action or a row that the feature does not show.
// An UnreadError says what to fetch before asking again.
func (p *Plan) Changes(ctx context.Context, in Input, intent view.Intent) ([]blueprint.Change, error) {
	return p.resolve(ctx, in, intent, (*widget.Widget).Changes)
}

// Targets is Changes without the values that the viewer supplies, for listing the choices of those.
func (p *Plan) Targets(ctx context.Context, in Input, intent view.Intent) ([]blueprint.Change, error) {
	return p.resolve(ctx, in, intent, (*widget.Widget).Targets)
}

type resolver func(*widget.Widget, widget.Env, view.Intent) ([]blueprint.Change, error)

func (p *Plan) resolve(ctx context.Context, in Input, intent view.Intent, by resolver) ([]blueprint.Change, error) {
	w, err := p.widget(intent.Widget)
	if err != nil {
		return nil, err
	}
	in.Viewer, in.Strict = intent.Viewer, false
	e := p.start(ctx, in, nil)
	if err := p.check(e, in); err != nil {
		return nil, err
	}
	applies, err := widget.Holds(e.Run, p.when)
	if err != nil {
		return nil, e.withDemand(err)
	}
	if !applies || !p.belongs(w, in.Place) {
		return nil, fmt.Errorf("the widget %q is not shown on this page", intent.Widget)
	}
	changes, err := by(w, e.Env, intent)
	return changes, e.withDemand(err)
}
