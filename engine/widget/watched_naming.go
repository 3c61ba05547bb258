package widget

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

const (
	// namingFields is how many of a row's own fields stand for it where no record does.
	namingFields = 5
	// maxNameLength bounds each part of a row's text, in characters.
	maxNameLength = 200
)

// naming is how a notice tells of a row, as in "#7 Fix the login · Website".
type naming struct {
	parts []namedValue
	// record is the one that the notice links to, and pages are those that it belongs to, by key.
	record *query.Expr
	pages  map[string]*query.Expr
}

type namedValue struct {
	value *query.Expr
	// label stands before a value that means nothing alone. numbered puts the record's id before its name.
	label    string
	numbered bool
	// groupLabel names a group's key, for when its value is missing.
	groupLabel string
}

// naming names a row by what identifies it, by its figures if it is a group, and by where it belongs.
func (b *Builder) naming(identity []*query.Expr) (n naming) {
	self := b.try(query.Self)
	var described []*query.Expr
	shown := compiled(append([]*query.Expr{self}, identity...))
	if entity := b.entityOf(self); entity == nil || entity.Naming == "" {
		shown = append(compiled(identity), b.ownFields(entity)...)
	} else if entity.Owned != nil {
		shown = append(shown, b.try(query.Self+"."+entity.Owned.Back))
	} else if entity.Recorded != nil { // many such rows have one task's name
		described = slices.DeleteFunc(b.ownFields(entity), func(e *query.Expr) bool { return e.Name == entity.Naming })
		shown = append(shown, described...)
	}
	linked := slices.IndexFunc(shown, func(e *query.Expr) bool { return b.entityOf(e) != nil && b.entityOf(e).Link != "" })
	if linked >= 0 {
		n.record = shown[linked]
	}
	n.pages = b.pagesOf(cmp.Or(self, n.record))
	if scope := n.pages[b.Catalog.OuterPage()]; scope != nil {
		shown = append(shown, scope)
	} else if self == nil && b.Query.Narrowed() { // missing unless the rows are those of one page
		shown = append(shown, b.try("page."+b.Catalog.OuterPage()))
	}
	for _, e := range compiled(shown) {
		entity := b.entityOf(e)
		if e.Name == "id" || strings.HasSuffix(e.Name, ".id") || entity != nil && entity.Naming == "" {
			continue
		}
		part := namedValue{value: e, numbered: entity != nil && b.Catalog.Cards != nil && entity.Name == b.Catalog.Cards.Entity}
		label := cmp.Or(e.Label, strings.ReplaceAll(e.Name, "_", " "))
		if slices.Contains(b.Query.Keys(), e.Name) {
			part.groupLabel = label
		}
		if e.Type.Kind == blueprint.KindNumber || e.Type.Kind == blueprint.KindBool || slices.Contains(described, e) {
			part.label = label
		}
		n.parts = append(n.parts, part)
	}
	return n
}

// ownFields compiles the few fields that sum up a row: an entity's brief ones, or else the first that cost no calls.
func (b *Builder) ownFields(entity *blueprint.Entity) (fields []*query.Expr) {
	for _, field := range b.Query.Fields() {
		telling := entity == nil && len(fields) < namingFields
		if entity != nil { // the notice has a time of its own
			telling = slices.Contains(entity.Brief, field.Name) && field.Name != happenedField && field.Type.Kind != blueprint.KindBool
		}
		if telling && !field.OnDemand && field.Name != "id" {
			fields = append(fields, b.try(field.Name))
		}
	}
	return compiled(fields)
}

// pagesOf compiles the paths from a record to the pages that it belongs to.
func (b *Builder) pagesOf(record *query.Expr) map[string]*query.Expr {
	pages := map[string]*query.Expr{}
	entity := b.entityOf(record)
	if entity == nil {
		return pages
	}
	for key, pageEntity := range b.Catalog.Page {
		path, _, isPath := strings.Cut(entity.Within[key], " == page."+key)
		if pageEntity == entity.Name {
			pages[key] = record
		} else if isPath {
			pages[key] = b.try("(" + record.Name + ")." + path)
		}
	}
	maps.DeleteFunc(pages, func(_ string, e *query.Expr) bool { return e == nil })
	return pages
}

func (n naming) describe(c *Context, rows *query.Rows, page view.Page) ([]WatchedRow, error) {
	described := make([]WatchedRow, rows.Len())
	for _, part := range n.parts {
		values, err := c.Eval(rows, part.value)
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			named := NamePart{part.label, part.write(v)}
			if named.Text == "" {
				named.Label = part.groupLabel
			}
			if named != (NamePart{}) && !slices.Contains(described[i].Name, named) {
				described[i].Name = append(described[i].Name, named)
			}
		}
	}
	for i := range described {
		described[i].Page = view.Page{}
		maps.Copy(described[i].Page, page)
	}
	for key, path := range n.pages {
		records, err := c.Eval(rows, path)
		if err != nil {
			return nil, err
		}
		for i, record := range records {
			if id, known := value.Wire(record).(float64); known {
				described[i].Page[key] = int64(id)
			}
		}
	}
	return described, n.link(c, rows, described)
}

func (n naming) link(c *Context, rows *query.Rows, described []WatchedRow) error {
	if n.record == nil {
		return nil
	}
	column, err := rows.Eval(n.record)
	if err != nil {
		return err
	}
	records, err := c.Run.Describe(column.(table.Refs))
	for i := range described {
		described[i].URL = value.Word(records.Links, i)
	}
	return err
}

// write gives a value as part of one line.
func (p namedValue) write(v any) string {
	if v == nil {
		return ""
	}
	text := []rune(strings.Join(strings.Fields(value.Text(v)), " "))
	switch {
	case p.value.Type.Kind == blueprint.KindTime:
		return strings.Replace(string(text[:len("2006-01-02T15:04")]), "T", " ", 1)
	case len(text) > maxNameLength:
		text = append(text[:maxNameLength], '…')
	}
	if p.numbered {
		return blueprint.IDOf(value.Wire(v)).Label() + " " + string(text)
	}
	return string(text)
}
