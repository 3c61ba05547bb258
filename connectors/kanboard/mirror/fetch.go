package mirror

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// prepare gives a job its call, and the way to keep the result.
func (u *updater) prepare(j job) fetch {
	if j.part.isFeed() {
		return u.fetchFeed(j)
	}
	p := u.index.Projects[j.project]
	switch j.part {
	case me:
		return fetching(j, "getMe", u.keepUser)
	case zone:
		return u.fetchZone(j)
	case roles:
		return u.fetchRoles(j)
	case groups:
		return u.fetchGroups(j)
	case tagList:
		return u.fetchTagList(j)
	case openTasks:
		return u.fetchOpenProbe(j, p)
	case counts:
		return u.fetchCounts(j, p)
	case owners:
		return u.fetchOwners(j, p)
	case poll:
		return fetching(j, "getMyProjects", func(records []ProjectRecord, _ Mark) { u.keepPoll(records, j.Urgent) })
	case archive:
		return fetching(j, "getMyProjectsList", u.keepArchive)
	case Tasks:
		// An idle view's budget pays for one call a project.
		if u.index.goesLean(j) && (j.Unread() || !u.watching) {
			return u.fetchLean(j, p)
		}
		if j.listed {
			return u.fetchList(j, p)
		}
		if j.byBoard {
			return u.fetchTasksByBoard(j, p)
		}
		return u.fetchTasks(j, p)
	case Activity:
		return u.fetchActivity(j, p)
	case Blockers:
		return u.fetchBlocked(j, p)
	case Tags:
		return u.fetchBoard(j, p)
	case Columns, Swimlanes, Categories:
		return fetching(j, groupingMethods[j.part], func(groupings []Grouping, _ Mark) { p.keepGroupings(j.part, groupings) })
	case Members:
		return fetching(j, "getAssignableUsers", func(people rpc.Map, _ Mark) { p.Members = u.index.learnNames(people) })
	case ProjectFiles:
		return fetching(j, "getAllProjectFiles", func(files []Item, _ Mark) { p.Attachments = u.index.visibleItems(p, ProjectFiles, files) })
	case Names:
		return fetching(j, "getProjectUsers", func(people rpc.Map, _ Mark) { u.index.learnNames(people) })
	case Role:
		f := fetching(j, "getProjectUserRole", func(role rpc.Text, _ Mark) { p.Role = string(role) })
		f.calls[0].Params["user_id"] = u.index.Profile.Me.ID
		return f
	case Record:
		return fetching(j, "getProjectById", func(record ProjectRecord, _ Mark) { record.ID = p.ID; p.ProjectRecord = record })
	case Custom, TaskTags:
		return fetching(j, detailKinds[j.part].method, func(values rpc.Map, mark Mark) {
			u.editDetails(p, j.part)[j.task] = Detail{Mark: mark, Fingerprint: j.fingerprint, Values: values}
		})
	default:
		return fetching(j, detailKinds[j.part].method, func(items []Item, mark Mark) {
			u.editDetails(p, j.part)[j.task] = Detail{Mark: mark, Fingerprint: j.fingerprint, Items: u.index.visibleItems(p, j.part, items)}
		})
	}
}

var groupingMethods = map[Part]string{Columns: "getColumns", Swimlanes: "getAllSwimlanes", Categories: "getAllCategories"}

func fetching[T any](j job, method string, keep func(T, Mark)) fetch {
	return fetchingFile(j, method, func(result T, mark Mark) error {
		keep(result, mark)
		return nil
	})
}

// fetchingFile is fetching for a result that is saved at once, which can fail.
func fetchingFile[T any](j job, method string, keep func(T, Mark) error) fetch {
	var result T
	call := rpc.Call{Method: method, Result: &result}
	if j.task != 0 {
		call.Params = rpc.Params{"task_id": j.task}
	} else if j.project != 0 {
		call.Params = rpc.Params{"project_id": j.project}
	}
	return fetch{job: j, calls: []rpc.Call{call}, costs: j.part, keep: func(mark Mark) error { return keep(result, mark) }}
}

func (p *Project) keepGroupings(part Part, groupings []Grouping) {
	for i := range groupings {
		groupings[i].Name, groupings[i].Title = cmp.Or(groupings[i].Name, groupings[i].Title), ""
	}
	p.Listed[part] = groupings
}

// keepColumns takes in the columns that came with a project's tasks.
func (p *Project) keepColumns(columns []Grouping, mark Mark) {
	p.keepGroupings(Columns, columns)
	p.Marks[Columns] = mark
}

func (index *Index) learnNames(people rpc.Map) (ids []int64) {
	for text, name := range people {
		if id, err := strconv.ParseInt(text, 10, 64); err == nil {
			index.learnName(rpc.Int(id), name, "")
			ids = append(ids, id)
		}
	}
	return distinct(ids)
}

// visibleItems drops the items that the user may not see, and moves people's names from the rest to the index.
func (index *Index) visibleItems(p *Project, part Part, items []Item) []Item {
	items = slices.DeleteFunc(items, func(item Item) bool { return !index.keptFor(p).mayRead(item.Visibility) })
	if part == Links { // Kanboard's order follows the other tasks around their boards
		slices.SortFunc(items, func(a, b Item) int { return cmp.Compare(a.ID, b.ID) })
	}
	for i := range items {
		item := &items[i]
		if part == ExternalLinks {
			item.User, item.Name, item.Username = item.Creator, item.CreatorName, item.CreatorUsername
			item.Creator, item.CreatorName, item.CreatorUsername, item.Other = 0, "", "", 0
		}
		if part != Files && part != ProjectFiles {
			item.UserName, item.Name = item.Name, ""
		}
		index.learnName(item.User, item.UserName, item.Username)
		item.UserName, item.Username = "", ""
		if (User{}).mayRead(item.Visibility) { // otherwise it decides who else may be shown the item
			item.Visibility = nil
		}
	}
	return items
}

// keepPoll takes in the active projects. If a write called for the poll, it may be what moved a stamp.
func (u *updater) keepPoll(records []ProjectRecord, urgent bool) {
	active := map[int64]bool{}
	for _, record := range records {
		active[int64(record.ID)] = true
		record.Active = true
		p := u.index.project(int64(record.ID))
		if urgent && p.Stamp != record.Stamp {
			p.Marks.markChanged(true, Tasks, Tags)
		}
		p.ProjectRecord = record
	}
	for id, p := range u.index.Projects {
		if bool(p.Active) && !active[id] {
			delete(u.index.Projects, id)
			delete(u.index.Marks, archive) // only that list tells archived from gone
		}
	}
}

// keepArchive takes the projects that the poll does not list to be archived.
func (u *updater) keepArchive(names rpc.Map, _ Mark) {
	maps.DeleteFunc(u.index.Projects, func(id int64, p *Project) bool {
		_, listed := names[strconv.FormatInt(id, 10)]
		return !listed && !bool(p.Active)
	})
	u.queue = slices.DeleteFunc(u.queue, u.gone)
	for text, name := range names {
		id, err := strconv.ParseInt(text, 10, 64)
		if err != nil || id == 0 {
			continue
		}
		if u.index.Projects[id] == nil {
			u.index.Marks.markStale(poll) // it may instead be newer than the last poll
		}
		p := u.index.project(id)
		p.ID, p.Name = rpc.Int(id), name
	}
}

const (
	// wantedLifetime is how long closed tasks go on being kept after a view last wanted them.
	wantedLifetime = time.Hour
	// Lean reads are for at least so many projects, and must take at most this share of a full read's time:
	// a later view may need the rest, and then they are wasted.
	minLeanProjects = 40
	maxLeanShare    = 0.8
)

// fetchTasks uses searchTasks, which brings the names of owners and columns and the counts of details in the same call.
func (u *updater) fetchTasks(j job, p *Project) fetch {
	closed, filter := u.statusFor(p)
	f := fetchingFile(j, "searchTasks", func(tasks []task, _ Mark) error { return u.keepTasks(p, tasks, closed, j.Mark) })
	f.calls[0].Params["query"] = filter
	return f
}

// statusFor says whether to read a project's closed tasks too, and gives the search for that.
func (u *updater) statusFor(p *Project) (closed bool, filter string) {
	if u.Closed || p.Closed && u.instant().since(u.index.ClosedWanted) < wantedLifetime {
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
	return u.keepListed(p, tasks, closed, false, before)
}

// keepListed is keepTasks for tasks that may have come from a lean read.
func (u *updater) keepListed(p *Project, tasks []task, closed, lean bool, before Mark) error {
	sortTasks(tasks)
	if before.Read != 0 {
		u.markFormerProjectsStale(p, tasks, before.Server)
	}
	if u.index.Shared {
		u.doubtIfAllNew(p, tasks)
	}
	if err := u.put(p, Tasks, encodeTasks(tasks)); err != nil {
		return err
	}
	p.Closed, p.TasksStamp, p.Lean = closed, p.Marks[Tasks].Stamp, lean
	p.Creators = distinct(each(tasks, func(t *task) int64 { return int64(t.Creator) }))
	for i := range tasks {
		u.index.learnName(tasks[i].Owner, tasks[i].OwnerName, tasks[i].OwnerUsername)
	}
	p.keepSeen(groupingsSeen(tasks))
	u.index.noteTasks(p, tasks)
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
	if index.ByReader {
		return index.costWithReader(j)
	}
	if index.goesLean(j) {
		return index.leanCost()
	}
	return max(index.cost(j.part), j.Took)
}

func (u *updater) fetchLean(j job, p *Project) fetch {
	var columns []Grouping
	f := fetchingFile(j, "getAllTasks", func(tasks []task, mark Mark) error {
		p.keepColumns(columns, mark)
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
				task.ColumnName, task.ColumnPosition = columns[at].Name, columns[at].Position
			}
		}
		return u.keepListed(p, tasks, false, true, j.Mark)
	})
	f.calls[0].Params["status_id"] = 1
	f.calls = append(f.calls, rpc.Call{Method: "getColumns", Params: rpc.Params{"project_id": j.project}, Result: &columns})
	f.costs = leanTasks
	u.index.Costs[leanTasks] = u.index.leanCost() // so that one unlucky request does not decide
	return f
}
