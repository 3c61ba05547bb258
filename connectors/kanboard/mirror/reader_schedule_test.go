package mirror

import (
	"math/rand/v2"
	"testing"
	"time"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// The costs are those of a real Kanboard on SQLite with 300 projects. Each measurement of them is off by up to a tenth.
func TestRoundsKeepWithinTheirShareOfKanboardsTime(t *testing.T) {
	const projects, length, pollEvery = 300, time.Hour, 2 * time.Second
	costs := map[Part]time.Duration{openTasks: 7 * time.Millisecond, Tags: 140 * time.Millisecond}
	index, dice := loadIndex(cache.Dir(t.TempDir())), rand.New(rand.NewPCG(1, 2))
	index.ByReader = true
	start := instant(time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC).UnixMilli())
	var jobs []job
	for id := int64(1); id <= projects; id++ {
		index.project(id).ID = rpc.Int(id)
		jobs = append(jobs, job{key: key{part: openTasks, project: id}, Mark: Mark{Tried: start}, byReader: true, listed: true},
			job{key: key{part: Tags, project: id}, Mark: Mark{Tried: start}, byReader: true, costly: true})
	}
	w := Wants{Focus: 7}
	var busy, longestBurst time.Duration
	for now := start; now.since(start) < length; now += instant(pollEvery.Milliseconds()) {
		for part, cost := range costs {
			index.Costs[part] = cost * time.Duration(90+dice.IntN(21)) / 100
		}
		paces, before := index.paces(jobs, w), busy
		for i, j := range jobs {
			if age := now.since(j.Tried); age > 55*time.Second && (!j.costly || j.project == w.Focus) {
				t.Fatalf("%s of project %d are %v old", j.part, j.project, age)
			}
			if paces[kindOf(j, w)].reached(j.project, j.Tried, now) {
				jobs[i].Tried, busy = now, busy+costs[j.part]
			}
		}
		longestBurst = max(longestBurst, busy-before)
	}
	if share := busy.Seconds() / length.Seconds(); share > 0.09 || share < 0.05 || longestBurst > time.Second {
		t.Errorf("Kanboard was busy for %.1f%% of the time, and for %v at once", 100*share, longestBurst)
	}
}
