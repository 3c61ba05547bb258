package service

import (
	"context"
	"maps"

	"graft/blueprint"
)

// Export gives a feature as a blueprint file. Its refs carry today's names, by which an import finds them again.
func (s Agent) Export(ctx context.Context, id string) ([]byte, error) {
	saved, err := s.features.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	spec := *saved.Spec
	if len(spec.Refs) == 0 {
		return spec.IndentedJSON(), nil
	}
	spec.Site, spec.Refs = saved.Site, maps.Clone(spec.Refs)
	if feature, err := s.load(saved); err == nil && feature.app.Site == saved.Site {
		// An app out of reach must not hold a feature captive: the names it was saved with then serve.
		_ = feature.eachRef(ctx, Refresh{Within: silenceLimit}, func(name string, _ blueprint.Ref, found candidates) {
			if found.byID != nil && feature.refGuard.stillNames(ctx, name) {
				spec.Refs[name] = *found.byID
			}
		})
	}
	return spec.IndentedJSON(), nil
}
