package widget

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"graft/blueprint"
	"graft/engine/query"
	"graft/engine/value"
	"graft/engine/view"
)

// MaxChanges bounds the changes that one intent may ask for.
const MaxChanges = 500

// Answers says whether an id is that of this widget, or of the table behind its figures.
func (w *Widget) Answers(id string) bool {
	return id == w.Spec.ID || w.drill != nil && id == w.Spec.ID+drillSuffix
}

// Changes turns an untrusted intent into changes. It refuses an action that the widget does not offer,
// and skips each named row that the widget does not show or does not offer the action on.
func (w *Widget) Changes(env Env, intent view.Intent) (Resolved, error) {
	a, err := w.offered(intent)
	if err != nil {
		return Resolved{}, err
	}
	if err := a.checkValues(intent.Values); err != nil {
		return Resolved{}, err
	}
	return w.changes(env, a, intent)
}

// Targets is Changes for an intent that has no values yet.
func (w *Widget) Targets(env Env, intent view.Intent) (Resolved, error) {
	a, err := w.offered(intent)
	if err != nil {
		return Resolved{}, err
	}
	intent.Values = nil
	return w.changes(env, a, intent)
}

func (w *Widget) changes(env Env, a *action, intent view.Intent) (Resolved, error) {
	return a.attempt(env, func() (resolved Resolved, err error) {
		c, rows, lost, err := w.meant(env, intent)
		if err != nil {
			return resolved, err
		}
		if rows != nil {
			resolved, err = a.resolve(c, rows, intent)
		}
		for _, key := range lost {
			resolved.skip(Skipped{Action: a.Type, Record: w.sheet.recordIn(key, a), Reason: notShown})
		}
		return resolved, err
	})
}

// attempt keeps the changes only if they were worked out on whole data, and are neither none nor too many.
func (a *action) attempt(env Env, work func() (Resolved, error)) (resolved Resolved, err error) {
	err = env.Run.Attempt(func() (err error) {
		resolved, err = work()
		return err
	})
	switch {
	case err != nil:
		return Resolved{}, err
	case len(resolved.Changes)+len(resolved.Skipped) == 0:
		return Resolved{Demand: env.Run.Demand()}, fmt.Errorf("%q: %w", a.Label, ErrNoRows)
	case len(resolved.Changes) > MaxChanges:
		return Resolved{}, TooMany(len(resolved.Changes))
	}
	resolved.Demand = env.Run.Demand()
	return resolved, nil
}

// actionsOf lists the actions under an id, which is the widget's own or that of the table behind its figures.
func (w *Widget) actionsOf(id string) []*action {
	if onDrill := id != w.Spec.ID; w.sheet == nil || onDrill != (w.drill != nil) {
		return nil
	}
	return w.sheet.actions
}

func (w *Widget) offered(intent view.Intent) (*action, error) {
	for _, a := range w.actionsOf(intent.Widget) {
		if a.ID == intent.Action {
			return a, nil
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

// meant finds the rows that an intent names, and the keys that name none. The rows are nil if the widget shows none at all.
func (w *Widget) meant(env Env, intent view.Intent) (c *Context, rows *query.Rows, lost []string, err error) {
	if intent.All && len(intent.Keys) > 0 {
		return nil, nil, nil, errors.New("name some rows or ask for all, not both")
	}
	c, err = w.shownRows(env)
	// What a person can bring about, such as a chosen record that was deleted, must not hold up the rest of their draft.
	notShownNow := blueprint.SentenceOf(err) != nil && !errors.Is(err, query.ErrLoading)
	switch {
	case notShownNow && !intent.All:
		return nil, nil, intent.Keys, nil
	case err != nil:
		return nil, nil, nil, err
	case intent.All:
		rows, err = w.sheet.Search(c, c.Rows)
	default:
		rows, lost, err = w.sheet.pick(c, c.Rows, intent.Keys)
	}
	return c, rows, lost, err
}

// shownRows gives the context whose rows the widget's actions are offered on.
func (w *Widget) shownRows(env Env) (*Context, error) {
	shown, err := Holds(env.Run, w.when)
	if err != nil {
		return nil, err
	}
	if !shown {
		return nil, blueprint.Explain(fmt.Errorf("the widget %q is not shown", w.Spec.ID), NotShownHere)
	}
	c, err := w.context(env)
	if err == nil && w.seen != nil {
		_, _, err = w.seen.hide(c)
	}
	if err == nil && w.drill != nil {
		c, _, err = w.drill.open(c, w.Spec.ID)
	}
	return c, err
}

// resolve gives the button's changes for each record on which it is offered.
func (a *action) resolve(c *Context, rows *query.Rows, intent view.Intent) (resolved Resolved, err error) {
	byRow, err := a.changesOn(c, rows, intent.Values)
	if err != nil {
		return resolved, err
	}
	reasons := map[int32]blueprint.Message{} // by row
	firsts := map[blueprint.ID]blueprint.Change{}
	disputed := map[blueprint.ID]bool{}
	for row, changes := range byRow {
		if changes == nil {
			reasons[int32(row)] = notOffered
			continue
		}
		record := changes[0].Record
		if first, repeated := firsts[record]; !repeated {
			firsts[record] = changes[0]
		} else if !a.declared.Adds && !reflect.DeepEqual(first.Values, changes[0].Values) {
			disputed[record], reasons[int32(row)] = true, inDispute
			if intent.All {
				return resolved, fmt.Errorf("two rows give %s different values for %q", record.Label(), a.Label)
			}
		}
	}
	byRow = slices.DeleteFunc(byRow, func(changes []blueprint.Change) bool { return changes == nil || disputed[changes[0].Record] })
	a.sortByPlace(byRow)
	resolved.Changes = Distinct(slices.Concat(byRow...))
	if intent.All {
		return resolved, nil
	}
	positions := slices.Sorted(maps.Keys(reasons))
	targets, err := c.Eval(rows.Take(positions), a.target)
	for i, target := range targets {
		resolved.skip(Skipped{Action: a.Type, Record: blueprint.IDOf(value.Wire(target)), Title: value.Text(target), Reason: reasons[positions[i]]})
	}
	return resolved, err
}

// Distinct keeps the first of the changes that are alike, as those of several rows for one record may be.
func Distinct(changes []blueprint.Change) []blueprint.Change {
	seen := map[string]bool{}
	return slices.DeleteFunc(changes, func(change blueprint.Change) bool {
		key, _ := json.Marshal([]any{change.Action, change.Record, change.Values}) // the values are JSON
		repeated := seen[string(key)]
		seen[string(key)] = true
		return repeated
	})
}

// changesOn gives each row's changes, in the button's order, or nil where the button is not offered.
// A further change is left out of a row on which it is not offered itself.
func (a *action) changesOn(c *Context, rows *query.Rows, asked map[string]any) ([][]blueprint.Change, error) {
	made, err := a.offerOn(c, rows)
	if err != nil {
		return nil, err
	}
	byRow := make([][]blueprint.Change, rows.Len())
	offered := append([]offers{made}, made.then...)
	for i, step := range a.steps() {
		clocks, err := step.timesOfDay(c, rows)
		if err != nil {
			return nil, err
		}
		for row, record := range offered[i].records {
			if record == noRecord || made.records[row] == noRecord {
				continue
			}
			change := step.changeOf(offered[i], row)
			for key, given := range asked {
				if name, isOwn := strings.CutPrefix(key, step.prefix); isOwn && !strings.Contains(name, ".") {
					change.Values[name] = withTimeOfDay(given, clocks[name][int32(row)])
				}
			}
			byRow[row] = append(byRow[row], change)
		}
	}
	return byRow, nil
}

// changeOf gives the change to one row's record, with the values that the blueprint sets or computes.
func (a *action) changeOf(made offers, row int) blueprint.Change {
	change := blueprint.Change{Action: a.Type, Record: made.records[row], Values: map[string]any{}, Follows: a.prefix != ""}
	maps.Copy(change.Values, a.set)
	for name, values := range made.computed {
		change.Values[name] = value.Wire(values[row])
	}
	return change
}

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
