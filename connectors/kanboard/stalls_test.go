package kanboard_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
)

// onOwnClock runs a test in which waiting takes no real time.
func onOwnClock(t *testing.T, test func(*testing.T, *kanboardtest.Target, reader)) {
	synctest.Test(t, func(t *testing.T) {
		client := &kanboardtest.Client{URL: "http://127.0.0.1", User: standin.User, Token: standin.Token}
		k := &kanboardtest.Target{Client: client, Standin: standin.New(standin.Options{Data: sample.Cast})}
		test(t, k, newReader(t, k, func(o *kanboard.Options) { o.Transport = k.Standin }))
	})
}

func timed(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

var projectFailures = map[string]standin.Fault{
	"a hang":    {Delay: time.Hour},
	"HTTP 504":  {Kind: standin.StatusBeforeCommit, Status: http.StatusGatewayTimeout},
	"HTTP 502":  {Kind: standin.StatusBeforeCommit, Status: http.StatusBadGateway},
	"not JSON":  {Kind: standin.StatusBeforeCommit, Status: http.StatusOK},
	"no reply":  {Kind: standin.DropBeforeCommit},
	"cut short": {Kind: standin.Truncate},
}

func TestOneFailingProjectIsNamedAndHoldsUpNoOther(t *testing.T) {
	need := needOf(append(releaseRoomFields, "open_tasks.stage", "open_tasks.tags")...)
	for name, fault := range projectFailures {
		t.Run(name, func(t *testing.T) {
			onOwnClock(t, func(t *testing.T, k *kanboardtest.Target, r reader) {
				failBilling(k, fault)
				var reading *connectors.Reading
				load := func() { reading = r.load(need, connectors.Recent) }
				for _, bound := range []time.Duration{39 * time.Second, 14 * time.Second, 14 * time.Second} {
					took := timed(load)
					if gaps := reading.Snapshot.Gaps; took > bound || len(gaps) != 1 || gaps[0].Name != "Billing & Invoices" || !slices.Equal(projectsWithTasks(reading), []float64{1, 2, 4}) {
						t.Fatalf("after %v: gaps %v, tasks in %v", took, gaps, projectsWithTasks(reading))
					}
					time.Sleep(time.Minute)
				}
				k.Standin.SetFaults(nil)
				load()
				if len(reading.Snapshot.Gaps) > 0 || len(projectsWithTasks(reading)) != 4 {
					t.Fatalf("once it answers: gaps %v", reading.Snapshot.Gaps)
				}

				began, ended := reading.AsOf, time.Now() // the project was read in between
				time.Sleep(2 * time.Minute)
				failBilling(k, fault)
				if took := timed(load); took > 14*time.Second || !strings.HasPrefix(reading.Trouble, "Billing & Invoices could not") || reading.AsOf.Before(began) || reading.AsOf.After(ended) {
					t.Errorf("once it fails again, after %v: %+v", took, reading)
				}
			})
		})
	}
}

func TestAProjectThatHasBecomeSlowIsReadInTheEnd(t *testing.T) {
	onOwnClock(t, func(t *testing.T, k *kanboardtest.Target, r reader) {
		need := needOf(releaseRoomFields...)
		r.load(need, connectors.Recent)
		failBilling(k, standin.Fault{Delay: 9 * time.Second})
		for round := range 4 {
			time.Sleep(time.Minute)
			if trouble := r.load(need, connectors.Recent).Trouble; round > 0 && trouble != "" {
				t.Errorf("round %d: %s", round, trouble)
			}
		}
	})
}

func TestAnOutageInTheMiddleOfAReadBlamesNoProject(t *testing.T) {
	w, need := newWorld(t, thirtyProjects), needOf(releaseRoomFields...)
	w.Standin.SetFaults(func(r api.Request) standin.Fault {
		if r.Has("getMe") {
			return standin.Fault{}
		}
		return standin.Fault{Kind: standin.StatusBeforeCommit}
	})
	err := w.Sync(t.Context(), need, connectors.Recent)
	if reading := w.read(need); err == nil || len(reading.Snapshot.Gaps) > 0 || len(reading.Snapshot.Loading) == 0 || w.Standin.Counts().Requests > 10 {
		t.Errorf("%v, after %d requests: %+v", err, w.Standin.Counts().Requests, reading.Snapshot)
	}
}
