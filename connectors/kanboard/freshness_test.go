package kanboard_test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/fixtures/standin/site"
)

var freshnessRounds = flag.Int("rounds", 1, "at how many moments of the cycle to try each kind of change")

func smallSiteOfThrees(time.Time) *site.Site { return managed(projectsOfThree(3)) }

func twentyProjects(time.Time) *site.Site { return managed(projectsOfThree(20)) }

// managed lets the user make any change to the projects.
func managed(s *site.Site) *site.Site {
	for p := range s.Projects.All() {
		for user := range p.Members {
			p.Members[user] = site.Manager
		}
	}
	return s
}

// readAfresh is what a first view would show now. Its calls are in the stand-in's log.
func (w world) readAfresh(need connectors.Need) map[string]map[int64]record {
	r := w.reader
	r.options.CacheDir, r.options.LockDir = w.t.TempDir(), w.t.TempDir()
	return everythingIn(r.another().load(need, connectors.Recent).Snapshot)
}

// change is a call that someone makes, and the way to tell that a view shows it.
type change struct {
	method string
	params params
	// shown gets the view's records of an entity.
	shown func(rows func(entity string) map[int64]record) bool
}

func holding(entity string, id int64, field string, want any) func(func(string) map[int64]record) bool {
	return func(rows func(string) map[int64]record) bool { return cmp.Equal(rows(entity)[id][field], want) }
}

func listing(task int64, field string, length int) func(func(string) map[int64]record) bool {
	return func(rows func(string) map[int64]record) bool {
		items, read := rows("tasks")[task][field].([]any)
		return read && len(items) == length
	}
}

// everyKindOfChange lists, for one of projectsOfThree, changes that can be made in this order.
func everyKindOfChange(p int64) []change {
	first, second, third := 3*p-2, 3*p-1, 3*p
	return []change{
		{"removeTask", params{"task_id": third}, holding("tasks", third, "id", nil)},
		{"setTaskTags", params{"project_id": p, "task_id": first, "tags": []string{"new"}}, holding("tasks", first, "tags", []any{"new"})},
		{"updateTask", params{"id": first, "title": "New"}, holding("tasks", first, "title", "New")},
		{"updateComment", params{"id": p, "content": "New"}, holding("comments", p, "text", "New")},
		{"createComment", params{"task_id": second, "user_id": 2, "content": "New"}, listing(second, "comments", 1)},
		{"removeComment", params{"comment_id": p}, listing(first, "comments", 0)},
		{"updateSubtask", params{"id": p, "task_id": first, "title": "New"}, holding("subtasks", p, "title", "New")},
		{"createTaskFile", params{"project_id": p, "task_id": first, "filename": "a.txt", "blob": "aGk="}, listing(first, "files", 1)},
		{"createTaskLink", params{"task_id": first, "opposite_task_id": second, "link_id": site.IsBlockedBy}, listing(first, "blockers", 1)},
		{"closeTask", params{"task_id": second}, listing(first, "blockers", 0)},
		{"updateColumn", params{"column_id": 4*p - 1, "title": "Empty"}, holding("columns", 4*p-1, "name", "Empty")},
		{"updateProject", params{"project_id": p, "name": fmt.Sprint("New ", p)}, holding("projects", p, "name", fmt.Sprint("New ", p))},
	}
}

var everyDetail = []string{
	"open_tasks", "open_tasks.title", "open_tasks.stage", "open_tasks.tags", "open_tasks.comments", "open_tasks.subtasks",
	"open_tasks.files", "open_tasks.blockers", "comments.text", "subtasks.title", "projects.writable",
}

func TestAtTwentyProjectsEveryKindOfChangeShowsWithinAMinuteAndTheBudget(t *testing.T) {
	t.Parallel()
	for round := range int64(*freshnessRounds) {
		w := newWorld(t, twentyProjects)
		view := w.open(needOf(everyDetail...))
		w.Standin.ResetLog()
		for range round {
			w.poll(view)
		}
		// Each change comes just after the read that showed the one before, which is the worst moment.
		for _, c := range everyKindOfChange(round%20 + 1) {
			w.Call(c.method, c.params)
			w.within(time.Minute, c.method, func() bool { return c.shown(view.rows) }, view)
		}
		w.requireWithinBudget()
	}
}

func TestAtTwentyProjectsChangesEverywhereAtOnceKeepBothBounds(t *testing.T) {
	t.Parallel()
	w := newWorld(t, twentyProjects)
	// The second stands for a pass of graft serve, which wants the feed and the closed tasks too.
	tabs := []*tab{w.open(needOf(releaseRoomFields...)), w.open(needOf("tasks", "tasks.tags", "tasks.comments"))}
	w.poll(tabs...)
	w.Standin.ResetLog()
	for _, kinds := range [][]int{{0, 1}, {2}} {
		var pending []change
		for p := range int64(20) {
			for _, kind := range kinds {
				c := everyKindOfChange(p + 1)[kind]
				w.Call(c.method, c.params)
				pending = append(pending, c)
			}
		}
		w.within(time.Minute, fmt.Sprint("every change of the kinds ", kinds), func() bool {
			for len(pending) > 0 && pending[0].shown(tabs[1].rows) {
				pending = pending[1:]
			}
			return len(pending) == 0
		}, tabs...)
	}
	w.requireWithinBudget()
}

func TestAtTwentyProjectsAnEditShowsWithinHalfAMinute(t *testing.T) {
	t.Parallel()
	w := newWorld(t, twentyProjects)
	view := w.open(needOf("tasks", "tasks.tags", "tasks.comments"))
	for round := range 4 {
		title := fmt.Sprint("Edit ", round)
		w.Call("updateTask", params{"id": 60, "title": title})
		w.within(27*time.Second, title, func() bool { return view.rows("tasks")[60]["title"] == title }, view)
		for range 10 {
			w.poll(view)
		}
	}
}

func TestWhereTheyFitPartsWithNoEventAreReadEveryMinuteToo(t *testing.T) {
	t.Parallel()
	w := newWorld(t, smallSiteOfThrees)
	view := w.open(needOf("open_tasks", "open_tasks.custom", "categories"))
	w.Standin.ResetLog()
	for _, c := range []change{
		{"saveTaskMetadata", params{"task_id": 9, "values": params{"a": "b"}}, holding("tasks", 9, "custom", map[string]string{"a": "b"})},
		{"saveTaskMetadata", params{"task_id": 9, "values": params{"a": "c"}}, holding("tasks", 9, "custom", map[string]string{"a": "c"})},
		{"createCategory", params{"project_id": 2, "name": "New"}, holding("categories", 1, "name", "New")},
	} {
		w.Call(c.method, c.params)
		w.within(time.Minute, c.method, func() bool { return c.shown(view.rows) }, view)
	}
	w.requireWithinBudget()
}
