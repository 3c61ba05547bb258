package kanboard_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"graft/connectors"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

const (
	pollInterval = 2 * time.Second
	manyProjects = 30
)

// thirtyProjects gives project N the tasks 3N-2, 3N-1 and 3N. The first has a comment and a subtask, both with id N.
func thirtyProjects(time.Time) *site.Site { return projectsOfThree(manyProjects) }

func projectsOfThree(projects int) *site.Site {
	s := site.New()
	dana := s.AddUser(site.User{Username: standin.User, Token: standin.Token})
	for i := range projects {
		p := s.AddProject(fmt.Sprint("Project ", i+1))
		p.Members[dana.ID] = site.Member
		first := s.AddTask(p, site.Task{Created: 1})
		s.AddComment(first, site.Comment{UserID: dana.ID, Text: "Old", Visibility: site.Everyone})
		s.AddSubtask(first, site.Subtask{Title: "Old"})
		s.AddTask(p, site.Task{Created: 1})
		s.AddTask(p, site.Task{Created: 1})
	}
	return s
}

// tab is an open view in a process of its own.
type tab struct {
	reader
	need connectors.Need
}

func (w world) open(need connectors.Need) *tab {
	r := w.another()
	r.load(need, connectors.Recent)
	return &tab{reader: r, need: r.demanding(need)}
}

func (t *tab) rows(entity string) map[int64]record { return recordsOf(t.read(t.need).Snapshot, entity) }

func (w world) poll(tabs ...*tab) {
	w.clock.Advance(pollInterval)
	for _, t := range tabs {
		t.sync(t.need, connectors.Poll)
	}
}

// within polls until seen is true, and fails if that takes longer than bound.
func (w world) within(bound time.Duration, what string, seen func() bool, tabs ...*tab) {
	w.t.Helper()
	start := w.clock.Now()
	for !seen() {
		if w.clock.Now().Add(pollInterval).Sub(start) > bound {
			w.t.Fatalf("%s did not show within %v", what, bound)
		}
		w.poll(tabs...)
	}
}

var listFields = []string{"open_tasks", "open_tasks.title", "open_tasks.tags", "open_tasks.comments", "open_tasks.subtasks"}

// requireWithinBudget fails if any minute since the log was reset has over 30 reads.
func (w world) requireWithinBudget() {
	w.t.Helper()
	calls := slices.DeleteFunc(w.Standin.Calls(), func(call api.Call) bool { return call.Write })
	for i := 30; i < len(calls); i++ {
		if calls[i].At.Sub(calls[i-30].At) <= time.Minute {
			w.t.Fatalf("over 30 calls in the minute before %v: %v", calls[i].At, w.Standin.Counts().ByMethod)
		}
	}
}

func TestIdleViewsShareThirtyCallsAMinute(t *testing.T) {
	t.Parallel()
	w := newWorld(t, thirtyProjects)
	tabs := []*tab{
		w.open(needOf(append(releaseRoomFields, "projects.writable")...)), w.open(needOf(listFields...)),
		w.open(needOf("tasks", "users", "tasks.stage", "tasks.custom")), w.open(inProject(needOf(listFields...), 3)), w.open(inProject(needOf("tasks"), 4)),
	}
	w.Standin.ResetLog()
	start := w.clock.Now()
	for w.clock.Now().Sub(start) < 32*time.Minute {
		if w.clock.Now().Sub(start) > 2*time.Minute {
			w.clock.Advance(59 * time.Second) // hurry on to where lifetimes end
		}
		w.poll(tabs...)
		for i, tab := range tabs {
			status := tab.need
			status.StatusOnly = true
			if age := w.clock.Now().Sub(tab.read(status).Checked); age > 10*time.Second {
				t.Fatalf("view %d was checked %v ago at %v", i, age, w.clock.Now())
			}
		}
	}
	w.requireWithinBudget()
	if roles := w.Standin.Counts().ByMethod["getProjectUserRole"]; roles < manyProjects {
		t.Errorf("the budget left room for only %d roles", roles)
	}
}

func TestAFieldEditShowsWithinTenSeconds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, thirtyProjects)
	view := w.open(needOf(listFields...))
	for round := range int64(4) {
		title := fmt.Sprint("Edit ", round)
		w.Call("updateTask", params{"id": 3*round + 1, "title": title})
		w.Call("updateSubtask", params{"id": round + 11, "task_id": 3*round + 31, "title": title})
		w.within(10*time.Second, title, func() bool {
			return view.rows("tasks")[3*round+1]["title"] == title && view.rows("subtasks")[round+11]["title"] == title
		}, view)
		for range 20 + round { // the budget does not pay for edits without a pause
			w.poll(view)
		}
	}
}

func TestASecondEditInTheSameSecondIsNotMissed(t *testing.T) {
	w := newWorld(t, nil)
	w.Call("updateTask", params{"id": 1, "title": "First"})
	view := w.open(needOf(releaseRoomFields...))
	w.Call("updateTask", params{"id": 1, "title": "Second"})
	w.within(4*time.Second, "the second edit", func() bool { return view.rows("tasks")[1]["title"] == "Second" }, view)
}

func TestAMovedTaskLeavesItsOldProjectAtOnce(t *testing.T) {
	w := newWorld(t, nil)
	all, old := w.open(needOf(releaseRoomFields...)), w.open(inProject(needOf(releaseRoomFields...), sample.Website))
	w.Call("moveTaskToProject", params{"task_id": 1, "project_id": sample.Billing})
	w.within(10*time.Second, "the move", func() bool {
		return all.rows("tasks")[1]["project"] == float64(sample.Billing) && old.rows("tasks")[1] == nil
	}, all, old)
}

// quietChanges makes changes to a project that move no stamp, and returns whether a view shows them.
func (w world) quietChanges(project int64, view *tab) func() bool {
	tag := w.clock.Now().String()
	w.Call("setTaskTags", params{"project_id": project, "task_id": 3*project - 1, "tags": []string{tag}})
	comment := w.Call("createComment", params{"task_id": 3*project - 1, "user_id": sample.Dana, "content": tag}).Int()
	_, _ = w.Try("removeTask", params{"task_id": 3 * project}) // it may be gone already
	return func() bool {
		tasks := view.rows("tasks")
		return tasks[3*project] == nil && slices.Contains(tasks[3*project-1]["tags"].([]any), any(tag)) && view.rows("comments")[comment] != nil
	}
}

func TestQuietChangesShowWithinAMinuteInTheProjectLastInFocus(t *testing.T) {
	t.Parallel()
	w := newWorld(t, thirtyProjects)
	tabs := []*tab{w.open(needOf(listFields...))}
	for _, project := range []int64{30, 7, 19} {
		tabs = append(tabs, w.open(inProject(needOf(listFields...), project)))
		for range 4 {
			w.within(time.Minute, fmt.Sprint("a change in project ", project), w.quietChanges(project, tabs[len(tabs)-1]), tabs...)
		}
	}
}

func TestQuietChangesShowWithinThreeMinutesElsewhere(t *testing.T) {
	t.Parallel()
	w := newWorld(t, thirtyProjects)
	// The first tab wants no tags, and is always first to the budget.
	tabs := []*tab{w.open(needOf(releaseRoomFields...)), w.open(inProject(needOf("tasks", "users"), 5)), w.open(needOf(listFields...))}
	for round := range int64(2) {
		var pending []func() bool
		for _, project := range []int64{1, 16, 29} {
			pending = append(pending, w.quietChanges(project+round, tabs[2]))
		}
		w.within(3*time.Minute, "every change", func() bool {
			for len(pending) > 0 && pending[0]() {
				pending = pending[1:]
			}
			return len(pending) == 0
		}, tabs...)
	}
}

func TestEditsOfDetailsShowWithinTheirOwnBounds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, thirtyProjects)
	comments, custom := w.open(needOf("comments")), w.open(inProject(needOf("open_tasks", "open_tasks.custom"), 2))
	comments.need = comments.demanding(needOf("comments", "tasks.comments"))
	for _, text := range []string{"Edited", "Edited again"} {
		w.Call("updateComment", params{"id": 17, "content": text})
		w.within(2*time.Minute, "a comment's edit", func() bool { return comments.rows("comments")[17]["text"] == text }, comments)
	}
	w.Call("saveTaskMetadata", params{"task_id": 5, "values": params{"a": "b"}})
	w.within(3*time.Minute, "a custom field", func() bool { return len(custom.rows("tasks")[5]["custom"].(map[string]string)) == 1 }, custom)

	// The other view is always first to the budget, and could spend it all on its own details.
	w.Call("saveTaskMetadata", params{"task_id": 5, "values": params{"c": "d"}})
	w.within(20*time.Minute, "a custom field beside another view", func() bool {
		w.clock.Advance(8 * time.Second)
		return len(custom.rows("tasks")[5]["custom"].(map[string]string)) == 2
	}, comments, custom)
}

func TestAViewOpenedAfterALongTimeCatchesUpAtOnce(t *testing.T) {
	w := newWorld(t, thirtyProjects)
	view := w.open(needOf(listFields...))
	read := w.clock.Now()
	seen := w.quietChanges(manyProjects, view)
	w.clock.Advance(24 * time.Hour)
	w.sync(needOf("projects"), connectors.Recent)
	if !view.read(view.need).Checked.Equal(read) {
		t.Error("a poll alone passed day-old tasks off as current")
	}
	w.within(10*time.Second, "a day-old change", seen, view)
}

func TestActionsAreOfferedUntilTheRoleIsKnown(t *testing.T) {
	w := newWorld(t, nil)
	view := w.open(needOf(append(releaseRoomFields, "projects.writable")...))
	if view.rows("projects")[sample.ViewOnly]["writable"] != true {
		t.Error("the first view waited for roles")
	}
	w.poll(view)
	if projects := view.rows("projects"); projects[sample.ViewOnly]["writable"] != false || projects[sample.Website]["writable"] != true {
		t.Errorf("projects = %v", projects)
	}
}
