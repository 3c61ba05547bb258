package mirror

import (
	"context"
	"errors"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

const (
	forbiddenFault = "Kanboard's API refuses it to this user, as it does to anyone with a custom role there"
	strangerFault  = "this user is not a member, and Kanboard's API shows even an administrator only their own projects"
)

// fetch is a job ready to send.
type fetch struct {
	job
	calls []rpc.Call
	costs Part // which of the index's costs it is a sample of
	// keep puts the result into the index.
	keep func(mark Mark) error
}

// runBatch sends one request. One call's failure spoils the whole reply, so such a batch is sent again call by call.
func (t *turn) runBatch(ctx context.Context, batch []fetch) error {
	sent := t.instant()
	timing, err := t.client.Measure(ctx, slices.Concat(each(batch, func(f *fetch) []rpc.Call { return f.calls })...)...)
	confined := errors.Is(err, rpc.ErrForbidden) || errors.Is(err, rpc.ErrServer) || errors.Is(err, rpc.ErrTooLarge)
	switch {
	case err == nil:
		return t.keepBatch(batch, sent, timing)
	case !confined || batch[0].stage() == accountStage && len(batch) == 1:
		return err
	case len(batch) == 1:
		t.keepFault(batch[0].job, sent, err)
		return nil
	}
	for i := range batch {
		if err := t.runBatch(ctx, batch[i:i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (t *turn) keepBatch(batch []fetch, sent instant, timing rpc.Timing) error {
	took := t.instant().since(sent)
	t.lock.Lock()
	defer t.lock.Unlock()
	t.answered, t.index.Answered, t.index.Trouble = true, t.instant(), ""
	if !timing.Date.IsZero() {
		t.index.ClockLead = timing.Date.Sub(t.now())
	}
	for _, f := range batch {
		t.index.noteCost(f.costs, took/time.Duration(len(batch)))
		mark := Mark{Read: sent, Tried: sent, Server: t.index.serverTime(sent), Stamp: f.stamp}
		if t.gone(f.job) {
			continue
		}
		t.setMark(f.job, mark)
		if err := f.keep(mark); err != nil {
			t.setMark(f.job, Mark{})
			return err
		}
	}
	if t.instant().since(t.committed) >= commitEvery {
		return t.commit()
	}
	return nil
}

// keepFault records a part that failed. What was kept of it stays, with its age, unless the user may no longer see it.
func (t *turn) keepFault(j job, sent instant, err error) {
	t.lock.Lock()
	defer t.lock.Unlock()
	t.answered = true
	if t.gone(j) {
		return
	}
	mark := Mark{Read: j.Read, Tried: sent, Server: t.index.serverTime(sent), Stamp: j.stamp, Fault: err.Error()}
	if p := t.index.Projects[j.project]; errors.Is(err, rpc.ErrForbidden) && p != nil {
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

func (t *turn) gone(j job) bool { return j.project != 0 && t.index.Projects[j.project] == nil }

func (t *turn) setMark(at job, mark Mark) {
	switch p := t.index.Projects[at.project]; {
	case at.project == 0:
		t.index.Marks[at.part] = mark
	case at.task == 0:
		p.Marks[at.part] = mark
	default:
		details := t.editDetails(p, at.part)
		detail := details[at.task]
		if mark.Read == 0 {
			detail = Detail{}
		}
		detail.Mark, detail.Sign = mark, at.sign
		details[at.task] = detail
	}
}
