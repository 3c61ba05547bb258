package kanboard_test

import (
	"fmt"
	"testing"

	"graft/connectors"
	"graft/fixtures/standin"
)

// BenchmarkRead times what a view waits for, on the sample company.
func BenchmarkRead(b *testing.B) {
	need := needOf(releaseRoomFields...)
	for _, tasks := range []int{50_000, 500_000} {
		b.Run(fmt.Sprint(tasks), func(b *testing.B) {
			w := newWorld(b, standin.Sample(tasks))
			b.Run("first sync", func(b *testing.B) {
				for b.Loop() {
					r := w.reader
					r.options.CacheDir = b.TempDir()
					r.another().sync(needOf("tasks"), connectors.Recent)
				}
			})
			for i, need := range []connectors.Need{need, needOf(append(releaseRoomFields, "tasks")...)} {
				name := []string{"open tasks", "all tasks"}[i]
				w.sync(need, connectors.Recent)
				b.Run(name+"/new process", func(b *testing.B) {
					for b.Loop() {
						w.another().read(need)
					}
				})
				b.Run(name+"/unchanged", func(b *testing.B) {
					w.read(need)
					for b.Loop() {
						w.read(need)
					}
				})
			}
			b.Run("one project changed", func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					b.StopTimer()
					w.Call("createTask", params{"project_id": 1, "title": fmt.Sprint("Task ", i)})
					if err := w.Written(0, 1); err != nil {
						b.Fatal(err)
					}
					w.sync(need, connectors.Recent)
					b.StartTimer()
					w.read(need)
				}
			})
		})
	}
}
