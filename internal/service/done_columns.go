package service

import (
	"fmt"

	"graft/connectors"
)

// DoneColumns says which columns of the main app count as done. Only the owner's adapters may choose through it.
func (s *Service) DoneColumns() (connectors.DoneColumns, error) {
	app := s.main()
	if app.Unavailable == nil && app.DoneColumns == nil {
		return nil, fmt.Errorf("%s has no columns", app.Catalog().Title)
	}
	return app.DoneColumns, app.Unavailable
}
