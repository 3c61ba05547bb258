package mirror

import (
	"cmp"
	"slices"
	"strings"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// TagSeparator joins a task's tags in the tags column of the Tags part.
const TagSeparator = "\x00"

// fetchTasks uses searchTasks, which brings the names of owners and columns and the counts of details in the same call.
func (t *turn) fetchTasks(j job, p *Project) fetch {
	closed, filter := t.statusFor(p)
	f := fetchingFile(j, "searchTasks", func(tasks []task, _ Mark) error { return t.keepTasks(p, tasks, closed, j.Mark) })
	f.calls[0].Params["query"] = filter
	return f
}

// statusFor says whether to read a project's closed tasks too, and gives the search for that.
func (t *turn) statusFor(p *Project) (closed bool, filter string) {
	if t.Closed || p.Closed && t.instant().since(t.index.ClosedWanted) < closedLifetime {
		return true, ""
	}
	return false, "status:open"
}

// searchFor gives the way to read a job in parts, if it has one.
func (t *turn) searchFor(j job) *search {
	if j.part != Tasks && j.part != Tags {
		return nil
	}
	p := t.index.Projects[j.project]
	closed, filter := t.statusFor(p)
	s := &search{filter: filter, split: p.Splits[j.part], unfinished: p.Files[unfinishedPart(j.part)]}
	s.keep = func(tasks []task) error { return t.keepTasks(p, tasks, closed, j.Mark) }
	if j.part == Tags {
		s.keep = func(cards []task) error { return t.keepTags(p, cards, !closed) }
	}
	return s
}

func (t *turn) keepTasks(p *Project, tasks []task, closed bool, before Mark) error {
	sortTasks(tasks)
	if before.Read != 0 {
		t.spoilFormerHomes(p, tasks, before.Server)
	}
	if err := t.put(p, Tasks, encodeTasks(tasks)); err != nil {
		return err
	}
	p.Closed, p.TasksStamp, p.Lean = closed, p.Marks[Tasks].Stamp, false
	p.Creators = distinct(each(tasks, func(t *task) int64 { return int64(t.Creator) }))
	for i := range tasks {
		t.index.learnName(tasks[i].Owner, tasks[i].OwnerName, tasks[i].OwnerUsername)
	}
	p.keepSeen(piecesSeen(tasks))
	return nil
}

// keepSeen doubts a list of pieces when the tasks begin to describe them otherwise.
func (p *Project) keepSeen(seen map[Part][]Piece) {
	for part, listed := range p.Listed {
		if !slices.Equal(seen[part], p.Seen[part]) && !agree(seen[part], listed, part == Columns) {
			p.Marks.spoil(part)
		}
	}
	p.Seen = seen
}

func sortTasks(tasks []task) {
	slices.SortFunc(tasks, func(a, b task) int { return cmp.Compare(a.ID, b.ID) })
}

// agree says whether every piece that tasks are in is listed as they describe it.
func agree(seen, listed []Piece, byPosition bool) bool {
	for _, piece := range seen {
		i := slices.IndexFunc(listed, func(l Piece) bool { return l.ID == piece.ID })
		if i < 0 || listed[i].Name != piece.Name || byPosition && listed[i].Position != piece.Position {
			return false
		}
	}
	return true
}

// spoilFormerHomes finds the projects that tasks came from: a move changes only the stamp of the project it leads to.
func (t *turn) spoilFormerHomes(p *Project, tasks []task, lastRead int64) {
	had := t.taskIDs(p)
	var arrived []int64
	for i := range tasks {
		if int64(tasks[i].Created) <= lastRead+settleSeconds && !holds(had, int64(tasks[i].ID)) {
			arrived = append(arrived, int64(tasks[i].ID))
		}
	}
	if len(arrived) == 0 {
		return
	}
	for _, other := range t.index.Projects {
		ids := t.taskIDs(other)
		if other != p && slices.ContainsFunc(arrived, func(id int64) bool { return holds(ids, id) }) {
			other.Marks.spoil(Tasks)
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
func (t *turn) fetchBoard(j job, p *Project) fetch {
	return fetchingFile(j, "getBoard", func(board []lane, mark Mark) error {
		var cards []task
		for _, lane := range board {
			for _, column := range lane.Columns {
				cards = append(cards, column.Tasks...)
			}
		}
		if err := t.keepTags(p, cards, false); err != nil {
			return err
		}
		return t.keepCards(p, board, cards, mark)
	})
}

func (t *turn) keepTags(p *Project, cards []task, onlyOpen bool) error {
	sortTasks(cards)
	p.OnlyOpenTags = onlyOpen
	return t.put(p, Tags, encodeTags(cards))
}

func encodeTags(cards []task) []byte {
	w := cache.NewSegmentWriter(len(cards))
	w.Numbers("id", numbers(cards, func(t *task) rpc.Int { return t.ID }))
	w.Texts("tags", each(cards, func(t *task) string {
		names := make([]string, len(t.Tags))
		for i, tag := range t.Tags {
			names[i] = string(tag.Name)
		}
		slices.Sort(names)
		return strings.Join(names, TagSeparator)
	}))
	return w.Bytes()
}

// keepCards lets the board stand for the tasks. It leaves out disabled swimlanes, so it can do so
// only when the stamp says that no task was added and every known task is on it.
func (t *turn) keepCards(p *Project, board []lane, cards []task, mark Mark) error {
	before := p.Marks[Tasks]
	known, ok := t.segments.Get(p.Files[Tasks])
	if !ok || before.Read >= mark.Read || t.index.changed(job{key: key{part: Tasks}, Mark: before, stamp: mark.Stamp}, mark.Read) {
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
			p.Marks.spoil(Tasks) // its swimlane is shown, so the task is gone
		}
	}
	if !whole {
		return nil
	}
	if !p.Closed {
		cards = slices.DeleteFunc(cards, func(t task) bool { return t.Open == 0 })
	}
	p.Marks[Tasks] = mark
	return t.keepTasks(p, cards, p.Closed, before)
}
