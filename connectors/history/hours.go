package history

import (
	"cmp"
	"math"
	"slices"

	"graft/blueprint"
)

// Time entries follow from the rises of a task's hours spent. A fall takes back the latest rises,
// so that hours which were corrected, or removed and entered again, count once.

// leastHours is below what an app's own rounding leaves over.
const leastHours = 0.005

// partEntry is an entry about a part of a task, with the positions of the events that it made.
type partEntry struct {
	*sighting
	first, end int
}

// rise is a time entry, with the time since which its hours may have been worked.
type rise struct {
	TimeEntry
	since int64
}

// tally adds up the rises of one task.
type tally struct {
	rises []rise
	// last is when the hours last changed, and parts what each part held then, where that is known.
	last  int64
	parts map[int64]float64
}

func (d *deriver) timeEntries() []TimeEntry {
	sum := tally{parts: map[int64]float64{}}
	if s := d.firstHours; s != nil {
		sum.last = d.task.created
		if d.task.created > d.floor && (s.event == Created || d.task.bornWatched) {
			hours := cmp.Or(s.valueBefore(d.spentField), s.values[d.spentField]).Number
			sum.add(TimeEntry{At: s.From, Hours: hours, User: creatorIn(s), Exact: s.event == Created})
		}
		sum.last = s.From
	}
	parts := d.parts
	for i := 0; i <= len(d.events); i++ {
		for len(parts) > 0 && parts[0].first <= i {
			sum.addPart(parts[0].sighting, d.spentIn(d.events[parts[0].first:parts[0].end]))
			i, parts = parts[0].end, parts[1:]
		}
		if e := d.spentIn(d.events[i:min(i+1, len(d.events))]); e != nil {
			sum.add(riseOf(e))
			clear(sum.parts)
		}
	}
	return d.withLogged(sum.rises)
}

func creatorIn(s *sighting) blueprint.ID {
	if s.event == Created {
		return s.by
	}
	return blueprint.ID{}
}

// spentIn finds a change of the hours spent from one known total to another.
func (d *deriver) spentIn(events []event) *event {
	i := slices.IndexFunc(events, func(e event) bool {
		return e.kind == Changed && e.field == d.spentField && e.before.State != Unknown
	})
	if i < 0 {
		return nil
	}
	return &events[i]
}

func riseOf(e *event) TimeEntry {
	return TimeEntry{User: e.by, At: e.at, Hours: e.after.Number - e.before.Number, Exact: e.since == e.at}
}

// addPart goes by the part's own hours where it can. The task's total may have fallen meanwhile, since the parts' sum replaces it.
func (t *tally) addPart(s *sighting, total *event) {
	before, known := t.parts[s.part]
	if s.newPart {
		before, known = 0, true
	}
	switch {
	case known:
		t.add(TimeEntry{User: s.by, At: s.From, Hours: s.hours - before, Exact: true})
	case total != nil:
		t.add(riseOf(total))
	}
	t.parts[s.part] = s.hours
}

func (t *tally) add(entry TimeEntry) {
	if entry.Hours == 0 {
		return
	}
	if entry.Hours > 0 {
		t.rises = append(t.rises, rise{entry, t.last})
	}
	for i := len(t.rises) - 1; i >= 0 && entry.Hours < 0; i-- {
		taken := min(t.rises[i].Hours, -entry.Hours)
		t.rises[i].Hours, entry.Hours = t.rises[i].Hours-taken, entry.Hours+taken
	}
	t.last = entry.At
}

// withLogged adds the hours that an import dated, and takes them out of the rises that noticed them.
func (d *deriver) withLogged(rises []rise) (entries []TimeEntry) {
	for _, s := range d.task.evidence {
		if s.kind != logged {
			continue
		}
		entries = append(entries, TimeEntry{User: s.by, At: s.From, Hours: s.hours, Exact: true})
		for i := range rises {
			if (period{rises[i].since, rises[i].At + entryLag}).holds(s.From) {
				taken := min(rises[i].Hours, s.hours)
				rises[i].Hours, s.hours = rises[i].Hours-taken, s.hours-taken
			}
		}
	}
	for _, r := range rises {
		if r.Hours >= leastHours {
			r.Hours = math.Round(r.Hours*1e6) / 1e6 // a difference of two decimals is a decimal
			entries = append(entries, r.TimeEntry)
		}
	}
	slices.SortStableFunc(entries, func(a, b TimeEntry) int { return cmp.Compare(a.At, b.At) })
	numberTimeEntries(d.task, entries)
	return entries
}

// numberTimeEntries lets an entry keep its id when it is dated more closely, or some of its hours are taken back.
func numberTimeEntries(t *task, entries []TimeEntry) {
	old := slices.Clone(t.hours)
	for i := range entries {
		e := &entries[i]
		match := slices.IndexFunc(old, func(o TimeEntry) bool { return o.At > t.given && (o.At == e.At || !o.Exact && o.At > e.At) })
		if match >= 0 {
			e.ID = old[match].ID
			old = slices.Delete(old, match, match+1)
		} else {
			t.lastID++
			e.ID = t.lastID
		}
	}
}
