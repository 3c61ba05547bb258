package service

import (
	"cmp"
	"context"
	"fmt"

	"graft/connectors"
)

// DoneColumns lists an app's projects, and which of their columns count as done. No name means the main app.
func (s Owner) DoneColumns(ctx context.Context, app string) ([]connectors.ProjectBoard, error) {
	columns, err := s.doneColumnsOf(app)
	if err != nil {
		return nil, err
	}
	return columns.Boards(ctx)
}

// ChooseDone makes exactly the named columns of a project count as done. Nil returns it to the default.
func (s Owner) ChooseDone(ctx context.Context, app string, project int64, names []string) error {
	columns, err := s.doneColumnsOf(app)
	if err != nil {
		return err
	}
	return columns.ChooseDone(ctx, project, names)
}

func (s Owner) doneColumnsOf(name string) (connectors.DoneColumns, error) {
	app, err := s.findApp(name)
	if err == nil && app.Unavailable == nil && app.DoneColumns == nil {
		err = fmt.Errorf("%s has no columns", app.Catalog().Title)
	}
	return app.DoneColumns, cmp.Or(err, app.Unavailable)
}
