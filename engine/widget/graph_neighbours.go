package widget

import (
	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/query"
	"graft/engine/value"
)

// neighbours is what a graph joins to each row on one side. The expressions run beside the field's items, and may be nil.
type neighbours struct {
	field           *Field
	id, place, done *query.Expr
}

// neighbour is one item of that field in one row.
type neighbour struct {
	field       string
	row, item   int
	id          any
	name, place string
	done        bool
}

// neighbours also takes records that stand for rows, such as links, which can tell of a task that the viewer cannot open.
func (b *Builder) neighbours(key, source string) *neighbours {
	field := b.Field(key, source)
	if field == nil {
		return nil
	}
	var outside blueprint.Outside
	if entity, ok := b.Catalog.Stored(expr.ItemOf(field.Expr.Type).Entity); ok {
		outside = entity.Outside
	}
	if outside.For == "" || outside.For != b.Query.Entity() {
		outside.ID = ""
		if !b.namesRows(key, field) {
			return nil
		}
	}
	beside := func(path string) *query.Expr {
		switch {
		case path == "":
			return nil
		case field.Expr.Type.Kind == blueprint.KindList:
			return b.try("(" + source + ").map(neighbour, neighbour." + path + ")")
		}
		return b.try("(" + source + ")." + path)
	}
	return &neighbours{field, beside(outside.ID), beside(outside.Place), beside(outside.Done)}
}

func (n *neighbours) of(c *Context) (all []neighbour, err error) {
	columns := map[*query.Expr][]any{}
	for _, e := range []*query.Expr{n.field.Expr, n.id, n.place, n.done} {
		if e != nil && err == nil {
			columns[e], err = c.Eval(c.Rows, e)
		}
	}
	if err != nil {
		return nil, err
	}
	for row, items := range columns[n.field.Expr] {
		for item, v := range itemsOf(items) {
			beside := func(e *query.Expr, otherwise any) any {
				if e == nil || itemsOf(columns[e][row]) == nil {
					return otherwise
				}
				return itemsOf(columns[e][row])[item]
			}
			if v != nil {
				all = append(all, neighbour{n.field.Name, row, item, beside(n.id, v), value.Text(v), value.Text(beside(n.place, nil)), beside(n.done, nil) == true})
			}
		}
	}
	return all, nil
}
