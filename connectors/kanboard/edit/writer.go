// Package edit plans, sends and reads back changes to Kanboard, checking what Kanboard itself does not.
package edit

import (
	"context"
	"maps"

	"graft/blueprint"
	"graft/connectors/kanboard/rpc"
	"graft/review"
)

// Account is what a Writer needs of the connector.
type Account interface {
	Catalog() *blueprint.Catalog
	Client() *rpc.Client
	TaskURL(id int64) string
	// Username is empty unless the cache has met it: Kanboard's lists of members give only names.
	Username(user int64) string
	// Written tells the cache that a task in these projects may just have changed.
	Written(task int64, projects ...int64) error
}

// Writer is Kanboard as a review ledger sees it. It keeps nothing between calls.
type Writer struct{ account Account }

var _ review.App = (*Writer)(nil)

// New returns the writer of an account.
func New(account Account) *Writer { return &Writer{account: account} }

// Authenticate implements connectors.Writer.
func (w *Writer) Authenticate(ctx context.Context) error {
	return w.account.Client().Read(ctx, rpc.Call{Method: "getMe"})
}

// Plan implements review.App.
func (w *Writer) Plan(ctx context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	b := w.backend(ctx, w.account.Client())
	zone := b.zone()
	if b.err != nil {
		return nil, b.err
	}
	requests, err := parseAll(w.account.Catalog(), changes, zone)
	if err != nil {
		return nil, err
	}
	b.preload(requests)
	answer := &review.PlanResult{Zone: zone.String()}
	planned := map[string]review.Values{}
	for _, request := range requests {
		plan := b.plan(request, planned)
		if plan.Refusal == nil {
			planned[plan.Order.Subject] = merged(planned[plan.Order.Subject], plan.Order.Target)
		}
		answer.Plans = append(answer.Plans, plan)
	}
	if b.err != nil {
		return nil, b.err
	}
	return answer, nil
}

func merged(base, over review.Values) review.Values {
	all := review.Values{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}

// action is how one of the catalog's action types is carried out.
type action struct {
	needs detail
	// setTarget fills in the values that the draft is to write, or says why Kanboard should not be asked.
	setTarget func(*draft) *review.Refusal
	// explain adds what the owner should know first. It may be nil.
	explain func(*draft)
	// recheck says why an order can no longer be sent, beyond what holds for every action. It may be nil.
	recheck func(*attempt) *review.Refusal
	// call is the one write.
	call func(*attempt) rpc.Call
	// undo is the change that restores the values before an order; nil when there is none.
	undo func(order review.Order, before review.Values) blueprint.Change
	// made is set for an action that creates a record instead of setting values.
	made *creation
}

var actions = map[string]action{
	"reassign":      setPicked("owner"),
	"set_category":  setPicked("category"),
	"set_color":     setPicked("color"),
	"set_title":     setTitle,
	"set_priority":  setPriority,
	"set_score":     setNumber("score", "score"),
	"set_estimated": setHours("estimated"),
	"set_spent":     setHours("spent"),

	"set_due":     onDates(setDates(map[string]string{"date": "due"})),
	"set_start":   onDates(setDates(map[string]string{"date": "started"})),
	"set_dates":   onDates(setDates(map[string]string{"start": "started", "due": "due"})),
	"shift_due":   onDates(shiftDates("due")),
	"shift_start": onDates(shiftDates("started")),
	"shift_dates": onDates(shiftDates("started", "due")),
	"clear_due":   onDates(targetValue("due", none)),
	"clear_start": onDates(targetValue("started", none)),

	"move_column":   moveTo("column", "column"),
	"move_stage":    moveTo("stage", "column"),
	"move_swimlane": moveTo("swimlane", "swimlane"),
	"close":         closeTask,
	"reopen":        reopenTask,

	"add_tag":            onTags(present, "remove_tag", explainNewTag),
	"remove_tag":         onTags("", "add_tag", nil),
	"set_custom":         setCustom,
	"set_subtask_status": setSubtaskStatus,
	"comment":            addComment,
	"create_task":        createTask,
}

// change is a change to the record of an order, with pairs of parameter and value.
func change(order review.Order, action string, pairs ...any) blueprint.Change {
	values := map[string]any{}
	for i := 0; i < len(pairs); i += 2 {
		values[pairs[i].(string)] = pairs[i+1]
	}
	return blueprint.Change{Action: action, Record: order.Change.Record, Values: values}
}
