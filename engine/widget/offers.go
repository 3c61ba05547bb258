package widget

import (
	"maps"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
)

// offer gives the sheet its actions. A record that an action reaches by a path becomes part of the row's key,
// so that a key can never come to mean another record.
func (s *Sheet) offer(actions []*action) {
	s.actions = actions
	for _, a := range actions {
		for _, step := range a.steps() {
			if step.on != "" && !slices.Contains(s.paths, step.on) {
				s.paths, s.identity = append(s.paths, step.on), append(s.identity, step.target)
			}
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
		if f.Name == path && unchanged && a.asksFor(param.Name) && a.asksOnlyOfFirst() {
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
		made, err := a.offerOn(c, rows)
		if err != nil {
			return err
		}
		for i, record := range made.records {
			note(&marks[i].Targets, a.ID, record)
			marks[i].ViewOnly = (marks[i].ViewOnly || made.forbidden[i]) && marks[i].Targets == nil
		}
	}
	return nil
}

// noRecord stands where an action is not offered.
var noRecord blueprint.ID

// offers is what one action would do to some rows, row for row.
type offers struct {
	records   []blueprint.ID
	forbidden []bool           // the user may not change the record
	computed  map[string][]any // by parameter
	then      []offers         // of the button's further changes
}

// offerOn withdraws the action where a computed value is missing: "a week later" must not clear a date.
func (a *action) offerOn(c *Context, rows *query.Rows) (made offers, err error) {
	made.records, made.forbidden, err = a.records(c, rows)
	if err != nil {
		return made, err
	}
	made.computed = map[string][]any{}
	for _, name := range slices.Sorted(maps.Keys(a.computed)) {
		made.computed[name], err = c.Eval(rows, a.computed[name])
		if err != nil {
			return made, err
		}
		for i, v := range made.computed[name] {
			if v == nil {
				made.records[i] = noRecord
			}
		}
	}
	for _, step := range a.then {
		further, err := step.offerOn(c, rows)
		if err != nil {
			return made, err
		}
		made.then = append(made.then, further)
		for i, forbidden := range further.forbidden {
			if forbidden { // or the button would do only part of what it says
				made.records[i], made.forbidden[i] = noRecord, true
			}
		}
	}
	return made, nil
}

// records gives the id of the record that each row would change, where the app allows that,
// and says of each row whether it is the user's rights that stand in the way.
func (a *action) records(c *Context, rows *query.Rows) (records []blueprint.ID, forbidden []bool, err error) {
	refs, positions, err := a.candidates(rows)
	if err != nil {
		return nil, nil, err
	}
	targets, err := c.Run.Referred(refs)
	if err != nil {
		return nil, nil, err
	}
	allowed, err := truths(targets, a.allowed)
	if err != nil {
		return nil, nil, err
	}
	applies, err := truths(targets, a.applies)
	if err != nil {
		return nil, nil, err
	}
	described, err := c.Run.Describe(refs)
	if err != nil {
		return nil, nil, err
	}
	records, forbidden = make([]blueprint.ID, rows.Len()), make([]bool, rows.Len())
	for i, position := range positions {
		forbidden[position] = !allowed[i]
		if id := table.IDAt(described.IDs, i); allowed[i] && applies[i] && !id.IsNew() {
			records[position] = id
		}
	}
	return records, forbidden, nil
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
