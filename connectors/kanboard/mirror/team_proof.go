package mirror

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/internal/xslices"
)

// A member's own token is used only for what nobody else's can tell. While they look, that is one call a minute.
const (
	// proofEvery leaves time for an open view's next poll and for the call, before accessLifetime is over.
	proofEvery = 55 * time.Second
	// profileLifetime is for what decides nothing that Kanboard's pages would hide from them: their zone, their language and custom roles.
	profileLifetime = 30 * time.Minute
	// archiveLifetime is how long the list with archived projects, or an archived project's record, serves an open view.
	archiveLifetime = 10 * time.Minute
	// roleBatch roles are asked for in one request. The open views of a whole team ask again for at most roleCalls a minute.
	roleBatch = 6
	roleCalls = 20
	// proofRetry is how long an open view waits after a failed call. It leaves time for one more try before the proof runs out.
	proofRetry = 2 * time.Second
	// maxSteps bounds the steps of one proof, those for roles aside. Each is a login, and what is left unproved is not shown.
	maxSteps = 8
)

// proof works out which of a member's own calls a request needs, and makes them.
type proof struct {
	*Member
	request *request
	began   instant
	// calls counts the steps that were made, and roleSteps those that asked for roles.
	calls, roleSteps int
	// unbudgeted asks for roles whatever the team has spent on them.
	unbudgeted bool
}

func (m *Member) newProof(r *request) *proof {
	p := &proof{Member: m, request: r, began: r.began}
	switch since := r.Reread.Since; {
	case r.thorough:
		m.change(func(a *account) {
			a.marks.markStale(me, poll, archive, checked)
			for _, id := range a.ids {
				a.editProject(id, func(m *membership) { m.roleMark.Stale = true })
			}
		})
	case r.rereading && (since.IsZero() || r.account.marks[poll].Read < instant(since.UnixMilli())):
		m.change(func(a *account) { a.marks.markStale(poll) })
	}
	return p
}

// prove makes the calls that are due, one step at a time, so that a long one holds up no other request of the member's.
func (p *proof) prove(ctx context.Context) error {
	byReader, err := p.team.mirror.readerUsable(ctx)
	before := p.calls - p.roleSteps
	for err == nil && p.calls-p.roleSteps-before < maxSteps && p.nextStep(byReader) != nil {
		a := p.account.Load()
		if p.request.watching && a.trouble != nil && p.team.mirror.instant().since(a.troubleAt) < proofRetry {
			return a.trouble
		}
		err = p.whileProving(ctx, func() error {
			step := p.nextStep(byReader) // another request may have made it meanwhile
			if step == nil {
				return nil
			}
			p.calls++
			return step(ctx)
		})
	}
	return err
}

func (m *Member) whileProving(ctx context.Context, work func() error) error {
	if err := enter(ctx, m.proving); err != nil {
		return err
	}
	defer func() { <-m.proving }()
	return work()
}

// lifetime is how old something may be that an open view lets live so long.
func (p *proof) lifetime(whileWatching time.Duration) time.Duration {
	if p.request.watching || p.request.rereading {
		return whileWatching
	}
	return proofEvery
}

// isOld judges by when the request began, so that a slow one does not chase its own reads.
func (p *proof) isOld(mark Mark, lifetime time.Duration) bool {
	return mark.Read == 0 || mark.Stale || mark.Read < p.began && p.began.since(mark.Read) >= lifetime
}

// nextStep is nil when nothing is due.
func (p *proof) nextStep(byReader bool) func(context.Context) error {
	a, now, w := p.account.Load(), p.team.mirror.instant(), p.request.Wants
	w.account = a
	if p.isOld(a.marks[me], p.lifetime(profileLifetime)) || a.showsByRole(w) && now.since(a.marks[me].Read) >= proofEvery {
		return func(ctx context.Context) error { return p.readProfile(ctx, p.lifetime(profileLifetime)) }
	}
	if !w.listsProjects() && !w.Restricted {
		return nil
	}
	if part := p.listDue(a, w, now); part != "" {
		return func(ctx context.Context) error { return p.list(ctx, part, a.marks[poll].Urgent) }
	}
	if len(w.Parts) == 0 {
		return nil
	}
	unchecked := slices.ContainsFunc(a.ids, func(id int64) bool { return !a.projects[id].checked })
	if unchecked || a.byReader != byReader || p.isOld(a.marks[checked], p.lifetime(profileLifetime)) {
		return func(ctx context.Context) error { return p.checkAll(ctx, byReader) }
	}
	if due := p.rolesDue(a, w); len(due) > 0 {
		return func(ctx context.Context) error {
			p.roleSteps++
			return p.readRoles(ctx, due, byReader)
		}
	}
	return nil
}

// listDue says which list to ask for, if any. Either proves access to active projects. Only poll brings their stamps, which
// other members' lists often have, and only archive has the archived projects.
func (p *proof) listDue(a *account, w Wants, now instant) Part {
	index := p.team.mirror.current()
	covered := a.ids
	if w.Only != 0 && !w.Has(Links) {
		covered = xslices.Filter(a.ids, func(id int64) bool { return id == w.Only })
	}
	expiring, archived, stampsOld := now.since(a.lastListed()) >= proofEvery, false, a.marks[poll].Stale || a.trouble != nil
	for i, listed := range p.team.listingsOf(covered) {
		if !bool(listed.Active) && !w.Archived && w.Only == 0 {
			continue
		}
		unproved := !a.proves(index, covered[i], now, proofEvery)
		expiring, archived = expiring || unproved, archived || unproved && !bool(listed.Active)
		lifetime := proofEvery
		if !listed.Active {
			lifetime = p.lifetime(archiveLifetime)
		}
		stampsOld = stampsOld || p.isOld(listed.mark, lifetime)
	}
	switch {
	case archived || a.marks[archive].Read == 0 || a.marks[archive].Stale:
		return archive
	case w.Archived && p.isOld(a.marks[archive], p.lifetime(archiveLifetime)):
		return archive
	case stampsOld:
		return poll
	case !expiring:
		return ""
	case p.isOld(a.marks[archive], archiveLifetime/2): // in place of a proof, it costs no call
		return archive
	default:
		return poll
	}
}

// rolesDue lists the projects in which to ask for the member's role next.
func (p *proof) rolesDue(a *account, w Wants) []int64 {
	if !w.Has(Role) && (!a.byReader || !slices.Contains(w.Spare, Role)) {
		return nil
	}
	due := xslices.Filter(a.ids, func(id int64) bool {
		m := a.projects[id]
		return !m.refused && (w.Only == 0 || id == w.Only || w.Has(Links)) && p.isOld(m.roleMark, proofEvery)
	})
	if a.byReader {
		return due
	}
	slices.SortStableFunc(due, func(x, y int64) int { return cmp.Compare(a.projects[x].roleMark.Read, a.projects[y].roleMark.Read) })
	due = due[:min(len(due), roleBatch)]
	if !p.request.watching || p.unbudgeted {
		return due
	}
	if p.roleSteps > 0 { // the view's next poll goes on
		return nil
	}
	room := p.team.roleCallsLeft()
	return slices.DeleteFunc(due, func(id int64) bool {
		room--
		return room < 0 && a.projects[id].roleMark.Read != 0 && !a.projects[id].roleMark.Stale
	})
}

// call sends calls with the member's own token. They are not held to the pace of reading, since a late proof takes their views away.
func (m *Member) call(ctx context.Context, calls ...rpc.Call) (Mark, error) {
	client := m.client.Load()
	if client == nil {
		return Mark{}, errLeft
	}
	if err := enter(ctx, m.team.ownCalls); err != nil {
		return Mark{}, err
	}
	defer func() { <-m.team.ownCalls }()
	sent := m.team.mirror.instant()
	timing, err := client.Unpaced().Measure(ctx, calls...)
	now := m.team.mirror.instant()
	if _, remote := errors.AsType[*rpc.Error](err); err == nil || remote {
		m.noteAnswer(err, now)
	}
	return Mark{Read: sent, Tried: sent, Ended: now, ServerEnded: cmp.Or(timing.Date, now.Time()).Unix()}, err
}

// noteAnswer takes in how Kanboard took the member's token. Once it refuses that, they have no project.
func (m *Member) noteAnswer(err error, now instant) {
	m.change(func(a *account) {
		if err == nil || errors.Is(err, rpc.ErrForbidden) {
			a.answered, a.trouble = now, nil
		} else {
			a.trouble, a.troubleAt = err, now
		}
		if errors.Is(err, rpc.ErrRefused) {
			a.projects, a.marks = map[int64]membership{}, Marks{}
		}
	})
}

// applicationZone is the time zone of everyone whose profile has none.
type applicationZone struct {
	name rpc.Text
	read instant
}

// readProfile asks for the application's zone too, if the member has none of their own and nobody has asked within lifetime.
func (m *Member) readProfile(ctx context.Context, lifetime time.Duration) error {
	var profile Profile
	mark, err := m.call(ctx, rpc.Call{Method: "getMe", Result: &profile.Me})
	if err != nil {
		return err
	}
	m.team.mu.Lock()
	zone := m.team.zone
	m.team.mu.Unlock()
	if profile.Me.Zone == "" && (mark.Read.since(zone.read) >= lifetime || m.account.Load().marks[me].Stale) {
		if _, err := m.call(ctx, rpc.Call{Method: "getTimezone", Result: &zone.name}); err != nil {
			return err
		}
		m.team.mu.Lock()
		m.team.zone = applicationZone{name: zone.name, read: mark.Read}
		m.team.mu.Unlock()
	}
	profile.Zone = cmp.Or(profile.Me.Zone, zone.name)
	m.change(func(a *account) { a.profile, a.marks[me] = profile, mark })
	return nil
}

// checkAll finds the member's projects that the API refuses them. The reader token can read those too.
func (m *Member) checkAll(ctx context.Context, byReader bool) error {
	before, began := m.account.Load(), m.team.mirror.instant()
	var refused []int64
	if !byReader {
		groups := [][]int64{xslices.Filter(before.ids, func(id int64) bool { return !before.projects[id].refused })}
		for _, id := range before.ids {
			if before.projects[id].refused {
				groups = append(groups, []int64{id})
			}
		}
		for _, group := range groups {
			found, err := m.findRefused(ctx, group)
			if err != nil {
				return err
			}
			refused = append(refused, found...)
		}
	}
	m.change(func(a *account) {
		a.marks[checked], a.byReader = Mark{Read: began, Tried: began}, byReader
		for _, id := range before.ids {
			a.editProject(id, func(m *membership) { m.setRefused(slices.Contains(refused, id)) })
		}
	})
	return nil
}

// setRefused has a project that is newly refused listed again, since the member may instead have lost it.
func (m *membership) setRefused(refused bool) {
	if refused && !m.refused {
		m.listed, m.role, m.roleMark = 0, "", Mark{}
	}
	m.checked, m.refused, m.tokenRefused = true, refused, false
}

// findRefused takes one call for any number of projects if the API refuses none, and otherwise halves them.
func (m *Member) findRefused(ctx context.Context, projects []int64) ([]int64, error) {
	if len(projects) == 0 {
		return nil, nil
	}
	_, err := m.call(ctx, activitiesCall(projects, nil))
	switch {
	case !errors.Is(err, rpc.ErrForbidden):
		return nil, err
	case len(projects) == 1:
		return projects, nil
	}
	first, err := m.findRefused(ctx, projects[:len(projects)/2])
	if err != nil {
		return nil, err
	}
	second, err := m.findRefused(ctx, projects[len(projects)/2:])
	return slices.Concat(first, second), err
}

// recheck says whether the member has lost any of some projects, after Kanboard refused their token a call about them.
func (m *Member) recheck(ctx context.Context, projects []int64, besideReader bool) (lost bool, err error) {
	refused, err := m.findRefused(ctx, projects)
	m.change(func(a *account) {
		for _, id := range refused {
			a.editProject(id, func(m *membership) {
				m.setRefused(!besideReader)
				m.tokenRefused = true
			})
		}
	})
	return len(refused) > 0, err
}

func (m *Member) readRoles(ctx context.Context, projects []int64, byReader bool) (err error) {
	user, sent := m.account.Load().profile.Me, m.team.mirror.instant()
	found, calls := make([]rpc.Text, len(projects)), make([]rpc.Call, len(projects))
	for i, id := range projects {
		calls[i] = roleCall(id, user, &found[i])
	}
	if byReader {
		_, err = caller{reader: m.team.mirror.reader}.scan(ctx, calls)
	} else {
		m.team.spendRoleCalls(len(calls))
		_, err = m.call(ctx, calls...)
	}
	if errors.Is(err, rpc.ErrForbidden) {
		if lost, failure := m.recheck(ctx, projects, false); lost || failure != nil {
			return failure
		}
	}
	if err != nil {
		return err
	}
	m.change(func(a *account) {
		for i, id := range projects {
			a.editProject(id, func(m *membership) {
				m.role, m.roleMark = string(found[i]), Mark{Read: sent, Tried: sent}
				if m.role == "" {
					m.listed = 0
				}
			})
		}
	})
	return nil
}
