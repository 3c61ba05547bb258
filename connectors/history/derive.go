package history

import (
	"cmp"
	"slices"

	"graft/blueprint"
)

// A task's past is worked out anew from all of its evidence whenever some is added. So it does not matter in which
// order reads, feeds and imports arrive, and one change that is seen in several ways is one event.
//
// Between two sightings, a field is known if its stamp has not moved, or if the feed was seen whole and explains the stamp.
// Otherwise it is known only from its stamp on.

// deriver goes through one task's sightings in order.
type deriver struct {
	*recording
	task   *task
	tracks []track // by field

	events []event
	known  []knownSpan
	parts  []partEntry
	// firstHours is the first sighting that showed the hours spent.
	firstHours *sighting

	// floor is the time up to which nothing may be said.
	floor int64
	// gone is the read that no longer found the task, until it is seen again. unsure says that it may precede the last sighting.
	gone   *sighting
	unsure bool
	// away is when the task was last known to be out of sight, until it is seen again.
	away int64
	// lastEntry is the time of the last entry so far.
	lastEntry int64
}

// derive replaces all of a task's past that follows from its evidence.
func (r *recording) derive(t *task) {
	d := &deriver{recording: r, task: t, tracks: make([]track, len(r.Fields))}
	sightings := inOrder(r.withLastReads(t))
	t.deleted = false
	for i := range sightings {
		s := &sightings[i]
		d.floor = max(t.given, r.projects[s.project].Forgotten)
		if d.firstHours == nil && at(s.values, r.spentField).State != Unknown {
			d.firstHours = s
		}
		switch s.kind {
		case notYet:
			if d.tracks[r.projectField].value.State == Unknown {
				d.away = s.From
			}
		case absent:
			d.noteAbsence(s, sightings[:i])
		case seen:
			d.arrive(s)
			d.seeRead(s)
		default:
			d.arrive(s)
			d.seeEntry(s, sightings[i+1:])
			d.lastEntry = s.To
		}
	}
	d.finish()
}

// withLastReads lists the task's evidence, with the last of each series of equal reads as a sighting of its own.
func (r *recording) withLastReads(t *task) []sighting {
	all := make([]sighting, 0, len(t.evidence)+2)
	for _, s := range t.evidence {
		all = append(all, s)
		if s.running {
			r.noteLastRead(&s)
		}
		if s.kind == seen && s.lastOrder > s.order {
			s.period, s.order = period{max(s.From, s.last.From), max(s.From, s.last.To)}, s.lastOrder
			all = append(all, s)
		}
	}
	return all
}

func (r *recording) noteLastRead(s *sighting) {
	if read := r.projects[s.project].Reads[s.fields]; read != nil {
		last := read.covering(r.isClosed(s.values))
		s.last, s.lastOrder = last.period(), last.Began
	}
}

func (d *deriver) noteAbsence(s *sighting, earlier []sighting) {
	here := d.tracks[d.projectField].value.ID() == s.project
	expected := s.whole || at(d.tracks, d.openField).value != BoolValue(false)
	if here && expected || s.order == idTaken {
		if d.gone == nil {
			d.unsure = len(earlier) > 0 && earlier[len(earlier)-1].overlaps(s.period)
		}
		if d.gone == nil || !d.gone.whole || d.gone.fate == undecided && s.fate != undecided {
			d.gone = s
		}
	}
}

// arrive begins a task's past, or takes it up again after a read that did not find it.
func (d *deriver) arrive(s *sighting) {
	if len(d.events) == 0 && d.task.created > d.floor {
		created := event{kind: Created, field: noField, since: d.task.created, at: d.task.created, by: d.task.creator}
		if d.away == 0 {
			created.project = s.valueBefore(d.projectField).ID()
		}
		d.events = append(d.events, created)
	}
	if len(d.events) == 0 && d.task.created == 0 && d.away != 0 {
		d.events = append(d.events, event{kind: Created, field: noField, project: s.project, since: d.away - 1, at: s.To})
	}
	gone := d.gone
	d.gone = nil
	if gone == nil || gone.project != s.project {
		return
	}
	switch {
	case gone.whole && !d.unsure:
		d.leave(gone)
		d.away = gone.From
	case gone.whole || s.valueBefore(d.openField) == BoolValue(true):
		for field := range d.tracks {
			d.interrupt(field, s.To)
		}
	case s.changed.has(d.projectField):
		d.interrupt(d.projectField, s.To)
	}
}

// bornUnseen says that the task in hand has just been seen for the first time, in an app that does not say when it was created.
func (d *deriver) bornUnseen() bool {
	return d.task.created == 0 && d.tracks[d.projectField].lastEvent == 0
}

// leave records a move to a project that cannot be read.
func (d *deriver) leave(gone *sighting) {
	t := &d.tracks[d.projectField]
	d.change(d.projectField, Value{}, t.next, max(gone.To, t.next+1), blueprint.ID{})
	for field := range d.tracks {
		d.interrupt(field, forever)
	}
	t.value = Value{}
}

func (d *deriver) finish() {
	t := d.task
	t.project = cmp.Or(d.tracks[d.projectField].value.ID(), t.project)
	switch {
	case d.gone == nil || d.gone.fate == undecided:
	case d.gone.fate == wentOutOfSight:
		d.leave(d.gone)
	default:
		lastSeen := d.tracks[d.projectField].next
		latest := max(d.gone.To, lastSeen)
		d.events = append(d.events, event{kind: Deleted, field: noField, project: t.project, since: lastSeen - 1, at: latest})
		t.deleted = true
	}
	t.missing = d.gone != nil
	t.values = nil
	for field := range d.tracks {
		t.values = with(t.values, field, d.tracks[field].value)
		if run := d.runFor(field); run != nil {
			track := d.tracks[field]
			d.addSpan(field, knownSpan{period: period{track.from, track.next - 1}, follows: run.fields, closed: d.isClosed(run.values)})
		} else {
			d.interrupt(field, forever)
		}
	}
	numberEvents(t, d.events)
	hours := d.timeEntries()
	slices.SortStableFunc(d.events, func(a, b event) int { return cmp.Compare(a.at, b.at) })
	t.events = append(slices.DeleteFunc(t.events, func(e event) bool { return e.at > t.given }), d.events...)
	t.known = append(slices.DeleteFunc(t.known, func(s knownSpan) bool { return s.From > t.given }), d.known...)
	t.hours = append(slices.DeleteFunc(t.hours, func(e TimeEntry) bool { return e.At > t.given }), hours...)
}

// runFor finds the series of equal reads that goes on showing a field's last value, if there is one.
func (d *deriver) runFor(field int) *sighting {
	t := &d.tracks[field]
	for i := len(d.task.evidence) - 1; i >= 0 && d.gone == nil && t.value.State != Unknown; i-- {
		s := &d.task.evidence[i]
		if s.running && s.project == d.task.project && at(s.values, field) == t.value && d.stampOf(s, field) == t.stamp && t.from != forever {
			return s
		}
	}
	return nil
}

// numberEvents lets an event keep its id when better evidence dates it more closely.
func numberEvents(t *task, events []event) {
	old := slices.Clone(t.events)
	for i := range events {
		e := &events[i]
		match := slices.IndexFunc(old, func(o event) bool {
			return o.kind == e.kind && o.field == e.field && o.after == e.after && o.at > t.given && period{o.since, o.at}.overlaps(period{e.since, e.at})
		})
		if match >= 0 {
			e.id = old[match].id
			old = slices.Delete(old, match, match+1)
		} else {
			t.lastID++
			e.id = t.lastID
		}
	}
}
