package mirror

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"graft/connectors/cache"
	"graft/connectors/kanboard/rpc"
)

// errOtherToken says that a member's token no longer reads what it was chosen for. The update plans again without it.
var errOtherToken = errors.New("another member's token must read this")

// memberTokens sends the calls of a team's updater, each with the token of a member who may read its project.
type memberTokens struct {
	team  *Team
	asker *Member
	// homes has the project of each task that the calls name.
	homes   map[int64]int64
	limit   time.Duration
	unpaced bool
	// besideReader says that the reader token reads all that it can.
	besideReader bool
}

// tokensFor is zero for a nil team.
func (t *Team) tokensFor(asker *Member) memberTokens { return memberTokens{team: t, asker: asker} }

// about gives a caller that knows the projects of a batch's tasks.
func (c caller) about(batch []fetch) *caller {
	c.members.homes = map[int64]int64{}
	for i := range batch {
		c.members.homes[batch[i].task] = batch[i].project
	}
	return &c
}

func (c memberTokens) projectsOf(calls ...rpc.Call) (projects []int64) {
	for _, call := range calls {
		several, _ := call.Params["project_ids"].([]int64)
		project, _ := idParam(call, "project_id")
		if task, ofTask := idParam(call, "task_id"); ofTask {
			project = c.homes[task]
		}
		projects = append(append(projects, several...), project)
	}
	return distinct(projects)
}

// dependsOnRole says that Kanboard leaves restricted comments out of a call's reply.
func dependsOnRole(call rpc.Call) bool {
	return call.Method == detailKinds[Comments].method || strings.HasPrefix(call.Method, "getProjectActivit")
}

// measure sends calls with the reader token, unless that is nil. A task's details are given only once it is known to be in its project.
func (c memberTokens) measure(ctx context.Context, reader *rpc.Reader, calls []rpc.Call) (rpc.Timing, error) {
	replies, sent := make([]json.RawMessage, len(calls)), slices.Clone(calls)
	for i := range sent {
		if _, ofTask := idParam(sent[i], "task_id"); ofTask {
			sent[i].Result = &replies[i]
		}
	}
	timing, err := c.send(ctx, reader, sent)
	if err != nil {
		return timing, err
	}
	if err := c.checkHomes(ctx, reader, sent, replies); err != nil {
		return timing, err
	}
	return timing, deliver(calls, replies)
}

// send makes one request for each member whose token is needed.
func (c memberTokens) send(ctx context.Context, reader *rpc.Reader, calls []rpc.Call) (total rpc.Timing, err error) {
	if reader != nil {
		return c.sendWithReader(ctx, reader, calls)
	}
	r := c.team.currentReaders()
	for len(calls) > 0 {
		m := c.choose(r, calls)
		switch {
		case m == nil && c.besideReader: // the project stays, since the reader token can read the rest of it
			return total, errNotAllowed
		case m == nil:
			return total, errOtherToken
		}
		var theirs, rest []rpc.Call
		for _, call := range calls {
			if c.canSend(r, m, call) {
				theirs = append(theirs, call)
			} else {
				rest = append(rest, call)
			}
		}
		timing, err := c.sendAs(ctx, m, theirs)
		if err != nil {
			return total, err
		}
		total.Took, total.Date, calls = total.Took+timing.Took, timing.Date, rest
	}
	return total, nil
}

func (c memberTokens) canSend(r *readers, m *Member, call rpc.Call) bool {
	a := m.account.Load()
	return len(a.ids) > 0 && m.client.Load() != nil && !slices.ContainsFunc(c.projectsOf(call), func(project int64) bool {
		role := rpc.Text(userRole)
		if dependsOnRole(call) {
			role = r.listed[project]
		}
		return !m.canRead(a, project, role) || c.besideReader && a.projects[project].tokenRefused
	})
}

// choose picks a member for the first call that names a project. It is nil if nobody can send that.
func (c memberTokens) choose(r *readers, calls []rpc.Call) *Member {
	call := calls[max(slices.IndexFunc(calls, func(call rpc.Call) bool { return len(c.projectsOf(call)) > 0 }), 0)]
	candidates := c.team.everyone()
	if projects := c.projectsOf(call); len(projects) > 0 {
		candidates = slices.Clone(r.of[projects[0]])
	}
	candidates = slices.DeleteFunc(candidates, func(m *Member) bool { return !c.canSend(r, m, call) })
	if len(candidates) == 0 {
		return nil
	}
	return slices.MinFunc(candidates, c.sooner)
}

// sooner orders members by whose token to spend. Each call is a login, which fills that person's login history and resets their count
// of failed logins. So it is the asker's, else that of someone who is logging in anyway, and an administrator's only as a last resort.
func (c memberTokens) sooner(a, b *Member) int {
	now := c.team.mirror.instant()
	looking := func(m *Member) bool { return now.since(instant(m.used.Load())) < accessLifetime }
	return cmp.Or(trueFirst(a == c.asker, b == c.asker), trueFirst(looking(a), looking(b)),
		cmp.Compare(a.account.Load().profile.Me.rank(), b.account.Load().profile.Me.rank()),
		cmp.Compare(b.used.Load(), a.used.Load()), cmp.Compare(a.key, b.key))
}

func (c memberTokens) sendAs(ctx context.Context, m *Member, calls []rpc.Call) (timing rpc.Timing, err error) {
	client, before := m.client.Load(), m.account.Load()
	if client == nil {
		return timing, errOtherToken
	}
	if c.limit != 0 {
		client = client.Within(c.limit)
	}
	if c.unpaced {
		client = client.Unpaced()
	}
	// If their role had been lowered, the others would silently lack what they may read.
	if before.profile.Me.rank() > 0 && slices.ContainsFunc(calls, dependsOnRole) && c.team.mirror.instant().since(before.marks[me].Read) >= proofEvery {
		err = m.readProfile(ctx, profileLifetime)
	}
	if m.account.Load().profile.Me.Role != before.profile.Me.Role {
		return timing, errOtherToken
	}
	if err == nil {
		timing, err = client.Measure(ctx, calls...)
	}
	lost := false
	if errors.Is(err, rpc.ErrForbidden) {
		var failure error
		lost, failure = m.recheck(ctx, c.projectsOf(calls...), c.besideReader)
		err = cmp.Or(failure, error(errNotAllowed)) // Kanboard's own refusal names the member
	}
	if errors.Is(err, rpc.ErrRefused) {
		m.noteAnswer(err, c.team.mirror.instant())
		lost = true
	}
	if lost {
		return timing, errOtherToken
	}
	return timing, err
}

// sendWithReader fails unless some member has a role in each project just afterwards, as Kanboard would have checked for their token.
func (c memberTokens) sendWithReader(ctx context.Context, reader *rpc.Reader, calls []rpc.Call) (rpc.Timing, error) {
	r, projects := c.team.currentReaders(), c.projectsOf(calls...)
	chosen, roles, checks := make([]*Member, len(projects)), make([]rpc.Text, len(projects)), make([]rpc.Call, len(projects))
	for i, project := range projects {
		if r.of[project] == nil {
			return rpc.Timing{}, errOtherToken
		}
		chosen[i] = r.of[project][0]
		checks[i] = roleCall(project, chosen[i].account.Load().profile.Me, &roles[i])
	}
	timing, err := reader.Measure(ctx, calls...)
	if err != nil {
		return timing, err
	}
	checking, err := caller{reader: reader}.scan(ctx, checks)
	if err != nil {
		return timing, err
	}
	for i, role := range roles {
		if role == "" {
			chosen[i].change(func(a *account) { a.editProject(projects[i], func(m *membership) { m.setRefused(true) }) })
			err = errOtherToken
		}
	}
	timing.Took += checking.Took
	return timing, err
}

// detailCall names the call for one kind of detail of one task.
type detailCall struct {
	method        string
	project, task int64
}

// maxVerified bounds the memory of Team.verified. Forgetting it only costs calls.
const maxVerified = 300_000

// checkHomes fails unless each task of which something new was read is still in its project. It may have been moved, or deleted
// and its id used again, in a project that the chosen member can read and the others cannot.
func (c memberTokens) checkHomes(ctx context.Context, reader *rpc.Reader, sent []rpc.Call, replies []json.RawMessage) error {
	news, tasks := map[detailCall]string{}, map[int64][]int64{}
	c.team.mu.Lock()
	for i, call := range sent {
		task, ofTask := idParam(call, "task_id")
		name, digest := detailCall{call.Method, c.homes[task], task}, cache.Digest(replies[i])
		if ofTask && string(replies[i]) != "[]" && string(replies[i]) != "{}" && c.team.verified[name] != digest {
			news[name], tasks[name.project] = digest, append(tasks[name.project], task)
		}
	}
	c.team.mu.Unlock()
	for project, ids := range tasks {
		if err := c.checkHome(ctx, reader, project, distinct(ids)); err != nil {
			return err
		}
	}
	c.team.mu.Lock()
	defer c.team.mu.Unlock()
	if len(c.team.verified) > maxVerified {
		clear(c.team.verified)
	}
	maps.Copy(c.team.verified, news)
	return nil
}

// checkHome takes one search with a member's token. With the reader token a call is cheap, and a search is not.
func (c memberTokens) checkHome(ctx context.Context, reader *rpc.Reader, project int64, tasks []int64) error {
	var found []task
	var query strings.Builder
	lookups, replies := make([]rpc.Call, len(tasks)), make([]json.RawMessage, len(tasks))
	for i, id := range tasks {
		fmt.Fprint(&query, " id:", id)
		lookups[i] = rpc.Call{Method: "getTask", Params: rpc.Params{"task_id": id}, Result: &replies[i]}
	}
	if reader == nil {
		_, err := c.send(ctx, nil, []rpc.Call{searchCall(project, query.String(), &found)})
		if err == nil && len(found) < len(tasks) {
			return errNotAllowed
		}
		return err
	}
	_, err := reader.Measure(ctx, lookups...)
	if err == nil && slices.ContainsFunc(replies, func(reply json.RawMessage) bool { return projectOfTask(reply) != project }) {
		return errNotAllowed
	}
	return err
}
