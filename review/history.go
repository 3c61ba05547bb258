package review

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Filter picks reviews. The zero value picks the newest of all.
type Filter struct {
	// Search holds words that must all occur in one item: its record, action, values, state, proposer or reason.
	Search  string `json:"search,omitempty"`
	Feature string `json:"feature,omitempty"`
	// Open keeps the reviews that are pending, running or in need of a check.
	// They come oldest first, so that a new one never moves the one being read.
	Open bool `json:"open,omitempty"`
	// Ended keeps the others.
	Ended  bool `json:"ended,omitempty"`
	Offset int  `json:"offset,omitempty"`
	Limit  int  `json:"limit,omitempty"`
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
		listed, err := l.listed(ctx, id, filter.Search)
		if err != nil {
			return nil, err
		}
		listing.Reviews = append(listing.Reviews, listed)
	}
	return listing, nil
}

func (l *Ledger) matching(ctx context.Context, filter Filter) ([]string, error) {
	where, order := `account = ? AND ? IN ('', feature)`, ` ORDER BY serial DESC`
	matches, words := matchWords(filter.Search)
	if len(words) > 0 {
		where += ` AND id IN (SELECT review_id FROM review_items WHERE ` + matches + `)`
	}
	open := hasItem(Pending, Queued, Applying, NeedsCheck)
	if filter.Open {
		where, order = where+` AND `+open, ` ORDER BY serial`
	}
	if filter.Ended {
		where += ` AND NOT ` + open
	}
	return collect(ctx, l.db, itself[string], `SELECT id FROM reviews WHERE `+where+order, append([]any{l.Account, filter.Feature}, words...)...)
}

func (l *Ledger) listed(ctx context.Context, id, search string) (Listed, error) {
	review, err := l.head(ctx, l.db, id)
	if err != nil {
		return Listed{}, err
	}
	matches, words := matchWords(search)
	entries, err := readEntries(ctx, l.db, matches+` AND review_id = ? ORDER BY position LIMIT ?`, append(words, id, previewItems)...)
	listed := Listed{Summary: review.Summary, Preview: []Item{}}
	for _, e := range entries {
		listed.Preview = append(listed.Preview, e.item())
	}
	return listed, err
}

// matchWords is the SQL condition that an item has every word of search, and its arguments.
func matchWords(search string) (string, []any) {
	condition := `true`
	var args []any
	words := strings.Fields(fold(search))
	for _, word := range words[:min(len(words), maxSearchWords)] {
		condition, args = condition+` AND instr(words || ' ' || state, ?)`, append(args, word)
	}
	return condition, args
}

// searchWords is the text in which an item is searched for.
func searchWords(heading Heading, plan agreed) string {
	by, subject := heading.Proposer, plan.Description.Subject
	words := []string{heading.ID, heading.Reason, string(by.Kind), by.Feature, by.Title, plan.Order.Change.Action,
		plan.Description.Label, fmt.Sprintf("#%d", subject.ID), subject.Title, subject.Within}
	for _, edit := range plan.Description.Edits {
		words = append(words, edit.Label, edit.Key, edit.Before.Text, edit.After.Text)
	}
	return fold(strings.Join(words, " "))
}

func fold(text string) string { return cases.Fold().String(norm.NFKC.String(text)) }
