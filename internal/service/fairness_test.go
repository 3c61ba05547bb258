package service

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"graft/engine"
)

// queued starts an evaluation that needs the large permit, and returns once it waits for that.
func queued(ctx context.Context, running *sync.WaitGroup, asker string, ran func()) {
	waiting := func() int {
		permits.mu.Lock()
		defer permits.mu.Unlock()
		return len(slices.DeleteFunc(slices.Clone(permits.waiting), func(r *permitRequest) bool { return !r.outgrown }))
	}
	before := waiting()
	running.Go(func() {
		_, _ = withPermit(ctx, engine.Input{Asker: asker}, func(_ context.Context, input engine.Input) (bool, error) {
			if input.Outgrown != nil {
				input.Outgrown()
			} else {
				ran()
			}
			return true, nil
		})
	})
	for waiting() == before {
		runtime.Gosched()
	}
}

func TestAMemberWaitsForOneOfAnothersCostlyViewsAndNotForAll(t *testing.T) {
	var running sync.WaitGroup
	var order []string
	end := holdLargePermit(t)
	for _, asker := range []string{"greedy", "greedy", "greedy", "modest"} {
		queued(t.Context(), &running, asker, func() {
			order = append(order, asker)
			permits.mu.Lock()
			defer permits.mu.Unlock()
			permits.delayedUntil[asker] = time.Now().Add(maxDelay) // as if it had taken long
		})
	}
	end()
	running.Wait()
	if len(order) != 4 || slices.Index(order, "modest") > 1 {
		t.Errorf("they ran in the order %v", order)
	}
	clear(permits.delayedUntil)
}

func TestTimeSpentDelaysOnlyItsAskerAndAPassGivesWay(t *testing.T) {
	q := newPermitQueue()
	now := time.Now()
	q.release(largePermit, "greedy", now.Add(-3*time.Second))
	for _, request := range []*permitRequest{
		{asker: "greedy", arrived: now}, {asker: "pass", arrived: now, delay: backgroundDelay}, {asker: "viewer", arrived: now.Add(time.Second)},
	} {
		request.granted = make(chan permit, 1)
		q.waiting = append(q.waiting, request)
	}
	for _, left := range []string{"pass", "greedy"} {
		q.held[largePermit] = false
		q.grantTo(largePermit, false)
		if last := q.waiting[len(q.waiting)-1].asker; last != left {
			t.Fatalf("%s waits, and should have run before %s", last, left)
		}
	}
}
