package past

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"graft/blueprint"
	"graft/connectors/cache"
	"graft/connectors/history"
	"graft/engine/table"
	"graft/internal/xslices"
)

const finishesFile = "finishes"

// finishes lists the tasks that were moved after they became done, which makes an app forget when that was.
// They are few, and have a file of their own, so that a view of finished reads nothing else of history.
type finishes struct {
	stamp
	// columns is every column that history names, as it counted when the list was made.
	columns []doneColumn
	keys    table.Numbers
	ids     table.Column
	// A task has been done since one time, and was last moved or closed at another.
	since, last table.Numbers
	summed      string // see digest
}

type doneColumn struct {
	word    string
	project blueprint.ID
	name    string
	done    bool
}

// digest stays the same while history changes only for tasks that are not listed.
func (f *finishes) digest() string {
	if f.summed == "" {
		f.summed = cache.Digest(fmt.Append(nil, f.ids, f.since, f.last))
	}
	return f.summed
}

// fits says whether the same columns still count as done.
func (f *finishes) fits(isDone DoneRule) bool {
	return !slices.ContainsFunc(f.columns, func(c doneColumn) bool { return isDone(c.project, c.name) != c.done })
}

// currentFinishes reads only the tasks that have changed since the list was made, unless other columns count as done.
// The list is that of a viewer with a rule of their own, or else the one that all others share, which alone is saved.
func (r *Reader) currentFinishes(ctx context.Context, now stamp, isDone DoneRule, viewer string) (*finishes, error) {
	if last := r.finishes[viewer]; last == nil || last.stamp != now && viewer == "" {
		if saved := r.loadFinishes(); saved != nil && saved.leadsTo(now) {
			r.finishes[viewer] = saved
		}
	}
	last := r.finishes[viewer]
	if last != nil && last.stamp == now && last.fits(isDone) {
		return last, nil
	}
	head, err := r.Store.Head(ctx)
	if err != nil {
		return nil, err
	}
	next := &finishes{stamp: now, ids: table.Empty(r.Catalog.IDType(tasksEntity))}
	done := map[string]bool{}
	for _, name := range head.Names {
		if name.Entity == target(r.Catalog, columnField) {
			c := doneColumn{idWord(name.ID), name.Project, name.Name, isDone(name.Project, name.Name)}
			next.columns, done[c.word] = append(next.columns, c), done[c.word] || c.done
		}
	}
	changed := func(c doneColumn) bool { return done[c.word] != c.done }
	if last == nil || !last.leadsTo(now) || slices.ContainsFunc(last.columns, changed) {
		last = &finishes{ids: next.ids}
	}
	if err := r.addChanged(ctx, next, last, newWatched(head, true, table.Forever), done); err != nil {
		return nil, err
	}
	r.finishes[viewer] = next
	if viewer == "" {
		r.saveFinishes(next)
	}
	return next, nil
}

// addChanged fills a list from the tasks that have changed since the last one, and from that one for the others.
func (r *Reader) addChanged(ctx context.Context, next, last *finishes, w *watched, done map[string]bool) error {
	changed, err := r.Store.ChangedBlocks(ctx, last.Revision)
	if err != nil {
		return err
	}
	kept := xslices.Filter(r.kept, func(f blueprint.Field) bool {
		return slices.Contains([]string{projectField, columnField, swimlaneField, openField}, f.Name)
	})
	parts, replaced := []*finishes{last}, map[history.Key]bool{}
	for _, block := range changed {
		log, err := r.Store.Block(ctx, block, last.Revision)
		if err != nil {
			return err
		}
		for _, t := range log.Tasks {
			replaced[t.Key] = true
		}
		segment := cache.ReadSegment(encodeBlock(log, kept).Bytes())
		parts = append(parts, finishesIn(newArchive([]*cache.Segment{segment}, kept, w), r.Catalog.IDType(tasksEntity), done))
	}
	parts[0] = last.only(xslices.Filter(table.Sequence(len(last.keys)), func(row int32) bool { return !replaced[history.Key(last.keys[row])] }))
	for _, part := range parts {
		next.keys, next.since, next.last = append(next.keys, part.keys...), append(next.since, part.since...), append(next.last, part.last...)
	}
	next.ids = table.Concat(xslices.Map(parts, func(part *finishes) table.Column { return part.ids })...)
	return nil
}

func (f *finishes) only(rows []int32) *finishes {
	return &finishes{keys: table.Gather(f.keys, rows, 0), ids: table.Take(f.ids, rows), since: table.Gather(f.since, rows, 0), last: table.Gather(f.last, rows, 0)}
}

func finishesIn(a *archive, idType blueprint.Type, done map[string]bool) *finishes {
	columns, open := a.withHoles(columnField), a.withHoles(openField)
	doneIn := func(position int32) bool { return done[columns.words.Words[columns.words.Codes[position]]] }
	lastChange := func(task int32, names ...string) (last int64) {
		for _, name := range names {
			if t := a.timeline(name); t != nil && t.offsets[task+1] > t.offsets[task] {
				last = max(last, t.at[t.offsets[task+1]-1])
			}
		}
		return last
	}
	all := &finishes{keys: a.numbers("key"), ids: a.ids("id", idType), since: make(table.Numbers, a.tasks()), last: make(table.Numbers, a.tasks())}
	var moved []int32
	for task := range a.tasks() {
		since := a.doneSince(columns, open, task, table.Forever-1, doneIn)
		if a.deleted[task] == table.Forever && since != table.NoTime && lastChange(task, columnField, swimlaneField) > since {
			all.since[task], all.last[task] = float64(since), float64(lastChange(task, columnField, swimlaneField, openField))
			moved = append(moved, task)
		}
	}
	return all.only(moved)
}

// correct gives a snapshot in which the listed tasks have the earlier time. The app's own stands
// if it is later than the last recorded move, since the task may then have been taken up again.
func (f *finishes) correct(snapshot *table.Snapshot) *table.Snapshot {
	present := snapshot.Tables[tasksEntity]
	finished := slices.Clone(present.Columns[finishedField].(table.Times))
	for i, row := range rowsOf(f.ids, present.Columns["id"]) {
		if row != table.NoRow && finished[row] != table.NoTime && finished[row] <= int64(f.last[i]) {
			finished[row] = min(finished[row], int64(f.since[i]))
		}
	}
	tasks := &table.Table{Len: present.Len, Columns: maps.Clone(present.Columns)}
	tasks.Columns[finishedField] = finished
	corrected := *snapshot
	corrected.Tables = maps.Clone(snapshot.Tables)
	corrected.Tables[tasksEntity] = tasks
	return &corrected
}

func (r *Reader) saveFinishes(f *finishes) {
	w := newBlockWriter()
	for _, c := range f.columns {
		w.word("column", c.word)
		w.id("project", c.project)
		w.word("name", c.name)
		w.number("done", int64(history.BoolValue(c.done).Number))
	}
	for row := range f.keys {
		w.id("id", table.IDAt(f.ids, row))
	}
	w.numbers["key"], w.numbers["since"], w.numbers["last"] = (*[]float64)(&f.keys), (*[]float64)(&f.since), (*[]float64)(&f.last)
	_ = r.dir.Save(finishesFile, stamped(w.segment(len(f.keys)), f.stamp)) // without it, the next process only takes longer
}

func (r *Reader) loadFinishes() *finishes {
	data, found := r.dir.Load(finishesFile)
	if !found {
		return nil
	}
	file := &archive{segments: []*cache.Segment{cache.ReadSegment(data)}}
	f := &finishes{stamp: stampOf(file.segments[0]), ids: file.ids("id", r.Catalog.IDType(tasksEntity)),
		keys: file.numbers("key"), since: file.numbers("since"), last: file.numbers("last")}
	words, names, projects := file.words("column"), file.words("name"), file.ids("project", r.Catalog.IDType(target(r.Catalog, projectField)))
	for i, done := range file.numbers("done") {
		f.columns = append(f.columns, doneColumn{words.Words[words.Codes[i]], table.IDAt(projects, i), names.Words[names.Codes[i]], done != 0})
	}
	return f
}
