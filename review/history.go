package review

import (
	"cmp"
	"context"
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

// List searches the account's reviews, newest first. It does not call the app.
func (l *Ledger) List(ctx context.Context, filter Filter) (*Listing, error) {
	if err := l.sweep(ctx); err != nil {
		return nil, err
	}
	ids, err := l.matching(ctx, filter)
	if err != nil {
		return nil, err
	}
	listing := &Listing{Reviews: []Listed{}, Total: len(ids)}
	ids = ids[min(max(filter.Offset, 0), len(ids)):]
	for _, id := range ids[:min(cmp.Or(max(filter.Limit, 0), defaultListed), maxListed, len(ids))] {
		listed, err := l.listed(ctx, id, filter.Match)
		if err != nil {
			return nil, err
		}
		listing.Reviews = append(listing.Reviews, listed)
	}
	return listing, nil
}

func (l *Ledger) matching(ctx context.Context, filter Filter) ([]string, error) {
	condition, order := `account = ? AND ? IN ('', feature)`, ` ORDER BY serial DESC`
	open := hasItem(Pending, Queued, Applying, NeedsCheck)
	if filter.Open {
		condition, order = condition+` AND `+open, ` ORDER BY serial`
	}
	if filter.Ended {
		condition += ` AND NOT ` + open
	}
	ids, err := collect(ctx, l.db, itself[string], `SELECT id FROM reviews WHERE `+condition+order, l.Account, filter.Feature)
	if err != nil || filter.Match == nil {
		return ids, err
	}
	var matched []string
	for _, id := range ids {
		listed, err := l.listed(ctx, id, filter.Match)
		if err != nil {
			return nil, err
		}
		if len(listed.Preview) > 0 {
			matched = append(matched, id)
		}
	}
	return matched, nil
}

func (l *Ledger) listed(ctx context.Context, id string, match func(Summary, Item) bool) (Listed, error) {
	review, err := l.head(ctx, l.db, id)
	if err != nil {
		return Listed{}, err
	}
	// The panes poll for the pending reviews. Nothing can have come of those yet, so their first items are enough.
	if review.State == Pending && match == nil {
		return l.listedPending(ctx, review.Summary)
	}
	if review, _, err = l.load(ctx, id); err != nil {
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
	entries, err := readEntries(ctx, l.db, `review_id = ? ORDER BY position LIMIT ?`, summary.ID, previewItems)
	listed := Listed{Summary: summary}
	for _, e := range entries {
		listed.Preview = append(listed.Preview, e.item())
	}
	return listed, err
}

// Stamp is a text that changes whenever a review is opened or an item's state or tick changes, in any process.
func (l *Ledger) Stamp(ctx context.Context) (string, error) {
	var stamp string
	err := l.db.QueryRowContext(ctx, `
		SELECT concat((SELECT max(serial) FROM reviews), json_group_object(state, n),
			(SELECT group_concat(rowid) FROM review_items WHERE state = 'pending' AND result ->> 'unticked'))
		FROM (SELECT state, count(*) AS n FROM review_items GROUP BY state)`).Scan(&stamp)
	return stamp, err
}
