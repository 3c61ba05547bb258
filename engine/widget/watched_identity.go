package widget

import (
	"fmt"
	"regexp"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/internal/xslices"
)

// createdField is the field, if an entity has it, that tells a record from a later one with the same id.
const createdField = "created"

var fixedText = regexp.MustCompile(`^\s*('[^']*'|"[^"]*")\s*$`)

// watchedIdentity compiles what tells one watched row from another, in this run and in any later one.
func (b *Builder) watchedIdentity(spec blueprint.Watch) (parts []*query.Expr) {
	for i, source := range spec.Key {
		parts = append(parts, b.Compiler.Expr(b.At(fmt.Sprintf("key/%d", i)), b.Query, source))
	}
	if len(spec.Key) > 0 {
		return compiled(parts)
	}
	sources := b.identitySources(spec.Query, len(b.Doc.Queries))
	parts = compiled(xslices.Map(sources, b.try))
	varies := slices.ContainsFunc(parts, func(part *query.Expr) bool { return !b.isFixedText(spec.Query, part.Name) })
	if len(sources) > 0 && !varies {
		b.Problem("key", "these rows have no id, so one cannot be told from another", `list the fields that do, as in "key": ["name"]`)
	}
	return parts
}

func compiled(parts []*query.Expr) []*query.Expr {
	return slices.DeleteFunc(parts, func(part *query.Expr) bool { return part == nil })
}

// identitySources lists the fields that identify a table's rows, some of which they may have lost on the way.
// It is empty for a table that is one row of totals. depth bounds a faulty blueprint's cycle.
func (b *Builder) identitySources(table string, depth int) (sources []string) {
	q, isQuery := b.querySpec(table)
	switch {
	case !isQuery || depth < 0:
		return []string{query.Self, "id"}
	case len(q.Group)+len(q.Aggregate) > 0:
		return q.Group
	}
	for _, part := range append([]string{q.From}, q.Union...) {
		sources = append(sources, b.identitySources(part, depth-1)...)
		if from, _ := b.querySpec(part); len(q.Union) > 0 { // a text such as 'Mentioned' tells which table a row came from
			sources = append(sources, fixedTexts(from)...)
		}
	}
	for _, join := range q.Join {
		theirs := b.identitySources(join.From, depth-1)
		if !join.Many && !isLookup(join, theirs) {
			sources = append(sources, xslices.Map(theirs, func(source string) string { return joined(join.As, source) })...)
		}
	}
	var once []string
	for _, source := range append(sources, repeatedBy(q)...) {
		if !slices.Contains(once, source) {
			once = append(once, source)
		}
	}
	return once
}

func (b *Builder) querySpec(id string) (blueprint.Query, bool) {
	i := slices.IndexFunc(b.Doc.Queries, func(q blueprint.Query) bool { return q.ID == id })
	if i < 0 {
		return blueprint.Query{}, false
	}
	return b.Doc.Queries[i], true
}

func fixedTexts(q blueprint.Query) (names []string) {
	for _, compute := range q.Compute {
		if fixedText.MatchString(compute.Expr) {
			names = append(names, compute.As)
		}
	}
	return names
}

func (b *Builder) isFixedText(table, field string) bool {
	return slices.ContainsFunc(b.Doc.QueriesBehind(table), func(q blueprint.Query) bool { return slices.Contains(fixedTexts(q), field) })
}

// isLookup says that a join matches on all that identifies the other table's rows, so that it cannot repeat a row.
func isLookup(join blueprint.Join, theirs []string) bool {
	matched := map[string]bool{}
	for _, there := range join.On {
		matched[there] = true
	}
	if matched[query.Self] || matched["id"] {
		matched[query.Self], matched["id"] = true, true
	}
	return !slices.ContainsFunc(theirs, func(source string) bool { return !matched[source] })
}

func joined(as, source string) string {
	if source == query.Self {
		return as
	}
	return as + "." + source
}

// repeatedBy names the fields in which the copies of a row differ that a query's steps make.
func repeatedBy(q blueprint.Query) (names []string) {
	if q.Expand != nil {
		names = append(names, q.Expand.As)
	}
	if q.Follow != nil {
		names = append(names, q.Follow.As)
	}
	if q.Spread != nil {
		names = append(names, q.Spread.As)
	}
	if q.AsOf != nil {
		names = append(names, q.AsOf.As)
	}
	return names
}
