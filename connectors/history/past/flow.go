package past

import (
	"maps"
	"math"
	"slices"

	"graft/engine/parallel"
	"graft/engine/table"
)

var nan = math.NaN()

// board is what the rules of flow need of the columns, by row.
type board struct {
	rows      []int32 // of the values of the tasks' column, by position
	projects  []int32
	positions table.Numbers
	done      table.Bools
	first     []bool // it is, or was, the backlog
}

func (b *builder) readBoard() *board {
	if b.past.board != nil {
		return b.past.board
	}
	rows := b.values(b.archive.timeline(columnField)).(table.Refs)
	d := b.directory(rows.Entity)
	columns := d.table(b.isDone)
	made := &board{rows: rows.Rows, projects: d.projects, positions: columns.Columns[positionField].(table.Numbers), done: columns.Columns[doneField].(table.Bools)}
	lowest := map[int32]float64{}
	for row, project := range d.projects[:d.present.Len] {
		if least, found := lowest[project]; !found || made.positions[row] < least {
			lowest[project] = made.positions[row]
		}
	}
	for row, project := range d.projects {
		made.first = append(made.first, made.positions[row] <= lowest[project])
	}
	b.past.board = made
	return made
}

func (b *board) isDone(position int32) bool {
	return b.rows[position] != table.NoRow && b.done[b.rows[position]] == table.True
}

// backwards says whether a change of column, given by the position of the value before it, led to an earlier one on the same board.
func (b *board) backwards(before int32) table.Truth {
	from, to := b.rows[before], b.rows[before+1]
	switch {
	case from == table.NoRow || to == table.NoRow || math.IsNaN(b.positions[from]+b.positions[to]):
		return table.Unknown
	case b.projects[from] != b.projects[to]:
		return table.False
	case b.positions[from] == b.positions[to]: // one took the place of the other
		return table.Unknown
	}
	return table.TruthOf(b.positions[to] < b.positions[from])
}

// slipped says whether a change of a due date put it later. Setting or removing one does not.
func slipped(due *timeline, before int32) table.Truth {
	if due.isUnknown(before) && !math.IsNaN(due.numbers[before+1]) || due.isUnknown(before+1) {
		return table.Unknown
	}
	return table.TruthOf(due.numbers[before+1] > due.numbers[before])
}

// A rule gives a field of a task at a time, and says whether history can tell.
type rule[T any] func(task int32, time int64) (T, bool)

func (p *pastTasks) timeRule(name string) rule[int64] {
	columns, lanes, open := p.fields[columnField], p.fields[swimlaneField], p.fields[openField]
	// since is when a field took the value that it has at a time.
	since := func(f *keptField, task int32, time int64) (int64, bool) {
		start := p.start(f.timeline, task, f.next(task, time))
		return start, start <= time && p.isContinuous(f, task, table.Interval{From: start, To: time})
	}
	switch name {
	case beganField:
		return func(task int32, time int64) (int64, bool) { return p.leftBacklog(columns, task, time) }
	case movedField:
		return func(task int32, time int64) (int64, bool) {
			entered, known := since(columns, task, time)
			if lanes == nil {
				return entered, known
			}
			changed, alsoKnown := since(lanes, task, time)
			return max(entered, changed), known && alsoKnown
		}
	case closedField:
		return func(task int32, time int64) (int64, bool) {
			if position, known := p.positionAt(open, task, time); !known || open.numbers[position] != 0 {
				return table.NoTime, known
			}
			return since(open, task, time)
		}
	}
	return func(task int32, time int64) (int64, bool) {
		_, placed := p.positionAt(columns, task, time)
		_, stated := p.positionAt(open, task, time)
		return p.doneSince(columns.timeline, open.timeline, task, time, p.board.isDone), placed && stated
	}
}

// leftBacklog is when a task was first in a column other than the first, if that was by a time.
func (p *pastTasks) leftBacklog(columns *keptField, task int32, time int64) (int64, bool) {
	life := table.Interval{From: p.created[task], To: time}
	for step := columns.offsets[task]; step <= columns.next(task, time); step++ {
		position := columns.position(task, step)
		if position == table.NoRow || p.board.rows[position] == table.NoRow || math.IsNaN(p.board.positions[p.board.rows[position]]) {
			return table.NoTime, false
		}
		if !p.board.first[p.board.rows[position]] {
			life.To = life.From
			if step > columns.offsets[task] {
				life.To = columns.at[step-1]
			}
			return life.To, p.isContinuous(columns, task, life)
		}
	}
	return table.NoTime, p.isContinuous(columns, task, life)
}

func (p *pastTasks) countRule(name string) rule[float64] {
	f := p.fields[restsOn(name)[0]]
	counts := func(before int32) table.Truth { return slipped(f.timeline, before) }
	if name == backField {
		counts = p.board.backwards
	}
	return func(task int32, time int64) (count float64, known bool) {
		if f == nil {
			return nan, false
		}
		for change := f.offsets[task]; change < f.next(task, time); change++ {
			truth := counts(f.before(task, change))
			if truth == table.Unknown {
				return nan, false
			}
			count += float64(truth)
		}
		return count, p.isContinuous(f, task, table.Interval{From: p.created[task], To: time})
	}
}

// addFlow gives the tasks of the present the fields that are worked out from their whole past.
func (b *builder) addFlow() {
	present := b.tables[tasksEntity]
	tasks := &table.Table{Len: present.Len, Columns: maps.Clone(present.Columns), Unknown: map[string][]bool{}}
	for _, name := range []string{beganField, backField, slippedField} {
		if !slices.ContainsFunc(b.wanted, func(wanted table.FieldName) bool { return wanted.Field == name && isTasks(b.catalog, wanted.Entity) }) {
			continue
		}
		b.prepare(name)
		if name == beganField {
			times, unknown := untilNow(b.past, table.NoTime, b.past.timeRule(name))
			tasks.Columns[name], tasks.Unknown[name] = table.Times(times), unknown
		} else {
			counts, unknown := untilNow(b.past, nan, b.past.countRule(name))
			tasks.Columns[name], tasks.Unknown[name] = table.Numbers(counts), unknown
		}
		b.tables[tasksEntity] = tasks
	}
}

// untilNow applies a rule to each task of the present, as far as it has been read. It marks the rows of which history cannot tell, if any.
func untilNow[T any](p *pastTasks, missing T, apply rule[T]) (values []T, unknown []bool) {
	values, unknown = make([]T, len(p.pastRows)), make([]bool, len(p.pastRows))
	parallel.SplitCostly(len(values), 16, func(from, to int) {
		for row := from; row < to; row++ {
			known := false
			if task := p.pastRows[row]; task != table.NoRow {
				values[row], known = apply(task, table.Forever-1)
			}
			if !known {
				values[row], unknown[row] = missing, true
			}
		}
	})
	if !slices.Contains(unknown, true) {
		return values, nil
	}
	return values, unknown
}
