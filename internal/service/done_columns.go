package service

import (
	"fmt"

	"graft/connectors"
)

// DoneColumns says which columns of the main app count as done. Only the owner's adapters may choose through it.
func (s *Service) DoneColumns() (connectors.DoneColumns, error) {
	app := s.config.Apps[0]
	if app.Unavailable != nil {
		return nil, app.Unavailable
	}
	columns, ok := app.Source.(connectors.DoneColumns)
	if !ok {
		return nil, fmt.Errorf("%s has no columns", app.Catalog().Title)
	}
	return columns, nil
}
