package history

import (
	"cmp"

	"graft/blueprint"
)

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
