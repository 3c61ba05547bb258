package service

import (
	"context"

	"graft/connectors"
	"graft/engine"
	"graft/engine/view"
)

// Selectable gives the marks of a widget's matching rows that have an action, on all its pages.
func (f *Feature) Selectable(ctx context.Context, request ViewRequest, widget string) (marks []view.Mark, err error) {
	err = f.ask(ctx, request, connectors.Recent, func(input engine.Input) (err error) {
		marks, err = withPermit(ctx, input, func(ctx context.Context, input engine.Input) ([]view.Mark, error) {
			return f.Plan.Selectable(ctx, input, widget)
		})
		return err
	})
	return marks, err
}
