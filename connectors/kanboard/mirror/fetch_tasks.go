package mirror

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

const (
	// closedLifetime is how long closed tasks go on being read after a view last wanted them.
	closedLifetime = time.Hour
	// Lean reads are for at least so many projects, and must take at most this share of a full read's time:
	// a later view may need the rest, and then they are wasted.
	minLeanProjects = 40
	maxLeanShare    = 0.8
)

// TagSeparator joins a task's tags in the tags column of the Tags part.
const TagSeparator = "\x00"

// fetchTasks uses searchTasks, which brings the names of owners and columns and the counts of details in the same call.
func (u *updater) fetchTasks(j job, p *Project) fetch {
	closed, filter := u.statusFor(p)
	f := fetchingFile(j, "searchTasks", func(tasks []task, _ Mark) error { return u.keepTasks(p, tasks, closed, j.Mark) })
	f.calls[0].Params["query"] = filter
	return f
}

// statusFor says whether to read a project's closed tasks too, and gives the search for that.
func (u *updater) statusFor(p *Project) (closed bool, filter string) {
	if u.Closed || p.Closed && u.instant().since(u.index.ClosedWanted) < closedLifetime {
		return true, ""
	}
	return false, "status:open"
}

// searchFor gives the way to read a job in parts, if it has one.
func (u *updater) searchFor(j job) *search {
	if j.part != Tasks && j.part != Tags {
		return nil
	}
	p := u.index.Projects[j.project]
	closed, filter := u.statusFor(p)
	s := &search{filter: filter, split: p.Splits[j.part], unfinished: p.Files[unfinishedPart(j.part)]}
	s.keep = func(tasks []task) error { return u.keepTasks(p, tasks, closed, j.Mark) }
	if j.part == Tags {
		s.keep = func(cards []task) error { return u.keepTags(p, cards, !closed) }
	}
	return s
}

func (u *updater) keepTasks(p *Project, tasks []task, closed bool, before Mark) error {
	sortTasks(tasks)
	if before.Read != 0 {
		u.markFormerProjectsStale(p, tasks, before.Server)
	}
	if err := u.put(p, Tasks, encodeTasks(tasks)); err != nil {
		return err
	}
	p.Closed, p.TasksStamp, p.Lean = closed, p.Marks[Tasks].Stamp, false
	p.Creators = distinct(each(tasks, func(t *task) int64 { return int64(t.Creator) }))
	for i := range tasks {
		u.index.learnName(tasks[i].Owner, tasks[i].OwnerName, tasks[i].OwnerUsername)
	}
	p.keepSeen(groupingsSeen(tasks))
	return nil
}

// keepSeen marks a list of groupings stale when the tasks begin to describe them otherwise.
func (p *Project) keepSeen(seen map[Part][]Grouping) {
	for part, listed := range p.Listed {
		if !slices.Equal(seen[part], p.Seen[part]) && !agree(seen[part], listed, part == Columns) {
			p.Marks.markStale(part)
		}
	}
	p.Seen = seen
}

func sortTasks(tasks []task) {
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Compare(a.ID, b.ID) })
}

// agree says whether every grouping that tasks are in is listed as they describe it.
func agree(seen, listed []Grouping, byPosition bool) bool {
	for _, grouping := range seen {
		i := slices.IndexFunc(listed, func(l Grouping) bool { return l.ID == grouping.ID })
		if i < 0 || listed[i].Name != grouping.Name || byPosition && listed[i].Position != grouping.Position {
			return false
		}
	}
	return true
}

// markFormerProjectsStale finds the projects that tasks came from: a move changes only the stamp of the project it leads to.
func (u *updater) markFormerProjectsStale(p *Project, tasks []task, lastRead int64) {
	had := u.taskIDs(p)
	var arrived []int64
	for i := range tasks {
		if int64(tasks[i].Created) <= lastRead+settleSeconds && !holds(had, int64(tasks[i].ID)) {
			arrived = append(arrived, int64(tasks[i].ID))
		}
	}
	if len(arrived) == 0 {
		return
	}
	for _, other := range u.index.Projects {
		ids := u.taskIDs(other)
		if other != p && slices.ContainsFunc(arrived, func(id int64) bool { return holds(ids, id) }) {
			other.Marks.markStale(Tasks)
		}
	}
}

func (m *Mirror) taskIDs(p *Project) []float64 {
	if tasks, ok := m.segments.Get(p.Files[Tasks]); ok {
		return cache.Numbers("id", tasks)
	}
	return nil
}

type lane struct {
	ID      rpc.Int `json:"id"`
	Columns []struct {
		Tasks []task `json:"tasks"`
	} `json:"columns"`
}

// fetchBoard uses getBoard, the only call that gives the tags of many tasks.
func (u *updater) fetchBoard(j job, p *Project) fetch {
	return fetchingFile(j, "getBoard", func(board []lane, mark Mark) error {
		var cards []task
		for _, lane := range board {
			for _, column := range lane.Columns {
				cards = append(cards, column.Tasks...)
			}
		}
		if err := u.keepTags(p, cards, false); err != nil {
			return err
		}
		return u.keepCards(p, board, cards, mark)
	})
}

func (u *updater) keepTags(p *Project, cards []task, onlyOpen bool) error {
	sortTasks(cards)
	p.OnlyOpenTags = onlyOpen
	return u.put(p, Tags, encodeTags(cards))
}

func encodeTags(cards []task) []byte {
	w := cache.NewSegmentWriter(len(cards))
	w.Numbers("id", numbers(cards, func(t *task) rpc.Int { return t.ID }))
	w.Texts("tags", each(cards, func(t *task) string {
		names := xslices.Map(t.Tags, func(tag tag) string { return string(tag.Name) })
		slices.Sort(names)
		return strings.Join(names, TagSeparator)
	}))
	return w.Bytes()
}

// keepCards lets the board stand for the tasks. It leaves out disabled swimlanes, so it can do so
// only when the stamp says that no task was added and every known task is on it.
func (u *updater) keepCards(p *Project, board []lane, cards []task, mark Mark) error {
	before := p.Marks[Tasks]
	known, ok := u.segments.Get(p.Files[Tasks])
	if !ok || before.Read >= mark.Read || u.index.changed(job{key: key{part: Tasks}, Mark: before, stamp: mark.Stamp}, mark.Read) {
		return nil
	}
	onBoard := numbers(cards, func(t *task) rpc.Int { return t.ID })
	lanes, whole := cache.Numbers("swimlane", known), true
	for row, id := range cache.Numbers("id", known) {
		if holds(onBoard, int64(id)) {
			continue
		}
		whole = false
		if slices.ContainsFunc(board, func(l lane) bool { return float64(l.ID) == lanes[row] }) {
			p.Marks.markStale(Tasks) // its swimlane is shown, so the task is gone
		}
	}
	if !whole {
		return nil
	}
	if !p.Closed {
		cards = slices.DeleteFunc(cards, func(t task) bool { return t.Open == 0 })
	}
	p.Marks[Tasks] = mark
	return u.keepTasks(p, cards, p.Closed, before)
}

// leanTasks names the cost of a lean read: getColumns and getAllTasks in place of searchTasks. That is two calls,
// with no counts and no names but the columns'. It can still be much quicker, since on SQLite searchTasks
// scans every comment of the installation once for each task that it returns.
const leanTasks Part = "lean tasks"

// goesLean decides by the times measured so far.
func (index *Index) goesLean(j job) bool {
	return j.mayBeLean && len(index.Projects) >= minLeanProjects && float64(index.leanCost()) < maxLeanShare*float64(index.Costs[Tasks])
}

// leanCost starts from a low guess: only a lean read that is tried can correct it.
func (index *Index) leanCost() time.Duration {
	return cmp.Or(index.Costs[leanTasks], index.cost(poll)*3/2)
}

func (index *Index) jobCost(j job) time.Duration {
	if index.goesLean(j) {
		return index.leanCost()
	}
	return max(index.cost(j.part), j.Took)
}

func (u *updater) fetchLean(j job, p *Project) fetch {
	var columns []Grouping
	f := fetchingFile(j, "getAllTasks", func(tasks []task, _ Mark) error {
		for i := range tasks {
			task := &tasks[i]
			if task.Owner != 0 && u.index.People[int64(task.Owner)].Name == "" {
				// Only searchTasks names an owner who is no longer a member.
				p.HasUnknownOwner, p.Marks[Tasks] = true, j.Mark
				u.index.recordCost(leanTasks, u.index.leanCost()+u.index.cost(Tasks))
				u.runs[j.key] = 0
				return nil
			}
			if at := slices.IndexFunc(columns, func(c Grouping) bool { return c.ID == task.Column }); at >= 0 {
				task.ColumnName, task.ColumnPosition = columns[at].Title, columns[at].Position
			}
		}
		err := u.keepTasks(p, tasks, false, j.Mark)
		p.Lean = true
		return err
	})
	f.calls[0].Params["status_id"] = 1
	f.calls = append(f.calls, rpc.Call{Method: "getColumns", Params: rpc.Params{"project_id": j.project}, Result: &columns})
	f.costs = leanTasks
	u.index.Costs[leanTasks] = u.index.leanCost() // so that one unlucky request does not decide
	return f
}
