package review_test

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"graft/blueprint"
	"graft/internal/store"
	"graft/review"
)

// fate is what becomes of a write.
type fate int

const (
	lands fate = iota
	landsUnanswered
	landsButSaysNo
	landsLate
	lost
	refused
	neverLeaves
)

// fakeApp holds records with the fields a and b. Its one action is named after the field that it sets,
// to a text, or by adding to it for a value such as "+3".
type fakeApp struct {
	mu      sync.Mutex
	records map[int64]review.Values
	fate    fate
	late    []review.Order
	sent    []review.Order
	plans   int
	// unreadable holds the records whose reading fails.
	unreadable map[int64]bool
	begun      int
	// onSend runs once a write has arrived.
	onSend func(review.Order)
	onPlan func()
	// generation counts how often the records were replaced by others with the same ids.
	generation int
}

func (f *fakeApp) record(id int64) review.Values {
	if f.records[id] == nil {
		f.records[id] = review.Values{"a": "0", "b": "0"}
	}
	return f.records[id]
}

func (f *fakeApp) Plan(_ context.Context, changes []blueprint.Change) (*review.PlanResult, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.plans++
	if f.onPlan != nil {
		f.onPlan()
	}
	result := &review.PlanResult{Zone: "UTC"}
	planned := map[string]string{}
	for _, c := range changes {
		held, to := maps.Clone(f.record(c.Record.Number())), c.Values["to"].(string)
		field := fmt.Sprint(c.Record, c.Action)
		from := cmp.Or(planned[field], held[c.Action])
		if strings.HasPrefix(to, "+") {
			start, _ := strconv.Atoi(from)
			added, _ := strconv.Atoi(to)
			to = strconv.Itoa(start + added)
		}
		planned[field] = to
		plan := review.Plan{
			Description: review.Description{
				Label: "Set", Subject: review.Subject{ID: c.Record, Title: fmt.Sprint("Récord ", c.Record)}, Undoable: to != "final",
				Edits: []review.Edit{{Field: c.Action, Before: review.Text(from), After: review.Text(to)}},
			},
			Order: review.Order{Change: c, Subject: fmt.Sprint(c.Record, " of ", f.generation), Basis: held, Target: review.Values{c.Action: to}},
		}
		if to == "forbidden" {
			plan.Refusal = &review.Refusal{Param: "to", Reason: review.Say("Not {value}.", "value", to)}
		}
		result.Plans = append(result.Plans, plan)
	}
	return result, nil
}

func (f *fakeApp) Begin(_ context.Context, order review.Order) (review.Attempt, error) {
	f.mu.Lock()
	f.begun++
	if f.unreadable[order.Change.Record.Number()] {
		f.mu.Unlock()
		return nil, errors.New("the app is down")
	}
	return &fakeAttempt{f, order, maps.Clone(f.record(order.Change.Record.Number()))}, nil
}

func (f *fakeApp) Observe(ctx context.Context, order review.Order, before review.Values) (*review.Observation, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return (&fakeAttempt{f, order, before}).Observe(ctx)
}

func (f *fakeApp) land(order review.Order) {
	maps.Copy(f.record(order.Change.Record.Number()), order.Target)
}

func (f *fakeApp) landLate() {
	for _, order := range f.late {
		f.land(order)
	}
	f.late = nil
}

type fakeAttempt struct {
	*fakeApp
	order  review.Order
	before review.Values
}

func (a *fakeAttempt) Values() review.Values { return a.before }

func (a *fakeAttempt) Since(was review.Values) (edits []review.Edit) {
	for _, field := range slices.Sorted(maps.Keys(was)) {
		edits = append(edits, review.Edit{Field: field, Before: review.Text(was[field]), After: review.Text(a.before[field])})
	}
	return edits
}

func (a *fakeAttempt) End() { a.mu.Unlock() }

func (a *fakeAttempt) Send(context.Context) review.Reply {
	if a.fate == neverLeaves {
		return review.Reply{Verdict: review.NotSent}
	}
	a.sent = append(a.sent, a.order)
	switch a.fate {
	case lands, landsUnanswered, landsButSaysNo:
		a.land(a.order)
	case landsLate:
		a.late = append(a.late, a.order)
	}
	if a.onSend != nil {
		a.onSend(a.order)
	}
	return review.Reply{Verdict: map[fate]review.Verdict{lands: review.Accepted, landsButSaysNo: review.Refused, refused: review.Refused}[a.fate]}
}

func (a *fakeAttempt) Observe(context.Context) (*review.Observation, error) {
	c := a.order.Change
	held := maps.Clone(a.record(c.Record.Number()))
	return &review.Observation{Holds: held.Has(a.order.Target), Values: held, Inverse: new(set(c.Record.Number(), c.Action, a.before[c.Action]))}, nil
}

func set(record int64, field, to string) blueprint.Change {
	return blueprint.Change{Action: field, Record: blueprint.NumberID(record), Values: map[string]any{"to": to}}
}

// setEach sets a on the records from 1 to n.
func setEach(n int) []blueprint.Change {
	changes := make([]blueprint.Change, n)
	for i := range changes {
		changes[i] = set(int64(i+1), "a", "1")
	}
	return changes
}

// fataler is what testing and rapid have in common.
type fataler interface {
	Helper()
	Fatalf(string, ...any)
}

// fixture is a ledger on a fake app, with a clock and a feature's revision that the test moves.
type fixture struct {
	*review.Ledger
	t        fataler
	ctx      context.Context
	db       *sql.DB
	app      *fakeApp
	elapsed  atomic.Int64
	revision int
}

var (
	agent = review.Proposer{Kind: review.Agent}
	owner = review.Proposer{Kind: review.Owner}
)

func newFixture(t *testing.T) *fixture {
	home := t.TempDir()
	db, err := store.Open(t.Context(), home)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return fixtureOn(t, t.Context(), db, filepath.Join(home, "locks"), "dana")
}

func fixtureOn(t fataler, ctx context.Context, db *sql.DB, lockDir, account string) *fixture { //nolint:revive // t comes first
	d := &fixture{t: t, ctx: ctx, db: db, app: &fakeApp{records: map[int64]review.Values{}}, revision: 1}
	d.Ledger = review.New(db, d.app, review.Options{
		Account: account, LockDir: lockDir,
		Now:     func() time.Time { return time.Unix(1_800_000_000, d.elapsed.Load()) },
		Current: func(_ context.Context, by review.Proposer) (bool, error) { return by.Revision == d.revision, nil },
	})
	return d
}

func (d *fixture) pass(time time.Duration) { d.elapsed.Add(int64(time)) }

func (d *fixture) page() review.Proposer {
	return review.Proposer{Kind: review.Page, Feature: "room", Revision: d.revision, Title: "Release room"}
}

func (d *fixture) ok(got *review.Review, err error) *review.Review {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%v", err)
	}
	return got
}

func (d *fixture) try(by review.Proposer, changes ...blueprint.Change) (*review.Review, error) {
	return d.Propose(d.ctx, review.Proposal{By: by, Changes: changes})
}

func (d *fixture) propose(changes ...blueprint.Change) *review.Review {
	d.t.Helper()
	return d.ok(d.try(agent, changes...))
}

// queue confirms a review and lets the wait go by.
func (d *fixture) queue(shown *review.Review, keep ...int) {
	d.t.Helper()
	d.ok(d.Confirm(d.ctx, shown.ID, shown.Digest, keep))
	d.pass(review.DefaultWait * time.Second)
}

func (d *fixture) confirm(shown *review.Review, keep ...int) *review.Review {
	d.t.Helper()
	d.queue(shown, keep...)
	return d.ok(d.Apply(d.ctx, shown.ID, review.UntilDone))
}

// want checks the states of a review's items as they are now, and how many writes the app has had in all.
func (d *fixture) want(of *review.Review, writes int, want ...review.State) *review.Review {
	d.t.Helper()
	got := d.ok(d.Get(d.ctx, of.ID))
	var states []review.State
	for _, item := range got.Items {
		states = append(states, item.State)
	}
	if !slices.Equal(states, want) || len(d.app.sent) != writes {
		d.t.Fatalf("%v after %d writes, want %v after %d", states, len(d.app.sent), want, writes)
	}
	return got
}

func (d *fixture) wantError(want error) func(*review.Review, error) {
	return func(_ *review.Review, err error) {
		d.t.Helper()
		if !errors.Is(err, want) {
			d.t.Fatalf("got the error %v, want %v", err, want)
		}
	}
}
