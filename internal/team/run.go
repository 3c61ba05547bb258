package team

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"graft/internal/setup"
)

// checkEvery is the pause between two looks at the list of members.
const checkEvery = 2 * time.Second

// Run does, until ctx ends, what must happen while nobody is looking. Each member's passes have a goroutine of their own,
// so that one's slow watch or channel holds up nobody else's. A failure is reported once, however long it lasts.
func (t *Team) Run(ctx context.Context, report func(error)) {
	var passes sync.WaitGroup
	defer passes.Wait()
	running := map[*setup.Graft]context.CancelFunc{}
	reported := ""
	for ctx.Err() == nil {
		active, err := t.activeWorkspaces(ctx)
		for w, stop := range running {
			if err == nil && !active[w] {
				stop()
				delete(running, w)
			}
		}
		for w := range active {
			if running[w] == nil {
				running[w] = startPasses(ctx, &passes, w, report)
			}
		}
		err = errors.Join(err, t.finishDepartures(ctx))
		if err != nil && err.Error() != reported && ctx.Err() == nil {
			report(err)
		}
		reported = fmt.Sprint(err)
		select {
		case <-ctx.Done():
		case <-time.After(checkEvery):
		}
	}
}

// activeWorkspaces gives those of the members who have a token that has not been refused. It calls no app.
func (t *Team) activeWorkspaces(ctx context.Context) (map[*setup.Graft]bool, error) {
	members, err := t.Members(ctx)
	active := map[*setup.Graft]bool{}
	for _, member := range members {
		w := t.workspaceOf(ctx, member)
		if member := t.asKept(ctx, member, w); !member.Suspended {
			active[w.seat(member).Graft] = true
		}
	}
	return active, err
}

func startPasses(ctx context.Context, passes *sync.WaitGroup, g *setup.Graft, report func(error)) context.CancelFunc {
	ctx, stop := context.WithCancel(ctx)
	passes.Go(func() {
		for ctx.Err() == nil {
			if fault := catchPanic(func() { g.RepeatPasses(ctx, report) }); fault != nil {
				report(fault)
			}
			select {
			case <-ctx.Done():
			case <-time.After(restAfterPanic):
			}
		}
		g.Settle()
	})
	return stop
}

// restAfterPanic is how long a member's passes pause after a fault in Graft. One member's feature must not end the server for all.
const restAfterPanic = time.Minute

// PanicError is a fault in Graft that a pass ran into.
type PanicError struct {
	Value any
	Stack []byte
}

func (*PanicError) Error() string { return "a fault in Graft" }

func catchPanic(work func()) (fault *PanicError) {
	defer func() {
		if value := recover(); value != nil {
			fault = &PanicError{value, debug.Stack()}
		}
	}()
	work()
	return nil
}

// RunPass makes one pass for each member whose token works.
func (t *Team) RunPass(ctx context.Context) error {
	members, err := t.Members(ctx)
	failures := []error{err, t.finishDepartures(ctx)}
	for _, member := range members {
		seat, err := t.ByKey(ctx, member.Key)
		if err == nil {
			err = seat.Graft.RunPass(ctx)
		}
		if err != nil && !errors.Is(err, ErrNoMember) {
			failures = append(failures, fmt.Errorf("%s: %w", member.Login, err))
		}
	}
	return errors.Join(failures...)
}
