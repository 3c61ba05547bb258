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
func (c *Copy) assess(index *Index, jobs []job) map[int64]string {
	faults := map[int64]string{}
	asOf, detailsAsOf := instant(math.MaxInt64), instant(math.MaxInt64)
	for _, j := range jobs {
		switch {
		case j.spare || j.part == feed:
		case j.task != 0 && j.Read != 0:
			detailsAsOf = min(detailsAsOf, j.Read)
		case j.task != 0:
		case j.Unread():
			c.Whole = false
		case j.part == Names: // without it, someone is shown by number
		case j.Read == 0:
			faults[j.project] = j.Fault
		// The rest change seldom, and are read at once when a view opens on old ones.
		case j.rotates || j.part == poll || j.Fault != "":
			asOf = min(asOf, j.Known)
		}
		if j.Read != 0 && j.Fault != "" && j.project != 0 && !j.spare {
			c.Trouble = cmp.Or(c.Trouble, fmt.Sprintf("%s could not be refreshed: %s", index.Projects[j.project].Name, j.Fault))
		}
	}
	if asOf == math.MaxInt64 {
		asOf = index.Marks[me].Read
	}
	if c.AsOf = asOf.time(); detailsAsOf != math.MaxInt64 {
		c.DetailsAsOf = detailsAsOf.time()
	}
	return faults
}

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
