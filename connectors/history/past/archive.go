package past

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/engine/table"
	"graft/internal/xslices"
)

// archive is the past of all tasks, whoever may see them. A task is a row, in order of key.
// Parts are decoded when they are first asked for, by one goroutine at a time, and never change afterwards.
type archive struct {
	segments []*cache.Segment
	kept     []blueprint.Field
	watched  *watched

	created []int64
	// A task was deleted after deletedSince, and by deleted. Both are Forever if it was not.
	deletedSince, deleted []int64

	timelines map[string]*timeline
	spans     *ownSpans
	crossings map[string]bool
}

func newArchive(segments []*cache.Segment, kept []blueprint.Field, w *watched) *archive {
	a := &archive{segments: segments, kept: kept, watched: w, timelines: map[string]*timeline{}}
	a.created, a.deletedSince, a.deleted = a.times("created"), a.times("deleted since"), a.times("deleted")
	for task, deleted := range a.deleted {
		if deleted == 0 {
			a.deletedSince[task], a.deleted[task] = table.Forever, table.Forever
		}
	}
	return a
}

func (a *archive) tasks() int32 { return int32(len(a.created)) }

func (a *archive) numbers(name string) table.Numbers { return cache.Numbers(name, a.segments...) }

func (a *archive) words(name string) table.Texts { return cache.Texts(name, a.segments...) }

func (a *archive) times(name string) []int64 { return cache.Integers(name, a.segments...) }

// offsets turns a count for each task into where each one's items begin, and where the last end.
func (a *archive) offsets(name string) []int32 {
	offsets := make([]int32, 1, a.tasks()+1)
	for i, count := range a.times(name) {
		offsets = append(offsets, offsets[i]+int32(count))
	}
	return offsets
}

// ids gives some ids, as numbers or as texts.
func (a *archive) ids(name string, t blueprint.Type) table.Column {
	if t.Kind == blueprint.KindText {
		return a.words(name + " text")
	}
	return a.numbers(name)
}

// timeline is one field of every task. A task has a step before its first change, and one after each.
type timeline struct {
	field       blueprint.Field
	offsets     []int32 // of each task's changes
	at, windows []int64
	// The values are in one of these, at the positions that the methods give.
	numbers table.Numbers
	words   table.Texts
	unknown int32 // the code of unknownWord

	// holes has the times in each task's life at which its spans leave the field unknown.
	holeOffsets []int32
	holes       []table.Interval
}

// timeline is nil for a field that is not kept.
func (a *archive) timeline(name string) *timeline {
	i := slices.IndexFunc(a.kept, func(f blueprint.Field) bool { return f.Name == name })
	if i < 0 || a.timelines[name] != nil {
		return a.timelines[name]
	}
	t := &timeline{field: a.kept[i], offsets: a.offsets(name + " changes"), at: a.times(name + " at"), windows: a.times(name + " window")}
	if isNumeric(t.field.Type) {
		t.numbers = a.numbers(name + " values")
	} else {
		t.words = a.words(name + " values")
		t.unknown = int32(slices.Index(t.words.Words, unknownWord))
	}
	a.timelines[name] = t
	return t
}

// before is the position of the value before a change, which counts among those of all tasks. The value after it is next.
func (t *timeline) before(task, change int32) int32 { return task + 2*change + 1 }

func (t *timeline) isUnknown(position int32) bool {
	if t.words.Codes != nil {
		return t.words.Codes[position] == t.unknown
	}
	return math.IsInf(t.numbers[position], 0)
}

// next is the first of a task's changes after a time, or else the end of its changes. It also stands for the step that it ends.
func (t *timeline) next(task int32, time int64) int32 {
	first, next := t.offsets[task], t.offsets[task+1]
	if next-first > 16 {
		found, _ := slices.BinarySearch(t.at[first:next], time+1)
		return first + int32(found)
	}
	for next > first && t.at[next-1] > time {
		next--
	}
	return next
}

// position finds the value of a step: the last one with later changes undone. It is NoRow if that is not known.
func (t *timeline) position(task, step int32) int32 {
	position := t.before(task, step)
	if step == t.offsets[task+1] {
		position = t.before(task, t.offsets[task]) - 1
	}
	if t.isUnknown(position) && step > t.offsets[task] {
		position = t.before(task, step-1) + 1
	}
	if t.isUnknown(position) {
		return table.NoRow
	}
	return position
}

// code is the word of a step, or NoCode.
func (t *timeline) code(task, step int32) int32 {
	if position := t.position(task, step); position != table.NoRow {
		return t.words.Codes[position]
	}
	return table.NoCode
}

func (t *timeline) holesOf(task int32) table.Intervals {
	return t.holes[t.holeOffsets[task]:t.holeOffsets[task+1]]
}

// start is when a step began. For the first, that is when the field is first known.
func (a *archive) start(t *timeline, task, step int32) int64 {
	if step > t.offsets[task] {
		return t.at[step-1]
	}
	if holes := t.holesOf(task); len(holes) > 0 && holes[0].From == a.created[task] {
		return holes[0].To + 1
	}
	return a.created[task]
}

// end is the second after a step.
func (a *archive) end(t *timeline, task, step int32) int64 {
	if step < t.offsets[task+1] {
		return t.at[step]
	}
	return a.deleted[task]
}

// eachProject visits the times that a task spent in each project, which it names by its code.
func (a *archive) eachProject(projects *timeline, task int32, visit func(code int32, times table.Interval)) {
	from := a.created[task]
	for step := projects.offsets[task]; step <= projects.offsets[task+1]; step++ {
		until := a.end(projects, task, step)
		if code := projects.code(task, step); code != table.NoCode {
			visit(code, table.Interval{From: from, To: until - 1})
		}
		from = until
	}
}

// ownSpans is the spans of single tasks.
type ownSpans struct {
	offsets  []int32
	from, to []int64
	fields   table.Texts
}

func (a *archive) ownSpans() *ownSpans {
	if a.spans == nil {
		a.spans = &ownSpans{a.offsets("spans"), a.times("span from"), a.times("span to"), a.words("span fields")}
		follows := a.words("span follows")
		ends := xslices.Map(follows.Words, func(follows string) int64 { return a.watched.end(0, follows) })
		for span, code := range follows.Codes {
			a.spans.to[span] = max(a.spans.to[span], ends[code])
		}
	}
	return a.spans
}

// withHoles is timeline, with what is not known of it worked out.
func (a *archive) withHoles(name string) *timeline {
	t := a.timeline(name)
	if t == nil || t.holeOffsets != nil {
		return t
	}
	spans, projects := a.ownSpans(), a.timeline(projectField)
	applies := xslices.Map(spans.fields.Words, func(fields string) bool { return slices.Contains(strings.Fields(fields), name) })
	given := xslices.Map(projects.words.Words, func(project string) table.Intervals { return a.watched.given[project][name] })
	t.holeOffsets = make([]int32, 1, a.tasks()+1)
	var known []table.Interval
	for task := range a.tasks() {
		known = known[:0]
		for span := spans.offsets[task]; span < spans.offsets[task+1]; span++ {
			if applies[spans.fields.Codes[span]] {
				known = append(known, table.Interval{From: spans.from[span], To: spans.to[span]})
			}
		}
		a.eachProject(projects, task, func(code int32, there table.Interval) {
			for _, times := range given[code] {
				known = append(known, times.Within(there))
			}
		})
		t.addHoles(task, known, table.Interval{From: a.created[task], To: a.deleted[task] - 1})
	}
	return t
}

// addHoles notes what the known times leave of a task's life, and the times between two reads in which it changed.
func (t *timeline) addHoles(task int32, known []table.Interval, life table.Interval) {
	slices.SortFunc(known, func(a, b table.Interval) int { return cmp.Compare(a.From, b.From) })
	first, from := len(t.holes), life.From
	for _, times := range append(known, table.Interval{From: life.To + 1, To: table.Forever}) {
		if hole := (table.Interval{From: from, To: times.From - 1}).Within(life); hole.From <= hole.To && times.From <= times.To {
			t.holes = append(t.holes, hole)
		}
		if times.From <= times.To {
			from = max(from, times.To+1)
		}
	}
	spanHoles := len(t.holes)
	for change := t.offsets[task]; change < t.offsets[task+1]; change++ {
		if t.windows[change] > 1 {
			t.holes = append(t.holes, table.Interval{From: t.at[change] - t.windows[change] + 1, To: t.at[change] - 1})
		}
	}
	if len(t.holes) > spanHoles {
		t.holes = append(t.holes[:first], table.Union(t.holes[first:]...)...)
	}
	t.holeOffsets = append(t.holeOffsets, int32(len(t.holes)))
}

// doneSince is when a task last became done, if it is at a time, and otherwise NoTime. If it already was when its history begins,
// that is the earliest time at which it is known to have been. doneIn says whether the column at a position counts as done.
func (a *archive) doneSince(columns, open *timeline, task int32, time int64, doneIn func(position int32) bool) int64 {
	since := table.NoTime
	column, state := columns.next(task, time), open.next(task, time)
	for {
		var entered, closed = -table.Forever, -table.Forever
		parked, ended := false, false
		if column >= columns.offsets[task] && a.start(columns, task, column) <= time {
			position := columns.position(task, column)
			entered, parked = a.start(columns, task, column), position != table.NoRow && doneIn(position)
		}
		if state >= open.offsets[task] && a.start(open, task, state) <= time {
			position := open.position(task, state)
			closed, ended = a.start(open, task, state), position != table.NoRow && open.numbers[position] == 0
		}
		if !parked && !ended {
			return since
		}
		since = max(entered, closed)
		time = since
		if entered > closed || entered == closed && ended {
			column--
		} else {
			state--
		}
	}
}

// crossed has the words of the projects that a task has moved into or out of.
func (a *archive) crossed() map[string]bool {
	if a.crossings != nil {
		return a.crossings
	}
	t := a.timeline(projectField)
	a.crossings = map[string]bool{}
	for task := range a.tasks() {
		for position := t.before(task, t.offsets[task]); position < t.before(task, t.offsets[task+1]); position++ {
			a.crossings[t.words.Words[t.words.Codes[position]]] = true
		}
	}
	return a.crossings
}
