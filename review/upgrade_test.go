package review_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"graft/internal/store"
	"graft/review"
)

// storedReview is a review of format 4. Its items set a on the records from 1, and each comes from the same position in its origin.
type storedReview struct {
	id, link, origin string
	revision         int
	items            []storedItem
	// confirmed says that a process worked on it just now, and held that this process meant to finish it.
	confirmed, held bool
}

type storedItem struct {
	state   review.State
	outcome string
}

func upgradedFixture(t *testing.T, reviews ...storedReview) *fixture {
	home := t.TempDir()
	old, err := sql.Open("sqlite", filepath.Join(home, store.FileName))
	if err != nil {
		t.Fatal(err)
	}
	exec := func(statement string, args ...any) {
		if _, err := old.Exec(statement, args...); err != nil {
			t.Fatal(err)
		}
	}
	released, _ := filepath.Glob("../internal/store/migrations/00[1-4]_*.sql")
	for _, name := range released {
		statements, _ := os.ReadFile(name)
		exec(string(statements) + "PRAGMA user_version = 4")
	}
	for _, r := range reviews {
		heading := fmt.Sprintf(`{"id": %q, "account": "dana", %q: %q}`, r.id, r.link, r.origin)
		exec(`INSERT INTO reviews (id, account, proposer, feature, revision, origin, heading, digest, expires_at)
			VALUES (?, 'dana', 'page', 'room', ?, ?, ?, '', 9e12)`, r.id, r.revision, r.origin, heading)
		exec(`UPDATE reviews SET confirmed_at = 18e11, starts_at = 18e11, driven_at = 18e11, held = ? WHERE id = ? AND ?`, r.held, r.id, r.confirmed)
		for i, item := range r.items {
			plan := fmt.Sprintf(`{"source": %d, "order": {"change": {"action": "a", "record": %d, "values": {"to": %q}}, "subject": "%[2]d of 0"}}`, i, i+1, r.id[:1])
			exec(`INSERT INTO review_items VALUES (?, ?, ?, ?, '', ?, json_object('outcome', json_object('template', ?)))`, r.id, i, item.state, i+1, plan, item.outcome)
		}
	}
	old.Close()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return fixtureOn(t, t.Context(), db, filepath.Join(home, "locks"), "dana")
}

func TestReviewsOfTheReleasedFormatKnowTheirRenewalsAndUndos(t *testing.T) {
	failed, applied, pending := storedItem{state: review.Failed}, storedItem{state: review.Applied}, storedItem{state: review.Pending}
	d := upgradedFixture(t,
		storedReview{id: "a1", revision: 1, items: []storedItem{failed, failed}},
		storedReview{id: "a2", link: "renews", origin: "a1", revision: 1, items: []storedItem{failed, failed}},
		storedReview{id: "a3", link: "renews", origin: "a2", revision: 1, items: []storedItem{applied, applied}},
		storedReview{id: "a4", link: "renews", origin: "a1", revision: 1, items: []storedItem{pending}},
		storedReview{id: "a5", link: "undoes", origin: "a3", items: []storedItem{applied}},
		// The page proposed this one anew after its feature was renamed.
		storedReview{id: "b1", revision: 1, items: []storedItem{failed}},
		storedReview{id: "b2", revision: 2, items: []storedItem{applied}},
		storedReview{id: "c1", revision: 1, items: []storedItem{
			{review.Rejected, "Left out when the review was confirmed."}, {review.Rejected, "Stopped before it was sent."},
		}},
	)
	stored := func(id string) *review.Review { return d.ok(d.Get(d.ctx, id)) }
	d.want(stored("a1"), 0, review.Undone, review.Applied)
	d.wantNext(stored("a2"), review.PartlyUndone)
	d.wantNext(stored("a4"), review.Undone)
	d.wantNext(stored("b1"), review.Applied)
	if renewal := d.renew(stored("c1")); len(renewal.Items) != 1 || renewal.Items[0].Record.Number() != 2 {
		t.Errorf("renewed as %+v", renewal.Items)
	}
}

func TestRunningReviewsOfTheReleasedFormatGoOnOnlyIfNoProcessDied(t *testing.T) {
	queued, applying := storedItem{state: review.Queued}, storedItem{state: review.Applying}
	d := upgradedFixture(t,
		storedReview{id: "a1", revision: 1, confirmed: true, items: []storedItem{queued}},
		storedReview{id: "b1", revision: 1, confirmed: true, held: true, items: []storedItem{queued}},
		storedReview{id: "c1", revision: 1, confirmed: true, items: []storedItem{applying, queued}},
	)
	stored := func(id string) *review.Review { return d.ok(d.Get(d.ctx, id)) }
	d.want(stored("a1"), 0, review.Queued)
	d.want(stored("b1"), 0, review.Failed)
	d.want(stored("c1"), 0, review.NeedsCheck, review.Failed)
}
