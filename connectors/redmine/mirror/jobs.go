package mirror

import (
	"cmp"
	"context"
	"errors"
	"time"

	"graft/connectors/redmine/rest"
	"graft/engine/view"
)

// job makes requests, beside other jobs, and so must not touch the state. What it returns takes the answers in, and may.
type job func(context.Context) (apply func() error)

// inParallel runs jobs until next has none left and all have ended. next may have more after any job.
// left is given for a reading that can take long, which is then saved as it goes. It estimates the jobs that have not ended.
func (u *update) inParallel(ctx context.Context, next func() job, left func() int) (err error) {
	answers, saves := make(chan func() error), make(chan func() error)
	began, running, done, saving := time.Now(), 0, 0, false
	for {
		for err == nil && running < rest.Parallel {
			start := next()
			if start == nil {
				break
			}
			running++
			go func() { answers <- start(ctx) }()
		}
		if running == 0 && !saving {
			return err
		}
		if err == nil && !saving && done > 0 && left != nil && u.Now().Sub(u.saved) >= saveEvery {
			perJob := time.Since(began).Seconds() / float64(done)
			u.Progress = view.Progress{Done: done, Total: done + left(), SecondsLeft: int(perJob*float64(left())) + 1}
			save := u.checkpoint()
			saving = true
			go func() { saves <- save(ctx) }()
		}
		select {
		case apply := <-answers:
			err, running, done = worse(err, apply()), running-1, done+1
		case apply := <-saves:
			err, saving = worse(err, apply()), false
		}
	}
}

// worse keeps the first failure, which the mere end of a turn must not hide.
func worse(first, next error) error {
	if errors.Is(first, errYield) {
		return cmp.Or(next, first)
	}
	return cmp.Or(first, next)
}

// each gives inParallel a job for every item.
func each[T any](ctx context.Context, u *update, items []T, start func(context.Context, T) (apply func() error)) error {
	next := func() job {
		if len(items) == 0 {
			return nil
		}
		item := items[0]
		items = items[1:]
		return func(ctx context.Context) func() error { return start(ctx, item) }
	}
	return u.inParallel(ctx, next, func() int { return len(items) })
}

// failing is the result of a job whose request failed.
func failing(err error) func() error { return func() error { return err } }

// isOwnFault says that a request failed for what it asked, so that others may well succeed.
func isOwnFault(err error) bool {
	return errors.Is(err, rest.ErrServer) || errors.Is(err, rest.ErrTooLarge) || errors.Is(err, rest.ErrNotRedmine)
}

// isDenied says that Redmine has nothing of the kind for this user.
func isDenied(err error) bool {
	return errors.Is(err, rest.ErrForbidden) || errors.Is(err, rest.ErrNotFound)
}
