package widget

import (
	"time"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
)

// replacedTimes compiles, on the action's record, the field that each time in its form replaces.
func (b *Builder) replacedTimes(a *action) map[string]*query.Expr {
	times := map[string]*query.Expr{}
	for _, param := range a.declared.Params {
		if param.Type.Kind == blueprint.KindTime && param.Edits != "" && a.asksFor(param.Name) {
			times[param.Name] = b.try(param.Edits)
		}
	}
	return times
}

// timesOfDay gives, by parameter and row, the HH:MM of the time that would be replaced, if there is one.
func (a *action) timesOfDay(c *Context, rows *query.Rows) (map[string]map[int32]string, error) {
	refs, positions, err := a.candidates(rows)
	if err != nil {
		return nil, err
	}
	records, err := c.Run.Referred(refs)
	if err != nil {
		return nil, err
	}
	clocks := map[string]map[int32]string{}
	for name, field := range a.times {
		held, err := c.Eval(records, field)
		if err != nil {
			return nil, err
		}
		clocks[name] = map[int32]string{}
		for i, v := range held {
			if at, err := time.Parse(time.RFC3339, value.Text(v)); err == nil {
				clocks[name][positions[i]] = at.Format("15:04")
			}
		}
	}
	return clocks, nil
}

// withTimeOfDay completes a date given alone, so that choosing another day does not change the hour too.
func withTimeOfDay(asked any, clock string) any {
	if date, isText := asked.(string); isText && clock != "" && parses(date, time.DateOnly) {
		return date + " " + clock
	}
	return asked
}
