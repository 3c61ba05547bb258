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

// track is what is known of one field so far.
type track struct {
	value Value
	// The value is known from from, and cannot have changed before next.
	from, next int64
	stamp      int64
	project    blueprint.ID
	// afterEntry says that the last sighting was an entry of the feed.
	afterEntry bool
	setBy      *sighting // the last entry that set it
	lastEvent  int       // its position plus 1
}

// spoiled is the stamp of a field that may have been set since it was last seen.
const spoiled = -1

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
	if here && expected || s.order == forever {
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

// interrupt ends the time for which a field is known. It begins again at from.
func (d *deriver) interrupt(field int, from int64) {
	t := &d.tracks[field]
	if t.value.State != Unknown && t.from < t.next {
		d.addSpan(field, knownSpan{period: period{t.from, t.next - 1}})
	}
	t.from = from
}

func (d *deriver) addSpan(field int, span knownSpan) {
	span.fields = only(field)
	if field == d.projectField {
		span.fields |= only(existence)
	}
	for i := len(d.known) - 1; i >= max(len(d.known)-2*len(d.tracks), 0); i-- {
		if other := &d.known[i]; other.period == span.period && other.follows == span.follows {
			other.fields |= span.fields
			return
		}
	}
	d.known = append(d.known, span)
}

func (d *deriver) seeRead(s *sighting) {
	for field := range d.tracks {
		value, stamp := at(s.values, field), d.stampOf(s, field)
		if value.State != Unknown {
			d.see(field, value, stamp, s, stamp == 0)
			d.tracks[field].afterEntry = false
		} else if stamp != 0 && stamp != d.tracks[field].stamp {
			d.tracks[field].stamp = spoiled
		}
	}
	d.away = 0
}

// stampOf takes a task to have been in its project all along, unless something says otherwise.
func (d *deriver) stampOf(s *sighting, field int) int64 {
	if field == d.projectField {
		return d.task.created
	}
	return at(s.stamps, field)
}

// see takes in that a field had a value during s, whatever s itself then changed.
// Where there is no stamp to go by, quiet says whether the field was left alone since it was last seen.
func (d *deriver) see(field int, value Value, stamp int64, s *sighting, quiet bool) {
	t := &d.tracks[field]
	// A move between projects, and the removal of a record that tasks refer to, set fields without moving their stamps.
	cleared := t.value.State == Present && value.State == Missing && d.References.has(field)
	dated := stamp != 0 && !d.hasMoved(field, s) && d.away == 0
	switch {
	case t.value.State == Unknown:
		d.seeFirst(field, value, stamp, s)
	case t.value != value:
		latest := s.To
		if dated && stamp >= t.next && !cleared && !d.Unstamped.has(field) && field != d.projectField {
			latest = stamp
		}
		d.noteIfSilent(field, latest, s)
		d.interrupt(field, latest)
		d.change(field, value, t.next, latest, blueprint.ID{})
		d.events[len(d.events)-1].project = cmp.Or(s.valueBefore(d.projectField).ID(), t.project)
	case d.away != 0:
		d.interrupt(field, s.To)
	case stamp == 0 && quiet || t.unmoved(stamp):
	case dated:
		d.interrupt(field, stamp)
		d.lastChangeWasBy(field, stamp)
	default:
		d.interrupt(field, s.To)
	}
	t.value, t.stamp, t.project, t.next = value, stamp, s.project, max(t.next, s.From)
}

// hasMoved says that the task has changed project since a field was last seen, and that s is not the entry for that.
func (d *deriver) hasMoved(field int, s *sighting) bool {
	t := &d.tracks[field]
	return t.value.State != Unknown && t.project != s.project && !s.changed.has(d.projectField)
}

// unmoved says that a stamp shows the field not to have been set since it was last seen.
func (t *track) unmoved(stamp int64) bool { return stamp != 0 && (stamp == t.stamp || stamp < t.next) }

func (d *deriver) seeFirst(field int, value Value, stamp int64, s *sighting) {
	t := &d.tracks[field]
	t.from = s.To
	if d.away != 0 && field == d.projectField && !d.bornUnseen() {
		d.change(field, value, d.away, max(s.To, d.away+1), blueprint.ID{})
	}
	if stamp == 0 || d.away != 0 || d.Unstamped.has(field) {
		return
	}
	t.from = max(stamp, d.floor+1, d.arrived())
	if field == d.openField && value == BoolValue(false) && stamp > d.floor {
		t.value = BoolValue(true)
		d.change(field, value, stamp, stamp, blueprint.ID{})
		d.events[len(d.events)-1].project = s.valueBefore(d.projectField).ID()
	}
}

// arrived is when the task last changed project, which may have set any field. It is 0 if it never did.
func (d *deriver) arrived() int64 {
	if last := d.tracks[d.projectField].lastEvent; last != 0 {
		return d.events[last-1].at
	}
	return 0
}

// change adds the event for a change that came at some time from earliest to latest.
func (d *deriver) change(field int, value Value, earliest, latest int64, by blueprint.ID) {
	t := &d.tracks[field]
	e := event{kind: Changed, field: field, before: t.value, after: value, since: latest, at: latest, by: by, project: d.tracks[d.projectField].value.ID()}
	if field == d.projectField {
		e.project = value.ID()
	}
	if earliest < latest {
		e.since = earliest - 1
	}
	d.lastChangeWasBy(field, latest)
	if previous := at(d.events, t.lastEvent-1); previous.since == previous.at {
		e.since = max(e.since, min(previous.at, latest-1))
	}
	if field == d.openField {
		e.kind, e.before = Reopened, BoolValue(false)
		if value == BoolValue(false) {
			e.kind, e.before = Closed, BoolValue(true)
		}
	}
	d.events = append(d.events, e)
	t.lastEvent = len(d.events)
}

// lastChangeWasBy corrects an event that was dated by the end of a read, which is known only to a few seconds.
func (d *deriver) lastChangeWasBy(field int, time int64) {
	if last := d.tracks[field].lastEvent; last != 0 && d.events[last-1].at > time {
		e := &d.events[last-1]
		e.at, e.since = time, min(e.since, time-1)
	}
}

// seeEntry first takes in the task as it was just before the entry, and then what the entry did.
func (d *deriver) seeEntry(s *sighting, later []sighting) {
	when := s.From
	for field := range s.changed.all() {
		if _, stamp, _ := nextKnown(later, field); s.holds(stamp) {
			when = stamp
		}
	}
	setting := s.changed | s.touched
	repeats := d.repeats(s)
	var unheld fieldSet
	for field := range d.tracks {
		t, before, stamp := &d.tracks[field], s.valueBefore(field), d.stampBefore(s, field)
		switch {
		case repeats && setting.has(field):
		case before.State != Unknown:
			d.see(field, before, stamp, s, d.isQuiet(field, s))
		case at(s.values, field).State == Unknown:
			d.passOver(field, s)
		case t.value.State != Unknown && !d.isRefuted(field, s) && d.heldUntil(field, stamp, s):
			t.next = max(t.next, s.From)
		default:
			d.interrupt(field, forever)
			if d.mayHaveChanged(field, stamp, s) {
				unheld |= only(field)
			}
		}
	}
	d.away = 0
	first := len(d.events)
	for field := range filled(s.values).all() {
		if setting.has(field) && !repeats {
			d.apply(field, s, when, !unheld.has(field))
		}
		t := &d.tracks[field]
		t.stamp, t.project, t.afterEntry = d.stampOf(s, field), s.project, s.order != 0
	}
	if s.event == Commented {
		d.events = append(d.events, event{kind: Commented, field: noField, since: when, at: when, by: s.by, audience: s.audience})
	}
	for i := first; i < len(d.events); i++ {
		d.events[i].project = s.project
	}
	if s.part != 0 {
		d.parts = append(d.parts, partEntry{s, first, len(d.events)})
	}
}

// repeats says that an entry only tells again what the one before it did, as when a move changes both column and swimlane.
func (d *deriver) repeats(s *sighting) bool {
	for field := range s.changed.all() {
		t, before := &d.tracks[field], at(s.before, field)
		if !t.afterEntry || t.next < s.From-entryLag || t.value != at(s.values, field) || before.State == Unknown {
			return false
		}
		if t.setBy == nil || at(t.setBy.before, field) != before || at(t.setBy.stampsBefore, field) != at(s.stampsBefore, field) {
			return false
		}
	}
	return s.changed != 0
}

// stampBefore is a field's stamp just before an entry. It is 0 if the entry itself may have moved it.
func (d *deriver) stampBefore(s *sighting, field int) int64 {
	stamp := d.stampOf(s, field)
	if stamp >= s.From && stamp != d.tracks[field].stamp && s.event != Created && field != d.projectField {
		stamp = 0
	}
	return cmp.Or(at(s.stampsBefore, field), stamp)
}

// isRefuted says that an entry changed a field to the very value that it was thought to hold.
func (d *deriver) isRefuted(field int, s *sighting) bool {
	return d.surelyChanged(field, s) && d.tracks[field].value == s.values[field]
}

// surelyChanged allows for an app that takes one way of storing nothing for a change from another.
func (d *deriver) surelyChanged(field int, s *sighting) bool {
	return s.changed.has(field) && (s.values[field].Number != 0 || s.values[field].Text != "" || field == d.openField)
}

// heldUntil says whether a field kept its value until an entry set it, where the entry does not say what it held.
func (d *deriver) heldUntil(field int, stamp int64, s *sighting) bool {
	switch {
	case d.hasMoved(field, s):
		return false
	case stamp == 0:
		return d.isQuiet(field, s)
	case d.Unstamped.has(field) || s.changed.has(d.projectField):
		return d.tracks[field].unmoved(stamp) && d.isQuiet(field, s) && d.isQuiet(d.projectField, s)
	default:
		return d.tracks[field].unmoved(stamp)
	}
}

// mayHaveChanged says that there is some sign of a change to a field before an entry, which the entry must then not be blamed for.
func (d *deriver) mayHaveChanged(field int, stamp int64, s *sighting) bool {
	t := &d.tracks[field]
	return t.value.State == Unknown || d.hasMoved(field, s) || stamp != 0 && !t.unmoved(stamp) ||
		!d.isFed(t, s) || d.projects[t.project].changesSilently(field, period{t.next, s.From})
}

// passOver follows the stamp of a field that an entry does not show, for as long as the feed explains it.
func (d *deriver) passOver(field int, s *sighting) {
	t, stamp := &d.tracks[field], at(s.stamps, field)
	switch {
	case t.value.State == Unknown || stamp == 0 || stamp == t.stamp && !s.touched.has(field):
	case t.stamp != spoiled && stamp >= s.From && !s.touched.has(field) && d.isFed(t, s):
		t.stamp = stamp
	default:
		t.stamp = spoiled
	}
}

// apply takes in what an entry set a field to. held says that, as far as can be told, nothing else had changed it.
func (d *deriver) apply(field int, s *sighting, when int64, held bool) {
	t, value := &d.tracks[field], s.values[field]
	known := t.value.State != Unknown
	if t.value != value {
		d.interrupt(field, s.To)
	}
	switch {
	case t.value == value:
	case known && (held || s.changed.has(field)), d.surelyChanged(field, s):
		d.change(field, value, when, when, s.by)
	case known: // something else may have changed it first
		d.change(field, value, t.next, s.To, blueprint.ID{})
	}
	t.setBy = s
	t.value, t.from, t.next = value, min(t.from, s.To), max(t.next, s.From)
}

// isFed says that every entry since a field was last seen is among the evidence.
func (d *deriver) isFed(t *track, s *sighting) bool {
	from := t.next
	if t.afterEntry {
		from++
	}
	return s.complete != 0 && s.complete <= from || d.fedFor(t.project, period{from, s.From})
}

// isQuiet says that the feed would have told of a change to a field since it was last seen.
func (d *deriver) isQuiet(field int, s *sighting) bool {
	t := &d.tracks[field]
	if t.value.State == Unknown || !d.isFed(t, s) {
		return false
	}
	p, since := d.projects[t.project], period{t.next, s.From}
	return !p.changesSilently(field, since) && !p.changesSilently(anyField, since)
}

// noteIfSilent tells the project of a change that its feed left out.
// What comes with a move between projects says nothing of its field.
func (d *deriver) noteIfSilent(field int, latest int64, s *sighting) {
	t := &d.tracks[field]
	if s.changed.has(d.projectField) || t.project != s.project && field != d.projectField {
		return
	}
	when := period{t.next, latest + entryLag}
	if d.fedFor(t.project, when) && d.fedFor(s.project, when) {
		d.noteSilent(d.projects[t.project], field, latest)
		// An automatic action sets one field, along with an edit. What writes by itself may set any.
		if latest == at(s.stamps, field) && latest > d.lastEntry+entryLag && (s.kind == seen || latest < s.From) {
			d.noteSilent(d.projects[t.project], anyField, latest)
		}
	}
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
