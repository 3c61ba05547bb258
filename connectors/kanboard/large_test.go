package kanboard_test

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"graft/connectors"
	"graft/engine/table"
	"graft/fixtures/standin"
	"graft/fixtures/standin/api"
	"graft/fixtures/standin/site"
)

// largeProject gives project 1 so many more tasks, created a step apart until now, that they exceed memory.
// Some are closed. Most have a common tag, and some have a global one or one that a search may confuse.
func largeProject(step time.Duration, maxListed int) func(time.Time) *site.Site {
	return func(now time.Time) *site.Site {
		s := thirtyProjects(now)
		s.MaxListed = maxListed
		s.Zone, _ = time.LoadLocation("America/New_York")
		tags := []*site.Tag{s.AddTag(nil, "Global")}
		for _, name := range []string{"v1", "v1.2", "v1_2", "none", `say "100%"`, "Été", "ete"} {
			tags = append(tags, s.AddTag(s.Projects.Get(1), name))
		}
		common := s.Tag(s.Projects.Get(1), "common")
		for i := range 1500 {
			task := s.AddTask(s.Projects.Get(1), site.Task{Created: now.Add(time.Duration(i-1500) * step).Unix(), Closed: i%5 == 0})
			task.Title = fmt.Sprint("Task ", i)
			if i%3 != 0 {
				task.Tags = append(task.Tags, common)
			}
			for n, tag := range tags {
				if i%(40+7*n) == 0 {
					task.Tags = append(task.Tags, tag)
				}
			}
		}
		return s
	}
}

func TestAProjectTooLargeForOneReplyIsReadWhole(t *testing.T) {
	t.Parallel()
	for name, step := range map[string]time.Duration{"over years": 25 * time.Hour, "over weeks": time.Hour, "in one second": 0} {
		t.Run(name, func(t *testing.T) {
			tight, roomy := newWorld(t, largeProject(step, 1000)), newWorld(t, largeProject(step, 0))
			for _, entity := range []string{"open_tasks", "tasks"} {
				need := inProject(needOf(entity, entity+".title", entity+".tags"), 1)
				for _, freshness := range []connectors.Freshness{connectors.Recent, connectors.Anew} {
					got, want := tight.load(need, freshness).Snapshot, roomy.load(need, freshness).Snapshot
					if diff := cmp.Diff(titlesAndTags(want), titlesAndTags(got)); diff != "" || len(got.Gaps) > 0 {
						t.Fatalf("%s has the gaps %v, and differs: %.500s", entity, got.Gaps, diff)
					}
				}
			}
			if calls := tight.Standin.Counts().ByMethod["getTaskTags"]; calls > 400 {
				t.Errorf("%d calls for the tags of single tasks", calls)
			}
		})
	}
}

func TestAReadInPartsGoesOnWhereItWasCutShort(t *testing.T) {
	w, need := newWorld(t, largeProject(0, 1000)), inProject(needOf("tasks"), 1)
	cutShort := func(freshness connectors.Freshness) bool {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var requests atomic.Int32
		w.Standin.SetFaults(func(api.Request) standin.Fault {
			if requests.Add(1) == 15 {
				cancel()
			}
			return standin.Fault{}
		})
		defer w.clock.Advance(time.Second)
		return w.another().Sync(ctx, need, freshness) != nil
	}
	for _, first := range []connectors.Freshness{connectors.Recent, connectors.Anew} {
		started, calls := w.clock.Now(), 0
		freshness := first
		for calls < 20 && cutShort(freshness) {
			freshness = connectors.Recent
			calls++
		}
		if reading := w.read(need); reading.Snapshot.Tables["tasks"].Len != 1503 || !reading.AsOf.Equal(started) || calls == 0 || calls == 20 {
			t.Errorf("%d tasks after %d calls: %+v", reading.Snapshot.Tables["tasks"].Len, calls, reading)
		}
	}
}

func titlesAndTags(snapshot *table.Snapshot) map[int64]string {
	rows := map[int64]string{}
	for id, task := range recordsOf(snapshot, "tasks") {
		rows[id] = fmt.Sprint(task["title"], task["tags"])
	}
	return rows
}
