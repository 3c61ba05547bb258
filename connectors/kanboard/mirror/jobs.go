package mirror

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"graft/connectors/kanboard/done"
	"graft/connectors/kanboard/rpc"
)

// Wants is what a view needs of the copy.
type Wants struct {
	Only     int64 // the one project to read, with those its links lead to; 0 for all
	Focus    int64 // the project on screen
	Task     int64 `json:"-"` // the task on screen
	Closed   bool  // closed tasks, and the tasks of archived projects
	Archived bool  // archived projects themselves
	Plain    bool  // nothing of tasks that a lean read lacks
	Done     bool  // whether the tasks' columns count as done
	Feed     bool  `json:",omitempty"` // the latest events
	Counts   bool  `json:",omitempty"` // each task's counts of its details
	// Background says that nobody is looking, so that what is costly to read with a reader token may take its time.
	Background bool   `json:",omitempty"`
	Groups     bool   `json:",omitempty"`
	Parts      []Part // of each project and of its tasks
	Spare      []Part // of each project: read when the budget allows, and never waited for
	// Demand has the tasks whose details are wanted, in ascending order.
	Demand   map[Part][]float64 `json:"-"`
	Activity WantedActivity     `json:"-"`
	Reread   Records            `json:"-"`
	// Restricted says that something else than comments and groups is shown by the user's application role.
	Restricted bool `json:",omitempty"`
	// Unshown says that nobody is shown the copy, which in a team then has the projects of all members.
	Unshown bool `json:",omitempty"`

	// account narrows a team's copy to what one member, or some of them together, may read.
	account *account
}

// Has says whether a part is wanted.
func (w Wants) Has(part Part) bool { return slices.Contains(w.Parts, part) }

// key names one call.
type key struct {
	part          Part
	project, task int64
}

// job is a call that a view depends on, whether or not it is due.
type job struct {
	key
	Mark
	stamp       int64  // the one that moves when the part changes; 0 when there is none
	fingerprint string // of a detail
	lifetime    time.Duration
	spare       bool
	mayBeLean   bool
	large       bool    // it is read in parts
	unfinished  bool    // such a read was cut short
	rotates     bool    // it holds the tasks or tags of an active project
	onBoard     bool    // a board may stand for these tasks
	byBoard     bool    // and is to be read for them
	vouched     bool    // the feed says that this detail has not changed
	forBlockers bool    // of these links, only those that block the task are demanded
	searchable  bool    // and a search may show that there are none
	byReader    bool    // the reader token reads it
	listed      bool    // getAllTasks reads these tasks
	costly      bool    // it may be read less often than once a round
	samples     []int64 // the tasks by which to name their owners
}

var projectParts = []Part{Tasks, Tags, Columns, Swimlanes, Categories, Members, ProjectFiles, Role, Record}

// jobsFor lists the calls that w depends on, as far as the index can tell yet.
func (m *Mirror) jobsFor(index *Index, w Wants) []job {
	if index.ByReader {
		w.Plain = !w.Counts // its lean reads lack nothing else
	}
	var jobs []job
	for _, part := range index.accountParts(w) {
		jobs = append(jobs, job{key: key{part: part}, Mark: index.Marks[part], lifetime: index.lifetime(false)})
	}
	scope := index.scope(w)
	for _, project := range scope {
		jobs = m.appendProjectJobs(jobs, index, project, w)
	}
	if w.Has(Names) {
		jobs = append(jobs, index.nameJobs(scope)...)
	}
	jobs = append(jobs, m.detailJobs(index, scope, w)...)
	jobs = append(jobs, activityJobs(scope, w)...)
	if index.ByReader {
		return index.withReader(jobs, w)
	}
	return jobs
}

func (w Wants) listsProjects() bool {
	return len(w.Parts) > 0 || w.Archived || w.Focus != 0 || w.Groups
}

func (index *Index) accountParts(w Wants) []Part {
	if index.Shared { // each member reads their own
		return nil
	}
	parts := []Part{me, zone}
	if w.listsProjects() {
		parts = append(parts, poll)
	}
	only := index.Projects[w.Only]
	elsewhere := w.Only != 0 && (only == nil || !bool(only.Active)) && index.Marks[poll].Read != 0
	if elsewhere || w.Only == 0 && w.Archived || w.Has(Links) {
		parts = append(parts, archive)
	}
	return parts
}

// scope lists the projects that w covers, by id.
func (index *Index) scope(w Wants) []*Project {
	ids := []int64{w.Only}
	switch {
	case w.Only != 0:
	case w.account != nil:
		ids = w.account.ids
	default:
		ids = slices.Sorted(maps.Keys(index.Projects))
	}
	var scope []*Project
	for i := 0; i < len(ids); i++ {
		project := index.projectFor(w, ids[i])
		if project == nil || w.Only == 0 && !w.Archived && !bool(project.Active) {
			continue
		}
		scope = append(scope, project)
		for _, linked := range project.Linked {
			if w.Only != 0 && w.Has(Links) && !slices.Contains(ids, linked) {
				ids = append(ids, linked)
			}
		}
	}
	slices.SortFunc(scope, func(a, b *Project) int { return int(a.ID - b.ID) })
	return scope
}

func (p *Project) id() int64 { return int64(p.ID) }

// wanted says whether w reads a part of this project.
func (p *Project) wanted(part Part, w Wants) bool {
	switch {
	case !w.Has(part) && (part != Columns || !p.lastColumnMatters(w)):
		return false
	case part == Record:
		return !bool(p.Active)
	default:
		return bool(p.Active) || w.Closed || part == Role || part == ProjectFiles || w.Only != 0
	}
}

func (m *Mirror) appendProjectJobs(jobs []job, index *Index, p *Project, w Wants) []job {
	for _, part := range projectParts {
		spare := !w.Has(part) && slices.Contains(w.Spare, part)
		if !spare && !p.wanted(part, w) || part == Role && index.Shared {
			continue
		}
		j := job{key: key{part: part, project: int64(p.ID)}, Mark: p.Marks[part], spare: spare, rotates: p.rotates(part)}
		j.lifetime = index.lifetime(j.rotates)
		if part == Tasks || part == Tags {
			j.stamp, j.unfinished = int64(p.Stamp), p.Files[unfinishedPart(part)] != ""
			j.large = j.unfinished || p.Splits[part].holds(m.instant())
			if _, whole := m.segments.Get(p.Files[part]); !whole || p.lacks(part, w) || w.account.cameAfter(p, j.Mark) {
				j.Mark = j.withoutData()
			}
			j.onBoard = part == Tasks && p.mayBeOnBoard(j, w)
			j.mayBeLean = part == Tasks && !index.ByReader && !index.Shared && w.Plain && !p.Closed && !p.HasUnknownOwner && (j.Unread() || p.Lean)
		}
		jobs = append(jobs, j)
		if j.failed() && !spare {
			break // the project is left out, so its other parts can wait
		}
	}
	return jobs
}

// lacks says whether the kept tasks or tags hold less than w reads.
func (p *Project) lacks(part Part, w Wants) bool {
	if part == Tags {
		return w.Closed && p.OnlyOpenTags
	}
	return w.Closed && !p.Closed || !w.Plain && p.Lean
}

// withoutData is the mark of a part whose file is lost, or holds less than is wanted.
func (mark Mark) withoutData() Mark {
	if mark.Fault == "" {
		return Mark{}
	}
	mark.Read = 0
	return mark
}

func (p *Project) rotates(part Part) bool { return bool(p.Active) && (part == Tasks || part == Tags) }

func (index *Index) lifetime(rotates bool) time.Duration {
	projects := time.Duration(len(index.Projects))
	if rotates {
		return max(minTaskLifetime, projects*taskLifetimeEach)
	}
	return max(minSideLifetime, projects*sideLifetimeEach)
}

// nameJobs asks one project at a time about each person whose name nothing else has told.
func (index *Index) nameJobs(scope []*Project) (jobs []job) {
	asked := map[int64]bool{0: true}
	for _, p := range scope {
		mark, wanted := p.Marks[Names]
		for _, id := range append([]int64{int64(p.Owner)}, p.Creators...) {
			if mark.Tried == 0 && index.People[id].Name == "" && !asked[id] {
				asked[id], wanted = true, true
			}
		}
		if wanted {
			jobs = append(jobs, job{key: key{part: Names, project: int64(p.ID)}, Mark: mark, lifetime: index.lifetime(false)})
		}
	}
	return jobs
}

// LastColumn names the last column of a board, where w has its columns listed. It is empty otherwise.
func (c *Content) LastColumn(w Wants) rpc.Text {
	if !w.Has(Columns) && !c.lastColumnMatters(w) {
		return ""
	}
	return furthest(c.Listed[Columns]).Name
}

// lastColumnMatters says that some tasks are done only if no column follows theirs. Tasks do not reveal
// an empty column, so such a board's columns are listed. The others are spared that call.
func (c *Content) lastColumnMatters(w Wants) bool {
	return w.Done && done.MeaningOf(string(furthest(c.Seen[Columns]).Name)) == done.FinishedIfLast
}

func furthest(columns []Grouping) Grouping {
	if len(columns) == 0 {
		return Grouping{}
	}
	return slices.MaxFunc(columns, func(x, y Grouping) int { return cmp.Compare(x.Position, y.Position) })
}
