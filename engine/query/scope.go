package query

import (
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// scope is the names in reach: a row's fields and, unless it is a record's own, the shared names.
type scope struct {
	c      *Compiler
	row    *Query
	shared bool
}

func (s scope) Lookup(name string) (expr.Symbol, bool) {
	if f := s.row.field(name); f != nil {
		return expr.Symbol{Type: f.Type, OnDemand: f.OnDemand, Costly: f.costly}, true
	}
	if !s.shared || strings.HasPrefix(name, answersPrefix) && s.row.field("answers") != nil {
		return expr.Symbol{}, false
	}
	t, _, found := s.c.shared(name)
	id, isControl := strings.CutPrefix(name, "controls.")
	return expr.Symbol{Type: t, Shared: true, Range: found && isControl && s.c.control(id).Type == "date_range"}, found
}

func (s scope) Names() []string {
	names := s.row.names()
	if !s.shared {
		return names
	}
	names = append(names, "now", "today")
	if s.c.catalog.People != "" {
		names = append(names, "me")
	}
	for _, control := range s.c.doc.Controls {
		names = append(names, "controls."+control.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(s.c.doc.Refs)) {
		names = append(names, "refs."+id)
	}
	names = append(names, s.c.answerNames()...)
	for _, own := range s.c.doc.Tables {
		names = append(names, "tables."+own.ID)
	}
	for _, key := range slices.Sorted(maps.Keys(s.c.catalog.Page)) {
		names = append(names, "page."+key)
	}
	return names
}

func (s scope) Of(entity string) expr.Scope { return scope{c: s.c, row: s.c.shape(entity)} }

// shared finds a name that has one value for all rows.
func (c *Compiler) shared(name string) (blueprint.Type, needs, bool) {
	family, id, _ := strings.Cut(name, ".")
	ref, isRef := c.doc.Refs[id]
	_, isOwn := c.doc.Table(id)
	switch {
	case name == "now":
		return blueprint.Time, needs{}, true
	case name == "today":
		return blueprint.Date, needs{}, true
	case name == "me" && c.catalog.People != "":
		return blueprint.RefTo(c.catalog.People), needReferred(c.catalog.People), true
	case family == "page" && c.catalog.Page[id] != "":
		return blueprint.RefTo(c.catalog.Page[id]), needReferred(c.catalog.Page[id]), true
	case family == "refs" && isRef:
		entity, ok := c.catalog.Stored(ref.Entity)
		if !ok {
			return blueprint.Type{}, needs{}, true
		}
		return blueprint.RefTo(entity.Name), needRecords(entity.Name).with(needs{refs: []string{id}, beyondPage: len(entity.Within) > 0}), true
	case family == "tables" && isOwn:
		t, wanted := c.ownList(id)
		return t, wanted, true
	case c.isAnswer(name):
		return c.inputs.Type(id), needs{controls: true}, true
	case family == "controls" && c.control(id) != nil:
		if t, ok := c.controlType(id); ok {
			return t, needs{controls: true}, true
		}
		return blueprint.Type{}, needs{}, true
	default:
		return blueprint.Type{}, needs{}, false
	}
}

func (c *Compiler) control(id string) *blueprint.Control {
	if i := slices.IndexFunc(c.doc.Controls, func(control blueprint.Control) bool { return control.ID == id }); i >= 0 {
		return &c.doc.Controls[i]
	}
	return nil
}

// compile checks an expression and works out what it reads. A field's exact name needs no parsing, so it may be any text.
func (c *Compiler) compile(over *Query, source string) (*Expr, []expr.Fault) {
	if over == nil {
		return nil, nil
	}
	names := scope{c: c, row: over, shared: true}
	if f := over.field(source); f != nil {
		if f.Type.Kind == "" {
			return nil, nil
		}
		symbol, _ := names.Lookup(source)
		return c.describe(over, source, expr.NameOf(source, symbol)), nil
	}
	node, faults := expr.Compile(source, names)
	if node == nil {
		return nil, faults
	}
	return c.describe(over, source, node), nil
}

func (c *Compiler) describe(over *Query, source string, node *expr.Node) *Expr {
	var value field
	if f := c.fieldAt(over, node); f != nil {
		value = field{Field: f.Field, known: f.known, periods: f.periods}
	} else if node.Is(expr.Was) {
		name, _ := node.Args[1].Text()
		value.Format = c.pastShape().field(name).Format
	}
	value.provenance, value.timing, value.Recorded = c.trace(over, node), timingOf(over, node), false
	value.Name, value.Type, value.OnDemand, value.via = source, node.Type, node.OnDemand, c.via(over, node)
	value.costly = node.Costly()
	node.Walk(func(part *expr.Node) {
		if f := c.fieldAt(over, part); f != nil {
			value.needs = value.needs.with(f.needs)
		} else if part.Kind == expr.Name {
			_, needs, _ := c.shared(part.Name)
			value.needs = value.needs.with(needs)
		} else if part.Is(expr.Was) {
			value.needs = value.needs.with(c.lookingBack(part))
		}
	})
	return &Expr{Field: value.Field, node: node, value: value}
}

// fieldAt finds the field that a node reads, if it is a name or a path.
func (c *Compiler) fieldAt(over *Query, node *expr.Node) *field {
	switch {
	case node.Kind == expr.Name && !node.Shared():
		return over.field(node.Name)
	case node.Kind != expr.Member:
		return nil
	case c.via(over, node.Args[0]) != "":
		return c.shape(c.via(over, node.Args[0])).field(node.Name)
	default:
		return c.shape(node.Args[0].Type.Entity).field(node.Name)
	}
}

// via names the subset that a node's records come from, so that self.due on open tasks does not ask for all tasks.
func (c *Compiler) via(over *Query, node *expr.Node) string {
	if f := c.fieldAt(over, node); f != nil {
		return f.via
	}
	if node.Kind == expr.Variable {
		return c.via(over, node.Over)
	}
	if slices.ContainsFunc([]string{"filter", "sortBy", "sort", "reverse", "distinct", "first", "last", "[]"}, node.Is) {
		return c.via(over, node.Args[0])
	}
	return ""
}

// numbered gives rows' positions as a column that sorts by them.
func numbered(rows table.Selection) table.Column { return table.Dates(rows.Rows()) }
