package declared

import (
	"cmp"
	"slices"
	"strings"

	"graft/blueprint"
)

// linkField holds those of an entity's links that are web addresses.
const linkField = "_link"

var fieldTypes = map[string]blueprint.Type{
	typeText: blueprint.Text, typeNumber: blueprint.Number, typeBool: blueprint.Bool,
	typeDate: blueprint.Date, typeTime: blueprint.Time, typeList: blueprint.ListOf(blueprint.Text),
}

// Catalog gives the same pointer every time.
func (s *Source) Catalog() *blueprint.Catalog { return s.catalog }

func (s *Source) makeCatalog() *blueprint.Catalog {
	catalog := &blueprint.Catalog{App: s.grant.Name, Title: s.title()}
	for i := range s.manifest.Entities {
		catalog.Entities = append(catalog.Entities, s.describe(&s.manifest.Entities[i]))
	}
	return catalog
}

func (s *Source) describe(e *Entity) blueprint.Entity {
	entity := blueprint.Entity{Name: e.Name, Doc: cmp.Or(e.Doc, s.manifest.Doc), Naming: naming(e)}
	switch {
	case e.ForEach != nil:
		entity.Fields = []blueprint.Field{
			{Name: "id", Label: "ID", Type: blueprint.Text},
			{Name: e.ForEach.As, Label: labelFor(e.ForEach.As), Type: blueprint.RefTo(e.ForEach.Entity)},
		}
	case e.fieldIndex("id") < 0:
		entity.Fields = []blueprint.Field{{Name: "id", Label: "ID", Type: blueprint.Number, Doc: "counts the rows in the order in which Graft first saw them"}}
	}
	for _, f := range e.Fields {
		field := blueprint.Field{Name: f.Name, Label: cmp.Or(f.Label, labelFor(f.Name)), Doc: f.Doc, Type: fieldTypes[f.Type]}
		if f.Unit == "%" {
			field.Format = "percent"
		} else if f.Unit != "" {
			field.Doc = cmp.Or(f.Doc, "in "+f.Unit)
		}
		if f.Name != "id" || e.ForEach == nil {
			entity.Fields = append(entity.Fields, field)
		}
	}
	for _, child := range s.children(e) {
		entity.Fields = append(entity.Fields, blueprint.Field{Name: child.Name, Label: labelFor(child.Name), Type: blueprint.ListOf(blueprint.RefTo(child.Name))})
	}
	if e.Link != "" {
		entity.Link = linkField
		entity.Fields = append(entity.Fields, blueprint.Field{Name: linkField, Type: blueprint.Text, Hidden: true})
	}
	return entity
}

func (s *Source) children(e *Entity) (children []*Entity) {
	for i := range s.manifest.Entities {
		if child := &s.manifest.Entities[i]; s.manifest.parent(child) == e {
			children = append(children, child)
		}
	}
	return children
}

// naming gives the field by which people would know a row.
func naming(e *Entity) string {
	texts := slices.DeleteFunc(slices.Clone(e.Fields), func(f Field) bool { return f.Type != typeText || f.Name == "id" })
	if e.Naming != "" || len(texts) == 0 {
		return cmp.Or(e.Naming, "id")
	}
	usual := slices.IndexFunc(texts, func(f Field) bool { return f.Name == "name" || f.Name == "title" })
	return texts[max(usual, 0)].Name
}

func labelFor(name string) string {
	if name == "id" {
		return "ID"
	}
	return strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")
}
