package mirror

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"graft/connectors/kanboard/rpc"
)

const (
	forbiddenFault = "Kanboard's API refuses it to this user, as it does to anyone with a custom role there"
	strangerFault  = "this user is not a member, and Kanboard's API shows even an administrator only their own projects"
)

func isAny(err error, causes ...rpc.Cause) bool {
	return slices.ContainsFunc(causes, func(cause rpc.Cause) bool { return errors.Is(err, cause) })
}

// callFailed says that Kanboard is up, and failed on a call.
func callFailed(err error) bool { return isAny(err, rpc.ErrForbidden, rpc.ErrServer, rpc.ErrTooLarge) }

// mayBeConfined says that other calls may still succeed: a hang or a gateway's error can come of one project or of the server.
func mayBeConfined(err error) bool {
	return callFailed(err) || isAny(err, rpc.ErrSlow, rpc.ErrUnreachable, rpc.ErrNotKanboard) && !errors.Is(err, rpc.ErrNotSent)
}

// runAlone runs one job. Unless the whole server is at fault, a failure is recorded on the job and the turn goes on.
func (t *turn) runAlone(ctx context.Context, f fetch) error {
	if stall, stalled := t.stalls.Load(f.project); stalled {
		t.keepFault(f.job, t.started, stall.(error), true) // dated so that it is tried before the one that hung
		return nil
	}
	sent := t.instant()
	err := t.attempt(ctx, f)
	if !mayBeConfined(err) || f.stage() == accountStage {
		return err
	}
	if !callFailed(err) {
		if err := t.client.Read(ctx, rpc.Call{Method: "getVersion"}); err != nil {
			return err
		}
		what, _, _ := strings.Cut(err.Error(), "; ") // its advice is for a server that is down
		err = errors.New(what + ", though other calls succeed; Kanboard's error log may say why")
	}
	slow := t.instant().since(sent) >= slowFailure
	if slow && !callFailed(err) && f.project != 0 {
		t.stalls.Store(f.project, err)
	}
	t.keepFault(f.job, t.instant(), err, slow)
	return nil
}

// attempt sends a job, and reads its tasks in parts if they are too many for one reply.
func (t *turn) attempt(ctx context.Context, f fetch) error {
	if f.large {
		return t.readInParts(ctx, f)
	}
	client := t.clientFor(f)
	err := t.send(ctx, client, f)
	if err == nil || f.search == nil {
		return err
	}
	if blame := t.blameSize(ctx, f, err); blame != nil {
		return blame
	}
	if client != t.client && errors.Is(err, rpc.ErrSlow) {
		f.patient = true
		return t.attempt(ctx, f)
	}
	return t.readInParts(ctx, f)
}

// blameSize gives nil if a failed search may have asked for too much, since the project does answer one that finds nothing.
func (t *turn) blameSize(ctx context.Context, f fetch, failure error) error {
	if !mayBeConfined(failure) || errors.Is(failure, rpc.ErrForbidden) {
		return failure
	}
	err := t.probe(ctx, f)
	if mayBeConfined(err) {
		return failure
	}
	return err
}

func (t *turn) probe(ctx context.Context, f fetch) error {
	return t.client.Within(f.probeWait).Read(ctx, searchCall(f.project, "id:0", new([]task)))
}

// clientFor gives up on a request that takes many times longer than expected, so that a hang holds up no view for long.
func (t *turn) clientFor(batch ...fetch) *rpc.Client {
	if batch[0].stage() == accountStage || len(batch) == 1 && batch[0].patient {
		return t.client
	}
	var expected time.Duration
	for _, f := range batch {
		expected += f.expected
	}
	return t.client.Within(hangLimit(expected))
}

func hangLimit(expected time.Duration) time.Duration { return max(minHang, hangFactor*expected) }

// allowTime says how long a job may take. It gets the client's whole timeout when nothing
// tells how long it should take, in a read anew, and now and then after it has hung.
func (t *turn) allowTime(f *fetch) {
	f.expected, f.probeWait = max(t.index.jobCost(f.job), t.index.cost(poll)), hangLimit(t.index.cost(poll))
	f.patient = f.Unread() || t.thorough
	if p := t.index.Projects[f.project]; p != nil && f.RestUntil != 0 && t.instant().since(p.Waited) >= patientEvery {
		f.patient, p.Waited = true, t.instant()
	}
}

// keepFault records a part that failed. What was kept of it stays, with its age, unless the user may no longer see it.
func (t *turn) keepFault(j job, tried instant, err error, slow bool) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.noteAnswer()
	if t.gone(j) {
		return
	}
	p := t.index.Projects[j.project]
	mark := Mark{Read: j.Read, Tried: tried, Server: t.index.serverTime(tried), Stamp: j.stamp, Fault: err.Error(), Took: j.Took}
	if slow {
		mark.RestUntil = t.instant() + instant(failureRest.Milliseconds())
	}
	if slow && j.Unread() && p != nil {
		p.Waited = tried
	}
	if errors.Is(err, rpc.ErrForbidden) && p != nil {
		mark.Read, mark.Fault = 0, forbiddenFault
		switch {
		case j.Fault != "":
		case j.task != 0:
			p.Marks.spoil(Tasks) // the task was deleted or moved
		default:
			t.index.Marks.spoil(poll, archive) // perhaps the project was
		}
		if j.part == Tasks {
			clear(p.Files)
		}
	}
	t.setMark(j, mark)
}
