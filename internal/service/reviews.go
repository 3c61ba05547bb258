package service

import (
	"cmp"
	"context"

	"graft/review"
)

// Ledger gives the ledger that holds a review. For any other id, it gives one that says why the review cannot be used.
func (s *Service) Ledger(ctx context.Context, id string) *review.Ledger {
	if app, found := s.appOfReview(ctx, id); found {
		return app.ledger
	}
	return s.noAccount
}

func (s *Service) appOfReview(ctx context.Context, id string) (App, bool) {
	for _, app := range s.apps {
		if app.ledger != nil && app.ledger.Holds(ctx, id) {
			return app, true
		}
	}
	return App{}, false
}

// Reviews searches the reviews of every app.
func (s *Service) Reviews(ctx context.Context, filter review.Filter) (*review.Listing, error) {
	var ledgers []*review.Ledger
	for _, app := range s.apps {
		if app.ledger != nil {
			ledgers = append(ledgers, app.ledger)
		}
	}
	return review.List(ctx, filter, ledgers...)
}

// Review gives a review as it stands now.
func (s *Service) Review(ctx context.Context, id string) (*review.Review, error) {
	return s.Ledger(ctx, id).Get(ctx, id)
}

// Authenticate fails unless the app of a review accepts the credentials now.
func (s *Service) Authenticate(ctx context.Context, id string) error {
	if app, found := s.appOfReview(ctx, id); found {
		return app.Writer.Authenticate(ctx)
	}
	_, err := s.noAccount.Get(ctx, id)
	return cmp.Or(s.main().Unavailable, err, review.ErrNotFound)
}

// ReviewStamp is a text that changes whenever any review does.
func (s *Service) ReviewStamp(ctx context.Context) (string, error) { return s.noAccount.Stamp(ctx) }

// Wait is the seconds between a confirm and the first write.
func (s *Service) Wait(ctx context.Context) (int, error) { return s.noAccount.Wait(ctx) }

// SetWait sets Wait for every app and process.
func (s *Service) SetWait(ctx context.Context, seconds int) error {
	return s.noAccount.SetWait(ctx, seconds)
}
