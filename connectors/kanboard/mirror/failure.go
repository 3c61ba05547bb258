package mirror

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"graft/connectors/kanboard/rpc"
	"graft/connectors/network"
	"graft/engine/table"
)

const (
	// A request is taken to hang once it has taken hangFactor times as long as expected, and at least minHang.
	hangFactor = 5
	minHang    = 4 * time.Second
	// A part whose failure took slowFailure or more to come is left alone for failureBackoff.
	// It gets the client's whole timeout once in fullTimeoutEvery, in case it is only slow.
	slowFailure      = 2 * time.Second
	failureBackoff   = 30 * time.Second
	fullTimeoutEvery = 10 * time.Minute
)

const (
	forbiddenFault = "Kanboard's API refuses it to this user, as it does to anyone with a custom role there"
	notMemberFault = "this user is not a member, and Kanboard's API shows even an administrator only their own projects"
)

// Refused names the projects among some gaps that Kanboard does not let the user read.
func Refused(gaps []table.Gap) (names []string) {
	for _, gap := range gaps {
		if gap.Reason == forbiddenFault {
			names = append(names, gap.Name)
		}
	}
	return names
}

func isAny(err error, causes ...rpc.Cause) bool {
	return slices.ContainsFunc(causes, func(cause rpc.Cause) bool { return errors.Is(err, cause) })
}

// callFailed says that Kanboard is up, and failed on a call.
func callFailed(err error) bool { return isAny(err, rpc.ErrForbidden, rpc.ErrServer, rpc.ErrTooLarge) }

// mayBeIsolated says that other calls may still succeed: a hang or a gateway's error can come of one project or of the server.
func mayBeIsolated(err error) bool {
	return callFailed(err) || isAny(err, rpc.ErrSlow, rpc.ErrUnreachable, rpc.ErrNotKanboard) && !errors.Is(err, network.ErrNotSent)
}

// runAlone runs one job. Unless the whole server is at fault, a failure is recorded on the job and the update goes on.
func (u *updater) runAlone(ctx context.Context, f fetch) error {
	if stall, stalled := u.stalls.Load(f.project); stalled {
		u.keepFault(f.job, u.started, stall.(error), true) // dated so that it is tried before the one that hung
		return nil
	}
	sent := u.instant()
	err := u.attempt(ctx, f)
	if !mayBeIsolated(err) || f.stage() == accountStage || f.part == zone || f.part == roles {
		return err
	}
	if !callFailed(err) {
		if err := u.client.Read(ctx, rpc.Call{Method: "getVersion"}); err != nil {
			return err
		}
		what, _, _ := strings.Cut(err.Error(), "; ") // its advice is for a server that is down
		err = errors.New(what + ", though other calls succeed; Kanboard's error log may say why")
	}
	slow := u.instant().since(sent) >= slowFailure
	if slow && !callFailed(err) && f.project != 0 {
		u.stalls.Store(f.project, err)
	}
	u.keepFault(f.job, u.instant(), err, slow)
	return nil
}

// attempt sends a job, and reads its tasks in parts if they are too many for one reply.
func (u *updater) attempt(ctx context.Context, f fetch) error {
	if f.large {
		return u.readInParts(ctx, f)
	}
	client := u.clientFor(f)
	err := u.send(ctx, client, f)
	if err == nil || f.search == nil {
		return err
	}
	if cause := u.unlessTooLarge(ctx, f, err); cause != nil {
		return cause
	}
	if !f.fullTimeout && errors.Is(err, rpc.ErrSlow) {
		f.fullTimeout = true
		return u.attempt(ctx, f)
	}
	return u.readInParts(ctx, f)
}

// unlessTooLarge gives nil if a failed search may have asked for too much, since the project does answer one that finds nothing.
func (u *updater) unlessTooLarge(ctx context.Context, f fetch, failure error) error {
	if !mayBeIsolated(failure) || errors.Is(failure, rpc.ErrForbidden) {
		return failure
	}
	err := u.probe(ctx, f)
	if mayBeIsolated(err) {
		return failure
	}
	return err
}

func (u *updater) probe(ctx context.Context, f fetch) error {
	return u.client.Within(f.probeWait).Read(ctx, searchCall(f.project, "id:0", new([]task)))
}

// clientFor gives up on a request that takes many times longer than expected, so that a hang holds up no view for long.
func (u *updater) clientFor(batch ...fetch) *caller {
	client := u.client
	if !batch[0].byReader {
		client = client.withoutReader()
	}
	client = client.about(batch)
	if batch[0].stage() == accountStage || len(batch) == 1 && batch[0].fullTimeout {
		return client
	}
	var expected time.Duration
	for _, f := range batch {
		expected += f.expected
	}
	return client.Within(hangLimit(expected))
}

func hangLimit(expected time.Duration) time.Duration { return max(minHang, hangFactor*expected) }

// allowTime says how long a job may take. It gets the client's whole timeout when nothing
// tells how long it should take, in a read anew, and now and then after it has hung.
func (u *updater) allowTime(f *fetch) {
	f.expected, f.probeWait = max(u.index.jobCost(f.job), u.index.cost(poll)), hangLimit(u.index.cost(poll))
	switch {
	case f.byReader:
		f.expected = u.index.jobCost(f.job)
	case u.index.ByReader:
		f.costs = poll // a login, which tells nothing of what the reader token's calls cost
	}
	f.fullTimeout = f.Unread() || u.thorough
	if p := u.index.Projects[f.project]; p != nil && f.RetryAt != 0 && u.instant().since(p.Waited) >= fullTimeoutEvery {
		f.fullTimeout, p.Waited = true, u.instant()
	}
}

// keepFault records a part that failed. What was kept of it stays, with its age, unless the user may no longer see it.
func (u *updater) keepFault(j job, tried instant, err error, slow bool) {
	u.lock.Lock()
	defer u.lock.Unlock()
	u.recordAnswer()
	if u.gone(j) {
		return
	}
	p := u.index.Projects[j.project]
	mark := Mark{Read: j.Read, Tried: tried, Server: u.index.serverTime(tried), Stamp: j.stamp, Fault: err.Error(), Took: j.Took}
	if slow {
		mark.RetryAt = u.instant() + instant(failureBackoff.Milliseconds())
	}
	if slow && j.Unread() && p != nil {
		p.Waited = tried
	}
	if errors.Is(err, rpc.ErrForbidden) && p != nil {
		mark.Read, mark.Fault = 0, forbiddenFault
		switch {
		case j.Fault != "":
		case j.task != 0:
			p.Marks.markStale(Tasks) // the task was deleted or moved
		default:
			u.index.Marks.markStale(poll, archive) // perhaps the project was
		}
		if j.part == Tasks {
			clear(p.Files)
		}
	}
	u.setMark(j, mark)
}
