package service

import (
	"context"
	"errors"
	"fmt"
	"time"

	"graft/connectors"
)

const (
	// passEvery is the pause between two passes of a server.
	passEvery = 3 * time.Second
	// serverStepLimit bounds one step of a server's pass, since the next pass soon goes on with what is left.
	// A tick gets longer: by the next one, what it had read of a large site would be old again.
	serverStepLimit = 2 * time.Minute
	tickStepLimit   = 20 * time.Minute
)

// passStep is one part of the work that must happen while nobody is looking. Any number of processes may run it at once.
// With nothing to do, it must not call the app.
type passStep struct {
	name string
	// run is told how fresh to make the data that it reads.
	run func(context.Context, connectors.Freshness) error
}

// passSteps are in the order in which they run.
func (s Owner) passSteps() []passStep {
	return []passStep{
		{"shares", s.checkShares},
		{"history", s.recordHistory},
		{"watches", s.runWatches},
		{"inbox", s.tidyInbox},
		{"channels", s.deliver},
	}
}

// RunPass makes one pass. It refreshes what is older than a minute, or everything if the workspace reads anew.
func (s Owner) RunPass(ctx context.Context) error {
	if s.config.Anew {
		return s.pass(ctx, connectors.Anew)
	}
	return s.pass(ctx, connectors.Recent)
}

// RepeatPasses makes passes until ctx ends, and polls the app as an open page does. A failure is reported once, however long it lasts.
func (s Owner) RepeatPasses(ctx context.Context, report func(error)) {
	reported := ""
	for {
		err := s.pass(ctx, connectors.Poll)
		if ctx.Err() != nil {
			return
		}
		if err != nil && err.Error() != reported {
			report(err)
		}
		reported = fmt.Sprint(err)
		select {
		case <-ctx.Done():
			return
		case <-time.After(passEvery):
		}
	}
}

// pass runs every step, whether or not an earlier one fails.
func (s Owner) pass(ctx context.Context, freshness connectors.Freshness) error {
	limit := tickStepLimit
	if freshness == connectors.Poll {
		limit, ctx = serverStepLimit, inBackground(ctx)
	}
	var failures []error
	for _, step := range s.passSteps() {
		limited, cancel := context.WithTimeoutCause(ctx, limit, errSlow)
		err := step.run(limited, freshness)
		cancel()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", step.name, s.Explain(err)))
		}
	}
	return errors.Join(failures...)
}
