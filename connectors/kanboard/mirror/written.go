package mirror

import (
	"crypto/rand"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"

	"graft/internal/xslices"
)

const markerSuffix = ".note"

// Write is what the user may just have changed, through Graft or in their browser.
type Write struct {
	// Task is zero for a write to several tasks, or to none. Without Projects, its project is looked up.
	Task     int64
	Projects []int64
	// Contained says that no other project can have changed.
	Contained bool
	// Links says that the task's links may have come or gone, which changes the tasks at their other ends.
	Links bool
	// Settings is a change to the projects themselves, or to the account if there are none.
	Settings bool
	// GlobalTags is a change to a tag that any project may use.
	GlobalTags bool
	// Permissions is a change to who has which role in the projects. User is someone whose profile may have changed.
	Permissions bool
	User        int64
}

// Written has the next Sync, in any process, read again what a write touched.
// It leaves a marker file, so that it need not wait for the write lock.
func (m *Mirror) Written(write Write) error {
	return m.written.Save(rand.Text()+markerSuffix, encode(write))
}

func (m *Mirror) markerNames() []string {
	// The other files are still being written.
	return xslices.Filter(m.written.Names(), func(name string) bool { return strings.HasSuffix(name, markerSuffix) })
}

func (u *updater) readMarkers() {
	u.markers = u.markerNames()
	for _, name := range u.markers {
		var write Write
		if data, ok := u.written.Load(name); ok && json.Unmarshal(data, &write) == nil {
			u.markWritten(write)
		}
	}
}

func (u *updater) markWritten(write Write) {
	switch {
	case write.Contained:
	case u.index.ByReader && !write.Settings:
		u.index.Marks.markChanged(true, u.index.allFeeds()...) // it tells what else changed, and costs no login
	default:
		u.index.Marks.markChanged(true, poll)
	}
	if write.Settings {
		u.index.Marks.markChanged(true, me, zone, archive, roles, groups)
	}
	if write.Links {
		u.index.Marks.markChanged(true, u.index.allFeeds()...) // it names both ends of a new link
		u.markLinkedWritten(write.Task)
	}
	for id, p := range u.index.Projects {
		named := slices.Contains(write.Projects, id)
		if named || len(write.Projects) == 0 && write.Task != 0 && holds(u.taskIDs(p), write.Task) {
			u.markTaskWritten(p, write.Task)
		}
		if named && write.Settings {
			p.Marks.markChanged(true, slices.Collect(maps.Keys(p.Marks))...)
		}
		if named && write.Permissions {
			p.Marks.markChanged(true, Role, Members)
			u.index.Marks.markChanged(true, roles)
		}
		if write.GlobalTags {
			p.Marks.markChanged(true, Tags)
		}
	}
}

func (u *updater) markTaskWritten(p *Project, task int64) {
	p.Marks.markChanged(true, Tasks, Tags)
	if task == 0 {
		p.Marks.markChanged(true, ProjectFiles)
	}
	for _, part := range detailParts {
		u.markDetailStale(p, part, task, math.MaxInt64, true)
	}
}

// markLinkedWritten marks the tasks at both ends of each kept link of a task.
func (u *updater) markLinkedWritten(task int64) {
	for _, p := range u.index.Projects {
		kept, _ := u.details.Get(p.Files[Links])
		for from, links := range kept {
			for _, link := range links.Items {
				if other := u.index.Projects[int64(link.OtherProject)]; from == task && other != nil {
					u.markTaskWritten(other, int64(link.Other))
				}
				if int64(link.Other) == task {
					u.markTaskWritten(p, from)
				}
			}
		}
	}
}
