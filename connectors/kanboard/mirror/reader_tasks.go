package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// Only a list of a project's tasks reveals a deletion, and getAllTasks is by far the cheapest: on SQLite, searchTasks
// takes 7 to 20 times as long. So with a reader token, tasks are searched for only where their counts are wanted.
// Even then getAllTasks probes them each round, and they are searched for again only if it finds a difference.
// The parts here keep fresh what it cannot see, or spare it work.
const (
	counts    Part = "counts"     // of each task's comments, links and so on, which take a search
	owners    Part = "owners"     // their names and the project's, which a search for one task of each gives
	tagList   Part = "tag list"   // the names of all tags
	openTasks Part = "open tasks" // a probe of them alone, where closed ones are kept too
	// listedWithClosed names the cost of listing both.
	listedWithClosed Part = "open and closed tasks"
)

// Probe is what the reader token last saw of a project.
type Probe struct {
	Open, Closed, Tags string          `json:",omitempty"` // digests
	TaskOf             map[int64]int64 `json:",omitempty"` // one task of each owner
	// Search says that a list was found wanting, and that the next read must be a search.
	Search bool `json:",omitempty"`
}

// sparingSearches has lists read the tasks wherever they can, and adds the jobs that must then go with them.
func (index *Index) sparingSearches(jobs []job, w Wants) []job {
	named := map[int64]bool{}
	for i := range jobs {
		j := jobs[i]
		// A stamp can come a minute late, when what it tells of has been read already.
		if (j.part == Tasks || j.part == Tags) && j.Server >= j.stamp+settleSeconds {
			j.Stamp, jobs[i].Stamp = j.stamp, j.stamp
		}
		if j.part != Tasks {
			continue
		}
		p := index.Projects[j.project]
		unchanged := j.Read != 0 && p.Probe.Open != "" && !j.Stale && j.Stamp == j.stamp && j.Server >= j.stamp+settleSeconds
		lean := !w.Counts && !p.Probe.Search && (p.Lean || p.Files[Tasks] == "")
		j.listed = !j.large && j.Fault == "" && (unchanged || lean)
		jobs[i] = j
		switch open := p.openProbe(); {
		case !j.listed || !unchanged || !p.Closed:
		case !w.Closed:
			jobs[i] = open
		case w.Background:
			jobs[i].costly, jobs = true, append(jobs, open)
		}
		onBoard := w.Has(Tags) && !p.Board.Partial
		if w.Counts && j.listed && !onBoard {
			jobs = append(jobs, job{key: key{part: counts, project: j.project}, Mark: p.Marks[counts]})
		}
		if samples := index.samplesOf(p, named); len(samples) > 0 {
			jobs = append(jobs, job{key: key{part: owners, project: j.project}, Mark: p.Marks[owners], samples: samples})
		}
	}
	return jobs
}

func (p *Project) openProbe() job {
	mark := p.Marks[openTasks]
	if all := p.Marks[Tasks]; all.Tried >= mark.Tried {
		mark = Mark{Read: all.Read, Tried: all.Tried}
	}
	return job{key: key{part: openTasks, project: int64(p.ID)}, Mark: mark, listed: true}
}

// withoutSpareProbes leaves out a probe of open tasks where all are about to be read.
func withoutSpareProbes(due []job) []job {
	read := map[int64]bool{}
	for _, j := range due {
		read[j.project] = read[j.project] || j.part == Tasks
	}
	return slices.DeleteFunc(due, func(j job) bool { return j.part == openTasks && read[j.project] })
}

// samplesOf picks a task for each of a project's owners who is not yet to be named by another's.
func (index *Index) samplesOf(p *Project, named map[int64]bool) (tasks []int64) {
	for _, owner := range slices.Sorted(maps.Keys(p.Probe.TaskOf)) {
		// Where a round is short, every project is asked, or its new name would wait for the person's own token.
		if !named[owner] || len(tasks) == 0 && index.round() < accessEvery/2 {
			tasks, named[owner] = append(tasks, p.Probe.TaskOf[owner]), true
		}
	}
	return tasks
}

// noteTasks records what later probes are compared with.
func (index *Index) noteTasks(p *Project, tasks []task) {
	p.Probe = Probe{Tags: p.Probe.Tags}
	if !index.ByReader {
		return
	}
	p.Probe.TaskOf = map[int64]int64{}
	for i := range tasks {
		p.Probe.TaskOf[int64(tasks[i].Owner)] = int64(tasks[i].ID)
	}
	if p.Closed || !p.Lean {
		p.Probe.Open, p.Probe.Closed = probeDigest(tasks, true), probeDigest(tasks, false)
	}
	if !p.Lean {
		searched := Mark{Read: p.Marks[Tasks].Read, Tried: p.Marks[Tasks].Tried}
		p.Marks[counts], p.Marks[owners] = searched, searched
		return
	}
	for owner := range p.Probe.TaskOf {
		if owner != 0 && index.People[owner].Username == "" {
			delete(p.Marks, owners)
		}
	}
}

// probeDigest sums up all that getAllTasks tells of the open tasks, or of the closed ones. They are in order of id.
func probeDigest(tasks []task, open bool) string {
	var told [][]any
	for i := range tasks {
		t, own := &tasks[i], tasks[i].Task
		own.OwnerName, own.OwnerUsername, own.SubtasksDone = "", "", 0
		if (t.Open != 0) == open {
			told = append(told, []any{own, t.Reference, t.Position, t.Closed, t.RepeatEvery, t.RepeatUnit, t.RepeatFrom})
		}
	}
	return cache.Digest(encode(told))
}

// listing is what getAllTasks and the lists of columns, swimlanes and categories say of a project.
type listing struct {
	open, closed []task
	groupings    map[Part]*[]Grouping
}

func (l *listing) calls(project int64, closed bool) (calls []rpc.Call) {
	ask := func(method string, params rpc.Params, result any) {
		params["project_id"] = project
		calls = append(calls, rpc.Call{Method: method, Params: params, Result: result})
	}
	ask("getAllTasks", rpc.Params{"status_id": 1}, &l.open)
	if closed {
		ask("getAllTasks", rpc.Params{"status_id": 0}, &l.closed)
	}
	l.groupings = map[Part]*[]Grouping{Columns: {}, Swimlanes: {}, Categories: {}}
	for part, result := range l.groupings {
		ask(groupingMethods[part], rpc.Params{}, result)
	}
	return calls
}

// keep takes in the groupings, and gives the tasks in order of id.
func (l *listing) keep(p *Project, mark Mark) []task {
	for part, groupings := range l.groupings {
		p.keepGroupings(part, *groupings)
		p.Marks[part] = mark
	}
	tasks := append(l.open, l.closed...)
	sortTasks(tasks)
	return tasks
}

// differs says whether a probe has found the kept tasks to be out of date.
func (p *Project) differs(tasks []task, closed bool) bool {
	for part, seen := range p.Seen {
		// The API lets a task be put in another project's column, which no list here has.
		own := xslices.Filter(seen, func(g Grouping) bool { return p.grouping(part, g.ID) != nil })
		if !agree(own, p.Listed[part], part == Columns) {
			return true
		}
	}
	return probeDigest(tasks, true) != p.Probe.Open || closed && probeDigest(tasks, false) != p.Probe.Closed
}

func (p *Project) grouping(part Part, id rpc.Int) *Grouping {
	if i := slices.IndexFunc(p.Listed[part], func(g Grouping) bool { return g.ID == id }); i >= 0 {
		return &p.Listed[part][i]
	}
	return nil
}

// nameGroupings gives tasks the names that a search would. It fails if one is in a grouping that the project lacks.
func (p *Project) nameGroupings(tasks []task) bool {
	for i := range tasks {
		t := &tasks[i]
		column, swimlane, category := p.grouping(Columns, t.Column), p.grouping(Swimlanes, t.Swimlane), p.grouping(Categories, t.Category)
		if column == nil || swimlane == nil || category == nil && t.Category != 0 {
			return false
		}
		t.ColumnName, t.ColumnPosition, t.SwimlaneName = column.Name, column.Position, swimlane.Name
		if category != nil {
			t.CategoryName = category.Name
		}
	}
	return true
}

// mayBeTorn says that a task may have been closed or reopened between the two lists: it is in both, or was kept and is in neither.
func (u *updater) mayBeTorn(p *Project, tasks []task) bool {
	ids := distinct(numbers(tasks, func(t *task) rpc.Int { return t.ID }))
	return len(ids) < len(tasks) || slices.ContainsFunc(u.taskIDs(p), func(id float64) bool { return !holds(ids, int64(id)) })
}

// fetchList reads a project's tasks without their counts. If the kept ones have counts, it only probes them.
func (u *updater) fetchList(j job, p *Project) fetch {
	var l listing
	closed, _ := u.statusFor(p)
	probing := !p.Lean && j.Read != 0
	if probing {
		closed = p.Closed
	}
	f := fetch{job: j, calls: l.calls(j.project, closed), costs: openTasks}
	if closed {
		f.costs = listedWithClosed
	}
	f.keep = func(mark Mark) error {
		tasks := l.keep(p, mark)
		switch {
		case probing && !p.differs(tasks, closed):
			mark.Server = j.Server // the feed's events are compared with the last search, since a probe sees no counts
			p.Marks[Tasks] = mark
		case probing || !p.nameGroupings(tasks) || closed && u.mayBeTorn(p, tasks):
			p.Marks[Tasks], p.Probe.Search = j.Mark, true
			p.Marks.markStale(Tasks, Tags)
		default:
			return u.keepListed(p, tasks, closed, true, j.Mark)
		}
		return nil
	}
	return f
}

func (u *updater) fetchOpenProbe(j job, p *Project) fetch {
	var l listing
	return fetch{job: j, calls: l.calls(j.project, false), costs: openTasks, keep: func(mark Mark) error {
		if p.differs(l.keep(p, mark), false) {
			p.Marks.markStale(Tasks, Tags)
		}
		return nil
	}}
}

// fetchCounts searches for a project's tasks, as if they had been found to differ.
func (u *updater) fetchCounts(j job, p *Project) fetch {
	f := u.fetchTasks(job{key: key{part: Tasks, project: j.project}, Mark: p.Marks[Tasks]}, p)
	keep := f.keep
	f.job, f.keep = j, func(mark Mark) error {
		mark.Stamp = int64(p.Stamp)
		p.Marks[Tasks] = mark
		return keep(mark)
	}
	return f
}

func (u *updater) fetchOwners(j job, p *Project) fetch {
	type named struct {
		rpc.Task
		ProjectName rpc.Text `json:"project_name"`
	}
	f := fetching(j, "searchTasks", func(tasks []named, _ Mark) {
		for _, t := range tasks {
			u.index.learnName(t.Owner, t.OwnerName, t.OwnerUsername)
			if !u.index.Shared { // there, a new name must come from a member's own list: see keepListing
				p.Name = t.ProjectName
			}
		}
	})
	var query strings.Builder
	for _, id := range j.samples[:min(len(j.samples), rpc.MaxSearchIDs)] {
		fmt.Fprint(&query, " id:", id)
	}
	f.calls[0].Params["query"] = query.String()
	return f
}

// fetchTagList finds the projects in which a tag was created, renamed or deleted, so that their boards need not wait their turn.
func (u *updater) fetchTagList(j job) fetch {
	type listed struct {
		tag
		Project rpc.Int `json:"project_id"`
	}
	return fetching(j, "getAllTags", func(tags []listed, _ Mark) {
		names := map[rpc.Int][]rpc.Text{}
		for _, t := range tags {
			names[t.Project] = append(names[t.Project], t.Name)
		}
		for _, p := range u.index.Projects {
			usable := slices.Concat(names[0], names[p.ID])
			slices.Sort(usable)
			digest := cache.Digest(encode(usable))
			if p.Probe.Tags != "" && p.Probe.Tags != digest {
				p.Marks.markStale(Tags)
			}
			p.Probe.Tags = digest
		}
	})
}
