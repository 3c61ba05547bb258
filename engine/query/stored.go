package query

import (
	"fmt"
	"slices"

	"graft/blueprint"
	"graft/engine/expr"
	"graft/engine/table"
)

// stored gives every record of an entity.
func (r *Run) stored(entity *blueprint.Entity) *relation {
	shape := r.program.shapes[entity.Name]
	rel := &relation{picked: table.All(r.table(entity.Name).Len)}
	derived := map[string]func(table.Selection) table.Column{}
	rel.column = func(name string, rows table.Selection) table.Column {
		switch name {
		case Self:
			return table.Refs{Entity: entity.Name, Rows: rows.Rows()}
		case tieField:
			return numbered(rows)
		}
		f := shape.field(name)
		if f.derived == nil {
			return r.read(f, rows)
		}
		if derived[name] == nil {
			derived[name] = r.remembering(func(rows table.Selection) table.Column {
				return r.machine.Convert(r.machine.Eval(f.derived.node, rel, rows), f.Type)
			})
		}
		return derived[name](rows)
	}
	return rel
}

func (r *Run) table(entity string) *table.Table {
	found := r.input.Snapshot.Tables[entity]
	if found == nil {
		r.absent(table.FieldName{Entity: entity})
	}
	return found
}

func (r *Run) column(name table.FieldName) table.Column {
	found := r.table(name.Entity).Columns[name.Field]
	if found == nil {
		r.absent(name)
	}
	return found
}

func (r *Run) absent(name table.FieldName) {
	if err := r.input.Snapshot.Failed[name.Entity]; err != nil {
		expr.Abort(err)
	}
	if needField(name.Entity, name.Field).awaits(r.input.Snapshot.Loading) {
		expr.Abort(ErrLoading)
	}
	if name.Field == "" {
		expr.Abort(fmt.Errorf("the app's %s were not read", name.Entity))
	}
	expr.Abort(fmt.Errorf("the field %s of the app's %s was not read", name.Field, name.Entity))
}

// read gives a stored field. Of an on-demand one it notes the records touched, and gives those unread as missing.
func (r *Run) read(f *field, rows table.Selection) table.Column {
	column := r.machine.Select(r.column(f.Origin), rows)
	if unknown := r.table(f.Origin.Entity).Unknown[f.Name]; f.Recorded && unknown != nil {
		if !rows.IsAll() {
			unknown = table.Gather(unknown, rows.Rows(), false)
		}
		r.doubtUnless(!slices.Contains(unknown, true), unknownValues)
	}
	if !f.OnDemand {
		return column
	}
	r.touch(f.Origin, rows)
	switch c := column.(type) {
	case table.Lists:
		return r.withoutUnread(c)
	case table.Maps:
		c.Keys = r.withoutUnread(c.Keys)
		return c
	default:
		return column
	}
}

func (r *Run) touch(name table.FieldName, rows table.Selection) {
	if rows.IsAll() {
		r.touched[name] = table.MarkAll(rows.Len())
		return
	}
	if r.touched[name] == nil {
		r.touched[name] = table.MarkNone(r.table(name.Entity).Len)
	}
	r.touched[name].Mark(rows.Rows())
}

func (r *Run) withoutUnread(lists table.Lists) table.Lists {
	if slices.Contains(lists.Unread, true) {
		r.unread++
		lists.Absent = lists.Unread
	}
	lists.Unread = nil
	return lists
}

// Demand is what has been touched of the on-demand fields.
func (r *Run) Demand() table.Demand {
	demand := table.Demand{}
	for name, touched := range r.touched {
		records := r.input.Snapshot.Tables[name.Entity]
		rows := table.All(records.Len).Marked(touched, new(table.Scratch))
		if rows.Len() == 0 {
			continue
		}
		demand[name] = rows.Of(records.Columns["id"])
		if _, texts := demand[name].(table.Texts); texts {
			// Two demands are compared, so texts must not keep the dictionary of the snapshot that they came from.
			demand[name] = table.Demand{}.With(table.Demand{name: demand[name]})[name]
		}
	}
	return demand
}
