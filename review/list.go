package review

import (
	"cmp"
	"context"
	"slices"

	"graft/internal/xslices"
)

const (
	defaultListed = 50
	maxListed     = 200
	previewItems  = 3
)

// Filter picks reviews. The zero value picks the newest of all.
type Filter struct {
	// Match keeps the reviews that have an item for which it holds.
	Match   func(Summary, Item) bool
	Feature string
	// Open keeps the reviews that are pending, running or in need of a check.
	// They come oldest first, so that a new one never moves the one being read.
	Open bool
	// Ended keeps the others.
	Ended  bool
	Offset int
	Limit  int
}

// Listing is one page of the reviews that match.
type Listing struct {
	Reviews []Listed `json:"reviews"`
	Total   int      `json:"total"`
}

// Listed is a review in a list. It has no digest, since it is not enough to confirm by.
type Listed struct {
	Summary
	// Preview holds the first few items that match.
	Preview []Item `json:"preview"`
}

// List searches the reviews of some ledgers of one database, newest first. It calls no app.
func List(ctx context.Context, filter Filter, ledgers ...*Ledger) (*Listing, error) {
	var found []foundReview
	for _, l := range ledgers {
		more, err := l.matching(ctx, filter)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	slices.SortFunc(found, func(a, b foundReview) int { return cmp.Compare(a.serial, b.serial) })
	if !filter.Open {
		slices.Reverse(found)
	}
	listing := &Listing{Reviews: []Listed{}, Total: len(found)}
	found = found[min(max(filter.Offset, 0), len(found)):]
	found = found[:min(cmp.Or(max(filter.Limit, 0), defaultListed), maxListed, len(found))]
	for _, r := range found {
		listed, err := r.ledger.listed(ctx, r.id, filter.Match)
		if err != nil {
			return nil, err
		}
		listing.Reviews = append(listing.Reviews, listed)
	}
	return listing, nil
}

// List searches the account's reviews.
func (l *Ledger) List(ctx context.Context, filter Filter) (*Listing, error) {
	return List(ctx, filter, l)
}

// Waiting lists the ids of the account's pending reviews.
func (l *Ledger) Waiting(ctx context.Context) ([]string, error) {
	if err := l.closeOverdue(ctx); err != nil {
		return nil, err
	}
	rows, err := l.store.reviewRows(ctx, hasItem(Pending))
	return xslices.Map(rows, func(row reviewRow) string { return row.id }), err
}

// Holds says whether a review is known to be this account's.
func (l *Ledger) Holds(ctx context.Context, id string) bool {
	_, err := l.store.header(ctx, id)
	return err == nil
}

// foundReview is a review that a filter picked, with its ledger.
type foundReview struct {
	reviewRow
	ledger *Ledger
}

func (l *Ledger) matching(ctx context.Context, filter Filter) (matches []foundReview, err error) {
	if err := l.closeOverdue(ctx); err != nil {
		return nil, err
	}
	rows, err := l.store.findReviews(ctx, filter)
	for _, row := range rows {
		if filter.Match != nil {
			listed, err := l.listed(ctx, row.id, filter.Match)
			if err != nil {
				return nil, err
			}
			if len(listed.Preview) == 0 {
				continue
			}
		}
		matches = append(matches, foundReview{row, l})
	}
	return matches, err
}

func (l *Ledger) listed(ctx context.Context, id string, match func(Summary, Item) bool) (Listed, error) {
	review, err := l.store.header(ctx, id)
	if err != nil {
		return Listed{}, err
	}
	// The panes poll for the pending reviews. Nothing can have come of those yet, so their first items are enough.
	if review.State == Pending && match == nil {
		return l.listedPending(ctx, review.Summary)
	}
	review, _, err = l.store.review(ctx, id)
	if err != nil {
		return Listed{}, err
	}
	listed := Listed{Summary: review.Summary, Preview: []Item{}}
	for _, item := range review.Items {
		if len(listed.Preview) < previewItems && (match == nil || match(review.Summary, item)) {
			listed.Preview = append(listed.Preview, item)
		}
	}
	return listed, nil
}

func (l *Ledger) listedPending(ctx context.Context, summary Summary) (Listed, error) {
	stored, err := l.store.firstItems(ctx, summary.ID, previewItems)
	return Listed{Summary: summary, Preview: xslices.Map(stored, storedItem.item)}, err
}

// Stamp is a text that changes whenever a review is opened or an item's state or tick changes, in any process.
func (l *Ledger) Stamp(ctx context.Context) (string, error) {
	return l.store.stamp(ctx)
}
