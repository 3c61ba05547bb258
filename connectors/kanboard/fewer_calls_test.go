package kanboard_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/site"
)

func (w world) requireCalls(what string, want map[string]int, work func()) {
	w.t.Helper()
	got := w.callsDuring(work)
	for _, ofAccount := range []string{"getMe", "getTimezone", "getMyProjects", "getMyProjectsList", "getMyActivityStream"} {
		delete(got, ofAccount)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		w.t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestABoardStandsForTheTasksOnlyIfItHoldsThemAll(t *testing.T) {
	for _, field := range []string{"open_tasks.stage", "open_tasks.tags"} {
		w := newWorld(t, smallSite)
		w.Admin().Call("disableSwimlane", params{"project_id": 2, "swimlane_id": 4})
		w.clock.Advance(time.Minute)
		need := needOf("open_tasks", field)
		w.requireCalls(field, map[string]int{"getBoard": smallProjects, "searchTasks": 1}, func() { w.sync(need, connectors.Recent) })
		w.Admin().Call("disableSwimlane", params{"project_id": 1, "swimlane_id": 2})
		if tasks := w.load(need, connectors.Anew).Snapshot.Tables["tasks"].Len; tasks != smallTasks {
			t.Errorf("%s: %d tasks", field, tasks)
		}
	}
}

func TestABoardThatIsTooLargeCostsAViewOfStagesNothingButACall(t *testing.T) {
	w := newWorld(t, smallSite)
	w.Standin.SetFaults(func(r api.Request) standin.Fault {
		if r.Has("getBoard") {
			return standin.Fault{Kind: standin.StatusBeforeCommit, Status: http.StatusInternalServerError}
		}
		return standin.Fault{}
	})
	reading := w.load(needOf("open_tasks", "open_tasks.stage"), connectors.Recent)
	if reading.Snapshot.Tables["tasks"].Len != smallTasks || len(reading.Snapshot.Gaps) > 0 || reading.Trouble != "" {
		t.Errorf("%+v", reading)
	}
}

// linkedTasks has a project of ten tasks that relate to the first. The second is also blocked by the third.
func linkedTasks(time.Time) *site.Site {
	s := projectsOfThree(1)
	for range 7 {
		s.AddTask(s.Projects.Get(1), site.Task{Created: 1})
	}
	for id := range int64(9) {
		s.AddLink(s.Tasks.Get(id+2), site.RelatesTo, s.Tasks.Get(1))
	}
	s.AddLink(s.Tasks.Get(2), site.IsBlockedBy, s.Tasks.Get(3))
	return s
}

func TestOnlyBlockedTasksCostACallForTheirBlockers(t *testing.T) {
	w, blockers, links := newWorld(t, linkedTasks), needOf("open_tasks", "open_tasks.blockers"), needOf("open_tasks", "open_tasks.links")
	w.requireCalls("blockers", map[string]int{"searchTasks": 2, "getAllTaskLinks": 1}, func() { w.load(blockers, connectors.Recent) })
	tasks := recordsOf(w.read(blockers).Snapshot, "tasks")
	if len(tasks[2]["blockers"].([]any)) != 1 || len(tasks[4]["blockers"].([]any)) != 0 || recordsOf(w.read(links).Snapshot, "tasks")[4]["links"] != unreadCell {
		t.Errorf("tasks = %v", tasks)
	}

	// One link takes the place of another, so that no count moves.
	w.clock.Advance(time.Minute)
	w.Call("removeTaskLink", params{"task_link_id": 5})
	w.Call("createTaskLink", params{"task_id": 4, "opposite_task_id": 1, "link_id": site.IsBlockedBy})
	w.clock.Advance(time.Minute)
	if got := recordsOf(w.load(blockers, connectors.Recent).Snapshot, "tasks")[4]["blockers"]; len(got.([]any)) != 1 {
		t.Errorf("blockers = %v", got)
	}
	if diff := cmp.Diff(w.readAfresh(links), everythingIn(w.load(links, connectors.Recent).Snapshot)); diff != "" {
		t.Error(diff)
	}
}

func TestACommandReadsOnlyTheDetailsThatMayHaveChanged(t *testing.T) {
	w, need := newWorld(t, smallSiteOfThrees), needOf("open_tasks", "open_tasks.subtasks", "open_tasks.comments", "subtasks.title", "comments.text")
	w.load(need, connectors.Recent)
	for _, step := range []struct {
		what               string
		change             func()
		comments, subtasks int
	}{
		{"nothing", func() {}, 0, 0},
		{"an event", func() { w.Call("updateComment", params{"id": 1, "content": "New"}) }, 1, 0},
		{"a count", func() { w.Application().Call("createComment", params{"task_id": 4, "user_id": 2, "content": "New"}) }, 1, 0},
		{"a stamp with no event", func() { w.Application().Call("updateSubtask", params{"id": 3, "task_id": 7, "title": "New"}) }, 0, 1},
		{"more events than the feed holds", func() {
			w.Call("updateComment", params{"id": 1, "content": "Newer"})
			for score := range 100 {
				w.Call("updateTask", params{"id": 2, "score": score + 1})
			}
		}, 3, 3},
		{"nothing after that", func() {}, 0, 0},
		{"a day", func() {
			w.Application().Call("updateComment", params{"id": 1, "content": "Silent"})
			w.clock.Advance(24 * time.Hour)
		}, 3, 3},
	} {
		w.clock.Advance(10 * time.Second)
		step.change()
		w.clock.Advance(time.Minute)
		calls := w.callsDuring(func() { w.load(need, connectors.Recent) })
		if calls["getAllComments"] != step.comments || calls["getAllSubtasks"] != step.subtasks {
			t.Errorf("after %s: %v", step.what, calls)
		}
		got := w.read(w.demanding(need))
		if diff := cmp.Diff(w.readAfresh(need), everythingIn(got.Snapshot)); diff != "" || !got.AsOf.Equal(w.clock.Now()) {
			t.Errorf("after %s, as of %v:\n%s", step.what, got.AsOf, diff)
		}
	}
}

func TestACommandReadsCustomFieldsAgainAfterAMinute(t *testing.T) {
	w, need := newWorld(t, smallSiteOfThrees), needOf("open_tasks", "open_tasks.custom")
	w.load(need, connectors.Recent)
	w.Call("saveTaskMetadata", params{"task_id": 2, "values": params{"approved": "yes"}})
	w.clock.Advance(time.Minute)
	requireFields(t, "the task", recordsOf(w.load(need, connectors.Recent).Snapshot, "tasks")[2], record{"custom": map[string]string{"approved": "yes"}})
}
