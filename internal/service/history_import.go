package service

import (
	"context"
	"fmt"
	"io"

	"graft/connectors"
)

// ImportHistory adds to the main app's history from a file that the app exports.
func (s Owner) ImportHistory(ctx context.Context, file io.Reader, options connectors.ImportOptions) (*connectors.ImportReport, error) {
	if err := s.checkAdministrator(ctx); err != nil {
		return nil, err
	}
	app := s.main()
	switch {
	case app.Unavailable != nil:
		return nil, app.Unavailable
	case app.Importer == nil:
		return nil, fmt.Errorf("%s exports no history that Graft can import", app.Catalog().Title)
	}
	return app.Importer.ImportHistory(ctx, file, options)
}
