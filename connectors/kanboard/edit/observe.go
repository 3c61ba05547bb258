package edit

import (
	"context"
	"maps"
	"slices"
	"strings"

	"graft/internal/xslices"
	"graft/review"
)

// Observe implements review.App.
func (w *Writer) Observe(ctx context.Context, order review.Order, before review.Values) (*review.Observation, error) {
	a := &attempt{board: w.board(ctx, w.account.Client()), order: order, before: before}
	defer a.markWritten()
	return a.Observe(ctx)
}

// Observe implements review.Attempt.
func (a *attempt) Observe(ctx context.Context) (*review.Observation, error) {
	a.ctx = ctx
	a.forgetTasks()
	after, refusal := a.look()
	if err := a.failure(refusal); err != nil {
		return nil, err
	}
	seen := &review.Observation{Holds: after.Has(a.order.Target), Values: after, Others: a.others(after)}
	action := actions[a.order.Change.Action]
	if action.made != nil {
		seen.Holds = a.wasMade(action.made, seen)
	}
	if _, _, replaced := review.Replaced(a.order.Basis, after); replaced {
		seen.Holds = false
	}
	if seen.Holds && action.undo != nil {
		seen.Inverse = new(action.undo(a.order, a.before))
	}
	return seen, a.err
}

// look reads the order's record.
func (a *attempt) look() (review.Values, *review.Refusal) {
	names := a.namesNow(a.projectID(), a.order.Basis)
	var at place
	if a.taskID() == 0 {
		if at.in = a.project(a.projectID()); at.in == nil {
			return nil, projectGone(a.projectID())
		}
	} else if at.on = a.task(a.taskID()); at.on == nil || at.on.subject() != a.order.Subject {
		return nil, taskGone(a.taskID())
	}
	action := actions[a.order.Change.Action]
	_, values := a.holdings(at, action.needs)
	if action.made != nil {
		values[keyTwins] = strings.Join(xslices.Map(action.made.twins(a.board, a.order), whole), " ")
	}
	return merged(merged(values, names), a.names(a.projectID(), a.order.Target, values)), nil
}

// others describes what is neither as it was nor as ordered.
func (a *attempt) others(after review.Values) []review.Edit {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(merged(a.before, after))), func(key string) bool {
		target, ordered := a.order.Target[key]
		return after[key] == a.before[key] || ordered && after[key] == target
	})
	// An automatic action may have moved the task to another project, so each side is named in its own.
	edits := a.edits(toInt(after["project"]), keys, a.before, after)
	for i, was := range a.edits(a.projectID(), keys, a.before, a.before) {
		edits[i].Before = was.Before
		if edits[i].Field == "description" {
			edits[i].Before, edits[i].After = review.Word("as it was"), review.Word("edited")
		}
	}
	return edits
}

// wasMade looks for the record that Kanboard's answer names, and failing that for a new twin.
func (a *attempt) wasMade(made *creation, seen *review.Observation) bool {
	if id := toInt(strings.Trim(string(a.answer), `"`)); id != 0 && made.receipt != nil && made.receipt(a.board, a.order, id, seen) {
		return true
	}
	old := strings.Fields(a.before[keyTwins])
	for _, id := range strings.Fields(seen.Values[keyTwins]) {
		if !slices.Contains(old, id) {
			return made.receipt == nil || made.receipt(a.board, a.order, toInt(id), seen)
		}
	}
	return false
}
