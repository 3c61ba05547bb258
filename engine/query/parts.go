package query

import (
	"reflect"
	"slices"
	"strings"

	"graft/blueprint"
)

// inParts lets as_of count rows by the values that they had in each period, such as the swimlane of a stay. If the rows
// come from an entity that has parts, and are only narrowed or given fields on the way, it reads the parts in their place.
func (c *Compiler) inParts(spec blueprint.Query, from *Query) (blueprint.Query, *Query) {
	entity, ok := c.catalog.Entity(from.Entity())
	if spec.AsOf == nil || !ok || entity.Recorded == nil || entity.Recorded.Parts == nil || len(spec.Union) > 0 {
		return spec, from
	}
	times, parts := entity.Recorded.Times, entity.Recorded.Parts
	ends := []string{strings.TrimSpace(spec.AsOf.Start), strings.TrimSpace(spec.AsOf.End)}
	redefined := func(name string) bool { return from.field(name).Origin.Field != name }
	if !slices.Equal(ends, times) || slices.ContainsFunc(times, redefined) {
		return spec, from
	}
	checks := len(c.checks)
	cut := c.readingParts(spec, parts.Name)
	c.checks = c.checks[:checks] // the same queries have been checked as they are written
	if cut == nil {
		return spec, from
	}
	asOf := *spec.AsOf
	asOf.Start, asOf.End = parts.Recorded.Times[len(times)], parts.Recorded.Times[len(times)+1]
	spec.AsOf = &asOf
	return spec, cut
}

// readingParts compiles again what a query reads, from the parts. It is nil if a step would treat parts and whole rows differently.
func (c *Compiler) readingParts(spec blueprint.Query, parts string) *Query {
	i := c.queryIndex(spec.From)
	if i < 0 || spec.From == spec.ID {
		return c.entity(parts, c.scopeOf(spec))
	}
	earlier := c.doc.Queries[i]
	rowByRow := blueprint.Query{ID: earlier.ID, From: earlier.From, Scope: earlier.Scope, Join: earlier.Join,
		Expand: earlier.Expand, Compute: earlier.Compute, Where: earlier.Where, Sort: earlier.Sort}
	if !reflect.DeepEqual(earlier, rowByRow) {
		return nil
	}
	if from := c.readingParts(earlier, parts); from != nil {
		return c.build(queryPath(i), from, earlier, true)
	}
	return nil
}
