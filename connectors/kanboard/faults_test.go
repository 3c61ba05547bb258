package kanboard_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/connectors/cache"
	"graft/connectors/kanboard/mirror"
	"graft/connectors/kanboard/rpc"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

func failBilling(k *kanboardtest.Target, fault standin.Fault) {
	project := sample.Billing
	k.Standin.SetFaults(func(r api.Request) standin.Fault {
		if slices.ContainsFunc(r.Calls(), func(c api.Call) bool { return (kanboardtest.Value{Raw: c.Params["project_id"]}).Int() == project }) {
			return fault
		}
		return standin.Fault{}
	})
}

func projectsWithTasks(reading *connectors.Reading) (projects []float64) {
	for _, task := range recordsOf(reading.Snapshot, "tasks") {
		projects = append(projects, task["project"].(float64))
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

var serverError = standin.Fault{Kind: standin.StatusBeforeCommit, Status: 500}

func TestAProjectThatCannotBeReadIsNamedAndTheOthersLoad(t *testing.T) {
	w, need := newWorld(t, nil), needOf(append(releaseRoomFields, "open_tasks.stage")...)
	w.Standin.Edit(func(s *site.Site) { s.Projects.Get(sample.Website).Members[sample.Dana] = "custom" })
	failBilling(w.Target, serverError)
	reading := w.load(need, connectors.Recent)
	gaps := reading.Snapshot.Gaps
	if len(gaps) != 2 || gaps[0].Name != "Website Relaunch" || !strings.Contains(gaps[0].Reason, "custom role") ||
		!strings.Contains(gaps[1].Reason, "HTTP 500") || !slices.Equal(projectsWithTasks(reading), []float64{2, 4}) {
		t.Fatalf("gaps %v, tasks in %v", gaps, projectsWithTasks(reading))
	}
	w.Standin.SetFaults(nil)
	w.Standin.Edit(func(s *site.Site) {
		s.Projects.Get(sample.Website).Members[sample.Dana], s.Projects.Get(sample.MobileApp).Members[sample.Dana] = site.Member, "custom"
	})
	w.clock.Advance(time.Minute)
	reading = w.load(need, connectors.Recent)
	if len(reading.Snapshot.Gaps) != 1 || !slices.Equal(projectsWithTasks(reading), []float64{1, 3, 4}) {
		t.Errorf("later: gaps %v, tasks in %v", reading.Snapshot.Gaps, projectsWithTasks(reading))
	}
}

func TestAProjectThatStartsFailingKeepsItsDataWithItsAge(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	first := w.load(need, connectors.Recent)
	failBilling(w.Target, serverError)
	for range 2 {
		w.clock.Advance(2 * time.Minute)
		reading := w.load(need, connectors.Recent)
		if len(projectsWithTasks(reading)) != 4 || reading.AsOf.After(first.AsOf.Add(2*time.Minute)) || !strings.Contains(reading.Trouble, "Billing & Invoices") {
			t.Errorf("%+v", reading)
		}
	}
}

func TestAnInterruptedReadIsNotWholeAndGoesOnInAnotherProcess(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	if before := w.read(need); len(before.Snapshot.Loading) == 0 || before.Progress == nil || !before.AsOf.IsZero() {
		t.Errorf("before any read: %+v", before)
	}
	w.Standin.SetFaults(func(r api.Request) standin.Fault {
		last := func(c api.Call) bool {
			return (kanboardtest.Value{Raw: c.Params["project_id"]}).Int() == sample.ViewOnly
		}
		if r.Has("getVersion") || slices.ContainsFunc(r.Calls(), last) {
			return standin.Fault{Kind: standin.StatusBeforeCommit}
		}
		return standin.Fault{}
	})
	if err := w.Sync(t.Context(), need, connectors.Recent); !errors.Is(err, rpc.ErrUnreachable) {
		t.Fatal(err)
	}
	other := w.another()
	half := other.read(need)
	requireWellFormed(t, half.Snapshot, need)
	left := half.Progress.Total - half.Progress.Done
	if !slices.Contains(half.Snapshot.Loading, need.Fields[0]) || half.Snapshot.Tables["tasks"].Len > 0 || half.Trouble == "" || left == 0 || left == 4 {
		t.Fatalf("%+v, %+v", half, half.Progress)
	}
	w.Standin.SetFaults(nil)
	if got := w.callsDuring(func() { other.sync(need, connectors.Recent) }); got["searchTasks"] != left {
		t.Errorf("with %d left, calls = %v", left, got)
	}
	if whole := w.read(need); whole.Trouble != "" || len(whole.Snapshot.Loading) > 0 || len(projectsWithTasks(whole)) != 4 {
		t.Errorf("%+v", whole)
	}
}

func TestWhileKanboardIsDownTheCacheShowsWithItsAge(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	first := w.load(need, connectors.Recent)
	w.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Kind: standin.StatusBeforeCommit} })
	w.Standin.ResetLog()
	for range 60 {
		w.clock.Advance(time.Second)
		_ = w.Sync(t.Context(), need, connectors.Poll)
	}
	if reading := w.read(need); reading.Snapshot != first.Snapshot || !reading.AsOf.Equal(first.AsOf) || !strings.Contains(reading.Trouble, "HTTP 502") {
		t.Errorf("%+v", reading)
	}
	if requests := w.Standin.Counts().Requests; requests > 9 {
		t.Errorf("%d requests in a minute", requests)
	}
	w.Standin.SetFaults(nil)
	w.clock.Advance(7 * time.Second)
	w.sync(need, connectors.Poll)
	if w.read(need).Trouble != "" {
		t.Error("the trouble outlasts its cause")
	}
}

func TestADeadlineWithNoAnswerIsTrouble(t *testing.T) {
	k, need := kanboardtest.Standin(t, standin.Options{}), needOf(releaseRoomFields...)
	r := newReader(t, k)
	k.Standin.SetFaults(func(api.Request) standin.Fault { return standin.Fault{Delay: time.Hour} })
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if err := r.Sync(ctx, need, connectors.Recent); !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(r.read(need).Trouble, "did not answer") {
		t.Errorf("%v; trouble %q", err, r.read(need).Trouble)
	}
}

func TestAnyFileMayBeLostOrDamaged(t *testing.T) {
	w := newWorld(t, nil)
	need := inProject(needOf("tasks", "tasks.tags", "tasks.subtasks", "subtasks.title"), sample.Website)
	want := everythingIn(w.load(need, connectors.Recent).Snapshot)
	demanding := w.demanding(need)
	for name, damage := range map[string]func(string) error{
		"lost":    os.Remove,
		"damaged": func(path string) error { return os.Truncate(path, 20) },
	} {
		for _, path := range w.keptFiles() {
			if !strings.HasPrefix(path, w.options.CacheDir) || holdsEvents(path) || damage(path) != nil {
				continue
			}
			r := w.another()
			if reading := r.read(demanding); reading.Progress == nil {
				t.Errorf("%s is %s, and nothing is loading", path, name)
			}
			if diff := cmp.Diff(want, everythingIn(r.load(need, connectors.Recent).Snapshot)); diff != "" {
				t.Errorf("after %s was %s: %s", path, name, diff)
			}
		}
	}
	if err := os.RemoveAll(w.options.CacheDir); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, everythingIn(w.load(need, connectors.Recent).Snapshot)); diff != "" {
		t.Errorf("after the cache was deleted under a running process: %s", diff)
	}
}

// holdsEvents says that a file is a feed's, which only history reads.
func holdsEvents(path string) bool {
	data, _ := cache.Dir(filepath.Dir(path)).Load(filepath.Base(path))
	return json.Unmarshal(data, new([]mirror.Event)) == nil
}

func TestEachAccountHasItsOwnCache(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	w.load(need, connectors.Recent)
	w.options.Account.User = "sean"
	if reading := w.another().read(need); reading.Snapshot.Tables["projects"].Len > 0 || reading.Progress == nil {
		t.Errorf("sean sees what dana read: %+v", reading)
	}
}

func TestALeftProjectLeavesNothingOnDisk(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	w.load(need, connectors.Recent)
	w.Standin.Edit(func(s *site.Site) { delete(s.Projects.Get(sample.Website).Members, sample.Dana) })
	w.clock.Advance(time.Minute)
	if reading := w.load(need, connectors.Recent); !slices.Equal(projectsWithTasks(reading), []float64{2, 3, 4}) || len(reading.Snapshot.Gaps) > 0 {
		t.Errorf("%+v", reading.Snapshot)
	}
	w.requireNotKept("Website Relaunch", sample.OddTitles[3])
}

func TestProcessesThatStartTogetherReadEachThingOnce(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	got := w.callsDuring(func() {
		var together sync.WaitGroup
		for range 8 {
			r := w.another()
			together.Go(func() {
				if err := r.Sync(t.Context(), need, connectors.Recent); err != nil {
					t.Error(err)
				}
			})
		}
		together.Wait()
	})
	if got["searchTasks"] != 4 || got["getMyProjects"] != 1 {
		t.Errorf("calls = %v", got)
	}
}

func TestAPageOfSomeoneElsesProjectIsNamedNotEmpty(t *testing.T) {
	w, need := newWorld(t, nil), inProject(needOf(releaseRoomFields...), sample.Hidden)
	if gaps := w.load(need, connectors.Recent).Snapshot.Gaps; len(gaps) != 1 || !strings.Contains(gaps[0].Reason, "not a member") {
		t.Errorf("gaps = %v", gaps)
	}
	w.Standin.Edit(func(s *site.Site) { s.Projects.Get(sample.Hidden).Members[sample.Dana] = site.Viewer })
	w.clock.Advance(10 * time.Second)
	if reading := w.load(need, connectors.Recent); len(reading.Snapshot.Gaps) > 0 || len(projectsWithTasks(reading)) != 1 {
		t.Errorf("after joining: %+v", reading.Snapshot)
	}
}

func TestACacheThatCannotBeWrittenIsTrouble(t *testing.T) {
	w, need := newWorld(t, nil), needOf("open_tasks")
	if err := os.WriteFile(w.options.CacheDir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := w.Sync(t.Context(), need, connectors.Poll); err == nil || !strings.Contains(w.read(need).Trouble, "cannot write") {
		t.Errorf("%v; trouble %q", err, w.read(need).Trouble)
	}
}

func TestARefreshStartsWithTheChangedAndTheOldestInCaseItIsCutShort(t *testing.T) {
	w, need := newWorld(t, thirtyProjects), needOf(releaseRoomFields...)
	w.load(need, connectors.Recent)
	w.clock.Advance(time.Second)
	for project := range int64(20) {
		w.sync(inProject(need, project+1), connectors.Anew)
	}
	w.Call("updateTask", params{"id": 3 * 15, "title": "Edited"})
	w.clock.Advance(2 * time.Minute)
	w.Standin.SetFaults(func(r api.Request) standin.Fault {
		if r.Has("searchTasks") {
			return standin.Fault{Kind: standin.StatusAfterCommit, Status: 429}
		}
		return standin.Fault{}
	})
	w.Standin.ResetLog()
	_ = w.Sync(t.Context(), need, connectors.Recent)
	var asked []int64
	for _, call := range w.Standin.Calls() {
		if call.Method == "searchTasks" {
			asked = append(asked, kanboardtest.Value{Raw: call.Params["project_id"]}.Int())
		}
	}
	slices.Sort(asked)
	if len(asked) < 2 || asked[0] != 15 || asked[1] != 21 {
		t.Errorf("asked for projects %v", asked)
	}
}

func TestASlowReadIsNotOldAsSoonAsItEnds(t *testing.T) {
	w, need := newWorld(t, thirtyProjects), needOf(releaseRoomFields...)
	w.Standin.SetFaults(func(r api.Request) standin.Fault {
		w.clock.Advance(time.Duration(len(r.Calls())) * 4 * time.Second)
		return standin.Fault{}
	})
	w.sync(need, connectors.Recent)
	if again := w.callsDuring(func() { w.sync(need, connectors.Recent) }); again["searchTasks"] > manyProjects/10 {
		t.Errorf("calls = %v", again)
	}
}
