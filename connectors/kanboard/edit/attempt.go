package edit

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
	"graft/internal/xslices"
	"graft/review"
)

// attempt is one order being carried out while every other request of Graft's waits.
type attempt struct {
	*backend
	order  review.Order
	before review.Values
	// movedTo is the task's project, if that is no longer the one that it was reviewed in.
	movedTo int64

	pause *rpc.Pause
	// calls is the request. The result of the write among them goes to answer.
	calls  []rpc.Call
	answer json.RawMessage
}

func (a *attempt) taskID() int64    { return toInt(a.order.Basis[keyID]) }
func (a *attempt) projectID() int64 { return cmp.Or(a.movedTo, toInt(a.order.Basis["project"])) }

// destination is the project whose columns and people the order refers to.
func (a *attempt) destination() int64 { return projectIn(fieldsOf(a.order.Target), a.projectID()) }

// Begin implements review.App.
func (w *Writer) Begin(ctx context.Context, order review.Order) (review.Attempt, error) {
	if _, known := actions[order.Change.Action]; !known {
		return nil, refuse("This version of Graft has no action “{action}”.", "action", order.Change.Action)
	}
	pause, err := w.account.Client().Pause(ctx)
	if err != nil {
		return nil, err
	}
	a := &attempt{backend: w.backend(ctx, pause), order: order, pause: pause}
	if err := a.prepare(); err != nil {
		a.End()
		return nil, err
	}
	return a, nil
}

// prepare does all the reading that the write needs. The record comes last, to leave the least time for an edit to slip in.
func (a *attempt) prepare() error {
	action := actions[a.order.Change.Action]
	_, alone := a.zoneToWrite(fieldsOf(a.order.Target))
	refusal := a.readBefore()
	// An earlier change of the review may have moved the task. The ledger knows whose move it was.
	if now := a.projectNow(); now != a.projectID() {
		a.movedTo = now
		a.forgetTasks()
		if a.readBefore() != nil || a.projectNow() != now {
			return a.failure(refuse("The task has moved to another project. Nothing was sent."))
		}
		refusal = nil
	}
	if refusal == nil && a.err == nil && action.recheck != nil {
		refusal = action.recheck(a)
	}
	if err := a.failure(refusal); err != nil {
		return err
	}
	if !alone {
		a.calls = []rpc.Call{{Method: "getTimezone"}}
	}
	if action.prelude != nil {
		a.calls = append(a.calls, action.prelude(a)...)
	}
	write := action.call(a)
	write.Result = &a.answer
	a.calls = slices.Concat(a.calls, []rpc.Call{write}, a.timerStops())
	return a.err
}

// readBefore checks what the order refers to, and then reads its record.
func (a *attempt) readBefore() (refusal *review.Refusal) {
	if refusal := a.recheck(a.destination(), a.order); refusal != nil {
		return refusal
	}
	a.before, refusal = a.readRecord()
	return refusal
}

// projectNow is the project that the order's record is in, as far as that can be told.
func (a *attempt) projectNow() int64 {
	if a.taskID() == 0 {
		return a.projectID()
	}
	if t := a.task(a.taskID()); t != nil && t.subject() == a.order.Subject {
		return int64(t.Project)
	}
	return a.projectID()
}

// failure is the error to return. A refusal that rests on a failed read is not one.
func (a *attempt) failure(refusal *review.Refusal) error {
	switch {
	case errors.Is(a.err, errDenied):
		return projectGone(a.projectID())
	case a.err == nil && refusal != nil:
		return refusal
	default:
		return a.err
	}
}

// Values implements review.Attempt.
func (a *attempt) Values() review.Values { return a.before }

// Send implements review.Attempt.
func (a *attempt) Send(ctx context.Context) review.Reply {
	err := a.pause.Write(ctx, a.calls...)
	switch {
	case string(a.answer) == "false", string(a.answer) == "0": // a task that was not created has the id 0
		return review.Reply{Verdict: review.Refused, Detail: "Kanboard declined the change and gave no reason."}
	case a.answer != nil:
		return review.Reply{Verdict: review.Accepted}
	case errors.Is(err, network.ErrNotSent):
		return review.Reply{Verdict: review.NotSent, Detail: err.Error()}
	case errors.Is(err, rpc.ErrForbidden):
		_ = a.account.ViewOnly(a.projectID()) // as in markWritten
		return review.Reply{Verdict: review.Refused, Detail: "Kanboard does not permit you this change."}
	default:
		return review.Reply{Verdict: review.Unknown, Detail: fmt.Sprint(err)}
	}
}

// End implements review.Attempt. Even with nothing sent, the cache may be why the record was found changed.
func (a *attempt) End() {
	a.markWritten()
	a.pause.End()
}

// markWritten has no failure worth reporting: the cache is read again within a minute in any case.
func (a *attempt) markWritten() {
	_ = a.account.Written(a.taskID(), slices.Compact([]int64{a.projectID(), a.destination()})...)
	if end, _ := entryOf(a.order.Target, keyLink); end != "" {
		other, _ := splitLink(end)
		_ = a.account.Written(other)
	}
}

// Observe implements review.App.
func (w *Writer) Observe(ctx context.Context, order review.Order, before review.Values) (*review.Observation, error) {
	a := &attempt{backend: w.backend(ctx, w.account.Client()), order: order, before: before, movedTo: toInt(before["project"])}
	defer a.markWritten()
	return a.Observe(ctx)
}

// Observe implements review.Attempt.
func (a *attempt) Observe(ctx context.Context) (*review.Observation, error) {
	a.ctx = ctx
	a.forgetTasks()
	after, refusal := a.readRecord()
	if err := a.failure(refusal); err != nil {
		return nil, err
	}
	seen := &review.Observation{Holds: after.Has(a.order.Target), Values: after, Others: a.others(after)}
	action := actions[a.order.Change.Action]
	var made int64
	if action.made != nil {
		made = a.findMade(action.made, seen)
		seen.Holds = made != 0
	}
	if _, _, replaced := review.Replaced(a.order.Names(a.before), after); replaced {
		seen.Holds = false
	}
	switch {
	case seen.Holds && action.undo != nil:
		seen.Inverse = new(action.undo(a.order, a.before))
	case seen.Holds && action.made != nil && action.made.undo != nil:
		seen.Inverse = new(action.made.undo(a.order, made, after))
	}
	return seen, a.err
}

// readRecord reads the order's record.
func (a *attempt) readRecord() (review.Values, *review.Refusal) {
	names := a.namesNow(a.destination(), a.order.Basis)
	var at location
	if a.taskID() == 0 {
		at.inProject = a.project(a.projectID())
		if at.inProject == nil {
			return nil, projectGone(a.projectID())
		}
	} else {
		at.onTask = a.task(a.taskID())
		if at.onTask == nil || at.onTask.subject() != a.order.Subject {
			return nil, taskGone(a.taskID())
		}
	}
	action := actions[a.order.Change.Action]
	_, values := a.currentValues(at, action.needs)
	if action.made != nil {
		values[keyDuplicates] = strings.Join(xslices.Map(action.made.duplicates(a), formatInt), " ")
	}
	return merged(merged(values, names), a.names(a.destination(), a.order.Target, values)), nil
}

// others describes what is neither as it was nor as ordered.
func (a *attempt) others(after review.Values) []review.Edit {
	expected := merged(a.order.Foreseen, a.order.Target)
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(merged(a.before, after))), func(key string) bool {
		target, ordered := expected[key]
		return after[key] == a.before[key] || ordered && after[key] == target
	})
	edits := a.edits(a.projectID(), keys, a.before, after)
	for i := range edits {
		if edits[i].Field == "description" {
			edits[i].Before, edits[i].After = review.Word("as it was"), review.Word("edited")
		}
	}
	return edits
}

// findMade looks for the record that Kanboard's answer names, and failing that for a new duplicate. It gives 0 if there is none.
func (a *attempt) findMade(made *creation, seen *review.Observation) int64 {
	answered := toInt(strings.Trim(string(a.answer), `"`))
	if answered != 0 && made.receipt != nil && made.receipt(a, answered, seen) {
		return answered
	}
	old := strings.Fields(a.before[keyDuplicates])
	fresh := xslices.Filter(strings.Fields(seen.Values[keyDuplicates]), func(id string) bool { return !slices.Contains(old, id) })
	if len(fresh) == 0 {
		return 0
	}
	id := toInt(fresh[0])
	if slices.Contains(fresh, formatInt(answered)) {
		id = answered
	}
	if made.receipt != nil && !made.receipt(a, id, seen) {
		return 0
	}
	return id
}

// Since implements review.Attempt.
func (a *attempt) Since(was review.Values) []review.Edit {
	earlier := &attempt{backend: a.backend, order: review.Order{Basis: a.order.Basis}, before: merged(a.before, was)}
	edits := earlier.others(a.before)
	for _, key := range slices.Sorted(maps.Keys(was)) {
		switch {
		case key == keyUnfinished:
			edits = append(edits, review.Edit{Field: key, Label: "Unfinished subtasks",
				Before: review.Number(toFloat(was[key])), After: review.Number(toFloat(a.before[key]))})
		case strings.HasPrefix(key, review.NamePrefix) && !strings.HasPrefix(key, keyName+"link:"):
			edits = append(edits, review.Edit{Field: key, Label: "Name", Before: review.Text(was[key]), After: review.Text(a.before[key])})
		}
	}
	return edits
}
