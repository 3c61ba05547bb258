package mirror

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/engine/table"
	"graft/engine/view"
)

// Copy is what is kept for one Wants at one moment. Nothing in it may be changed.
type Copy struct {
	Profile  Profile
	People   map[int64]Person
	Projects []LoadedProject // by id
	Groups   []Group         // by id, if they are wanted
	// Whole is false until every part but the details has been read or has failed, and the page's own
	// project and task have been looked for. Until then, projects hold nothing.
	Whole bool
	Gaps  []table.Gap
	// Version differs whenever any of the above does.
	Version string

	// The rest are as in connectors.Reading.
	Access                  string
	AsOf, Checked, Answered time.Time
	Trouble                 string
	Progress                *view.Progress
}

// LoadedProject is a project with its files read.
type LoadedProject struct {
	*Content
	// Tasks and Tags are nil when they are not wanted, or the project is left out.
	Tasks, Tags *cache.Segment
	Details     map[Part][]TaskDetail
	// Described says that the project's columns, members and so on were wanted and can be trusted.
	Described bool
	// Attachments is nil unless the project's own files were wanted and can be trusted.
	Attachments []Item
	// Role is the user's own, where a team shares the rest.
	Role string
}

// Copy answers at once, without calling Kanboard.
func (m *Mirror) Copy(w Wants) *Copy {
	return m.latestCopy(func(index *Index) *Copy { return m.copyOf(index, w) })
}

func (m *Mirror) latestCopy(copyOf func(*Index) *Copy) *Copy {
	index := m.current()
	c := copyOf(index)
	if c.Progress != nil {
		// A file may be missing only because a newer index has just replaced it.
		if newer := m.current(); newer != index {
			return copyOf(newer)
		}
	}
	return c
}

func (m *Mirror) copyOf(index *Index, w Wants) *Copy {
	index = m.shown(index)
	ownTrouble, _ := m.ownTrouble.Load().(string)
	c := &Copy{Profile: index.profileFor(w), People: index.People, Whole: !m.lookupPending(index, w), Trouble: cmp.Or(ownTrouble, index.Trouble)}
	if index.accessUnchecked(w, m.instant()) {
		return &Copy{Profile: c.Profile, Version: "unchecked", Trouble: c.Trouble, Answered: index.Answered.Time(), Progress: &view.Progress{Total: 1}}
	}
	jobs := append(m.jobsFor(index, w), w.account.jobs(index, w)...)
	faults := c.computeAge(index, jobs, m.instant())
	c.Progress = index.progress(jobs)
	version := fmt.Append([]byte(index.Digest), c.Profile)
	for _, p := range index.scope(w) {
		loaded := LoadedProject{Content: &p.Content, Role: roleFor(w, p)}
		if fault := faults[int64(p.ID)]; fault != "" {
			c.Gaps = append(c.Gaps, table.Gap{Name: string(p.Name), Reason: fault})
		} else if c.Whole {
			c.Whole = m.load(&loaded, p, w)
			c.Gaps = append(c.Gaps, loaded.gaps()...)
		}
		c.Projects = append(c.Projects, loaded)
		version = fmt.Append(append(version, p.Digest...), loaded.unread(), loaded.Role)
	}
	if c.Whole && w.Only != 0 && len(c.Projects) == 0 {
		c.Gaps = []table.Gap{{Name: fmt.Sprint("Project #", w.Only), Reason: notMemberFault}}
	}
	if c.Whole && w.Groups {
		c.Gaps = append(c.Gaps, index.groupGaps(c.Profile.Me)...)
	}
	if c.Whole && w.Groups && c.Profile.Me.maySeeGroups() {
		c.Groups = index.Groups
	}
	c.Version = cache.Digest(fmt.Append(version, index.ByReader, c.Whole, c.Gaps))
	if !c.Whole {
		c.AsOf, c.Checked, c.Progress = time.Time{}, time.Time{}, cmp.Or(c.Progress, &view.Progress{Total: 1})
		c.Projects = each(c.Projects, func(p *LoadedProject) LoadedProject { return LoadedProject{Content: p.Content, Role: p.Role} })
	}
	return c
}

// load reads a project's files, and says whether they were all there.
func (m *Mirror) load(loaded *LoadedProject, p *Project, w Wants) bool {
	loaded.Described = bool(p.Active) || w.Closed || w.Only != 0
	if w.Has(ProjectFiles) {
		loaded.Attachments = p.Attachments
	}
	if !p.wanted(Tasks, w) {
		return true
	}
	loaded.Tasks, _ = m.segments.Get(p.Files[Tasks])
	if w.Has(Tags) {
		loaded.Tags, _ = m.segments.Get(p.Files[Tags])
	}
	loaded.Details = map[Part][]TaskDetail{}
	for _, part := range detailParts {
		if w.Has(part) {
			loaded.Details[part] = m.detailsFor(p, part, w.account.roleLimiting(part))
		}
	}
	return loaded.Tasks != nil && (loaded.Tags != nil || !w.Has(Tags))
}

// gaps names the kinds of detail that Kanboard failed to give for some task.
func (p LoadedProject) gaps() (gaps []table.Gap) {
	for _, part := range detailParts {
		details := p.Details[part]
		if i := slices.IndexFunc(details, TaskDetail.failed); i >= 0 {
			gaps = append(gaps, table.Gap{Name: fmt.Sprintf("%s: %s of #%d", p.Name, part, details[i].Task), Reason: details[i].Fault})
		}
	}
	return gaps
}

// unread counts the details that are not kept. A lost file changes it, and nothing in the index.
func (p LoadedProject) unread() (n int) {
	for _, details := range p.Details {
		for i := range details {
			if details[i].Unread() {
				n++
			}
		}
	}
	return n
}

// Username is empty for someone whose username no read has given.
func (m *Mirror) Username(user int64) string { return string(m.current().People[user].Username) }

// computeAge works out the copy's age, and returns why each project that must be left out cannot be read.
// A project whose stamp has not moved is no newer for that, since deletions, tags and comments move no stamp.
func (c *Copy) computeAge(index *Index, jobs []job, now instant) map[int64]string {
	faults := map[int64]string{}
	var asOf, checked, introduced instant
	for _, j := range jobs {
		switch {
		case j.spare || j.part.isFeed():
			continue
		case j.Read != 0:
		case j.task != 0: // the snapshot marks it unread, or its project names the gap
		case j.Unread():
			c.Whole = false
		case j.part != Names && j.part != owners: // without it, someone is shown by number
			faults[j.project] = j.Fault
		}
		if j.part == me {
			introduced = j.Read
		}
		if j.vouched {
			j.Read = max(j.Read, index.Marks[index.feedOf(index.Projects[j.project])].Read)
		}
		if j.part != me && j.part != zone && (j.part != archive || !index.ByReader) {
			asOf = earlier(asOf, j.Read)
		}
		if j.part == poll || j.task == 0 && j.Fault != "" || j.rotates && now.since(j.Read) >= j.lifetime {
			checked = earlier(checked, j.Read)
		}
		if j.Read != 0 && j.Fault != "" && j.project != 0 {
			c.Trouble = cmp.Or(c.Trouble, fmt.Sprintf("%s could not be refreshed: %s", index.Projects[j.project].Name, j.Fault))
		}
	}
	c.AsOf, c.Checked, c.Answered = cmp.Or(asOf, introduced).Time(), checked.Time(), index.Answered.Time()
	return faults
}

// earlier ignores an instant that is zero.
func earlier(a, b instant) instant { return min(cmp.Or(a, b), cmp.Or(b, a)) }

func (index *Index) progress(jobs []job) *view.Progress {
	var progress view.Progress
	var left time.Duration
	for _, j := range jobs {
		if j.spare || j.part.isFeed() {
			continue
		}
		progress.Total++
		if j.Unread() {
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
