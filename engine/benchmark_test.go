package engine_test

import (
	"fmt"
	"testing"

	"graft/engine/enginetest"
	"graft/engine/view"
)

// BenchmarkEvaluate times whole views of 50,000 tasks, of which 12,500 are overdue.
func BenchmarkEvaluate(b *testing.B) {
	records := enginetest.Records()
	eight := records["tasks"]
	for id := len(eight) + 1; id <= 50_000; id++ {
		like := eight[id%len(eight)]
		records["tasks"] = append(records["tasks"], enginetest.Record{
			"id": id, "title": fmt.Sprint(like["title"], " ", id), "url": fmt.Sprint("https://tracker.example/task/", id),
			"project": like["project"], "owner": like["owner"], "due": like["due"], "score": id % 13, "open": id%16 < 8,
		})
	}
	snapshot := enginetest.Snapshot(records)
	const grouped = `"widgets": [{"id": "overdue", "type": "table", "query": "tasks", "group": "owner",
		"columns": [{"field": "title"}, {"field": "score", "total": "sum"}]}]`
	for _, test := range []struct {
		name, keys string
		state      view.WidgetState
		limit      int
	}{
		{name: "page", keys: room},
		{name: "search", keys: room, state: view.WidgetState{Search: "resume 4"}},
		{name: "sort", keys: room, state: view.WidgetState{Sort: "title"}},
		{name: "groups", keys: grouped},
		{name: "export", keys: room, limit: -1},
	} {
		plan, input := enginetest.Plan(b, test.keys), enginetest.Input()
		input.Snapshot, input.Limit, input.Viewer.Widgets = snapshot, test.limit, map[string]view.WidgetState{"overdue": test.state}
		b.Run(test.name, func(b *testing.B) {
			for b.Loop() {
				out, err := plan.Evaluate(b.Context(), input)
				if last := out.View.Widgets[len(out.View.Widgets)-1]; err != nil || last.Total == 0 {
					b.Fatal(err, last.Message)
				}
			}
		})
	}
}
