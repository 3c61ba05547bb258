package service

import (
	"context"

	"graft/connectors"
)

// Sources lists the declared sources that the person may read now, in order of name. It calls and starts none of them.
// A source is an app with only a Source and an Address, and its name is its catalog's App.
// Its Catalog gives the same pointer until the source is changed, so a plan can tell that it is out of date.
func (s Agent) Sources(ctx context.Context) ([]connectors.App, error) { return s.sources(ctx) }

func (s *workspace) sources(context.Context) ([]connectors.App, error) { return nil, nil }
