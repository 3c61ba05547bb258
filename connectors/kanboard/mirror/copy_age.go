package mirror

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/engine/view"
)

// assess works out the copy's age, and returns why each project that must be left out cannot be read.
// A project whose stamp has not moved is no newer for that, since deletions, tags and comments move no stamp.
func (c *Copy) assess(index *Index, jobs []job, now instant) map[int64]string {
	faults := map[int64]string{}
	var asOf, checked instant
	for _, j := range jobs {
		switch {
		case j.spare || j.part == feed:
			continue
		case j.Read != 0:
		case j.task != 0: // the snapshot marks it unread, or its project names the gap
		case j.Unread():
			c.Whole = false
		case j.part != Names: // without it, someone is shown by number
			faults[j.project] = j.Fault
		}
		if j.part != me && j.part != zone {
			asOf = earlier(asOf, j.Read)
		}
		if j.part == poll || j.task == 0 && j.Fault != "" || j.rotates && now.since(j.Read) >= j.lifetime {
			checked = earlier(checked, j.Read)
		}
		if j.Read != 0 && j.Fault != "" && j.project != 0 {
			c.Trouble = cmp.Or(c.Trouble, fmt.Sprintf("%s could not be refreshed: %s", index.Projects[j.project].Name, j.Fault))
		}
	}
	c.AsOf, c.Checked, c.Answered = cmp.Or(asOf, index.Marks[me].Read).time(), checked.time(), index.Answered.time()
	return faults
}

// earlier ignores an instant that is zero.
func earlier(a, b instant) instant { return min(cmp.Or(a, b), cmp.Or(b, a)) }

func (index *Index) progress(jobs []job) *view.Progress {
	var progress view.Progress
	var left time.Duration
	for _, j := range jobs {
		if j.spare || j.part == feed {
			continue
		}
		if progress.Total++; j.Unread() {
			left += index.jobCost(j) / rpc.Parallel
		} else {
			progress.Done++
		}
	}
	if progress.Done == progress.Total {
		return nil
	}
	progress.SecondsLeft = int(math.Ceil(left.Seconds()))
	return &progress
}
