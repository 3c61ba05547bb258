package kanboard_test

import (
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
)

// browse passes a request through the connector as the proxy does, while change does what Kanboard would.
func (w world) browse(request string, change func()) {
	method, address, _ := strings.Cut(request, " ")
	parsed, err := url.Parse(w.Base().Path + address)
	if err != nil {
		w.t.Fatal(err)
	}
	defer w.App().Pages.Forwarding(method, parsed)()
	change()
}

var browsedFields = []string{
	"open_tasks", "open_tasks.title", "open_tasks.project", "open_tasks.column", "open_tasks.tags", "open_tasks.comments", "open_tasks.subtasks",
	"open_tasks.links", "open_tasks.custom", "comments.text", "subtasks.status", "categories", "projects.name",
}

func TestWhatABrowserWritesIsReadByTheNextPoll(t *testing.T) {
	t.Parallel()
	w := newWorld(t, smallSiteOfThrees)
	w.Call("createTaskLink", params{"task_id": 3, "opposite_task_id": 9, "link_id": 2})
	w.clock.Advance(time.Minute)
	need := needOf(browsedFields...)
	view := w.open(need)
	w.poll(view)
	// The clock stands still from here on, so no poll or turn comes due.
	for _, step := range []struct {
		request, method string
		params          params
	}{
		{"POST ?controller=BoardAjaxController&action=save&project_id=1&csrf_token=x", "moveTaskPosition", params{"project_id": 1, "task_id": 1, "column_id": 2, "position": 1, "swimlane_id": 0}},
		{"POST task/2/move-to-project/1", "moveTaskToProject", params{"task_id": 2, "project_id": 3}},
		{"POST task/2/update", "setTaskTags", params{"project_id": 3, "task_id": 2, "tags": []string{"new"}}},
		{"POST ?controller=TagController&action=update&tag_id=1", "updateTag", params{"tag_id": 1, "tag": "renamed"}},
		{"POST task/4/comment/2/update", "updateComment", params{"id": 2, "content": "New"}},
		{"GET task/4/comment/2/remove/abc", "removeComment", params{"comment_id": 2}},
		{"GET ?controller=SubtaskStatusController&action=change&task_id=7&subtask_id=3&csrf_token=x", "updateSubtask", params{"id": 3, "task_id": 7, "status": 1}},
		{"POST ?controller=MetadataController&action=save&plugin=fields&task_id=5", "saveTaskMetadata", params{"task_id": 5, "values": params{"a": "b"}}},
		{"POST task/5/internal-link/save", "createTaskLink", params{"task_id": 5, "opposite_task_id": 8, "link_id": 1}},
		{"GET ?controller=TaskSuppressionController&action=remove&task_id=3&csrf_token=x", "removeTask", params{"task_id": 3}},
		{"GET ?controller=TaskStatusController&action=close&task_id=6&confirmation=yes&csrf_token=x", "closeTask", params{"task_id": 6}},
		{"POST ?controller=TaskCreationController&action=save&project_id=2", "createTask", params{"project_id": 2, "title": "New"}},
		{"POST ?controller=CategoryController&action=save&project_id=2", "createCategory", params{"project_id": 2, "name": "New"}},
		{"GET ?controller=ProjectStatusController&action=disable&project_id=3&csrf_token=x", "disableProject", params{"project_id": 3}},
	} {
		before := view.read(view.need).Version
		w.browse(step.request, func() { w.Call(step.method, step.params) })
		for range 2 { // the second is for the details of new tasks, which a page asks for at once
			view.sync(view.need, connectors.Poll)
			view.need = view.demanding(need)
		}
		got := view.read(view.need)
		if diff := cmp.Diff(w.readAfresh(need), everythingIn(got.Snapshot), exceptUsernames); diff != "" || got.Version == before {
			t.Fatalf("after %s (-Kanboard +view):\n%s", step.request, diff)
		}
	}
}

func TestBrowsingWithoutWritingCostsNoCall(t *testing.T) {
	w := newWorld(t, smallSiteOfThrees)
	view := w.open(needOf(browsedFields...))
	for _, request := range []string{
		"GET board/1", "GET task/1", "GET task/1/close", "GET assets/js/app.min.js?1", "HEAD ", "GET task/99999999999999999999",
		"GET ?controller=BoardAjaxController&action=check&project_id=1&timestamp=1&csrf_token=x",
		"GET ?controller=BoardAjaxController&action=reload&project_id=1&csrf_token=x",
		"GET ?controller=TaskListController&action=show&project_id=1&csrf_token=x&search=a",
		"GET ?controller=TaskSuppressionController&action=confirm&task_id=1",
		"POST ?controller=TaskAjaxController&action=preview", "POST export/tasks/1", "POST login/check",
	} {
		w.browse(request, func() {})
		if calls := w.callsDuring(func() { view.sync(view.need, connectors.Poll) }); len(calls) > 0 {
			t.Errorf("%s cost %v", request, calls)
		}
	}
}
