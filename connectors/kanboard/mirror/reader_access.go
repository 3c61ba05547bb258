package mirror

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// With a reader token, the person's own token is used only to learn who they are and which projects are theirs.
// Each such call is a login, which on SQLite can make someone else's edit fail, so there are as few as will do.
const (
	// accessEvery is how often their projects are listed. Nothing is shown on a list older than accessLifetime.
	accessEvery    = 50 * time.Second
	accessLifetime = time.Minute
	// profileEvery is for what the person's own token tells, but which decides nothing that they see.
	profileEvery = 5 * time.Minute
	// Roles are asked for in the person's projects, and in the newest roleScanLength ids up to roleScanAhead past their last.
	roleScanAhead  = 50
	roleScanLength = 500
)

// roles is the part that has the person's role in each project, as the reader token tells it.
const roles Part = "roles"

// UseReader gives the mirror a reader token, before it is first used.
func (m *Mirror) UseReader(reader *rpc.Reader) { m.reader = reader }

// readerUsable says whether there is a reader token that Kanboard has not refused.
func (m *Mirror) readerUsable(ctx context.Context) (bool, error) {
	if m.reader == nil {
		return false, nil
	}
	refused, err := m.reader.Refused(context.WithoutCancel(ctx))
	return !refused, err
}

// chooseToken has the update go on with the reader token if it is usable, and otherwise with the person's own.
func (u *updater) chooseToken(ctx context.Context) error {
	usable, err := u.readerUsable(ctx)
	if err != nil {
		return err
	}
	u.client = &caller{own: u.own, members: u.team.tokensFor(u.asker), viewer: func() viewer {
		u.lock.Lock()
		defer u.lock.Unlock()
		return u.index.viewer()
	}}
	if usable {
		u.client.reader, u.client.members.besideReader = u.reader, true
	}
	if usable != u.index.ByReader {
		u.index.switchToken(usable)
	}
	return nil
}

// switchToken keeps what both tokens read alike, and forgets the rest. It changes no project in place.
func (index *Index) switchToken(byReader bool) {
	index.ByReader, index.Costs, index.Memberships = byReader, map[Part]time.Duration{}, nil
	index.forgetGroups()
	index.forgetFeeds(index.allFeeds()...)
	delete(index.Marks, roles)
	for id, p := range index.Projects {
		if IsCustomRole(p.Role) || p.Marks[Tasks].Fault == forbiddenFault {
			delete(index.Projects, id)
			index.project(id).ProjectRecord = p.ProjectRecord
		}
	}
}

// shown is the index as this process may show it. Only a reader token reads groups, and projects with a custom role.
func (m *Mirror) shown(index *Index) *Index {
	if !index.ByReader || m.reader != nil {
		return index
	}
	narrowed := *index
	narrowed.Projects, narrowed.Marks, narrowed.Feeds = maps.Clone(index.Projects), maps.Clone(index.Marks), maps.Clone(index.Feeds)
	narrowed.switchToken(false)
	return &narrowed
}

// ownTokenInterval is how often a part is read that only the person's own token can read. It is zero for any other.
func (index *Index) ownTokenInterval(part Part, w Wants) time.Duration {
	switch part {
	case poll:
		return accessEvery
	case archive:
		if slices.ContainsFunc(index.scope(w), func(p *Project) bool { return !bool(p.Active) }) {
			return accessEvery
		}
		return profileEvery
	case me:
		if w.Has(Comments) || w.Groups || index.Profile.Me.Role != userRole {
			return accessEvery
		}
		return profileEvery
	case Record:
		return max(profileEvery, time.Duration(len(index.Projects))*time.Minute) // one login for each archived project
	default:
		return 0
	}
}

// checksWrite says that a job reads a record again for a change that is about to be made. Their own token does that too.
func (index *Index) checksWrite(j job, w Wants) bool {
	rereading := len(w.Reread.Tasks)+len(w.Reread.Subtasks)+len(w.Reread.Links) > 0 && !index.Shared // in a team, only the writer does
	return rereading && j.Stale && (j.part == Tasks || j.part == Tags || j.task != 0) && !IsCustomRole(index.Projects[j.project].Role)
}

// accessUnchecked says that nothing may be shown until the person's own token has been tried.
// If it has just been tried and Kanboard is down, what was read for them before is shown, with its age.
func (index *Index) accessUnchecked(w Wants, now instant) bool {
	parts := index.accountParts(w)
	if !index.ByReader || !slices.Contains(parts, poll) {
		return false
	}
	return slices.ContainsFunc(parts, func(part Part) bool {
		read := index.Marks[part].Read
		justFailed := index.Trouble != "" && now.since(index.TroubleAt) < accessLifetime && index.TroubleAt.since(read) >= accessEvery
		return index.ownTokenInterval(part, w) == accessEvery && now.since(read) >= accessLifetime && !justFailed
	})
}

// accessDue says that a long update must stop sending, to check the person's access again.
func (u *updater) accessDue() bool {
	return u.index.ByReader && !u.index.Shared && u.queue[0].stage() > siteStage && u.instant().since(u.index.Marks[poll].Tried) >= accessEvery
}

// forgetIfLockedOut drops all that was read, once Kanboard refuses the person's own token. The reader token would go on working.
func (u *updater) forgetIfLockedOut(err error) {
	if !u.index.ByReader || !errors.Is(err, rpc.ErrRefused) {
		return
	}
	clear(u.index.Projects)
	clear(u.index.People)
	clear(u.index.Marks)
	u.index.forgetGroups()
	u.index.forgetFeeds(feed)
}

// refreshesAccess says whether a read anew includes what the person's own token tells.
// With a reader token only the first in a minute does, so that refreshing in a loop causes no more logins.
func (u *updater) refreshesAccess() bool {
	now, last := u.instant(), u.index.Refreshed
	u.index.Refreshed = now
	return !u.index.ByReader || now.since(last) >= accessLifetime
}

// fetchZone asks for the application's time zone, which holds for a profile that has none.
func (u *updater) fetchZone(j job) fetch {
	return fetching(j, "getTimezone", func(name rpc.Text, _ Mark) {
		u.index.Profile.Zone = name
		if own := u.index.Profile.Me.Zone; j.byReader && own != "" {
			u.index.Profile.Zone = own
		}
	})
}

// fetchRoles also asks about projects that are not the person's, which tells at no cost when their list has changed.
func (u *updater) fetchRoles(j job) fetch {
	v := u.index.viewer()
	last := slices.Max(append(v.projects, 0)) + roleScanAhead
	ids := slices.Clone(v.projects)
	for id := max(last-roleScanLength, 0) + 1; id <= last; id++ {
		ids = append(ids, id)
	}
	ids = distinct(ids)
	found, calls := make([]rpc.Text, len(ids)), make([]rpc.Call, len(ids))
	for i, id := range ids {
		calls[i] = roleCall(id, v.user, &found[i])
	}
	return fetch{
		job: j, costs: roles,
		read: func(ctx context.Context, client *caller) (rpc.Timing, error) { return client.scan(ctx, calls) },
		keep: func(mark Mark) error {
			u.index.keepRoles(ids, found, mark)
			return nil
		},
	}
}

// keepRoles has the person's own token list their projects again if they have joined or left one. That list decides.
func (index *Index) keepRoles(ids []int64, found []rpc.Text, mark Mark) {
	memberships := []int64{}
	for i, id := range ids {
		if found[i] != "" {
			memberships = append(memberships, id)
		}
		if p := index.Projects[id]; p != nil {
			p.Role, p.Marks[Role] = string(found[i]), mark
		}
	}
	if index.Memberships != nil && !slices.Equal(memberships, index.Memberships) {
		index.Marks.markStale(poll, archive)
	}
	index.Memberships = memberships
}
