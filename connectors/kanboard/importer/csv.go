package importer

import (
	"io"
	"maps"
	"slices"
	"time"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/xslices"
)

// Transitions is a project's export of its tasks' moves, as far as it can be read without Kanboard.
type Transitions struct{ rows []row }

// ReadTransitions refuses a file that is not such an export.
func ReadTransitions(content io.Reader) (*Transitions, error) {
	rows, err := readRows(content)
	return &Transitions{rows}, err
}

// Moves finds the file's project among the live ones, and gives its moves, oldest first for each task.
func (t *Transitions) Moves(live Live, options connectors.ImportOptions, report *connectors.ImportReport) (project int64, _ []Move, _ error) {
	rows := xslices.Filter(t.rows, func(r row) bool { return live.Tasks[r.task].Project != 0 })
	project = projectOf(t.rows, live)
	if project == 0 {
		return 0, nil, foreign()
	}
	columns := namesOf(live.Projects[project].Columns)
	if err := checkColumns(rows, columns, live.Projects[project].Name); err != nil {
		return 0, nil, err
	}
	chosen, err := chooseReading(rows, live, options)
	if err != nil {
		return 0, nil, err
	}

	connectors.Tally(&report.LeftOut, blueprint.Say("Of tasks that have since been deleted, or that you cannot read"), len(t.rows)-len(rows))
	c := &converter{live: live, project: project, columns: columns, people: namesOf(live.People), report: report}
	byTask := map[int64][]timedRow{}
	for _, i := range chronological(rows, chosen.times) {
		if timed, usable := c.resolve(rows[i], chosen.times[i]); usable {
			byTask[timed.task] = append(byTask[timed.task], timed)
		}
	}
	for _, task := range slices.Sorted(maps.Keys(byTask)) {
		c.addMoves(byTask[task])
	}
	if c.reversed > c.confirmed {
		return 0, nil, notTransitions()
	}
	report.Notes = append(report.Notes, chosen.describe(rows))
	return project, c.moves, nil
}

// projectOf gives the project that most of the file's tasks are in, with the same titles. It is 0 if there is none.
// The file does not name its project, and a few of its tasks may have moved to another.
func projectOf(rows []row, live Live) int64 {
	titles := map[int64]string{}
	for _, r := range rows {
		titles[r.task] = r.title
	}
	votes := map[int64]int{}
	for id, title := range titles {
		if task, found := live.Tasks[id]; found && (title == "" || sameName(title, task.Title)) {
			votes[task.Project]++
		}
	}
	for project, count := range votes {
		if 2*count > len(titles) {
			return project
		}
	}
	return 0
}

// checkColumns refuses a file in which most rows name a column that the project lacks.
func checkColumns(rows []row, columns names, project string) error {
	lacking := xslices.Filter(rows, func(r row) bool { return columns.find(r.from) == 0 || columns.find(r.to) == 0 })
	if 2*len(lacking) <= len(rows) {
		return nil
	}
	name := lacking[0].from
	if columns.find(name) != 0 {
		name = lacking[0].to
	}
	return blueprint.Say("{project} has no column “{name}”, so nothing was imported. Export the file again. If a spreadsheet must save it, choose CSV in UTF-8.",
		"project", project, "name", excerpt(name)).Err()
}

// describe shows by an example how the dates were read.
func (r *reading) describe(rows []row) blueprint.Message {
	at := max(slices.IndexFunc(r.times, func(start int64) bool { return start != 0 }), 0)
	read := time.Unix(r.times[at], 0).In(r.zone).Format("2006-01-02 15:04 UTC-07:00")
	return blueprint.Say("The file's times are to the minute. Graft read “{value}” as {time}.", "value", excerpt(rows[at].written.text), "time", read)
}

// converter turns rows into moves.
type converter struct {
	live            Live
	project         int64
	columns, people names
	report          *connectors.ImportReport

	moves []Move
	// confirmed counts the last moves that lead to where their task is, and reversed those that lead away from there.
	confirmed, reversed int
}

// timedRow is a row with the start of its minute, and the ids of its columns.
type timedRow struct {
	row
	start, source, destination int64
}

func (c *converter) resolve(r row, start int64) (_ timedRow, usable bool) {
	timed, task := timedRow{r, start, c.columns.find(r.from), c.columns.find(r.to)}, c.live.Tasks[r.task]
	var reason blueprint.Message
	switch {
	case start == 0:
		reason = blueprint.Say("Moves in the hour that is repeated when the clocks go back")
	case start+60 <= task.Created: // it is of a deleted task that had the id
		reason = blueprint.Say("Moves whose dates do not fit their task")
	case timed.source == 0 || timed.destination == 0 || timed.source == timed.destination:
		reason = blueprint.Say("Moves through a column that has since been renamed or deleted")
	default:
		return timed, true
	}
	connectors.Tally(&c.report.LeftOut, reason, 1)
	return timed, false
}

// addMoves takes one task's rows, oldest first.
func (c *converter) addMoves(rows []timedRow) {
	task := c.live.Tasks[rows[0].task]
	rows = chained(rows)
	last := Move{At: task.Created, Latest: task.Created}
	for i, r := range rows {
		move := Move{
			Project: c.project, Task: r.task, Created: task.Created, From: r.source, To: r.destination, By: c.people.find(r.user),
			At: max(r.start, last.At), Latest: r.start + 59,
		}
		if r.follows(r.start, last.At, last.Latest) {
			move.MovedBefore = last.At
		} else if r.spent >= 0 {
			move.MovedBefore = min(r.start+60-r.spent+spentError, move.At)
		}
		if i == len(rows)-1 && inMinute(r.start, task.Moved) {
			c.weigh(move, task)
			move.At, move.Latest = task.Moved, task.Moved
		}
		if move.By == 0 {
			connectors.Tally(&c.report.LeftOut, blueprint.Say("Authors of moves whose name fits nobody, or several people"), 1)
		}
		c.moves, last = append(c.moves, move), move
	}
}

func (c *converter) weigh(last Move, task Task) {
	switch task.Column {
	case last.To:
		c.confirmed++
	case last.From:
		c.reversed++
	}
}

// chained orders the rows of each minute so that each starts where the one before ended, in case a spreadsheet has sorted them.
// It drops a row that only repeats the one before, as when two exports overlap.
func chained(rows []timedRow) []timedRow {
	for i := range rows {
		end := i
		for end < len(rows) && rows[end].start == rows[i].start {
			end++
		}
		minute := rows[i:end]
		next := slices.IndexFunc(minute, func(r timedRow) bool { return i > 0 && r.source == rows[i-1].destination })
		if next < 0 {
			next = slices.IndexFunc(minute, func(r timedRow) bool {
				return !slices.ContainsFunc(minute, func(other timedRow) bool { return other.destination == r.source })
			})
		}
		if next > 0 {
			first := minute[next]
			copy(minute[1:], minute[:next])
			minute[0] = first
		}
	}
	return slices.CompactFunc(rows, func(a, b timedRow) bool {
		return a.start == b.start && a.source == b.source && a.destination == b.destination && a.spent == b.spent
	})
}
