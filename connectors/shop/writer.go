package shop

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/review"
)

// writer is the shop as a review ledger sees it. It always reads the shop itself, never the cache.
type writer struct{ shop client }

func (w writer) Authenticate(context.Context) error {
	_, err := w.shop.orders()
	return err
}

func (writer) Choices(_ context.Context, action, param string, _ []blueprint.ID) (choices []blueprint.Choice, err error) {
	if param != "status" {
		return nil, fmt.Errorf("the action %q lists no choices for %.60q", action, param)
	}
	for _, status := range statuses {
		choices = append(choices, blueprint.Choice{Value: status, Label: status})
	}
	return choices, nil
}

// Plan works out what the owner is asked to confirm. It writes nothing.
func (w writer) Plan(_ context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	if err := check(changes); err != nil {
		return nil, err
	}
	orders, err := w.shop.orders()
	if err != nil {
		return nil, err
	}
	result := &review.PlanResult{Zone: "UTC"}
	planned := maps.Clone(orders)
	for _, change := range changes {
		result.Plans = append(result.Plans, plan(change, orders, planned))
	}
	return result, nil
}

// check refuses malformed changes, which anyone may have sent.
func check(changes []blueprint.Change) error {
	var problems blueprint.Problems
	for i, change := range changes {
		at := fmt.Sprintf("/changes/%d", i)
		action, found := Catalog().CheckChange(at, change)
		problems = append(problems, found...)
		status, _ := change.Values["status"].(string)
		if action != nil && !slices.Contains(statuses, status) {
			problems.AddSentence(at+"/status", review.Say("The status must be one of: {statuses}.", "statuses", strings.Join(statuses, ", ")), "")
		}
	}
	return problems.Err()
}

// plan also makes the change in planned, so that a later change of the same order follows on from it.
func plan(change blueprint.Change, orders, planned map[string]order) review.Plan {
	id, status := change.Record.Text(), change.Values["status"].(string)
	before, found := planned[id]
	if !found {
		return review.Plan{Refusal: gone(id)}
	}
	description := review.Description{
		Label: "Set status", Subject: review.Subject{ID: change.Record, Title: before.Item},
		Edits: []review.Edit{statusEdit(before.Status, status)}, Undoable: true,
	}
	if before.Status == status {
		reason := review.Say("Nothing would change: “{title}” is already as asked.", "title", before.Item)
		return review.Plan{Description: description, Refusal: &review.Refusal{Reason: reason, Unchanged: true}}
	}
	after := before
	after.Status = status
	planned[id] = after
	// The ledger sends nothing if the order no longer holds Basis just before the write.
	return review.Plan{Description: description, Order: review.Order{Change: change, Subject: id, Basis: orders[id].values(), Target: after.values()}}
}

func (o order) values() review.Values { return review.Values{"status": o.Status} }

func statusEdit(before, after string) review.Edit {
	return review.Edit{Field: "status", Label: "Status", Before: review.Text(before), After: review.Text(after)}
}

func gone(id string) *review.Refusal {
	return &review.Refusal{Param: "order", Reason: review.Say("There is no order {id}.", "id", id)}
}

// Observe reads back whether a change was made, and says how to undo it.
func (w writer) Observe(_ context.Context, sent review.Order, before review.Values) (*review.Observation, error) {
	now, err := w.values(sent.Subject)
	if err != nil {
		return nil, err
	}
	inverse := blueprint.Change{Action: "set_status", Record: sent.Change.Record, Values: map[string]any{"status": before["status"]}}
	return &review.Observation{Holds: now.Has(sent.Target), Values: now, Inverse: &inverse}, nil
}

func (w writer) values(id string) (review.Values, error) {
	orders, err := w.shop.orders()
	if err != nil {
		return nil, err
	}
	if o, found := orders[id]; found {
		return o.values(), nil
	}
	return nil, gone(id)
}

// Begin holds the lock from this last read until the attempt ends.
func (w writer) Begin(ctx context.Context, confirmed review.Order) (review.Attempt, error) {
	release, err := w.shop.lock.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	before, err := w.values(confirmed.Subject)
	if err != nil {
		release()
		return nil, err
	}
	return attempt{w, confirmed, before, release}, nil
}

// attempt is one chance to make a confirmed change.
type attempt struct {
	writer    writer
	confirmed review.Order
	before    review.Values
	release   func()
}

func (a attempt) Values() review.Values { return a.before }

func (a attempt) Since(was review.Values) []review.Edit {
	return []review.Edit{statusEdit(was["status"], a.before["status"])}
}

// Send writes once and never retries. A file that could not be replaced is unchanged;
// after a request that timed out, the verdict would be review.Unknown.
func (a attempt) Send(context.Context) review.Reply {
	if err := a.writer.shop.setStatus(a.confirmed.Subject, a.confirmed.Target["status"]); err != nil {
		return review.Reply{Verdict: review.Refused, Detail: err.Error()}
	}
	return review.Reply{Verdict: review.Accepted}
}

func (a attempt) Observe(ctx context.Context) (*review.Observation, error) {
	return a.writer.Observe(ctx, a.confirmed, a.before)
}

func (a attempt) End() { a.release() }
