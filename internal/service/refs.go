package service

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"graft/blueprint"
	"graft/engine/view"
	"graft/internal/store"
)

// candidates is what the app holds today for one ref.
type candidates struct {
	// byID is the record with the ref's id, if there is one.
	byID   *blueprint.Ref
	byName []blueprint.Ref
}

// eachRef looks up the feature's refs in order of name.
func (f *Feature) eachRef(ctx context.Context, refresh Refresh, visit func(name string, ref blueprint.Ref, found candidates)) error {
	refresh = refresh.started()
	for _, name := range slices.Sorted(maps.Keys(f.Spec.Refs)) {
		found, err := f.lookUp(ctx, f.Spec.Refs[name], refresh)
		if err != nil {
			return fmt.Errorf("looking up refs.%s: %w", name, err)
		}
		visit(name, f.Spec.Refs[name], found)
	}
	return nil
}

func (f *Feature) lookUp(ctx context.Context, ref blueprint.Ref, refresh Refresh) (candidates, error) {
	entity, _ := f.Catalog().Stored(ref.Entity) // the feature has compiled
	where := fmt.Sprintf("id == %s || %s == %s", literal(ref.ID), entity.Naming, literal(ref.Name))
	fields := []string{"id", entity.Naming}
	if entity.Parent != "" {
		fields = append(fields, entity.Parent)
	}
	rows, err := f.service.findRows(ctx, f.App, blueprint.Query{From: entity.Name, Where: where}, fields, nil, refresh)
	if err != nil {
		return candidates{}, err
	}
	var found candidates
	for _, row := range rows {
		name, _ := row[entity.Naming].(string)
		parent, _ := row[entity.Parent].(view.Ref)
		record := blueprint.Ref{Entity: ref.Entity, ID: row["id"], Name: name, Within: parent.Name}
		if literal(record.ID) == literal(ref.ID) {
			found.byID = &record
		}
		if record.Name == ref.Name && (ref.Within == "" || ref.Within == record.Within) {
			found.byName = append(found.byName, record)
		}
	}
	return found, nil
}

// literal writes an id or a name as CEL.
func literal(value any) string {
	switch value := value.(type) {
	case string:
		return strconv.Quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// checkRefs refuses a new ref whose id and name are not one record's, which would silently show someone else's figures.
func (f *Feature) checkRefs(ctx context.Context, previous store.Content, refresh Refresh) error {
	var problems blueprint.Problems
	err := f.eachRef(ctx, refresh, func(name string, ref blueprint.Ref, found candidates) {
		switch {
		case previous.Site == f.Site && previous.Spec != nil && previous.Spec.Refs[name] == ref:
		case found.byID == nil:
			problems.Add("/refs/"+name+"/id", fmt.Sprintf("%s has no record with the id %s", ref.Entity, literal(ref.ID)), found.hint(ref))
		case found.byID.Name != ref.Name:
			problems.Add("/refs/"+name+"/name", fmt.Sprintf("the id %s is %q, not %q", literal(ref.ID), found.byID.Name, ref.Name), found.hint(ref))
		case ref.Within != "" && found.byID.Within != "" && found.byID.Within != ref.Within:
			problems.Add("/refs/"+name+"/within", fmt.Sprintf("the id %s is in %q, not %q", literal(ref.ID), found.byID.Within, ref.Within), found.hint(ref))
		}
	})
	return cmp.Or(err, problems.Err())
}

func (c candidates) hint(ref blueprint.Ref) string {
	if len(c.byName) == 0 {
		return "graft_data lists ids and names"
	}
	return fmt.Sprintf("%q has the id %s", ref.Name, c.ids())
}

func (c candidates) ids() string {
	ids := make([]string, len(c.byName))
	for i, record := range c.byName {
		ids[i] = literal(record.ID)
		if record.Within != "" {
			ids[i] += " in " + record.Within
		}
	}
	return strings.Join(ids, " or ")
}
