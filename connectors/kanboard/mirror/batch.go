package mirror

import (
	"context"
	"slices"
	"time"

	"graft/connectors/kanboard/rpc"
)

// fetch is a job ready to send.
type fetch struct {
	job
	calls []rpc.Call
	costs Part // which of the index's costs it is a sample of
	// keep puts the result into the index.
	keep func(mark Mark) error
	// search is nil unless the job can be read in parts.
	search *search
	// See allowTime.
	expected, probeWait time.Duration
	patient             bool
}

// runBatch sends one request. One call's failure spoils the whole reply, so such a batch is sent again call by call.
func (t *turn) runBatch(ctx context.Context, batch []fetch) error {
	stalled := slices.ContainsFunc(batch, func(f fetch) bool { _, stalled := t.stalls.Load(f.project); return stalled })
	if len(batch) > 1 && !stalled {
		err := t.send(ctx, t.clientFor(batch...), batch...)
		if !mayBeConfined(err) || batch[0].stage() == accountStage && !callFailed(err) {
			return err
		}
	}
	for _, f := range batch {
		if err := t.runAlone(ctx, f); err != nil {
			return err
		}
	}
	return nil
}

// send makes one request, and keeps its results if all came.
func (t *turn) send(ctx context.Context, client *rpc.Client, batch ...fetch) error {
	sent := t.instant()
	timing, err := client.Measure(ctx, slices.Concat(each(batch, func(f *fetch) []rpc.Call { return f.calls })...)...)
	if err != nil {
		return err
	}
	took := t.instant().since(sent)
	t.lock.Lock()
	defer t.lock.Unlock()
	t.noteAnswer()
	if !timing.Date.IsZero() {
		t.index.ClockLead = timing.Date.Sub(t.now())
	}
	for _, f := range batch {
		t.index.noteCost(f.costs, took/time.Duration(len(batch)))
		if err := t.keepResult(f, t.markRead(sent, f.stamp, timing.Took/time.Duration(len(batch)))); err != nil {
			return err
		}
	}
	return t.commitIfDue()
}

func (t *turn) noteAnswer() { t.answered, t.index.Answered, t.index.Trouble = true, t.instant(), "" }

func (t *turn) markRead(sent instant, stamp int64, took time.Duration) Mark {
	return Mark{Read: sent, Tried: sent, Server: t.index.serverTime(sent), Stamp: stamp, Took: took.Truncate(time.Second)}
}

func (t *turn) keepResult(f fetch, mark Mark) error {
	if t.gone(f.job) {
		return nil
	}
	t.setMark(f.job, mark)
	err := f.keep(mark)
	if err != nil {
		t.setMark(f.job, Mark{})
	}
	return err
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
