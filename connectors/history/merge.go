package history

import (
	"cmp"
	"context"
	"slices"

	"graft/blueprint"
)

// Import is a part of one project's past that comes from elsewhere than the app's feed, such as a file.
type Import struct {
	Project blueprint.ID
	// Entries that have the feed's own numbers are the same as the feed's. See Entry.Number for the others.
	// An entry whose task has no Created is of the recorded task that had its id at the time.
	Entries []Entry
	// Complete says that no entry is left out from the first to the last, for the fields that the entries show.
	Complete bool
	Hours    []Hours
	// Names are stored only for records that have none.
	Names []Name
}

// Hours is work on a task that the app dated itself, as with a timer.
type Hours struct {
	// Task needs only its ID, and its Created if that is known.
	Task Snapshot
	User blueprint.ID
	// At is when the hours were added to the task's total.
	At    int64
	Hours float64
}

// Merged counts the entries and hours of an import.
type Merged struct {
	Added, Known int
	// Unmatched ones are of tasks that history does not have in any project.
	Unmatched int
}

// Merge adds an import to what is recorded, in one transaction. A change that was already recorded stays one event,
// with the better of the two times, so merging again changes nothing. Record the project's tasks first.
// Since the owner asks for this past, it is stored even if it was once forgotten.
func (s Store) Merge(ctx context.Context, given Import) (merged Merged, err error) {
	err = s.record(ctx, func(r *recording) error {
		p := r.project(given.Project)
		m := merger{finder: r.newFinder(), unnumbered: map[*task][]sighting{}}
		if err := m.addEntries(ctx, given); err != nil {
			return err
		}
		if err := m.addHours(ctx, given); err != nil {
			return err
		}
		if merged = m.Merged; merged.Added > 0 {
			p.Forgotten = 0
			p.forgetDigests()
		}
		if since := firstTime(given.Entries); since != 0 {
			p.Imported = min(cmp.Or(p.Imported, since), since)
		}
		return r.saveNames(ctx, given.Names, false)
	})
	return merged, err
}

// firstTime is 0 if there are no entries.
func firstTime(entries []Entry) (first int64) {
	for _, entry := range entries {
		first = min(cmp.Or(first, entry.At), entry.At)
	}
	return first
}

type merger struct {
	*finder
	Merged
	unnumbered map[*task][]sighting
}

func (m *merger) count(added bool) {
	if added {
		m.Added++
	} else {
		m.Known++
	}
}

func (m *merger) addEntries(ctx context.Context, given Import) error {
	var complete int64
	if given.Complete {
		complete = firstTime(given.Entries)
	}
	var tasks []*task
	for _, entry := range given.Entries {
		s := m.entrySighting(given.Project, entry)
		s.complete = complete
		t, err := m.find(ctx, entry.Task, s.To)
		switch {
		case err != nil:
			return err
		case t == nil:
			m.Unmatched++
		case entry.Number != 0:
			m.count(m.addEntry(t, s))
			m.trustSince(t, s)
		case s.From <= t.given:
			m.Known++
		default:
			if m.unnumbered[t] == nil {
				tasks = append(tasks, t)
			}
			m.unnumbered[t] = append(m.unnumbered[t], s)
		}
	}
	for _, t := range tasks {
		m.addUnnumbered(t, m.unnumbered[t])
	}
	return nil
}

// trustSince lets an entry that the feed gave too know that the import has all before it.
func (m *merger) trustSince(t *task, entry sighting) {
	for i := range t.evidence {
		s := &t.evidence[i]
		if s.kind == reported && s.order == entry.order && s.From == entry.From && entry.complete != 0 && (s.complete == 0 || entry.complete < s.complete) {
			s.complete = entry.complete
			m.markChanged(t)
		}
	}
}

// addUnnumbered keeps, of two entries for one change, the one with the closer time.
func (m *merger) addUnnumbered(t *task, entries []sighting) {
	for i, match := range matches(entries, t.evidence) {
		m.count(match < 0)
		switch {
		case match < 0:
			m.add(t, entries[i])
		case t.evidence[match].order == 0 && entries[i].To-entries[i].From < t.evidence[match].To-t.evidence[match].From:
			t.evidence[match] = entries[i]
			m.markChanged(t)
		}
	}
}

func (m *merger) addHours(ctx context.Context, given Import) error {
	// Two timers may stop in one second with the same hours, so each stored entry stands for only one.
	unclaimed := map[*task][]sighting{}
	for _, hours := range given.Hours {
		t, err := m.find(ctx, hours.Task, hours.At)
		if err != nil {
			return err
		}
		if t == nil {
			m.Unmatched++
			continue
		}
		if _, listed := unclaimed[t]; !listed {
			unclaimed[t] = slices.Clone(t.evidence)
		}
		i := slices.IndexFunc(unclaimed[t], func(s sighting) bool {
			return s.kind == logged && s.From == hours.At && s.by == hours.User && s.hours == hours.Hours
		})
		isNew := i < 0 && hours.At > t.given
		if m.count(isNew); isNew {
			m.add(t, sighting{kind: logged, period: period{hours.At, hours.At}, project: given.Project, by: hours.User, hours: hours.Hours})
		} else if i >= 0 {
			unclaimed[t] = slices.Delete(unclaimed[t], i, i+1)
		}
	}
	return nil
}
