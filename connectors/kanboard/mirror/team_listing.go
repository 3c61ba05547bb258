package mirror

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// A member's lists of projects prove their access, and also tell the whole team which projects there are and which have changed.

// listedProject is what the latest list of any member said of a project. The mark is Urgent if a write called for that list.
type listedProject struct {
	ProjectRecord
	mark Mark
}

func (t *Team) listingsOf(projects []int64) []listedProject {
	t.mu.Lock()
	defer t.mu.Unlock()
	return xslices.Map(projects, func(id int64) listedProject { return t.listings[id] })
}

// forgetListing drops the record of a project that has left the copy, unless someone has just listed it again.
func (t *Team) forgetListing(p *Project) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.mirror.instant().since(t.listings[p.id()].mark.Ended) >= proofRetry {
		delete(t.listings, p.id())
	}
}

// lists is a member's active projects and all their projects. Each is nil unless it was asked for.
type lists struct {
	active           map[int64]ProjectRecord
	all              map[int64]rpc.Text
	polled, archived Mark
}

// list asks for one of the lists poll and archive, and for the other too if the first leaves something open.
func (m *Member) list(ctx context.Context, first Part, urgent bool) error {
	var l lists
	reads := []func(context.Context, *Member) error{l.readActive, l.readAll}
	if first == archive {
		slices.Reverse(reads)
	}
	for _, read := range reads {
		if err := read(ctx, m); err != nil {
			return err
		}
		if m.isSettledBy(l) {
			break
		}
	}
	l.polled.Urgent = urgent
	m.team.keepLists(m.account.Load().ids, l)
	m.change(l.keepIn)
	return nil
}

func (l *lists) readActive(ctx context.Context, m *Member) (err error) {
	var records []ProjectRecord
	l.polled, err = m.call(ctx, rpc.Call{Method: "getMyProjects", Result: &records})
	l.active = map[int64]ProjectRecord{}
	for _, record := range records {
		record.Active = true
		l.active[int64(record.ID)] = record
	}
	return err
}

func (l *lists) readAll(ctx context.Context, m *Member) (err error) {
	var names rpc.Map
	l.archived, err = m.call(ctx, rpc.Call{Method: "getMyProjectsList", Result: &names})
	l.all = map[int64]rpc.Text{}
	for text, name := range names {
		if id, _ := strconv.ParseInt(text, 10, 64); id != 0 { // what is no number names nothing
			l.all[id] = name
		}
	}
	return err
}

// isSettledBy says that one list is enough: no active project has gone from the first, or nothing is new in the second.
func (m *Member) isSettledBy(l lists) bool {
	a := m.account.Load()
	known := m.team.listingsOf(a.ids)
	if l.all == nil {
		return !slices.ContainsFunc(known, func(listed listedProject) bool {
			_, isActive := l.active[int64(listed.ID)]
			return !isActive && (bool(listed.Active) || listed.ID == 0)
		})
	}
	unchanged := xslices.Filter(known, func(listed listedProject) bool {
		name, stays := l.all[int64(listed.ID)]
		return stays && name == listed.Name
	})
	return len(unchanged) == len(l.all)
}

// keepLists takes in the records that a member's lists brought. before has the projects that they had until then.
func (t *Team) keepLists(before []int64, l lists) {
	if l.active == nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	keep := func(record ProjectRecord) {
		last := t.listings[int64(record.ID)]
		if last.Active != record.Active {
			t.readers = nil // only active projects have a feed
		}
		if last.mark.Read <= l.polled.Read || l.polled.Read.since(last.mark.Read) > accessLifetime { // more means that the clock was set back
			t.listings[int64(record.ID)] = listedProject{ProjectRecord: record, mark: l.polled}
		}
	}
	archived := before
	if l.all != nil {
		archived = slices.Collect(maps.Keys(l.all))
	}
	for _, id := range archived {
		record := t.listings[id].ProjectRecord
		if _, isActive := l.active[id]; isActive {
			continue
		}
		record.ID, record.Active = rpc.Int(id), false
		if l.all != nil {
			record.Name = l.all[id]
		}
		keep(record)
	}
	for _, record := range l.active {
		keep(record)
	}
}

// keepIn has a member's account say what their lists do.
func (l lists) keepIn(a *account) {
	keep := func(id int64, listed instant) {
		m, known := a.projects[id]
		if !known {
			m.since = l.polled.Read
		}
		// The reader token's refusal only meant that they had no role then.
		m.listed, m.refused = max(m.listed, listed), m.refused && !a.byReader
		a.projects[id] = m
	}
	if l.all != nil {
		a.marks[archive] = l.archived
		maps.DeleteFunc(a.projects, func(id int64, _ membership) bool {
			_, stays := l.all[id]
			return !stays
		})
	}
	for id := range l.all {
		keep(id, l.archived.Read)
	}
	for id := range l.active {
		keep(id, l.polled.Read)
	}
	if l.active != nil {
		a.marks[poll] = Mark{Read: l.polled.Read, Tried: l.polled.Tried}
	}
}
