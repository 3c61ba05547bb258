package history

import (
	"cmp"
	"slices"

	"graft/blueprint"
)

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
	if stamp == 0 || d.away != 0 || d.Unstamped.has(field) || d.lostItsEntries(s) {
		return
	}
	t.from = max(stamp, d.floor+1, d.arrived())
	if field == d.openField && value == BoolValue(false) && stamp > d.floor {
		t.value = BoolValue(true)
		d.change(field, value, stamp, stamp, blueprint.ID{})
		d.events[len(d.events)-1].project = s.valueBefore(d.projectField).ID()
	}
}

// lostItsEntries says that a new task was deleted, and its entries with it, before the feed was read.
// One of them may have been a move between projects, so its stamps say nothing of the time before s.
func (d *deriver) lostItsEntries(s *sighting) bool {
	isEntry := func(other sighting) bool { return other.kind != seen && other.kind != absent && other.kind != notYet }
	isDeletion := func(other sighting) bool { return other.kind == absent && other.fate == wasDeleted }
	return d.task.bornWatched && s.kind == seen && slices.ContainsFunc(d.task.evidence, isDeletion) && !slices.ContainsFunc(d.task.evidence, isEntry)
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
