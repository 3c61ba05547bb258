package mirror

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// The activity feed tells of the edits of details that leave a task's counts as they were. While no event
// has been missed, it vouches for every other detail: that is then as new as the feed, without being read again.

const (
	// shortFeed is a length at which a feed is taken to hold every event. Kanboard gives 50 or 100, less the restricted comments.
	shortFeed = 25
	// maxVouched bounds how long a detail goes unread, since a write with the application token makes no event.
	maxVouched = 24 * time.Hour
)

// Event is what is kept of an entry of the feed, under Kanboard's names.
type Event struct {
	ID             rpc.Int         `json:"id"`
	Name           rpc.Text        `json:"event_name"`
	At             rpc.Int         `json:"date_creation"`
	Project        rpc.Int         `json:"project_id"`
	Task           rpc.Int         `json:"task_id"`
	Author         rpc.Int         `json:"creator_id"`
	AuthorName     rpc.Text        `json:"author_name"`
	AuthorUsername rpc.Text        `json:"author_username"`
	TaskAfter      json.RawMessage `json:"task,omitempty"`
	Changes        json.RawMessage `json:"changes,omitempty"`
	Subtask        json.RawMessage `json:"subtask,omitempty"`
	Comment        *Item           `json:"comment,omitempty"`
	// A move says where the task was, and since when.
	FromColumn  rpc.Int `json:"src_column_id,omitempty"`
	MovedBefore rpc.Int `json:"date_moved,omitempty"`
}

// Feed names the file with the latest events. None was missed between the two seconds of the server's clock.
type Feed struct {
	File         string `json:",omitempty"`
	Since, Until int64  `json:",omitempty"`
}

func (part Part) isFeed() bool { return strings.HasPrefix(string(part), string(feed)) }

// feedOf names the feed that tells of a project. It is empty if none does.
func (index *Index) feedOf(p *Project) Part {
	switch {
	case !bool(p.Active):
		return ""
	case index.Shared:
		return p.Sharing.Feed
	default:
		return feed
	}
}

// feedsOf names the feeds that tell of some projects.
func (index *Index) feedsOf(scope []*Project) (parts []Part) {
	if !index.Shared {
		return []Part{feed}
	}
	for _, p := range scope {
		if part := index.feedOf(p); part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	return parts
}

func (index *Index) allFeeds() []Part { return index.feedsOf(index.scope(Wants{})) }

// forgetFeeds drops the kept events, as when they tell of what may no longer be read.
func (index *Index) forgetFeeds(parts ...Part) {
	for _, part := range parts {
		if kept, found := index.Feeds[part]; found {
			index.Feeds[part] = Feed{Since: kept.Since, Until: kept.Until}
		}
		delete(index.Marks, part)
	}
}

func (u *updater) fetchFeed(j job) fetch {
	projects := xslices.Filter(u.index.scope(Wants{}), func(p *Project) bool { return u.index.feedOf(p) == j.part })
	f := fetchingFile(j, "getMyActivityStream", func(events []Event, mark Mark) (err error) {
		kept, reach := u.index.Feeds[j.part], ReachOf(events)
		if kept.Since == 0 || reach > kept.Until {
			kept.Since = reach
		}
		kept.Until = mark.Server
		noteSilentWrites(projects, events, reach)
		for i := range events {
			u.markEvent(&events[i], j.Urgent)
		}
		kept.File, err = u.keepEvents(events)
		u.index.Feeds[j.part] = kept
		return err
	})
	if u.index.Shared { // a member's own feed would silently lack a project that they have lost
		f.calls[0] = activitiesCall(xslices.Map(projects, (*Project).id), f.calls[0].Result)
	}
	return f
}

// activitiesCall asks for the latest events of some projects. Kanboard refuses it unless the user may read every one of them.
func activitiesCall(projects []int64, result any) rpc.Call {
	return rpc.Call{Method: "getProjectActivities", Params: rpc.Params{"project_ids": projects}, Result: result}
}

// ReachOf is the second from which a feed holds every event.
func ReachOf(events []Event) int64 {
	if len(events) < shortFeed {
		return 1
	}
	oldest := int64(math.MaxInt64)
	for i := range events {
		oldest = min(oldest, int64(events[i].At))
	}
	return oldest + 1
}

// markEvent marks what an event has changed. Adding or removing a detail also changes a count on its task.
func (u *updater) markEvent(e *Event, urgent bool) {
	p := u.index.Projects[int64(e.Project)]
	// With a reader token the stamps are read less often than the feed.
	if u.index.ByReader && p != nil && strings.HasPrefix(string(e.Name), "task.") && p.Marks[Tasks].Server <= int64(e.At) {
		p.Marks.markStale(Tasks, Tags)
	}
	for part, kind := range detailKinds {
		if p == nil || kind.event == "" || !strings.HasPrefix(string(e.Name), kind.event) {
			continue
		}
		u.markDetailStale(p, part, int64(e.Task), int64(e.At), urgent)
		if !strings.HasSuffix(string(e.Name), ".update") && p.Marks[Tasks].Server <= int64(e.At) {
			p.Marks.markChanged(urgent, Tasks)
		}
	}
}

// noteSilentWrites finds the projects whose stamp moved with no event, as when the application token edits a subtask.
func noteSilentWrites(projects []*Project, events []Event, reach int64) {
	latest := map[rpc.Int]rpc.Int{}
	for i := range events {
		latest[events[i].Project] = max(latest[events[i].Project], events[i].At)
	}
	for _, p := range projects {
		if int64(p.Stamp) >= reach && latest[p.ID] < p.Stamp-settleSeconds {
			p.SilentWrite = int64(p.Stamp)
		}
	}
}

// vouches says whether the feed would have told of any change to a detail since it was read.
func (index *Index) vouches(p *Project, part Part, detail *Detail, now instant) bool {
	telling := index.feedOf(p)
	since := index.Feeds[telling].Since
	switch {
	case detailKinds[part].event == "" || since == 0 || index.Marks[telling].Fault != "":
		return false
	case detail.Read == 0 || detail.Stale || detail.Expired || detail.Fault != "":
		return false
	case detail.Server < since || detail.Read < p.Sharing.FedSince || now.since(detail.Read) >= maxVouched:
		return false
	case part == Subtasks:
		return detail.Server > p.SilentWrite
	case part == Links:
		return !slices.ContainsFunc(detail.Items, func(link Item) bool { return index.leadsOutside(p, link) })
	default:
		return true
	}
}

// leadsOutside says that only the link itself describes the task that it leads to. In a team, some member may lack any other project.
func (index *Index) leadsOutside(from *Project, link Item) bool {
	other := index.Projects[int64(link.OtherProject)]
	return other == nil || other.Marks[Tasks].failed() || index.Shared && other.ID != from.ID
}
