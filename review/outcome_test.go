package review_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"graft/blueprint"
	"graft/review"
)

func TestAnOutcomeIsWhatTheAppHoldsNotWhatItSaid(t *testing.T) {
	d := newFixture(t)
	for i, want := range []review.State{
		lands: review.Applied, landsUnanswered: review.Applied, landsButSaysNo: review.Applied,
		landsLate: review.NeedsCheck, lost: review.NeedsCheck, refused: review.Failed, neverLeaves: review.Failed,
	} {
		d.app.fate = fate(i)
		d.want(d.confirm(d.propose(set(int64(i), "a", "1"))), min(i+1, int(neverLeaves)), want)
	}
}

func TestALateWriteIsSettledOnlyByReading(t *testing.T) {
	d := newFixture(t)
	d.app.fate = landsLate
	done := d.confirm(d.propose(setEach(2)...))
	d.want(d.ok(d.Check(d.ctx, done.ID)), 2, review.NeedsCheck, review.NeedsCheck)
	d.wantError(review.ErrNotRenewable)(d.Renew(d.ctx, done.ID, owner))
	d.ok(d.Dismiss(d.ctx, done.ID, []int{1}))
	d.app.landLate()
	d.want(d.ok(d.Check(d.ctx, done.ID)), 2, review.Applied, review.Dismissed)
	d.app.fate = lands
	d.want(d.confirm(d.ok(d.Undo(d.ctx, done.ID, nil))), 3, review.Applied)
	if got := d.app.record(1)["a"]; got != "0" {
		t.Errorf("the undo left %s", got)
	}
}

func TestAReviewMustHaveToldOfAnUnsettledWrite(t *testing.T) {
	d := newFixture(t)
	unaware := d.propose(set(1, "a", "2"))
	d.app.fate = lost
	unsettled := d.confirm(d.propose(set(1, "a", "1")))
	d.app.fate = lands
	d.want(d.confirm(unaware), 1, review.Stale)
	aware := d.propose(set(1, "a", "2"), set(1, "b", "2"))
	a, b := aware.Items[0], aware.Items[1]
	if !slices.Equal(a.Unsettled, []string{unsettled.ID}) || b.Unsettled != nil {
		t.Errorf("got %+v and %+v", a, b)
	}
	d.want(d.confirm(aware), 3, review.Applied, review.Applied)
}

func TestAStaleItemBlocksNoOther(t *testing.T) {
	d := newFixture(t)
	shown := d.propose(setEach(3)...)
	d.app.record(2)["b"] = "edited"
	d.want(d.confirm(shown), 2, review.Applied, review.Stale, review.Applied)
}

func TestChangesToOneRecordDoNotMakeEachOtherStale(t *testing.T) {
	d := newFixture(t)
	three := func(record int64) *review.Review {
		return d.propose(set(record, "a", "1"), set(record, "b", "1"), set(record, "a", "2"))
	}
	d.want(d.confirm(three(1)), 3, review.Applied, review.Applied, review.Applied)
	d.want(d.confirm(three(2), 1, 2), 5, review.Rejected, review.Applied, review.Applied)

	// The first lands only after it was read back. The third would race with it.
	shown := three(3)
	d.queue(shown)
	d.app.fate = landsLate
	d.ok(d.Apply(d.ctx, shown.ID, 0))
	d.app.landLate()
	d.app.fate = lands
	d.want(d.confirm(shown), 7, review.NeedsCheck, review.Applied, review.Stale)

	// Someone else's edit between two steps still counts.
	shown = three(4)
	d.queue(shown)
	d.ok(d.Apply(d.ctx, shown.ID, 0))
	d.app.record(4)["a"] = "0"
	d.want(d.confirm(shown), 8, review.Applied, review.Stale, review.Stale)
}

func TestUndoRunsBackwardsAndSkipsWhatMovedOn(t *testing.T) {
	d := newFixture(t)
	done := d.confirm(d.propose(set(1, "a", "1"), set(1, "a", "2"), set(2, "a", "1"), set(3, "a", "final"), set(4, "a", "1")))
	d.app.record(2)["a"] = "theirs"
	d.app.record(4)["b"] = "another field"
	undo := d.want(d.ok(d.Undo(d.ctx, done.ID, nil)), 5, review.Pending, review.Pending, review.Pending)
	if undo.Undoes != done.ID || len(undo.Omitted) != 2 || !strings.Contains(undo.Omitted[1].Reason.Text, "“Récord 2” has changed since") {
		t.Errorf("got %+v", undo.Heading)
	}
	d.confirm(undo)
	for record, want := range map[int64]string{1: "0", 2: "theirs", 3: "final", 4: "0"} {
		if got := d.app.record(record)["a"]; got != want {
			t.Errorf("record %d holds %s, want %s", record, got, want)
		}
	}
	if _, err := d.Undo(d.ctx, done.ID, []int{2}); !errors.As(err, new(blueprint.Problems)) {
		t.Errorf("undoing only what moved on gave %v", err)
	}
	d.wantError(review.ErrNotUndoable)(d.Undo(d.ctx, done.ID, []int{3}))
	d.wantError(review.ErrNoItem)(d.Undo(d.ctx, done.ID, []int{9}))
}

func TestRenewingAnUndoStillRefusesWhatMovedOn(t *testing.T) {
	d := newFixture(t)
	undo := d.ok(d.Undo(d.ctx, d.confirm(d.propose(setEach(2)...)).ID, nil))
	d.pass(review.Lifetime)
	d.app.record(1)["a"] = "theirs"
	renewed := d.want(d.ok(d.Renew(d.ctx, undo.ID, owner)), 2, review.Pending)
	if renewed.Items[0].Record.Number() != 2 || renewed.Undoes != undo.Undoes {
		t.Errorf("got %+v", renewed)
	}
}

func TestRenewProposesWhatWasNotMadeWithFreshValues(t *testing.T) {
	d := newFixture(t)
	shown := d.ok(d.try(d.page(), setEach(3)...))
	d.wantError(review.ErrNotRenewable)(d.Renew(d.ctx, shown.ID, owner))
	d.app.record(2)["a"] = "theirs"
	d.confirm(shown, 0, 1)
	d.wantError(review.ErrNotProposer)(d.Renew(d.ctx, shown.ID, agent))
	renewed := d.want(d.ok(d.Renew(d.ctx, shown.ID, d.page())), 1, review.Pending)
	if renewed.Renews != shown.ID || renewed.Items[0].Edits[0].Before.Text != "theirs" {
		t.Errorf("got %+v", renewed)
	}
	if again := d.ok(d.Renew(d.ctx, shown.ID, owner)); again.ID != renewed.ID {
		t.Errorf("a second click opened a second review")
	}
	d.revision++
	d.wantError(review.ErrNotProposer)(d.Renew(d.ctx, renewed.ID, review.Proposer{Kind: review.Page, Feature: "another"}))
	d.want(d.confirm(d.ok(d.Renew(d.ctx, renewed.ID, d.page()))), 2, review.Applied)
}
