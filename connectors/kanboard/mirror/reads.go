package mirror

import (
	"fmt"
	"slices"

	"github.com/segmentio/encoding/json"

	"graft/connectors"
	"graft/connectors/cache"
)

// Reads is all that is kept at one moment, whoever wanted it, with the time of each read. Nothing in it may be changed.
type Reads struct {
	// Version differs whenever the rest does.
	Version  string
	Profile  Profile
	People   map[int64]Person
	Projects []*Project // by id
	// Complete says that no project of the user's is missing.
	Complete bool
	// Poll is when the projects were listed. In a team each has its own time, and this is the earliest.
	Poll Mark

	index *Index
	blobs cache.Dir
}

// FeedOf gives the read of the feed that tells of a project, and its file. The mark is zero if there is none.
func (r *Reads) FeedOf(p *Project) (Mark, string) {
	part := r.index.feedOf(p)
	if mark := r.index.Marks[part]; mark.Read >= p.Sharing.FedSince {
		return mark, r.index.Feeds[part].File
	}
	return Mark{}, ""
}

// IsFed says that a feed tells of a project, beside its own.
func (r *Reads) IsFed(p *Project) bool { return r.index.feedOf(p) != "" }

// Reads answers at once, and reads no file but the index.
func (m *Mirror) Reads() *Reads {
	index := m.shown(m.current())
	return &Reads{
		Version: fmt.Sprint(index.version), Profile: index.Profile, People: index.People, Projects: index.scope(Wants{Archived: true}),
		Complete: index.Marks[poll].IsRead() && index.Marks[archive].IsRead(),
		Poll:     index.Marks[poll], index: index, blobs: m.blobs,
	}
}

// IsRead says that the mark's times are those of the read that is kept. A cache of an earlier release lacks one of them.
func (mark Mark) IsRead() bool { return mark.Read != 0 && mark.Ended != 0 && mark.Fault == "" }

// IsForbidden says that the user may not read the project's tasks.
func (p *Project) IsForbidden() bool { return p.Marks[Tasks].Fault == forbiddenFault }

// Segment gives a file of tasks or tags, unless it has been replaced or lost.
func (r *Reads) Segment(file string) (*cache.Segment, bool) {
	data, ok := r.blobs.Load(file)
	if !ok {
		return nil, false
	}
	return cache.ReadSegment(data), true
}

// Events gives a file of events, newest first, unless it has been replaced or lost.
func (r *Reads) Events(file string) (events []Event, ok bool) {
	data, ok := r.blobs.Load(file)
	return events, ok && json.Unmarshal(data, &events) == nil
}

// WantedActivity asks for some projects' own feeds. Each reaches further back than the project's part of the user's feed.
type WantedActivity struct {
	projects []int64
	asked    instant
	// spare leaves them to the budget of open views, but for the project in focus.
	spare bool
}

// ActivityOf asks for the feeds of some projects, as they are from now on.
func (m *Mirror) ActivityOf(projects []int64, freshness connectors.Freshness) WantedActivity {
	return WantedActivity{projects: projects, asked: m.instant(), spare: freshness == connectors.Poll}
}

func activityJobs(scope []*Project, w Wants) (jobs []job) {
	for _, p := range scope {
		mark := p.Marks[Activity]
		if !slices.Contains(w.Activity.projects, int64(p.ID)) || mark.Tried >= w.Activity.asked || p.Marks[Tasks].Fault != "" {
			continue
		}
		spare := w.Activity.spare && (int64(p.ID) != w.Focus || !mark.Unread())
		mark.Stale = !spare
		jobs = append(jobs, job{key: key{part: Activity, project: int64(p.ID)}, Mark: mark, spare: spare, lifetime: minSideLifetime})
	}
	return jobs
}

func (u *updater) fetchActivity(j job, p *Project) fetch {
	return fetchingFile(j, "getProjectActivity", func(events []Event, _ Mark) (err error) {
		p.ActivityFile, err = u.keepEvents(events)
		return err
	})
}

// keepEvents saves the events that the user may see, without the words of their comments.
func (u *updater) keepEvents(events []Event) (file string, err error) {
	events = slices.DeleteFunc(events, func(e Event) bool {
		return e.Comment != nil && !u.index.keptFor(u.index.Projects[int64(e.Project)]).mayRead(e.Comment.Visibility)
	})
	for i := range events {
		if comment := events[i].Comment; comment != nil {
			events[i].Comment = &Item{Visibility: comment.Visibility}
		}
	}
	return u.blobs.Put(encode(events))
}
