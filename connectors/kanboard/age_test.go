package kanboard_test

import (
	"testing"
	"time"

	"graft/connectors"
	"graft/engine/table"
)

func TestAViewIsNeverDatedAfterAChangeThatItLacks(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		fields []string
		method string
		params params
	}{
		"a deletion":     {[]string{"open_tasks"}, "removeTask", params{"task_id": 90}},
		"a tag":          {[]string{"open_tasks", "open_tasks.tags"}, "setTaskTags", params{"project_id": 30, "task_id": 90, "tags": []string{"new"}}},
		"a comment":      {[]string{"open_tasks", "open_tasks.comments", "comments.text"}, "updateComment", params{"id": 30, "content": "New"}},
		"a custom field": {[]string{"open_tasks", "open_tasks.custom"}, "saveTaskMetadata", params{"task_id": 8, "values": params{"a": "b"}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, thirtyProjects)
			view := w.open(needOf(c.fields...))
			before := view.read(view.need).Version
			w.poll(view)
			w.Call(c.method, c.params)
			changed := w.clock.Now()
			w.within(30*time.Minute, name, func() bool {
				reading := view.read(view.need)
				if reading.Version == before && reading.AsOf.After(changed) {
					t.Fatalf("the view lacks a change of %v, and is dated %v", changed, reading.AsOf)
				}
				return reading.Version != before
			}, view)
		})
	}
}

func TestAnewReadsTheDemandedDetailsAndLeavesTheRestToTheNextCommand(t *testing.T) {
	w, all := newWorld(t, thirtyProjects), needOf("open_tasks", "open_tasks.custom")
	view := w.open(all)
	for _, task := range []int{1, 2} {
		w.Call("saveTaskMetadata", params{"task_id": task, "values": params{"a": "b"}})
	}
	one := all
	one.Demand = table.Demand{{Entity: "tasks", Field: "custom"}: table.Numbers{1}}
	calls := w.callsDuring(func() {
		w.sync(one, connectors.Anew)
		w.poll(view)
	})
	if calls["getTaskMetadata"] != 1 {
		t.Errorf("calls = %v", calls)
	}
	requireFields(t, "the demanded task", view.rows("tasks")[1], record{"custom": map[string]string{"a": "b"}})
	w.sync(view.need, connectors.Recent)
	requireFields(t, "the other task", view.rows("tasks")[2], record{"custom": map[string]string{"a": "b"}})
}
