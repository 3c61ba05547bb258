package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/review"
)

// ReviewStatus is what an agent or a page may know of a review: review.Review without the digest that confirms it.
type ReviewStatus struct {
	review.Summary
	Items  []review.Item
	Next   []review.Decision
	Awaits string
}

// Allows says whether the owner can take a decision now.
func (r *ReviewStatus) Allows(decision review.Decision) bool {
	return slices.Contains(r.Next, decision)
}

func statusOf(r *review.Review, err error) (*ReviewStatus, error) {
	if err != nil {
		return nil, err
	}
	return &ReviewStatus{Summary: r.Summary, Items: r.Items, Next: r.Next, Awaits: r.Awaits}, nil
}

// ledgerOf gives the ledger that holds a review. For any other id, it gives one that says why the review cannot be used.
func (s *workspace) ledgerOf(ctx context.Context, id string) *review.Ledger {
	return cmp.Or(s.appOfReview(ctx, id).ledger, s.noAccount)
}

func (s *workspace) appOfReview(ctx context.Context, id string) wiredApp {
	for _, app := range s.apps {
		if app.ledger != nil && app.ledger.Holds(ctx, id) {
			return app
		}
	}
	return wiredApp{}
}

// AppAmongSeveral names the app of a review's account. It is empty where the person has only one app.
func (s Agent) AppAmongSeveral(account string) string {
	apps := s.accountApps()
	at := slices.IndexFunc(apps, func(app connectors.App) bool { return app.Account == account })
	if len(apps) < 2 || at < 0 {
		return ""
	}
	return apps[at].Catalog().App
}

// Reviews searches the reviews of every app.
func (s Agent) Reviews(ctx context.Context, filter review.Filter) (*review.Listing, error) {
	var ledgers []*review.Ledger
	for _, app := range s.apps {
		if app.ledger != nil {
			ledgers = append(ledgers, app.ledger)
		}
	}
	return review.List(ctx, filter, ledgers...)
}

// ReviewStatus says how a review stands now.
func (s Agent) ReviewStatus(ctx context.Context, id string) (*ReviewStatus, error) {
	return statusOf(s.ledgerOf(ctx, id).Get(ctx, id))
}

// Review gives a review as it stands now, with its digest.
func (s Owner) Review(ctx context.Context, id string) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Get(ctx, id)
}

// Confirm queues the items to keep, or all if nil, of the review that has this digest.
func (s Owner) Confirm(ctx context.Context, id, digest string, keep []int) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Confirm(ctx, id, digest, keep)
}

// Tick marks pending items to be kept or left out.
func (s Owner) Tick(ctx context.Context, id string, items []int, keep bool) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Tick(ctx, id, items, keep)
}

// Apply makes a confirmed review's changes, and starts none once the budget is spent.
func (s Owner) Apply(ctx context.Context, id string, budget time.Duration) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Apply(ctx, id, budget)
}

// Stop cancels the changes that are not sent yet.
func (s Owner) Stop(ctx context.Context, id string) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Stop(ctx, id)
}

// Reject turns a review down.
func (s Owner) Reject(ctx context.Context, id string) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Reject(ctx, id)
}

// RejectWithNote turns a review down, with words that the agent reads in its outcome.
func (s Owner) RejectWithNote(ctx context.Context, id, note string) (*review.Review, error) {
	return s.ledgerOf(ctx, id).RejectWithNote(ctx, id, note)
}

// ReviewFile gives the file that an item of a review attaches.
func (s Owner) ReviewFile(ctx context.Context, id string, index int) (*blueprint.File, error) {
	return s.ledgerOf(ctx, id).File(ctx, id, index)
}

// Check settles the changes whose outcome is unknown, by reading only.
func (s Owner) Check(ctx context.Context, id string) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Check(ctx, id)
}

// Dismiss gives up on items that need a check, or on all if nil.
func (s Owner) Dismiss(ctx context.Context, id string, items []int) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Dismiss(ctx, id, items)
}

// Undo opens a review of the inverse of applied items, or of all if nil.
func (s Owner) Undo(ctx context.Context, id string, items []int) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Undo(ctx, id, items)
}

// Renew opens a review of the changes that were not made, with fresh values.
func (s Owner) Renew(ctx context.Context, id string) (*review.Review, error) {
	return s.ledgerOf(ctx, id).Renew(ctx, id, review.Proposer{Kind: review.Owner})
}

// Authenticate fails unless the app of a review accepts the credentials now.
func (s Owner) Authenticate(ctx context.Context, id string) error {
	if app := s.appOfReview(ctx, id); app.Writer != nil {
		return app.Writer.Authenticate(ctx)
	}
	_, err := s.noAccount.Get(ctx, id)
	return cmp.Or(s.main().Unavailable, err, review.ErrNotFound)
}

// ReviewStamp is a text that changes whenever any review does.
func (s Owner) ReviewStamp(ctx context.Context) (string, error) { return s.noAccount.Stamp(ctx) }

// Wait is the seconds between a confirm and the first write.
func (s Owner) Wait(ctx context.Context) (int, error) { return s.noAccount.Wait(ctx) }

// SetWait sets Wait for every app and process.
func (s Owner) SetWait(ctx context.Context, seconds int) error {
	return s.noAccount.SetWait(ctx, seconds)
}
