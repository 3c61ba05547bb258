package service

import (
	"context"
	"fmt"

	"graft/connectors"
)

// DoneColumns lists the main app's projects, and which of their columns count as done.
func (s Owner) DoneColumns(ctx context.Context) ([]connectors.ProjectBoard, error) {
	if err := s.checkColumns(); err != nil {
		return nil, err
	}
	return s.main().DoneColumns.Boards(ctx)
}

// ChooseDone makes exactly the named columns of a project count as done. Nil returns it to the default.
func (s Owner) ChooseDone(ctx context.Context, project int64, columns []string) error {
	if err := s.checkColumns(); err != nil {
		return err
	}
	return s.main().DoneColumns.ChooseDone(ctx, project, columns)
}

func (s Owner) checkColumns() error {
	app := s.main()
	if app.Unavailable == nil && app.DoneColumns == nil {
		return fmt.Errorf("%s has no columns", app.Catalog().Title)
	}
	return app.Unavailable
}
