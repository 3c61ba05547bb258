package review_test

import (
	"slices"
	"testing"
	"time"

	"graft/review"
)

func TestAnUntickedItemStaysSoUntilItIsTickedAgain(t *testing.T) {
	d := newFixture(t)
	want := func(got review.Summary, unticked ...int) {
		t.Helper()
		if !slices.Equal(got.Unticked, unticked) {
			t.Errorf("unticked are %v, want %v", got.Unticked, unticked)
		}
	}
	shown := d.propose(setEach(3)...)
	want(d.ok(d.Tick(d.ctx, shown.ID, nil, false)).Summary, 0, 1, 2)
	d.ok(d.Tick(d.ctx, shown.ID, []int{1}, true))
	d.wantError(review.ErrNoItem)(d.Tick(d.ctx, shown.ID, []int{7}, false))
	again := d.ok(d.Get(d.ctx, shown.ID))
	if want(again.Summary, 0, 2); again.Digest != shown.Digest {
		t.Error("a tick changed the digest")
	}

	owner := review.Proposer{Kind: review.Owner}
	d.pass(time.Hour)
	renewed := d.ok(d.Renew(d.ctx, shown.ID, owner))
	want(renewed.Summary, 0, 2)
	d.ok(d.Tick(d.ctx, renewed.ID, []int{0}, true))
	d.pass(time.Hour)
	want(d.ok(d.Renew(d.ctx, shown.ID, owner)).Summary, 2)
}
