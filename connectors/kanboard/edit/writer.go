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
