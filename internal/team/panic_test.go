package team

import (
	"context"
	"errors"
	"sync"
	"testing"

	"graft/internal/setup"
)

func TestAPanicInOneMembersPassEndsNothingElse(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	var passes sync.WaitGroup
	var reported error
	startPasses(ctx, &passes, &setup.Graft{}, func(err error) { // a pass over no workspace panics
		reported = err
		stop()
	})
	passes.Wait()
	if fault, ok := errors.AsType[*PanicError](reported); !ok || len(fault.Stack) == 0 {
		t.Errorf("reported %v", reported)
	}
}
