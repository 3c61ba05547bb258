package past

import (
	"slices"

	"graft/connectors/history"
	"graft/engine/parallel"
	"graft/engine/table"
	"graft/internal/xslices"
)

// pastTasks answers for tasks at earlier times, as one account may see them. Once built, goroutines share it.
type pastTasks struct {
	*archive
	read   int64 // when the present was
	ids    table.Column
	titles table.Texts
	// present has each task's row in the present table, and pastRows the reverse.
	present, pastRows []int32

	// leftOut marks the tasks that the view must not show. It is nil if there are none.
	leftOut []bool

	projects    *timeline
	projectRows []int32  // by code; NoRow if the account cannot read it
	words       []string // of the projects, by row
	began       []int64  // by row: what came until then belongs to an earlier project with its id
	begun       []int64  // by row: when its first task came

	fields map[string]*keptField
	values map[*timeline]table.Column
	board  *board
	// existence has, by row, when no task can have come or gone unrecorded.
	existence []table.Intervals
}

// keptField is a field that a view reads at earlier times.
type keptField struct {
	*timeline
	// By the row of a project: when it is known of none of its tasks, and when of all.
	unwatched, known []table.Intervals
	settled          []settled // by task; nil unless tasks are read as they stood
}

func (b *builder) newPastTasks() *pastTasks {
	a := b.archive
	p := &pastTasks{archive: a, read: b.read, ids: a.ids("id", b.catalog.IDType(tasksEntity)), projects: a.timeline(projectField),
		fields: map[string]*keptField{}, values: map[*timeline]table.Column{}}
	p.leaveOut(a.timeline(b.without))
	p.projectRows = b.projectRows(p.projects.words.Words)
	count := b.present.Tables[target(b.catalog, projectField)].Len
	p.words, p.existence = make([]string, count), make([]table.Intervals, count)
	p.began, p.begun = xslices.Repeat(-table.Forever, count), xslices.Repeat(table.Forever, count)
	for word, row := range b.readable {
		p.words[row] = word
		p.existence[row] = without(a.watched.reach(word, history.Existence), a.watched.unwatchedIn(word, history.Existence))
		if began, replaced := a.watched.began[word]; replaced {
			p.began[row] = began
		}
	}
	for task := range a.tasks() {
		p.eachVisible(task, func(project int32, times table.Interval) { p.begun[project] = min(p.begun[project], times.From) })
	}
	for _, project := range b.present.Tables[tasksEntity].Columns[projectField].(table.Refs).Rows {
		if p.begun[project] == table.Forever && len(p.existence[project]) == 0 { // it has tasks, and was never recorded
			p.begun[project] = -table.Forever + 1
		}
	}
	p.match(b.present.Tables[tasksEntity].Columns["id"])
	return p
}

// match finds each task among those of the present. Of two with one id, the later has the better claim.
func (p *pastTasks) match(ids table.Column) {
	p.present, p.pastRows = xslices.Repeat(table.NoRow, int(p.tasks())), xslices.Repeat(table.NoRow, ids.Len())
	for task, row := range rowsOf(p.ids, ids) {
		if row == table.NoRow || p.deleted[task] != table.Forever {
			continue
		}
		if rival := p.pastRows[row]; rival == table.NoRow || p.created[rival] < p.created[task] {
			p.pastRows[row] = int32(task)
		}
	}
	for row, task := range p.pastRows {
		if task != table.NoRow {
			p.present[task] = int32(row)
		}
	}
}

// rowsOf finds each of some ids among those of a table, or gives NoRow.
func rowsOf(wanted, ids table.Column) []int32 {
	if numbers, numbered := ids.(table.Numbers); numbered {
		row := -1
		return xslices.Map(wanted.(table.Numbers), func(id float64) int32 {
			found := row+1 < len(numbers) && numbers[row+1] == id // they mostly come in order
			if row++; !found {
				row, found = slices.BinarySearch(numbers, id)
			}
			if !found {
				row--
				return table.NoRow
			}
			return int32(row)
		})
	}
	rows := map[string]int32{}
	for row := range ids.Len() {
		rows[table.IDAt(ids, row).Text()] = int32(row) + 1
	}
	return xslices.Map(table.Sequence(wanted.Len()), func(i int32) int32 { return rows[table.IDAt(wanted, int(i)).Text()] - 1 })
}

func without(times, holes table.Intervals) (rest table.Intervals) {
	for _, interval := range times {
		rest = append(rest, holes.Outside(interval)...)
	}
	return rest
}

// projectAt gives the row of the project that a task was in, or NoRow if the account cannot read it.
func (p *pastTasks) projectAt(task int32, time int64) int32 {
	code := p.projects.code(task, p.projects.next(task, time))
	if code == table.NoCode || p.projectRows[code] == table.NoRow || time <= p.began[p.projectRows[code]] {
		return table.NoRow
	}
	return p.projectRows[code]
}

// eachVisible visits the times that a task spent in each project that the account can read.
func (p *pastTasks) eachVisible(task int32, visit func(project int32, times table.Interval)) {
	p.eachProject(p.projects, task, func(code int32, times table.Interval) {
		if row := p.projectRows[code]; row != table.NoRow && times.To > p.began[row] {
			visit(row, table.Interval{From: max(times.From, p.began[row]+1), To: times.To})
		}
	})
}

// lastSeen is the last time at which a task was where the account can see it.
func (p *pastTasks) lastSeen(task int32) (last int64) {
	if p.projectAt(task, table.Forever) != table.NoRow {
		return table.Forever
	}
	p.eachVisible(task, func(_ int32, times table.Interval) { last = times.To })
	return last
}

// keep makes a field ready to be read at any time. It is nil if history does not keep it.
func (b *builder) keep(name string) *keptField {
	p, t := b.past, b.archive.withHoles(name)
	if t == nil || p.fields[name] != nil {
		return p.fields[name]
	}
	f := &keptField{timeline: t}
	holes := make([][]table.Interval, len(p.words))
	for task := range p.tasks() {
		for _, hole := range t.holesOf(task) {
			if t.field.OnDemand { // it is not read of a closed task, which should not make it unknown of the whole project
				hole.To = min(hole.To, p.closedForGood(b.archive.withHoles(openField), task)-1)
			}
			if p.isLong(hole) {
				p.eachVisible(task, func(project int32, there table.Interval) { holes[project] = append(holes[project], hole.Within(there)) })
			}
		}
	}
	for row, word := range p.words {
		unwatched := p.watched.unwatchedIn(word, name)
		f.unwatched = append(f.unwatched, unwatched)
		f.known = append(f.known, without(p.watched.reach(word, name), table.Union(slices.Concat(holes[row], unwatched)...)))
	}
	p.fields[name] = f
	return f
}

// isLong leaves out of account what lies after the last read.
func (p *pastTasks) isLong(hole table.Interval) bool {
	return min(hole.To, p.read)-hole.From >= precision
}

// isKnown says whether a field of a task in a project is known at a time.
func (f *keptField) isKnown(task, project int32, time int64) bool {
	if project == table.NoRow {
		return false
	}
	at := table.Interval{From: time, To: time}
	return !f.holesOf(task).Overlaps(at) && !f.unwatched[project].Overlaps(at)
}

// isContinuous says whether every change of a task's field between two times is known, and the account may see it.
func (p *pastTasks) isContinuous(f *keptField, task int32, times table.Interval) bool {
	for _, hole := range f.holesOf(task) {
		if within := hole.Within(times); p.isLong(hole) && within.From <= within.To {
			return false
		}
	}
	for step := p.projects.next(task, times.From); step <= p.projects.next(task, times.To); step++ {
		code := p.projects.code(task, step)
		if code == table.NoCode || p.projectRows[code] == table.NoRow || f.unwatched[p.projectRows[code]].Overlaps(times) {
			return false
		}
	}
	return true
}

// restsOn lists the kept fields that a field of the past is worked out from.
func restsOn(name string) []string {
	switch name {
	case closedField:
		return []string{openField}
	case finishedField:
		return []string{columnField, openField}
	case movedField:
		return []string{columnField, swimlaneField}
	case beganField, backField, createdField, projectField:
		return []string{columnField}
	case slippedField:
		return []string{dueField}
	}
	return []string{name}
}

func (b *builder) addPastTasks() {
	b.keep(columnField)
	for _, name := range b.wanted {
		if name.Entity == pastEntity {
			b.past.settle(b.keep(columnField))
			b.prepare(name.Field)
		}
	}
	b.add(pastEntity, table.Sequence(int(b.archive.tasks())), nil, makers{"id": func() table.Column { return b.past.ids }})
	delete(b.tables[pastEntity].Columns, projectField) // it depends on the time
}

// prepare decodes all that it takes to give a field at any time.
func (b *builder) prepare(name string) {
	for _, kept := range restsOn(name) {
		if f := b.keep(kept); f != nil {
			b.values(f.timeline)
		}
	}
	if f := b.past.fields[name]; f != nil && name != projectField {
		b.past.settle(f)
	}
	if slices.Contains(restsOn(name), columnField) {
		b.readBoard()
	}
}

// Of implements table.Past.
func (p *pastTasks) Of(present []int32) []int32 {
	return table.Gather(p.pastRows, present, table.NoRow)
}

// Begun implements table.Past.
func (p *pastTasks) Begun(project int32) int64 { return p.begun[project] }

// Watched implements table.Past.
func (p *pastTasks) Watched(project int32, name string) table.Intervals {
	if name == history.Existence {
		return p.existence[project]
	}
	watched := table.Intervals{table.Always}
	for _, kept := range restsOn(name) {
		if f := p.fields[kept]; f != nil {
			watched = watched.Shared(f.known[project])
		}
	}
	return watched
}

// At implements table.Past. Where a project was not watched, it gives only the tasks that are known to have been there.
func (p *pastTasks) At(time int64) (rows []int32, sure bool) {
	type found struct {
		rows   []int32
		unsure bool
	}
	columns := p.fields[columnField]
	watched := xslices.Map(columns.known, func(times table.Intervals) bool { return times.Overlaps(table.Interval{From: time, To: time}) })
	parts := parallel.Chunks(int(p.tasks()), func(from, to int) (part found) {
		part.rows = make([]int32, 0, to-from)
		for task := int32(from); task < int32(to); task++ {
			if columns.settled[task].holds(time) {
				part.rows = append(part.rows, task)
				continue
			}
			if time < p.created[task] || time >= p.deleted[task] {
				continue
			}
			project := p.projectAt(task, time)
			switch {
			case project == table.NoRow:
			case time > p.deletedSince[task] || p.isMoving(task, time):
				part.unsure = true
			case watched[project] || columns.isKnown(task, project, time):
				part.rows = append(part.rows, task)
			}
		}
		return part
	})
	rows = slices.Concat(xslices.Map(parts, func(part found) []int32 { return part.rows })...)
	return rows, !slices.ContainsFunc(parts, func(part found) bool { return part.unsure })
}

// isMoving says whether a task may already have been in the project where it was found next.
func (p *pastTasks) isMoving(task int32, time int64) bool {
	next := p.projects.next(task, time)
	return next < p.projects.offsets[task+1] && time > p.projects.at[next]-p.projects.windows[next]
}

// Values implements table.Past.
func (p *pastTasks) Values(name string, rows []int32, times table.Times) (table.Column, []table.Lack) {
	switch name {
	case createdField:
		return asTimes(each(p, rows, times, table.NoTime, func(task int32, _ int64) (int64, bool) { return p.created[task], true }))
	case closedField, finishedField, movedField, beganField:
		return asTimes(each(p, rows, times, table.NoTime, p.timeRule(name)))
	case backField, slippedField:
		return asNumbers(each(p, rows, times, nan, p.countRule(name)))
	case projectField:
		projects, lacks := eachSettled(p, p.fields[columnField].settled, settledProject, rows, times, func(task int32, time int64) (int32, bool) {
			project := p.projectAt(task, time)
			known := project != table.NoRow && p.fields[columnField].known[project].Overlaps(table.Interval{From: time, To: time})
			return project, !p.isMoving(task, time) && (known || p.fields[columnField].isKnown(task, project, time))
		})
		return table.Refs{Entity: p.projects.field.Type.Entity, Rows: projects}, lacks
	}
	f := p.fields[name]
	positions, lacks := eachSettled(p, f.settled, settledPosition, rows, times, func(task int32, time int64) (int32, bool) { return p.positionAt(f, task, time) })
	return table.Take(p.values[f.timeline], positions), lacks
}

func (p *pastTasks) positionAt(f *keptField, task int32, time int64) (position int32, known bool) {
	position = f.position(task, f.next(task, time))
	return position, position != table.NoRow && f.isKnown(task, p.projectAt(task, time), time)
}

// each applies a rule to each task that existed at its time.
func each[T any](p *pastTasks, rows []int32, times table.Times, missing T, apply rule[T]) ([]T, []table.Lack) {
	values, lacks := make([]T, len(rows)), make([]table.Lack, len(rows))
	parallel.SplitCostly(len(rows), 8, func(from, to int) {
		for i := from; i < to; i++ {
			values[i], lacks[i] = lookUp(p, rows[i], times[min(i, len(times)-1)], missing, apply)
		}
	})
	return values, lacks
}

func lookUp[T any](p *pastTasks, task int32, time int64, missing T, apply rule[T]) (T, table.Lack) {
	if task == table.NoRow || time < p.created[task] || time >= p.deleted[task] {
		return missing, table.NotThere
	}
	if found, known := apply(task, time); known && time <= p.deletedSince[task] {
		return found, table.NoLack
	}
	return missing, table.NotKnown
}

func asTimes(times []int64, lacks []table.Lack) (table.Column, []table.Lack) {
	return table.Times(times), lacks
}

func asNumbers(numbers []float64, lacks []table.Lack) (table.Column, []table.Lack) {
	return table.Numbers(numbers), lacks
}
