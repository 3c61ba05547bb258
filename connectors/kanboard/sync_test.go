package kanboard_test

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/engine/table"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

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
		"tags and stages":  {needOf("open_tasks", "open_tasks.tags", "open_tasks.stage"), calls{"getBoard": 4}},
		"stages":           {needOf("open_tasks", "open_tasks.stage"), calls{"getBoard": 4}},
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
	var with, without table.Numbers
	for id, task := range recordsOf(w.read(need).Snapshot, "tasks") {
		if task["comments"] == unreadCell {
			with = append(with, float64(id))
		} else {
			without = append(without, float64(id))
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
	if reading.Progress != nil || tasks[int64(with[0])]["comments"] == unreadCell || tasks[int64(with[2])]["comments"] != unreadCell || !reading.AsOf.Equal(w.clock.Now()) {
		t.Errorf("%+v", reading)
	}
}

func TestAStatusTellsWhatAReadingWould(t *testing.T) {
	w, need := newWorld(t, nil), needOf(releaseRoomFields...)
	status := need
	status.StatusOnly = true
	for _, cache := range []string{"empty", "full"} {
		got, want := w.read(status), w.read(need)
		if got.Snapshot.Tables != nil || !slices.Equal(got.Snapshot.Loading, want.Snapshot.Loading) || (len(got.Snapshot.Loading) > 0) != (cache == "empty") {
			t.Errorf("at the %s cache: %+v", cache, got.Snapshot)
		}
		got.Snapshot = want.Snapshot
		if !reflect.DeepEqual(got, want) {
			t.Errorf("at the %s cache: got %+v, want %+v", cache, got, want)
		}
		w.sync(need, connectors.Recent)
	}
}

func TestSnapshotsShareTheirTasksUntilOneChanges(t *testing.T) {
	w, one, other := newWorld(t, nil), needOf(releaseRoomFields...), needOf("open_tasks", "open_tasks.title", "open_tasks.priority")
	titles := func(need connectors.Need, freshness connectors.Freshness) table.Texts {
		return w.load(need, freshness).Snapshot.Tables["tasks"].Columns["title"].(table.Texts)
	}
	first := titles(one, connectors.Recent)
	if !titles(other, connectors.Recent).SameWords(first) {
		t.Error("a second feature decoded the same titles again")
	}
	if all := titles(needOf("tasks", "tasks.title"), connectors.Recent); all.Len() <= first.Len() {
		t.Errorf("all %d tasks are no more than the %d open ones", all.Len(), first.Len())
	}
	w.Standin.Edit(func(s *site.Site) { s.Tasks.Get(1).Title = "Quietly changed" })
	for _, need := range []connectors.Need{one, other} {
		if !slices.Contains(titles(need, connectors.Anew).Words, "Quietly changed") {
			t.Errorf("the old title is kept for %v", need.Fields)
		}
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
	got := w.callsDuring(func() { w.sync(w.demanding(need), connectors.Poll) })
	requireFields(t, "task", recordsOf(w.read(need).Snapshot, "tasks")[1], record{"tags": []any{"new"}, "custom": map[string]string{"a": "b"}})
	if diff := cmp.Diff(map[string]int{"getMyProjects": 1, "getBoard": 1, "getTaskMetadata": 1}, got); diff != "" {
		t.Error(diff)
	}
}
