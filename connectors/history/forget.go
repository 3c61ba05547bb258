package history

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"graft/blueprint"
	"graft/connectors"
	"graft/internal/store/sqlite"
)

// Forget implements connectors.History.
func (r *Recorder) Forget(ctx context.Context, what connectors.Forgetting) (events int, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	_ = r.recordLocked(ctx) // so that the cache has nothing left to add; history that is damaged can still be forgotten
	f := forgetting{only: what.Project, until: r.appTime(), all: true}
	if !what.Before.IsZero() && what.Before.Unix() <= f.until {
		f.until, f.all = what.Before.Unix()-1, false
	}
	err = r.config.Store.record(ctx, func(rec *recording) error {
		f.recording = rec
		return f.run(ctx)
	})
	if err != nil {
		return 0, err
	}
	if what == (connectors.Forgetting{}) {
		if err := r.config.Store.forgetOtherSites(ctx, r.config.Now().Unix()); err != nil {
			return f.events, err
		}
	}
	if r.config.CacheDir != "" {
		if err := os.RemoveAll(filepath.Join(r.config.CacheDir, CacheFolder)); err != nil {
			return f.events, fmt.Errorf("history is forgotten, but a copy is still in Graft's cache: %w", err)
		}
	}
	if err := sqlite.Compact(ctx, r.config.Store.DB); err != nil {
		return f.events, fmt.Errorf("history is forgotten, but traces may be left in the database's file; forget it again to remove them: %w", err)
	}
	return f.events, nil
}

// forgetOtherSites reaches the history of an address that Graft was once connected to, which nothing else would.
// Shared histories and each member's own are forgotten apart, since they are of different apps.
func (s Store) forgetOtherSites(ctx context.Context, now int64) error {
	others, err := sqlite.Strings(ctx, s.DB, "SELECT address FROM history_sites WHERE address <> ? AND member IS ?", s.Site, s.Member)
	for i := 0; err == nil && i < len(others); i++ {
		err = Store{DB: s.DB, Site: others[i]}.record(ctx, func(rec *recording) error {
			return (&forgetting{recording: rec, until: now, all: true}).run(ctx)
		})
	}
	return err
}

// forgetting removes what happened up to a time, in one project or in all.
type forgetting struct {
	*recording
	only  blueprint.ID
	until int64
	// all says that nothing later is kept either.
	all    bool
	events int
}

func (f *forgetting) covers(project blueprint.ID, time int64) bool {
	return (f.only == blueprint.ID{} || f.only == project) && (f.all || time <= f.until)
}

// tasksAtOnce bounds the memory that forgetting takes.
const tasksAtOnce = 5000

func (f *forgetting) run(ctx context.Context) error {
	f.Epoch = rand.Text()
	f.Journal.forget()
	if f.only == (blueprint.ID{}) {
		f.Forgotten = max(f.Forgotten, f.until)
	} else {
		f.project(f.only)
	}
	for _, p := range f.projects {
		if f.covers(p.ID, 0) {
			p.Forgotten = max(p.Forgotten, f.until)
		}
	}
	var err error
	if f.all && f.only == (blueprint.ID{}) {
		// Even a damaged task can be forgotten.
		_ = f.eachTask(ctx, false, func(t *task) { f.events += len(t.events) }, "1")
		err = f.deleteTasks(ctx, "1")
	} else {
		err = f.forgetTasks(ctx)
	}
	if err != nil {
		return err
	}
	for _, p := range f.projects {
		if f.covers(p.ID, 0) {
			f.forgetProject(p)
		}
	}
	return f.forgetNames(ctx)
}

func (f *forgetting) forgetTasks(ctx context.Context) error {
	for after := Key(0); ; {
		tasks, err := f.tasks(ctx, "key > ? ORDER BY key LIMIT ?", after, tasksAtOnce)
		if err != nil || len(tasks) == 0 {
			return err
		}
		for _, t := range tasks {
			if err := f.forgetTask(ctx, t); err != nil {
				return err
			}
		}
		after = tasks[len(tasks)-1].key
	}
}

func (f *forgetting) forgetTask(ctx context.Context, t *task) error {
	isCovered := func(s sighting) bool { return f.covers(s.project, s.From) }
	if !f.covers(t.project, t.created) && !slices.ContainsFunc(t.evidence, isCovered) {
		return nil
	}
	count := len(t.events)
	f.cutEvidence(t)
	if f.covers(t.project, 0) {
		t.events = slices.DeleteFunc(t.events, func(e event) bool { return f.covers(t.project, e.at) })
		t.hours = slices.DeleteFunc(t.hours, func(e TimeEntry) bool { return f.covers(t.project, e.At) })
		t.known = slices.DeleteFunc(t.known, func(s knownSpan) bool { return f.covers(t.project, s.To) })
		for i := range t.known {
			t.known[i].From = max(t.known[i].From, f.until+1)
		}
		if f.covers(t.project, t.given) {
			t.given = 0
		}
	}
	var err error
	switch {
	case slices.ContainsFunc(t.evidence, func(s sighting) bool { return s.kind == seen || s.kind == reported }):
		err = f.deriveAndSave(ctx, t)
	case t.given != 0 && (!t.deleted || len(t.events) > 0):
		err = f.saveTask(ctx, t, encodeTask(t))
	default:
		t.events, err = nil, f.deleteTasks(ctx, "key = ?", t.key)
	}
	f.events += max(count-len(t.events), 0)
	return err
}

// cutEvidence drops the sightings that are to be forgotten. What was known just after them is kept, as a sighting of its own.
func (f *forgetting) cutEvidence(t *task) {
	start := period{f.until + 1, f.until + 1}
	values := f.knownAt(t, start.From)
	var kept []sighting
	if project := at(values, f.projectField).ID(); !f.all && len(t.evidence) > 0 && project != (blueprint.ID{}) && f.covers(project, 0) {
		kept = append(kept, sighting{kind: seen, period: start, project: project, values: values})
	}
	for _, s := range t.evidence {
		if s.running {
			f.noteLastRead(&s)
		}
		if s.kind == seen && f.covers(s.project, s.From) && s.lastOrder > s.order {
			s.period, s.order = s.last, s.lastOrder
		}
		if !f.covers(s.project, s.From) {
			kept = append(kept, s)
		}
	}
	t.evidence = kept
}

// knownAt has the values of the fields that were known as a second began.
func (f *forgetting) knownAt(t *task, time int64) []Value {
	values := slices.Clone(t.values)
	for _, e := range slices.Backward(t.events) {
		if e.at >= time && e.field != noField {
			values = with(values, e.field, e.before)
		}
	}
	var known fieldSet
	for _, span := range t.known {
		if read := f.projects[t.project].Reads[span.follows]; read != nil {
			span.To = max(span.To, read.covering(span.closed).From-1)
		}
		if span.holds(time - 1) {
			known |= span.fields
		}
	}
	for field := range (filled(values) &^ known).all() {
		values[field] = Value{}
	}
	return values
}

func (f *forgetting) forgetProject(p *project) {
	if f.all {
		p.forgetDigests()
		*p = project{ID: p.ID, Reads: p.Reads, Began: p.Began, Forgotten: max(p.Forgotten, p.LastChange)}
		return
	}
	forgotten := []period{{0, f.until}}
	p.Fed, p.Away = without(p.Fed, forgotten), without(p.Away, forgotten)
	p.Unexplained = slices.DeleteFunc(p.Unexplained, func(u unexplained) bool { return u.To <= f.until })
	p.Given = slices.DeleteFunc(p.Given, func(span Span) bool { return span.To <= f.until })
	for i := range p.Given {
		p.Given[i].From = max(p.Given[i].From, f.until+1)
	}
	for _, start := range []*int64{&p.First, &p.Started, &p.Imported} {
		if *start != 0 {
			*start = max(*start, f.until+1)
		}
	}
	p.forgetDigests()
}

// forgetNames keeps only the names that what is left refers to.
func (f *forgetting) forgetNames(ctx context.Context) error {
	names, err := f.names(ctx)
	if err != nil {
		return err
	}
	used := map[blueprint.ID]bool{}
	err = f.eachTask(ctx, false, func(t *task) {
		for field := range f.References.all() {
			used[at(t.values, field).ID()] = true
		}
		for _, e := range t.events {
			used[e.by] = true
			if e.field != noField && f.References.has(e.field) {
				used[e.before.ID()] = true
			}
		}
		for _, entry := range t.hours {
			used[entry.User] = true
		}
	}, "1")
	if err != nil {
		return err
	}
	if _, err := f.tx.ExecContext(ctx, "DELETE FROM history_names WHERE site = ?", f.key); err != nil {
		return err
	}
	return f.saveNames(ctx, slices.DeleteFunc(names, func(n Name) bool {
		isOwn := n.Project != blueprint.ID{}
		return isOwn && f.all && f.covers(n.Project, 0) || !used[n.ID] && (!isOwn || f.covers(n.Project, 0))
	}), true)
}
