package service

import (
	"context"
	"fmt"
	"io"
	"slices"

	"graft/connectors"
)

// ImportHistory adds to an app's history from a file that the app exports. No name means the first app that exports one.
func (s Owner) ImportHistory(ctx context.Context, name string, file io.Reader, options connectors.ImportOptions) (*connectors.ImportReport, error) {
	if at := slices.IndexFunc(s.config.Apps, func(app connectors.App) bool { return app.Importer != nil }); at >= 0 && name == "" {
		name = s.config.Apps[at].Catalog().App
	}
	app, err := s.historyToChange(ctx, name)
	if err != nil {
		return nil, err
	}
	if app.Importer == nil {
		return nil, fmt.Errorf("%s exports no history that Graft can import", app.Catalog().Title)
	}
	return app.Importer.ImportHistory(ctx, file, options)
}
