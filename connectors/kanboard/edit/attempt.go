package edit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// attempt is one order being carried out while every other request of Graft's waits.
type attempt struct {
	*backend
	order  review.Order
	before review.Values

	pause *rpc.Pause
	// calls is the request. The result of the write among them goes to answer.
	calls  []rpc.Call
	answer json.RawMessage
}

func (a *attempt) taskID() int64    { return toInt(a.order.Basis[keyID]) }
func (a *attempt) projectID() int64 { return toInt(a.order.Basis["project"]) }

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
	refusal := a.recheck(a.projectID(), a.order)
	if refusal == nil {
		a.before, refusal = a.readRecord()
	}
	if refusal == nil && toInt(a.before["project"]) != a.projectID() {
		refusal = refuse("The task has moved to another project. Nothing was sent.")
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
	write := action.call(a)
	write.Result = &a.answer
	a.calls = slices.Concat(a.calls, []rpc.Call{write}, a.timerStops())
	return a.err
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
	case errors.Is(err, rpc.ErrNotSent):
		return review.Reply{Verdict: review.NotSent, Detail: err.Error()}
	case errors.Is(err, rpc.ErrForbidden):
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
func (a *attempt) markWritten() { _ = a.account.Written(a.taskID(), a.projectID()) }
