package history

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// fieldsOf is the fields of a read, by which it is compared with earlier ones.
func (s *site) fieldsOf(read Read) fieldSet {
	return s.fieldSet(read.Fields) | only(s.field(projectField))
}

// mayRecord says that recording was on at some time, and that the time is not to be forgotten.
func (s *site) mayRecord(p *project, time int64) bool {
	return time >= p.Forgotten && !slices.ContainsFunc(s.Off, func(off period) bool { return off.From <= time && time < off.To })
}

// isNews keeps an older read from following a newer one, and any read from being recorded twice.
func (s *site) isNews(p *project, read Read) bool {
	last := p.Reads[s.fieldsOf(read)]
	return s.mayRecord(p, read.When.To) && (last == nil || read.When.after(last.Open))
}

// recordRead compares a read with what is recorded of its project. It says how many tasks it looked at.
func (r *recording) recordRead(ctx context.Context, p *project, read Read, name string) (int, error) {
	fields, digest := r.fieldsOf(read), fmt.Sprint(read.Scope, read.Digest)
	if last := p.Reads[fields]; read.Digest != "" && last != nil && last.Digest == digest && name == p.Name && !p.Lost {
		r.advance(p, read, digest)
		return 0, nil
	}
	snapshots, names, ok := read.Load()
	if !ok {
		return 0, nil
	}
	c := comparison{finder: r.newFinder(), p: p, read: read, fields: fields, found: map[*task]bool{}}
	var err error
	if c.recorded, err = c.load(ctx, "project = ?", idColumn(p.ID)); err != nil {
		return 0, err
	}
	if read.Scope != SomeTasks {
		if decided, err := c.checkProject(ctx, snapshots, name); err != nil || !decided {
			return len(snapshots), err
		}
	}
	for _, snapshot := range snapshots {
		if err := c.compare(ctx, snapshot); err != nil {
			return 0, err
		}
	}
	for _, t := range c.recorded {
		if !c.found[t] {
			c.noteAbsent(t)
		}
	}
	r.advance(p, read, "")
	if err := r.saveChanged(ctx); err != nil {
		return 0, err
	}
	if !c.unsettled {
		p.Reads[fields].Digest = digest
	}
	return len(snapshots), r.saveNames(ctx, names, true)
}

// advance lengthens the past of every task that a read found unchanged.
func (r *recording) advance(p *project, read Read, digest string) {
	fields := r.fieldsOf(read)
	if p.Reads == nil {
		p.Reads = map[fieldSet]*lastRead{}
	}
	last := cmp.Or(p.Reads[fields], new(lastRead))
	last.Open, last.Digest, p.Reads[fields] = read.When, digest, last
	if read.Scope != OpenTasks {
		last.Closed = read.When
	}
	if read.Scope != SomeTasks && read.When.after(p.Listed) {
		p.noteList(read)
	}
}

// comparison is one read against the recorded tasks of its project.
type comparison struct {
	*finder
	p        *project
	read     Read
	fields   fieldSet
	recorded []*task
	found    map[*task]bool
	// unsettled says that the same read, made again, would still have something to tell.
	unsettled bool
}

func (c *comparison) isRun(s *sighting) bool {
	return s.running && s.fields == c.fields && s.project == c.p.ID
}

func (c *comparison) compare(ctx context.Context, snapshot Snapshot) error {
	t, err := c.find(ctx, snapshot, forever)
	if err != nil {
		return err
	}
	if t == nil && c.read.Scope == SomeTasks {
		c.unsettled = true
		return nil
	}
	s := c.sightingOf(seen, c.read.When.period(), c.p.ID, snapshot)
	s.order, s.fields, s.running = c.read.When.Began, c.fields, true
	latest := slices.Max(s.stamps)
	s.From = max(s.From, latest)
	s.To = max(s.To, s.From)
	if latest == 0 && c.read.Scope != SomeTasks {
		c.Unstamped |= c.fields
	}
	if t == nil {
		t = c.create(c.p, snapshot)
		c.noteArrival(t, &s)
	}
	c.found[t] = true
	run := slices.IndexFunc(t.evidence, func(s sighting) bool { return c.isRun(&s) })
	if s.To <= t.given || run >= 0 && isSameState(&t.evidence[run], &s) && differences(t.values, s.values) == 0 && !t.missing {
		c.unsettled = c.unsettled || s.To <= t.given
		return nil
	}
	c.endRuns(t, c.isRun)
	c.add(t, s)
	c.p.explain(latest)
	// If newer evidence says otherwise, the next read decides.
	c.unsettled = c.unsettled || t.lastEntry() >= s.From
	return nil
}

func isSameState(a, b *sighting) bool {
	same := filled(a.values) == filled(b.values) && filled(a.stamps) == filled(b.stamps) && differences(a.values, b.values) == 0
	for field := range filled(a.stamps).all() {
		same = same && a.stamps[field] == at(b.stamps, field)
	}
	return same
}

// lastEntry is the time of the latest entry among a task's evidence, or 0.
func (t *task) lastEntry() (time int64) {
	for i := range t.evidence {
		if t.evidence[i].kind == reported {
			time = max(time, t.evidence[i].To)
		}
	}
	return time
}

// noteArrival takes in that a task which is new to history was not in its project at an earlier read, though it existed.
func (c *comparison) noteArrival(t *task, s *sighting) {
	before := c.p.Whole
	if stamp := at(s.stamps, c.openField); !c.isClosed(s.values) && stamp != 0 && stamp < c.p.Listed.From {
		before = c.p.Listed // it was open then
	}
	if before.From > c.p.Forgotten && t.created < before.From {
		c.add(t, sighting{kind: notYet, period: before.period(), project: c.p.ID, order: before.Began})
	}
}

// noteAbsent takes in that the read lacks a task which was in its project.
func (c *comparison) noteAbsent(t *task) {
	isRunning := slices.ContainsFunc(t.evidence, func(s sighting) bool { return c.isRun(&s) && (c.read.Scope != OpenTasks || !c.isClosed(s.values)) })
	if isRunning {
		c.endRuns(t, c.isRun)
		c.markChanged(t)
	}
	whole := c.read.Scope == AllTasks
	switch {
	case c.read.Scope == SomeTasks || t.deleted || at(t.values, c.projectField).ID() != c.p.ID:
	case !whole && (t.missing || c.isClosed(t.values) && !isRunning) || t.awaitedRead() != nil:
	case max(t.lastEntry(), t.given) >= c.read.When.From: // it may have come only after the read
		c.unsettled = true
	default:
		c.add(t, absence(c.p, c.read.When, whole))
	}
}

func absence(p *project, when Moment, whole bool) sighting {
	return sighting{kind: absent, period: when.period(), project: p.ID, order: when.Began, ended: when.Ended, whole: whole}
}

// checkProject finds out whether a project has been replaced by another with its id. An app need not say when a project was
// created, so it is taken to be new if it has none of its tasks left, and has another name or was out of sight meanwhile.
// A read of open tasks cannot show that none is left, and is then not recorded.
func (c *comparison) checkProject(ctx context.Context, snapshots []Snapshot, name string) (decided bool, err error) {
	p := c.p
	isKept := func(snapshot Snapshot) bool {
		return slices.ContainsFunc(c.byID[snapshot.ID], func(t *task) bool { return t.created == snapshot.Created && !t.missing })
	}
	doubtful := p.Lost || p.Name != "" && name != p.Name
	if doubtful && !slices.ContainsFunc(snapshots, isKept) {
		if c.read.Scope != AllTasks {
			return false, nil
		}
		if err := c.replaceProject(ctx); err != nil {
			return false, err
		}
	}
	p.Name, p.Lost = name, false
	return true, nil
}

// replaceProject ends the past of a project at its last read, and begins a new one.
func (c *comparison) replaceProject(ctx context.Context) error {
	end := max(c.p.Listed.From, c.p.LastChange)
	for _, t := range c.recorded {
		c.endRuns(t, func(*sighting) bool { return true })
		for _, e := range t.events {
			end = max(end, e.at)
		}
	}
	for _, t := range c.recorded {
		if !t.deleted {
			c.add(t, sighting{kind: absent, period: period{end, end}, project: c.p.ID, order: idTaken, whole: true, fate: wasDeleted})
		}
		c.found[t] = true
	}
	*c.p = project{ID: c.p.ID, Readers: c.p.Readers, Forgotten: c.p.Forgotten, Began: end}
	return c.deleteNames(ctx, c.p.ID)
}
