package past

import (
	"graft/engine/parallel"
	"graft/engine/table"
)

// settled is the last stretch in which a field of a task is known, in sight, and no longer changes.
// At any time most tasks are long done with, so this spares nearly all searches of their changes.
type settled struct {
	times table.Interval
	facts [2]int32
}

// The facts of a stretch.
const (
	settledPosition = iota // of the value
	settledProject
)

func (s *settled) holds(time int64) bool { return s.times.From <= time && time <= s.times.To }

// settle finds the stretch of each task.
func (p *pastTasks) settle(f *keptField) {
	if f.settled != nil {
		return
	}
	f.settled = make([]settled, p.tasks())
	parallel.SplitCostly(len(f.settled), 8, func(from, to int) {
		for task := int32(from); task < int32(to); task++ {
			position, project := f.position(task, f.offsets[task+1]), p.projectAt(task, table.Forever)
			f.settled[task] = settled{table.Interval{From: 1}, [2]int32{settledPosition: position, settledProject: project}}
			if position != table.NoRow && project != table.NoRow {
				f.settled[task].times = p.lastKnown(f, task, project)
			}
		}
	})
}

func (p *pastTasks) lastKnown(f *keptField, task, project int32) table.Interval {
	times := table.Interval{From: max(p.created[task], p.began[project]+1), To: min(p.deletedSince[task], p.deleted[task]-1)}
	for _, t := range []*timeline{f.timeline, p.projects} {
		if changes := t.at[t.offsets[task]:t.offsets[task+1]]; len(changes) > 0 {
			times.From = max(times.From, changes[len(changes)-1])
		}
	}
	return lastOutside(f.unwatched[project], lastOutside(f.holesOf(task), times))
}

// lastOutside is the last part of some times that no hole touches. It ends before it starts if there is none.
func lastOutside(holes table.Intervals, times table.Interval) table.Interval {
	for i := len(holes) - 1; i >= 0; i-- {
		if holes[i].To < times.To {
			times.From = max(times.From, holes[i].To+1)
			break
		}
		times.To = min(times.To, holes[i].From-1)
	}
	return times
}

// eachSettled is each for a rule that gives one of the facts of a task's stretch.
func eachSettled(p *pastTasks, stretches []settled, fact int, rows []int32, times table.Times, apply rule[int32]) ([]int32, []table.Lack) {
	values, lacks := make([]int32, len(rows)), make([]table.Lack, len(rows))
	parallel.SplitCostly(len(rows), 2, func(from, to int) {
		for i := from; i < to; i++ {
			task, time := rows[i], times[min(i, len(times)-1)]
			if uint(task) < uint(len(stretches)) && stretches[task].holds(time) {
				values[i] = stretches[task].facts[fact]
			} else {
				values[i], lacks[i] = lookUp(p, task, time, table.NoRow, apply)
			}
		}
	})
	return values, lacks
}
