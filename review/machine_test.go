package review_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"graft/blueprint"
	"graft/review"
)

// allowed is the table of states in docs/security.md, written out apart from the ledger's own.
var allowed = map[review.State][]review.State{
	"pending":     {"rejected", "expired", "stale", "queued"},
	"queued":      {"rejected", "stale", "failed", "applying"},
	"applying":    {"applied", "failed", "needs_check"},
	"needs_check": {"applied", "dismissed"},
}

// machine drives a ledger at random, and remembers what the owner did and what the app received.
type machine struct {
	*desk
	shown  []*review.Review
	queued map[string]time.Time // by item: when its confirm allows a write
	sent   map[string]fate      // by item
	values int
}

func key(id string, index int) string { return fmt.Sprint(id, "/", index) }

// The defaults are seeded and quick; -rapid.seed and -rapid.checks override them.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "40")
	m.Run()
}

func TestTheLedgerAsAStateMachine(t *testing.T) {
	base := newDesk(t)
	base.db.SetMaxOpenConns(1)
	// The trigger sees every move, even one that lasts no longer than a call.
	if _, err := base.db.Exec(`PRAGMA synchronous = OFF;
		CREATE TABLE moves (was TEXT, became TEXT, PRIMARY KEY (was, became));
		CREATE TRIGGER note AFTER UPDATE ON review_items BEGIN INSERT OR IGNORE INTO moves VALUES (old.state, new.state); END`); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		if _, err := base.db.Exec(`DELETE FROM reviews`); err != nil {
			t.Fatal(err)
		}
		m := &machine{desk: deskOn(t, base.ctx, base.db, base.LockDir, "dana"), queued: map[string]time.Time{}, sent: map[string]fate{}}
		m.app.onSend = m.received
		m.doPropose(t)
		t.Repeat(map[string]func(*rapid.T){
			"propose": m.doPropose, "confirm": m.doConfirm, "drive": m.doDrive, "decide": m.doDecide, "again": m.doAgain, "meanwhile": m.doMeanwhile,
			"confirm and drive": func(t *rapid.T) { m.doConfirm(t); m.doDrive(t) },
			"":                  m.check,
		})
	})
	wantEveryMoveAndNoOther(t, base)
}

func wantEveryMoveAndNoOther(t *testing.T, d *desk) {
	var want []string
	for was, next := range allowed {
		for _, became := range next {
			want = append(want, fmt.Sprint(was, ">", became))
		}
	}
	slices.Sort(want)
	var got string
	err := d.db.QueryRow(`SELECT '[' || group_concat(was || '>' || became, ' ' ORDER BY was, became) || ']' FROM moves`).Scan(&got)
	if err != nil || got != fmt.Sprint(want) {
		t.Errorf("the moves made were\n%s, want\n%s (%v)", got, want, err)
	}
}

// recent favours the newest review, which has the most life left.
func (m *machine) recent(t *rapid.T) *review.Review {
	return m.shown[len(m.shown)-1-rapid.IntRange(0, min(len(m.shown)-1, 3)).Draw(t, "age")]
}

func (m *machine) opened(got *review.Review, err error) {
	for _, expected := range []error{review.ErrFlood, review.ErrNotUndoable, review.ErrNotRenewable} {
		if errors.Is(err, expected) || errors.As(err, new(blueprint.Problems)) {
			return
		}
	}
	m.shown = append(m.shown, m.ok(got, err))
}

func (m *machine) doPropose(t *rapid.T) {
	var changes []blueprint.Change
	for range rapid.IntRange(1, 3).Draw(t, "changes") {
		m.values++
		changes = append(changes, set(rapid.Int64Range(1, 4).Draw(t, "record"), rapid.SampledFrom([]string{"a", "b"}).Draw(t, "field"), fmt.Sprint(m.values)))
	}
	m.opened(m.try(rapid.SampledFrom([]review.Proposer{agent, m.page()}).Draw(t, "by"), changes...))
}

func (m *machine) doConfirm(t *rapid.T) {
	shown := m.recent(t)
	if other := m.recent(t); other.ID != shown.ID {
		m.wantError(review.ErrDigest)(m.Confirm(m.ctx, shown.ID, other.Digest, nil))
	}
	var keep []int
	for i, item := range shown.Items {
		if i == 0 || rapid.IntRange(0, 3).Draw(t, "keep") < 3 {
			keep = append(keep, item.Index)
		}
	}
	pending := m.ok(m.Get(m.ctx, shown.ID)).State == review.Pending
	m.ok(m.Confirm(m.ctx, shown.ID, shown.Digest, keep))
	for _, index := range keep {
		if pending && m.Now().Before(shown.Expires) {
			m.queued[key(shown.ID, index)] = m.Now().Add(review.DefaultWait * time.Second)
		}
	}
}

func (m *machine) doDrive(t *rapid.T) {
	id := m.recent(t).ID
	m.app.fate = fate(rapid.IntRange(0, int(neverLeaves)).Draw(t, "fate"))
	m.ok(m.Step(m.ctx, id, 0))
	m.pass(review.DefaultWait * time.Second)
	if rapid.Bool().Draw(t, "to the end") {
		if got := m.ok(m.Apply(m.ctx, id)); got.State.Running() {
			t.Fatalf("Apply left the review %s", got.State)
		}
	} else {
		m.ok(m.Step(m.ctx, id, 0))
	}
}

func (m *machine) doDecide(t *rapid.T) {
	id := m.recent(t).ID
	switch rapid.IntRange(0, 3).Draw(t, "decision") {
	case 0:
		m.app.landLate()
		m.ok(m.Check(m.ctx, id))
	case 1:
		m.ok(m.Dismiss(m.ctx, id, nil))
	case 2:
		m.ok(m.Stop(m.ctx, id))
	case 3:
		m.ok(m.Reject(m.ctx, id))
	}
}

func (m *machine) doAgain(t *rapid.T) {
	if rapid.Bool().Draw(t, "undo") {
		m.opened(m.Undo(m.ctx, m.recent(t).ID, nil))
	} else {
		m.opened(m.Renew(m.ctx, m.recent(t).ID, owner))
	}
}

func (m *machine) doMeanwhile(t *rapid.T) {
	switch rapid.IntRange(0, 2).Draw(t, "event") {
	case 0:
		m.values++
		m.app.record(rapid.Int64Range(1, 4).Draw(t, "record"))["a"] = fmt.Sprint("theirs ", m.values)
	case 1:
		m.pass(rapid.SampledFrom([]time.Duration{2 * review.Patience, review.PageLifetime, review.Lifetime}).Draw(t, "time"))
	case 2:
		m.revision++
	}
}

// received holds each write to the one item that is applying, which the owner must have been shown and have kept.
func (m *machine) received(order review.Order) {
	var id string
	var index int
	m.ok(nil, m.db.QueryRow(`SELECT review_id, position FROM review_items WHERE state = 'applying'`).Scan(&id, &index))
	shown := m.shown[slices.IndexFunc(m.shown, func(r *review.Review) bool { return r.ID == id })]
	edit := shown.Items[slices.IndexFunc(shown.Items, func(i review.Item) bool { return i.Index == index })].Edits[0]
	starts, confirmed := m.queued[key(id, index)]
	_, twice := m.sent[key(id, index)]
	outdated := shown.Proposer.Kind == review.Page && shown.Proposer.Revision != m.revision
	if !confirmed || twice || outdated || m.Now().Before(starts) || !maps.Equal(order.Target, review.Values{edit.Field: edit.After.Text}) {
		m.t.Fatalf("sent %+v: confirmed %v, twice %v, outdated %v, shown %+v", order, confirmed, twice, outdated, edit)
	}
	m.sent[key(id, index)] = m.app.fate
}

func (m *machine) check(t *rapid.T) {
	for _, shown := range m.shown[max(len(m.shown)-4, 0):] {
		now := m.ok(m.Get(m.ctx, shown.ID))
		if now.Digest != shown.Digest {
			t.Fatalf("the digest of %s changed", shown.ID)
		}
		for _, item := range now.Items {
			fate, sent := m.sent[key(now.ID, item.Index)]
			mayBe := []review.State{review.Pending, review.Queued, review.Rejected, review.Expired, review.Stale, review.Failed}
			switch {
			case !sent && item.Outcome != nil && item.Outcome.Text == "It was already so. Nothing was sent.", sent && fate < landsLate:
				mayBe = []review.State{review.Applied}
			case sent && fate == refused:
				mayBe = []review.State{review.Failed}
			case sent:
				mayBe = []review.State{review.NeedsCheck, review.Dismissed, review.Applied}
			}
			if !slices.Contains(mayBe, item.State) {
				t.Fatalf("%s is %s; sent %v with fate %d", key(now.ID, item.Index), item.State, sent, fate)
			}
		}
	}
}
