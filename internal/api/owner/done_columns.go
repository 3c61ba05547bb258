package owner

import (
	"context"

	"graft/connectors"
)

// doneColumns makes the owner's choice, if the request holds one, and lists every project's columns.
func (d *Handler) doneColumns(ctx context.Context, r Request) ([]connectors.ProjectBoard, error) {
	columns, err := d.service.DoneColumns()
	if err != nil {
		return nil, err
	}
	if r.Op == OpChooseDone {
		if err := columns.ChooseDone(ctx, r.Project, r.Columns); err != nil {
			return nil, err
		}
	}
	return columns.Boards(ctx)
}
