package kanboard_test

import (
	"testing"

	"graft/connectors"
	"graft/fixtures/standin/sample"
	"graft/fixtures/standin/site"
)

func TestThePageOfANewRecordLoadsUntilTheRecordHasBeenLookedFor(t *testing.T) {
	w, need := newWorld(t, nil), needOf("tasks", "projects")
	w.load(need, connectors.Recent)
	var project int64
	w.Standin.Edit(func(s *site.Site) {
		p := s.AddProject("New")
		p.Members[sample.Dana], project = site.Member, p.ID
	})
	task := w.Call("createTask", params{"project_id": sample.Website, "title": "New"}).Int()
	for _, c := range []struct {
		page   map[string]int64
		entity string
		id     int64
		exists bool
	}{
		{map[string]int64{"project": project}, "projects", project, true},
		{map[string]int64{"project": sample.Website, "task": task}, "tasks", task, true},
		{map[string]int64{"project": sample.Website, "task": task + 1}, "tasks", task + 1, false},
		{map[string]int64{"project": sample.Hidden}, "projects", sample.Hidden, false},
	} {
		need.Page, need.PageOnly = c.page, true
		if before := w.read(need).Snapshot; len(before.Loading) == 0 || len(before.Gaps) > 0 {
			t.Errorf("%v is not loading, and has the gaps %v", c.page, before.Gaps)
		}
		w.sync(need, connectors.Poll)
		if after := w.another().read(need).Snapshot; len(after.Loading) > 0 || (recordsOf(after, c.entity)[c.id] != nil) != c.exists {
			t.Errorf("%v after one poll: %+v", c.page, after)
		}
		if again := w.callsDuring(func() { w.sync(need, connectors.Recent) }); len(again) > 0 {
			t.Errorf("%v is looked for again: %v", c.page, again)
		}
	}
}

func TestThePageOfANewTaskWithADeletedOnesIDLoadsToo(t *testing.T) {
	w, need := newWorld(t, nil), inProject(needOf("tasks"), sample.Website)
	w.load(need, connectors.Recent)
	for range 2 {
		task, page := w.Call("createTask", params{"project_id": sample.Website, "title": "New"}).Int(), need
		page.Page = map[string]int64{"project": sample.Website, "task": task}
		if len(w.read(page).Snapshot.Loading) == 0 {
			t.Errorf("the page of #%d is not loading", task)
		}
		w.sync(page, connectors.Poll)
		w.Call("removeTask", params{"task_id": task})
		w.sync(need, connectors.Anew)
	}
}
