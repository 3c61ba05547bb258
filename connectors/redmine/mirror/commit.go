package mirror

import (
	"cmp"
	"context"
	"errors"
	"time"

	"graft/connectors/redmine/rest"
	"graft/engine/view"
)

// Redmine answers a key that was reset as it does any visitor, with the public issues alone.
// So what was read is saved only once the key has proved to be good still.

const (
	// saveEvery is how often a long update saves what it has read, and lets another have a turn.
	saveEvery = 2 * time.Second
	// lastWords is how long an update that is cut short may take to save.
	lastWords = 2 * time.Second
)

// finish saves what was read, even if the reading then failed, and notes the failure for every process.
func (u *update) finish(ctx context.Context, outcome error) error {
	if outcome == nil {
		u.Trouble, u.Refused, u.Progress = "", false, view.Progress{}
	}
	if !errors.Is(outcome, rest.ErrRefused) {
		err := u.commitSoon(ctx, errors.Is(outcome, rest.ErrSlow) || errors.Is(outcome, rest.ErrUnreachable))
		// A refusal explains whatever else went wrong.
		if errors.Is(err, rest.ErrRefused) || err != nil && (outcome == nil || errors.Is(outcome, errYield)) {
			outcome = err
		}
	}
	if outcome == nil || errors.Is(outcome, errYield) {
		return outcome
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	saved := u.readIndex()
	saved.Trouble, saved.TroubleAt, saved.Refused = outcome.Error(), u.Now(), errors.Is(outcome, rest.ErrRefused)
	_ = u.saveIndex(saved) // the failure itself matters more
	return outcome
}

// commitSoon outlasts ctx by lastWords, and takes no longer than that with a server that has fallen silent.
func (u *update) commitSoon(ctx context.Context, silent bool) error {
	saving, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	hurry := func() { time.AfterFunc(lastWords, cancel) }
	defer context.AfterFunc(ctx, hurry)()
	if silent {
		hurry()
	}
	return u.commit(saving)
}

// commit saves the state at the end of a turn.
func (u *update) commit(ctx context.Context) error {
	if u.unproved > 0 || u.wants.Identity {
		me, err := u.Identify(ctx)
		if err != nil {
			return err
		}
		u.compareUser(me)
	}
	publish, err := u.stage()
	if err == nil {
		err = publish()
	}
	if err != nil {
		return err
	}
	for _, name := range u.writes {
		u.written.Remove(name)
	}
	return nil
}

// checkpoint saves the state as it is now, while the reading goes on. It ends the turn if another Sync is waiting.
func (u *update) checkpoint() job {
	publish, staging := u.stage()
	return func(ctx context.Context) func() error {
		me, err := u.Identify(ctx)
		if err = cmp.Or(staging, err); err != nil {
			return failing(err)
		}
		return func() error {
			u.compareUser(me)
			if err := publish(); err != nil || !u.updating.Contended() {
				return err
			}
			return errYield
		}
	}
}

func (u *update) compareUser(me rest.User) {
	u.Directory.Stale = u.Directory.Stale || digestOf(me) != digestOf(u.Directory.Me)
}

// stage writes the state's blocks. Readers see none of it until publish is called.
func (u *update) stage() (publish func() error, _ error) {
	for _, name := range u.wants.lists() {
		u.Scans[name].Verified = u.verified(name)
	}
	u.noteJournalsRead()
	u.Answered, u.saved = time.Now(), u.Now()
	return u.saveBlocks(u.state)
}
