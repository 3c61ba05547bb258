package blueprint

import (
	"slices"
	"strings"
)

// MaxUses bounds the other apps and sources that one blueprint reads.
const MaxUses = 10

// IsMe is the field that the people of a used app gain, since me is the user in the blueprint's own app.
const IsMe = "is_me"

// UsedName is what a blueprint calls an entity of an app or a source that it uses.
func UsedName(app, entity string) string { return app + "." + entity }

// SplitUsed undoes UsedName. app is empty for an entity of the blueprint's own app.
func SplitUsed(name string) (app, entity string) {
	if app, entity, isUsed := strings.Cut(name, "."); isUsed {
		return app, entity
	}
	return "", name
}

// Using gives the catalog with the entities of some others added, each under its UsedName.
// Those can only be read, as they are now: their actions, pages, files and history are left out.
func (c *Catalog) Using(others ...*Catalog) *Catalog {
	combined := *c
	combined.Entities = slices.Clone(c.Entities)
	for _, other := range others {
		for _, entity := range other.Entities {
			if other.isPresent(entity.Name) {
				combined.Entities = append(combined.Entities, other.asUsed(entity))
			}
		}
	}
	return &combined
}

// OnlyEntityOf names the entity of a used source that has just one, which a blueprint reads by the source's own name.
func (c *Catalog) OnlyEntityOf(used string) (name string, found bool) {
	for _, entity := range c.Entities {
		if app, _ := SplitUsed(entity.Name); app == used && app != "" {
			if found {
				return "", false
			}
			name, found = entity.Name, true
		}
	}
	return name, found
}

// isPresent says that an entity's records do not come from history.
func (c *Catalog) isPresent(name string) bool {
	entity, known := c.Stored(name)
	return known && entity.Recorded == nil
}

func (c *Catalog) asUsed(entity Entity) Entity {
	used := entity
	used.Name, used.NameIsFree = UsedName(c.App, entity.Name), true
	used.Within, used.Contents, used.Fields = nil, nil, nil
	if entity.Subset != nil {
		used.Subset = &Subset{Of: UsedName(c.App, entity.Subset.Of), Where: entity.Subset.Where}
	}
	if entity.Outside.For != "" {
		used.Outside.For = UsedName(c.App, entity.Outside.For)
	}
	for _, field := range entity.Fields {
		var present bool
		if field.Type, present = c.usedType(field.Type); present && !field.Recorded {
			used.Fields = append(used.Fields, field)
		}
	}
	if entity.Name == c.People {
		used.Fields = append(used.Fields, Field{Name: IsMe, Label: "Is me", Type: Bool, Doc: "this is the user"})
	}
	return used
}

// usedType renames the entity that a type refers to. It reports false if that entity is left out.
func (c *Catalog) usedType(t Type) (_ Type, present bool) {
	switch t.Kind {
	case KindList:
		item, present := c.usedType(*t.Item)
		return ListOf(item), present
	case KindRef:
		return RefTo(UsedName(c.App, t.Entity)), c.isPresent(t.Entity)
	default:
		return t, true
	}
}
