package widget

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/table"
	"graft/engine/value"
	"graft/engine/view"
)

// Answers says whether an id is that of this widget, or of the table behind its figures.
func (w *Widget) Answers(id string) bool {
	return id == w.Spec.ID || w.drill != nil && id == w.Spec.ID+drillSuffix
}

// Changes turns an untrusted intent into changes. It refuses an action or a row that the widget does not offer.
func (w *Widget) Changes(env Env, intent view.Intent) ([]blueprint.Change, error) {
	a, err := w.offered(env, intent)
	if err != nil {
		return nil, err
	}
	if err := a.checkValues(intent.Values); err != nil {
		return nil, err
	}
	return w.changes(env, a, intent)
}

// Targets is Changes for an intent that has no values yet.
func (w *Widget) Targets(env Env, intent view.Intent) ([]blueprint.Change, error) {
	a, err := w.offered(env, intent)
	if err != nil {
		return nil, err
	}
	intent.Values = nil
	return w.changes(env, a, intent)
}

func (w *Widget) changes(env Env, a *action, intent view.Intent) (changes []blueprint.Change, err error) {
	err = env.Run.Attempt(func() error {
		c, rows, err := w.meant(env, intent)
		if err != nil {
			return err
		}
		made, err := a.offerOn(c, rows)
		if err != nil {
			return err
		}
		if !intent.All && slices.Contains(made.records, noRecord) {
			return w.withheld(c, rows, a, made)
		}
		changes, err = a.collect(made, intent.Values)
		return err
	})
	if err != nil {
		return nil, err
	}
	return changes, nil
}

func (w *Widget) offered(env Env, intent view.Intent) (*action, error) {
	if shown, err := Holds(env.Run, w.when); err != nil {
		return nil, err
	} else if !shown {
		return nil, fmt.Errorf("the widget %q is not shown", intent.Widget)
	}
	if onDrill := intent.Widget != w.Spec.ID; w.sheet != nil && onDrill == (w.drill != nil) {
		for _, a := range w.sheet.actions {
			if a.ID == intent.Action {
				return a, nil
			}
		}
	}
	return nil, fmt.Errorf("the widget %q has no action %q", intent.Widget, intent.Action)
}

// checkValues lets the viewer supply what is asked and nothing else. The app's reviewer checks each value.
func (a *action) checkValues(values map[string]any) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if !a.asksFor(name) {
			return fmt.Errorf("%s does not ask for %q here", a.Type, name)
		}
	}
	for _, ask := range a.Asks {
		if _, given := values[ask.Param]; !given && !ask.Optional {
			return fmt.Errorf("%s needs a value for %q", a.Type, ask.Param)
		}
	}
	return nil
}

// meant finds the rows that an intent names.
func (w *Widget) meant(env Env, intent view.Intent) (*Context, *query.Rows, error) {
	c, err := w.context(env)
	if err == nil && w.seen != nil {
		_, _, err = w.seen.hide(c)
	}
	if err == nil && w.drill != nil {
		c, _, err = w.drill.open(c, w.Spec.ID)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case intent.All && len(intent.Keys) > 0:
		return nil, nil, errors.New("name some rows or ask for all, not both")
	case intent.All:
		rows, err := w.sheet.Search(c, c.Rows)
		return c, rows, err
	}
	rows, lost, err := w.sheet.pick(c, c.Rows, intent.Keys)
	if len(lost) > 0 {
		err = fmt.Errorf("not among those that the feature shows now: %s", mention(lost))
	}
	return c, rows, err
}

// withheld is the refusal of rows that were named but do not offer the action.
func (w *Widget) withheld(c *Context, rows *query.Rows, a *action, made offers) error {
	positions := slices.DeleteFunc(table.Sequence(rows.Len()), func(row int32) bool { return made.records[row] != noRecord })
	keys, err := w.sheet.Keys(c, rows.Take(positions))
	return cmp.Or(err, fmt.Errorf("%q is not offered on %s", a.Label, mention(keys)))
}

// collect gives one change for each record on which the action is offered.
func (a *action) collect(made offers, asked map[string]any) ([]blueprint.Change, error) {
	var changes []blueprint.Change
	seen := map[int64]map[string]any{}
	for row, record := range made.records {
		if record == noRecord {
			continue
		}
		change := blueprint.Change{Action: a.Type, Record: record, Values: map[string]any{}}
		maps.Copy(change.Values, a.set)
		maps.Copy(change.Values, asked)
		for name, values := range made.computed {
			change.Values[name] = value.Wire(values[row])
		}
		if earlier, repeated := seen[change.Record]; !repeated {
			seen[change.Record], changes = change.Values, append(changes, change)
		} else if !reflect.DeepEqual(earlier, change.Values) {
			return nil, fmt.Errorf("two rows give #%d different values for %q", change.Record, a.Label)
		}
	}
	switch {
	case len(changes) == 0:
		return nil, fmt.Errorf("there is no row on which %q is offered", a.Label)
	case len(changes) > MaxChanges:
		return nil, fmt.Errorf("that is %d changes, and a review holds at most %d; narrow the rows first", len(changes), MaxChanges)
	}
	return changes, nil
}
