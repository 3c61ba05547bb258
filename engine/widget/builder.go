package widget

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
)

// Builder compiles the parts of one widget. Each method takes the key that a problem would be reported at,
// relative to the widget, such as "x" or "y/0". One that meets a problem records it and returns nil.
type Builder struct {
	Scope
	Spec blueprint.Widget
	// Query is what fields and conditions are compiled on.
	Query *query.Query

	path   string
	widget *Widget
}

// Over is a builder of the same widget on other rows.
func (b *Builder) Over(q *query.Query) *Builder {
	other := *b
	other.Query = q
	return &other
}

// Problem records a problem with one of the widget's keys.
func (b *Builder) Problem(key, message, hint string) {
	b.Problems.Add(b.At(key), message, hint)
}

// At is the JSON Pointer of one of the widget's keys.
func (b *Builder) At(key string) string { return b.path + "/" + key }

// Condition compiles what must be true or false of each row. It is nil for no source.
func (b *Builder) Condition(key, source string) *query.Expr {
	if source == "" {
		return nil
	}
	return b.Compiler.Condition(b.At(key), b.Query, source)
}

// Derive compiles further steps on the rows. The blueprint does not hold those steps, so any problem is put at key.
func (b *Builder) Derive(key string, steps blueprint.Query) *query.Query {
	before := len(*b.Problems)
	derived := b.Compiler.Derive(b.At(key), b.Query, steps)
	for i := before; i < len(*b.Problems); i++ {
		(*b.Problems)[i].Path = b.At(key)
	}
	return derived
}

// try compiles an expression that the blueprint did not write, and that the rows may not allow.
func (b *Builder) try(source string) *query.Expr {
	before := len(*b.Problems)
	e := b.Compiler.Expr(b.path, b.Query, source)
	*b.Problems = (*b.Problems)[:before]
	return e
}

// entity is that of the rows' own records, if they have any.
func (b *Builder) entity() (*blueprint.Entity, bool) {
	if b.Query == nil {
		return nil, false
	}
	return b.Catalog.Stored(b.Query.Entity())
}

// lineage lists the blueprint's queries that lead to the widget's rows, nearest first.
func (b *Builder) lineage() []blueprint.Query {
	var queries []blueprint.Query
	unvisited := slices.Clone(b.Doc.Queries)
	name := b.Spec.Query
	for {
		i := slices.IndexFunc(unvisited, func(q blueprint.Query) bool { return q.ID == name })
		if i < 0 {
			return queries
		}
		queries, name = append(queries, unvisited[i]), unvisited[i].From
		unvisited = slices.Delete(unvisited, i, i+1)
	}
}

func (b *Builder) within(key string, count, limit int) bool {
	if count > limit {
		b.Problem(key, fmt.Sprintf("there are %d; the limit is %d", count, limit), "split the widget in two")
	}
	return count <= limit
}
