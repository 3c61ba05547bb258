package edit_test

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"graft/blueprint"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/review"
)

var faultRuns = flag.Int("faults", 0, "how many seeded runs of the fault matrix to make: 0 for one of each action, -1 for every action with every death and fault")

// writeFaults are what can befall a write. The last is a server that refuses it.
var writeFaults = []standin.Fault{
	{}, {Kind: standin.DropBeforeCommit}, {Kind: standin.DropAfterCommit}, {Kind: standin.Truncate},
	{Kind: standin.StatusBeforeCommit, Status: 503}, {Kind: standin.StatusAfterCommit, Status: 500},
	{Kind: standin.ErrorAfterCommit}, {Kind: standin.LandLate}, {Delay: time.Hour}, {},
}

// trial is one change of a run, on a record of its own, and how to tell from the server whether it was made.
type trial struct {
	change blueprint.Change
	// key is the value by which its write is told from the others: its task, unless writeKeys names another parameter.
	key   any
	holds func() bool
}

var writeKeys = map[string]string{"updateTask": "id", "createTask": "title", "removeTaskLink": "task_link_id", "createProjectFile": "filename"}

// wideTrials stage the actions whose effect lies beyond one task's own values. Each is given a task of its own.
var wideTrials = map[string]func(r *rig, task int64) trial{
	"create_task": func(r *rig, task int64) trial {
		title := fmt.Sprint("New ", task)
		return trial{change("create_task", r.p.ID, "title", title, "tags", "fresh"), title, func() bool {
			return slices.ContainsFunc(r.k.Call("getAllTasks", params{"project_id": r.p.ID}).List(),
				func(task value) bool { return task.Get("title").String() == title })
		}}
	},
	"duplicate": func(r *rig, task int64) trial {
		r.k.Call("updateTask", params{"id": task, "title": fmt.Sprint("Original ", task)})
		return trial{change("duplicate", task), task, func() bool { return r.everything(task)["link is duplicated by"] != "" }}
	},
	"move_project": func(r *rig, task int64) trial {
		to := r.k.NewProject().ID
		return trial{change("move_project", task, "project", to), task, func() bool { return r.k.Task(task).Get("project_id").Int() == to }}
	},
	"reorder": func(r *rig, task int64) trial {
		last := r.p.AddTask("Last", nil)
		return trial{change("reorder", last, "before", task), last, func() bool {
			return r.k.Task(last).Get("position").Int() < r.k.Task(task).Get("position").Int()
		}}
	},
	"attach_report": func(r *rig, task int64) trial {
		name := fmt.Sprint(task, ".md")
		return trial{attachment(r.p.ID, name, "# Report"), name, func() bool { return r.projectFiles()[name] == "# Report" }}
	},
}

func TestFaultMatrix(t *testing.T) {
	examples, mishaps := len(onStandin(t).examples(scenery{}))+len(wideTrials), (len(deaths)+1)*len(writeFaults)
	runs := cmp.Or(*faultRuns, examples)
	if runs < 0 {
		runs = examples * mishaps
	}
	tally := map[review.State]int{}
	for seed := range runs {
		// Each round through the examples gives each of them the next mishap. They start far apart, so that one round is varied.
		mishap := (seed/examples + seed%examples*(len(writeFaults)+1)) % mishaps
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { faultRun(onStandin(t), seed, mishap, tally) })
	}
	t.Logf("items by outcome before any check: %v", tally)
}

func faultRun(r *rig, seed, mishap int, tally map[review.State]int) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	s := r.setScene()
	// The second is the one under test. The last two are dropped, and never confirmed.
	trials := []trial{r.trial(s, random.Int()), r.trial(s, seed), r.trial(s, random.Int()), r.trial(s, random.Int()), r.trial(s, random.Int())}
	shown := r.propose(trials[0].change, trials[1].change, trials[2].change, trials[3].change)
	r.propose(trials[4].change)
	r.k.Standin.ResetLog()

	fault, death := mishap%len(writeFaults), append([]string{""}, deaths...)[mishap/len(writeFaults)]
	r.injectFaults(fault, random.IntN(4) == 0)
	server := httptest.NewServer(r.k.Standin)
	var confirmers []confirmer
	for range 1 + random.IntN(3) {
		c := confirmer{Home: r.home, URL: server.URL, Review: shown.ID, Digest: shown.Digest, Keep: []int{0, 1, 2}, Steps: random.IntN(2) == 0, DiesAt: death, DiesIn: 1}
		if writeFaults[fault].Delay > 0 {
			c.Timeout = 400 * time.Millisecond
		}
		confirmers = append(confirmers, c)
	}
	r.race(confirmers)
	server.Close() // waits for the requests of the dead
	r.k.Standin.SetFaults(nil)
	r.k.Standin.Edit(func(s *site.Site) { s.Projects.Get(r.p.ID).Members[sample.Dana] = site.Member })

	r.ahead = 2 * review.MaxIdle
	ended := r.ok(r.ledger.Get(r.Context(), shown.ID))
	for _, item := range ended.Items {
		tally[item.State]++
	}
	r.wantTruth(ended, trials, false)
	must(r.k.Standin.LandLateWrites())
	r.wantTruth(r.ok(r.ledger.Check(r.Context(), shown.ID)), trials, true)
	r.confirm(shown)
	r.wantAtMostOnce(ended, trials)
	var integrity string
	err := r.db.QueryRow(`PRAGMA integrity_check`).Scan(&integrity)
	if integrity != "ok" {
		r.Errorf("integrity_check: %s, %v", integrity, err)
	}
}

// trial stages the nth example, or after the last of them one of wideTrials.
func (r *rig) trial(s scenery, n int) trial {
	examples := r.examples(s)
	n %= len(examples) + len(wideTrials)
	if n >= len(examples) {
		name := slices.Sorted(maps.Keys(wideTrials))[n-len(examples)]
		return wideTrials[name](r, r.p.AddTask("Marker", nil))
	}
	task, c := r.stage(s, examples[n])
	before := r.everything(task)
	key := task
	if c.Action == "remove_link" {
		key = c.Record.Number()
	}
	return trial{c, key, func() bool {
		now := r.everything(task)
		if !maps.Equal(now, before) {
			r.wantEverything(task, with(before, examples[n].sets), "after "+c.Action)
		}
		return !maps.Equal(now, before)
	}}
}

// injectFaults breaks the second write, and perhaps the request after it, which reads it back.
func (r *rig) injectFaults(fault int, unreadable bool) {
	var mutex sync.Mutex
	writes, failRead := 0, false
	r.k.Standin.SetFaults(func(request api.Request) standin.Fault {
		mutex.Lock()
		defer mutex.Unlock()
		if !request.Writes() {
			defer func() { failRead = false }()
			return map[bool]standin.Fault{true: {Kind: standin.StatusBeforeCommit}}[failRead]
		}
		writes++
		if writes != 2 {
			return standin.Fault{}
		}
		failRead = unreadable
		if fault == len(writeFaults)-1 {
			r.k.Standin.Edit(func(s *site.Site) { s.Projects.Get(r.p.ID).Members[sample.Dana] = site.Viewer })
		}
		return writeFaults[fault]
	})
}

// wantTruth holds each outcome to what the server holds. Until it is checked, an unknown outcome may be either.
func (r *rig) wantTruth(got *review.Review, trials []trial, checked bool) {
	r.Helper()
	for i, item := range got.Items {
		holds := trials[i].holds()
		switch {
		case item.State == review.Pending || item.State.Running():
			r.Errorf("%s is left %s", item.Action, item.State)
		case item.State == review.NeedsCheck && !checked:
		case holds != (item.State == review.Applied):
			r.Errorf("%s is %s, but the server holding it is %v: %s", item.Action, item.State, holds, outcomes(got))
		}
	}
}

// wantAtMostOnce counts, for each trial, the writes that reached the server.
func (r *rig) wantAtMostOnce(got *review.Review, trials []trial) {
	r.Helper()
	sent := map[string]int{}
	for _, call := range r.k.Standin.WritesSent() {
		if call.Method == "moveTaskPosition" && call.Position == 2 { // the same request first closed the column's gaps
			continue
		}
		sent[fmt.Sprintln(call.Method == "removeTaskLink", call.Params[cmp.Or(writeKeys[call.Method], "task_id")])]++
	}
	for i, trial := range trials {
		count := sent[fmt.Sprintln(trial.change.Action == "remove_link", trial.key)]
		confirmed := i < 3
		if count > 1 || count == 1 && !confirmed || confirmed && count == 0 && got.Items[i].State == review.Applied {
			r.Errorf("%s (confirmed: %v) was sent %d times", trial.change.Action, confirmed, count)
		}
	}
}

func TestEachDeathHasItsOutcome(t *testing.T) {
	for death, want := range map[string]struct {
		state, checked review.State
		writes         int
	}{
		"checked":   {review.Failed, review.Failed, 0},
		"claimed":   {review.NeedsCheck, review.NeedsCheck, 0},
		"answered":  {review.NeedsCheck, review.Applied, 1},
		"read back": {review.NeedsCheck, review.Applied, 1},
		"recorded":  {review.Applied, review.Applied, 1},
	} {
		t.Run(death, func(t *testing.T) {
			r := onStandin(t)
			shown := r.propose(change("comment", 1, "text", "Once"), change("comment", 6, "text", "Never"))
			r.k.Standin.ResetLog()
			r.race([]confirmer{{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest, DiesAt: death}})
			r.wantStates(r.confirm(shown), want.state, review.Failed)
			r.wantStates(r.ok(r.ledger.Check(t.Context(), shown.ID)), want.checked, review.Failed)
			r.wantSent(want.writes)
		})
	}
}

func TestAProcessKilledDuringAShortApplyLeavesNothingForTheNext(t *testing.T) {
	r := onStandin(t)
	shown := r.propose(change("comment", 1, "text", "Once"), change("comment", 6, "text", "Never"))
	r.k.Standin.ResetLog()
	r.race([]confirmer{{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest, Steps: true, DiesAt: "answered"}})
	r.wantStates(r.confirm(shown), review.NeedsCheck, review.Failed)
	r.wantSent(1)
}

func TestTwentyProcessesConfirmingAtOnceWriteOnce(t *testing.T) {
	r := onStandin(t)
	shown := r.propose(change("comment", 1, "text", "Once"))
	r.k.Standin.ResetLog()
	reported := r.race(slices.Repeat([]confirmer{{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest}}, 20))
	if !slices.Equal(reported, slices.Repeat([]review.State{review.Applied}, 20)) {
		t.Errorf("they reported %v", reported)
	}
	r.wantSent(1)
}

func TestTwoReviewsOfOneTaskConfirmedAtOnceWriteOnce(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Contested", params{"date_due": "2027-03-10 09:00"})
	var confirmers []confirmer
	for days := range 4 {
		shown := r.propose(change("shift_due", task, "days", days+1))
		confirmers = append(confirmers, confirmer{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest})
	}
	r.k.Standin.ResetLog()
	if reported := slices.Sorted(slices.Values(r.race(confirmers))); !slices.Equal(reported, []review.State{review.Applied, review.Stale, review.Stale, review.Stale}) {
		t.Errorf("they reported %v", reported)
	}
	r.wantSent(1)
}
