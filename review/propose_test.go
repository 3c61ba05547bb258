package review_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"graft/blueprint"
	"graft/review"
)

func TestBadProposalsAreRefusedBeforeTheAppIsAsked(t *testing.T) {
	d := newFixture(t)
	for words, proposal := range map[string]review.Proposal{
		"no changes":  {},
		"501 changes": {Changes: setEach(review.MaxChanges + 1)},
		"over 2 MB":   {Changes: []blueprint.Change{set(1, "a", strings.Repeat("x", review.MaxBytes))}},
		"/reason":     {Changes: setEach(1), Reason: strings.Repeat("x", review.MaxReason+1)},
	} {
		_, err := d.Propose(d.ctx, proposal)
		if !errors.As(err, new(blueprint.Problems)) || !strings.Contains(err.Error(), words) || d.app.plans > 0 {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func TestRefusedChangesAreNamedAndTheOthersKeepTheirPlace(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(set(1, "a", "forbidden"), set(2, "a", "1"))
	if o := shown.Omitted[0]; o.Path != "/changes/0/to" || o.Title != "Récord 1" || o.Reason.Text != "Not forbidden." || shown.Items[0].Index != 1 {
		t.Errorf("got %+v", shown)
	}
	d.wantError(review.ErrNoItem)(d.Confirm(d.ctx, shown.ID, shown.Digest, []int{0}))
}

func TestAFloodIsRefusedAndMovesNothing(t *testing.T) {
	d := newFixture(t)
	reading := d.ok(d.try(d.page(), set(1, "a", "1")))
	var flood sync.WaitGroup
	for range 2 * review.MaxPending {
		flood.Go(func() {
			if _, err := d.try(d.page(), set(1, "a", "2")); err != nil && !errors.Is(err, review.ErrFlood) {
				t.Error(err)
			}
		})
	}
	flood.Wait()
	asked := d.app.plans
	d.wantError(review.ErrFlood)(d.try(review.Proposer{Kind: review.Page, Feature: "another", Revision: 1}, set(1, "a", "2")))
	if open := d.ids(review.Filter{Open: true}); len(open) != review.MaxPending || open[0] != reading.ID || d.app.plans != asked {
		t.Errorf("open: %v; the app was asked %d more times", open, d.app.plans-asked)
	}
	d.propose(set(2, "a", "1")) // the agent has its own share
	d.want(d.confirm(reading), 1, review.Applied)
	d.ok(d.try(d.page(), set(3, "a", "1")))
}

func TestOnlyReviewsNeverConfirmedAreEverDropped(t *testing.T) {
	d := newFixture(t)
	d.db.SetMaxOpenConns(1)
	if _, err := d.db.Exec(`PRAGMA synchronous = OFF`); err != nil {
		t.Fatal(err)
	}
	kept, dropped := d.confirm(d.propose(set(1, "a", "1"))), d.propose(set(2, "a", "1"))
	for range 501 {
		d.pass(review.Lifetime)
		d.propose(set(2, "a", "1"))
	}
	d.want(kept, 1, review.Applied)
	d.wantError(review.ErrNotFound)(d.Get(d.ctx, dropped.ID))
}

func (d *fixture) ids(filter review.Filter) (ids []string) {
	d.t.Helper()
	listing, err := d.List(d.ctx, filter)
	d.ok(nil, err)
	for _, listed := range listing.Reviews {
		ids = append(ids, listed.ID)
	}
	return ids
}

func onRecord(record int64) func(review.Summary, review.Item) bool {
	return func(_ review.Summary, item review.Item) bool { return item.Record.Number() == record }
}

func TestSearchingHistory(t *testing.T) {
	d := newFixture(t)
	bulk := d.confirm(d.propose(setEach(12)...)).ID
	waiting := d.ok(d.try(d.page(), set(12, "b", "Zoë"))).ID
	for _, c := range []struct {
		filter review.Filter
		want   []string
	}{
		{review.Filter{}, []string{waiting, bulk}},
		{review.Filter{Offset: 1, Limit: 1}, []string{bulk}},
		{review.Filter{Offset: 9}, nil},
		{review.Filter{Offset: -1, Limit: -1, Ended: true}, []string{bulk}},
		{review.Filter{Feature: "room"}, []string{waiting}},
		{review.Filter{Match: onRecord(12)}, []string{waiting, bulk}},
		{review.Filter{Match: onRecord(12), Offset: 1}, []string{bulk}},
		{review.Filter{Match: onRecord(13)}, nil},
	} {
		if got := d.ids(c.filter); !slices.Equal(got, c.want) {
			t.Errorf("%+v found %v, want %v", c.filter, got, c.want)
		}
	}
	listing, err := d.List(d.ctx, review.Filter{Match: onRecord(11)})
	if err != nil || listing.Reviews[0].Total != 12 || len(listing.Reviews[0].Preview) != 1 || listing.Reviews[0].Preview[0].Record.Number() != 11 {
		t.Errorf("got %+v, %v", listing, err)
	}
}

func TestSayLeavesBracesInValuesAlone(t *testing.T) {
	if got := review.Say("{a} and {b}", "a", "{b}", "b", "x").Text; got != "{b} and x" {
		t.Error(got)
	}
}
