package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// recordName says that a text stands for a record, and that another record may have the same.
type recordName struct {
	record *reference
	text   *expr.Node
}

// nameIn finds the record that a text names. Those that belong to a parent, as columns do, are merged by name on purpose.
func (c *Compiler) nameIn(over *Query, node *expr.Node) *recordName {
	if node.Type.Kind != blueprint.KindText {
		return nil
	}
	f := c.fieldAt(over, node)
	if f != nil && node.Kind == expr.Name && f.provenance.name != nil {
		return f.provenance.name
	}
	if holder := c.holderOfName(over, node, f); holder != nil {
		entity, stored := c.catalog.Stored(holder.Type.Entity)
		if record := referenceAt(over, holder); record != nil && stored && entity.Parent == "" {
			return &recordName{record: record, text: node}
		}
	}
	for _, part := range valueParts(node) {
		if name := c.nameIn(over, part); name != nil {
			return name
		}
	}
	return nil
}

// holderOfName gives the record in owner.name or text(owner), or self for a person's own name.
// Other rows are grouped by their own name to find the duplicates.
func (c *Compiler) holderOfName(over *Query, node *expr.Node, f *field) *expr.Node {
	switch {
	case node.Is("text"):
		return node.Args[0]
	case !c.isNaming(f):
		return nil
	case node.Kind == expr.Member:
		return node.Args[0]
	case f.Origin.Entity == c.catalog.People && over.Entity() == c.catalog.People:
		return expr.NameOf(Self, expr.Symbol{Type: over.field(Self).Type})
	default:
		return nil
	}
}

func (c *Compiler) isNaming(f *field) bool {
	if f == nil {
		return false
	}
	entity, stored := c.catalog.Stored(f.Origin.Entity)
	return stored && entity.Naming == f.Origin.Field
}

// auditNamesakes warns of a key that takes two records for one because they share a name. beside is the keys that go with it.
func (c *Compiler) auditNamesakes(path string, rows *Query, key *Expr, beside []*Expr) {
	name := key.named("").provenance.name
	if name == nil || rows.lineage.detached || !name.record.readableIn(rows) {
		return
	}
	entity, _ := c.catalog.Stored(name.record.node.Type.Entity)
	if slices.ContainsFunc(beside, func(other *Expr) bool { return other != nil && identifies(other, entity) }) {
		return
	}
	c.checks = append(c.checks, check{path: path, needs: rows.needs.with(key.value.needs), find: func(r *Run) (string, string) {
		if !r.splits(r.rows(rows), []*Expr{key, {node: name.text}}, &Expr{node: name.record.node}) {
			return "", ""
		}
		return fmt.Sprintf("two of the %s have the same name, and %s takes them for one", entity.Name, key.Name),
			fmt.Sprintf("use the record itself, %s: it shows as its name, and keeps namesakes apart", name.record)
	}})
}

func identifies(key *Expr, entity *blueprint.Entity) bool {
	return key.Type.Entity == entity.Name || key.Origin.Entity == entity.Name && (key.Origin.Field == "id" || key.Origin.Field == entity.Handle)
}

// sharedName warns of a person who is picked by a name that someone else has too.
func (c *Compiler) sharedName(f *field, column table.Column, written string) (message, hint string) {
	names, ok := column.(table.Texts)
	if !ok || !c.isNaming(f) || f.Origin.Entity != c.catalog.People {
		return "", ""
	}
	code := int32(slices.Index(names.Words, written))
	holders := len(slices.DeleteFunc(slices.Clone(names.Codes), func(other int32) bool { return other != code || other == table.NoCode }))
	if holders < 2 {
		return "", ""
	}
	return fmt.Sprintf("%d of the %s are called %q, and this takes them for one", holders, f.Origin.Entity, written), "name the one that is meant under refs, and compare with refs.ID"
}
