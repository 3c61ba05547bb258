package history

import (
	"bytes"
	"context"
	"slices"

	"graft/blueprint"
)

// recording adds evidence to a site, within one transaction.
type recording struct {
	*site
	projectField, openField, spentField int

	// changed has the tasks with new evidence, until they are saved.
	changed []*task
	// distrusted has the projects whose feed has turned out to miss more than was thought.
	distrusted []*project
	// waiting has the projects whose feed the task in hand needs more of.
	waiting []*project
}

// record runs work in a transaction, and then saves the tasks that it changed.
func (s Store) record(ctx context.Context, work func(*recording) error) error {
	return s.update(ctx, func(site *site) error {
		r := &recording{site: site, projectField: site.field(projectField), openField: site.field(openField), spentField: site.field(spentField)}
		if err := work(r); err != nil {
			return err
		}
		return r.saveChanged(ctx)
	})
}

func (r *recording) isClosed(values []Value) bool { return at(values, r.openField) == BoolValue(false) }

// add gives a task more evidence.
func (r *recording) add(t *task, s sighting) {
	if len(t.evidence) == 0 && t.given != 0 {
		start := period{t.given + 1, t.given + 1}
		t.evidence = append(t.evidence, sighting{kind: seen, period: start, project: t.project, values: slices.Clone(t.values)})
	}
	t.evidence = append(t.evidence, s)
	r.markChanged(t)
}

func (r *recording) markChanged(t *task) {
	if !t.changed {
		t.changed, r.changed = true, append(r.changed, t)
	}
}

// saveChanged derives the past of each changed task, and then that of every task which relied on a feed too much.
func (r *recording) saveChanged(ctx context.Context) error {
	for len(r.changed) > 0 || len(r.distrusted) > 0 {
		for _, t := range r.changed {
			if err := r.deriveAndSave(ctx, t); err != nil {
				return err
			}
		}
		r.changed = nil
		if len(r.distrusted) > 0 {
			tasks, err := r.tasks(ctx, "project = ?", idColumn(r.distrusted[0].ID))
			if err != nil {
				return err
			}
			r.changed, r.distrusted = tasks, r.distrusted[1:]
		}
	}
	return nil
}

func (r *recording) deriveAndSave(ctx context.Context, t *task) error {
	t.changed = false
	if len(t.evidence) == 0 {
		return nil
	}
	r.waiting = nil
	r.derive(t)
	// Reads of a project look only at the tasks that are in it.
	r.endRuns(t, func(s *sighting) bool { return s.project != t.project || t.deleted })
	if data := encodeTask(t); !bytes.Equal(data, t.stored) {
		if err := r.saveTask(ctx, t, data); err != nil {
			return err
		}
	}
	for _, p := range r.waiting {
		p.Unfed = withKey(p.Unfed, t.key)
	}
	if p := r.projects[t.project]; t.awaitedRead() != nil {
		p.Missing = withKey(p.Missing, t.key)
	}
	return nil
}

func withKey(keys []Key, key Key) []Key {
	i, found := slices.BinarySearch(keys, key)
	if found {
		return keys
	}
	return slices.Insert(keys, i, key)
}

// endRuns ends some of a task's series of equal reads, at the last read that was recorded.
func (r *recording) endRuns(t *task, ends func(*sighting) bool) {
	for i := range t.evidence {
		if s := &t.evidence[i]; s.running && ends(s) {
			r.noteLastRead(s)
			s.running = false
			if s.project != t.project {
				r.projects[s.project].forgetDigests()
			}
		}
	}
}

// fedFor says that a project's feed was seen whole for some time. If it may yet be, the task in hand waits for that.
func (r *recording) fedFor(id blueprint.ID, when period) bool {
	p := r.projects[id]
	if p == nil || len(p.Fed) == 0 {
		return false
	}
	if when.To > p.Fed[len(p.Fed)-1].To {
		r.waiting = append(r.waiting, p)
	}
	return slices.ContainsFunc(p.Fed, func(fed period) bool { return fed.From <= when.From && when.To <= fed.To })
}

// noteSilent takes in that a field changed at some time, though the feed was seen whole and does not say so.
func (r *recording) noteSilent(p *project, field int, time int64) {
	today := period{time - time%day, time - time%day + day - 1}
	days, ever := p.Silent[field]
	if ever && days.holds(time) {
		return
	}
	if !ever {
		days = today
	}
	if p.Silent == nil {
		p.Silent = map[int]period{}
	}
	p.Silent[field] = period{min(days.From, today.From), max(days.To, today.To)}
	if !slices.Contains(r.distrusted, p) {
		r.distrusted = append(r.distrusted, p)
	}
}

// finder finds the task that a snapshot is of. It reads each task once, so it must not outlast a saveChanged.
type finder struct {
	*recording
	byKey map[Key]*task
	byID  map[blueprint.ID][]*task
}

func (r *recording) newFinder() *finder {
	return &finder{recording: r, byKey: map[Key]*task{}, byID: map[blueprint.ID][]*task{}}
}

// load reads the tasks that meet a condition, unless it has them already.
func (f *finder) load(ctx context.Context, condition string, args ...any) ([]*task, error) {
	tasks, err := f.tasks(ctx, condition, args...)
	return f.remember(tasks), err
}

func (f *finder) remember(tasks []*task) []*task {
	for i, t := range tasks {
		if f.byKey[t.key] == nil {
			f.byKey[t.key], f.byID[t.id] = t, append(f.byID[t.id], t)
		}
		tasks[i] = f.byKey[t.key]
	}
	return tasks
}

// find gives nil for a task that is not recorded. Where the snapshot does not say when it was created, it is the task that had the id by then.
func (f *finder) find(ctx context.Context, snapshot Snapshot, by int64) (*task, error) {
	isSame := func(t *task) bool { return t.created == snapshot.Created }
	if i := slices.IndexFunc(f.byID[snapshot.ID], isSame); i >= 0 {
		return f.byID[snapshot.ID][i], nil
	}
	tasks, err := f.tasksWithID(ctx, snapshot.ID)
	if err != nil {
		return nil, err
	}
	for _, t := range slices.Backward(f.remember(tasks)) {
		if t.created == 0 && !t.deleted {
			t.created = snapshot.Created
		}
		if isSame(t) || snapshot.Created == 0 && t.created <= by {
			return t, nil
		}
	}
	return nil, nil
}

// create follows a find that gave nil. Of two tasks with one id, the older was deleted before the newer was created.
func (f *finder) create(p *project, snapshot Snapshot) *task {
	made := &task{id: snapshot.ID, created: snapshot.Created, creator: snapshot.Creator, project: p.ID}
	made.bornWatched = p.Listed.From != 0 && made.created >= p.Listed.From
	for _, other := range f.byID[made.id] {
		older, newer := other, made
		if made.created < other.created {
			older, newer = made, other
		}
		if !older.deleted {
			when := period{newer.created, newer.created}
			f.add(older, sighting{kind: absent, period: when, project: older.project, order: idTaken, whole: true, fate: wasDeleted})
		}
	}
	f.byID[made.id] = append(f.byID[made.id], made)
	return made
}
