package mirror

import (
	"context"
	"errors"
	"fmt"

	"graft/connectors"
	"graft/connectors/kanboard/rpc"
)

// Sync calls Kanboard until w is as fresh as asked. A project that fails is no error: the copy names it.
func (m *Mirror) Sync(ctx context.Context, w Wants, freshness connectors.Freshness) error {
	r := &request{Wants: w, watching: freshness == connectors.Poll, anew: freshness == connectors.Anew, began: m.instant(), runs: map[key]int{}}
	r.rereading = freshness == connectors.Reread
	r.anew = r.anew || r.rereading
	r.thorough = freshness == connectors.Anew
	if r.watching {
		r.focusing = m.comesOnScreen(w.Focus)
		if known := m.current().Watchers[w.name()]; known.live(r.began) {
			r.began = known.Since
		}
	}
	for !m.upToDate(r) {
		finished, err := m.update(ctx, r)
		m.recordOwnTrouble(ctx, err)
		if err != nil {
			return err
		}
		if finished || r.watching {
			break
		}
	}
	if r.rereading {
		return m.rereadFault(w)
	}
	return nil
}

// upToDate says, without waiting for the write lock, that there is nothing to do.
func (m *Mirror) upToDate(r *request) bool {
	index := m.current()
	if r.unannounced(index, m.instant()) || m.needsLookup(index, r.page()) || len(m.markerNames()) > 0 {
		return false
	}
	jobs, _ := m.plan(index, r)
	return len(jobs) == 0
}

func (m *Mirror) update(ctx context.Context, r *request) (finished bool, err error) {
	waiting := ctx
	if r.watching {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, maxLockHold+2*requestLength)
		defer cancel()
	}
	release, err := m.writeLock.Acquire(waiting)
	if err != nil {
		if waiting.Err() != nil {
			return false, ctx.Err() // nil for an open view's poll, which leaves the work to whoever has the lock
		}
		return false, err
	}
	defer release()
	u := &updater{Mirror: m, request: r, index: loadIndex(m.dir), edited: map[key]map[int64]Detail{}, started: m.instant(), committed: m.instant()}
	finished, err = u.run(ctx)
	u.forgetFound()
	err = u.recordTrouble(ctx, err)
	return finished, errors.Join(err, u.commit())
}

// recordOwnTrouble remembers a failure on this machine, such as a full disk, which the index may be unable to hold.
func (m *Mirror) recordOwnTrouble(ctx context.Context, err error) {
	if err == nil {
		m.ownTrouble.Store("")
	} else if _, remote := errors.AsType[*rpc.Error](err); !remote && ctx.Err() == nil {
		m.ownTrouble.Store(err.Error())
	}
}

// recordTrouble records why an update ended early, for the views of every process.
func (u *updater) recordTrouble(ctx context.Context, err error) error {
	if err != nil && errors.Is(context.Cause(ctx), context.DeadlineExceeded) && !u.answered {
		slow := &rpc.Error{Cause: rpc.ErrSlow, Message: "Kanboard did not answer in time; check that it is running and not overloaded"}
		err = fmt.Errorf("%w (%w)", slow, err)
	}
	var failure *rpc.Error
	if errors.As(err, &failure) {
		u.index.Trouble, u.index.TroubleAt = failure.Message, u.instant()
	}
	return err
}
