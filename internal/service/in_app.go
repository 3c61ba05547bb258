package service

import (
	"context"

	"graft/internal/store"
)

// FeatureInApp loads a feature as far as one app's pages may see it: only the widgets that are placed there.
// It gives store.ErrNotFound for any that those pages do not show, and never says why.
func (s *Service) FeatureInApp(ctx context.Context, app, id string) (*Feature, error) {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	feature, shown := s.inApp(saved, app)
	if !shown {
		return nil, store.ErrNotFound
	}
	return feature, nil
}

// FeaturesInApp lists, in the owner's order, all that FeatureInApp would give.
func (s *Service) FeaturesInApp(ctx context.Context, app string) ([]*Feature, error) {
	all, err := s.features.List(ctx)
	var listed []*Feature
	for _, saved := range all {
		if feature, shown := s.inApp(saved, app); shown {
			listed = append(listed, feature)
		}
	}
	return listed, err
}

func (s *Service) inApp(saved store.Feature, app string) (feature *Feature, shown bool) {
	if saved.Hidden || saved.Archived || saved.App != app {
		return nil, false
	}
	feature, err := s.load(saved)
	if err != nil { // the owner's list still has it, and says why it cannot be shown
		return nil, false
	}
	feature.Plan, feature.inApp = feature.Plan.InApp(), true
	return feature, len(feature.Plan.Places()) > 0
}
