package mirror

import (
	"slices"
	"strings"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// getBoard is the only call that gives the tags of many tasks, and it brings the columns and the tasks with them.
// It leaves out disabled swimlanes, so it stands for the tasks only where it can be shown to hold them all.

// TagSeparator joins a task's tags in the tags column of the Tags part.
const TagSeparator = "\x00"

// board names a getBoard that is sent for the tasks and the columns alone. If it fails, each is read by its own call.
const board Part = "board"

// bulkyClosed is how many closed tasks make a board slower to read than the open tasks and the columns are in two calls.
const bulkyClosed = 1000

// BoardShape is what the last board of a project was like.
type BoardShape struct {
	Partial bool    `json:",omitempty"` // it lacked some of the tasks
	Bulky   bool    `json:",omitempty"`
	Lanes   []int64 `json:",omitempty"`
}

type lane struct {
	ID      rpc.Int `json:"id"`
	Columns []cell  `json:"columns"`
}

// cell is one column of one swimlane.
type cell struct {
	Grouping
	Tasks []task `json:"tasks"`
	// Open counts the column's open tasks in all swimlanes, disabled ones too. Old releases do not say.
	Open *rpc.Int `json:"nb_open_tasks"`
}

// shareBoards leaves out the jobs that a board can do along with another of them. One that it fails to do stays due.
func (index *Index) shareBoards(jobs []job) (fewer []job) {
	listed := map[key]job{}
	for _, j := range jobs {
		if j.part == Tasks || j.part == Tags || j.part == Columns {
			listed[j.key] = j
		}
	}
	for _, j := range jobs {
		if j.part != Tasks && j.part != Columns {
			fewer = append(fewer, j)
			continue
		}
		p := index.Projects[j.project]
		tasks, withTasks := listed[key{part: Tasks, project: j.project}]
		tags, withTags := listed[key{part: Tags, project: j.project}]
		columns, withColumns := listed[key{part: Columns, project: j.project}]
		byTags := withTags && tags.Fault == "" && !tags.large
		byTasks := withTasks && withColumns && !withTags && tasks.onBoard && !p.Board.Bulky && p.Marks[board].Fault == ""
		switch {
		case j.part == Columns && (byTags || byTasks), j.part == Tasks && byTags && j.onBoard:
			continue
		case j.part == Tasks && byTasks:
			j.byBoard, j.Tried = true, min(j.Tried, columns.Tried)
		}
		fewer = append(fewer, j)
	}
	return fewer
}

// mayBeOnBoard says whether a board is likely to stand for a job's tasks. Nothing counts
// a project's closed tasks, so a search must have listed them once.
func (p *Project) mayBeOnBoard(j job, w Wants) bool {
	return !p.Board.Partial && !j.large && j.Fault == "" && (!j.Unread() || !w.Closed && !p.Closed)
}

func (u *updater) fetchBoard(j job, p *Project) fetch {
	return fetchingFile(j, "getBoard", func(lanes []lane, mark Mark) error {
		var cards []task
		for _, lane := range lanes {
			for _, cell := range lane.Columns {
				cards = append(cards, cell.Tasks...)
			}
		}
		p.Marks[Tags] = mark
		if err := u.keepTags(p, cards, false); err != nil {
			delete(p.Marks, Tags)
			return err
		}
		if len(lanes) > 0 {
			p.keepColumns(each(lanes[0].Columns, func(c *cell) Grouping { return c.Grouping }), mark)
		}
		return u.keepCards(p, lanes, cards, mark)
	})
}

// fetchTasksByBoard is fetchBoard for a job of the tasks.
func (u *updater) fetchTasksByBoard(j job, p *Project) fetch {
	f := u.fetchBoard(job{key: key{part: board, project: j.project}, Mark: p.Marks[Tasks], stamp: j.stamp}, p)
	f.costs = Tasks
	return f
}

func (u *updater) keepTags(p *Project, cards []task, onlyOpen bool) error {
	sortTasks(cards)
	p.OnlyOpenTags = onlyOpen
	return u.put(p, Tags, encodeTags(cards))
}

func encodeTags(cards []task) []byte {
	w := cache.NewSegmentWriter(len(cards))
	w.Numbers("id", numbers(cards, func(t *task) rpc.Int { return t.ID }))
	w.Numbers("created", numbers(cards, func(t *task) rpc.Int { return t.Created }))
	w.Numbers("modified", numbers(cards, func(t *task) rpc.Int { return t.Modified }))
	w.Texts("tags", each(cards, func(t *task) string {
		names := xslices.Map(t.Tags, func(tag tag) string { return string(tag.Name) })
		slices.Sort(names)
		return strings.Join(names, TagSeparator)
	}))
	return w.Bytes()
}

// keepCards takes a board's cards for the project's tasks, if none is missing.
func (u *updater) keepCards(p *Project, lanes []lane, cards []task, mark Mark) error {
	before, lanesBefore := p.Marks[Tasks], p.Board.Lanes
	open := xslices.Filter(cards, func(t task) bool { return t.Open != 0 })
	hidden, vanished := u.missingFrom(p, lanes, cards)
	p.Board = BoardShape{
		Partial: hidden || !p.countsAllOpen(lanes, len(open)),
		Bulky:   len(cards)-len(open) > bulkyClosed,
		Lanes:   each(lanes, func(l *lane) int64 { return int64(l.ID) }),
	}
	closed, _ := u.statusFor(p)
	_, listed := u.segments.Get(p.Files[Tasks])
	// A swimlane that has just been disabled may have taken along closed tasks that were never seen.
	if closed && slices.ContainsFunc(lanesBefore, func(id int64) bool { return !slices.Contains(p.Board.Lanes, id) }) {
		p.Board.Partial = true
	}
	if p.Board.Partial || before.Read > mark.Read || closed && (!listed || !p.Closed) {
		if vanished {
			p.Marks.markStale(Tasks)
		}
		return nil
	}
	if !closed {
		cards = open
	}
	// A deletion moves no stamp. Otherwise the task may have gone into another project's column, where only a search finds it.
	if vanished && mark.Stamp != before.Stamp {
		mark.Stale, mark.Ended = true, 0
	}
	p.Marks[Tasks] = mark
	err := u.keepTasks(p, cards, closed, before)
	if err != nil {
		delete(p.Marks, Tasks)
	}
	return err
}

// countsAllOpen says whether the columns' own counts agree with the open cards. With limits
// for each swimlane, some releases count each swimlane apart, which proves nothing.
func (p *Project) countsAllOpen(lanes []lane, open int) bool {
	if len(lanes) == 0 || p.LaneLimits {
		return false
	}
	for _, column := range lanes[0].Columns {
		if column.Open == nil {
			return false
		}
		open -= int(*column.Open)
	}
	return open == 0
}

// missingFrom looks for kept tasks that a board lacks: hidden in a place that it does not show, or vanished from one that it does.
func (u *updater) missingFrom(p *Project, lanes []lane, cards []task) (hidden, vanished bool) {
	known, ok := u.segments.Get(p.Files[Tasks])
	if !ok {
		return false, false
	}
	shown := map[[2]float64]bool{}
	for _, lane := range lanes {
		for _, column := range lane.Columns {
			shown[[2]float64{float64(lane.ID), float64(column.ID)}] = true
		}
	}
	onBoard := numbers(cards, func(t *task) rpc.Int { return t.ID })
	inLane, inColumn := cache.Numbers("swimlane", known), cache.Numbers("column", known)
	for row, id := range cache.Numbers("id", known) {
		if !holds(onBoard, int64(id)) {
			placeShown := shown[[2]float64{inLane[row], inColumn[row]}]
			hidden, vanished = hidden || !placeShown, vanished || placeShown
		}
	}
	return hidden, vanished
}
