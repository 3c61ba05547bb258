package setup

import (
	"graft/connectors"
	"graft/connectors/kanboard"
)

// Pages describes the main app's pages for the team's proxy, and gives the app's name in blueprints.
func (s *Server) Pages() (app string, pages connectors.Pages, err error) {
	pages, err = kanboard.Pages(s.options.Account)
	return kanboard.Catalog().App, pages, err
}
