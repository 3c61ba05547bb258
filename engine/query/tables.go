package query

import (
	"fmt"
	"slices"
	"strings"

	"graft/blueprint"
)

// table finds a table by name. A query hides an entity of its name, except from itself.
func (c *Compiler) table(path, name string, scope blueprint.Scope) *Query {
	i := c.queryIndex(name)
	if own := c.isSource(name) && strings.HasPrefix(path, queryPath(i)+"/"); i >= 0 && !own {
		return c.query(path, i)
	}
	if dataset, ok := c.datasets[name]; ok {
		return dataset
	}
	if _, isOwn := c.doc.Table(name); isOwn {
		if own := c.ownTable(name); own != nil {
			return own.Rows
		}
		return nil
	}
	if only, isOnly := c.catalog.OnlyEntityOf(name); isOnly { // the blueprint has listed this name, so it wins over an entity of the app
		return c.entity(only, scope)
	}
	known := c.entityNames()
	if slices.Contains(known, name) {
		return c.entity(name, scope)
	}
	if form, isForm := c.formTable(path, name); isForm {
		return form
	}
	for _, dataset := range c.doc.Data {
		known = append(known, dataset.ID)
	}
	for _, own := range c.doc.Tables {
		known = append(known, own.ID)
	}
	for _, query := range c.doc.Queries {
		known = append(known, query.ID)
	}
	c.problems.Add(path, fmt.Sprintf("unknown entity or query %q", name), blueprint.Suggest(name, known))
	return nil
}

func (c *Compiler) entityNames() []string {
	var names []string
	for _, entity := range c.catalog.Entities {
		names = append(names, entity.Name)
	}
	return names
}

// isSource says whether an entity or a dataset has the name.
func (c *Compiler) isSource(name string) bool {
	_, isEntity := c.catalog.Entity(name)
	_, isOnly := c.catalog.OnlyEntityOf(name)
	return isEntity || isOnly || c.datasets[name] != nil
}

// isUsed says that an entity is one of another app or of a source. Nothing may keep the id of such a record, which may mean another later.
func isUsed(entity string) bool {
	app, _ := blueprint.SplitUsed(entity)
	return app != ""
}

// isTaken says whether a query or a dataset may not have the name. Those of history stay free, since saved features may use them.
func (c *Compiler) isTaken(name string) bool {
	entity, isEntity := c.catalog.Entity(name)
	return isEntity && !entity.NameIsFree && entity.Recorded == nil && !c.isPast(name) || c.datasets[name] != nil
}

func (c *Compiler) queryIndex(id string) int {
	return slices.IndexFunc(c.doc.Queries, func(q blueprint.Query) bool { return q.ID == id })
}

func queryPath(i int) string { return fmt.Sprintf("/queries/%d", i) }

// query compiles the blueprint's i-th query, once. path is where it is asked for.
func (c *Compiler) query(path string, i int) *Query {
	key := queryKey{i, c.onlyCards}
	if q, done := c.queries[key]; done {
		return q
	}
	spec := c.doc.Queries[i]
	if slices.Contains(c.open, i) {
		hint := "a query reads an entity or an earlier query"
		if strings.HasPrefix(path, "/controls/") {
			hint = "take the control's options from an entity, or from a query that does not read the control"
		}
		c.problems.Add(path, fmt.Sprintf("query %q depends on itself", spec.ID), hint)
		return nil
	}
	c.open = append(c.open, i)
	defer c.readCards(c.onlyCards && spec.Scope != blueprint.ScopeAll)()
	var q *Query
	from := c.table(queryPath(i)+"/from", spec.From, c.scopeOf(spec))
	if from != nil && spec.At != "" {
		from = c.asItStood(queryPath(i), spec, from)
	}
	if from != nil {
		spec, from = c.inParts(spec, from)
		q = c.build(queryPath(i), from, spec, true)
	}
	c.open, c.queries[key] = c.open[:len(c.open)-1], q
	return q
}

func (c *Compiler) scopeOf(spec blueprint.Query) blueprint.Scope {
	if spec.Scope != "" {
		return spec.Scope
	}
	return c.doc.Scope
}

func (c *Compiler) checkQueryID(i int) {
	id, path := c.doc.Queries[i].ID, queryPath(i)+"/id"
	switch {
	case id == "":
		c.problems.Add(path, "a query needs an id", "")
	case c.queryIndex(id) < i:
		c.problems.Add(path, fmt.Sprintf("two queries have the id %q", id), "rename one")
	case c.isTaken(id) && slices.ContainsFunc(c.doc.Queries, func(other blueprint.Query) bool { return other.ID != id && slices.Contains(other.Sources(), id) }):
		c.problems.Add(path, fmt.Sprintf("%q is also the name of an entity or dataset, so it is unclear which one the other queries read", id), "rename the query")
	}
}
