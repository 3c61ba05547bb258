// Package query compiles a blueprint's queries and runs them over a snapshot.
package query

import (
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// Self is the name by which an expression reads the row's own record.
const Self = "self"

// Field describes a field of a query's rows, or the value of an expression.
type Field struct {
	Name     string
	Label    string // the catalog's; empty for a field that the blueprint made
	Format   string // the catalog's; sum, avg, min, max and median keep it
	Type     blueprint.Type
	Origin   table.FieldName // the stored entity's field that this is, unchanged; otherwise zero
	OnDemand bool            // reading it may cost calls to the app
	Recorded bool            // it is a record's own, and reading it costs reading history
	// Unknown says that a missing value is one that is not known, as the author of a change may be.
	Unknown bool
	Op      string // the aggregate or window op that made it
}

// field is a Field with what the compiler knows of it. One with no type is faulty, and has been reported.
type field struct {
	Field
	hidden  bool
	costly  bool
	earlier bool // it was computed as a value of was
	needs   needs
	via     string                  // the subset that its records were read through
	known   func(*Run) table.Column // every value it has, whatever the rows; nil when that is not known
	periods *dateRange              // the periods of as_of
	timing  timing
	derived *Expr  // the catalog's expression for it
	pending func() // compiles derived, on first use

	provenance provenance
}

func faulty(name string) *field { return &field{Field: Field{Name: name}} }

// step turns rows into other rows.
type step func(r *Run, in *relation) *relation

// Query is a compiled table.
type Query struct {
	fields []*field
	needs  needs // to know which rows there are
	input  func(*Run) *relation
	steps  []step

	// records names the entity when the rows are just some of its records, with nothing added.
	records string
	// owned reads an owned entity, asking only for the owners that can meet a condition.
	owned func(r *Run, condition []*expr.Node) *relation

	keys   []string
	source *Query

	lineage lineage

	later map[string]string // while it is compiled: a hint for each field that it does not have yet
}

// Fields lists the visible fields in order.
func (q *Query) Fields() []Field {
	var fields []Field
	for _, f := range q.fields {
		if !f.hidden && f.Type.Kind != "" {
			fields = append(fields, f.Field)
		}
	}
	return fields
}

// Entity is the stored entity whose record each row is tied to, as Self; empty when there is none.
func (q *Query) Entity() string {
	if self := q.field(Self); self != nil {
		return self.Type.Entity
	}
	return ""
}

// Has says whether the rows have a field, visible or not.
func (q *Query) Has(name string) bool { return q.field(name) != nil }

// Keys names the fields that the rows were grouped by.
func (q *Query) Keys() []string { return q.keys }

// Source describes the rows behind each group; nil unless the rows are groups.
func (q *Query) Source() *Query { return q.source }

// ReadsControls says whether a viewer's choice decides which rows there are.
func (q *Query) ReadsControls() bool { return q.needs.controls }

func (q *Query) field(name string) *field {
	i := slices.IndexFunc(q.fields, func(f *field) bool { return f.Name == name })
	if i < 0 {
		return nil
	}
	f := q.fields[i]
	if pending := f.pending; pending != nil {
		f.pending = nil
		pending()
	}
	return f
}

func (q *Query) names() []string {
	var names []string
	for _, f := range q.fields {
		if !f.hidden {
			names = append(names, f.Name)
		}
	}
	return names
}

// add appends a field, which hides an earlier one of its name. It leaves copies of the query as they were.
func (q *Query) add(f *field) {
	q.fields = slices.DeleteFunc(slices.Clone(q.fields), func(old *field) bool { return old.Name == f.Name })
	q.fields, q.records = append(q.fields, f), ""
}

func (q *Query) apply(r *Run, rows *relation) *relation {
	for _, step := range q.steps {
		rows = step(r, rows)
	}
	return rows
}

// Expr is a compiled expression. It runs on rows of its query, or of one derived without grouping.
type Expr struct {
	Field // Name is the source text
	node  *expr.Node
	value field // what a field holding its value would be
}

// ReadsPage says whether the expression reads the page that shows the feature.
func (e *Expr) ReadsPage() bool { return readsShared(e.node, "page.") }

// named describes a field that holds the expression's value.
func (e *Expr) named(name string) *field {
	if e == nil {
		return faulty(name)
	}
	f := e.value
	f.Name = name
	return &f
}

// reads says whether a part of an expression reads a field of its row that passes a test.
func reads(node *expr.Node, test func(name string) bool) bool {
	found := false
	node.Walk(func(n *expr.Node) { found = found || n.Kind == expr.Name && !n.Shared() && test(n.Name) })
	return found
}
