package widget

import (
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// offer gives the sheet its actions. A record that an action reaches by a path becomes part of the row's key,
// so that a key can never come to mean another record.
func (s *Sheet) offer(actions []*action) {
	s.actions = actions
	var paths []string
	for _, a := range actions {
		if a.on != "" && !slices.Contains(paths, a.on) {
			paths, s.identity = append(paths, a.on), append(s.identity, a.target)
		}
		for _, f := range s.Fields {
			if f.Edit == nil {
				f.Edit = a.edit(f)
			}
		}
	}
}

// edit finds the parameter, if any, that the viewer supplies to change this field.
func (a *action) edit(f *Field) *view.Edit {
	for _, param := range a.declared.Params {
		path := param.Edits
		if a.on != "" {
			path = a.on + "." + path
		}
		unchanged := f.Expr.Origin == table.FieldName{Entity: a.declared.Entity, Field: param.Edits}
		if f.Name == path && unchanged && a.asksFor(param.Name) {
			return &view.Edit{Action: a.ID, Param: param.Name}
		}
	}
	return nil
}

func (s *Sheet) describeActions() []view.Action {
	var actions []view.Action
	for _, a := range s.actions {
		actions = append(actions, a.Action)
	}
	return actions
}

func (s *Sheet) markTargets(c *Context, rows *query.Rows, marks []view.Mark) error {
	for _, a := range s.actions {
		changes, err := a.changes(c, rows)
		if err != nil {
			return err
		}
		for i, change := range changes {
			if change != nil {
				note(&marks[i].Targets, a.ID, change.Record)
			}
		}
	}
	return nil
}

// changes gives, row for row, the change with its fixed and computed values; nil where the action is not offered.
// A computed value that is missing withdraws the action: "a week later" must not clear a date.
func (a *action) changes(c *Context, rows *query.Rows) ([]*blueprint.Change, error) {
	changes, err := a.targets(c, rows)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(a.computed)) {
		values, err := c.Eval(rows, a.computed[name])
		if err != nil {
			return nil, err
		}
		for i, v := range values {
			if v == nil || changes[i] == nil {
				changes[i] = nil
			} else {
				changes[i].Values[name] = value.Wire(v)
			}
		}
	}
	return changes, nil
}

func (a *action) targets(c *Context, rows *query.Rows) ([]*blueprint.Change, error) {
	refs, positions, err := a.candidates(rows)
	if err != nil {
		return nil, err
	}
	records, err := c.Run.Referred(refs)
	if err != nil {
		return nil, err
	}
	allowed, err := truths(records, a.allowed)
	if err != nil {
		return nil, err
	}
	targets, err := c.Values(refs)
	changes := make([]*blueprint.Change, rows.Len())
	for i, target := range targets {
		if id, numbered := value.Wire(target).(float64); numbered && allowed[i] {
			changes[positions[i]] = &blueprint.Change{Action: a.Type, Record: int64(id), Values: map[string]any{}}
			maps.Copy(changes[positions[i]].Values, a.set)
		}
	}
	return changes, err
}

// candidates gives the records of the rows that have one and meet the blueprint's condition, and those rows' positions.
func (a *action) candidates(rows *query.Rows) (table.Refs, []int32, error) {
	wanted, err := truths(rows, a.when)
	if err != nil {
		return table.Refs{}, nil, err
	}
	column, err := rows.Eval(a.target)
	if err != nil {
		return table.Refs{}, nil, err
	}
	positions := slices.DeleteFunc(table.Sequence(rows.Len()), func(i int32) bool {
		return !wanted[i] || table.IsMissing(column, int(i))
	})
	return table.Take(column, positions).(table.Refs), positions, nil
}
