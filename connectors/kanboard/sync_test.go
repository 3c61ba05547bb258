package kanboard_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/connectors/kanboard"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/fixtures/kanboardtest"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

// world is a stand-in and a reader on one clock, which moves only when told to.
type world struct {
	*kanboardtest.Target
	reader
	clock *standin.Clock
}

func newWorld(t testing.TB, data func(time.Time) *site.Site) world {
	clock := standin.NewClock(time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC))
	k := kanboardtest.Standin(t, standin.Options{Now: clock.Now, Data: data})
	k.Standin.Edit(func(*site.Site) {})
	clock.Advance(time.Minute)
	return world{Target: k, clock: clock, reader: newReader(t, k, func(o *kanboard.Options) { o.Now, o.Transport = clock.Now, k.Standin })}
}

// callsDuring counts by procedure what Kanboard is asked while work runs.
func (w world) callsDuring(work func()) map[string]int {
	w.Standin.ResetLog()
	work()
	return w.Standin.Counts().ByMethod
}

func (r reader) keptFiles() (paths []string) {
	_ = filepath.WalkDir(filepath.Dir(r.options.CacheDir), func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.Contains(path, "graft.db") { // opening the database would drop this process's locks on it
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

func (r reader) requireNotKept(secrets ...string) {
	r.t.Helper()
	for _, path := range r.keptFiles() {
		data, _ := os.ReadFile(path)
		for _, secret := range secrets {
			if bytes.Contains(data, []byte(secret)) {
				r.t.Errorf("%s holds %q", path, secret)
			}
		}
	}
}

func TestOnlyWhatIsNamedIsRead(t *testing.T) {
	type calls = map[string]int
	for name, c := range map[string]struct {
		need connectors.Need
		want calls
	}{
		"release room":     {needOf(append(releaseRoomFields, "projects.writable", "columns.name", "open_tasks.comment_count")...), calls{"searchTasks": 4}},
		"a project's page": {inProject(needOf("tasks", "tasks.owner"), sample.Billing), calls{"searchTasks": 1}},
		"closed tasks":     {needOf("tasks"), calls{"searchTasks": 4, "getMyProjectsList": 1}},
		"projects":         {needOf("projects", "projects.end"), calls{"getMyProjectsList": 1}},
		"tags and stages":  {needOf("open_tasks", "open_tasks.tags", "open_tasks.stage"), calls{"searchTasks": 4, "getBoard": 4, "getColumns": 4}},
		"people":           {inProject(needOf("users"), sample.Billing), calls{"searchTasks": 1, "getAssignableUsers": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, nil)
			c.want["getMe"], c.want["getTimezone"], c.want["getMyProjects"] = 1, 1, 1
			got := w.callsDuring(func() { requireWellFormed(t, w.load(c.need, connectors.Recent).Snapshot, c.need) })
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Error(diff)
			}
			if again := w.callsDuring(func() { w.another().load(c.need, connectors.Recent) }); len(again) > 0 {
				t.Errorf("a new process then asks %v", again)
			}
		})
	}
}

func TestDetailsAreReadOnlyWhereDemandedAndCounted(t *testing.T) {
	w := newWorld(t, nil)
	need := needOf("open_tasks", "open_tasks.comments", "open_tasks.comment_count")
	w.sync(need, connectors.Recent)
	var with, without []int64
	for id, task := range recordsOf(w.read(need).Snapshot, "tasks") {
		if task["comments"] == unreadCell {
			with = append(with, id)
		} else {
			without = append(without, id)
		}
	}
	need.Demand = table.Demand{{Entity: "tasks", Field: "comments"}: append(without, with[:2]...)}
	if progress := w.read(need).Progress; progress == nil || progress.Total-progress.Done != 2 || progress.SecondsLeft == 0 {
		t.Errorf("progress = %+v", progress)
	}
	if got := w.callsDuring(func() { w.sync(need, connectors.Recent) }); got["getAllComments"] != 2 {
		t.Errorf("calls = %v", got)
	}
	reading := w.read(need)
	tasks := recordsOf(reading.Snapshot, "tasks")
	if reading.Progress != nil || tasks[with[0]]["comments"] == unreadCell || tasks[with[2]]["comments"] != unreadCell || !reading.DetailsAsOf.Equal(w.clock.Now()) {
		t.Errorf("%+v", reading)
	}
}

func TestTheSnapshotChangesOnlyWithTheData(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	first := w.load(need, connectors.Recent)
	w.clock.Advance(2 * time.Minute)
	if again := w.load(need, connectors.Recent); again.Snapshot != first.Snapshot || again.Version != first.Version || !again.AsOf.Equal(w.clock.Now()) {
		t.Errorf("reading the same data again gave %+v after %+v", again, first)
	}
	w.Standin.Edit(func(s *site.Site) { s.Tasks.Get(1).Title = "Quietly changed" })
	if w.load(need, connectors.Recent).Version != first.Version {
		t.Error("data under a minute old was read again")
	}
	if anew := w.load(need, connectors.Anew); anew.Version == first.Version || recordsOf(anew.Snapshot, "tasks")[1]["title"] != "Quietly changed" {
		t.Error("a refresh missed the change")
	}
}

func TestWhatWasJustWrittenIsReadByTheNextSyncOfAnyProcess(t *testing.T) {
	w, need := newWorld(t, nil), needOf("open_tasks", "open_tasks.tags", "open_tasks.custom")
	w.load(need, connectors.Recent)
	w.Call("setTaskTags", params{"project_id": sample.Website, "task_id": 1, "tags": []string{"new"}})
	w.Call("saveTaskMetadata", params{"task_id": 1, "values": params{"a": "b"}})
	if err := w.another().Written(1, sample.Website); err != nil {
		t.Fatal(err)
	}
	got := w.callsDuring(func() { w.sync(w.demanding(need), connectors.Watch) })
	requireFields(t, "task", recordsOf(w.read(need).Snapshot, "tasks")[1], record{"tags": []any{"new"}, "custom": map[string]string{"a": "b"}})
	if diff := cmp.Diff(map[string]int{"getMyProjects": 1, "searchTasks": 1, "getBoard": 1, "getTaskMetadata": 1}, got); diff != "" {
		t.Error(diff)
	}
}

func failProject(k *kanboardtest.Target, project int64, fault standin.Fault) {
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
	failProject(w.Target, sample.Billing, serverError)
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
	if reading = w.load(need, connectors.Recent); len(reading.Snapshot.Gaps) != 1 || !slices.Equal(projectsWithTasks(reading), []float64{1, 3, 4}) {
		t.Errorf("later: gaps %v, tasks in %v", reading.Snapshot.Gaps, projectsWithTasks(reading))
	}
}

func TestAProjectThatStartsFailingKeepsItsDataWithItsAge(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	first := w.load(need, connectors.Recent)
	failProject(w.Target, sample.Billing, serverError)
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
	failProject(w.Target, sample.ViewOnly, standin.Fault{Kind: standin.StatusBeforeCommit})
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
		_ = w.Sync(t.Context(), need, connectors.Watch)
	}
	if reading := w.read(need); reading.Snapshot != first.Snapshot || !reading.AsOf.Equal(first.AsOf) || !strings.Contains(reading.Trouble, "HTTP 502") {
		t.Errorf("%+v", reading)
	}
	if requests := w.Standin.Counts().Requests; requests > 9 {
		t.Errorf("%d requests in a minute", requests)
	}
	w.Standin.SetFaults(nil)
	w.clock.Advance(7 * time.Second)
	if w.sync(need, connectors.Watch); w.read(need).Trouble != "" {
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
			if !strings.HasPrefix(path, w.options.CacheDir) || damage(path) != nil {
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
