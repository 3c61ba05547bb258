package service

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/internal/features"
)

// Export gives a feature as a blueprint file. Its refs carry today's names, by which an import finds them again.
func (s *Service) Export(ctx context.Context, id string) ([]byte, error) {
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
		_ = feature.eachRef(ctx, Refresh{Within: patience}, func(name string, _ blueprint.Ref, found candidates) {
			if found.byID != nil && feature.refGuard.stillNames(ctx, name) {
				spec.Refs[name] = *found.byID
			}
		})
	}
	return spec.IndentedJSON(), nil
}

// Import saves an export, or any blueprint, as a new feature. Each ref is bound to the one record of
// its name, or to the id that chosen holds for it. If any cannot be, all such are named and nothing is saved.
func (s *Service) Import(ctx context.Context, document []byte, chosen map[string]any, refresh Refresh) (features.Feature, error) {
	feature, err := s.Draft(document)
	if err != nil {
		return features.Feature{}, err
	}
	if err := feature.rebind(ctx, chosen, refresh); err != nil {
		return features.Feature{}, err
	}
	feature.Spec.Site = ""
	saved, err := s.features.Create(ctx, feature.Content, "Imported")
	if err == nil {
		feature.refGuard.adopt(ctx, saved)
	}
	return saved, err
}

// rebind lets an exported id choose only among the records of its name: another installation can have the same address.
func (f *Feature) rebind(ctx context.Context, chosen map[string]any, refresh Refresh) error {
	var problems blueprint.Problems
	refs := f.Spec.Refs
	for _, name := range slices.Sorted(maps.Keys(chosen)) {
		if ref, ok := refs[name]; ok {
			ref.ID = chosen[name]
			refs[name] = ref
		} else {
			problems.Add("/refs", fmt.Sprintf("the blueprint has no ref %q", name), blueprint.Suggest(name, slices.Sorted(maps.Keys(refs))))
		}
	}
	err := f.eachRef(ctx, refresh, func(name string, ref blueprint.Ref, found candidates) {
		_, isChosen := chosen[name]
		choose := fmt.Sprintf("choose one by binding %s to its id", name)
		switch {
		case found.byID != nil && (isChosen || f.Spec.Site == f.Site && slices.Contains(found.byName, *found.byID)):
			refs[name] = *found.byID
		case isChosen:
			problems.Add("/refs/"+name, fmt.Sprintf("%s has no record with the id %s", ref.Entity, literal(ref.ID)), found.hint(ref))
		case len(found.byName) == 1:
			refs[name] = found.byName[0]
		case len(found.byName) == 0:
			problems.Add("/refs/"+name, fmt.Sprintf("%s is missing from %s", describeRef(ref), ref.Entity), "create it, or "+choose)
		default:
			problems.Add("/refs/"+name, fmt.Sprintf("%s is ambiguous: it could be %s", describeRef(ref), found.ids()), choose)
		}
	})
	if err != nil {
		return err
	}
	return problems.Err()
}

func describeRef(ref blueprint.Ref) string {
	if ref.Within == "" {
		return fmt.Sprintf("%q", ref.Name)
	}
	return fmt.Sprintf("%q of %q", ref.Name, ref.Within)
}
