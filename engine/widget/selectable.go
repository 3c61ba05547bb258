package widget

import (
	"fmt"
	"slices"

	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/view"
)

// Selectable gives the marks of the rows that an intent means and that have an action.
// A viewer who selects all holds these, so a row that comes to match later is not among them.
func (w *Widget) Selectable(env Env, intent view.Intent) (marks []view.Mark, err error) {
	if len(w.actionsOf(intent.Widget)) == 0 {
		return nil, fmt.Errorf("the widget %q has no actions", intent.Widget)
	}
	err = env.Run.Attempt(func() error {
		c, rows, _, err := w.meant(env, intent)
		if err != nil {
			return err
		}
		marks, err = w.sheet.selectable(c, rows)
		return err
	})
	return marks, err
}

func (s *Sheet) selectable(c *Context, rows *query.Rows) ([]view.Mark, error) {
	offered := make([]bool, rows.Len())
	for _, a := range s.actions {
		made, err := a.offerOn(c, rows)
		if err != nil {
			return nil, err
		}
		for i, record := range made.records {
			offered[i] = offered[i] || record != noRecord
		}
	}
	rows = rows.Take(slices.DeleteFunc(table.Sequence(rows.Len()), func(i int32) bool { return !offered[i] }))
	if rows.Len() > MaxChanges {
		return nil, TooMany(rows.Len())
	}
	// With no fields, nothing is read but what identifies and names each row.
	bare, out := *s, view.Widget{}
	bare.Fields = nil
	err := bare.Fill(c, rows, &out)
	return out.Marks, err
}
