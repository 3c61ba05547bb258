package page

import (
	"context"

	"graft/engine/view"
)

// SelectRequest asks which rows of a widget "select all" takes.
type SelectRequest struct {
	ViewRequest ViewRequest `json:"look"`
	Widget      string      `json:"widget"`
}

func (v visit) selectAll(ctx context.Context, request SelectRequest) ([]view.Mark, error) {
	feature, asked, err := v.open(ctx, request.ViewRequest)
	if err != nil {
		return nil, err
	}
	return feature.Selectable(ctx, asked, request.Widget)
}
