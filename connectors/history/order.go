package history

import (
	"cmp"
	"slices"
)

// entryLag is how many seconds an app may take between making a change and noting it.
const entryLag = 2

// inOrder puts sightings in the order in which they held, and narrows their periods to fit it.
// The feed's entries are in order by themselves. The others are known only to a few seconds or a minute,
// so each goes to the place in its period where it agrees best with its neighbours.
func inOrder(sightings []sighting) []sighting {
	var ordered, others, reads []sighting
	for _, s := range sightings {
		switch {
		case s.kind == reported && s.order != 0:
			ordered = append(ordered, s)
		case s.kind == reported:
			others = append(others, s)
		case s.kind != logged:
			reads = append(reads, s)
		}
	}
	slices.SortFunc(ordered, func(a, b sighting) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.order, b.order)) })
	for i := len(ordered) - 1; i > 0; i-- {
		if caused(&ordered[i], &ordered[i-1]) {
			ordered[i-1].period = ordered[i].period
			ordered[i], ordered[i-1] = ordered[i-1], ordered[i]
		}
	}
	for _, s := range slices.Concat(notAmong(others, ordered), reads) {
		ordered = slices.Insert(ordered, bestPlace(ordered, &s), s)
	}
	for i := 1; i < len(ordered); i++ {
		if ordered[i].kind != seen { // a read goes last where its place is in doubt, which is no proof that it came so late
			ordered[i].From = min(max(ordered[i].From, ordered[i-1].From), ordered[i].To)
		}
	}
	for i := len(ordered) - 2; i >= 0; i-- {
		ordered[i].To = max(min(ordered[i].To, ordered[i+1].To), ordered[i].From)
	}
	return ordered
}

// caused says that an entry was noted only after one that it set off, as happens with an automatic action.
// The earlier entry then shows both changes, and the later only its own.
func caused(later, earlier *sighting) bool {
	if later.From-earlier.From > entryLag || later.event == Created {
		return later.event == Created
	}
	differing := differences(later.values, earlier.values)
	own := later.changed | later.touched
	return later.by == earlier.by && own != 0 && differing&own == 0 && differing&earlier.changed != 0
}

// differences is the fields that both lists have, with other values.
func differences(a, b []Value) (set fieldSet) {
	for field := range (filled(a) & filled(b)).all() {
		if a[field] != b[field] {
			set |= only(field)
		}
	}
	return set
}

// sameChange says that an entry with no number tells of the same change as another entry.
func sameChange(s, other *sighting) bool {
	near := period{s.From - entryLag, s.To + entryLag}
	return other.kind == reported && near.overlaps(other.period) && s.event == other.event && s.changed&^(other.changed|other.touched) == 0 &&
		differences(s.values, other.values)&s.changed == 0 && differences(s.before, other.before) == 0
}

// matches pairs each entry with another that tells of the same change, if there is one left. It gives their positions, or -1.
func matches(entries, others []sighting) []int {
	found, taken := make([]int, len(entries)), make([]bool, len(others))
	for i := range entries {
		found[i] = -1
		for j := range others {
			if !taken[j] && sameChange(&entries[i], &others[j]) {
				found[i], taken[j] = j, true
				break
			}
		}
	}
	return found
}

func notAmong(entries, others []sighting) (left []sighting) {
	for i, match := range matches(entries, others) {
		if match < 0 {
			left = append(left, entries[i])
		}
	}
	return left
}

func bestPlace(ordered []sighting, s *sighting) int {
	last := len(ordered)
	for last > 0 && mustPrecede(s, &ordered[last-1]) {
		last--
	}
	first := last
	for first > 0 && !mustPrecede(&ordered[first-1], s) {
		first--
	}
	if s.kind == notYet {
		return first
	}
	best, least := last, 0
	for place := last; place >= first && first < last; place-- {
		if count := surprises(ordered[:place], s, ordered[place:]); place == last || count < least {
			best, least = place, count
		}
	}
	return best
}

func mustPrecede(a, b *sighting) bool {
	if !a.overlaps(b.period) {
		return a.To < b.From
	}
	return a.kind != reported && b.kind != reported && a.project == b.project && a.order < b.order
}

// surprises counts the changes that no entry would explain, if s lay between the others.
func surprises(earlier []sighting, s *sighting, later []sighting) (count int) {
	for field := range filled(s.values).all() {
		previous, previousStamp := lastKnown(earlier, field)
		next, nextStamp, ruledOut := nextKnown(later, field)
		value, stamp := s.values[field], at(s.stamps, field)
		count += differ(previous, s.valueBefore(field)) + differ(value, next) - differ(previous, next)
		if value == ruledOut || stamp != 0 && (stamp < previousStamp || nextStamp != 0 && stamp > nextStamp) {
			count++
		}
	}
	return count
}

func differ(a, b Value) int {
	if a.State != Unknown && b.State != Unknown && a != b {
		return 1
	}
	return 0
}

func lastKnown(sightings []sighting, field int) (value Value, stamp int64) {
	for i := len(sightings) - 1; i >= 0 && value.State == Unknown; i-- {
		value, stamp = at(sightings[i].values, field), max(stamp, at(sightings[i].stamps, field))
	}
	return value, stamp
}

// nextKnown also gives the value that the field cannot yet have had, because the next entry changes it to that.
func nextKnown(sightings []sighting, field int) (value Value, stamp int64, ruledOut Value) {
	for i := range sightings {
		s := &sightings[i]
		stamp = cmp.Or(stamp, at(s.stampsBefore, field), at(s.stamps, field))
		if s.changed.has(field) {
			ruledOut = at(s.values, field)
		}
		if at(s.values, field).State != Unknown {
			return s.valueBefore(field), stamp, ruledOut
		}
	}
	return Value{}, stamp, ruledOut
}

// valueBefore is what a field held just before the sighting, as far as the sighting itself tells.
func (s *sighting) valueBefore(field int) Value {
	if (s.changed | s.touched).has(field) {
		return at(s.before, field)
	}
	return at(s.values, field)
}
