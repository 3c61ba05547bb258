package widget

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
	"graft/internal/xslices"
)

var pathPattern = regexp.MustCompile(`^[A-Za-z_]\w*(\.[A-Za-z_]\w*)*$`)

// Field is one value shown of each row.
type Field struct {
	// Field describes it to the renderer. Its Name is the text that the blueprint wrote.
	view.Field
	Expr *query.Expr

	tones     toneRules
	record    *query.Expr // the record that this value names, and so links to
	isAddress bool        // the value is itself a record's address
	namesakes *value.Namesakes
	names     bool // it names a group, a lane or a card
	// alsoShows gives further texts that a search should find, which are on screen because of this field.
	alsoShows func(c *Context, rows *query.Rows) ([]table.Column, error)
}

// Field compiles a field, path or expression. It is nil for no source. If kinds are given, it must be of one.
func (b *Builder) Field(key, source string, kinds ...blueprint.Kind) *Field {
	if source == "" {
		return nil
	}
	e := b.Compiler.Expr(b.At(key), b.Query, source)
	if e == nil {
		return nil
	}
	if len(kinds) > 0 && !slices.Contains(kinds, e.Type.Kind) {
		wanted := strings.Join(xslices.Map(kinds, func(kind blueprint.Kind) string { return string(kind) }), " or ")
		b.Problem(key, fmt.Sprintf("%q is %s, but must be %s", source, e.Type, wanted), b.fieldsOf(kinds))
		return nil
	}
	f := &Field{Expr: e, Field: view.Field{
		Name: source, Label: cmp.Or(e.Label, heading(source)), Kind: string(e.Type.Kind), Unit: string(e.Type.Unit), Format: e.Format,
		MayBeUnknown: e.Unknown,
	}}
	b.linkField(f)
	b.tellApart(f)
	return f
}

// Columns compiles a list of columns, leaving out those with a problem.
func (b *Builder) Columns(key string, columns []blueprint.Column) []*Field {
	if !b.within(key, len(columns), MaxColumns) {
		return nil
	}
	var fields []*Field
	for i, column := range columns {
		at := fmt.Sprintf("%s/%d", key, i)
		f := b.Field(at+"/field", column.Field)
		b.Format(at+"/format", column.Format, f)
		tones := b.toneRules(at+"/tones", column.Tones)
		if f != nil {
			f.Label, f.Verbatim, f.tones = cmp.Or(column.Label, f.Label), column.Label != "", tones
			fields = append(fields, f)
		}
	}
	spellOutPaths(fields)
	return fields
}

// spellOutPaths heads a column with its whole path where the last part would not tell it from another, as with due and version.due.
func spellOutPaths(fields []*Field) {
	uses := map[string]int{}
	for _, f := range fields {
		uses[f.Label]++
	}
	for _, f := range fields {
		if uses[f.Label] > 1 && !f.Verbatim && strings.Contains(f.Name, ".") && pathPattern.MatchString(f.Name) {
			f.Label = heading(strings.ReplaceAll(f.Name, ".", "_"))
		}
	}
}

// Naming is the field that names the rows' own records; nil when they have none.
func (b *Builder) Naming() *Field {
	entity, ok := b.entity()
	if !ok {
		return nil
	}
	return b.Field("query", entity.Naming)
}

// linkField makes a record's name or id lead to the record. Only the app's own addresses become links,
// never one that a blueprint computed, which could carry data elsewhere.
func (b *Builder) linkField(f *Field) {
	origin := f.Expr.Origin
	entity, ok := b.Catalog.Stored(origin.Entity)
	if !ok {
		return
	}
	f.isAddress = origin.Field == entity.Link
	if origin.Field != entity.Naming && origin.Field != "id" {
		return
	}
	holder, isPath := strings.CutSuffix(f.Name, "."+origin.Field)
	if f.Name == origin.Field {
		holder = query.Self
	} else if !isPath {
		return
	}
	record := b.try(holder)
	if record == nil && isPath && origin.Field == entity.Naming {
		// A grouping keeps the path and loses the record, and "Name" alone would not say whose.
		f.Label = heading(holder)
	}
	if record == nil || record.Type.Entity != entity.Name {
		return
	}
	f.record = record
	if isPath && origin.Field == entity.Naming {
		f.Label = cmp.Or(record.Label, heading(holder))
	}
}

// tellApart applies to people everywhere, and to other records where each stands for a group.
// In a list of tasks, that two projects both have a Backlog confuses nobody.
func (b *Builder) tellApart(f *Field) {
	entity, ok := b.Catalog.Stored(f.Expr.Type.Entity)
	if ok && (entity.Handle != "" || slices.Contains(b.Query.Keys(), f.Name)) {
		f.namesakes = value.NewNamesakes(b.Compiler, entity)
	}
}

func (b *Builder) fieldsOf(kinds []blueprint.Kind) string {
	var names []string
	for _, field := range b.Query.Fields() {
		if slices.Contains(kinds, field.Type.Kind) {
			names = append(names, field.Name)
		}
	}
	if len(names) == 0 {
		return "compute one in the query"
	}
	return "use one of: " + strings.Join(names, ", ")
}

// heading turns days_late into "Days late". An expression stays as it is.
func heading(source string) string {
	if !pathPattern.MatchString(source) {
		return source
	}
	words := strings.ReplaceAll(source[strings.LastIndexByte(source, '.')+1:], "_", " ")
	return strings.ToUpper(words[:1]) + words[1:]
}
