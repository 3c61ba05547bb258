package widget

import (
	"cmp"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
)

// ranking lets the rows of a list be dragged into another of the app's own orders, such as that of a column.
type ranking struct {
	action *action
	// place and within are on the action's record.
	place  *query.Expr
	within []*query.Expr
}

// ranking is nil unless one of a sheet's actions reorders records, and leaves their places to the viewer.
func (b *Builder) ranking(sheet *Sheet) *ranking {
	at := slices.IndexFunc(sheet.actions, func(a *action) bool {
		return a.declared.Ranking != nil && len(a.set)+len(a.computed) == 0 && a.asksOnlyOfFirst()
	})
	if at < 0 {
		return nil
	}
	a := sheet.actions[at]
	declared, onRecord := a.declared.Ranking, b.Over(b.Compiler.Referred(a.target.Type.Entity))
	a.Drag = &view.Drag{Before: declared.Before, After: declared.After}
	r := &ranking{action: a, place: onRecord.try(declared.Field)}
	for _, field := range declared.Within {
		r.within = append(r.within, onRecord.try(field))
	}
	return r
}

// mark gives a rank to the rows that can be dragged. Where rows are not shown in the app's order, a drop would have no clear meaning.
func (r *ranking) mark(c *Context, rows *query.Rows, marks []view.Mark) error {
	if r == nil {
		return nil
	}
	refs, positions, err := r.action.candidates(rows)
	if err != nil {
		return err
	}
	records, err := c.Run.Referred(refs)
	if err != nil {
		return err
	}
	ranks := make([]string, len(positions))
	for _, field := range r.within {
		values, err := c.Eval(records, field)
		if err != nil {
			return err
		}
		for i, v := range values {
			ranks[i] += value.Key(v) + ","
		}
	}
	places, err := c.Eval(records, r.place)
	if err != nil {
		return err
	}
	movable := func(i int) bool { return marks[positions[i]].Targets[r.action.ID] != noRecord }
	last, disordered := map[string]float64{}, map[string]bool{}
	for i, rank := range ranks {
		if place, _ := places[i].(float64); movable(i) {
			disordered[rank], last[rank] = disordered[rank] || place < last[rank], place
		}
	}
	for i, rank := range ranks {
		if movable(i) && !disordered[rank] {
			marks[positions[i]].Rank = rank
		}
	}
	return nil
}

// sortByPlace puts rows in the order of the places that are computed for them. Taken from the top, each then stays where it is put.
func (a *action) sortByPlace(byRow [][]blueprint.Change) {
	ranking := a.declared.Ranking
	if ranking == nil || a.computed[ranking.Field] == nil {
		return
	}
	place := func(changes []blueprint.Change) float64 {
		n, _ := changes[0].Values[ranking.Field].(float64)
		return n
	}
	slices.SortStableFunc(byRow, func(x, y []blueprint.Change) int { return cmp.Compare(place(x), place(y)) })
}
