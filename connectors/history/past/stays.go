package past

import (
	"graft/engine/table"
	"graft/internal/xslices"
)

// staysPerTask keeps the ids of different tasks' stays apart.
const staysPerTask = 1 << 16

// stayRows is the stays of all tasks, or their parts, in order of task and time.
type stayRows struct {
	tasks, steps, projects []int32
	// A row lasts from one time until the second before another.
	from, until []int64
}

func (s *stayRows) add(task, step, project int32, from, until int64) {
	s.tasks, s.steps, s.projects = append(s.tasks, task), append(s.steps, step), append(s.projects, project)
	s.from, s.until = append(s.from, from), append(s.until, until)
}

// stayRows has a row for each known step of each task's column, cut wherever one of some other fields changed.
func (b *builder) stayRows(columns *timeline, cuts []*timeline) *stayRows {
	p, room := b.past, len(columns.at)+int(b.archive.tasks())
	for _, cut := range cuts {
		room += len(cut.at)
	}
	s := &stayRows{make([]int32, 0, room), make([]int32, 0, room), make([]int32, 0, room), make([]int64, 0, room), make([]int64, 0, room)}
	for task := range p.tasks() {
		for step := columns.offsets[task]; step <= columns.offsets[task+1]; step++ {
			from, left := p.start(columns, task, step), p.left(columns, task, step)
			if from > left || from >= table.Forever || columns.position(task, step) == table.NoRow {
				continue
			}
			project := p.projectAt(task, from)
			for project != table.NoRow {
				until := left
				for _, cut := range cuts {
					until = min(until, p.end(cut, task, cut.next(task, from)))
				}
				s.add(task, step, project, from, until)
				if from = until; until == left {
					break
				}
			}
		}
	}
	return s
}

// left is when a stay ended. A task that went to a project out of sight has no move to a column there.
func (p *pastTasks) left(columns *timeline, task, step int32) int64 {
	return min(p.end(columns, task, step), p.end(p.projects, task, p.projects.next(task, p.start(columns, task, step))))
}

// laneField is the kept field that a stay's swimlane comes from.
func (b *builder) laneField() string {
	stays, _ := b.catalog.Entity(Stays)
	if lane, ok := stays.Field(swimlaneField); ok && lane.Expr != "" {
		return lane.Expr
	}
	return swimlaneField
}

func (b *builder) addStays(entity string) {
	p, columns := b.past, b.keep(columnField)
	var cuts []*timeline
	lane := b.laneField()
	for _, name := range []string{lane, openField} {
		if entity == stayParts && b.reads(entity, name) {
			cuts = append(cuts, b.archive.timeline(name))
		}
	}
	s := b.stayRows(columns.timeline, cuts)
	entered := func(row int) int64 { return p.start(columns.timeline, s.tasks[row], s.steps[row]) }
	left := func(row int) int64 { return p.left(columns.timeline, s.tasks[row], s.steps[row]) }
	// last gives a field as it was at the end of each row.
	last := func(name string) func() table.Column {
		return func() table.Column {
			t := b.archive.timeline(name)
			return table.Take(b.values(t), byRow(s, func(row int) int32 {
				return t.position(s.tasks[row], t.next(s.tasks[row], max(s.until[row]-1, s.from[row])))
			}))
		}
	}
	times := func(time func(row int) int64) func() table.Column {
		return func() table.Column { return table.Times(byRow(s, func(row int) int64 { return orMissing(time(row)) })) }
	}
	b.add(entity, s.tasks, s.projects, makers{
		"id": func() table.Column {
			keys := b.archive.times("key")
			return table.Numbers(byRow(s, func(row int) float64 {
				return float64(keys[s.tasks[row]]*staysPerTask + int64(s.steps[row]-columns.offsets[s.tasks[row]]))
			}))
		},
		columnField: func() table.Column {
			return table.Take(b.values(columns.timeline), byRow(s, func(row int) int32 { return columns.position(s.tasks[row], s.steps[row]) }))
		},
		lane: last(lane), openField: last(openField),
		"entered": times(entered), "left": times(left),
		partStartField: func() table.Column { return table.Times(s.from) },
		partEndField:   func() table.Column { return table.Times(xslices.Map(s.until, orMissing)) },
		untilField: func() table.Column {
			open := b.archive.withHoles(openField)
			return times(func(row int) int64 { return p.countedUntil(open, s.tasks[row], entered(row), left(row)) })()
		},
		seenField: func() table.Column {
			return table.Bools(byRow(s, func(row int) table.Truth { return table.TruthOf(p.sawEntering(columns, s.tasks[row], s.steps[row])) }))
		},
		"exact": func() table.Column {
			return table.Bools(byRow(s, func(row int) table.Truth { return table.TruthOf(p.isExact(columns, s.tasks[row], s.steps[row])) }))
		},
	})
}

func byRow[T any](s *stayRows, value func(row int) T) []T {
	values := make([]T, len(s.tasks))
	for row := range values {
		values[row] = value(row)
	}
	return values
}

func orMissing(time int64) int64 {
	if time >= table.Forever {
		return table.NoTime
	}
	return time
}

// countedUntil is when a stay's hours end: when it does, or when the task was closed for good.
func (p *pastTasks) countedUntil(open *timeline, task int32, entered, left int64) int64 {
	if left < p.deleted[task] {
		return left
	}
	return min(max(p.closedForGood(open, task), entered), left)
}

// closedForGood is when a task was last closed, or Forever if it is open.
func (p *pastTasks) closedForGood(open *timeline, task int32) int64 {
	last := open.offsets[task+1]
	if position := open.position(task, last); position == table.NoRow || open.numbers[position] != 0 {
		return table.Forever
	}
	return p.start(open, task, last)
}

// sawEntering says whether a stay's start is a move or the task's creation, and not only the start of what is known.
func (p *pastTasks) sawEntering(columns *keptField, task, step int32) bool {
	start := p.start(columns.timeline, task, step)
	watched := p.existence[p.projectAt(task, start)]
	// What is known of a time before the first read comes from the app's own note of the move.
	return step > columns.offsets[task] || start-p.created[task] <= precision || len(watched) > 0 && start < watched[0].From
}

func (p *pastTasks) isExact(columns *keptField, task, step int32) bool {
	stay := table.Interval{From: p.start(columns.timeline, task, step), To: p.left(columns.timeline, task, step) - 1}
	entered := step == columns.offsets[task] && stay.From == p.created[task] || step > columns.offsets[task] && columns.windows[step-1] == 0
	left := step == columns.offsets[task+1] && p.deletedSince[task] == p.deleted[task] || step < columns.offsets[task+1] && columns.windows[step] == 0
	stay.To = max(stay.To, stay.From)
	left = left && p.left(columns.timeline, task, step) == p.end(columns.timeline, task, step)
	return entered && left && p.isContinuous(columns, task, stay)
}
