package mirror

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// Only a list of a project's tasks reveals a deletion, and getAllTasks is by far the cheapest: on SQLite, searchTasks
// takes 7 to 20 times as long. So with a reader token, tasks that were searched for are probed with getAllTasks each round,
// and searched for again only if that differs. What a probe cannot see is kept fresh by the parts below.
const (
	counts  Part = "counts"   // of each task's comments, links and so on, which take a search
	owners  Part = "owners"   // their names and the project's, which a search for one task of each gives
	tagList Part = "tag list" // the names of all tags
	// probedTasks names the cost of a probe.
	probedTasks Part = "probed tasks"
)

// Probe is what the reader token last saw of a project.
type Probe struct {
	Tasks, Tags string          `json:",omitempty"` // digests
	TaskOf      map[int64]int64 `json:",omitempty"` // one task of each owner
}

// spareSearch decides whether a probe will do for a job.
func (index *Index) spareSearch(j *job) {
	if j.part != Tasks && j.part != Tags {
		return
	}
	// A stamp can come a minute late, when what it tells of has been read already.
	if j.Server >= j.stamp+settleSeconds {
		j.Stamp = j.stamp
	}
	probed := j.part == Tasks && j.Read != 0 && index.Projects[j.project].Probe.Tasks != ""
	j.probes = probed && !j.large && !j.Stale && j.Fault == "" && j.Stamp == j.stamp && j.Server >= j.stamp+settleSeconds
}

// taskCompanions lists the jobs that go with those for tasks.
func (index *Index) taskCompanions(jobs []job, w Wants) (companions []job) {
	named := map[int64]bool{}
	for _, j := range jobs {
		if j.part != Tasks || j.Read == 0 {
			continue
		}
		p := index.Projects[j.project]
		if onBoard := w.Has(Tags) && !p.Board.Partial; w.Counts && j.probes && !onBoard {
			companions = append(companions, job{key: key{part: counts, project: j.project}, Mark: p.Marks[counts]})
		}
		var tasks []int64
		for _, owner := range slices.Sorted(maps.Keys(p.Probe.TaskOf)) {
			// Where a round is short, every project is asked, or its new name would wait for the person's own token.
			if !named[owner] || len(tasks) == 0 && index.round() < accessEvery/2 {
				tasks, named[owner] = append(tasks, p.Probe.TaskOf[owner]), true
			}
		}
		if len(tasks) > 0 {
			companions = append(companions, job{key: key{part: owners, project: j.project}, Mark: p.Marks[owners], samples: tasks})
		}
	}
	return companions
}

// noteTasks records what later probes are compared with.
func (index *Index) noteTasks(p *Project, tasks []task) {
	p.Probe.TaskOf, p.Probe.Tasks = nil, ""
	if !index.ByReader {
		return
	}
	p.Probe.TaskOf = map[int64]int64{}
	for i := range tasks {
		p.Probe.TaskOf[int64(tasks[i].Owner)] = int64(tasks[i].ID)
	}
	if !p.Lean {
		searched := Mark{Read: p.Marks[Tasks].Read, Tried: p.Marks[Tasks].Tried}
		p.Probe.Tasks, p.Marks[counts], p.Marks[owners] = probeDigest(tasks), searched, searched
		return
	}
	for owner := range p.Probe.TaskOf {
		if owner != 0 && index.People[owner].Username == "" {
			delete(p.Marks, owners)
		}
	}
}

// probeDigest sums up, of tasks in order of id, all that getAllTasks tells.
func probeDigest(tasks []task) string {
	return cache.Digest(encode(each(tasks, func(t *task) []any {
		own := t.Task
		own.OwnerName, own.OwnerUsername, own.SubtasksDone = "", "", 0
		return []any{own, t.Reference, t.Position, t.Open, t.Closed, t.RepeatEvery, t.RepeatUnit, t.RepeatFrom}
	})))
}

// fetchProbe confirms the kept tasks, or finds that they must be searched for again.
func (u *updater) fetchProbe(j job, p *Project) fetch {
	var open, closed []task
	f := fetch{job: j, costs: probedTasks}
	ask := func(method string, params rpc.Params, result any) {
		params["project_id"] = j.project
		f.calls = append(f.calls, rpc.Call{Method: method, Params: params, Result: result})
	}
	ask("getAllTasks", rpc.Params{"status_id": 1}, &open)
	if p.Closed {
		ask("getAllTasks", rpc.Params{"status_id": 0}, &closed)
	}
	listed := map[Part]*[]Grouping{}
	for _, part := range []Part{Columns, Swimlanes, Categories} {
		listed[part] = new([]Grouping)
		ask(groupingMethods[part], rpc.Params{}, listed[part])
	}
	f.keep = func(mark Mark) error {
		// The feed's events are compared with the time of the last search, since a probe sees no counts.
		mark.Server = j.Server
		p.Marks[Tasks] = mark
		tasks := append(open, closed...)
		sortTasks(tasks)
		same := probeDigest(tasks) == p.Probe.Tasks
		for part, groupings := range listed {
			p.keepGroupings(part, *groupings)
			p.Marks[part] = mark
			same = same && !renamed(p.Seen[part], p.Listed[part], part == Columns)
		}
		if !same {
			p.Marks[Tasks] = j.Mark
			p.Marks.markStale(Tasks, Tags)
		}
		return nil
	}
	return f
}

// renamed is the opposite of agree, but for a grouping of another project, which the API lets a task be put in.
func renamed(seen, listed []Grouping, byPosition bool) bool {
	own := slices.DeleteFunc(slices.Clone(seen), func(g Grouping) bool {
		return !slices.ContainsFunc(listed, func(l Grouping) bool { return l.ID == g.ID })
	})
	return !agree(own, listed, byPosition)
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
			p.Name = t.ProjectName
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
