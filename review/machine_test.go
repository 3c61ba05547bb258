package review_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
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
	"dismissed":   {"applied"},
}

// machine drives a ledger at random, and remembers what the owner did and what the app received.
type machine struct {
	*fixture
	shown  []*review.Review
	queued map[string]time.Time // by item: when its confirm allows a write
	sent   map[string]fate      // by item
	values int
	// changes names the change of each item. An undo's is that of the item undone, with a ' added.
	changes map[string]string
}

func key(id string, index int) string { return fmt.Sprint(id, "/", index) }

// The defaults are seeded and quick; -rapid.seed and -rapid.checks override them.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "40")
	m.Run()
}

func TestTheLedgerAsAStateMachine(t *testing.T) {
	if testing.Short() {
		t.Skip("with -short, rapid makes too few runs to see every move")
	}
	base := newFixture(t)
	base.db.SetMaxOpenConns(1)
	// The trigger sees every move, even one that lasts no longer than a call.
	if _, err := base.db.Exec(`PRAGMA synchronous = OFF;
		CREATE TABLE moves (was TEXT, became TEXT, PRIMARY KEY (was, became));
		CREATE TRIGGER note AFTER UPDATE OF state ON review_items BEGIN INSERT OR IGNORE INTO moves VALUES (old.state, new.state); END`); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		if _, err := base.db.Exec(`DELETE FROM reviews`); err != nil {
			t.Fatal(err)
		}
		m := &machine{fixture: fixtureOn(t, base.ctx, base.db, base.LockDir, "dana"), queued: map[string]time.Time{}, sent: map[string]fate{}, changes: map[string]string{}}
		m.app.onSend = m.received
		m.doPropose(t)
		t.Repeat(map[string]func(*rapid.T){
			"propose": m.doPropose, "confirm": m.doConfirm, "apply": m.doApply, "decide": m.doDecide, "again": m.doAgain, "meanwhile": m.doMeanwhile,
			"confirm and apply": func(t *rapid.T) { m.doConfirm(t); m.doApply(t) },
			"again and apply":   func(t *rapid.T) { m.doAgain(t); m.doConfirm(t); m.doApply(t) },
			"unknown outcome":   func(t *rapid.T) { m.doConfirm(t); m.doUnknownOutcome(t) },
			"":                  m.check,
		})
	})
	wantEveryMoveAndNoOther(t, base)
}

func wantEveryMoveAndNoOther(t *testing.T, d *fixture) {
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

// opened notes a review that was just opened, from an earlier one unless that is nil.
func (m *machine) opened(from, got *review.Review, err error) {
	for _, expected := range []error{review.ErrFlood, review.ErrNotUndoable, review.ErrNotRenewable} {
		if errors.Is(err, expected) || errors.As(err, new(blueprint.Problems)) {
			return
		}
	}
	m.ok(got, err)
	if slices.ContainsFunc(m.shown, func(r *review.Review) bool { return r.ID == got.ID }) {
		return
	}
	m.shown = append(m.shown, got)
	for _, item := range got.Items {
		m.changes[key(got.ID, item.Index)] = key(got.ID, item.Index)
		if from != nil {
			m.changes[key(got.ID, item.Index)] = m.changeOf(from, got, item)
		}
	}
}

// changeOf works out, apart from the ledger, which change an item carries on. A proposal sets each field of a record once.
func (m *machine) changeOf(from, got *review.Review, item review.Item) string {
	source := from.Items[slices.IndexFunc(from.Items, func(i review.Item) bool { return i.Record == item.Record && i.Action == item.Action })]
	change := m.changes[key(from.ID, source.Index)]
	for got.Renews == "" && m.made(change) {
		change += "'"
	}
	return change
}

// storedStates lists the states of all the items of a change.
func (m *machine) storedStates(change string) (states []review.State) {
	for item, of := range m.changes {
		if of == change {
			var state review.State
			m.ok(nil, m.db.QueryRow(`SELECT state FROM review_items WHERE review_id || '/' || position = ?`, item).Scan(&state))
			states = append(states, state)
		}
	}
	return states
}

func (m *machine) made(change string) bool {
	return slices.Contains(m.storedStates(change), review.Applied)
}

func (m *machine) doPropose(t *rapid.T) {
	var changes []blueprint.Change
	for range rapid.IntRange(1, 3).Draw(t, "changes") {
		m.values++
		change := set(rapid.Int64Range(1, 4).Draw(t, "record"), rapid.SampledFrom([]string{"a", "b"}).Draw(t, "field"), fmt.Sprint(m.values))
		if !slices.ContainsFunc(changes, func(c blueprint.Change) bool { return c.Record == change.Record && c.Action == change.Action }) {
			changes = append(changes, change)
		}
	}
	got, err := m.try(rapid.SampledFrom([]review.Proposer{agent, m.page()}).Draw(t, "by"), changes...)
	m.opened(nil, got, err)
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

func (m *machine) doApply(t *rapid.T) {
	id := m.recent(t).ID
	m.app.fate = fate(rapid.IntRange(0, int(neverLeaves)).Draw(t, "fate"))
	m.ok(m.Apply(m.ctx, id, 0))
	m.pass(review.DefaultWait * time.Second)
	if rapid.Bool().Draw(t, "to the end") {
		if got := m.ok(m.Apply(m.ctx, id, review.UntilDone)); got.State.Running() {
			t.Fatalf("Apply left the review %s", got.State)
		}
	} else {
		m.ok(m.Apply(m.ctx, id, 0))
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
	from := m.ok(m.Get(m.ctx, m.recent(t).ID))
	if rapid.Bool().Draw(t, "undo") {
		got, err := m.Undo(m.ctx, from.ID, nil)
		m.wantAsOffered(from, review.Undo, got)
		m.opened(from, got, err)
		return
	}
	by := from.Proposer
	if by.Revision = m.revision; rapid.Bool().Draw(t, "by the owner") {
		by = owner
	}
	m.renewBy(from, by)
}

func (m *machine) renewBy(from *review.Review, by review.Proposer) {
	got, err := m.Renew(m.ctx, from.ID, by)
	m.wantAsOffered(from, review.Renew, got)
	m.opened(from, got, err)
}

// wantAsOffered holds that a decision which is not offered opens no review.
func (m *machine) wantAsOffered(from *review.Review, decision review.Decision, got *review.Review) {
	if got != nil && !from.Allows(decision) && m.changes[key(got.ID, got.Items[0].Index)] == "" {
		m.t.Fatalf("%s was not offered, and opened %s", decision, got.ID)
	}
}

// doUnknownOutcome leaves a review's outcome unknown, and then checks it or gives up and proposes it again.
func (m *machine) doUnknownOutcome(t *rapid.T) {
	id := m.recent(t).ID
	m.app.fate = landsLate
	m.pass(review.DefaultWait * time.Second)
	m.ok(m.Apply(m.ctx, id, 0))
	if rapid.Bool().Draw(t, "lands after all") {
		m.app.landLate()
	}
	if rapid.Bool().Draw(t, "check") {
		m.ok(m.Check(m.ctx, id))
	}
	m.renewBy(m.ok(m.Dismiss(m.ctx, id, nil)), owner)
}

func (m *machine) doMeanwhile(t *rapid.T) {
	switch rapid.IntRange(0, 2).Draw(t, "event") {
	case 0:
		m.values++
		m.app.record(rapid.Int64Range(1, 4).Draw(t, "record"))["a"] = fmt.Sprint("theirs ", m.values)
	case 1:
		m.pass(rapid.SampledFrom([]time.Duration{2 * review.MaxIdle, review.PageLifetime, review.Lifetime}).Draw(t, "time"))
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
	if change := m.changes[key(id, index)]; m.made(change) || slices.Contains(m.storedStates(change), review.NeedsCheck) {
		m.t.Fatalf("%s was sent again", change)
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
			m.checkLatest(now, item)
			if item.Sequel == nil {
				m.checkOutcome(now, item)
			}
		}
	}
}

// checkLatest holds that a change is alive in one review at most, and that each of its receipts says how it stands.
func (m *machine) checkLatest(now *review.Review, item review.Item) {
	change := m.changes[key(now.ID, item.Index)]
	alive := slices.DeleteFunc(m.storedStates(change), func(s review.State) bool { return s != review.Applied && allowed[s] == nil || s == review.Dismissed })
	mayBe := []review.State{review.Rejected, review.Expired, review.Stale, review.Failed, review.Dismissed}
	switch {
	case len(alive) > 1:
		m.t.Fatalf("%s is %v at once", change, alive)
	case m.made(change):
		undos := 0
		for m.made(change + strings.Repeat("'", undos+1)) {
			undos++
		}
		mayBe = []review.State{review.Applied, review.Undone}[undos%2:][:1]
	case len(alive) == 1 && alive[0] != review.NeedsCheck && item.Sequel != nil:
		mayBe = []review.State{review.Renewed}
	case len(alive) == 1:
		mayBe = alive
	}
	if !slices.Contains(mayBe, item.State) {
		m.t.Fatalf("%s shows %s as %s, want %v", now.ID, change, item.State, mayBe)
	}
}

func (m *machine) checkOutcome(now *review.Review, item review.Item) {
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
		m.t.Fatalf("%s is %s; sent %v with fate %d", key(now.ID, item.Index), item.State, sent, fate)
	}
}
