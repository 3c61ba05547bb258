// Package faulttest holds an app's actions to the ledger's promises while processes die and replies go wrong:
// at most one write for each confirmed change, none for any other, and an outcome that is true.
package faulttest

import (
	"cmp"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"graft/blueprint"
	"graft/fixtures/standin"
	"graft/review"
)

var faultRuns = flag.Int("faults", 0, "how many seeded runs of the fault matrix to make: 0 for one of each action, -1 for every action with every death and fault")

// writeFaults are what can befall a write. The last is a server that refuses it.
var writeFaults = []standin.Fault{
	{}, {Kind: standin.DropBeforeCommit}, {Kind: standin.DropAfterCommit}, {Kind: standin.Truncate},
	{Kind: standin.StatusBeforeCommit, Status: 503}, {Kind: standin.StatusAfterCommit, Status: 500},
	{Kind: standin.ErrorAfterCommit}, {Kind: standin.LandLate}, {Delay: time.Hour}, {},
}

// Scene is a new ledger, opened with [Ledger], on a new stand-in for the app.
type Scene struct {
	Home   string
	DB     *sql.DB
	Ledger *review.Ledger
	Server http.Handler
	// Trial stages the nth kind of change.
	Trial func(n int) Trial
	// SetFaults has decide choose the fault of each request.
	SetFaults func(decide func(writes bool) standin.Fault)
	// Permit gives the user the right to write, or takes it away.
	Permit func(bool)
	// ResetLog has the server forget the writes so far, and LandLate run those that it held back.
	ResetLog, LandLate func()
}

// Trial is one change, on a record of its own.
type Trial struct {
	Change blueprint.Change
	// Holds asks the server whether the change was made, and Sent how often its write arrived.
	Holds func() bool
	Sent  func() int
}

// Matrix tries that many kinds of change. The flag -faults says how thoroughly.
func Matrix(t *testing.T, kinds int, stage func(*testing.T) Scene) {
	mishaps := (len(deaths) + 1) * len(writeFaults)
	runs := cmp.Or(*faultRuns, kinds)
	if runs < 0 {
		runs = kinds * mishaps
	}
	tally := map[review.State]int{}
	for seed := range runs {
		// Each round through the kinds gives each of them the next mishap. They start far apart, so that one round is varied.
		mishap := (seed/kinds + seed%kinds*(len(writeFaults)+1)) % mishaps
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { run{t, stage(t), kinds}.suffer(seed, mishap, tally) })
	}
	t.Logf("items by outcome before any check: %v", tally)
}

type run struct {
	*testing.T
	Scene
	kinds int
}

func (r run) ok(got *review.Review, err error) *review.Review {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	return got
}

func (r run) propose(trials ...Trial) *review.Review {
	r.Helper()
	proposal := review.Proposal{By: review.Proposer{Kind: review.Agent}}
	for _, trial := range trials {
		proposal.Changes = append(proposal.Changes, trial.Change)
	}
	shown := r.ok(r.Ledger.Propose(r.Context(), proposal))
	if len(shown.Omitted) > 0 {
		r.Fatalf("the review omits %+v", shown.Omitted)
	}
	return shown
}

func (r run) suffer(seed, mishap int, tally map[review.State]int) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	// The second is the one under test. The last two are dropped, and never confirmed.
	var trials []Trial
	for _, n := range []int{random.Int(), seed, random.Int(), random.Int(), random.Int()} {
		trials = append(trials, r.Trial(n%r.kinds))
	}
	shown := r.propose(trials[:4]...)
	r.propose(trials[4])
	r.ResetLog()

	fault, death := mishap%len(writeFaults), append([]string{""}, deaths...)[mishap/len(writeFaults)]
	r.injectFaults(fault, random.IntN(4) == 0)
	server := httptest.NewServer(r.Server)
	var confirmers []Confirmer
	for range 1 + random.IntN(3) {
		c := Confirmer{Home: r.Home, URL: server.URL, Review: shown.ID, Digest: shown.Digest, Keep: []int{0, 1, 2}, Steps: random.IntN(2) == 0, DiesAt: death, DiesIn: 1}
		if writeFaults[fault].Delay > 0 {
			c.Timeout = 400 * time.Millisecond
		}
		confirmers = append(confirmers, c)
	}
	Race(r.T, confirmers)
	server.Close() // waits for the requests of the dead
	r.SetFaults(func(bool) standin.Fault { return standin.Fault{} })
	r.Permit(true)

	r.Ledger.Now = func() time.Time { return time.Now().Add(2 * review.MaxIdle) }
	ended := r.ok(r.Ledger.Get(r.Context(), shown.ID))
	for _, item := range ended.Items {
		tally[item.State]++
	}
	r.wantTruth(ended, trials, false)
	r.LandLate()
	r.wantTruth(r.ok(r.Ledger.Check(r.Context(), shown.ID)), trials, true)
	r.ok(r.Ledger.Confirm(r.Context(), shown.ID, shown.Digest, nil))
	r.ok(r.Ledger.Apply(r.Context(), shown.ID, review.UntilDone))
	r.wantAtMostOnce(ended, trials)
	var integrity string
	err := r.DB.QueryRow(`PRAGMA integrity_check`).Scan(&integrity)
	if integrity != "ok" {
		r.Errorf("integrity_check: %s, %v", integrity, err)
	}
}

// injectFaults breaks the second write, and perhaps the request after it, which reads it back.
func (r run) injectFaults(fault int, unreadable bool) {
	var mutex sync.Mutex
	writes, failRead := 0, false
	r.SetFaults(func(isWrite bool) standin.Fault {
		mutex.Lock()
		defer mutex.Unlock()
		if !isWrite {
			defer func() { failRead = false }()
			return map[bool]standin.Fault{true: {Kind: standin.StatusBeforeCommit}}[failRead]
		}
		writes++
		if writes != 2 {
			return standin.Fault{}
		}
		failRead = unreadable
		if fault == len(writeFaults)-1 {
			r.Permit(false)
		}
		return writeFaults[fault]
	})
}

// wantTruth holds each outcome to what the server holds. Until it is checked, an unknown outcome may be either.
func (r run) wantTruth(got *review.Review, trials []Trial, checked bool) {
	r.Helper()
	for i, item := range got.Items {
		holds := trials[i].Holds()
		switch {
		case item.State == review.Pending || item.State.Running():
			r.Errorf("%s is left %s", item.Action, item.State)
		case item.State == review.NeedsCheck && !checked:
		case holds != (item.State == review.Applied):
			r.Errorf("%s is %s, but the server holding it is %v: %+v", item.Action, item.State, holds, item.Outcome)
		}
	}
}

func (r run) wantAtMostOnce(got *review.Review, trials []Trial) {
	r.Helper()
	for i, trial := range trials {
		count, confirmed := trial.Sent(), i < 3
		if count > 1 || count == 1 && !confirmed || confirmed && count == 0 && got.Items[i].State == review.Applied {
			r.Errorf("%s (confirmed: %v) was sent %d times", trial.Change.Action, confirmed, count)
		}
	}
}
