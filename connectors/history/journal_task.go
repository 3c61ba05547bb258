package history

import (
	"cmp"
	"slices"
)

// retell replaces a task's past by what its journal says. The changes that were only noticed stay, and new ones are noticed.
func (t telling) retell(known *task, given JournalTask) {
	values, _ := t.byField(given.Fields)
	events := t.journalEvents(given)
	if t.sameTerms {
		noticed := slices.DeleteFunc(slices.Clone(known.events), func(e event) bool { return e.since == e.at || e.field == noField })
		events = append(noticed, events...)
	}
	sortEvents(events)
	for field := range filled(values).all() {
		events = append(events, t.unnotedChanges(known, given, field, values[field], events)...)
	}
	sortEvents(events)
	events = slices.Insert(events, 0, event{kind: Created, field: noField, since: given.Created, at: given.Created, by: given.Creator})

	project, floor := values[t.projectField].ID(), int64(0)
	known.project = project
	for i := len(events) - 1; i >= 0; i-- {
		// All that one edit changes happens in the project that it leads to.
		if i+1 < len(events) && events[i+1].field == t.projectField {
			project = events[i+1].before.ID()
		}
		events[i].project, floor = project, max(floor, t.project(project).Forgotten)
	}
	events = slices.DeleteFunc(events, func(e event) bool {
		p := t.project(e.project)
		return e.at <= p.Forgotten || !t.mayRecord(p, e.at)
	})
	known.given = 0 // so that every event can keep its id
	numberEvents(known, events)
	from := max(given.Created, floor+1)
	known.events, known.values, known.creator, known.given, known.deleted = events, values, given.Creator, given.Modified, false
	known.known = []knownSpan{{period: period{from, max(from, given.Modified)}, fields: t.fields | only(existence), follows: t.fields}}
}

// sortEvents keeps the order of those of one second, in which the noticed ones come first.
func sortEvents(events []event) {
	isExact := func(e event) int { return int(BoolValue(e.since == e.at).Number) }
	slices.SortStableFunc(events, func(a, b event) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(isExact(a), isExact(b))) })
}

func (t telling) journalEvents(given JournalTask) (events []event) {
	for _, entry := range given.Entries {
		at, first := max(entry.At, given.Created), len(events)
		for _, change := range entry.Changes {
			if change.Before == change.After && change.After.State != Unknown {
				continue
			}
			e := t.changeEvent(t.field(change.Field), change.Before, change.After, period{at, at})
			e.by = entry.By
			if e.field == t.projectField {
				events = slices.Insert(events, first, e)
			} else {
				events = append(events, e)
			}
		}
		if entry.Commented {
			events = append(events, event{kind: Commented, field: noField, since: at, at: at, by: entry.By, audience: entry.Audience})
		}
	}
	return events
}

func (t telling) changeEvent(field int, before, after Value, when period) event {
	e := event{kind: Changed, field: field, before: before, after: after, since: when.From, at: when.To}
	if field == t.openField {
		e.kind = Reopened
		if after == BoolValue(false) {
			e.kind = Closed
		}
	}
	return e
}

// unnotedChanges has an event wherever a field's value does not follow from the one before it. The app then changed it without a note.
func (t telling) unnotedChanges(known *task, given JournalTask, field int, present Value, events []event) (unnoted []event) {
	var value Value
	since := given.Created
	notice := func(next Value, by int64) {
		if value.State == Unknown || next.State == Unknown || next == value {
			return
		}
		// What was recorded last held until then.
		if t.sameTerms && at(known.values, field) == value && t.Journal.Read < by {
			since = max(since, t.Journal.Read)
		}
		unnoted = append(unnoted, t.changeEvent(field, value, next, period{min(since, by-1), by}))
	}
	changed := false
	for _, e := range events {
		if e.field == field {
			notice(e.before, e.at)
			value, since, changed = e.after, e.at, true
		}
	}
	if !changed && t.sameTerms {
		value = at(known.values, field)
	}
	// A change that has moved no time of modification is known only to have come before the read.
	latest := given.Modified
	if latest <= max(since, known.given) {
		latest = max(t.journal.Read.Unix(), latest+1)
	}
	notice(present, latest)
	return unnoted
}
