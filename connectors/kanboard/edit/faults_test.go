package edit_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"graft/blueprint"
	"graft/connectors/kanboard"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
	"graft/internal/testkit/faulttest"
	"graft/review"
)

func TestMain(m *testing.M) {
	faulttest.Main(m, func(db *sql.DB, home, url string, timeout time.Duration) review.App {
		return kanboard.NewWriter(open(db, home, kanboard.Account{URL: url, User: standin.User, Token: standin.Token}, timeout))
	})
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
	faulttest.Matrix(t, len(onStandin(t).examples(scenery{}))+len(wideTrials), func(t *testing.T) faulttest.Scene {
		r := onStandin(t)
		s, server := r.setScene(), r.k.Standin
		return faulttest.Scene{
			Home: r.home, DB: r.db, Ledger: r.ledger, Server: server, ResetLog: server.ResetLog,
			Trial: func(n int) faulttest.Trial {
				staged := r.trial(s, n)
				return faulttest.Trial{Change: staged.change, Holds: staged.holds, Sent: func() int { return r.timesSent(staged) }}
			},
			SetFaults: func(decide func(bool) standin.Fault) {
				server.SetFaults(func(request api.Request) standin.Fault { return decide(request.Writes()) })
			},
			Permit: func(may bool) {
				role := site.Viewer
				if may {
					role = site.Member
				}
				server.Edit(func(s *site.Site) { s.Projects.Get(r.p.ID).Members[sample.Dana] = role })
			},
			LandLate: func() { must(server.LandLateWrites()) },
		}
	})
}

// trial stages the nth example, or after the last of them one of wideTrials.
func (r *rig) trial(s scenery, n int) trial {
	examples := r.examples(s)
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

// timesSent counts a trial's writes that reached the server.
func (r *rig) timesSent(staged trial) (count int) {
	for _, call := range r.k.Standin.WritesSent() {
		if call.Method == "moveTaskPosition" && call.Position == 2 { // the same request first closed the column's gaps
			continue
		}
		key := call.Params[cmp.Or(writeKeys[call.Method], "task_id")]
		if (call.Method == "removeTaskLink") == (staged.change.Action == "remove_link") && fmt.Sprint(key) == fmt.Sprint(staged.key) {
			count++
		}
	}
	return count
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
			faulttest.Race(t, []faulttest.Confirmer{{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest, DiesAt: death}})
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
	faulttest.Race(t, []faulttest.Confirmer{{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest, Steps: true, DiesAt: "answered"}})
	r.wantStates(r.confirm(shown), review.NeedsCheck, review.Failed)
	r.wantSent(1)
}

func TestTwentyProcessesConfirmingAtOnceWriteOnce(t *testing.T) {
	r := onStandin(t)
	shown := r.propose(change("comment", 1, "text", "Once"))
	r.k.Standin.ResetLog()
	reported := faulttest.Race(t, slices.Repeat([]faulttest.Confirmer{{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest}}, 20))
	if !slices.Equal(reported, slices.Repeat([]review.State{review.Applied}, 20)) {
		t.Errorf("they reported %v", reported)
	}
	r.wantSent(1)
}

func TestTwoReviewsOfOneTaskConfirmedAtOnceWriteOnce(t *testing.T) {
	r := onStandin(t)
	task := r.p.AddTask("Contested", params{"date_due": "2027-03-10 09:00"})
	var confirmers []faulttest.Confirmer
	for days := range 4 {
		shown := r.propose(change("shift_due", task, "days", days+1))
		confirmers = append(confirmers, faulttest.Confirmer{Home: r.home, URL: r.k.URL, Review: shown.ID, Digest: shown.Digest})
	}
	r.k.Standin.ResetLog()
	if reported := slices.Sorted(slices.Values(faulttest.Race(t, confirmers))); !slices.Equal(reported, []review.State{review.Applied, review.Stale, review.Stale, review.Stale}) {
		t.Errorf("they reported %v", reported)
	}
	r.wantSent(1)
}
